#include "batch/worker.h"

#include <assert.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/system.h"
#include "batch/blocks.h"
#include "batch/csv.h"
#include "batch/row_figures.h"
#include "batch/tally.h"

#define THREADS_ON_CORE 2
#define MEMORY_FOR_A_JOB (1u << 19)      /* beside its file and its analysis */
#define MIN_SHARED_FILE_BYTES (1u << 16) /* bytes */

/* Sends a message, whose parts are texts or NULL. */
static vs_status send_message(vs_worker *worker, vs_message head,
                              const char *const texts[VS_MESSAGE_PARTS], vs_error *err) {
    size_t size = sizeof head;
    for (int i = 0; i < VS_MESSAGE_PARTS; i++)
        size += head.part_sizes[i] = texts[i] ? strlen(texts[i]) + 1 : 0;
    char *message = malloc(size);
    if (!message) return vs_no_memory(err);
    char *end = mempcpy(message, &head, sizeof head);
    for (int i = 0; i < VS_MESSAGE_PARTS; i++)
        if (texts[i]) end = mempcpy(end, texts[i], head.part_sizes[i]);
    worker->transport(worker->user, message, size, NULL);
    free(message);
    return VS_OK;
}

/* Sends a row as JSON and as CSV, and releases it. `note` is its error, or else its device. */
static vs_status send_row(vs_worker *worker, json_t *row, vs_message head, const char *note,
                          vs_error *err) {
    const vs_settings *settings = &worker->settings;
    vs_text csv = {0}, line = {0}, codes = {0};
    json_t *warnings = json_object_get(row, "warning_codes");
    for (size_t i = 0; i < json_array_size(warnings); i++)
        vs_text_add(&codes, "%s ", json_string_value(json_array_get(warnings, i)));
    char *json;
    if (settings->options.csv && row) csv = vs_batch_csv_line(settings, row);
    vs_status status = vs_json_dump(row, 0, &json, err);
    if (!status) vs_text_add(&line, "%s\n", json);
    if (csv.failed || line.failed || codes.failed) status = vs_no_memory(err);
    head.kind = VS_ROW;
    if (!status)
        status = send_message(worker, head, (const char *[]){line.at, csv.at, note, codes.at}, err);
    free(json);
    free(line.at);
    free(csv.at);
    free(codes.at);
    return status;
}

/* Whether a failure is the structure's fault, and so gets an error row. Rows are permanent, so a
 * fault of the run must not get one. Messages about a structure start with its path; those about an
 * option do not. */
static bool is_fault_of(const char *path, const vs_error *failure) {
    if (failure->status == VS_ERR_ARGUMENT)
        return strncmp(failure->message, path, strnlen(path, sizeof failure->message - 1)) == 0;
    return failure->status == VS_ERR_INPUT || failure->status == VS_ERR_MEMORY ||
           failure->status == VS_ERR_INTERNAL ||
           failure->status == VS_ERR_CANCELLED; /* by the timeout */
}

/* Warns of a block file under the name of a structure that failed, since it could pass for that
 * structure's result. The file is from another run, so this batch may not remove it. */
static vs_status warn_of_block(vs_worker *worker, const vs_job *job, const vs_row_info *info,
                               size_t probe, vs_error *err) {
    char path[VS_BLOCK_PATH_SIZE];
    vs_block_path(&worker->settings, job, info->frame_count > 1 ? info->frame : 0, probe, path);
    if (access(path, F_OK) != 0) return VS_OK;
    vs_error notice;
    vs_set_error(&notice, VS_OK, "%s: is from another run, since %s failed in this one", path,
                 job->path);
    return send_message(worker, (vs_message){.kind = VS_NOTICE},
                        (const char *[VS_MESSAGE_PARTS]){notice.message}, err);
}

static vs_status send_failure(vs_worker *worker, const vs_job *job, vs_row_info info, size_t probe,
                              const vs_error *failure, vs_error *err) {
    VS_TRY(vs_check_cancelled(&worker->settings, err));
    if (!is_fault_of(job->path, failure))
        return vs_fail(err, failure->status, "%s", failure->message);
    if (info.content && worker->settings.options.block_dir)
        VS_TRY(warn_of_block(worker, job, &info, probe, err));
    info.status = failure->status;
    if (info.status == VS_ERR_CANCELLED) info.timeout = worker->settings.options.timeout;
    vs_message head = {.status = info.status, .cause = vs_cause_of(failure->message, job->path)};
    return send_row(worker, vs_row_of_failure(job->path, failure->message, &info), head,
                    failure->message, err);
}

/* The block file is written first, so that no stored row lacks its file. */
static vs_status send_result(vs_worker *worker, const vs_job *job, vs_row_info info, size_t probe,
                             const vs_row_figures *figures, vs_error *err) {
    const vs_settings *settings = &worker->settings;
    const vs_result *result = figures->result;
    json_t *document = figures->document;
    const vs_summary *summary = vs_result_summary(result);
    vs_message head = {.count = json_array_size(json_object_get(document, "warnings")),
                       .skipped = figures->skipped};
    char path[VS_BLOCK_PATH_SIZE];
    if (settings->options.block_dir && !figures->skipped) {
        vs_block_path(settings, job, info.frame_count > 1 ? info.frame : 0, probe, path);
        info.block = basename(path);
        VS_TRY(vs_block_write(settings, job, result, path, &info.block_content, &head.claim, err));
    }
    return send_row(worker, vs_row_of_result(json_incref(document), &info), head,
                    summary->device_count == 1 ? vs_result_device(result, 0)->id : "several", err);
}

static void tell_of_slow_row(void *worker, const char *what, double seconds) {
    send_message(worker, (vs_message){.kind = VS_STILL_WORKING, .seconds = seconds},
                 (const char *[VS_MESSAGE_PARTS]){what}, NULL);
}

static vs_status analyse(vs_worker *worker, const vs_job *job, vs_frame_work *frame,
                         vs_row_info info, size_t probe, vs_error *err) {
    vs_row_figures figures;
    vs_error failure;
    const vs_status status =
        vs_compute_row(frame, &worker->settings.probes[probe], &figures, &failure)
            ? send_failure(worker, job, info, probe, &failure, err)
            : send_result(worker, job, info, probe, &figures, err);
    vs_row_figures_free(&figures);
    return status;
}

/* Sends a frame's rows, which may be error rows, and takes each probe that is done out of
 * *probes. Fails only for what is no fault of the structure. */
static vs_status analyse_frame(vs_worker *worker, const vs_job *job, const vs_source *source,
                               size_t frame, uint64_t *probes, vs_error *err) {
    const vs_settings *settings = &worker->settings;
    vs_row_info info = {.file = job->file,
                        .place = job->place,
                        .content = source->content,
                        .frame = frame,
                        .frame_count = source->reader ? vs_reader_frame_count(source->reader) : 1,
                        .settings = settings->text};
    vs_structure *structure = NULL;
    vs_error failure = source->failure;
    if (source->reader) vs_reader_frame(source->reader, frame, &structure, &failure);
    vs_frame_work work = {settings, worker->engine, structure, .still_working = tell_of_slow_row,
                          .user = worker};
    vs_status status = VS_OK;
    for (size_t probe = 0; probe < settings->probe_count && !status; probe++) {
        if (!(*probes >> probe & 1)) continue;
        info.probe = settings->probes[probe].radius;
        info.temperature = settings->probes[probe].temperature;
        info.molecule = settings->probes[probe].molecule ? settings->probes[probe].label : NULL;
        status = structure ? analyse(worker, job, &work, info, probe, err)
                           : send_failure(worker, job, info, probe, &failure, err);
        if (!status) *probes &= ~((uint64_t)1 << probe);
    }
    vs_frame_work_free(&work);
    if (structure) vs_forget_structure(&worker->engine->kept, structure);
    vs_structure_free(structure);
    return status;
}

static void return_job(vs_worker *worker, const vs_job *job, size_t frame, uint64_t probes) {
    struct {
        vs_message head;
        vs_job job;
    } message = {{.kind = VS_JOB_RETURNED}, *job};
    message.job.frame = (uint32_t)frame;
    message.job.probes = probes;
    worker->transport(worker->user, &message, sizeof message.head + vs_job_size(job), NULL);
}

/* Sends a notice or a failure. Among several workers, it starts with the machine's name. */
static void send_text(vs_worker *worker, vs_message head, const char *text) {
    char machine[HOST_NAME_MAX + 1] = "";
    if (worker->settings.options.worker_count > 1) gethostname(machine, HOST_NAME_MAX);
    vs_error located;
    vs_set_error(&located, head.status, "%s%s%s", machine, *machine ? ": " : "", text);
    send_message(worker, head, (const char *[VS_MESSAGE_PARTS]){located.message}, NULL);
}

static void pass_on_notices(vs_worker *worker) {
    vs_messages notices = vs_engine_take_notices(worker->engine);
    for (size_t i = 0; i < notices.count; i++)
        send_text(worker, (vs_message){.kind = VS_NOTICE}, notices.at[i]);
    vs_messages_free(&notices);
}

static void fail_worker(vs_worker *worker, const vs_error *why) {
    if (atomic_exchange(&worker->failed, true)) return;
    worker->failure = *why;
    send_text(worker, (vs_message){.kind = VS_WORKER_FAILED, .status = why->status}, why->message);
}

/* A batch refuses streams, since a resumed run could not tell whether their content has changed. */
static bool is_stream(const char *path) {
    struct stat stats;
    return strcmp(path, "-") == 0 || (stat(path, &stats) == 0 && !S_ISREG(stats.st_mode));
}

static uint64_t memory_for(const vs_job *job) { return job->size + MEMORY_FOR_A_JOB; }

static vs_source *open_source(const vs_worker *worker, const vs_job *job) {
    vs_source *source = calloc(1, sizeof *source);
    if (!source) return NULL;
    source->file = job->file;
    source->users = 1;
    /* The file is hashed before it is read, so an edit in between makes the rows look outdated. */
    source->content = vs_hash_file(job->path);
    const vs_engine *engine = worker->engine;
    if (!source->content && is_stream(job->path))
        vs_set_error(&source->failure, VS_ERR_INPUT,
                     "%s: is not a file; a batch reads only files, and paths from standard input "
                     "with --list -",
                     job->path);
    else if (memory_for(job) <= engine->files.size)
        vs_reader_open(job->path, &worker->settings.reading, &source->reader, &source->failure);
    else
        vs_set_error(&source->failure, VS_ERR_MEMORY,
                     "%s: holding this file needs a memory budget of %.0f MB; allow more, or split "
                     "the file",
                     job->path, ceil((double)memory_for(job) / engine->share_for_files / 0x1p20));
    return source;
}

static void release(vs_source *source) {
    if (!source || atomic_fetch_sub(&source->users, 1) > 1) return;
    vs_reader_free(source->reader);
    free(source);
}

/* A large file that is handed out frame by frame is opened once, and shared among the threads. */
static vs_source *share_source(vs_worker *worker, const vs_job *job) {
    pthread_mutex_lock(&worker->opening);
    if (!worker->latest || worker->latest->file != job->file) {
        release(worker->latest);
        worker->latest = open_source(worker, job);
    }
    vs_source *source = worker->latest;
    if (source) source->users++;
    pthread_mutex_unlock(&worker->opening);
    return source;
}

typedef struct {
    vs_worker *worker;
    const vs_job *job;
    const vs_source *source;
} open_job;

static vs_status do_frame(void *context, size_t index, vs_error *err) {
    const open_job *open = context;
    vs_worker *worker = open->worker;
    size_t frame = open->job->frame ? open->job->frame : index + 1;
    uint64_t probes = open->job->probes;
    if (!worker->failed && analyse_frame(worker, open->job, open->source, frame, &probes, err))
        fail_worker(worker, err);
    pass_on_notices(worker);
    if (probes) return_job(worker, open->job, frame, probes);
    return VS_OK;
}

static void do_frames(vs_worker *worker, const vs_job *job, vs_source *source) {
    vs_error err;
    if (!source) {
        vs_set_error(&err, VS_ERR_MEMORY, "out of memory");
        fail_worker(worker, &err);
        return;
    }
    size_t frames = !job->frame && source->reader ? vs_reader_frame_count(source->reader) : 1;
    vs_message more = {.kind = VS_MORE_ROWS, .count = (frames - 1) * worker->settings.probe_count};
    if (more.count) worker->transport(worker->user, &more, sizeof more, NULL);
    vs_pool_run(worker->engine->pool, frames, do_frame, &(open_job){worker, job, source}, &err);
    release(source);
}

static void do_job(vs_worker *worker, const vs_job *job) {
    assert((job->probes & ~vs_all_probes(&worker->settings)) == 0);
    vs_engine *engine = worker->engine;
    bool shared =
        job->frame && !worker->settings.reading.frame && job->size > MIN_SHARED_FILE_BYTES;
    uint64_t bytes = VS_MIN(shared ? MEMORY_FOR_A_JOB : memory_for(job), engine->files.size);
    vs_budget_take(&engine->files, engine->pool, bytes, bytes);
    do_frames(worker, job, shared ? share_source(worker, job) : open_source(worker, job));
    vs_budget_give_back(&engine->files, engine->pool, bytes);
}

static vs_status take_jobs(void *context, size_t thread, vs_error *err) {
    (void)thread;
    (void)err;
    vs_worker *worker = context;
    union {
        vs_job job;
        char bytes[VS_BATCH_REPLY_SIZE];
    } reply = {0};
    while (!worker->failed) {
        worker->transport(worker->user, &(vs_message){.kind = VS_WANT_JOB}, sizeof(vs_message),
                          &reply);
        if (!reply.job.probes) break;
        do_job(worker, &reply.job);
    }
    return VS_OK;
}

vs_status vs_worker_run(vs_worker *worker, vs_batch_link transport, void *user, vs_error *err) {
    vs_pool *pool = worker->engine->pool;
    worker->transport = transport;
    worker->user = user;
    vs_pool_run(pool, vs_pool_threads(pool), take_jobs, worker, NULL);
    release(worker->latest);
    worker->latest = NULL;
    return worker->failed ? vs_fail(err, worker->failure.status, "%s", worker->failure.message)
                          : VS_OK;
}

static vs_status start_engine(vs_worker *worker, vs_error *err) {
    const vs_batch_options *batch = &worker->settings.options;
    vs_engine_options options = VS_ENGINE_OPTIONS_INIT;
    VS_TRY(vs_take_options(batch->engine, &options, sizeof options, err));
    /* A simulation's thread mostly waits for a GPU, which it takes many structures to fill. */
    const bool waits = batch->task && !(options.devices && strcmp(options.devices, "host") == 0);
    if (!options.threads)
        options.threads = (waits ? THREADS_ON_CORE : 1) *
                          vs_ceil_div(vs_usable_cores(), VS_MAX(batch->workers_on_cores, 1));
    if (!options.memory) options.memory = vs_memory_share(options.threads, batch->workers_on_node);
    if (worker->settings.probe_count < 2 && worker->settings.simulation.gas_count < 2 &&
        batch->task != VS_TASK_DIFFUSION)
        options.keep_no_grids = 1;
    VS_TRY(vs_engine_new(&options, &worker->engine, err));
    vs_engine_share_gpus(worker->engine, batch->node_rank, batch->workers_on_node);
    return vs_engine_begin_screening(worker->engine, err);
}

vs_status vs_worker_new(const vs_batch_options *options, vs_worker **out, vs_error *err) {
    vs_worker *worker = *out = calloc(1, sizeof *worker);
    if (!worker) return vs_no_memory(err);
    pthread_mutex_init(&worker->opening, NULL);
    vs_status status = vs_settings_init(&worker->settings, options, err);
    if (!status) status = start_engine(worker, err);
    if (!status) return VS_OK;
    vs_worker_free(worker);
    *out = NULL;
    return status;
}

void vs_worker_free(vs_worker *worker) {
    if (!worker) return;
    vs_engine_free(worker->engine);
    pthread_mutex_destroy(&worker->opening);
    free(worker->settings.text);
    free(worker);
}

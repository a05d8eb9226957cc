/* The coordinator of a batch, in a master-worker scheme. It finds the inputs, reads what earlier
 * runs stored, plans the remaining jobs, hands them out on demand, and stores the rows that come
 * back. It alone writes the results, so workers may be threads or other processes. */
#include <assert.h>
#include <pthread.h>

#include "base/hash.h"
#include "batch/blocks.h"
#include "batch/csv.h"
#include "batch/study_output.h"
#include "batch/upgrade.h"
#include "io/formats.h"

#define MAX_EXTENSION_LENGTH 10

/* With fewer files than this for each shard or worker, the work is divided by frames instead.
 * Counting frames means reading the file, which is why that is not always done. */
#define MIN_FILES_PER_SHARE 4

struct vs_batch {
    vs_settings settings;

    pthread_mutex_t lock; /* guards the rest */
    FILE *spool;          /* the planned jobs that have not been handed out */
    uint64_t job_count;
    vs_batch_summary summary;
    VS_LIST(void *) returned; /* jobs that failed workers sent back */
    vs_line_file results, csv;
    vs_tally failures, devices, warnings;
    vs_error stopped;     /* why no more jobs go out */
    vs_error lost_worker; /* why the latest worker to fail did so */
    bool unwritable;
};

/* ---- Planning ---- */

/* Returns 0 if the file cannot be read; its job then reports why. */
static size_t count_frames(const vs_batch *batch, const vs_job *job) {
    vs_reader *reader;
    if (!job->size || vs_reader_open(job->path, &batch->settings.reading, &reader, NULL)) return 0;
    size_t count = vs_reader_frame_count(reader);
    vs_reader_free(reader);
    return count;
}

static vs_status add_job(vs_batch *batch, vs_resume_state *resume, vs_job *job, size_t frame,
                         vs_error *err) {
    vs_batch_summary *summary = &batch->summary;
    job->frame = (uint32_t)frame;
    job->probes = vs_all_probes(&batch->settings);
    summary->total += batch->settings.probe_count;
    for (size_t probe = 0; probe < batch->settings.probe_count; probe++) {
        const vs_stored_row *row = vs_resume_take_row(resume, job->file, frame, probe);
        if (!row) continue;
        job->probes &= ~((uint64_t)1 << probe);
        summary->done_earlier = ++summary->done;
        summary->failed += row->cause != 0;
        summary->skipped += row->skipped;
        if (row->cause) resume->failures->kinds[row->cause - 1].shown.count++;
    }
    if (!job->probes) return VS_OK;
    batch->job_count++;
    return vs_spool_add(batch->spool, job, err);
}

static vs_status plan_input(vs_batch *batch, vs_resume_state *resume, vs_job *job, uint64_t index,
                            vs_error *err) {
    const vs_batch_options *options = &batch->settings.options;
    size_t shards = options->shard_count, only_frame = batch->settings.reading.frame;
    bool ours = index % shards == options->shard;
    bool shards_share =
        shards > 1 && !only_frame && resume->inputs->count < MIN_FILES_PER_SHARE * shards;
    bool workers_share =
        options->worker_count > 1 &&
        job->size > resume->inputs->bytes / shards / options->worker_count / MIN_FILES_PER_SHARE;
    if (!ours && !shards_share) return VS_OK;
    job->name_is_shared = vs_name_is_shared(&resume->inputs->names, job->path);
    size_t frames;
    VS_TRY(vs_resume_review(resume, job, &frames, err));
    if (!frames && !only_frame && (shards_share || workers_share))
        frames = count_frames(batch, job);
    if (!frames || only_frame) return ours ? add_job(batch, resume, job, only_frame, err) : VS_OK;
    for (size_t frame = 1; frame <= frames; frame++)
        if (!shards_share || (index + frame - 1) % shards == options->shard)
            VS_TRY(add_job(batch, resume, job, frame, err));
    return VS_OK;
}

/* Spools the jobs of this shard that the results file lacks, and counts the rows that it has. */
static vs_status plan_jobs(vs_batch *batch, vs_resume_state *resume, vs_error *err) {
    vs_names_keep_shared(&resume->inputs->names);
    VS_TRY(vs_spool_new(&batch->spool, err));
    vs_job job;
    for (uint64_t i = 0; i < resume->inputs->count; i++) {
        VS_TRY(vs_check_cancelled(&batch->settings, err));
        VS_TRY(vs_spool_next(resume->inputs->spool, &job, err));
        VS_TRY(plan_input(batch, resume, &job, i, err));
    }
    return vs_spool_rewind(batch->spool, err);
}

static vs_status add_to_csv(vs_batch *batch, vs_text text, vs_error *err) {
    vs_status status =
        text.failed ? vs_no_memory(err) : vs_line_file_add(&batch->csv, text.at, text.count, err);
    free(text.at);
    return status;
}

static vs_status add_stored_row_to_csv(void *context, size_t index, const char *line, size_t length,
                                       vs_error *err) {
    (void)index;
    vs_batch *batch = context;
    VS_TRY(vs_check_cancelled(&batch->settings, err));
    json_t *row = json_loadb(line, length, 0, NULL);
    if (!row) return vs_no_memory(err);
    vs_text text = vs_batch_csv_line(&batch->settings, row);
    json_decref(row);
    return add_to_csv(batch, text, err);
}

/* The CSV is rebuilt from the results file, so that the two agree however the last run ended. */
static vs_status begin_csv(vs_batch *batch, vs_error *err) {
    const vs_batch_options *options = &batch->settings.options;
    VS_TRY(vs_line_file_open(&batch->csv, options->csv, &batch->settings, err));
    /* Two spellings of one name can be told apart only once the file exists. */
    if (options->table) VS_TRY(vs_check_output(options->table, options->csv, err));
    VS_TRY(vs_line_file_cut(&batch->csv, 0, err));
    VS_TRY(add_to_csv(batch, vs_batch_csv_line(&batch->settings, NULL), err));
    return vs_line_file_read(&batch->results, add_stored_row_to_csv, batch, err);
}

static vs_status check_options(const vs_settings *settings, vs_error *err) {
    const vs_batch_options *options = &settings->options;
    const char *extension = options->block_extension;
    if (!options->out) return vs_fail(err, VS_ERR_ARGUMENT, "a batch needs a results file");
    if (options->block_dir && strcmp(options->block_dir, "-") == 0)
        return vs_fail(err, VS_ERR_ARGUMENT,
                       "block files cannot go to standard output; name a folder for them");
    if (*extension != '.' || strpbrk(extension + 1, "./~@") ||
        strlen(extension) > MAX_EXTENSION_LENGTH)
        return vs_fail(err, VS_ERR_ARGUMENT,
                       "the block files' extension must be like .block or .json, not '%s'",
                       extension);
    return vs_check_read_options(&settings->reading, err);
}

static vs_status prepare(vs_batch *batch, vs_inputs *inputs, vs_resume_state *resume,
                         vs_error *err) {
    vs_batch_options *options = &batch->settings.options;
    VS_TRY(check_options(&batch->settings, err));
    options->out = vs_output_path(options->out);
    if (options->csv) options->csv = vs_output_path(options->csv);
    if (options->block_dir) {
        char example[PATH_MAX];
        snprintf(example, sizeof example, "%s/%s", options->block_dir, options->block_extension);
        VS_TRY(vs_make_folders(options->block_dir, err));
        if (vs_check_output(example, NULL, NULL))
            return vs_fail(err, VS_ERR_OUTPUT, "%s: is not a folder that can be written to",
                           options->block_dir);
    }
    if (options->csv) VS_TRY(vs_check_output(options->csv, NULL, err));
    VS_TRY(vs_inputs_find(inputs, &batch->settings, err));
    if (options->csv) VS_TRY(vs_check_output_kind(options->csv, VS_OUTPUT_CSV, err));
    VS_TRY(vs_line_file_open(&batch->results, options->out, &batch->settings, err));
    if (options->csv && vs_check_output(options->csv, options->out, NULL))
        return vs_fail(err, VS_ERR_OUTPUT, "%s: is the results file; give the table another name",
                       options->csv);
    VS_TRY(vs_check_study_outputs(options, &batch->results, err));
    VS_TRY(vs_resume_load(resume, err));
    VS_TRY(vs_upgrade_review(resume, err));
    VS_TRY(plan_jobs(batch, resume, err));
    VS_TRY(vs_resume_repair(resume, err));
    return options->csv ? begin_csv(batch, err) : VS_OK;
}

static void report_progress(const vs_batch *batch) {
    const vs_batch_options *options = &batch->settings.options;
    if (options->progress) options->progress(&batch->summary, options->user);
}

vs_status vs_batch_new(const vs_batch_options *options, vs_batch **out, vs_error *err) {
    vs_batch *batch = *out = calloc(1, sizeof *batch);
    if (!batch) return vs_no_memory(err);
    pthread_mutex_init(&batch->lock, NULL);
    vs_inputs inputs = {0};
    vs_resume_state resume = {.settings = &batch->settings,
                              .results = &batch->results,
                              .failures = &batch->failures,
                              .inputs = &inputs};
    vs_status status = vs_settings_init(&batch->settings, options, err);
    if (!status) status = prepare(batch, &inputs, &resume, err);
    vs_resume_free(&resume);
    vs_inputs_free(&inputs);
    if (status) {
        vs_batch_free(batch);
        *out = NULL;
        return status;
    }
    report_progress(batch);
    return VS_OK;
}

void vs_batch_free(vs_batch *batch) {
    if (!batch) return;
    vs_line_file_close(&batch->csv);
    vs_line_file_close(&batch->results);
    if (batch->spool) fclose(batch->spool);
    for (size_t i = 0; i < batch->returned.count; i++) free(batch->returned.at[i]);
    pthread_mutex_destroy(&batch->lock);
    free(batch->returned.at);
    free(batch->settings.text);
    free(batch);
}

/* ---- Serving the workers. From here to handle(), the lock is held. ---- */
static bool has_jobs(const vs_batch *batch) {
    return !batch->stopped.status && (batch->returned.count || batch->job_count);
}

static vs_status hand_out(vs_batch *batch, void *reply, vs_error *err) {
    vs_job job;
    memset(reply, 0, offsetof(vs_job, path));
    if (!has_jobs(batch)) return VS_OK;
    VS_TRY(vs_check_cancelled(&batch->settings, err));
    if (batch->returned.count) {
        void *returned = batch->returned.at[--batch->returned.count];
        memcpy(reply, returned, vs_job_size(returned));
        free(returned);
        return VS_OK;
    }
    VS_TRY(vs_spool_next(batch->spool, &job, err));
    batch->job_count--;
    memcpy(reply, &job, vs_job_size(&job));
    return VS_OK;
}

static vs_status take_back(vs_batch *batch, const char *job, size_t size, vs_error *err) {
    char *copy = malloc(size);
    if (!copy || !vs_list_push(&batch->returned, copy)) {
        free(copy);
        return vs_no_memory(err);
    }
    memcpy(copy, job, size);
    return VS_OK;
}

/* `codes` holds warning codes, each followed by a space. */
static void count_warnings(vs_tally *tally, const char *codes) {
    for (size_t length; *codes; codes += length + 1) {
        char code[64];
        length = strcspn(codes, " ");
        snprintf(code, sizeof code, "%.*s", (int)length, codes);
        tally->kinds[vs_tally_kind_of(tally, vs_hash_text(code, 0), code)].shown.count++;
    }
}

static vs_status record(vs_batch *batch, const vs_message *head, const char *json, vs_error *err) {
    assert(head->part_sizes[0] && head->part_sizes[2]);
    const char *csv = json + head->part_sizes[0], *note = csv + head->part_sizes[1];
    /* A failed write may have left part of a row, and nothing may be appended after that. */
    if (batch->unwritable) return VS_OK;
    vs_status status = vs_line_file_add(&batch->results, json, head->part_sizes[0] - 1, err);
    batch->unwritable = status != VS_OK;
    VS_TRY(status);
    if (head->claim) vs_block_release_claim(&batch->settings, head->claim);
    vs_batch_summary *summary = &batch->summary;
    vs_tally *tally = head->status ? &batch->failures : &batch->devices;
    uint64_t key = head->status ? head->cause : vs_hash_text(note, 0);
    tally->kinds[vs_tally_kind_of(tally, key, note)].shown.count++;
    if (head->part_sizes[3]) count_warnings(&batch->warnings, note + head->part_sizes[2]);
    summary->done++;
    summary->failed += head->status != VS_OK;
    summary->skipped += head->skipped;
    summary->warned += head->count > 0;
    report_progress(batch);
    return batch->csv.path ? vs_line_file_add(&batch->csv, csv, head->part_sizes[1] - 1, err)
                           : VS_OK;
}

static vs_status handle(vs_batch *batch, const char *message, size_t size, void *reply,
                        vs_error *err) {
    const vs_batch_options *options = &batch->settings.options;
    vs_message head;
    memcpy(&head, message, sizeof head);
    const char *part = message + sizeof head;
    switch (head.kind) {
    case VS_WANT_JOB: return hand_out(batch, reply, err);
    case VS_MORE_ROWS: batch->summary.total += head.count; return VS_OK;
    case VS_ROW: return record(batch, &head, part, err);
    case VS_JOB_RETURNED: return take_back(batch, part, size - sizeof head, err);
    case VS_NOTICE: vs_settings_warn(&batch->settings, "%s", part); return VS_OK;
    case VS_STILL_WORKING:
        if (options->still_working) options->still_working(part, head.seconds, options->user);
        return VS_OK;
    case VS_WORKER_FAILED:
        /* The others can do without a failed device, but any other fault would stop them too. */
        if (head.status != VS_ERR_DEVICE) return vs_fail(err, head.status, "%s", part);
        vs_set_error(&batch->lost_worker, head.status, "%s", part);
        return VS_OK;
    }
    return vs_fail(err, VS_ERR_INTERNAL, "a worker is of another build");
}

void vs_batch_receive(void *coordinator, const void *message, size_t size, void *reply) {
    vs_batch *batch = coordinator;
    vs_error err;
    pthread_mutex_lock(&batch->lock);
    if (handle(batch, message, size, reply, &err) && !batch->stopped.status) batch->stopped = err;
    pthread_mutex_unlock(&batch->lock);
}

int vs_batch_has_jobs(vs_batch *batch) {
    pthread_mutex_lock(&batch->lock);
    bool any = has_jobs(batch);
    pthread_mutex_unlock(&batch->lock);
    return any;
}

vs_status vs_batch_finish(vs_batch *batch, vs_error *err) {
    const vs_batch_summary *summary = &batch->summary;
    const vs_error *why = batch->stopped.status ? &batch->stopped : &batch->lost_worker;
    VS_TRY(vs_line_file_sync(&batch->results, err));
    VS_TRY(vs_line_file_sync(&batch->csv, err));
    if (summary->done == summary->total && !batch->stopped.status)
        return vs_write_study(&batch->settings, &batch->results, err);
    return why->status ? vs_fail(err, why->status, "%s", why->message)
                       : vs_fail(err, VS_ERR_CANCELLED, "the workers left jobs undone");
}

const vs_batch_summary *vs_batch_describe(const vs_batch *batch) { return &batch->summary; }

const vs_batch_count *vs_batch_failure(const vs_batch *batch, size_t index) {
    return vs_tally_ranked(&batch->failures, index);
}

const vs_batch_count *vs_batch_warning(const vs_batch *batch, size_t index) {
    return vs_tally_ranked(&batch->warnings, index);
}

const vs_batch_count *vs_batch_device(const vs_batch *batch, size_t index) {
    return vs_tally_ranked(&batch->devices, index);
}

#include "batch.h"

#include <inttypes.h>
#include <malloc.h>
#include <math.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define EXIT_BY_SIGNAL 128

static bool take_list(void *target, const char *value) {
    cli_texts *lists = target;
    return cli_take_text(&lists->at[lists->count++], value);
}

static bool take_probe(void *target, const char *value) {
    cli_probe_list *probes = target;
    return probes->count < VS_MAX_BATCH_PROBES &&
           cli_take_probe(&probes->names[probes->count++], value);
}

static bool take_block_format(void *extension, const char *value) {
    int which = CLI_CHOICE(value, "raspa2", "raspa3");
    *(const char **)extension = which == 1 ? ".json" : ".block";
    return which >= 0;
}

static bool take_task(void *task, const char *value) {
    const int which = CLI_CHOICE(value, "analyze", "isotherm", "diffusion");
    *(vs_task *)task = (vs_task)which;
    return which >= 0;
}

static bool take_radius(void *radius, const char *value) {
    return cli_number(value, radius) && *(double *)radius >= 0;
}

static bool take_timeout(void *seconds, const char *value) {
    *(double *)seconds = INFINITY;
    return CLI_CHOICE(value, "none") == 0 || cli_take_positive(seconds, value);
}

/* Job arrays count from 0 or from 1, so shard N is shard 0. */
static bool take_shard(void *target, const char *value) {
    vs_batch_options *options = target;
    size_t digits = strspn(value, "0123456789"), index = strtoull(value, NULL, 10);
    if (!digits || value[digits] != '/' ||
        !cli_take_count(&options->shard_count, value + digits + 1))
        return false;
    options->shard = index % options->shard_count;
    return index <= options->shard_count;
}

#define AT(field) offsetof(cli_run, field)

static const cli_option batch_options[] = {
    {"out", "FILE",
     "The results, as JSON Lines; a file that exists is resumed; - is standard output",
     "a file's name", cli_take_text, AT(options.out)},
    {"task", "TASK", "analyze (the default), isotherm or diffusion",
     "analyze, isotherm or diffusion", take_task, AT(options.task)},
    {"list", "FILE...", "Also take the paths on its lines; - is standard input; may be repeated",
     "a file's name", take_list, AT(lists)},
    {"table", "FILE", "Write a CSV table with one line for each structure, gases side by side",
     "a file's name", cli_take_text, AT(options.table)},
    {"rank", "COLUMNS",
     "Order the table by the product of these columns, highest first; -NAME divides",
     "columns of the table, such as co2_selectivity,co2_working_capacity", cli_take_text,
     AT(options.rank)},
    {"report", "FILE", "Write an .html page with a scatter plot and a table of the whole study",
     "a file's name", cli_take_text, AT(options.report)},
    {"csv", "FILE", "Write a CSV table with a line for each row", "a file's name", cli_take_text,
     AT(options.csv)},
    {"where", "CONDITION",
     "Go past the geometry only where this holds, as in 'free>3.3 and density<2'",
     "a condition, such as 'free>3.3'", cli_take_text, AT(options.where)},
    {"geometry-probe", "R",
     "The radius in Å for the geometry of --where and of rows by energy (1.825)",
     "a radius of 0 or more", take_radius, AT(options.geometry_probe)},
    {"timeout", "SECONDS", "The most that one row may take, or none (600; for a simulation 3600)",
     "a number of seconds above 0, or none", take_timeout, AT(options.timeout)},
    {"block-dir", "DIR", "Write each structure's blocking spheres into this folder",
     "a folder's name", cli_take_text, AT(options.block_dir)},
    {"block-format", "KIND", "raspa2 (the default; also for gRASPA) or raspa3", "raspa2 or raspa3",
     take_block_format, AT(options.block_extension)},
    {"shard", "I/N", "Do only the I-th of N parts, counting from 0 or from 1",
     "I/N with I at most N, such as 3/8", take_shard, AT(options)},
    {"json", NULL, "Print the closing counts as JSON", NULL, cli_take_switch, AT(json)},
    {"probe", "PROBE...", "A radius in Å (1.825), a built-in name or a file; may be repeated",
     "a radius of 0 or more, such as 1.825, a name or a file, at most 64 times", take_probe,
     AT(probes)},
    {"frame", "N", "Only this CIF block, XYZ frame or PDB model of each file (all)",
     "a whole number from 1 up", cli_take_count, AT(reading.frame)},
    {0},
};

#define SECONDS_BETWEEN_BARS 0.1
#define SECONDS_BETWEEN_LINES 5.0
#define LINES_WHEN_TIME_DOUBLES 10.0 /* so that a run of days leaves a short log */

static double rate_of(const cli_run *run, const vs_batch_summary *summary) {
    return (double)(summary->done - summary->done_earlier) / (cli_now() - run->working_since);
}

static void print_state(const cli_run *run, const vs_batch_summary *summary) {
    double rate = rate_of(run, summary);
    long left = lround((double)(summary->total - summary->done) / rate);
    fprintf(stderr, "%" PRIu64 "/%" PRIu64 ", %.*f/s, %ld:%02ld:%02ld left", summary->done,
            summary->total, rate < 10 ? 2 : 0, rate, left / 3600, left / 60 % 60, left % 60);
    if (summary->failed) fprintf(stderr, ", %" PRIu64 " failed", summary->failed);
}

static void show_progress(const vs_batch_summary *summary, void *user) {
    cli_run *run = user;
    double now = cli_now();
    if (run->working_since == 0) {
        run->working_since = run->bar.drawn = now;
        if (summary->done)
            fprintf(stderr, "voidscope: resuming, with %" PRIu64 " of %" PRIu64 " done\n",
                    summary->done, summary->total);
    }
    double pause = run->on_terminal ? SECONDS_BETWEEN_BARS
                                    : fmax(SECONDS_BETWEEN_LINES,
                                           (now - run->working_since) / LINES_WHEN_TIME_DOUBLES);
    if (now - run->bar.drawn < pause) return;
    run->bar.drawn = now;
    run->bar.shown = run->on_terminal;
    if (run->on_terminal)
        cli_draw_bar((double)summary->done / (double)summary->total);
    else
        fputs("voidscope: ", stderr);
    print_state(run, summary);
    if (!run->on_terminal) fputc('\n', stderr);
}

static void show_warning(const char *message, void *user) {
    cli_progress_end(&((cli_run *)user)->bar);
    cli_warn(&message, 1);
}

static void show_slow_row(const char *what, double seconds, void *user) {
    cli_progress_end(&((cli_run *)user)->bar);
    fputs("voidscope: still working on ", stderr);
    cli_put_text(what, stderr);
    fprintf(stderr, ", after %.3g s\n", seconds);
}

static bool is_standard_output(const char *path) {
    struct stat named, output;
    if (path && strcmp(path, "-") == 0) return true;
    return path && stat(path, &named) == 0 && fstat(STDOUT_FILENO, &output) == 0 &&
           named.st_dev == output.st_dev && named.st_ino == output.st_ino;
}

static void print_json(const cli_run *run, const vs_batch_summary *s, FILE *stream) {
    fprintf(stream,
            "{\"schema\": 1, \"total\": %" PRIu64 ", \"done\": %" PRIu64
            ", \"done_earlier\": %" PRIu64 ", \"failed\": %" PRIu64 ", \"skipped\": %" PRIu64
            ", \"seconds\": %.3f, \"per_second\": %.3f, \"devices\": {",
            s->total, s->done, s->done_earlier, s->failed, s->skipped, cli_now() - run->bar.began,
            rate_of(run, s));
    const vs_batch_count *device;
    for (size_t i = 0; (device = vs_batch_device(run->batch, i)); i++)
        fprintf(stream, "%s\"%s\": %" PRIu64, i ? ", " : "", device->text, device->count);
    fputs("}, \"warnings\": {", stream);
    const vs_batch_count *code;
    for (size_t i = 0; (code = vs_batch_warning(run->batch, i)); i++)
        fprintf(stream, "%s\"%s\": %" PRIu64, i ? ", " : "", code->text, code->count);
    fputs("}}\n", stream);
}

static void print_table(const cli_run *run, const vs_batch_summary *s, FILE *stream) {
    fprintf(stream, "Rows        %" PRIu64 " of %" PRIu64 ": %" PRIu64 " failed", s->done, s->total,
            s->failed);
    if (s->skipped) fprintf(stream, ", %" PRIu64 " skipped", s->skipped);
    if (s->warned) fprintf(stream, ", %" PRIu64 " new with warnings", s->warned);
    if (s->done_earlier) fprintf(stream, ", %" PRIu64 " from earlier runs", s->done_earlier);
    const vs_batch_count *code;
    for (size_t i = 0; (code = vs_batch_warning(run->batch, i)); i++)
        fprintf(stream, "%s%s (%" PRIu64 ")", i ? ", " : "\nWarnings    ", code->text, code->count);
    const vs_batch_count *device;
    for (size_t i = 0; (device = vs_batch_device(run->batch, i)); i++)
        fprintf(stream, "%s%s (%" PRIu64 ")", i ? ", " : "\nDevices     ", device->text,
                device->count);
    fprintf(stream, "\nTime        %.2f s, %.1f rows a second\n", cli_now() - run->bar.began,
            rate_of(run, s));
}

/* Whether the results are in a file that the same command would find again. */
static bool can_resume(const cli_run *run) {
    struct stat data;
    const char *out = run->options.out;
    return !is_standard_output(out) && strncmp(out, "/dev/fd/", 8) != 0 && stat(out, &data) == 0 &&
           S_ISREG(data.st_mode);
}

static void print_summary(const cli_run *run) {
    bool taken = is_standard_output(run->options.out) || is_standard_output(run->options.csv) ||
                 is_standard_output(run->options.table);
    (run->json ? print_json : print_table)(run, vs_batch_describe(run->batch),
                                           taken ? stderr : stdout);
    fflush(stdout);
    const vs_batch_count *cause;
    for (size_t i = 0; (cause = vs_batch_failure(run->batch, i)); i++) {
        fprintf(stderr, "%s%10" PRIu64 "  ", i ? "" : "Failures by cause, with one of each:\n",
                cause->count);
        cli_put_text(cause->text, stderr);
        fputc('\n', stderr);
    }
}

static atomic_int signal_caught;

static void note_signal(int number) { signal_caught = number; }

static int is_interrupted(void *user) {
    (void)user;
    return signal_caught;
}

int cli_run_parse(cli_run *run, const cli_command *command, int argc, char **argv) {
    *run = (cli_run){.options = VS_BATCH_OPTIONS_INIT,
                     .how = CLI_ANALYSIS_INIT,
                     .simulation = CLI_SIMULATION_INIT,
                     .reading = VS_READ_OPTIONS_INIT,
                     .lists.at = calloc((size_t)argc + 1, sizeof(char *))};
    if (!run->lists.at) return cli_fail(&CLI_NO_MEMORY);
    run->how.options.jit = VS_JIT_AUTO;
    const cli_group groups[] = {{batch_options, run},
                                {cli_gas_options, &run->simulation},
                                {cli_sampling_options, &run->simulation},
                                {cli_release_options, &run->simulation},
                                {cli_diffusion_options, &run->simulation},
                                {cli_analysis_options, &run->how},
                                {cli_read_options, &run->reading},
                                {0}};
    int outcome = cli_parse(command, groups, &argc, argv);
    if (outcome != CLI_PARSED) return outcome;
    vs_batch_options *options = &run->options;
    if (!argc && !run->lists.count)
        return cli_usage_error(command, "batch needs files, folders or --list FILE");
    if (!options->out) return cli_usage_error(command, "batch needs --out FILE.jsonl");
    const vs_simulation_options *s = options->simulation = &run->simulation.options;
    if (!options->task &&
        (run->simulation.mixture || s->pressure_count || s->pockets || s->seed || s->method ||
         s->thermostat_time + s->precision + s->release_pressure + s->release_temperature > 0))
        return cli_usage_error(command,
                               "the options of a simulation need --task isotherm or diffusion");
    options->paths = (const char *const *)argv;
    options->path_count = (size_t)argc;
    options->lists = run->lists.at;
    options->list_count = run->lists.count;
    options->probes = (const vs_probe *const *)run->probes.at;
    options->probe_count = run->probes.count;
    options->reading = &run->reading;
    options->analysis = &run->how.options;
    options->engine = &run->how.engine;
    options->progress = show_progress;
    options->warn = show_warning;
    options->still_working = show_slow_row;
    options->cancelled = is_interrupted;
    options->user = run;
    return CLI_PARSED;
}

/* Left alone, each thread's heap keeps up to 64 MB that it has freed, which a small budget cannot
 * spare. With no budget the heaps grow in large steps, as threads wait on one another in the kernel
 * whenever one of them maps memory. */
static void keep_heaps_within(uint64_t budget) {
#ifdef __GLIBC__
    uint64_t slack = budget ? budget / 256 : 8 << 20;
    if (slack > 32 << 20) return;
    mallopt(budget ? M_TRIM_THRESHOLD : M_TOP_PAD, (int)slack);
    mallopt(M_MMAP_THRESHOLD, (int)slack);
#endif
    (void)budget;
}

vs_status cli_run_start(cli_run *run, vs_error *err) {
    keep_heaps_within(run->how.engine.memory);
    /* NVIDIA's driver otherwise runs only 8 of the threads' long kernels at a time. */
    if (run->options.task) setenv("CUDA_DEVICE_MAX_CONNECTIONS", "32", 0);
    run->on_terminal = cli_progress_begin(&run->bar) != NULL;
    if (!run->options.task && cli_check_temperatures(&run->how, &run->simulation, err))
        return err->status;
    if (run->options.task ? cli_load_simulation(&run->how, &run->simulation, err)
                          : cli_load_inputs(&run->how, err))
        return err->status;
    for (size_t i = 0; i < run->probes.count; i++)
        if (vs_probe_load(run->probes.names[i], run->how.options.radii, &run->probes.at[i], err))
            return err->status;
    if (cli_choose_cost(&run->how, run->options.block_dir, run->probes.at, run->probes.count, err))
        return err->status;
    if (vs_worker_new(&run->options, &run->worker, err)) return err->status;
    /* A second such signal ends the process at once, which loses no stored row either. */
    struct sigaction once = {.sa_handler = note_signal, .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &once, NULL);
    sigaction(SIGTERM, &once, NULL);
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size is then reported like a full disk */
    return VS_OK;
}

int cli_run_fail(const vs_error *err) {
    int exit_code = cli_fail(err);
    return err->status == VS_ERR_CANCELLED
               ? EXIT_BY_SIGNAL + (signal_caught ? signal_caught : SIGINT)
               : exit_code;
}

int cli_run_finish(cli_run *run) {
    vs_error err;
    vs_status status = vs_batch_finish(run->batch, &err);
    cli_progress_end(&run->bar);
    print_summary(run);
    if (!status) return vs_batch_describe(run->batch)->failed ? EXIT_SOME_FAILED : EXIT_DONE;
    int exit_code = cli_run_fail(&err);
    if (status != VS_ERR_ARGUMENT && can_resume(run))
        fputs("The rows so far are kept, and the same command resumes.\n", stderr);
    return exit_code;
}

void cli_run_free(cli_run *run) {
    vs_batch_free(run->batch);
    vs_worker_free(run->worker);
    for (size_t i = 0; i < run->probes.count; i++) vs_probe_free(run->probes.at[i]);
    cli_free_simulation(&run->simulation);
    cli_free_inputs(&run->how);
    free(run->lists.at);
}

static int screen(cli_run *run) {
    vs_error err;
    if (cli_run_start(run, &err) || vs_batch_new(&run->options, &run->batch, &err))
        return cli_run_fail(&err);
    vs_worker_run(run->worker, vs_batch_receive, run->batch, NULL);
    return cli_run_finish(run);
}

int cli_batch(const cli_command *command, int argc, char **argv) {
    cli_run run;
    int outcome = cli_run_parse(&run, command, argc, argv);
    if (outcome == CLI_PARSED) outcome = screen(&run);
    cli_run_free(&run);
    /* A shell stops its script only if the program died of the signal. */
    if (outcome > EXIT_BY_SIGNAL) raise(signal_caught);
    return outcome;
}

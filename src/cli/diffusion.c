/* `voidscope diffusion`: how fast gases move through a crystal, with the files that are asked for.
 */
#include "cli.h"

enum { CSV, REPORT, FILE_COUNT };

typedef struct {
    cli_analysis how;
    cli_simulation simulation;
    vs_read_options reading;
    const char *files[FILE_COUNT];
    bool json;
} request;

static bool take_probe(void *target, const char *value) {
    cli_simulation *s = target;
    return s->probe_count < VS_MAX_GASES && cli_take_probe(&s->probes[s->probe_count++], value);
}

static const cli_option gas_options[] = {
    {"probe", "GAS...", "A built-in name or a file (methane); repeat it for selectivities",
     "a name or a file, at most 8 times", take_probe, 0},
    {0},
};

static const cli_option output_options[] = {
    CLI_FILE_OPTION(CSV, "csv", "Write a table with a line for each gas and temperature"),
    CLI_FILE_OPTION(REPORT, "report", "Write an .html page with plots, and the hops in a 3-D view"),
    {"json", NULL, "Print one JSON document in place of the table", NULL, cli_take_switch,
     offsetof(request, json)},
    {0},
};

static vs_status check_files(const request *asked, const vs_structure *structure, vs_error *err) {
    const char *const *files = asked->files;
    if (cli_check_outputs(&asked->how, structure, files, FILE_COUNT, err) ||
        (files[CSV] && vs_check_output_kind(files[CSV], VS_OUTPUT_DIFFUSION_CSV, err)) ||
        (files[REPORT] && vs_check_report_output(files[REPORT], NULL, err)))
        return err->status;
    return VS_OK;
}

static bool prints_csv(const request *asked) {
    return asked->files[CSV] && strcmp(asked->files[CSV], "-") == 0;
}

/* The figures are printed first, so that a file that cannot be written does not lose them. */
static vs_status put_out(const request *asked, vs_engine *engine, const vs_diffusion *diffusion,
                         vs_error *err) {
    const char *const *files = asked->files;
    char *json = NULL;
    if (asked->json && vs_diffusion_json(diffusion, 2, &json, err)) return err->status;
    if (json)
        cli_print_json(json);
    else if (!prints_csv(asked))
        cli_print_diffusion(diffusion);
    const vs_summary *summary = vs_result_summary(vs_diffusion_analysis(diffusion, 0));
    cli_warn(summary->warnings, summary->warning_count);
    if ((files[CSV] && vs_diffusion_write_csv(diffusion, files[CSV], err)) ||
        (files[REPORT] && vs_diffusion_write_report(engine, diffusion, files[REPORT], err)))
        return err->status;
    return VS_OK;
}

static vs_status simulate(const char *path, request *asked, vs_error *err) {
    cli_analysis *how = &asked->how;
    cli_job job;
    vs_diffusion *diffusion = NULL;
    if (asked->files[REPORT]) how->options.keep |= VS_KEEP_GRIDS;
    vs_status status = cli_open_job(&job, how, &asked->simulation, path, &asked->reading, err);
    if (!status) status = check_files(asked, job.structure, err);
    if (!status)
        status = vs_simulate_diffusion(job.engine, job.structure, &how->options,
                                       &asked->simulation.options, &diffusion, err);
    cli_end_progress(&job);
    if (!status) status = put_out(asked, job.engine, diffusion, err);
    vs_diffusion_free(diffusion);
    cli_close_job(&job);
    return status;
}

int cli_diffusion(const cli_command *command, int argc, char **argv) {
    request asked = {.how = CLI_ANALYSIS_INIT,
                     .simulation = CLI_SIMULATION_INIT,
                     .reading = VS_READ_OPTIONS_INIT};
    const cli_group groups[] = {
        {gas_options, &asked.simulation},          {cli_diffusion_options, &asked.simulation},
        {cli_sampling_options, &asked.simulation}, {output_options, &asked},
        {cli_analysis_options, &asked.how},        {cli_read_options, &asked.reading},
        {cli_frame_options, &asked.reading},       {0}};
    int outcome = cli_parse(command, groups, &argc, argv);
    if (outcome == CLI_PARSED) outcome = cli_one_file(command, argc, argv);
    if (outcome == CLI_PARSED)
        outcome = cli_check_files_differ(command, output_options, asked.files, FILE_COUNT);
    if (outcome != CLI_PARSED) return outcome;
    if (prints_csv(&asked) && asked.json)
        return cli_usage_error(command, "only one output can go to standard output");
    vs_error err;
    return simulate(argv[0], &asked, &err) ? cli_fail(&err) : EXIT_DONE;
}

/* `voidscope analyze`: one structure, with its table or JSON and the files that are asked for. */
#include "cli.h"

enum { BLOCK, GRID, FREE_ENERGY, REGIONS, REPORT, TRACE, FILE_COUNT };

typedef struct {
    cli_analysis how;
    vs_read_options reading;
    const char *files[FILE_COUNT];
    bool json;
    cli_progress bar;
} request;

static const cli_option output_options[] = {
    CLI_FILE_OPTION(BLOCK, "block",
                    "Write blocking spheres for RASPA2 and gRASPA; for RASPA3 if it ends in .json"),
    CLI_FILE_OPTION(GRID, "grid",
                    "Write the clearance or energy as a .cube, .ccp4, .mrc or .vtk grid"),
    CLI_FILE_OPTION(FREE_ENERGY, "free-energy",
                    "Likewise the free energy, over all orientations; it needs --cost energy"),
    CLI_FILE_OPTION(REGIONS, "regions",
                    "Likewise the regions: n in channel n, -n in pocket n, else 0"),
    CLI_FILE_OPTION(REPORT, "report",
                    "Write an .html page with a 3-D view, slices, plots and figures"),
    CLI_FILE_OPTION(TRACE, "trace",
                    "Write a timeline of threads and devices, in Chrome's trace format"),
    {"json", NULL, "Print one JSON document in place of the table", NULL, cli_take_switch,
     offsetof(request, json)},
    {0},
};

static vs_grid_options grid_options(request *asked, int which) {
    vs_grid_options options = VS_GRID_OPTIONS_INIT;
    options.kind = which == REGIONS                            ? VS_GRID_REGIONS
                   : which == FREE_ENERGY                      ? VS_GRID_FREE_ENERGY
                   : asked->how.options.cost == VS_COST_ENERGY ? VS_GRID_ENERGY
                                                               : VS_GRID_CLEARANCE;
    options.spacing = asked->how.options.spacing;
    return options;
}

static vs_status check_files(request *asked, const vs_structure *structure, vs_error *err) {
    if (cli_check_outputs(&asked->how, structure, asked->files, FILE_COUNT, err))
        return err->status;
    const char *block = asked->files[BLOCK], *trace = asked->files[TRACE];
    if (block && vs_check_output_kind(block, VS_OUTPUT_BLOCK, err)) return err->status;
    if (trace && vs_check_output_kind(trace, VS_OUTPUT_TRACE, err)) return err->status;
    for (int which = GRID; which <= REGIONS; which++) {
        vs_grid_options options = grid_options(asked, which);
        const char *path = asked->files[which];
        if (path && vs_check_grid_output(path, structure, &options, err)) return err->status;
    }
    return asked->files[REPORT] ? vs_check_report_output(asked->files[REPORT], NULL, err) : VS_OK;
}

static void ask_for_what_files_need(request *asked) {
    vs_options *options = &asked->how.options;
    const char *const *files = asked->files;
    if (files[TRACE]) options->keep |= VS_KEEP_TRACE;
    if (files[GRID] || files[FREE_ENERGY] || files[REGIONS] || files[REPORT])
        options->keep |= VS_KEEP_GRIDS;
    if (files[REPORT] && options->cost == VS_COST_HARD &&
        vs_probe_describe(options->probe)->is_sphere)
        options->measures |= VS_MEASURE_PSD;
}

static vs_status write_file(request *asked, int which, vs_engine *engine, const vs_result *result,
                            vs_error *err) {
    const char *path = asked->files[which];
    switch (which) {
    case BLOCK: return vs_result_write_block(result, path, err);
    case TRACE: return vs_result_write_trace(result, path, err);
    case REPORT: return vs_result_write_report(engine, result, path, err);
    default:
        return cli_write_grid(&asked->how, engine, result, grid_options(asked, which), path, err);
    }
}

static bool blocks_to_output(const request *asked) {
    return asked->files[BLOCK] && strcmp(asked->files[BLOCK], "-") == 0;
}

static vs_status print(const request *asked, const vs_result *result, vs_error *err) {
    char *json = NULL;
    if (asked->json && vs_result_json(result, 2, &json, err)) return err->status;
    if (json)
        cli_print_json(json);
    else if (!blocks_to_output(asked))
        cli_print_result(result);
    const vs_summary *summary = vs_result_summary(result);
    cli_warn(summary->warnings, summary->warning_count);
    return VS_OK;
}

static vs_status analyze(const char *path, request *asked, vs_error *err) {
    cli_analysis *how = &asked->how;
    vs_structure *structure = NULL;
    vs_engine *engine = NULL;
    vs_result *result = NULL;
    how->options.progress = cli_progress_begin(&asked->bar);
    how->options.progress_user = &asked->bar;
    if (asked->files[FREE_ENERGY]) how->energy_option = "free-energy";
    vs_status status = cli_load_inputs(how, err);
    if (!status) status = cli_choose_cost(how, asked->files[BLOCK], NULL, 0, err);
    if (!status) status = vs_structure_read(path, &asked->reading, &structure, err);
    if (!status) status = check_files(asked, structure, err);
    if (!status) ask_for_what_files_need(asked);
    how->engine.keep_no_grids = 1;
    if (!status) status = vs_engine_new(&how->engine, &engine, err);
    if (!status) status = vs_analyze(engine, structure, &how->options, &result, err);
    for (int which = 0; which < FILE_COUNT && !status; which++)
        if (asked->files[which]) status = write_file(asked, which, engine, result, err);
    cli_progress_end(&asked->bar);
    if (!status) status = print(asked, result, err);
    vs_result_free(result);
    vs_engine_free(engine);
    vs_structure_free(structure);
    cli_free_inputs(how);
    return status;
}

int cli_analyze(const cli_command *command, int argc, char **argv) {
    request asked = {.how = CLI_ANALYSIS_INIT, .reading = VS_READ_OPTIONS_INIT};
    const cli_group groups[] = {{output_options, &asked},
                                {cli_analysis_options, &asked.how},
                                {cli_read_options, &asked.reading},
                                {cli_frame_options, &asked.reading},
                                {0}};
    int outcome = cli_parse(command, groups, &argc, argv);
    if (outcome == CLI_PARSED) outcome = cli_one_file(command, argc, argv);
    if (outcome == CLI_PARSED)
        outcome = cli_check_files_differ(command, output_options, asked.files, FILE_COUNT);
    if (outcome != CLI_PARSED) return outcome;
    if (asked.json && blocks_to_output(&asked))
        return cli_usage_error(command, "--json and --block - both want standard output");
    vs_error err;
    return analyze(argv[0], &asked, &err) ? cli_fail(&err) : EXIT_DONE;
}

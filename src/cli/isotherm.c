/* `voidscope isotherm`: loadings of a gas or a mixture, with the files that are asked for. */
#include <limits.h>

#include "cli.h"

enum { CSV, AIF, REPORT, DENSITY, FILE_COUNT };

typedef struct {
    cli_analysis how;
    cli_simulation simulation;
    vs_read_options reading;
    const char *files[FILE_COUNT];
    bool json;
} request;

static const cli_option output_options[] = {
    CLI_FILE_OPTION(CSV, "csv", "Write a table with a line for each pressure and gas"),
    CLI_FILE_OPTION(AIF, "aif", "Write one gas's isotherm in the Adsorption Information Format"),
    CLI_FILE_OPTION(REPORT, "report", "Write an .html page with the plot and a 3-D view"),
    CLI_FILE_OPTION(DENSITY, "density",
                    "Write the guests' density at the highest pressure as a .cube, .ccp4, .mrc or "
                    ".vtk grid; a mixture's gases get NAME.1.cube and so on"),
    {"json", NULL, "Print one JSON document in place of the table", NULL, cli_take_switch,
     offsetof(request, json)},
    {0},
};

static vs_grid_options density_options(const request *asked) {
    vs_grid_options options = VS_GRID_OPTIONS_INIT;
    options.kind = VS_GRID_DENSITY;
    options.spacing = asked->how.options.spacing;
    return options;
}

/* A mixture's gases are numbered before the extension, which gives the format. */
static void name_density(const request *asked, size_t gas, char path[PATH_MAX]) {
    const char *given = asked->files[DENSITY], *extension = strrchr(given, '.');
    if (asked->simulation.options.gas_count > 1 && extension)
        snprintf(path, PATH_MAX, "%.*s.%zu%s", (int)(extension - given), given, gas + 1, extension);
    else
        snprintf(path, PATH_MAX, "%s", given);
}

static vs_status check_files(const request *asked, const vs_structure *structure, vs_error *err) {
    const char *const *files = asked->files;
    const vs_grid_options density = density_options(asked);
    if (cli_check_outputs(&asked->how, structure, files, FILE_COUNT, err) ||
        (files[CSV] && vs_check_output_kind(files[CSV], VS_OUTPUT_ISOTHERM_CSV, err)) ||
        (files[AIF] && vs_check_output_kind(files[AIF], VS_OUTPUT_AIF, err)) ||
        (files[REPORT] && vs_check_report_output(files[REPORT], NULL, err)))
        return err->status;
    for (size_t gas = 0; files[DENSITY] && (!gas || gas < asked->simulation.options.gas_count);
         gas++) {
        char path[PATH_MAX];
        name_density(asked, gas, path);
        if (vs_check_grid_output(path, structure, &density, err)) return err->status;
    }
    return VS_OK;
}

static vs_status write_densities(request *asked, vs_engine *engine, const vs_isotherm *isotherm,
                                 vs_error *err) {
    for (size_t gas = 0; gas < vs_isotherm_describe(isotherm)->gas_count; gas++) {
        char path[PATH_MAX];
        name_density(asked, gas, path);
        if (cli_write_grid(&asked->how, engine, vs_isotherm_analysis(isotherm, gas),
                           density_options(asked), path, err))
            return err->status;
    }
    return VS_OK;
}

static vs_status write_files(request *asked, vs_engine *engine, const vs_isotherm *isotherm,
                             vs_error *err) {
    const char *const *files = asked->files;
    if ((files[CSV] && vs_isotherm_write_csv(isotherm, files[CSV], err)) ||
        (files[AIF] && vs_isotherm_write_aif(isotherm, files[AIF], err)) ||
        (files[REPORT] && vs_isotherm_write_report(engine, isotherm, files[REPORT], err)))
        return err->status;
    return files[DENSITY] ? write_densities(asked, engine, isotherm, err) : VS_OK;
}

static size_t files_to_output(const request *asked) {
    size_t count = 0;
    for (int which = CSV; which <= AIF; which++)
        count += asked->files[which] && strcmp(asked->files[which], "-") == 0;
    return count;
}

static vs_status print(const request *asked, const vs_isotherm *isotherm, vs_error *err) {
    char *json = NULL;
    if (asked->json && vs_isotherm_json(isotherm, 2, &json, err)) return err->status;
    if (json)
        cli_print_json(json);
    else if (!files_to_output(asked))
        cli_print_isotherm(isotherm);
    const vs_summary *summary = vs_result_summary(vs_isotherm_analysis(isotherm, 0));
    cli_warn(summary->warnings, summary->warning_count);
    return VS_OK;
}

/* The figures are printed first, so that a file that cannot be written does not lose them. */
static vs_status simulate(const char *path, request *asked, vs_error *err) {
    cli_analysis *how = &asked->how;
    cli_job job;
    vs_isotherm *isotherm = NULL;
    if (asked->files[REPORT] || asked->files[DENSITY]) how->options.keep |= VS_KEEP_GRIDS;
    vs_status status = cli_open_job(&job, how, &asked->simulation, path, &asked->reading, err);
    if (!status) status = check_files(asked, job.structure, err);
    if (!status)
        status = vs_simulate_isotherm(job.engine, job.structure, &how->options,
                                      &asked->simulation.options, &isotherm, err);
    cli_end_progress(&job);
    if (!status) status = print(asked, isotherm, err);
    if (!status) status = write_files(asked, job.engine, isotherm, err);
    vs_isotherm_free(isotherm);
    cli_close_job(&job);
    return status;
}

int cli_isotherm(const cli_command *command, int argc, char **argv) {
    request asked = {.how = CLI_ANALYSIS_INIT,
                     .simulation = CLI_SIMULATION_INIT,
                     .reading = VS_READ_OPTIONS_INIT};
    const cli_group groups[] = {{cli_one_gas_options, &asked.how},
                                {cli_gas_options, &asked.simulation},
                                {cli_sampling_options, &asked.simulation},
                                {cli_release_options, &asked.simulation},
                                {output_options, &asked},
                                {cli_analysis_options, &asked.how},
                                {cli_read_options, &asked.reading},
                                {cli_frame_options, &asked.reading},
                                {0}};
    int outcome = cli_parse(command, groups, &argc, argv);
    if (outcome == CLI_PARSED) outcome = cli_one_file(command, argc, argv);
    if (outcome == CLI_PARSED)
        outcome = cli_check_files_differ(command, output_options, asked.files, FILE_COUNT);
    if (outcome != CLI_PARSED) return outcome;
    if (files_to_output(&asked) + asked.json > 1)
        return cli_usage_error(command, "only one output can go to standard output");
    if (asked.files[AIF] && asked.simulation.mixture && strchr(asked.simulation.mixture, ','))
        return cli_usage_error(command, "an AIF file holds one gas; write a mixture with --csv");
    vs_error err;
    return simulate(argv[0], &asked, &err) ? cli_fail(&err) : EXIT_DONE;
}

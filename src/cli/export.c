/* `voidscope export`: a folder in which RASPA2, RASPA3 or gRASPA runs as it is. */
#include "cli.h"

typedef struct {
    cli_analysis how;
    cli_simulation simulation;
    vs_read_options reading;
    int program;
    const char *folder;
    bool json;
} request;

static bool take_program(void *program, const char *value) {
    return (*(int *)program = CLI_CHOICE(value, "raspa2", "raspa3", "graspa")) >= 0;
}

static const cli_option output_options[] = {
    {"for", "PROGRAM", "raspa2, raspa3 or graspa", "raspa2, raspa3 or graspa", take_program,
     offsetof(request, program)},
    {"out", "DIR", "A new folder; without --pressures, its job is Widom insertion",
     "a folder's name", cli_take_text, offsetof(request, folder)},
    {"json", NULL, "Print one JSON document in place of the table", NULL, cli_take_switch,
     offsetof(request, json)},
    {0},
};

static void print_table(const request *asked, const vs_export *exported) {
    const vs_export_summary *s = vs_export_describe(exported);
    const bool is_blocked = asked->simulation.options.pockets == VS_POCKETS_BLOCKED;
    cli_print_structure(vs_result_structure(vs_export_analysis(exported, 0)));
    const vs_result *result;
    for (size_t gas = 0; (result = vs_export_analysis(exported, gas)); gas++) {
        const vs_summary *found = vs_result_summary(result);
        cli_print_probe(found);
        printf(CLI_LABEL "Henry coefficient %.4g mol/kg/Pa, with %zu blocking sphere%s\n\n",
               "Expected", is_blocked ? found->energy->henry : found->energy->henry_unblocked,
               is_blocked * found->sphere_count, is_blocked * found->sphere_count == 1 ? "" : "s");
    }
    printf(CLI_LABEL "%d × %d × %d cells\n", "Box", s->unit_cells[0], s->unit_cells[1],
           s->unit_cells[2]);
    for (size_t i = 0; i < s->folder_count; i++) {
        printf(CLI_LABEL, i ? "" : "Written to");
        cli_put_text(s->folders[i], stdout);
        putchar('\n');
    }
    printf(CLI_LABEL "%s\n", "There, run", s->command);
}

static vs_status export(const char *path, request *asked, vs_error *err) {
    cli_analysis *how = &asked->how;
    cli_job job;
    vs_export *exported = NULL;
    char *json = NULL;
    vs_status status = cli_open_job(&job, how, &asked->simulation, path, &asked->reading, err);
    if (!status)
        status = vs_export_simulation(job.engine, job.structure, &how->options,
                                      &asked->simulation.options, (vs_target)asked->program,
                                      asked->folder, &exported, err);
    cli_end_progress(&job);
    if (!status && asked->json) status = vs_export_json(exported, 2, &json, err);
    if (json) cli_print_json(json);
    if (!status && !asked->json) print_table(asked, exported);
    if (!status)
        cli_warn(vs_export_describe(exported)->warnings,
                 vs_export_describe(exported)->warning_count);
    vs_export_free(exported);
    cli_close_job(&job);
    return status;
}

int cli_export(const cli_command *command, int argc, char **argv) {
    request asked = {.how = CLI_ANALYSIS_INIT,
                     .simulation = CLI_SIMULATION_INIT,
                     .reading = VS_READ_OPTIONS_INIT,
                     .program = -1};
    const cli_group groups[] = {{output_options, &asked},
                                {cli_one_gas_options, &asked.how},
                                {cli_gas_options, &asked.simulation},
                                {cli_analysis_options, &asked.how},
                                {cli_read_options, &asked.reading},
                                {cli_frame_options, &asked.reading},
                                {0}};
    int outcome = cli_parse(command, groups, &argc, argv);
    if (outcome == CLI_PARSED) outcome = cli_one_file(command, argc, argv);
    if (outcome != CLI_PARSED) return outcome;
    if (asked.program < 0 || !asked.folder)
        return cli_usage_error(
            command, "export needs --for raspa2, raspa3 or graspa, and --out with a folder");
    vs_error err;
    return export(argv[0], &asked, &err) ? cli_fail(&err) : EXIT_DONE;
}

#include <string.h>

#include "cli.h"

typedef struct {
    const char *block, *trace;
    bool json;
} outputs;

static const cli_option output_options[] = {
    {"block", "FILE",
     "Write blocking spheres for RASPA2 and gRASPA; for RASPA3 if it ends in .json",
     "a file's name", cli_take_text, offsetof(outputs, block)},
    {"trace", "FILE", "Write a timeline of threads and devices, in Chrome's trace format",
     "a file's name", cli_take_text, offsetof(outputs, trace)},
    {"json", NULL, "Print one JSON document in place of the table", NULL, cli_take_switch,
     offsetof(outputs, json)},
    {0},
};

static vs_status report(const vs_result *result, const outputs *out, vs_error *err) {
    char *json = NULL;
    if (out->block && vs_result_write_block(result, out->block, err)) return err->status;
    if (out->trace && vs_result_write_trace(result, out->trace, err)) return err->status;
    if (out->json && vs_result_json(result, 2, &json, err)) return err->status;
    if (json)
        cli_print_json(json);
    else
        cli_print_result(result);
    const vs_summary *summary = vs_result_summary(result);
    cli_warn(summary->warnings, summary->warning_count);
    return VS_OK;
}

static vs_status analyze(const char *path, const vs_read_options *reading, cli_analysis *how,
                         const outputs *out, vs_error *err) {
    vs_radii *radii = NULL;
    vs_probe *probe = NULL;
    vs_structure *structure = NULL;
    vs_engine *engine = NULL;
    vs_result *result = NULL;
    cli_progress bar;
    how->options.progress = cli_progress_begin(&bar);
    how->options.progress_user = &bar;
    how->options.keep = out->trace ? VS_KEEP_TRACE : 0;
    vs_status status = out->block ? vs_check_output(out->block, path, err) : VS_OK;
    if (!status && out->trace) status = vs_check_output(out->trace, path, err);
    if (!status) status = vs_radii_load(how->radii, &radii, err);
    how->options.radii = radii;
    if (!status) status = cli_load_probe(how, &probe, err);
    if (!status && out->block)
        status = vs_check_output(out->block, vs_probe_describe(probe)->path, err);
    if (!status) status = vs_structure_read(path, reading, &structure, err);
    if (!status) status = vs_engine_new(&how->engine, &engine, err);
    if (!status) status = vs_analyze(engine, structure, &how->options, &result, err);
    cli_progress_end(&bar);
    if (!status) status = report(result, out, err);
    vs_result_free(result);
    vs_engine_free(engine);
    vs_structure_free(structure);
    vs_probe_free(probe);
    vs_radii_free(radii);
    return status;
}

int cli_analyze(const cli_command *command, int argc, char **argv) {
    cli_analysis how = CLI_ANALYSIS_INIT;
    vs_read_options reading = VS_READ_OPTIONS_INIT;
    outputs out = {0};
    const cli_group groups[] = {{output_options, &out},
                                {cli_analysis_options, &how},
                                {cli_read_options, &reading},
                                {cli_frame_options, &reading},
                                {0}};
    int outcome = cli_parse(command, groups, &argc, argv);
    if (outcome == CLI_PARSED) outcome = cli_one_file(command, argc, argv);
    if (outcome != CLI_PARSED) return outcome;
    if (out.block && out.trace && strcmp(out.block, out.trace) == 0)
        return cli_usage_error(command, "--block and --trace name the same file");
    vs_error err;
    return analyze(argv[0], &reading, &how, &out, &err) ? cli_fail(&err) : EXIT_DONE;
}

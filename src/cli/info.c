#include "cli.h"

static const cli_option options[] = {
    {"json", NULL, "Print one JSON document in place of the table", NULL, cli_take_switch, 0},
    {0},
};

int cli_info(const cli_command *command, int argc, char **argv) {
    bool as_json = false;
    vs_read_options reading = VS_READ_OPTIONS_INIT;
    const cli_group groups[] = {
        {options, &as_json}, {cli_read_options, &reading}, {cli_frame_options, &reading}, {0}};
    int outcome = cli_parse(command, groups, &argc, argv);
    if (outcome == CLI_PARSED) outcome = cli_one_file(command, argc, argv);
    if (outcome != CLI_PARSED) return outcome;
    vs_error err;
    vs_structure *structure;
    if (vs_structure_read(argv[0], &reading, &structure, &err)) return cli_fail(&err);
    const vs_structure_info *info = vs_structure_describe(structure);
    char *json = NULL;
    vs_status status = as_json ? vs_structure_json(structure, 2, &json, &err) : VS_OK;
    if (json) cli_print_json(json);
    if (!as_json) cli_print_structure(info);
    cli_warn(info->warnings, info->warning_count);
    vs_structure_free(structure);
    return status ? cli_fail(&err) : EXIT_DONE;
}

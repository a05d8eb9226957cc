#include "cli.h"

static const cli_option options[] = {
    {"json", NULL, "Print one JSON document in place of the table", NULL, cli_take_switch, 0},
    {0},
};

int cli_info(const cli_command *command, int argc, char **argv) {
    bool as_json = false;
    int outcome = cli_parse(command, (const cli_group[]){{options, &as_json}, {0}}, &argc, argv);
    if (outcome == CLI_PARSED) outcome = cli_one_file(command, argc, argv);
    if (outcome != CLI_PARSED) return outcome;
    vs_error err;
    vs_structure *structure;
    if (vs_structure_read(argv[0], NULL, &structure, &err)) return cli_fail(&err);
    const vs_structure_info *info = vs_structure_describe(structure);
    char *json = NULL;
    vs_status status = as_json ? vs_structure_json(structure, 2, &json, &err) : VS_OK;
    if (json) cli_print_json(json);
    if (!as_json) cli_print_structure(info);
    cli_warn(info->warnings, info->warning_count);
    vs_structure_free(structure);
    return status ? cli_fail(&err) : EXIT_DONE;
}

/* `voidscope info`: shows what is read from a structure file, and converts it. */

#include "cli.h"

typedef struct {
    const char *write, *charges, *forcefield;
    bool json;
} outputs;

static const cli_option output_options[] = {
    {"write", "FILE", "Save the full cell as .cif (P1), .cssr, .v1 or .xyz", "a file's name",
     cli_take_text, offsetof(outputs, write)},
    {"charges", "FROM", "The charges to save: auto, file, forcefield, predict or none (the file's)",
     "auto, file, forcefield, predict or none", cli_take_text, offsetof(outputs, charges)},
    {"forcefield", "SET", "For --charges: auto (the default), trappe-zeo or RASPA's files",
     "a force field's name, a folder or a force_field.json", cli_take_text,
     offsetof(outputs, forcefield)},
    {"json", NULL, "Print one JSON document in place of the table", NULL, cli_take_switch,
     offsetof(outputs, json)},
    {0},
};

/* CIF and CSSR hold only right-handed cells, so there the fractional coordinates change. */
static void warn_of_new_axes(const vs_structure *structure, const char *path) {
    double vectors[3][3];
    vs_structure_vectors(structure, vectors);
    const char *extension = strrchr(path, '.');
    if (vectors[2][2] > 0 || !extension || CLI_CHOICE(extension, ".cif", ".mmcif", ".cssr") < 0)
        return;
    cli_warn((const char *const[]){"the cell is left-handed, so the written file has other axes; "
                                   "make block files for it from that file"},
             1);
}

static vs_status report(const vs_structure *structure, const outputs *out, vs_error *err) {
    const vs_structure_info *info = vs_structure_describe(structure);
    char *json = NULL;
    if (out->write && vs_structure_write(structure, out->write, NULL, err)) return err->status;
    if (out->json && vs_structure_json(structure, 2, &json, err)) return err->status;
    if (json)
        cli_print_json(json);
    else
        cli_print_structure(info);
    cli_warn(info->warnings, info->warning_count);
    if (out->write) warn_of_new_axes(structure, out->write);
    return VS_OK;
}

static vs_status report_with_charges(const vs_structure *structure, const outputs *out,
                                     vs_error *err) {
    vs_forcefield *forcefield;
    vs_structure *charged = NULL;
    vs_status status =
        vs_forcefield_load(out->forcefield ? out->forcefield : "auto", &forcefield, err);
    if (!status)
        status = vs_structure_with_charges(structure, out->charges, forcefield, &charged, err);
    if (!status) status = report(charged, out, err);
    vs_structure_free(charged);
    vs_forcefield_free(forcefield);
    return status;
}

int cli_info(const cli_command *command, int argc, char **argv) {
    outputs out = {0};
    vs_read_options reading = VS_READ_OPTIONS_INIT;
    const cli_group groups[] = {
        {output_options, &out}, {cli_read_options, &reading}, {cli_frame_options, &reading}, {0}};
    int outcome = cli_parse(command, groups, &argc, argv);
    if (outcome == CLI_PARSED) outcome = cli_one_file(command, argc, argv);
    if (outcome != CLI_PARSED) return outcome;
    if (out.forcefield && !out.charges)
        return cli_usage_error(command, "--forcefield needs --charges");
    vs_error err;
    vs_structure *structure;
    vs_status status = vs_structure_read(argv[0], &reading, &structure, &err);
    if (!status) status = (out.charges ? report_with_charges : report)(structure, &out, &err);
    vs_structure_free(structure);
    return status ? cli_fail(&err) : EXIT_DONE;
}

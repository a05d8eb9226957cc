#include "cli.h"

static const cli_option options[] = {
    {"json", NULL, "Print one JSON document; each entry also serves as a probe file", NULL,
     cli_take_switch, 0},
    {0},
};

static const char *kind_of(const vs_probe_info *info) {
    return info->is_sphere ? "sphere" : info->joint_count ? "flexible" : "rigid";
}

static int print_table(void) {
    printf("%-8s %-9s %5s %8s  %s\n", "Probe", "Kind", "Sites", "Radius", "Model");
    const char *name;
    for (size_t i = 0; (name = vs_probe_name_at(i)); i++) {
        vs_probe *probe;
        vs_error err;
        if (vs_probe_load(name, NULL, &probe, &err)) return cli_fail(&err);
        const vs_probe_info *info = vs_probe_describe(probe);
        printf("%-8s %-9s %5zu %6.3f Å  %s\n", name, kind_of(info), info->atom_count, info->radius,
               info->model);
        vs_probe_free(probe);
    }
    puts("\nA molecule's radius is that of the smallest sphere around it.\n"
         "--probe takes one of these names, a radius, or a JSON or XYZ file.");
    return EXIT_DONE;
}

int cli_probes(const cli_command *command, int argc, char **argv) {
    bool as_json = false;
    int outcome = cli_parse(command, (const cli_group[]){{options, &as_json}, {0}}, &argc, argv);
    if (outcome != CLI_PARSED) return outcome;
    if (argc) return cli_usage_error(command, "probes takes no file, but was given '%s'", argv[0]);
    if (!as_json) return print_table();
    char *json;
    vs_error err;
    if (vs_probes_json(2, &json, &err)) return cli_fail(&err);
    cli_print_json(json);
    return EXIT_DONE;
}

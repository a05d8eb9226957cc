#include "cli.h"

static const cli_option options[] = {
    {"json", NULL, "Print one JSON document in place of the table", NULL, cli_take_switch, 0},
    {0},
};

static void print_table(const vs_device_list *list) {
    const vs_device_info *device;
    printf("%-10s %-5s %5s %9s  %s\n", "Device", "Type", "Units", "Memory", "Name (driver)");
    for (size_t i = 0; (device = vs_device_at(list, i)); i++) {
        printf("%-10s %-5s %5d %6.1f GB  %s (%s)", device->id, device->type, device->compute_units,
               (double)device->memory / 0x1p30, device->name, device->driver);
        if (device->same_as) printf(", the same as %s", device->same_as);
        putchar('\n');
    }
    const char *reason;
    for (size_t i = 0; (reason = vs_missing_runtime_at(list, i)); i++)
        printf("%sNot available: %s\n", i ? "" : "\n", reason);
}

int cli_devices(const cli_command *command, int argc, char **argv) {
    bool as_json = false;
    int outcome = cli_parse(command, (const cli_group[]){{options, &as_json}, {0}}, &argc, argv);
    if (outcome != CLI_PARSED) return outcome;
    if (argc) return cli_usage_error(command, "devices takes no file, but was given '%s'", argv[0]);
    if (!as_json) return print_table(vs_devices()), EXIT_DONE;
    char *json;
    vs_error err;
    if (vs_devices_json(vs_devices(), 2, &json, &err)) return cli_fail(&err);
    cli_print_json(json);
    return EXIT_DONE;
}

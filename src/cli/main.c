/* The `voidscope` program, which passes its arguments to one of the commands. */
#include <errno.h>

#include "cli.h"

static const cli_command commands[] = {
    {"analyze", "FILE", "Find channels, pockets, blocking spheres and pore measures", cli_analyze},
    {"isotherm", "FILE", "Simulate how much of a gas or a mixture the crystal holds", cli_isotherm},
    {"diffusion", "FILE", "Simulate how fast gases move through the crystal", cli_diffusion},
    {"batch", "PATH...", "Analyse many structures into one results file", cli_batch},
    {"path", "FILE", "Find the shortest route through the void", cli_path},
    {"export", "FILE", "Write a folder in which RASPA2, RASPA3 or gRASPA runs as it is",
     cli_export},
    {"info", "FILE", "Show what is read from a structure file", cli_info},
    {"probes", "", "List the built-in probes", cli_probes},
    {"devices", "", "List CUDA devices, OpenCL devices and the host", cli_devices},
    {"bench", "[FILE...]", "Time and cross-check the devices", cli_bench},
    {"network", "... FILE", "Take Zeo++'s command line and write its files", cli_network},
    {0},
};

static int print_help(FILE *stream, int exit_code) {
    fputs("voidscope finds where a guest molecule can go in a porous crystal.\n\n"
          "Usage: voidscope COMMAND [OPTIONS]\n\n",
          stream);
    for (const cli_command *command = commands; command->name; command++)
        fprintf(stream, "  %-9s %-10s %s\n", command->name, command->operands, command->summary);
    fputs("\nFor example: voidscope analyze LTA.cif --probe 1.825 --block LTA.block\n"
          "`voidscope COMMAND --help` lists a command's options; `voidscope --version` gives the "
          "version.\n",
          stream);
    return exit_code;
}

static int run_command(const char *name, int argc, char **argv) {
    for (const cli_command *command = commands; command->name; command++)
        if (strcmp(name, command->name) == 0) return command->run(command, argc, argv);
    return cli_usage_error(NULL, "there is no command '%s'", name);
}

static int run(int argc, char **argv) {
    if (argc && strcmp(basename(argv[0]), "network") == 0)
        return run_command("network", argc - 1, argv + 1);
    if (argc < 2) return print_help(stderr, EXIT_USAGE);
    const char *word = argv[1];
    if (CLI_CHOICE(word, "--help", "-h", "help") >= 0) return print_help(stdout, EXIT_DONE);
    if (strcmp(word, "--version") == 0) return cli_print_version("voidscope");
    if (strcmp(word, "analyse") == 0) word = "analyze";
    return run_command(word, argc - 2, argv + 2);
}

int main(int argc, char **argv) {
    int exit_code = run(argc, argv);
    if (fflush(stdout) == 0 && !ferror(stdout)) return exit_code;
    fprintf(stderr, "voidscope: error: cannot write to standard output: %s\n", strerror(errno));
    return EXIT_FILE;
}

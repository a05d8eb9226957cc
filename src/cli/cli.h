/* What the commands share. They use the library through its public header alone. */
#ifndef VS_CLI_CLI_H
#define VS_CLI_CLI_H

#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <voidscope.h>

enum { EXIT_DONE, EXIT_FILE, EXIT_USAGE, EXIT_DEVICE, EXIT_SOME_FAILED };

/* An option. `take` is given its value, or NULL if it has none, and false means a bad one. */
typedef struct {
    const char *name;
    const char *value; /* what the help calls it, with "..." if it may repeat; NULL for a switch */
    const char *help;
    const char *expected; /* completes "--name must be ..." */
    bool (*take)(void *target, const char *value);
    size_t offset; /* of `target` in the group's settings */
} cli_option;

/* Options that fill one struct. The list ends with an empty option. */
typedef struct {
    const cli_option *options;
    void *settings;
} cli_group;

typedef struct cli_command {
    const char *name, *operands, *summary;
    int (*run)(const struct cli_command *command, int argc, char **argv);
} cli_command;

#define CLI_PARSED (-1)

/* Reads options wherever they stand, and refuses a second of one that may not repeat. `groups` ends
 * with an empty one. Leaves the other words first in argv and their number in *argc. Returns
 * CLI_PARSED or, after help or an error, an exit code. */
int cli_parse(const cli_command *command, const cli_group *groups, int *argc, char **argv);
/* Says what is wrong and how to get help. Returns EXIT_USAGE. */
int cli_usage_error(const cli_command *command, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* CLI_PARSED, or a usage error unless there is exactly one file. */
int cli_one_file(const cli_command *command, int argc, char **argv);

/* Functions for cli_option.take, by the type of their target. */
bool cli_take_switch(void *flag, const char *value);
bool cli_take_text(void *text, const char *value);
bool cli_take_count(void *size, const char *value); /* 1 or more */
bool cli_take_positive(void *number, const char *value);
bool cli_take_bytes(void *uint64, const char *value);
bool cli_take_probe(void *text, const char *value);
bool cli_number(const char *text, double *number); /* finite */
/* The index of a word, in any letter case, in a list that ends with NULL; or -1. */
int cli_word(const char *text, size_t length, const char *const *words);
#define CLI_CHOICE(text, ...) cli_word(text, strlen(text), (const char *const[]){__VA_ARGS__, NULL})
/* Sets *chosen to the flags of the words in a text with commas. False if one is unknown. */
bool cli_flags(const char *text, const char *const *words, const uint64_t *flags, uint64_t *chosen);

/* Writes a file's or a user's text with control characters replaced, to keep a terminal safe. */
void cli_put_text(const char *text, FILE *stream);
/* Prints the error and returns its exit code. */
int cli_fail(const vs_error *err);
void cli_warn(const char *const *warnings, size_t count);
#define CLI_NO_MEMORY ((vs_error){VS_ERR_MEMORY, "out of memory"})
/* Prints the program's name and version. Returns EXIT_DONE. */
int cli_print_version(const char *program);
/* Prints and releases a document. */
void cli_print_json(char *json);

/* A bar on standard error, shown on a terminal once work has taken a second. */
typedef struct {
    double began, drawn;
    bool shown;
} cli_progress;

/* The callback to give an analysis, or NULL where there is no terminal. */
vs_progress_fn cli_progress_begin(cli_progress *bar);
void cli_progress_end(cli_progress *bar);
/* For commands that draw their own: starts the line afresh, and leaves it open for details. */
void cli_draw_bar(double share);
double cli_now(void); /* seconds since some fixed moment */

/* Both fill a vs_read_options: how to read a file, and which of its structures. */
extern const cli_option cli_read_options[], cli_frame_options[];

/* The options that say how to analyse. */
typedef struct {
    vs_options options;
    vs_engine_options engine;
    const char *radii, *probe, *forcefield;
    const char *energy_option; /* the name of one that was given */
    bool cost_given, temperature_given, descriptors;
    struct {
        vs_radii *radii;
        vs_probe *probe;
        vs_forcefield *forcefield;
    } loaded;
} cli_analysis;
#define CLI_ANALYSIS_INIT                                                                          \
    {                                                                                              \
        .options = VS_OPTIONS_INIT, .engine = VS_ENGINE_OPTIONS_INIT, .radii = "ccdc",             \
        .forcefield = "auto"                                                                       \
    }
extern const cli_option cli_analysis_options[];
/* Goes before those, in a command that cannot take a radius. */
extern const cli_option cli_one_gas_options[];
/* Loads the radii, force field and probe into the options. Free them after a failure too. */
vs_status cli_load_inputs(cli_analysis *how, vs_error *err);
/* Comes after the loading. Without --cost, block files for a gas are decided by its energy. Fails
 * if an option of the energy would go unused. With a count of 0, the probe is that of `how`. */
vs_status cli_choose_cost(cli_analysis *how, bool writes_blocks, vs_probe *const *probes,
                          size_t count, vs_error *err);
void cli_free_inputs(cli_analysis *how);

/* An entry of a list of options, for a `request` with an array of `files`. */
#define CLI_FILE_OPTION(which, name, help)                                                         \
    [which] = {name, "FILE", help, "a file's name", cli_take_text, offsetof(request, files[which])}
/* CLI_PARSED, or a usage error if two of the files, which may be NULL, are one. */
int cli_check_files_differ(const cli_command *command, const cli_option *options,
                           const char *const *files, size_t count);
/* vs_check_output(), for each file and each input. */
vs_status cli_check_outputs(const cli_analysis *how, const vs_structure *structure,
                            const char *const *files, size_t count, vs_error *err);
/* A large grid takes minutes, and Ctrl-C must not leave its temporary file behind. */
vs_status cli_write_grid(cli_analysis *how, vs_engine *engine, const vs_result *result,
                         vs_grid_options options, const char *path, vs_error *err);

/* The options of a simulation, or of an export for one. */
typedef struct {
    vs_simulation_options options;
    const char *mixture, *probes[VS_MAX_GASES]; /* the second are gases without fractions */
    size_t probe_count;
    vs_probe *gases[VS_MAX_GASES];
    double fractions[VS_MAX_GASES], pressures[VS_MAX_PRESSURES], temperatures[VS_MAX_TEMPERATURES];
} cli_simulation;
#define CLI_SIMULATION_INIT                                                                        \
    { .options = VS_SIMULATION_OPTIONS_INIT }
extern const cli_option cli_gas_options[], cli_sampling_options[], cli_release_options[],
    cli_diffusion_options[];
/* Refuses --temperatures beside --temperature, and notes that it needs an energy. */
vs_status cli_check_temperatures(cli_analysis *how, const cli_simulation *simulation,
                                 vs_error *err);
/* As cli_load_inputs(), for an energy, and with the gases. Free both after a failure too. */
vs_status cli_load_simulation(cli_analysis *how, cli_simulation *simulation, vs_error *err);
void cli_free_simulation(cli_simulation *simulation);

/* What a command holds that simulates one structure. It must not be moved. */
typedef struct {
    cli_analysis *how;
    cli_simulation *simulation;
    vs_structure *structure;
    vs_engine *engine;
    cli_progress bar;
} cli_job;

/* Loads the inputs, and gives the options a progress bar. Close the job after a failure too. */
vs_status cli_open_job(cli_job *job, cli_analysis *how, cli_simulation *simulation,
                       const char *path, const vs_read_options *reading, vs_error *err);
void cli_end_progress(cli_job *job);
void cli_close_job(cli_job *job);

#define CLI_LABEL "%-12s" /* the first column of a table */
void cli_print_structure(const vs_structure_info *info);
void cli_print_chemistry(const vs_chemistry *chemistry);
void cli_print_probe(const vs_summary *summary);
void cli_print_profile(const vs_route_summary *route);
void cli_print_result(const vs_result *result);
void cli_print_isotherm(const vs_isotherm *isotherm);
void cli_print_diffusion(const vs_diffusion *diffusion);

int cli_analyze(const cli_command *command, int argc, char **argv);
int cli_batch(const cli_command *command, int argc, char **argv);
int cli_bench(const cli_command *command, int argc, char **argv);
int cli_devices(const cli_command *command, int argc, char **argv);
int cli_diffusion(const cli_command *command, int argc, char **argv);
int cli_export(const cli_command *command, int argc, char **argv);
int cli_info(const cli_command *command, int argc, char **argv);
int cli_isotherm(const cli_command *command, int argc, char **argv);
int cli_network(const cli_command *command, int argc, char **argv);
int cli_path(const cli_command *command, int argc, char **argv);
int cli_probes(const cli_command *command, int argc, char **argv);

#endif

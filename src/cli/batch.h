/* `voidscope batch`: its options, progress and closing summary, which voidscope-mpi shares. */
#ifndef VS_CLI_BATCH_H
#define VS_CLI_BATCH_H

#include "cli.h"

typedef struct {
    const char **at;
    size_t count;
} cli_texts;

typedef struct {
    const char *names[VS_MAX_BATCH_PROBES];
    vs_probe *at[VS_MAX_BATCH_PROBES];
    size_t count;
} cli_probe_list;

/* A run, from its command line to its summary. It points into itself, so it cannot be copied. */
typedef struct {
    vs_batch_options options;
    cli_analysis how;
    cli_simulation simulation;
    vs_read_options reading;
    cli_texts lists;
    cli_probe_list probes;
    bool json;

    cli_progress bar;
    bool on_terminal;
    double working_since; /* 0 until the jobs are planned */

    vs_worker *worker;
    vs_batch *batch; /* only in the process that writes the results */
} cli_run;

/* As cli_parse(). Then a run needs cli_run_free() whatever the outcome. */
int cli_run_parse(cli_run *run, const cli_command *command, int argc, char **argv);
/* Makes the worker, and from here on lets Ctrl-C end the run in good order. */
vs_status cli_run_start(cli_run *run, vs_error *err);
/* Finishes the batch and prints the summary. Returns the exit code. */
int cli_run_finish(cli_run *run);
/* As cli_fail(), but an interrupted run gets the exit code that a shell gives for the signal. */
int cli_run_fail(const vs_error *err);
void cli_run_free(cli_run *run);

#endif

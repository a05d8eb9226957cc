/* The files that a command writes: checks before the work, and time to tidy up after a signal. */
#ifndef VS_CLI_OUTPUTS_H
#define VS_CLI_OUTPUTS_H

#include "cli.h"

/* CLI_PARSED, or a usage error if two of the files are one. `options` start with those that name
 * the `count` paths, which are NULL where they were not given. */
int cli_distinct_outputs(const cli_command *command, const cli_option *options,
                         const char *const *paths, size_t count);

/* Each path that is not NULL can be written, and is not `input`. */
vs_status cli_check_outputs(const char *const *paths, size_t count, const char *input,
                            vs_error *err);

/* Between these, a first SIGINT, SIGTERM or SIGHUP is only noted, and then it takes its course. */
void cli_hold_signals(void);
void cli_release_signals(void);
bool cli_signal_held(void);

#endif

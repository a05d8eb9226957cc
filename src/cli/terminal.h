/* The parts of a progress bar, for commands that draw their own. */
#ifndef VS_CLI_TERMINAL_H
#define VS_CLI_TERMINAL_H

#include "cli.h"

/* Seconds since some fixed moment. */
double cli_now(void);

/* Starts the line of standard error afresh, and leaves it open for details. */
void cli_draw_bar(double share);

#endif

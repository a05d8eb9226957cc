/* Saving a file that is made piece by piece. */
#ifndef VS_REPORT_SAVE_H
#define VS_REPORT_SAVE_H

#include "analysis/result.h"

/* As vs_result_save(). A writer that fails leaves no file. */
vs_status vs_save_by(const vs_result *result, const char *path,
                     vs_status (*writer)(void *context, int file, vs_error *err), void *context,
                     vs_error *err);

#endif

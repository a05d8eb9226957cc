/* A whole study from its results file: the table with a line for each structure, and the report. */
#ifndef VS_BATCH_STUDY_OUTPUT_H
#define VS_BATCH_STUDY_OUTPUT_H

#include "batch/line_file.h"

/* Before any work is done. The results file is open. */
vs_status vs_check_study_outputs(const vs_batch_options *options, const vs_line_file *results,
                                 vs_error *err);
/* Writes those that the options name. */
vs_status vs_write_study(const vs_settings *settings, vs_line_file *results, vs_error *err);

#endif

#ifndef VS_ANALYSIS_ANALYZE_H
#define VS_ANALYSIS_ANALYZE_H

#include "voidscope.h"

/* Refuses what no structure could make right. The options are complete. */
vs_status vs_check_analysis_options(const vs_options *options, vs_error *err);

#endif

/* A condition on a structure's geometry, such as "3.3 < free < 12 and not open_metal_sites > 0". It
 * compares columns and numbers, and joins comparisons with and, or, not and brackets. */
#ifndef VS_BATCH_CONDITION_H
#define VS_BATCH_CONDITION_H

#include "output/json.h"

/* Fails, with the place and the cause, unless it can be judged with these VS_MEASURE_ flags. */
vs_status vs_check_condition(const char *condition, uint64_t measures, vs_error *err);

/* For a condition that has been checked, and the document of a hard sphere's analysis. */
vs_status vs_judge_condition(const char *condition, json_t *geometry, bool *holds, vs_error *err);

#endif

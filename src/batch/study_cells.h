/* What a study's table takes from each row, and what it works out from those. docs/screening.md
 * lists the columns. */
#ifndef VS_BATCH_STUDY_CELLS_H
#define VS_BATCH_STUDY_CELLS_H

#include "batch/settings.h"
#include "batch/study_table.h"

/* The groups of columns, in their order. Each gas at each temperature is a group of its own. */
enum {
    VS_HEAD_COLUMNS,
    VS_RANKED_COLUMNS,
    VS_SELECTIVITY_COLUMNS,
    VS_GAS_COLUMNS,
    VS_CRYSTAL_COLUMNS = VS_GAS_COLUMNS + VS_MAX_BATCH_PROBES * VS_MAX_TEMPERATURES,
    VS_TAIL_COLUMNS,
    VS_DESCRIPTOR_COLUMNS
};

void vs_add_row_to_study(vs_study_table *table, const vs_settings *settings, json_t *row);
/* Once all rows are in: each line's status, and the selectivities between its rows. */
void vs_complete_study(vs_study_table *table, const vs_settings *settings);

#endif

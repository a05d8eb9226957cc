/* What a study's table takes from each row, and what it works out from those. docs/screening.md
 * lists the columns. */
#ifndef VS_BATCH_STUDY_CELLS_H
#define VS_BATCH_STUDY_CELLS_H

#include "batch/study_columns.h"

void vs_add_row_to_study(vs_study_table *table, const vs_settings *settings, json_t *row);
/* Once all rows are in: each line's status, and the selectivities between its rows. */
void vs_complete_study(vs_study_table *table, const vs_settings *settings);

#endif

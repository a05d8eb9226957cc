/* Rows as a flat table. The columns depend only on the measures. */
#ifndef VS_SCREEN_CSV_H
#define VS_SCREEN_CSV_H

#include "base/text.h"
#include "output/json.h"

/* Each adds one line. */
void vs_csv_add_header(vs_text *text, const vs_options *options);
void vs_csv_add_row(vs_text *text, const vs_options *options, json_t *row);

#endif

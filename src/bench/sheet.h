/* Cells of text, set in columns for a terminal. */
#ifndef VS_BENCH_SHEET_H
#define VS_BENCH_SHEET_H

#include "base/text.h"

/* Cells are added row by row. The first `labels` columns are set left, and the others right. */
typedef struct {
    size_t columns, labels;
    vs_text cells; /* each ends with a line break */
} vs_sheet;

/* Control characters, which a file may hold, become question marks in both. */
void vs_sheet_cell(vs_sheet *sheet, const char *format, ...) VS_PRINTF(2);
void vs_add_line(vs_text *text, const char *format, ...) VS_PRINTF(2);

/* Adds the sheet to the text after an empty line, unless it has only headings, and releases it. */
void vs_sheet_finish(vs_sheet *sheet, vs_text *text);

#endif

/* Writing CSV (RFC 4180) in which a user's text stays text, even in a spreadsheet. */
#ifndef VS_OUTPUT_CSV_H
#define VS_OUTPUT_CSV_H

#include "base/text.h"
#include "output/json.h"

/* The caller sets the first three fields and zeroes the rest. */
typedef struct {
    int digits;       /* the significant digits of a real number */
    bool flat_quoted; /* all text is quoted, and its control characters become spaces */
    bool marks_reals; /* a whole real number gets .0, so that readers do not take it for a count */
    bool within_line;
    vs_text text;
} vs_csv;

/* A heading is the program's own word, and is written as it is. */
void vs_csv_add_heading(vs_csv *csv, const char *heading);
/* Adds a cell with a number, a truth value or a string. Anything else, or NULL, leaves the cell
 * empty. */
void vs_csv_add_cell(vs_csv *csv, const json_t *value);
void vs_csv_end_line(vs_csv *csv);

#endif

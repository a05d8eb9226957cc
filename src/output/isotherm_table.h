/* An isotherm as CSV, with a line for each pressure and gas. It is made from the JSON, so that a
 * batch can make it from stored rows too. */
#ifndef VS_OUTPUT_ISOTHERM_TABLE_H
#define VS_OUTPUT_ISOTHERM_TABLE_H

#include "output/csv.h"

/* `isotherm` is a document's value of that name. If it is NULL, there is one line, of empty cells.
 */
size_t vs_isotherm_line_count(const json_t *isotherm);
void vs_add_isotherm_headings(vs_csv *csv);
void vs_add_isotherm_cells(vs_csv *csv, const json_t *isotherm, size_t line);

#endif

/* A simulation as CSV: an isotherm has a line for each pressure and gas, and diffusion one for each
 * gas and temperature. They are made from the JSON, so that a batch can make them from stored rows
 * too. An analysis has one line, and adds no cells. */
#ifndef VS_OUTPUT_SIMULATION_TABLES_H
#define VS_OUTPUT_SIMULATION_TABLES_H

#include "output/csv.h"

/* A document that is NULL, or lacks the simulation, has one line, of empty cells. */
size_t vs_simulation_line_count(vs_task task, const json_t *document);
/* Whether the line is of the gas and the temperature that the rest of the document describes. */
bool vs_is_line_of_analysis(vs_task task, const json_t *document, size_t line);
void vs_add_simulation_headings(vs_csv *csv, vs_task task);
void vs_add_simulation_cells(vs_csv *csv, vs_task task, const json_t *document, size_t line);

#endif

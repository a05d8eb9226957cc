/* A table with one line for each structure, whose cells arrive in any order and name their columns.
 */
#ifndef VS_BATCH_STUDY_TABLE_H
#define VS_BATCH_STUDY_TABLE_H

#include "batch/row.h"

/* Columns are ordered by these, the first before the others. */
typedef struct {
    double group, pressure, item;
} vs_column_place;

typedef struct {
    char *name;
    vs_column_place place;
    bool has_counts, has_fractions; /* jq and others may rewrite 90.0 as 90 */
} vs_study_column;

/* The later ones override the earlier. */
typedef enum { VS_LINE_OK, VS_LINE_SKIPPED, VS_LINE_NOT_CONVERGED, VS_LINE_FAILED } vs_line_status;

typedef struct {
    VS_LIST(double) numbers; /* by the columns' indices; NaN or absent where there is none */
    json_t *texts;           /* by the columns' names */
    size_t frame;
    vs_line_status status;
    double score; /* by which it is ranked, or NaN */
} vs_study_line;

/* Zeroed is empty. Check `failed`, for want of memory, once at the end. */
typedef struct {
    VS_LIST(vs_study_column) columns;
    VS_LIST(vs_study_line) lines;
    json_t *column_indices, *line_indices; /* by name, and by what tells structures apart */
    bool failed;
} vs_study_table;

void vs_study_table_free(vs_study_table *table);

/* Adds the line if it is new. The pointer lasts until the next call; it is NULL without memory. */
vs_study_line *vs_line_of(vs_study_table *table, const vs_row_info *row, const char *path);
/* Takes a number or a text. Any other value, or NULL, makes the column and leaves the cell empty.
 */
void vs_set_cell(vs_study_table *table, vs_study_line *line, const char *name,
                 vs_column_place place, json_t *value);
void vs_set_number(vs_study_table *table, vs_study_line *line, const char *name,
                   vs_column_place place, double number);

/* SIZE_MAX if there is none of that name. */
size_t vs_column_named(const vs_study_table *table, const char *name);
double vs_number_in(const vs_study_line *line, size_t column);
/* For json_decref(); JSON's null for an empty cell. Infinity is the text "inf", as pandas reads it.
 */
json_t *vs_cell_of(const vs_study_table *table, const vs_study_line *line, size_t column);

/* Orders the lines, the highest score first and then by path. No line may be added afterwards. */
void vs_sort_lines(vs_study_table *table);
/* The columns' indices in their order, for free(). */
size_t *vs_column_order(const vs_study_table *table);

#endif

/* The names and the order of a study's columns. */
#ifndef VS_BATCH_STUDY_COLUMNS_H
#define VS_BATCH_STUDY_COLUMNS_H

#include "batch/settings.h"
#include "batch/study_table.h"

#define VS_COLUMN_NAME_SIZE 160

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

/* Where cells go: a line, and the columns of one gas at one temperature or else of the crystal. */
typedef struct {
    vs_study_table *table;
    vs_study_line *line;
    char prefix[VS_COLUMN_NAME_SIZE / 2];
    vs_column_place place; /* its item counts on with each cell */
} vs_study_cursor;

void vs_write_name(char name[VS_COLUMN_NAME_SIZE], const char *format, ...) VS_PRINTF(2);
void vs_name_column(const vs_study_cursor *p, const char *figure_name,
                    char name[VS_COLUMN_NAME_SIZE]);

/* The gases of the table are a mixture's, or else the probes, each once. */
size_t vs_study_gas_count(const vs_settings *s);
size_t vs_study_temperature_count(const vs_settings *s);
void vs_name_gas(const vs_settings *s, size_t gas, char name[VS_COLUMN_NAME_SIZE]);
/* The gas's place in the order in which the user gave them. */
size_t vs_place_of_gas(const vs_settings *s, size_t gas);

/* Its columns' names begin with `name`, and go on with the temperature where there are several. */
vs_study_cursor vs_cursor_for(vs_study_cursor p, const vs_settings *s, const char *name,
                              size_t temperature, double group);
/* A temperature past the last stands for all of them together. */
vs_study_cursor vs_cursor_of_gas(vs_study_cursor p, const vs_settings *s, size_t gas,
                                 size_t temperature);

#endif

/* The named values of a row, which the tables show and a condition may ask about. */
#ifndef VS_BATCH_COLUMNS_H
#define VS_BATCH_COLUMNS_H

#include "output/json.h"

#define VS_OF_ENERGY ((uint64_t)1 << 63) /* a flag beside the VS_MEASURE ones */

typedef struct {
    const char *name;
    uint64_t measure; /* the column appears only if the run has this measure */
    const char *key, *inner_key;
    size_t index; /* where the value is an array */
    int kind;     /* how the value follows from what is there; 0 takes it as it is */
} vs_csv_column;

extern const vs_csv_column vs_columns[]; /* ends with one that has no name */

/* For json_decref(). JSON's null where the row lacks it, and NULL without memory. */
json_t *vs_column_value(const vs_csv_column *column, json_t *row);

/* A number that is the same for every probe; and one that describes a probe's regions. */
bool vs_is_of_crystal(const vs_csv_column *column);
bool vs_is_of_regions(const vs_csv_column *column);
/* A figure by energy that is the same for every gas. */
bool vs_is_of_model(const vs_csv_column *column);

#endif

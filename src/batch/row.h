/* A row of the results file. Every later release must read these; docs/screening.md has the
 * format. */
#ifndef VS_BATCH_ROW_H
#define VS_BATCH_ROW_H

#include "output/json.h"

/* What a row keeps under "batch". */
typedef struct {
    uint64_t file, content; /* as vs_file_id() and vs_hash_file() */
    uint64_t place;         /* as vs_file_place(); 0 if the row has none */
    size_t frame, frame_count;
    double probe;
    const char *molecule; /* its label, stored in place of a radius; or NULL */
    const char *settings;
    const char *version;    /* of a row that was read; NULL for release 1.0.0 */
    const char *block;      /* its name, or NULL */
    uint64_t block_content; /* as vs_hash_file(); 0 if the row has none */
    double temperature;     /* where the batch has several; else 0 */
    double timeout;         /* the limit that an error row ran into; else 0 */
    const char *skipped;    /* of a row that was read: the condition that it failed, or NULL */
    vs_status status;       /* VS_ERR_CANCELLED for a timeout */
} vs_row_info;

/* NULL when memory has run out. The first takes over a result's document. */
json_t *vs_row_of_result(json_t *row, const vs_row_info *info);
json_t *vs_row_of_failure(const char *path, const char *message, const vs_row_info *info);

/* Returns false unless the JSON is a batch's row. The strings that it sets belong to the row. */
bool vs_row_parse(json_t *row, vs_row_info *info, const char **path, const char **error);

/* Whether a line that is not JSON may be what a crash left of a row. */
bool vs_is_torn_row(const char *line);

/* What upgrade.c needs of a row that release 1.0.0 wrote. */
typedef struct {
    uint32_t composition; /* a hash */
    float volume;
    uint8_t charges; /* a vs_charge_source */
    bool is_old, by_energy;
    bool queued; /* in a file's first row: the file is queued for checking */
} vs_old_row;

/* The result is zeroed unless the row is of release 1.0.0. */
vs_old_row vs_old_row_of(json_t *row, const vs_row_info *info);
/* A hash of the number of atoms of each element in a row's "structure", in any order. */
uint32_t vs_composition_hash(json_t *structure);

#endif

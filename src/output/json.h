/* Building the JSON documents that docs/analysis.md describes. A NULL value means that memory ran
 * out; jansson passes it upward. */
#ifndef VS_OUTPUT_JSON_H
#define VS_OUTPUT_JSON_H

#include <jansson.h>

#include "base/error.h"

#define VS_JSON_SCHEMA 1

/* In the order of the VS_MEASURE_ flags, and then NULL. */
extern const char *const vs_measure_names[];

/* Text that is not UTF-8, as a file's name may be, has ? for each byte outside ASCII. */
json_t *vs_json_text(const char *text);
json_t *vs_json_texts(const char *const *texts, size_t count);
/* An item of one of the object's arrays, or NULL. */
static inline const json_t *vs_json_item(const json_t *object, const char *key, size_t index) {
    return json_array_get(json_object_get(object, key), index);
}
/* null for a number that is not finite. */
json_t *vs_json_real_or_null(double value);
json_t *vs_json_reals(const double *values, size_t count);

/* A double in a struct, under its own name. */
typedef struct {
    const char *key;
    size_t offset;
} vs_real_field;

#define VS_FIELD(type, name)                                                                       \
    { #name, offsetof(type, name) }

/* Adds those of a record to an object, and returns that. */
json_t *vs_json_with_reals(json_t *object, const void *record, const vs_real_field *fields,
                           size_t count);

/* Each takes over its last argument. On failure it releases the container and sets it to NULL. */
void vs_json_put(json_t **object, const char *key, json_t *value);
void vs_json_merge(json_t **object, json_t *other);
void vs_json_append(json_t **array, json_t *value);
void vs_json_put_warnings(json_t **document, const vs_warnings *warnings);

/* Releases the document. */
vs_status vs_json_dump(json_t *document, int indent, char **out, vs_error *err);

json_t *vs_json_of_structure(const vs_structure *structure);
json_t *vs_json_of_chemistry(const vs_chemistry *chemistry);
/* Results files keep a hash of the first. The second adds what only a simulation needs. */
json_t *vs_json_of_probe(const vs_probe *probe);
json_t *vs_json_of_gas(const vs_probe *probe);
/* A result's schema, structure, chemistry and settings. */
json_t *vs_json_heading(const vs_result *result);
json_t *vs_json_of_result(const vs_result *result);
/* The first gas's result, with the isotherm. */
json_t *vs_json_of_isotherm(const vs_isotherm *isotherm);
/* The first run's result, with the diffusion. */
json_t *vs_json_of_diffusion(const vs_diffusion *diffusion);

#endif

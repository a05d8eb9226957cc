#include "batch/columns.h"

#define ENERGY(name, key, inner_key)                                                               \
    { name, VS_OF_ENERGY, key, inner_key, 0, VALUE }
#define PLAIN(name, key, inner_key, index)                                                         \
    { name, 0, key, inner_key, index, VALUE }
#define COUNTED(key)                                                                               \
    { key, 0, key, NULL, 0, LENGTH }
#define DIAMETER(name, inner_key, index)                                                           \
    { name, VS_MEASURE_DIAMETERS, "diameters", inner_key, index, VALUE }
#define AMOUNT(measure, key, inner_key)                                                            \
    { key "_" inner_key, measure, key, inner_key, 0, VALUE }
#define SPLIT(measure, key, unit)                                                                  \
    AMOUNT(measure, key, "accessible" unit), AMOUNT(measure, key, "inaccessible" unit)

enum { VALUE, LENGTH, LARGEST_DIMENSIONALITY, PROBE_MODEL, WORDS, MOLECULES };

/* New columns go at the end, so that a script may count its way to the older ones. */
const vs_csv_column vs_columns[] = {
    PLAIN("name", "structure", "name", 0),
    PLAIN("path", "structure", "path", 0),
    PLAIN("frame", "batch", "frame", 0),
    PLAIN("probe", "batch", "probe", 0),
    PLAIN("atoms", "structure", "atoms", 0),
    PLAIN("a", "structure", "cell", 0),
    PLAIN("b", "structure", "cell", 1),
    PLAIN("c", "structure", "cell", 2),
    PLAIN("alpha", "structure", "cell", 3),
    PLAIN("beta", "structure", "cell", 4),
    PLAIN("gamma", "structure", "cell", 5),
    PLAIN("cell_volume", "structure", "volume", 0),
    PLAIN("density", "structure", "density", 0),
    COUNTED("channels"),
    {"dimensionality", 0, "channels", NULL, 0, LARGEST_DIMENSIONALITY},
    COUNTED("pockets"),
    COUNTED("blocking_spheres"),
    DIAMETER("included", "included", 0),
    DIAMETER("free", "free", 0),
    DIAMETER("included_along_free", "included_along_free", 0),
    DIAMETER("free_along_a", "free_along", 0),
    DIAMETER("free_along_b", "free_along", 1),
    DIAMETER("free_along_c", "free_along", 2),
    SPLIT(VS_MEASURE_SURFACE, "surface", ""),
    SPLIT(VS_MEASURE_SURFACE, "surface", "_m2_per_g"),
    SPLIT(VS_MEASURE_SURFACE, "surface", "_m2_per_cm3"),
    SPLIT(VS_MEASURE_VOLUME, "volume", ""),
    SPLIT(VS_MEASURE_VOLUME, "volume", "_cm3_per_g"),
    SPLIT(VS_MEASURE_VOLUME, "volume", "_fraction"),
    SPLIT(VS_MEASURE_OCCUPIABLE, "occupiable", ""),
    SPLIT(VS_MEASURE_OCCUPIABLE, "occupiable", "_cm3_per_g"),
    SPLIT(VS_MEASURE_OCCUPIABLE, "occupiable", "_fraction"),
    ENERGY("henry", "adsorption", "henry"),
    ENERGY("henry_unblocked", "adsorption", "henry_unblocked"),
    ENERGY("heat", "adsorption", "heat"),
    ENERGY("heat_unblocked", "adsorption", "heat_unblocked"),
    ENERGY("void_fraction", "adsorption", "void_fraction"),
    ENERGY("lowest_energy", "energy", "lowest"),
    ENERGY("percolation_energy", "energy", "percolation"),
    ENERGY("activation_energy", "energy", "activation"),
    PLAIN("block", "batch", "block", 0),
    COUNTED("warnings"),
    PLAIN("error", "error", NULL, 0),
    {"warning_codes", 0, "warning_codes", NULL, 0, WORDS},
    ENERGY("forcefield", "settings", "forcefield"),
    {"probe_model", VS_OF_ENERGY, "settings", NULL, 0, PROBE_MODEL},
    ENERGY("charges", "settings", "charges"),
    ENERGY("void_fraction_accessible", "adsorption", "void_fraction_accessible"),
    {"framework_dimensionality", 0, "chemistry", "frameworks", 0, LARGEST_DIMENSIONALITY},
    PLAIN("interpenetration", "chemistry", "interpenetration", 0),
    {"molecules", 0, "chemistry", "molecules", 0, MOLECULES},
    {"open_metal_sites", 0, "chemistry", "open_metal_sites", 0, LENGTH},
    PLAIN("skipped", "skipped", NULL, 0),
    {0},
};

static json_int_t largest_dimensionality(json_t *channels) {
    json_int_t largest = 0;
    for (size_t i = 0; i < json_array_size(channels); i++) {
        json_t *value = json_object_get(json_array_get(channels, i), "dimensionality");
        largest = VS_MAX(largest, json_integer_value(value));
    }
    return largest;
}

static json_int_t count_molecules(json_t *kinds) {
    json_int_t count = 0;
    for (size_t i = 0; i < json_array_size(kinds); i++)
        count += json_integer_value(json_object_get(json_array_get(kinds, i), "count"));
    return count;
}

/* Release 1.0.0 named only a built-in probe's model, and gave a file's path as the probe. */
static json_t *probe_model(json_t *settings) {
    if (!json_object_get(settings, "forcefield")) return NULL;
    json_t *model = json_object_get(settings, "probe_model");
    if (!model) model = json_object_get(json_object_get(settings, "molecule"), "model");
    return model ? model : json_object_get(settings, "probe");
}

static json_t *joined_words(json_t *words) {
    vs_text joined = {0};
    for (size_t i = 0; i < json_array_size(words); i++) {
        const char *word = json_string_value(json_array_get(words, i));
        vs_text_add(&joined, "%s%s", i ? " " : "", word ? word : "");
    }
    json_t *value = joined.failed ? NULL : json_string(joined.count ? joined.at : "");
    free(joined.at);
    return value;
}

json_t *vs_column_value(const vs_csv_column *c, json_t *row) {
    json_t *value = json_object_get(row, c->key);
    if (c->inner_key) value = json_object_get(value, c->inner_key);
    if (c->kind == VALUE && json_is_array(value)) value = json_array_get(value, c->index);
    if (c->kind == PROBE_MODEL) value = probe_model(value);
    if (!value) return json_null();
    return c->kind == VALUE || c->kind == PROBE_MODEL ? json_incref(value)
           : c->kind == WORDS                         ? joined_words(value)
           : c->kind == MOLECULES                     ? json_integer(count_molecules(value))
           : c->kind == LENGTH ? json_integer((json_int_t)json_array_size(value))
                               : json_integer(largest_dimensionality(value));
}

static bool has_key(const vs_csv_column *c, const char *const *keys) {
    while (*keys && strcmp(c->key, *keys) != 0) keys++;
    return *keys;
}

bool vs_is_of_crystal(const vs_csv_column *c) {
    return has_key(c, (const char *const[]){"structure", "chemistry", "diameters", NULL}) &&
           strcmp(c->name, "name") != 0 && strcmp(c->name, "path") != 0;
}

bool vs_is_of_regions(const vs_csv_column *c) {
    return has_key(
        c, (const char *const[]){"channels", "pockets", "surface", "volume", "occupiable", NULL});
}

bool vs_is_of_model(const vs_csv_column *c) {
    return !strcmp(c->name, "forcefield") ||
           !strncmp(c->name, "void_fraction", strlen("void_fraction"));
}

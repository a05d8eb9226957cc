#include "batch/study_cells.h"

#include <math.h>

#include "batch/columns.h"
#include "io/formats.h"

typedef struct {
    const char *name, *key;
} figure;

static void put(vs_study_cursor *p, const char *figure_name, json_t *value) {
    char name[VS_COLUMN_NAME_SIZE];
    vs_name_column(p, figure_name, name);
    vs_set_cell(p->table, p->line, name, p->place, value);
    p->place.item++;
}

/* What has not converged is left out, so that it cannot pass for an equilibrium value. */
static void put_figures(vs_study_cursor *p, const figure *figures, const json_t *object,
                        const json_t *verdict) {
    const bool converged = !json_is_false(json_object_get(verdict, "converged"));
    if (!converged) p->line->status = VS_MAX(p->line->status, VS_LINE_NOT_CONVERGED);
    for (const figure *f = figures; f->name; f++)
        if (object)
            put(p, f->name, converged ? json_object_get(object, f->key ? f->key : f->name) : NULL);
        else
            p->place.item++;
}

#define FIGURES(...) ((const figure[]){__VA_ARGS__, {0}})

static void put_columns(vs_study_cursor *p, json_t *row, bool (*is_wanted)(const vs_csv_column *)) {
    for (const vs_csv_column *c = vs_columns; c->name; c++) {
        if (!is_wanted(c) || !json_object_get(row, c->key)) continue;
        json_t *value = vs_column_value(c, row);
        p->table->failed |= !value;
        p->place.item = (double)(c - vs_columns);
        put(p, c->name, value);
        json_decref(value);
    }
}

static void put_histogram(vs_study_cursor p, const json_t *row, const char *key) {
    const json_t *bins = json_object_get(row, key);
    p.place = (vs_column_place){VS_DESCRIPTOR_COLUMNS + (*p.prefix ? p.place.group : 0), 0, 0};
    for (size_t i = 0; i < json_array_size(bins); i++) {
        char name[VS_COLUMN_NAME_SIZE];
        vs_write_name(name, "%s_%02zu", key, i);
        put(&p, name, json_array_get(bins, i));
    }
}

/* ---- The tasks ---- */

/* Each task's columns come first among its gas's. */
enum { TASK_ITEMS = -100 };

static void put_point(vs_study_cursor *p, const json_t *point, size_t gas, bool is_mixture) {
    const json_t *own = vs_json_item(point, "components", gas);
    put_figures(p, FIGURES({"selectivity", NULL}, {"selectivity_error", NULL}),
                is_mixture ? own : NULL, point);
    /* JSON has null for the infinite selectivity of a sieve. */
    if (is_mixture && json_is_true(json_object_get(point, "converged")) &&
        json_is_null(json_object_get(own, "selectivity")) &&
        json_number_value(json_object_get(own, "loading")) > 0) {
        char name[VS_COLUMN_NAME_SIZE];
        vs_name_column(p, "selectivity", name);
        vs_set_number(p->table, p->line, name, p->place, INFINITY);
    }
    put_figures(p, FIGURES({"loading", NULL}, {"loading_error", "error"}), own, point);
}

/* Figures that name no pressure are those of the highest. */
static void put_isotherm(vs_study_cursor p, const json_t *isotherm, size_t gas) {
    const json_t *points = json_object_get(isotherm, "points"), *highest = NULL;
    const json_t *capacity = json_object_get(isotherm, "working_capacity");
    const bool is_mixture = vs_json_item(isotherm, "gases", 1);
    for (size_t i = 0; i < json_array_size(points); i++) {
        const json_t *point = json_array_get(points, i);
        p.place = (vs_column_place){p.place.group,
                                    json_number_value(json_object_get(point, "pressure")), 0};
        if (p.place.pressure > json_number_value(json_object_get(highest, "pressure")))
            highest = point;
        if (json_array_size(points) > 1) put_point(&p, point, gas, is_mixture);
    }
    p.place = (vs_column_place){p.place.group, 0, TASK_ITEMS};
    put_point(&p, highest, gas, is_mixture);
    put_figures(&p,
                FIGURES({"working_capacity", "capacity"}, {"working_capacity_error", "error"},
                        {"volumetric_capacity", "volumetric"}),
                vs_json_item(capacity, "components", gas), capacity);
    put_figures(&p, FIGURES({"isosteric_heat", "heat"}), vs_json_item(highest, "components", gas),
                highest);
    put_figures(&p, FIGURES({"bet_area", "area"}), json_object_get(isotherm, "bet"), NULL);
    put_figures(&p, FIGURES({"henry", NULL}), vs_json_item(isotherm, "gases", gas), NULL);
}

static void put_diffusion(vs_study_cursor p, const vs_settings *s, const json_t *diffusion,
                          size_t gas, size_t index) {
    const size_t temperatures = vs_study_temperature_count(s);
    for (size_t t = 0; t < temperatures; t++) {
        const json_t *run =
            index || t ? vs_json_item(diffusion, "runs", index * temperatures + t) : diffusion;
        vs_study_cursor own = vs_cursor_of_gas(p, s, gas, t);
        own.place.item = TASK_ITEMS;
        put_figures(&own,
                    FIGURES({"diffusion", "coefficient"}, {"diffusion_error", "error"},
                            {"permeability", NULL}, {"permeability_error", NULL}),
                    run, run);
        put_figures(&own, FIGURES({"method", NULL}, {"henry", NULL}), run, NULL);
    }
    vs_study_cursor all = vs_cursor_of_gas(p, s, gas, temperatures);
    all.place.item = TASK_ITEMS / 2.0;
    const json_t *activation = vs_json_item(diffusion, "activation", index);
    if (json_is_number(json_object_get(activation, "energy")))
        put_figures(&all,
                    FIGURES({"arrhenius_energy", "energy"}, {"arrhenius_energy_error", "error"}),
                    activation, activation);
}

/* ---- Rows ---- */

static bool is_of_gas(const vs_csv_column *c) {
    return (c->measure == VS_OF_ENERGY && !vs_is_of_model(c)) || !strcmp(c->key, "channels") ||
           !strcmp(c->key, "pockets");
}

static void put_geometry(vs_study_cursor p, const vs_settings *s, json_t *row) {
    json_t *geometry = json_object_get(row, "geometry"), *view = json_copy(row);
    const bool is_sphere = vs_is_one_sphere(s);
    p.table->failed |= !view || (geometry && json_object_update(view, geometry) != 0);
    p.place.group = VS_CRYSTAL_COLUMNS;
    put_columns(&p, view, vs_is_of_crystal);
    if (geometry || is_sphere) put_columns(&p, view, vs_is_of_regions);
    if (json_object_get(row, "adsorption")) put_columns(&p, view, vs_is_of_model);
    if (geometry || is_sphere) put_histogram(p, view, "pore_size_histogram");
    json_decref(view);
}

static void put_results(vs_study_cursor p, const vs_settings *s, json_t *row, size_t probe) {
    const size_t each = VS_MAX(s->temperature_count, 1),
                 first = s->simulation.gas_count ? 0 : probe / each;
    const json_t *isotherm = json_object_get(row, "isotherm"),
                 *diffusion = json_object_get(row, "diffusion");
    for (size_t i = 0; i < VS_MAX(s->simulation.gas_count, 1); i++) {
        if (isotherm) put_isotherm(vs_cursor_of_gas(p, s, first + i, probe % each), isotherm, i);
        if (diffusion) put_diffusion(p, s, diffusion, first + i, i);
    }
    vs_study_cursor own = vs_cursor_of_gas(p, s, first, probe % each);
    if (json_object_get(row, "adsorption")) {
        put_columns(&own, row, is_of_gas);
        put_histogram(own, row, "energy_histogram");
    } else if (!vs_is_one_sphere(s)) {
        json_t *alone = json_copy(row);
        p.table->failed |= !alone;
        if (s->probes[probe].molecule) { /* what it has of these is the geometry's */
            json_object_del(alone, "surface");
            json_object_del(alone, "occupiable");
        }
        put_columns(&own, alone, vs_is_of_regions);
        if (!s->probes[probe].molecule) put_histogram(own, row, "pore_size_histogram");
        json_decref(alone);
    }
}

static int compare_words(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* The codes of all the structure's rows, each once and in the alphabet's order. */
static void put_warning_codes(vs_study_cursor *p, const json_t *row) {
    const json_t *codes = json_object_get(row, "warning_codes");
    const char *known = json_string_value(json_object_get(p->line->texts, "warning_codes"));
    char *earlier = strdup(known ? known : ""), *rest = earlier;
    VS_LIST(const char *) words = {0};
    vs_text joined = {.failed = !earlier};
    for (const char *word; (word = strsep(&rest, " "));)
        joined.failed |= *word && !vs_list_push(&words, word);
    for (size_t i = 0; i < json_array_size(codes); i++) {
        const char *word = json_string_value(json_array_get(codes, i));
        joined.failed |= word && !vs_list_push(&words, word);
    }
    vs_list_sort(&words, compare_words);
    for (size_t i = 0; i < words.count; i++)
        if (!i || strcmp(words.at[i], words.at[i - 1]) != 0)
            vs_text_add(&joined, "%s%s", i ? " " : "", words.at[i]);
    json_t *value = joined.count ? json_string(joined.at) : json_null();
    p->table->failed |= joined.failed || !value;
    put(p, "warning_codes", value);
    json_decref(value);
    free(joined.at);
    free(words.at);
    free(earlier);
}

void vs_add_row_to_study(vs_study_table *table, const vs_settings *s, json_t *row) {
    vs_row_info info;
    const char *path, *error;
    if (!vs_row_parse(row, &info, &path, &error)) return; /* resuming has refused any such line */
    vs_study_cursor p = {table, vs_line_of(table, &info, path), .place.group = VS_HEAD_COLUMNS};
    if (!p.line) return;
    const json_t *structure = json_object_get(row, "structure"),
                 *batch = json_object_get(row, "batch");
    const vs_span stem = vs_path_stem(path);
    json_t *name = json_object_get(structure, "name"),
           *of_file = json_stringn(stem.at, vs_length(stem));
    put(&p, "name", name || json_object_get(p.line->texts, "name") ? name : of_file);
    json_decref(of_file);
    p.line->status = VS_MAX(p.line->status, error          ? VS_LINE_FAILED
                                            : info.skipped ? VS_LINE_SKIPPED
                                                           : VS_LINE_OK);
    if (!error) put_geometry(p, s, row);
    if (!error && !info.skipped) put_results(p, s, row, vs_probe_of_row(s, &info));
    p.place = (vs_column_place){VS_TAIL_COLUMNS, 0, 0};
    put(&p, "path", json_object_get(structure, "path"));
    put(&p, "frame", json_object_get(batch, "frame"));
    put_warning_codes(&p, row);
    put(&p, "cause", json_object_get(batch, "cause"));
    put(&p, "error", json_object_get(row, "error"));
}

/* ---- Between the rows ---- */

static size_t column_of(const vs_study_cursor *p, const char *figure_name) {
    char name[VS_COLUMN_NAME_SIZE];
    vs_name_column(p, figure_name, name);
    return vs_column_named(p->table, name);
}

static void put_selectivities(vs_study_table *table, const vs_settings *s, size_t first,
                              size_t other, size_t temperature) {
    static const figure ratios[] = {{"henry_selectivity", "henry"},
                                    {"diffusion_selectivity", "diffusion"},
                                    {"membrane_selectivity", "permeability"}};
    char names[2][VS_COLUMN_NAME_SIZE], pair[VS_COLUMN_NAME_SIZE], name[VS_COLUMN_NAME_SIZE];
    vs_name_gas(s, first, names[0]);
    vs_name_gas(s, other, names[1]);
    vs_write_name(pair, "%.36s_%.36s", names[0], names[1]);
    const vs_study_cursor blank = {.table = table},
                          a = vs_cursor_of_gas(blank, s, first, temperature),
                          b = vs_cursor_of_gas(blank, s, other, temperature);
    const vs_study_cursor both = vs_cursor_for(blank, s, pair, temperature, VS_SELECTIVITY_COLUMNS);
    for (size_t k = 0; k < VS_COUNT(ratios); k++) {
        const size_t above = column_of(&a, ratios[k].key), below = column_of(&b, ratios[k].key);
        vs_write_name(name, "%s%s", both.prefix, ratios[k].name);
        for (size_t i = 0; i < table->lines.count && above != SIZE_MAX && below != SIZE_MAX; i++) {
            vs_study_line *line = &table->lines.at[i];
            vs_set_number(table, line, name,
                          (vs_column_place){VS_SELECTIVITY_COLUMNS, b.place.group, (double)k},
                          vs_number_in(line, above) / vs_number_in(line, below));
        }
    }
}

void vs_complete_study(vs_study_table *table, const vs_settings *s) {
    json_t *words = json_pack("[ssss]", "ok", "skipped", "not_converged", "failed");
    table->failed |= !words;
    for (size_t i = 0; i < table->lines.count; i++)
        vs_set_cell(table, &table->lines.at[i], "status", (vs_column_place){VS_HEAD_COLUMNS, 0, 1},
                    json_array_get(words, table->lines.at[i].status));
    json_decref(words);
    size_t first = 0;
    while (vs_place_of_gas(s, first)) first++;
    for (size_t i = 0; i < vs_study_gas_count(s) * vs_study_temperature_count(s); i++)
        if (i % vs_study_gas_count(s) != first)
            put_selectivities(table, s, first, i % vs_study_gas_count(s),
                              i / vs_study_gas_count(s));
}

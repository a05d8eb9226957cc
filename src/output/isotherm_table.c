#include "output/isotherm_table.h"

#include "api/result.h"

typedef enum { ISOTHERM, POINT, COMPONENT, CAPACITY, CAPACITY_OF_GAS, BET, SOURCE_COUNT } source;

static const struct {
    const char *name;
    source from;
    const char *key; /* NULL where it is the name */
} columns[] = {{"temperature", ISOTHERM, NULL},
               {"pressure", POINT, NULL},
               {"gas", COMPONENT, "probe"},
               {"converged", POINT, NULL},
               {"starts_agree", POINT, NULL},
               {"condensed", POINT, NULL},
               {"fraction", COMPONENT, NULL},
               {"fugacity", COMPONENT, NULL},
               {"loading", COMPONENT, NULL},
               {"loading_error", COMPONENT, "error"},
               {"excess", COMPONENT, NULL},
               {"per_cell", COMPONENT, NULL},
               {"per_cell_error", COMPONENT, NULL},
               {"volumetric", COMPONENT, NULL},
               {"volumetric_error", COMPONENT, NULL},
               {"isosteric_heat", COMPONENT, "heat"},
               {"isosteric_heat_error", COMPONENT, "heat_error"},
               {"selectivity", COMPONENT, NULL},
               {"selectivity_error", COMPONENT, NULL},
               {"from_empty", COMPONENT, NULL},
               {"from_full", COMPONENT, NULL},
               {"release_pressure", CAPACITY, NULL},
               {"release_temperature", CAPACITY, NULL},
               {"working_capacity", CAPACITY_OF_GAS, "capacity"},
               {"working_capacity_error", CAPACITY_OF_GAS, "error"},
               {"working_capacity_converged", CAPACITY, "converged"},
               {"bet_area", BET, "area"},
               {"bet_area_error", BET, "error"}};

static size_t gas_count(const json_t *isotherm) {
    return VS_MAX(json_array_size(json_object_get(isotherm, "gases")), 1);
}

size_t vs_isotherm_line_count(const json_t *isotherm) {
    return VS_MAX(json_array_size(json_object_get(isotherm, "points")), 1) * gas_count(isotherm);
}

void vs_add_isotherm_headings(vs_csv *csv) {
    for (size_t i = 0; i < VS_COUNT(columns); i++) vs_csv_add_heading(csv, columns[i].name);
}

void vs_add_isotherm_cells(vs_csv *csv, const json_t *isotherm, size_t line) {
    const size_t gas = line % gas_count(isotherm);
    const json_t *point =
        json_array_get(json_object_get(isotherm, "points"), line / gas_count(isotherm));
    const json_t *capacity = json_object_get(isotherm, "working_capacity");
    const json_t *sources[SOURCE_COUNT] = {
        isotherm,
        point,
        json_array_get(json_object_get(point, "components"), gas),
        capacity,
        json_array_get(json_object_get(capacity, "components"), gas),
        json_object_get(isotherm, "bet")};
    for (size_t i = 0; i < VS_COUNT(columns); i++)
        vs_csv_add_cell(csv, json_object_get(sources[columns[i].from],
                                             columns[i].key ? columns[i].key : columns[i].name));
}

vs_status vs_isotherm_write_csv(const vs_isotherm *iso, const char *path, vs_error *err) {
    VS_TRY(vs_check_output_kind(path, VS_OUTPUT_ISOTHERM_CSV, err));
    json_t *document = vs_json_of_isotherm(iso);
    if (!document) return vs_no_memory(err);
    const json_t *isotherm = json_object_get(document, "isotherm");
    vs_csv csv = {.digits = 9};
    vs_csv_add_heading(&csv, "name");
    vs_add_isotherm_headings(&csv);
    vs_csv_end_line(&csv);
    for (size_t line = 0; line < vs_isotherm_line_count(isotherm); line++) {
        vs_csv_add_cell(&csv, json_object_get(json_object_get(document, "structure"), "name"));
        vs_add_isotherm_cells(&csv, isotherm, line);
        vs_csv_end_line(&csv);
    }
    json_decref(document);
    return vs_result_save(vs_isotherm_analysis(iso, 0), path, &csv.text, err);
}

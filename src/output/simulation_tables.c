#include "output/simulation_tables.h"

#include "api/result.h"

/* The objects that hold a line's values. */
enum { ISOTHERM, POINT, COMPONENT, CAPACITY, CAPACITY_OF_GAS, BET, SOURCE_COUNT };
enum { DIFFUSION, RUN, ACTIVATION, FIRST_AXIS, SECOND_AXIS, THIRD_AXIS };

typedef struct {
    const char *name;
    int from;
    const char *key; /* NULL where it is the name */
} column;

static const column of_isotherm[] = {{"temperature", ISOTHERM, NULL},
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

static const column of_diffusion[] = {{"temperature", RUN, NULL},
                                      {"gas", RUN, "probe"},
                                      {"method", RUN, NULL},
                                      {"converged", RUN, NULL},
                                      {"diffusion", RUN, "coefficient"},
                                      {"diffusion_error", RUN, "error"},
                                      {"diffusion_1", FIRST_AXIS, "value"},
                                      {"diffusion_1_error", FIRST_AXIS, "error"},
                                      {"diffusion_2", SECOND_AXIS, "value"},
                                      {"diffusion_2_error", SECOND_AXIS, "error"},
                                      {"diffusion_3", THIRD_AXIS, "value"},
                                      {"diffusion_3_error", THIRD_AXIS, "error"},
                                      {"gas_henry", RUN, "henry"},
                                      {"permeability", RUN, NULL},
                                      {"permeability_error", RUN, NULL},
                                      {"diffusion_selectivity", RUN, NULL},
                                      {"diffusion_selectivity_error", RUN, NULL},
                                      {"membrane_selectivity", RUN, NULL},
                                      {"membrane_selectivity_error", RUN, NULL},
                                      {"arrhenius_energy", ACTIVATION, "energy"},
                                      {"arrhenius_energy_error", ACTIVATION, "error"},
                                      {"thermostat_time", DIFFUSION, NULL}};

static const struct {
    const column *columns;
    size_t count;
} tables[] = {[VS_TASK_ISOTHERM] = {of_isotherm, VS_COUNT(of_isotherm)},
              [VS_TASK_DIFFUSION] = {of_diffusion, VS_COUNT(of_diffusion)}};

/* At least 1. */
static size_t count_of(const json_t *document, const char *simulation, const char *list) {
    return VS_MAX(json_array_size(json_object_get(json_object_get(document, simulation), list)), 1);
}

size_t vs_simulation_line_count(vs_task task, const json_t *document) {
    if (task == VS_TASK_DIFFUSION) return count_of(document, "diffusion", "runs");
    return count_of(document, "isotherm", "points") * count_of(document, "isotherm", "gases");
}

bool vs_is_line_of_analysis(vs_task task, const json_t *document, size_t line) {
    return task == VS_TASK_ISOTHERM ? line % count_of(document, "isotherm", "gases") == 0 : !line;
}

static void find_in_isotherm(const json_t *document, size_t line,
                             const json_t *sources[SOURCE_COUNT]) {
    const size_t gases = count_of(document, "isotherm", "gases");
    sources[ISOTHERM] = json_object_get(document, "isotherm");
    sources[POINT] = vs_json_item(sources[ISOTHERM], "points", line / gases);
    sources[COMPONENT] = vs_json_item(sources[POINT], "components", line % gases);
    sources[CAPACITY] = json_object_get(sources[ISOTHERM], "working_capacity");
    sources[CAPACITY_OF_GAS] = vs_json_item(sources[CAPACITY], "components", line % gases);
    sources[BET] = json_object_get(sources[ISOTHERM], "bet");
}

static void find_in_diffusion(const json_t *document, size_t line,
                              const json_t *sources[SOURCE_COUNT]) {
    const size_t gas = line * count_of(document, "diffusion", "activation") /
                       count_of(document, "diffusion", "runs");
    sources[DIFFUSION] = json_object_get(document, "diffusion");
    sources[RUN] = line ? vs_json_item(sources[DIFFUSION], "runs", line) : sources[DIFFUSION];
    sources[ACTIVATION] = vs_json_item(sources[DIFFUSION], "activation", gas);
    for (size_t k = 0; k < 3; k++)
        sources[FIRST_AXIS + k] = vs_json_item(sources[RUN], "principal", k);
}

void vs_add_simulation_headings(vs_csv *csv, vs_task task) {
    for (size_t i = 0; i < tables[task].count; i++)
        vs_csv_add_heading(csv, tables[task].columns[i].name);
}

void vs_add_simulation_cells(vs_csv *csv, vs_task task, const json_t *document, size_t line) {
    const json_t *sources[SOURCE_COUNT];
    (task == VS_TASK_DIFFUSION ? find_in_diffusion : find_in_isotherm)(document, line, sources);
    for (size_t i = 0; i < tables[task].count; i++) {
        const column *c = &tables[task].columns[i];
        vs_csv_add_cell(csv, json_object_get(sources[c->from], c->key ? c->key : c->name));
    }
}

/* Releases the document. */
static vs_status write_table(vs_task task, json_t *document, const vs_result *result,
                             const char *path, vs_error *err) {
    if (!document) return vs_no_memory(err);
    vs_csv csv = {.digits = 9};
    vs_csv_add_heading(&csv, "name");
    vs_add_simulation_headings(&csv, task);
    vs_csv_end_line(&csv);
    for (size_t line = 0; line < vs_simulation_line_count(task, document); line++) {
        vs_csv_add_cell(&csv, json_object_get(json_object_get(document, "structure"), "name"));
        vs_add_simulation_cells(&csv, task, document, line);
        vs_csv_end_line(&csv);
    }
    json_decref(document);
    return vs_result_save(result, path, &csv.text, err);
}

vs_status vs_isotherm_write_csv(const vs_isotherm *iso, const char *path, vs_error *err) {
    VS_TRY(vs_check_output_kind(path, VS_OUTPUT_ISOTHERM_CSV, err));
    return write_table(VS_TASK_ISOTHERM, vs_json_of_isotherm(iso), vs_isotherm_analysis(iso, 0),
                       path, err);
}

vs_status vs_diffusion_write_csv(const vs_diffusion *d, const char *path, vs_error *err) {
    VS_TRY(vs_check_output_kind(path, VS_OUTPUT_DIFFUSION_CSV, err));
    return write_table(VS_TASK_DIFFUSION, vs_json_of_diffusion(d), vs_diffusion_analysis(d, 0),
                       path, err);
}

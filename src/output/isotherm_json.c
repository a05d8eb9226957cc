/* An isotherm's JSON, which docs/isotherms.md describes. */
#include "api/isotherm.h"
#include "output/json.h"

#define FIELD(type, name)                                                                          \
    { #name, offsetof(type, name) }

typedef struct {
    const char *key;
    size_t offset;
} real_field;

static json_t *with_reals(json_t *object, const void *record, const real_field *fields,
                          size_t count) {
    for (size_t i = 0; i < count; i++)
        vs_json_put(
            &object, fields[i].key,
            vs_json_real_or_null(*(const double *)((const char *)record + fields[i].offset)));
    return object;
}

static json_t *point_json(const vs_isotherm_point *point, size_t gases) {
    static const real_field fields[] = {FIELD(vs_uptake, fraction),
                                        FIELD(vs_uptake, fugacity),
                                        FIELD(vs_uptake, loading),
                                        FIELD(vs_uptake, error),
                                        FIELD(vs_uptake, excess),
                                        FIELD(vs_uptake, per_cell),
                                        FIELD(vs_uptake, per_cell_error),
                                        FIELD(vs_uptake, volumetric),
                                        FIELD(vs_uptake, volumetric_error),
                                        FIELD(vs_uptake, heat),
                                        FIELD(vs_uptake, heat_error),
                                        FIELD(vs_uptake, selectivity),
                                        FIELD(vs_uptake, selectivity_error),
                                        FIELD(vs_uptake, from_empty),
                                        FIELD(vs_uptake, from_full)};
    json_t *components = json_array();
    for (const vs_uptake *u = point->gases; u < point->gases + gases; u++)
        vs_json_append(&components, with_reals(json_pack("{so}", "probe", vs_json_text(u->probe)),
                                               u, fields, VS_COUNT(fields)));
    return json_pack("{sf sb sb sb sI so}", "pressure", point->pressure, "converged",
                     point->converged, "starts_agree", point->starts_agree, "condensed",
                     point->is_condensed, "steps", (json_int_t)point->steps, "components",
                     components);
}

static json_t *capacity_json(const vs_isotherm_summary *s) {
    static const real_field fields[] = {
        FIELD(vs_working_capacity, capacity), FIELD(vs_working_capacity, error),
        FIELD(vs_working_capacity, volumetric), FIELD(vs_working_capacity, volumetric_error)};
    json_t *components = json_array();
    for (size_t gas = 0; gas < s->gas_count; gas++)
        vs_json_append(&components, with_reals(json_pack("{so}", "probe",
                                                         vs_json_text(s->points->gases[gas].probe)),
                                               &s->capacities[gas], fields, VS_COUNT(fields)));
    return json_pack("{sf sf sf sb so}", "pressure", s->adsorption->pressure, "release_pressure",
                     s->release->pressure, "release_temperature", s->release->temperature,
                     "converged", s->adsorption->converged && s->release->converged, "components",
                     components);
}

static json_t *bet_json(const vs_bet_area *bet) {
    static const real_field fields[] = {FIELD(vs_bet_area, area),
                                        FIELD(vs_bet_area, error),
                                        FIELD(vs_bet_area, constant),
                                        FIELD(vs_bet_area, monolayer),
                                        FIELD(vs_bet_area, saturation_pressure),
                                        FIELD(vs_bet_area, lowest_pressure),
                                        FIELD(vs_bet_area, highest_pressure)};
    return with_reals(json_object(), bet, fields, VS_COUNT(fields));
}

static json_t *gases_json(const vs_adsorption_run *run) {
    json_t *gases = json_array();
    for (size_t gas = 0; gas < run->gases.count; gas++) {
        const vs_energetics *found = &run->analyses[gas]->energetics;
        vs_json_append(&gases, json_pack("{so so ss sf}", "probe",
                                         vs_json_text(run->gases.probes[gas]->name), "probe_model",
                                         vs_json_text(found->probe_model), "charges",
                                         found->charges, "henry", vs_henry_of_gas(run, gas)));
    }
    return gases;
}

json_t *vs_json_of_isotherm(const vs_isotherm *iso) {
    const vs_isotherm_summary *s = &iso->summary;
    const vs_simulation_options *asked = &iso->run.simulation;
    json_t *points = json_array(), *document = vs_json_of_result(iso->run.analyses[0]);
    for (size_t i = 0; i < s->point_count; i++)
        vs_json_append(&points, point_json(&s->points[i], s->gas_count));
    json_t *isotherm = json_pack(
        "{sf sf sI ss s[iii] so so}", "temperature", s->points->temperature, "precision",
        s->precision, "seed", (json_int_t)asked->seed, "pockets",
        asked->pockets == VS_POCKETS_OPEN ? "open" : "blocked", "unit_cells", s->unit_cells[0],
        s->unit_cells[1], s->unit_cells[2], "gases", gases_json(&iso->run), "points", points);
    if (s->capacities) vs_json_put(&isotherm, "working_capacity", capacity_json(s));
    if (s->bet) vs_json_put(&isotherm, "bet", bet_json(s->bet));
    vs_json_put(&document, "isotherm", isotherm);
    return document;
}

vs_status vs_isotherm_json(const vs_isotherm *iso, int indent, char **out, vs_error *err) {
    return vs_json_dump(vs_json_of_isotherm(iso), indent, out, err);
}

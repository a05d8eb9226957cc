/* An isotherm's JSON, which docs/isotherms.md describes. */
#include "api/isotherm.h"
#include "output/json.h"

static json_t *point_json(const vs_isotherm_point *point, size_t gases) {
    static const vs_real_field fields[] = {VS_FIELD(vs_uptake, fraction),
                                           VS_FIELD(vs_uptake, fugacity),
                                           VS_FIELD(vs_uptake, loading),
                                           VS_FIELD(vs_uptake, error),
                                           VS_FIELD(vs_uptake, excess),
                                           VS_FIELD(vs_uptake, per_cell),
                                           VS_FIELD(vs_uptake, per_cell_error),
                                           VS_FIELD(vs_uptake, volumetric),
                                           VS_FIELD(vs_uptake, volumetric_error),
                                           VS_FIELD(vs_uptake, heat),
                                           VS_FIELD(vs_uptake, heat_error),
                                           VS_FIELD(vs_uptake, selectivity),
                                           VS_FIELD(vs_uptake, selectivity_error),
                                           VS_FIELD(vs_uptake, from_empty),
                                           VS_FIELD(vs_uptake, from_full)};
    json_t *components = json_array();
    for (const vs_uptake *u = point->gases; u < point->gases + gases; u++)
        vs_json_append(&components,
                       vs_json_with_reals(json_pack("{so}", "probe", vs_json_text(u->probe)), u,
                                          fields, VS_COUNT(fields)));
    return json_pack("{sf sb sb sb sI so}", "pressure", point->pressure, "converged",
                     point->converged, "starts_agree", point->starts_agree, "condensed",
                     point->is_condensed, "steps", (json_int_t)point->steps, "components",
                     components);
}

static json_t *capacity_json(const vs_isotherm_summary *s) {
    static const vs_real_field fields[] = {
        VS_FIELD(vs_working_capacity, capacity), VS_FIELD(vs_working_capacity, error),
        VS_FIELD(vs_working_capacity, volumetric), VS_FIELD(vs_working_capacity, volumetric_error)};
    json_t *components = json_array();
    for (size_t gas = 0; gas < s->gas_count; gas++)
        vs_json_append(&components,
                       vs_json_with_reals(
                           json_pack("{so}", "probe", vs_json_text(s->points->gases[gas].probe)),
                           &s->capacities[gas], fields, VS_COUNT(fields)));
    return json_pack("{sf sf sf sb so}", "pressure", s->adsorption->pressure, "release_pressure",
                     s->release->pressure, "release_temperature", s->release->temperature,
                     "converged", s->adsorption->converged && s->release->converged, "components",
                     components);
}

static json_t *bet_json(const vs_bet_area *bet) {
    static const vs_real_field fields[] = {VS_FIELD(vs_bet_area, area),
                                           VS_FIELD(vs_bet_area, error),
                                           VS_FIELD(vs_bet_area, constant),
                                           VS_FIELD(vs_bet_area, monolayer),
                                           VS_FIELD(vs_bet_area, saturation_pressure),
                                           VS_FIELD(vs_bet_area, lowest_pressure),
                                           VS_FIELD(vs_bet_area, highest_pressure)};
    return vs_json_with_reals(json_object(), bet, fields, VS_COUNT(fields));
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

/* The JSON of diffusion, which docs/diffusion.md describes. */
#include "api/diffusion.h"
#include "output/json.h"

#define PER_SECOND 1e12 /* in one per ps */

static json_t *matrix_json(const double rows[3][3]) {
    return json_pack("[ooo]", vs_json_reals(rows[0], 3), vs_json_reals(rows[1], 3),
                     vs_json_reals(rows[2], 3));
}

static json_t *run_json(const vs_diffusivity *d, const vs_diffusion_run *run) {
    static const vs_real_field fields[] = {VS_FIELD(vs_diffusivity, temperature),
                                           VS_FIELD(vs_diffusivity, coefficient),
                                           VS_FIELD(vs_diffusivity, error),
                                           VS_FIELD(vs_diffusivity, permeability),
                                           VS_FIELD(vs_diffusivity, permeability_error),
                                           VS_FIELD(vs_diffusivity, henry),
                                           VS_FIELD(vs_diffusivity, diffusion_selectivity),
                                           VS_FIELD(vs_diffusivity, diffusion_selectivity_error),
                                           VS_FIELD(vs_diffusivity, membrane_selectivity),
                                           VS_FIELD(vs_diffusivity, membrane_selectivity_error),
                                           VS_FIELD(vs_diffusivity, time_step)};
    const vs_diffusion_estimate *e = &run->measured.estimate;
    json_t *principal = json_array();
    for (const vs_principal_diffusivity *p = d->principal; p < d->principal + 3; p++)
        vs_json_append(&principal,
                       json_pack("{sf sf so ss}", "value", p->value, "error", p->error, "axis",
                                 vs_json_reals(p->axis, 3), "method", p->method));
    json_t *object = vs_json_with_reals(json_pack("{so ss sb}", "probe", vs_json_text(d->probe),
                                                  "method", d->method, "converged", d->converged),
                                        d, fields, VS_COUNT(fields));
    vs_json_merge(&object,
                  json_pack("{sI sf sf so so so s{sf so}}", "steps", (json_int_t)d->steps,
                            "energy_error", run->measured.energy_error, "barrier",
                            run->analysis->energy.barrier, "tensor", matrix_json(d->tensor),
                            "tensor_error", matrix_json(d->tensor_error), "principal", principal,
                            "displacement", "interval", e->interval, "mean_square",
                            vs_json_reals(e->displacements, (size_t)e->lags)));
    return object;
}

static json_t *image_json(int3 image) {
    return json_pack("[iii]", image.at[0], image.at[1], image.at[2]);
}

static json_t *network_json(const vs_site_network *n, const vs_cell *cell) {
    const vs_reduced_cell reduced = vs_reduced_cell_of(cell);
    json_t *sites = json_array(), *hops = json_array();
    for (size_t i = 0; i < n->sites.count; i++) {
        double position[3];
        vs_reported_position(&reduced, n->sites.at[i].position, position);
        vs_json_append(&sites, json_pack("{so sf}", "position", vs_json_reals(position, 3),
                                         "population", n->sites.at[i].population));
    }
    for (size_t i = 0; i < n->hops.count; i++) {
        const vs_hop *hop = &n->hops.at[i];
        vs_json_append(&hops, json_pack("{s[II] so sf}", "sites", (json_int_t)hop->from,
                                        (json_int_t)hop->to, "vector",
                                        vs_json_reals(vs_fractional(&reduced, hop->vector).at, 3),
                                        "flux", PER_SECOND * hop->flux));
    }
    return json_pack("{so so}", "sites", sites, "hops", hops);
}

static json_t *profiles_json(const vs_diffusion_run *run) {
    const double kt = VS_GAS_CONSTANT * run->analysis->energetics.temperature / 1000;
    json_t *all = json_array();
    for (size_t i = 0; i < run->profiles.count; i++) {
        const vs_free_energy_profile *p = &run->profiles.at[i];
        json_t *energies = json_array();
        for (size_t k = 0; k < p->energies.count; k++)
            vs_json_append(&energies, vs_json_real_or_null(kt * p->energies.at[k]));
        vs_json_append(&all, json_pack("{sI so sf so}", "channel", (json_int_t)p->channel + 1,
                                       "direction", image_json(p->direction), "length", p->length,
                                       "free_energy", energies));
    }
    return all;
}

static json_t *activations_json(const vs_diffusion_summary *s) {
    static const vs_real_field fields[] = {VS_FIELD(vs_activation, energy),
                                           VS_FIELD(vs_activation, error),
                                           VS_FIELD(vs_activation, prefactor)};
    json_t *all = json_array();
    for (size_t gas = 0; gas < s->gas_count; gas++)
        vs_json_append(&all, vs_json_with_reals(
                                 json_pack("{so sb}", "probe",
                                           vs_json_text(s->runs[gas * s->temperature_count].probe),
                                           "converged", s->activations[gas].converged),
                                 &s->activations[gas], fields, VS_COUNT(fields)));
    return all;
}

json_t *vs_json_of_diffusion(const vs_diffusion *d) {
    const vs_diffusion_summary *s = &d->summary;
    const vs_result *first = d->runs->analysis;
    const size_t count = s->gas_count * s->temperature_count;
    json_t *document = vs_json_of_result(first), *diffusion = run_json(s->runs, d->runs);
    vs_json_merge(&diffusion, json_pack("{ss sf sf sI}", "thermostat", "andersen",
                                        "thermostat_time", s->thermostat_time, "precision",
                                        s->precision, "seed", (json_int_t)d->seed));
    if (count > 1) {
        json_t *runs = json_array();
        for (size_t i = 0; i < count; i++)
            vs_json_append(&runs, run_json(&s->runs[i], &d->runs[i]));
        vs_json_put(&diffusion, "runs", runs);
    }
    if (s->activations) vs_json_put(&diffusion, "activation", activations_json(s));
    if (first->energy_grid) {
        vs_json_merge(&diffusion,
                      network_json(&d->runs->measured.network, &first->structure->cell));
        vs_json_put(&diffusion, "profiles", profiles_json(d->runs));
    }
    vs_json_put(&document, "diffusion", diffusion);
    return document;
}

vs_status vs_diffusion_json(const vs_diffusion *d, int indent, char **out, vs_error *err) {
    return vs_json_dump(vs_json_of_diffusion(d), indent, out, err);
}

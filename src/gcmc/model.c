#include "gcmc/model.h"

#include "potential/interactions.h"

_Static_assert(MAX_GASES == VS_MAX_GASES && MAX_GUEST_SITES == VS_MAX_SITES,
               "the kernels have room for every mixture");

#define VOXEL_EDGE 0.55 /* Å */
#define MAX_VOXELS 2.5e5
/* Storage is set aside for more guests than close packing allows: one in this many σ³. */
#define VOLUME_OF_GUEST 0.6
#define LEAST_SIGMA 2.0
static box_edges edges_of(const mat3 *m) {
    return (box_edges){(float)m->row[0].x, (float)m->row[1].x, (float)m->row[1].y,
                       (float)m->row[2].x, (float)m->row[2].y, (float)m->row[2].z};
}

static triple triple_from(vec3 v) { return (triple){(float)v.x, (float)v.y, (float)v.z}; }

vs_status vs_gcmc_model_init(vs_gcmc_model *model, const vs_cell *cell, double cutoff,
                             double temperature, vs_error *err) {
    *model = (vs_gcmc_model){.reduced = vs_reduced_cell_of(cell),
                             .temperature = temperature,
                             .cutoff = cutoff,
                             .volume = cell->volume};
    gcmc_system *s = &model->system;
    const mat3 *lattice = &model->reduced.lattice, per_edge = mat_inverse(lattice);
    const double edge = fmax(VOXEL_EDGE, cbrt(cell->volume / MAX_VOXELS));
    for (int k = 0; k < 3; k++) {
        s->cells[k] = (int)ceil(2 * cutoff * vec_length(mat_column(&per_edge, k)) - 1e-9);
        s->voxels[k] = (int)ceil(vec_length(lattice->row[k]) / edge);
        model->volume *= s->cells[k];
    }
    if (model->volume > VS_MAX_BOX_VOLUME)
        return vs_fail(err, VS_ERR_INPUT,
                       "the simulation box would be %.3g Å³, and the limit is %.3g; give a smaller "
                       "cell or cutoff",
                       model->volume, VS_MAX_BOX_VOLUME);
    const mat3 box = vs_box_of(model), inverse = mat_inverse(&box);
    for (int k = 0; k < 3; k++)
        s->to_cell[k] = triple_from(int3_vec(vs_shift_of(&model->reduced, box.row[k])));
    s->pairs.box = edges_of(&box);
    s->inverse = edges_of(&inverse);
    s->per_kelvin = (float)(1 / temperature);
    s->pairs.square_cutoff = (float)(cutoff * cutoff);
    return VS_OK;
}

static void block_sphere(const vs_reduced_cell *reduced, const int shape[3],
                         const vs_sphere *sphere, uint32_t *bits) {
    const mat3 step = vs_grid_steps(reduced, shape);
    vec3 centre;
    int low[3], high[3];
    for (int k = 0; k < 3; k++) {
        const double reach =
            sphere->radius * shape[k] * vec_length(mat_column(&reduced->inverse, k));
        centre.at[k] = sphere->centre[k] * shape[k];
        low[k] = (int)ceil(centre.at[k] - reach);
        high[k] = (int)floor(centre.at[k] + reach);
    }
    for (int c = low[2]; c <= high[2]; c++)
        for (int b = low[1]; b <= high[1]; b++)
            for (int a = low[0]; a <= high[0]; a++) {
                if (vec_length(vec_times(vec_sub(vec(a, b, c), centre), &step)) >= sphere->radius)
                    continue;
                const int at[3] = {a, b, c};
                int bit = 0;
                for (int k = 2; k >= 0; k--)
                    bit = bit * shape[k] + (at[k] % shape[k] + shape[k]) % shape[k];
                bits[bit / 32] |= 1u << bit % 32;
            }
}

static bool block_pockets(vs_gcmc_model *model, const vs_adsorbate *gas, guest_kind *kind) {
    kind->first_blocked_word = gas->sphere_count ? (int)model->blocked.count : -1;
    if (!gas->sphere_count) return true;
    const size_t words = vs_ceil_div(vs_points_of_kind(kind), 32);
    if (!vs_list_reserve(&model->blocked, model->blocked.count + words)) return false;
    uint32_t *bits = memset(model->blocked.at + model->blocked.count, 0, words * sizeof *bits);
    model->blocked.count += words;
    const int shape[3] = {kind->layout.na, kind->layout.nb, kind->layout.nc};
    for (size_t i = 0; i < gas->sphere_count; i++)
        block_sphere(&model->reduced, shape, &gas->spheres[i], bits);
    return true;
}

vs_status vs_gcmc_add_gas(vs_gcmc_model *model, const vs_adsorbate *gas, vs_error *err) {
    gcmc_system *s = &model->system;
    const spline_layout layout = gas->layout;
    guest_kind *kind = &s->kinds[s->gases];
    model->mean_weights[s->gases++] = gas->mean_weight;
    *kind = (guest_kind){.first_site = s->sites, .sites = (int)gas->site_count, .layout = layout};
    s->sites += kind->sites;
    const size_t in_spline = (size_t)layout.nc * (size_t)layout.nb * (size_t)layout.row_length;
    size_t splines = 0;
    double sigma = LEAST_SIGMA;
    for (size_t i = 0; i < gas->site_count; i++) {
        const vs_site *site = &gas->sites[i];
        const size_t spline = gas->kind_of_site[i];
        const guest_site made = {
            triple_from(site->position),
            (float)(site->charge * sqrt(VS_COULOMB / model->temperature)),
            (uint32_t)(model->values.count + spline * in_spline + (size_t)layout.halo),
            gas->scales[spline]};
        if (!vs_list_push(&model->sites, made) || !vs_list_push(&model->given_sites, *site))
            return vs_no_memory(err);
        splines = VS_MAX(splines, spline + 1);
        sigma = fmax(sigma, site->epsilon > 0 ? site->sigma : 0);
        kind->is_charged |= site->charge != 0;
    }
    kind->capacity =
        WIDEST_LANES *
        (int)ceil(1 + model->volume / (VOLUME_OF_GUEST * pow(sigma, 3)) / WIDEST_LANES);
    const struct {
        const float *at;
        size_t count;
    } values = {gas->values, splines * in_spline};
    if (model->values.count + values.count > UINT32_MAX)
        return vs_fail(err, VS_ERR_MEMORY,
                       "the gases' grids have too many points together; use a wider spacing");
    return vs_list_extend(&model->values, &values) && block_pockets(model, gas, kind)
               ? VS_OK
               : vs_no_memory(err);
}

void vs_gcmc_model_free(vs_gcmc_model *model) {
    free(model->given_sites.at);
    free(model->sites.at);
    free(model->pairs.at);
    free(model->values.at);
    free(model->waves.at);
    free(model->blocked.at);
    *model = (vs_gcmc_model){.system = model->system};
}

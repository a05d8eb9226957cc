#include "adsorption/void_fraction.h"

#include "landscape/alternatives.h"
#include "math/flood_fill.h"
#include "math/lanes.h"

/* A grid misses the middle of a window, and so overstates its height; it can also step over the
 * top. A window whose true height is the barrier lies between these two on the grid, in kT. */
#define SURELY_OPEN (VS_HELIUM_BARRIER - 2)
#define SURELY_CLOSED (3 * VS_HELIUM_BARRIER)
#define NEGLIGIBLE 1e-3 /* share of the void fraction */
#define SLAB_LAYERS 8

/* A flood fill of the points that lie under a threshold. */
typedef struct {
    const vs_site_potentials *fields;
    float threshold; /* K */
    vs_flood flood;
    vs_split *sums; /* of Boltzmann's factor, slab by slab */
} helium_flood;

static const float *row_of(const vs_site_potentials *fields, size_t row) {
    return vs_potential_row(fields, fields->grid->plan.model->probe_kinds, row);
}

static vs_status label_slab(void *context, size_t slab, vs_error *err) {
    helium_flood *f = context;
    const int *shape = f->fields->shape;
    int first = (int)slab * SLAB_LAYERS, layers = VS_MIN(SLAB_LAYERS, shape[2] - first);
    size_t rows = (size_t)layers * (size_t)shape[1],
           masks_in_row = vs_ceil_div((size_t)shape[0], 32);
    vs_grid_mask *masks = vs_new_array(vs_grid_mask, rows * masks_in_row);
    if (!masks) return vs_no_memory(err);
    for (size_t row = 0; row < rows; row++) {
        const float *energies = row_of(f->fields, (size_t)first * (size_t)shape[1] + row);
        for (int begin = 0; begin < shape[0]; begin += 32) {
            uint32_t open = 0;
            int bit = 0, count = VS_MIN(32, shape[0] - begin),
                step = sizeof(floats) / sizeof(float);
            for (; bit + step <= count; bit += step)
                open |= floats_below(floats_load(energies + begin + bit), floats_of(f->threshold))
                        << bit;
            for (; bit < count; bit++)
                open |= (uint32_t)(energies[begin + bit] < f->threshold) << bit;
            masks[row * masks_in_row + (size_t)begin / 32] = (vs_grid_mask){open, open};
        }
    }
    vs_status status = vs_flood_take_slab(&f->flood, slab, first, layers, masks, err);
    free(masks);
    return status;
}

static vs_status weigh_slab(void *context, size_t index, vs_error *err) {
    (void)err;
    const helium_flood *f = context;
    const vs_labelled_slab *slab = &f->flood.slabs[index];
    size_t rows = (size_t)f->fields->shape[1];
    vs_split sums = {0};
    for (size_t row = 0; row < rows * (size_t)slab->layer_count; row++) {
        const float *energies = row_of(f->fields, (size_t)slab->first_layer * rows + row);
        for (uint32_t i = slab->row_starts[row]; i < slab->row_starts[row + 1]; i++) {
            vs_run run = slab->runs.at[i];
            float sum = 0;
            for (int a = run.begin; a < run.end; a++)
                sum += expf(energies[a] * (float)(-1 / VS_HELIUM_TEMPERATURE));
            uint32_t component = f->flood.label_components[slab->first_label + run.label].id;
            *(f->flood.components.at[component].cycles.count ? &sums.accessible
                                                             : &sums.inaccessible) += sum;
        }
    }
    f->sums[index] = sums;
    return VS_OK;
}

/* The void fraction in the channels and in the pockets that a threshold in kT leaves. */
static vs_status split_at(const vs_site_potentials *fields, double threshold, vs_pool *pool,
                          vs_split *split, vs_error *err) {
    size_t slabs = vs_ceil_div((size_t)fields->shape[2], SLAB_LAYERS);
    helium_flood f = {.fields = fields,
                      .threshold = (float)(threshold * VS_HELIUM_TEMPERATURE),
                      .sums = vs_new_array(vs_split, slabs)};
    vs_status status =
        f.sums ? vs_flood_init(&f.flood, fields->shape, slabs, err) : vs_no_memory(err);
    if (!status) status = vs_pool_run(pool, slabs, label_slab, &f, err);
    if (!status) status = vs_flood_stitch(&f.flood, pool, err);
    if (!status) status = vs_pool_run(pool, slabs, weigh_slab, &f, err);
    *split = (vs_split){0};
    for (size_t i = 0; i < slabs && !status; i++) {
        split->accessible += f.sums[i].accessible / (double)vs_grid_points(fields->shape);
        split->inaccessible += f.sums[i].inaccessible / (double)vs_grid_points(fields->shape);
    }
    vs_flood_free(&f.flood);
    free(f.sums);
    return status;
}

vs_status vs_helium_void_fraction(const vs_site_potentials *fields, vs_pool *pool,
                                  vs_void_fraction *fraction, vs_error *err) {
    const vs_interactions *model = fields->grid->plan.model;
    *fraction = (vs_void_fraction){NAN, NAN, false};
    if (!model->kinds[model->probe_kinds].has_well) return VS_OK;
    vs_split low, high;
    VS_TRY(split_at(fields, SURELY_OPEN, pool, &low, err));
    fraction->whole = low.accessible + low.inaccessible;
    fraction->accessible = low.accessible;
    if (low.inaccessible <= NEGLIGIBLE * fraction->whole) return VS_OK;
    VS_TRY(split_at(fields, SURELY_CLOSED, pool, &high, err));
    fraction->is_doubtful = high.accessible - low.accessible > NEGLIGIBLE * fraction->whole;
    return VS_OK;
}

static double share_in_channels(const vs_basin_graph *graph, vs_union_find *open) {
    double in_channels = 0, all = 0;
    for (uint32_t i = 0; i < graph->basins.count; i++) {
        const vs_basin *basin = &graph->basins.at[i];
        double factor = exp(-vs_kt_of(basin->level));
        all += factor * (basin->open.weight + basin->closed.weight);
        if (open->cycles[vs_find_root(open, i).id].count)
            in_channels += factor * basin->open.weight;
    }
    return in_channels / all;
}

vs_status vs_accessible_share(vs_basin_graph *graph, vs_work work, double *share, vs_error *err) {
    const vs_level threshold = graph->land->grid.threshold;
    vs_path_set windows;
    vs_union_find open = {0};
    vs_status status = vs_path_set_init(&windows, graph, work, err);
    if (!status) status = vs_add_windows_under(&windows, vs_kt_of(threshold), err);
    if (!status) status = vs_refine_candidates(&windows, vs_kt_of(threshold), err);
    if (!status) status = vs_lower_saddles(&windows, err);
    if (!status) status = vs_join_basins_under(graph, threshold, &open, err);
    if (!status) *share = share_in_channels(graph, &open);
    vs_union_find_free(&open);
    vs_path_set_free(&windows);
    return status;
}

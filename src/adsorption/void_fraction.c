#include "adsorption/void_fraction.h"

#include "landscape/candidates.h"
#include "math/flood_fill.h"
#include "potential/helium_kernels.h"

/* A grid misses the middle of a window, and so overstates its height; it can also step over the
 * top. A window whose true height is the barrier lies between these two on the grid, in kT. */
#define SURELY_OPEN (VS_HELIUM_BARRIER - 2)
#define SURELY_CLOSED (3 * VS_HELIUM_BARRIER)
#define NEGLIGIBLE 1e-3 /* share of the void fraction */
#define SLAB_LAYERS 8
#define OPERATIONS_PER_POINT 30.0

/* A flood fill of the points that lie under a threshold. */
typedef struct {
    const vs_site_potentials *fields;
    vs_queue *queue;
    vs_pool *pool;
    size_t in_row, in_layer, slabs; /* masks, and slabs of the flood fill */
    const vs_grid_mask *open;
    vs_flood flood;
    vs_grid_mask *sorted; /* the first word has the open points, and the second those in channels */
} helium_flood;

#define LAUNCH_PLANES(f, kernel, number, ...)                                                      \
    vs_launch((f)->queue, vs_helium_kernels()->kernel, (size_t)(f)->fields->shape[2],              \
              OPERATIONS_PER_POINT * 32 * (double)(f)->in_layer, VS_VALUE((f)->fields->layout),    \
              VS_VALUE((int){(int)(f)->fields->grid->plan.model->probe_kinds}),                    \
              VS_VALUE((float){(float)(number)}), VS_BUFFER((f)->fields->values_on_device),        \
              __VA_ARGS__)

static size_t mask_bytes(const helium_flood *f) {
    return f->in_layer * (size_t)f->fields->shape[2] * sizeof(vs_grid_mask);
}

static vs_status label_slab(void *context, size_t slab, vs_error *err) {
    helium_flood *f = context;
    int first = (int)slab * SLAB_LAYERS, layers = VS_MIN(SLAB_LAYERS, f->fields->shape[2] - first);
    return vs_flood_take_slab(&f->flood, slab, first, layers, f->open + (size_t)first * f->in_layer,
                              err);
}

static vs_status leave_pockets_out(void *context, size_t index, vs_error *err) {
    (void)err;
    const helium_flood *f = context;
    const vs_labelled_slab *slab = &f->flood.slabs[index];
    const size_t first = (size_t)slab->first_layer * f->in_layer,
                 count = (size_t)slab->layer_count * f->in_layer;
    vs_grid_mask *masks = memcpy(f->sorted + first, f->open + first, count * sizeof *masks);
    for (size_t row = 0; row < count / f->in_row; row++, masks += f->in_row)
        for (uint32_t i = slab->row_starts[row]; i < slab->row_starts[row + 1]; i++) {
            vs_run run = slab->runs.at[i];
            uint32_t component = f->flood.label_components[slab->first_label + run.label].id;
            if (f->flood.components.at[component].cycles.count) continue;
            for (int a = run.begin; a < run.end; a++) masks[a / 32].clear &= ~(1u << a % 32);
        }
    return VS_OK;
}

/* The threshold is in kT. */
static vs_status find_channels(helium_flood *f, double threshold, vs_error *err) {
    vs_buffer *masks = vs_buffer_new(f->queue, mask_bytes(f));
    LAUNCH_PLANES(f, mark_helium, threshold * VS_HELIUM_TEMPERATURE, VS_BUFFER(masks));
    f->open = vs_download(f->queue, masks, mask_bytes(f));
    vs_buffer_free(f->queue, masks);
    VS_TRY(vs_queue_finish(f->queue, err));
    VS_TRY(vs_flood_init(&f->flood, f->fields->shape, f->slabs, err));
    VS_TRY(vs_pool_run(f->pool, f->slabs, label_slab, f, err));
    VS_TRY(vs_flood_stitch(&f->flood, f->pool, err));
    if (!(f->sorted = malloc(mask_bytes(f)))) return vs_no_memory(err);
    return vs_pool_run(f->pool, f->slabs, leave_pockets_out, f, err);
}

static vs_status sum_factors(const helium_flood *f, vs_split *split, vs_error *err) {
    const size_t planes = (size_t)f->fields->shape[2];
    vs_buffer *masks = vs_upload(f->queue, f->sorted, mask_bytes(f));
    vs_buffer *on_device = vs_buffer_new(f->queue, 2 * planes * sizeof(float));
    LAUNCH_PLANES(f, sum_helium, 1 / VS_HELIUM_TEMPERATURE, VS_BUFFER(masks), VS_BUFFER(on_device));
    const float *sums = vs_download(f->queue, on_device, 2 * planes * sizeof *sums);
    vs_buffer_free(f->queue, masks);
    vs_buffer_free(f->queue, on_device);
    VS_TRY(vs_queue_finish(f->queue, err));
    const double points = (double)vs_grid_points(f->fields->shape);
    for (size_t i = 0; i < planes; i++) {
        split->accessible += sums[2 * i + 1] / points;
        split->inaccessible += (sums[2 * i] - sums[2 * i + 1]) / points;
    }
    vs_download_free(f->queue, sums);
    return VS_OK;
}

/* The void fraction in the channels and in the pockets that a threshold in kT leaves. */
static vs_status split_at(helium_flood f, double threshold, vs_split *split, vs_error *err) {
    *split = (vs_split){0};
    vs_status status = find_channels(&f, threshold, err);
    if (!status) status = sum_factors(&f, split, err);
    vs_download_free(f.queue, f.open);
    vs_flood_free(&f.flood);
    free(f.sorted);
    return status;
}

vs_status vs_helium_void_fraction(const vs_site_potentials *fields, vs_queue *queue, vs_pool *pool,
                                  vs_void_fraction *fraction, vs_error *err) {
    const vs_interactions *model = fields->grid->plan.model;
    *fraction = (vs_void_fraction){NAN, NAN, false};
    if (!model->kinds[model->probe_kinds].has_well) return VS_OK;
    helium_flood f = {fields, queue, pool, .in_row = vs_ceil_div((size_t)fields->shape[0], 32),
                      .slabs = vs_ceil_div((size_t)fields->shape[2], SLAB_LAYERS)};
    f.in_layer = f.in_row * (size_t)fields->shape[1];
    vs_split low, high;
    VS_TRY(split_at(f, SURELY_OPEN, &low, err));
    fraction->whole = low.accessible + low.inaccessible;
    fraction->accessible = low.accessible;
    if (low.inaccessible <= NEGLIGIBLE * fraction->whole) return VS_OK;
    VS_TRY(split_at(f, SURELY_CLOSED, &high, err));
    fraction->is_doubtful = high.accessible - low.accessible > NEGLIGIBLE * fraction->whole;
    return VS_OK;
}

static double share_in_channels(const vs_basin_graph *graph, vs_union_find *open) {
    double in_channels = 0, all = 0;
    for (uint32_t i = 0; i < graph->basins.count; i++) {
        const vs_basin *basin = &graph->basins.at[i];
        double factor = exp(-vs_kt_of(basin->level));
        all += factor * (basin->open.weight + basin->closed.weight);
        if (open->dimensions[vs_find_root(open, i).id]) in_channels += factor * basin->open.weight;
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

#include "landscape/watershed.h"

#define IN_SLAB_OF_GPU (1 << 24) /* configurations, which keep a large one busy */
#define OPERATIONS_PER_CONFIG 100.0
/* The lists have room for this many more bricks, since a small grid strays most from the rule. */
#define MIN_BRICKS 2000
#define USUAL_SADDLES 0.4 /* for each brick and pose, at most */

/* Entries of the lists. */
typedef struct {
    double basins, steps, slots;
} capacities;

/* Levels and marks, of a slab or of one plane. */
typedef struct {
    vs_buffer *levels, *marks;
} planes;

typedef struct {
    const vs_watershed_plan *plan;
    const vs_watershed_kernel_set *kernels;
    vs_queue *queue;
    slab_layout g;
    int slab_planes;
    vs_buffer *stencils, *neighbours, *labels, *masks, *lowest;
    vs_buffer *basins, *table, *fluxes, *steps, *saddles, *counts;
    const uint64_t *open; /* the download of the masks */
    planes slab, first_plane, last_plane;
} segmentation;

static double in_plane(slab_layout g) { return (double)g.poses * g.nb * g.pitch; }

/* A processor does best with the thinnest slab, which stays nearest to its caches. */
static int planes_in_slab(slab_layout g, bool on_gpu) {
    double layers = on_gpu ? fmax(floor(IN_SLAB_OF_GPU / in_plane(g) / g.tile_planes), 1) : 1;
    return (int)fmin(layers * g.tile_planes, g.nc);
}

static double plane_bytes(slab_layout g, int count) {
    return (in_plane(g) * count + 2 * ROW_ALIGNMENT) * sizeof(vs_level);
}

static double count_bricks(slab_layout g) {
    return ceil(g.na / 4.0) * ceil(g.nb / 4.0) * ceil(g.nc / 4.0);
}

static size_t mask_bytes(slab_layout g) {
    return (size_t)count_bricks(g) * (size_t)g.poses * sizeof(uint64_t);
}

static size_t point_bytes(slab_layout g) {
    return 2 * (size_t)g.na * (size_t)g.nb * (size_t)g.nc * sizeof(vs_level);
}

/* A `room` of 1 holds what nearly all real crystals have. One that has more is segmented again. */
static capacities capacities_of(slab_layout g, double room) {
    double bricks = room * (count_bricks(g) + MIN_BRICKS / (double)g.poses);
    return (capacities){ceil(bricks * (0.6 + 0.06 * g.poses)), ceil(bricks * (4 + 2.0 * g.poses)),
                        exp2(ceil(log2(bricks * (3 + 0.7 * g.poses))))};
}

/* At worst, all steps are saddles. */
static double bytes_of(capacities c) {
    return c.basins * sizeof(basin_record) + 2 * c.steps * sizeof(saddle_record) +
           c.slots * (sizeof(pair_slot) + sizeof(uint32_t));
}

vs_watershed_needs vs_needs_of_watershed(slab_layout g, bool on_gpu) {
    double slab = plane_bytes(g, planes_in_slab(g, on_gpu)),
           masks = count_bricks(g) * g.poses * sizeof(uint64_t);
    capacities lists = capacities_of(g, 1);
    return (vs_watershed_needs){3 * slab + 4 * plane_bytes(g, 1) + masks + bytes_of(lists),
                                fmax(fmax(slab, masks), lists.steps * sizeof(saddle_record)),
                                lists.basins};
}

static planes new_planes(const segmentation *s, int count) {
    size_t bytes = (size_t)plane_bytes(s->g, count);
    return (planes){vs_buffer_new(s->queue, bytes), vs_buffer_new(s->queue, bytes)};
}

static void free_planes(const segmentation *s, planes freed) {
    vs_buffer_free(s->queue, freed.levels);
    vs_buffer_free(s->queue, freed.marks);
}

#define BOTH(of) VS_BUFFER((of).levels), VS_BUFFER((of).marks)
#define STEP_LISTS(s) VS_BUFFER((s)->table), VS_BUFFER((s)->steps), VS_BUFFER((s)->counts)
/* A group for each band of so many planes. */
#define LAUNCH_BANDS(s, kernel, count, ...)                                                        \
    vs_launch((s)->queue, (s)->kernels->kernel,                                                    \
              (size_t)(count) * (size_t)(s)->g.poses * vs_ceil_div((size_t)(s)->g.nb, BAND_ROWS),  \
              OPERATIONS_PER_CONFIG * BAND_ROWS * (s)->g.na, VS_VALUE((s)->g), __VA_ARGS__)

static void keep_plane(const segmentation *s, int plane, planes kept) {
    LAUNCH_BANDS(s, keep_plane, 1, VS_VALUE(plane), BOTH(s->slab), BOTH(kept));
}

/* From plane c, which is the last that was kept. */
static void find_face_steps(const segmentation *s, int c, planes above, int count) {
    LAUNCH_BANDS(s, find_face_steps, 1, VS_VALUE(c), VS_VALUE(count), BOTH(s->last_plane),
                 BOTH(above), STEP_LISTS(s), VS_BUFFER(NULL));
    if (s->fluxes)
        LAUNCH_BANDS(s, find_face_steps, 1, VS_VALUE(c), VS_VALUE(count), BOTH(s->last_plane),
                     BOTH(above), STEP_LISTS(s), VS_BUFFER(s->fluxes));
}

static void segment_slab(const segmentation *s) {
    const vs_site_potentials *potentials = s->plan->land->potentials;
    const int count = s->g.planes, first = s->g.first_plane;
    LAUNCH_BANDS(s, pose_levels, count, VS_VALUE(potentials->layout), VS_BUFFER(s->stencils),
                 VS_BUFFER(potentials->lowest_on_device), VS_BUFFER(potentials->values_on_device),
                 VS_BUFFER(s->slab.levels));
    LAUNCH_BANDS(s, descend, count, VS_BUFFER(s->neighbours), VS_BUFFER(s->slab.levels),
                 VS_BUFFER(s->labels), VS_BUFFER(s->basins), VS_BUFFER(s->counts));
    LAUNCH_BANDS(s, label_basins, count, VS_BUFFER(s->slab.levels), VS_BUFFER(s->labels),
                 VS_BUFFER(s->basins));
    LAUNCH_BANDS(s, mark_slopes, count, VS_BUFFER(s->slab.levels), VS_BUFFER(s->labels),
                 VS_BUFFER(s->slab.marks));
    LAUNCH_BANDS(s, find_steps, count, VS_BUFFER(s->neighbours), BOTH(s->slab), STEP_LISTS(s));
    if (s->fluxes)
        LAUNCH_BANDS(s, sum_fluxes, count, VS_BUFFER(s->neighbours), BOTH(s->slab),
                     VS_BUFFER(s->table), VS_BUFFER(s->fluxes), VS_BUFFER(s->counts));
    if (first)
        find_face_steps(s, first - 1, s->slab, count);
    else
        keep_plane(s, 0, s->first_plane);
    keep_plane(s, count - 1, s->last_plane);
    if (s->masks) LAUNCH_BANDS(s, mark_open, count, VS_BUFFER(s->slab.levels), VS_BUFFER(s->masks));
    if (s->lowest)
        vs_launch(s->queue, s->kernels->lowest_poses, (size_t)count * (size_t)s->g.nb,
                  20.0 * s->g.poses * s->g.na, VS_VALUE(s->g), VS_BUFFER(s->slab.levels),
                  VS_BUFFER(s->lowest));
}

static vs_status read_counts(const segmentation *s, basin_counts *counts, vs_error *err) {
    const basin_counts *found = vs_download(s->queue, s->counts, sizeof *counts);
    VS_TRY(vs_queue_finish(s->queue, err));
    *counts = *found;
    vs_download_free(s->queue, found);
    return VS_OK;
}

static vs_status make_lists(segmentation *s, double room, vs_error *err) {
    capacities c = capacities_of(s->g, room);
    if (bytes_of(c) > (double)s->plan->memory || c.basins > MAX_BASINS || c.steps > INT32_MAX)
        return vs_fail(err, VS_ERR_MEMORY,
                       "the energy has more basins than foreseen, and they need more memory than "
                       "the budget; allow more, or use a wider spacing");
    slab_layout *g = &s->g;
    g->basin_capacity = (uint32_t)c.basins;
    g->step_capacity = (uint32_t)c.steps;
    g->table_size = (uint32_t)c.slots;
    s->basins = vs_buffer_new(s->queue, g->basin_capacity * sizeof(basin_record));
    s->table = vs_buffer_new(s->queue, g->table_size * sizeof(pair_slot));
    s->steps = vs_buffer_new(s->queue, g->step_capacity * sizeof(saddle_record));
    vs_buffer_fill(s->queue, s->basins, 0, g->basin_capacity * sizeof(basin_record) / 4);
    vs_buffer_fill(s->queue, s->table, UINT32_MAX, g->table_size * sizeof(pair_slot) / 4);
    vs_buffer_fill(s->queue, s->counts, 0, sizeof(basin_counts) / 4);
    if (!s->plan->with_fluxes) return VS_OK;
    s->fluxes = vs_buffer_new(s->queue, g->table_size * sizeof(uint32_t));
    vs_buffer_fill(s->queue, s->fluxes, 0, g->table_size);
    return VS_OK;
}

static vs_status segment_grid(segmentation *s, vs_work work, basin_counts *counts, vs_error *err) {
    slab_layout *g = &s->g;
    for (double room = s->plan->room > 0 ? s->plan->room : 1;;) {
        VS_TRY(make_lists(s, room, err));
        for (g->first_plane = 0; g->first_plane < g->nc; g->first_plane += g->planes) {
            g->planes = VS_MIN(s->slab_planes, g->nc - g->first_plane);
            segment_slab(s);
            VS_TRY(vs_work_advance(work, (double)g->planes / g->nc, err));
        }
        find_face_steps(s, g->nc - 1, s->first_plane, 1);
        /* The memory for a large grid's masks is pinned while the kernels run. */
        vs_download_free(s->queue, s->open);
        s->open = s->masks ? vs_download(s->queue, s->masks, mask_bytes(*g)) : NULL;
        if (s->plan->pins_ahead)
            vs_expect_download(s->queue, (size_t)(USUAL_SADDLES * count_bricks(*g) * g->poses) *
                                             sizeof(saddle_record));
        VS_TRY(read_counts(s, counts, err));
        double used = fmax((double)counts->basins / g->basin_capacity,
                           (double)counts->steps / g->step_capacity);
        if (used <= 1 && !counts->table_is_full) return VS_OK;
        vs_buffer_free(s->queue, s->basins);
        vs_buffer_free(s->queue, s->table);
        vs_buffer_free(s->queue, s->fluxes);
        vs_buffer_free(s->queue, s->steps);
        room *= 2 * fmax(used, 1);
        work = vs_work_share(work, work.name, 0);
    }
}

/* An item for each of so many entries of a list. */
#define LAUNCH_ENTRIES(s, kernel, count, ...)                                                      \
    vs_launch((s)->queue, (s)->kernels->kernel, vs_ceil_div(count, ENTRIES_IN_GROUP),              \
              20.0 * ENTRIES_IN_GROUP, VS_VALUE(count), __VA_ARGS__)

static vs_status keep_saddles(segmentation *s, basin_counts *counts, vs_error *err) {
    s->saddles = vs_buffer_new(s->queue, counts->steps * sizeof(saddle_record));
    LAUNCH_ENTRIES(s, count_saddles, counts->steps, VS_BUFFER(s->table), VS_BUFFER(s->fluxes),
                   VS_BUFFER(s->steps), VS_BUFFER(s->basins));
    LAUNCH_ENTRIES(s, place_saddles, counts->basins, VS_BUFFER(s->basins), VS_BUFFER(s->counts));
    LAUNCH_ENTRIES(s, keep_saddles, counts->steps, VS_BUFFER(s->steps), VS_BUFFER(s->basins),
                   VS_BUFFER(s->saddles));
    VS_TRY(read_counts(s, counts, err));
    vs_buffer_free(s->queue, s->table);
    vs_buffer_free(s->queue, s->steps);
    vs_buffer_free(s->queue, s->fluxes);
    vs_buffer_free(s->queue, s->counts);
    return VS_OK;
}

/* Also frees the buffer. */
static const void *take_back(vs_queue *queue, vs_buffer *buffer, size_t bytes) {
    const void *copy = buffer ? vs_download(queue, buffer, bytes) : NULL;
    vs_buffer_free(queue, buffer);
    return copy;
}

vs_status vs_watershed_init(vs_watershed *watershed, const vs_watershed_plan *plan, vs_work work,
                            vs_error *err) {
    const vs_landscape *land = plan->land;
    const slab_layout g = land->grid;
    vs_queue *queue = plan->queue;
    bool on_gpu = vs_queue_device(queue)->device->type == VS_GPU;
    *watershed = (vs_watershed){0};
    segmentation s = {.plan = plan,
                      .kernels = vs_watershed_kernels(),
                      .queue = queue,
                      .g = g,
                      .slab_planes = planes_in_slab(g, on_gpu)};
    s.g.ceiling = fminf(g.ceiling, (float)plan->ceiling);
    s.stencils =
        vs_upload(queue, land->stencils, (size_t)g.poses * (size_t)g.sites * sizeof(site_stencil));
    s.neighbours = vs_upload(queue, land->neighbours, land->neighbours[g.poses] * sizeof(uint32_t));
    s.slab = new_planes(&s, s.slab_planes);
    s.labels = vs_buffer_new(queue, (size_t)plane_bytes(g, s.slab_planes));
    s.first_plane = new_planes(&s, 1);
    s.last_plane = new_planes(&s, 1);
    if (plan->with_lowest) s.lowest = vs_buffer_new(queue, point_bytes(g));
    if (plan->with_masks) {
        s.masks = vs_buffer_new(queue, mask_bytes(g));
        vs_buffer_fill(queue, s.masks, 0, mask_bytes(g) / 4);
    }
    basin_counts counts;
    s.counts = vs_buffer_new(queue, sizeof counts);
    VS_TRY(segment_grid(&s, work, &counts, err));
    VS_TRY(keep_saddles(&s, &counts, err));
    free_planes(&s, s.slab);
    free_planes(&s, s.first_plane);
    free_planes(&s, s.last_plane);
    vs_buffer_free(queue, s.labels);
    vs_buffer_free(queue, s.stencils);
    vs_buffer_free(queue, s.neighbours);
    watershed->basin_count = counts.basins;
    watershed->saddle_count = counts.saddles;
    watershed->basins = take_back(queue, s.basins, counts.basins * sizeof(basin_record));
    watershed->saddles = take_back(queue, s.saddles, counts.saddles * sizeof(saddle_record));
    watershed->masks = s.open;
    vs_buffer_free(queue, s.masks);
    watershed->lowest = take_back(queue, s.lowest, point_bytes(g));
    return vs_queue_finish(queue, err);
}

void vs_watershed_free(vs_watershed *watershed, vs_queue *queue) {
    vs_download_free(queue, watershed->basins);
    vs_download_free(queue, watershed->saddles);
    vs_download_free(queue, watershed->masks);
    vs_download_free(queue, watershed->lowest);
}

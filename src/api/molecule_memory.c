#include "api/molecule_memory.h"

#include "api/geometry_stage.h"
#include "api/spacing_advice.h"
#include "api/sphere_memory.h"
#include "base/system.h"
#include "configspace/patches.h"
#include "hardbody/hardbody_grid.h"
#include "math/random.h"

#define OPEN_SAMPLES 256
#define MAX_TRIES 400000
#define TRIES_OF_A_CONFIGURATION 16
#define ROW_SAMPLES 2000
#define BYTES_PER_PATCH (1.3 * sizeof(vs_patch)) /* with what the sample may be off by */
#define BYTES_PER_ROW (sizeof(vs_patch_row) + 2 * sizeof(vs_row))
#define BYTES_PER_ACTIVE_BRICK 600.0 /* with its labels */
#define BYTES_PER_FREE_BRICK 260.0
#define BYTES_PER_BRICK 12.0
#define MOST_PATCHES_IN_MASK 2.0    /* in the mean */
#define SMALL_GEOMETRY (4u << 20)   /* bytes */
#define LARGEST_UNSAMPLED_JOB 2.5e8 /* bytes */

typedef struct {
    const vs_pipeline *pipeline;
    const vs_framework *framework;
    const vs_body *body;
    const vs_neighbour_list *neighbours;
    const vs_clearance *field;
    double sampled_at;    /* a spacing; with 0, every configuration is taken to be open */
    double open_fraction; /* outside the free bricks */
    size_t open_count;
    vs_configuration open[OPEN_SAMPLES];
} estimate;

typedef struct {
    double fixed, least_for_slabs, most_for_slabs;
} bytes_needed;

static bool fits(const estimate *e, const vec3 *atoms, vec3 shift) {
    for (size_t i = 0; i < e->body->count; i++)
        if (vs_power_at(e->neighbours, vec_add(atoms[i], shift), e->body->sites[i].radius) <= 0)
            return false;
    return true;
}

static vec3 random_place(const estimate *e, uint64_t *random) {
    vec3 at;
    for (int k = 0; k < 3; k++) at.at[k] = vs_next_random(random);
    return vec_times(at, &e->framework->reduced.cell);
}

/* Whether a place surely lies in a free brick. */
static bool is_free(const estimate *e, vec3 place, double spacing) {
    const mat3 step = {{vec(2 * spacing, 0, 0), vec(0, 2 * spacing, 0), vec(0, 0, 2 * spacing)}};
    return vs_clearance_at(e->field, place) > vs_clearance_of_free_brick(e->body, &step, 1);
}

static void estimate_open_fraction(estimate *e, double spacing) {
    uint64_t random = 1;
    e->sampled_at = spacing;
    size_t tries = 0;
    vs_configuration configuration;
    vec3 atoms[VS_MAX_SITES];
    for (e->open_count = 0; tries < MAX_TRIES && e->open_count < OPEN_SAMPLES; tries++) {
        if (tries % TRIES_OF_A_CONFIGURATION == 0) {
            configuration = vs_random_configuration(e->body, &random);
            vs_place_atoms(e->body, &configuration, atoms, NULL);
        }
        configuration.position = random_place(e, &random);
        if (fits(e, atoms, configuration.position) && !is_free(e, configuration.position, spacing))
            e->open[e->open_count++] = configuration;
    }
    e->open_fraction = (double)e->open_count / (double)tries;
}

/* The masks needed for each open configuration: the mean of one over its mask's open points. */
static double masks_per_open(const estimate *e, const mat3 *step) {
    double sum = 0;
    for (size_t i = 0; i < e->open_count; i++) {
        vec3 atoms[VS_MAX_SITES];
        vs_place_atoms(e->body, &e->open[i], atoms, NULL);
        int open = 0;
        for (int bit = 0; bit < 64; bit++) {
            int3 steps = int3_sub(vs_point_of_bit(bit), vs_point_of_bit((int)(i % 64)));
            open += fits(e, atoms, vec_times(int3_vec(steps), step));
        }
        sum += 1.0 / VS_MAX(open, 1);
    }
    return sum / (double)VS_MAX(e->open_count, 1);
}

/* An upper estimate of the share of rows that are listed, by whether atoms near the axis fit. */
static double share_with_rows(const estimate *e, double spacing, double *share_free) {
    uint64_t random = 2;
    size_t rows = 0, free_places = 0;
    for (size_t sample = 0; sample < ROW_SAMPLES; sample++) {
        vec3 reference_point = random_place(e, &random), spin_axis = vs_random_direction(&random);
        bool may_fit = !is_free(e, reference_point, spacing);
        free_places += !may_fit;
        for (size_t i = 0; i < e->body->count && may_fit; i++) {
            const vs_site *site = &e->body->sites[i];
            double aside = e->body->moving >> i & 1 ? 2 * e->body->max_radius
                                                    : hypot(site->position.x, site->position.y);
            double radius = site->radius - aside - 2 * spacing;
            vec3 on_axis = vec_step(reference_point, spin_axis, site->position.z);
            may_fit = radius < -1 || vs_power_at(e->neighbours, on_axis, radius) > 0;
        }
        rows += may_fit;
    }
    *share_free = (double)free_places / ROW_SAMPLES;
    return (double)(rows + 1) / ROW_SAMPLES;
}

static bytes_needed needs_at(const estimate *e, double spacing) {
    size_t threads = e->pipeline->result->threads,
           devices = VS_MAX(e->pipeline->engine->choice.count, 1);
    double bricks = 1, points = 1, directions, spin_conformers;
    mat3 step;
    for (int k = 0; k < 3; k++) {
        double along = ceil(e->pipeline->structure->cell.parameters[k] / spacing);
        step.row[k] = vec_scale(e->framework->reduced.cell.row[k], 1 / along);
        points *= along;
        bricks *= ceil(along / 4);
    }
    vs_count_poses(e->body, spacing, e->pipeline->options->angle_step, &directions,
                   &spin_conformers);
    double poses = directions * spin_conformers, groups = spin_conformers > 1 ? directions : 1;
    double patches =
        e->sampled_at > 0
            ? points * poses * e->open_fraction * masks_per_open(e, &step) + VS_BRICK_SHAPES * poses
            : bricks * poses * MOST_PATCHES_IN_MASK;
    double share_free = 0;
    double active_bricks =
               bricks * (e->sampled_at > 0 ? share_with_rows(e, spacing, &share_free) : 1),
           rows = active_bricks * groups;
    double atoms = poses / groups * (double)e->body->count;
    double inputs = vs_neighbour_list_memory(&e->framework->reduced, spacing) +
                    (3 * groups + atoms) * sizeof(vs_float4) + rows * sizeof(vs_row);
    /* Each thread labels a brick at a time, and the fullest have several times the mean. */
    double labelling = poses * sizeof(uint32_t) +
                       sizeof(vs_patch) * fmin(poses, 16 * patches / fmax(active_bricks, 1));
    double masks = fmax(poses / groups, fmin(VS_MAX_MASKS_IN_LAYER, active_bricks * poses / 256));
    vs_tiled_kernel outline = {.layers = (int)fmin(active_bricks * poses / masks + 1, 1e6),
                               .layer_bytes = (size_t)fmin(masks, 1e12) * sizeof(vs_brick_mask),
                               .inputs[0].size = (size_t)fmin(inputs, 1e15)};
    double fixed = patches * BYTES_PER_PATCH + rows * BYTES_PER_ROW +
                   active_bricks * BYTES_PER_ACTIVE_BRICK +
                   bricks * (BYTES_PER_BRICK + share_free * BYTES_PER_FREE_BRICK) + 2 * inputs +
                   atoms * sizeof(vec3) + directions * sizeof(vs_direction) +
                   (double)threads * labelling + (double)vs_geometry_memory(e->pipeline->structure);
    return (bytes_needed){fixed, (double)vs_stream_least_memory(&outline, devices),
                          (double)vs_stream_most_memory(&outline, devices, threads)};
}

static double least_needed(const void *context, double spacing) {
    estimate e = *(const estimate *)context;
    /* The wider the spacing, the less of the cell lies in free bricks. */
    if (e.sampled_at > 0 && e.sampled_at != spacing) estimate_open_fraction(&e, spacing);
    bytes_needed needs = needs_at(&e, spacing);
    return needs.fixed + needs.least_for_slabs;
}

vs_status vs_reserve_molecule_geometry(vs_pipeline *pipeline, vs_error *err) {
    vs_engine *engine = pipeline->engine;
    const uint64_t bytes = vs_geometry_memory(pipeline->structure) +
                           vs_geometry_stage_memory(engine, pipeline->structure);
    if (bytes > engine->analyses.size) {
        /* A small job goes on to its estimate, so that the refusal names all that it needs. */
        if (bytes <= SMALL_GEOMETRY) return VS_OK;
        return vs_engine_refuse(engine, (double)bytes,
                                "that is for its atoms alone, and the grid needs more", err);
    }
    VS_TRY(vs_pipeline_reserve(pipeline, bytes, bytes, err));
    pipeline->clock = vs_now(); /* a wait for memory is no part of the analysis */
    return VS_OK;
}

vs_status vs_reserve_molecule_memory(vs_pipeline *pipeline, const vs_clearance *field,
                                     const vs_body *body, const vs_neighbour_list *neighbours,
                                     vs_error *err) {
    double spacing = pipeline->options->spacing;
    estimate e = {pipeline, field->framework, body, neighbours, .field = field};
    /* Sampling would take a small job as long as its grid, so one is given all that it could need.
     */
    const double share =
        (double)pipeline->engine->analyses.size / (double)pipeline->result->threads;
    if (least_needed(&e, spacing) > fmin(share / 2, LARGEST_UNSAMPLED_JOB))
        estimate_open_fraction(&e, spacing);
    VS_TRY(vs_check_spacing_fits(pipeline->engine, least_needed, &e, spacing,
                                 VS_WIDEST_ADVISED_SPACING, err));
    bytes_needed needs = needs_at(&e, spacing);
    /* Analyses that each kept a part while they waited for more could wait for ever. */
    vs_engine_release(pipeline->engine, pipeline->granted);
    pipeline->granted = 0;
    VS_TRY(vs_pipeline_reserve(pipeline, (uint64_t)(needs.fixed + needs.least_for_slabs),
                               (uint64_t)(needs.fixed + needs.most_for_slabs), err));
    pipeline->stage.plan.memory = pipeline->granted - (uint64_t)needs.fixed;
    return VS_OK;
}

#include "output/grid_sampler.h"

#include <assert.h>
#include <float.h>

#include "api/kernel_stage.h"
#include "api/sphere_memory.h"
#include "pores/device_field.h"
#include "pores/self_test.h"

#define POINTS_IN_TASK 4096
#define LINEAR_ENERGY_RANGE 30.0F /* kJ/mol, below which the asinh scale is about linear */

const char *vs_grid_kind_name(vs_grid_kind kind) {
    return (const char *const[]){"clearance", "energy", "regions", "density", "free energy"}[kind];
}

vs_status vs_check_grid_kind(const vs_result *result, vs_grid_kind kind, vs_error *err) {
    if ((kind == VS_GRID_ENERGY || kind == VS_GRID_FREE_ENERGY) && !result->summary.energy)
        return vs_fail(err, VS_ERR_ARGUMENT, "an analysis of hard spheres has no energies");
    if (kind == VS_GRID_DENSITY && !result->density_grid)
        return vs_fail(err, VS_ERR_ARGUMENT, "only an isotherm with VS_KEEP_GRIDS has a density");
    if (kind == VS_GRID_CLEARANCE || vs_is_hard_sphere(result) || result->region_grid) return VS_OK;
    return vs_fail(err, VS_ERR_ARGUMENT, "the analysis was run without VS_KEEP_GRIDS");
}

static vs_work work_of(vs_sampler *sampler, double progress_weight) {
    return (vs_work){sampler->engine->pool, &sampler->progress, progress_weight, NULL, "samples"};
}

vs_status vs_sampler_open(vs_sampler *sampler, uint64_t memory, vs_error *err) {
    const vs_result *result = sampler->result;
    pthread_mutex_init(&sampler->progress.lock, NULL);
    memory += 2 * sizeof(float) * VS_POINTS_AT_ONCE + vs_geometry_memory(result->structure) +
              2 * VS_DEVICE_FIELD_BYTES_PER_ATOM * result->structure->atoms.count;
    VS_TRY(vs_engine_reserve(sampler->engine, memory, memory, &sampler->granted, err));
    VS_TRY(vs_framework_init(&sampler->framework, result->structure, &result->radii, err));
    return vs_clearance_init(&sampler->field, &sampler->framework, work_of(sampler, 0), err);
}

void vs_sampler_close(vs_sampler *sampler) {
    vs_exact_regions_free(&sampler->exact);
    vs_clearance_free(&sampler->field);
    vs_framework_free(&sampler->framework);
    pthread_mutex_destroy(&sampler->progress.lock);
    if (sampler->granted) vs_engine_release(sampler->engine, sampler->granted);
}

static bool same_regions(const vs_regions *regions, const vs_result *result) {
    const vs_summary *summary = &result->summary;
    if (regions->channel_count != summary->channel_count ||
        regions->list.count != summary->channel_count + summary->pocket_count)
        return false;
    for (size_t i = 0; i < regions->list.count; i++) {
        vec3 centre;
        vs_reported_position(&regions->framework->reduced, regions->list.at[i].widest.centre,
                             centre.at);
        for (int k = 0; k < 3; k++)
            if (centre.at[k] != result->regions[i].centre[k]) return false;
    }
    return true;
}

static vs_status find_regions(vs_sampler *sampler, vs_error *err) {
    VS_TRY(vs_exact_regions_init(&sampler->exact, &sampler->field,
                                 sampler->result->summary.probe_radius, work_of(sampler, 0), err));
    if (same_regions(&sampler->exact.regions, sampler->result)) return VS_OK;
    return vs_self_check_failed(err, "the grid's regions are not those of the analysis");
}

typedef struct {
    const vs_sampler *sampler;
    const vs_sampling *grid;
    size_t first, count, rows_in_task;
    float *values;
} row_range;

static vec3 grid_coordinates(const row_range *b, size_t row, size_t along) {
    const vs_sampling *grid = b->grid;
    size_t layer = row / vs_points_along(grid, 1);
    vec3 at = vec(0, (double)(row % vs_points_along(grid, 1)), 0);
    at.at[grid->axis] = (double)along;
    at.at[2 - grid->axis] = (double)layer;
    for (int k = 0; k < 3; k++)
        if (grid->reversed[k]) at.at[k] = grid->shape[k] - at.at[k];
    return at;
}

static vec3 position_of(const row_range *b, size_t row, size_t along) {
    vec3 at = grid_coordinates(b, row, along);
    for (int k = 0; k < 3; k++) at.at[k] /= b->grid->shape[k];
    return vec_times(at, &b->sampler->framework.reduced.cell);
}

/* Takes each value from the nearest point of the analysis. */
static void copy_row(const row_range *b, size_t row, const float *kept, float *values) {
    const int *shape = b->sampler->result->summary.shape;
    for (size_t i = 0; i < vs_row_length(b->grid); i++) {
        vec3 at = grid_coordinates(b, row, i);
        size_t index = 0;
        for (int k = 2; k >= 0; k--)
            index = index * (size_t)shape[k] +
                    (size_t)(lrint(at.at[k] * shape[k] / b->grid->shape[k]) % shape[k]);
        values[i] = kept[index];
    }
}

/* Trilinear interpolation between the analysis's points, since the nearest point alone would give
 * stepped surfaces. It works on asinh of the energy, so that the steep walls do not swamp the
 * wells. An open point gets the region of its lowest neighbour. */
static float interpolate(const vs_result *result, vs_grid_kind kind, vec3 at) {
    const int *shape = result->summary.shape;
    double sum = 0, lowest = INFINITY;
    float region = 0;
    for (int corner = 0; corner < 8; corner++) {
        size_t index = 0;
        double weight = 1;
        for (int k = 2; k >= 0; k--) {
            int step = (int)at.at[k] + (corner >> k & 1);
            weight *= 1 - fabs(at.at[k] - step);
            index = index * (size_t)shape[k] + (size_t)(step % shape[k]);
        }
        float energy = result->energy_grid[index];
        if (weight == 0) continue;
        sum += weight * asinhf(energy / LINEAR_ENERGY_RANGE);
        if (energy < lowest) {
            lowest = energy;
            region = result->region_grid[index];
        }
    }
    double energy = LINEAR_ENERGY_RANGE * sinh(sum);
    if (kind == VS_GRID_ENERGY) return (float)energy;
    return energy < result->summary.energy->threshold ? region : 0;
}

static void interpolate_row(const row_range *b, size_t row, float *values) {
    const vs_result *result = b->sampler->result;
    for (size_t i = 0; i < vs_row_length(b->grid); i++) {
        vec3 at = grid_coordinates(b, row, i);
        for (int k = 0; k < 3; k++)
            at.at[k] = at.at[k] * result->summary.shape[k] / b->grid->shape[k];
        values[i] = interpolate(result, b->grid->kind, at);
    }
}

/* Turns a row of clearances into a hard sphere's regions. A segment between two open points cannot
 * cross an atom, inflated by the probe's radius, if it is shorter than their two tangents to that
 * atom together. The two points then share a region. Any other open point is located by an ascent.
 */
static vs_status label_row(const row_range *b, size_t row, vs_region_query *region_query,
                           float *values, vs_error *err) {
    const vs_regions *regions = &b->sampler->exact.regions;
    double step = vec_distance(position_of(b, row, 0), position_of(b, row, 1));
    double min_inflated_radius = regions->framework->smallest + regions->probe,
           last_tangent = -INFINITY;
    const double rounding =
        16 * FLT_EPSILON *
        (step * (double)vs_row_length(b->grid) + vec_length(regions->framework->reduced.size));
    for (size_t i = 0; i < vs_row_length(b->grid); i++) {
        vec3 point = position_of(b, row, i);
        double gap = values[i] - regions->probe - rounding;
        if (gap <= 0 && gap > -2 * rounding)
            gap = vs_clearance_at(&b->sampler->field, point) - regions->probe;
        double tangent = gap > 0 ? sqrt(gap * (gap + 2 * min_inflated_radius)) : -INFINITY;
        if (gap <= 0) {
            values[i] = 0;
        } else if (i > 0 && last_tangent + tangent > step) {
            values[i] = values[i - 1];
        } else {
            vs_periodic_node node;
            VS_TRY(vs_locate(region_query, point, &node, err));
            float index = (float)node.id, channels = (float)regions->channel_count;
            values[i] = index < channels ? index + 1 : channels - index - 1;
        }
        last_tangent = tangent;
    }
    return VS_OK;
}

static const float *kept_grid(const vs_result *result, vs_grid_kind kind) {
    if (kind == VS_GRID_FREE_ENERGY)
        return result->energy_grid + vs_grid_points(result->summary.shape);
    return (const float *const[]){NULL, result->energy_grid, result->region_grid,
                                  result->density_grid}[kind];
}

static vs_status sample_task(void *context, size_t task, vs_error *err) {
    const row_range *b = context;
    const vs_summary *summary = &b->sampler->result->summary;
    const float *kept = kept_grid(b->sampler->result, b->grid->kind);
    bool interpolates = kept && summary->energy &&
                        memcmp(summary->shape, b->grid->shape, sizeof summary->shape) != 0;
    vs_region_query region_query =
        kept ? (vs_region_query){0} : vs_region_query_for(&b->sampler->exact.regions);
    size_t end = VS_MIN((task + 1) * b->rows_in_task, b->count);
    vs_status status = VS_OK;
    for (size_t i = task * b->rows_in_task; i < end && !status; i++) {
        float *values = b->values + i * vs_row_length(b->grid);
        if (interpolates)
            interpolate_row(b, b->first + i, values);
        else if (kept)
            copy_row(b, b->first + i, kept, values);
        else
            status = label_row(b, b->first + i, &region_query, values, err);
    }
    vs_region_query_free(&region_query);
    return status;
}

typedef struct {
    vs_sampler *sampler;
    const vs_sampling *grid;
    vs_row_consumer *consume;
    void *context;
    size_t rows_at_once, done; /* a device that takes over from another goes on from there */
    float *values;
    vec3 *starts;
} sweep;

/* Without a field on a device, the rows come from the grid that the analysis kept. */
static vs_status sample_all(sweep *s, const vs_device_field *field, vs_error *err) {
    const size_t rows = vs_row_count(s->grid), length = vs_row_length(s->grid);
    for (row_range b = {s->sampler, s->grid, .rows_in_task = vs_ceil_div(POINTS_IN_TASK, length),
                                             .values = s->values};
         s->done < rows; s->done += b.count) {
        b.first = s->done;
        b.count = VS_MIN(s->rows_at_once, rows - s->done);
        vs_work work = work_of(s->sampler, (double)b.count / (double)rows);
        for (size_t i = 0; field && i < b.count; i++)
            s->starts[i] = position_of(&b, b.first + i, 0);
        if (field)
            VS_TRY(vs_clearance_rows(field, s->starts, b.count,
                                     vec_sub(position_of(&b, 0, 1), position_of(&b, 0, 0)), length,
                                     s->values, err));
        VS_TRY(s->grid->kind == VS_GRID_CLEARANCE
                   ? vs_work_advance(work, 1, err)
                   : vs_work_run(work, vs_ceil_div(b.count, b.rows_in_task), sample_task, &b, err));
        VS_TRY(s->consume(s->context, b.first, b.count, s->values, err));
    }
    return VS_OK;
}

static vs_status sample_on_device(void *context, vs_queue *queue, vs_error *err) {
    sweep *s = context;
    vs_flat_clearance flat;
    vs_status status =
        vs_flat_clearance_init(&flat, &s->sampler->field, s->sampler->engine->pool, err);
    const vs_device_field field =
        status ? (vs_device_field){0}
               : vs_upload_field(&flat, queue, vs_pore_kernels()->fill_blocks);
    vs_flat_clearance_free(&flat);
    return status ? status : sample_all(s, &field, err);
}

static vs_status sample_geometry(sweep *s, vs_error *err) {
    vs_sampler *sampler = s->sampler;
    if (s->grid->kind == VS_GRID_REGIONS && !sampler->exact.regions.network)
        VS_TRY(find_regions(sampler, err));
    const double points = (double)vs_row_count(s->grid) * (double)vs_row_length(s->grid);
    vs_kernel_job job = {VS_OPERATIONS_PER_CLEARANCE * points,
                         sizeof(float) * VS_POINTS_AT_ONCE +
                             VS_DEVICE_FIELD_BYTES_PER_ATOM * (double)sampler->framework.count,
                         vs_pass_pores_self_test, sample_on_device, s};
    /* The result is finished, so what is said of the devices goes to a blank one. */
    vs_result *blank = vs_new_array(vs_result, 1);
    if (!blank) return vs_no_memory(err);
    blank->threads = vs_pool_threads(sampler->engine->pool);
    vs_status status = vs_run_kernels(sampler->engine, &job, blank, &(double){0}, err);
    vs_result_free(blank);
    return status;
}

vs_status vs_sample_rows(vs_sampler *sampler, const vs_sampling *grid, vs_row_consumer *consume,
                         void *context, vs_error *err) {
    assert(grid->axis != 1);
    const size_t length = vs_row_length(grid),
                 rows = VS_MIN(VS_POINTS_AT_ONCE / VS_MAX(length, 16), vs_row_count(grid));
    sweep s = {sampler,
               grid,
               consume,
               context,
               rows,
               0,
               vs_new_array(float, rows *length),
               vs_new_array(vec3, rows)};
    vs_status status = !s.values || !s.starts                   ? vs_no_memory(err)
                       : kept_grid(sampler->result, grid->kind) ? sample_all(&s, NULL, err)
                                                                : sample_geometry(&s, err);
    free(s.values);
    free(s.starts);
    return status;
}

typedef struct {
    float *values;
    size_t row_length;
} array;

static vs_status store_rows(void *context, size_t first, size_t count, const float *values,
                            vs_error *err) {
    (void)err;
    const array *to = context;
    memcpy(to->values + first * to->row_length, values, count * to->row_length * sizeof *values);
    return VS_OK;
}

vs_status vs_sample_grid(vs_sampler *sampler, const vs_sampling *grid, float *values,
                         vs_error *err) {
    return vs_sample_rows(sampler, grid, store_rows, &(array){values, vs_row_length(grid)}, err);
}

#include "potential/ewald.h"

#include <complex.h>

#include "compute/host_prelude.h"
#include "math/fft.h"
#include "potential/kernels.h"

#define ORDER MESH_ORDER
#define MESH_STEP 0.22 /* times 1 / α */
/* A wave for which (πk/α)² is larger is damped by more than single precision can show. */
#define MAX_EXPONENT 24.0
#define POINTS_IN_TASK 4096
#define POINTS_IN_SLAB 65536 /* at least */

/* The mesh points that a place touches along one axis. */
typedef struct {
    size_t at[ORDER];
    double weights[ORDER], slopes[ORDER]; /* the second by the fractional coordinate */
} spline;

typedef struct {
    const vs_potential_plan *plan;
    int shape[3];
    /* Only the waves from 0 up to this along a are computed. The others are too weak, or, since the
     * charges are real, are their complex conjugates. */
    int waves;
    size_t slabs; /* across c, which threads share out */
    double complex *values;
    float *potential; /* their real parts, at the end */
} mesh;

static bool transforms_quickly(int size) {
    for (int factor = 2; factor <= 5; factor++)
        while (size % factor == 0) size /= factor;
    return size == 1;
}

static size_t shape_mesh(const vs_potential_plan *plan, int shape[3]) {
    const double *lengths = plan->model->structure->cell.parameters;
    size_t points = 1;
    for (int k = 0; k < 3; points *= (size_t)shape[k++])
        for (shape[k] = (int)ceil(lengths[k] * plan->alpha / MESH_STEP);
             !transforms_quickly(shape[k]);)
            shape[k]++;
    return points;
}

uint64_t vs_ewald_memory(const vs_potential_plan *plan) {
    int shape[3];
    return plan->model->charges
               ? shape_mesh(plan, shape) * (sizeof(double complex) + sizeof(float)) +
                     2 * vs_grid_points(plan->shape) * sizeof(float)
               : 0;
}

static spline spline_at(double fraction, int size) {
    double place = fraction * size, part = place - floor(place);
    spline s = {.weights = {1}};
    UNROLL
    for (int order = 2; order <= ORDER; order++) UNROLL
    for (int i = order - 1; i >= 0; i--) {
        const double before = i ? s.weights[i - 1] : 0;
        s.slopes[i] = (s.weights[i] - before) * size;
        s.weights[i] =
            ((part + i) * s.weights[i] + (order - part - i) * before) * (1.0 / (order - 1));
    }
    for (int i = 0, at = ((int)place + ORDER * size) % size; i < ORDER;
         i++, at = (at ? at : size) - 1)
        s.at[i] = (size_t)at;
    return s;
}

static size_t first_plane_of(const mesh *m, size_t slab) {
    return slab * (size_t)m->shape[2] / m->slabs;
}

/* A point gets its atoms' charges in the same order however many slabs there are. */
static vs_status spread_charges(void *context, size_t slab, vs_error *err) {
    (void)err;
    const mesh *m = context;
    const vs_interactions *model = m->plan->model;
    const size_t first = first_plane_of(m, slab), end = first_plane_of(m, slab + 1),
                 planes = (size_t)m->shape[2], in_plane = (size_t)m->shape[0] * (size_t)m->shape[1];
    /* A new page that is read before it is written is mapped twice, which halts all threads. */
    memset(m->values + first * in_plane, 0, (end - first) * in_plane * sizeof *m->values);
    for (size_t n = 0; n < model->structure->atoms.count; n++) {
        const vec3 position = model->structure->atoms.at[n].position;
        const size_t last = (size_t)(position.at[2] * m->shape[2]); /* of its planes */
        if ((last + planes - first) % planes >= end - first + ORDER - 1) continue;
        spline s[3];
        for (int k = 0; k < 3; k++) s[k] = spline_at(position.at[k], m->shape[k]);
        for (int k = 0; k < ORDER; k++) {
            if (s[2].at[k] < first || s[2].at[k] >= end) continue;
            for (int j = 0; j < ORDER; j++)
                for (int i = 0; i < ORDER; i++)
                    m->values[(s[2].at[k] * m->shape[1] + s[1].at[j]) * m->shape[0] + s[0].at[i]] +=
                        model->charges[n] * s[2].weights[k] * s[1].weights[j] * s[0].weights[i];
        }
    }
    return VS_OK;
}

/* The square of the factor by which a spline damps a plane wave. */
static double bspline_modulus(int k_index, int size) {
    spline s = spline_at(0, size);
    double sum = 0;
    for (int i = 0; i < ORDER; i++)
        sum += s.weights[i] * cos(2 * M_PI * k_index * (i - ORDER / 2.0) / size);
    return sum * sum;
}

static int signed_index(int k_index, int size) {
    return 2 * k_index > size ? k_index - size : k_index;
}

static vs_status apply_influence_function(void *context, size_t plane, vs_error *err) {
    const mesh *m = context;
    const vs_cell *cell = &m->plan->model->structure->cell;
    const int *n = m->shape, l = (int)plane;
    double alpha = m->plan->alpha, *along_a = vs_new_array(double, n[0]);
    if (!along_a) return vs_no_memory(err);
    /* A wave counts twice, for its conjugate too, unless it is its own. */
    for (int h = 0; h < m->waves; h++)
        along_a[h] = bspline_modulus(h, n[0]) / (h == 0 || 2 * h == n[0] ? 1 : 2);
    double complex *value = m->values + plane * (size_t)n[0] * (size_t)n[1];
    for (int k = 0; k < n[1]; k++) {
        double scale =
            VS_COULOMB * M_PI / cell->volume / bspline_modulus(k, n[1]) / bspline_modulus(l, n[2]);
        for (int h = 0; h < m->waves; h++, value++) {
            vec3 k_vector = vec(h, signed_index(k, n[1]), signed_index(l, n[2]));
            double square = 0;
            for (int axis = 0; axis < 3; axis++)
                square += pow(M_PI * vec_dot(cell->inverse.row[axis], k_vector), 2);
            /* The constant term takes away the mean of the short-range part. */
            *value *= scale / along_a[h] *
                      (square > 0 ? exp(-square / (alpha * alpha)) / square : -1 / (alpha * alpha));
        }
        for (int h = m->waves; h < n[0]; h++) *value++ = 0;
    }
    free(along_a);
    return VS_OK;
}

typedef struct {
    const mesh *m;
    bool forward;
    int axis;
    size_t lines, tasks;
} transform;

static vs_status transform_lines(void *context, size_t task, vs_error *err) {
    const transform *t = context;
    bool done = vs_transform_lines((double *)t->m->values, t->m->shape, t->axis, t->m->waves,
                                   task * t->lines / t->tasks, (task + 1) * t->lines / t->tasks,
                                   t->forward);
    return done ? VS_OK : vs_no_memory(err);
}

static vs_status transform_mesh(const mesh *m, bool forward, vs_pool *pool, vs_error *err) {
    for (int i = 0; i < 3; i++) {
        transform t = {m, forward, .axis = forward ? i : 2 - i};
        const size_t points =
            vs_grid_points((int[]){t.axis ? m->waves : m->shape[0], m->shape[1], m->shape[2]});
        t.tasks = vs_ceil_div(points, POINTS_IN_TASK);
        t.lines = points / (size_t)m->shape[t.axis];
        VS_TRY(vs_pool_run(pool, t.tasks, transform_lines, &t, err));
    }
    return VS_OK;
}

static vs_status keep_real_parts(void *context, size_t slab, vs_error *err) {
    (void)err;
    const mesh *m = context;
    const size_t in_plane = (size_t)m->shape[0] * (size_t)m->shape[1];
    for (size_t i = first_plane_of(m, slab) * in_plane,
                end = first_plane_of(m, slab + 1) * in_plane;
         i < end; i++)
        m->potential[i] = (float)creal(m->values[i]);
    return VS_OK;
}

static vs_status solve(mesh *m, vs_pool *pool, vs_error *err) {
    m->slabs = VS_MIN(vs_ceil_div(vs_grid_points(m->shape), POINTS_IN_SLAB), vs_pool_threads(pool));
    /* In any cell, the wave h along a has k of at least h / a. */
    const double most =
        m->plan->model->structure->cell.parameters[0] * m->plan->alpha * sqrt(MAX_EXPONENT) / M_PI;
    m->waves = 1 + VS_MIN((int)most, m->shape[0] / 2);
    VS_TRY(vs_pool_run(pool, m->slabs, spread_charges, m, err));
    VS_TRY(transform_mesh(m, true, pool, err));
    VS_TRY(vs_pool_run(pool, (size_t)m->shape[2], apply_influence_function, m, err));
    VS_TRY(transform_mesh(m, false, pool, err));
    return vs_pool_run(pool, m->slabs, keep_real_parts, m, err);
}

size_t vs_ewald_mesh_bytes(const vs_ewald_mesh *solved) {
    return solved->values ? vs_grid_points(solved->shape) * sizeof *solved->values : 0;
}

vs_status vs_ewald_mesh_copy(const vs_ewald_mesh *solved, vs_ewald_mesh *copy, vs_error *err) {
    size_t bytes = vs_ewald_mesh_bytes(solved);
    *copy = *solved;
    if (!bytes) return VS_OK;
    if (!(copy->values = malloc(bytes))) return vs_no_memory(err);
    memcpy(copy->values, solved->values, bytes);
    return VS_OK;
}

double vs_mesh_potential(const vs_ewald_mesh *solved, vec3 fractional, vec3 *gradient) {
    const int *n = solved->shape;
    spline s[3];
    for (int k = 0; k < 3; k++) s[k] = spline_at(fractional.at[k] - floor(fractional.at[k]), n[k]);
    double sum = 0;
    vec3 slopes = vec(0, 0, 0);
    for (int k = 0; k < ORDER; k++)
        for (int j = 0; j < ORDER; j++) {
            const float *row = solved->values + (s[2].at[k] * n[1] + s[1].at[j]) * n[0];
            double value = 0, slope = 0;
            for (int i = 0; i < ORDER; i++) value += row[s[0].at[i]] * s[0].weights[i];
            sum += value * s[1].weights[j] * s[2].weights[k];
            if (!gradient) continue;
            for (int i = 0; i < ORDER; i++) slope += row[s[0].at[i]] * s[0].slopes[i];
            slopes.x += slope * s[1].weights[j] * s[2].weights[k];
            slopes.y += value * s[1].slopes[j] * s[2].weights[k];
            slopes.z += value * s[1].weights[j] * s[2].slopes[k];
        }
    if (gradient) *gradient = slopes;
    return sum;
}

/* Those of each grid point along c, then along b and along a. */
static void fill_stencils(const mesh *m, mesh_stencil *next) {
    for (int axis = 2; axis >= 0; axis--) {
        for (int i = 0, points = m->plan->shape[axis]; i < points; i++, next++) {
            spline s = spline_at((double)i / points, m->shape[axis]);
            for (int k = 0; k < ORDER; k++) {
                next->at[k] = (int)s.at[k];
                next->weights[k] = (float)s.weights[k];
            }
        }
    }
}

/* Frees the mesh's buffer, and returns the grid's. */
static vs_buffer *interpolate(const mesh *m, vs_queue *queue, vs_buffer *stencils,
                              vs_buffer *values) {
    mesh_step step = {.to = {m->shape[0], m->shape[1], m->shape[2]}};
    for (step.axis = 2; step.axis >= 0; step.axis--) {
        step.from = m->shape[step.axis];
        step.to[step.axis] = m->plan->shape[step.axis];
        vs_buffer *finer = vs_buffer_new(queue, vs_grid_points(step.to) * sizeof(float));
        vs_launch(queue, vs_potential_kernels()->interpolate_mesh,
                  (size_t)step.to[1] * (size_t)step.to[2], 4.0 * ORDER * step.to[0], VS_VALUE(step),
                  VS_BUFFER(stencils), VS_BUFFER(values), VS_BUFFER(finer));
        vs_buffer_free(queue, values);
        values = finer;
        step.first_stencil += step.to[step.axis];
    }
    return values;
}

vs_status vs_long_range_potential(const vs_potential_plan *plan, vs_pool *pool, vs_queue *queue,
                                  vs_ewald_mesh *solved, vs_buffer **out, vs_error *err) {
    mesh m = {.plan = plan};
    size_t points = shape_mesh(plan, m.shape);
    size_t stencil_count = (size_t)plan->shape[0] + (size_t)plan->shape[1] + (size_t)plan->shape[2];
    m.values = vs_new_array(double complex, points);
    float *real = m.potential = vs_new_array(float, points);
    *solved = (vs_ewald_mesh){{m.shape[0], m.shape[1], m.shape[2]}, real};
    mesh_stencil *stencils = vs_new_array(mesh_stencil, stencil_count);
    vs_status status = m.values && real && stencils ? solve(&m, pool, err) : vs_no_memory(err);
    if (!status) {
        fill_stencils(&m, stencils);
        vs_buffer *on_device = vs_upload(queue, stencils, stencil_count * sizeof *stencils);
        *out = interpolate(&m, queue, on_device, vs_upload(queue, real, points * sizeof *real));
        vs_buffer_free(queue, on_device);
    }
    free(stencils);
    free(m.values);
    return status;
}

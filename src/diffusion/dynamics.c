#include "diffusion/dynamics.h"

#include "base/hash.h"
#include "math/random.h"
#include "math/symmetric.h"

#define SQUARE_SPEED (VS_GAS_CONSTANT / 10) /* kT/m in Å²/ps², at 1 K and 1 u */
#define STEP_LENGTH 0.05             /* Å that a site moves in a step, at its thermal speed */
#define STEPS_IN_THERMOSTAT_TIME 8   /* at least */
#define STEP_LENGTH_OF_MOLECULE 0.04 /* whose sites have smaller cores, and so steeper walls */
#define MAX_ENERGY_ERROR 0.1         /* kT */
#define SHORTENING 0.6
#define MAX_SHORTENINGS 6
#define LEAST_MOMENT 1e-4 /* of the largest, about the axis of a body that is not linear */
/* A launch must be short for a display's watchdog. */
#define SITE_STEPS_IN_LAUNCH 4096
#define OPERATIONS_PER_SITE 600.0
#define WALKERS_OF_THREAD 8

static triple triple_from(vec3 v) { return (triple){(float)v.x, (float)v.y, (float)v.z}; }

static vs_status weigh_body(const vs_body *body, double *mass, vec3 *centre, vs_error *err) {
    *mass = 0;
    *centre = vec(0, 0, 0);
    for (const vs_site *site = body->sites; site < body->sites + body->count; site++) {
        if (vs_mass_of_site(site) == 0 && site->epsilon > 0)
            return vs_fail(err, VS_ERR_ARGUMENT,
                           "diffusion needs the mass of the probe's atom %td; give it an "
                           "\"element\" or a \"mass\"",
                           site - body->sites + 1);
        *mass += vs_mass_of_site(site);
        *centre = vec_step(*centre, site->position, vs_mass_of_site(site));
    }
    if (*mass == 0) return vs_fail(err, VS_ERR_ARGUMENT, "diffusion needs the probe's mass");
    *centre = vec_scale(*centre, 1 / *mass);
    return VS_OK;
}

/* Sets the principal axes and the moments. `speed` is raised to that at which any site turns. */
static vs_status set_inertia(vs_dynamics *d, double *speed, vs_error *err) {
    const vs_body *body = d->plan.body;
    mat3 inertia = {0};
    for (const vs_site *site = body->sites; site < body->sites + body->count; site++) {
        const vec3 arm = vec_sub(site->position, d->centre);
        mat_add_scaled(&inertia, &VS_IDENTITY, vs_mass_of_site(site) * vec_square(arm));
        mat_add_square(&inertia, arm, -vs_mass_of_site(site));
    }
    vs_principal_axes found = vs_principal_axes_of(&inertia);
    if (d->system.shape == LINEAR_BODY) found.values.z = found.values.y = found.values.x;
    if (!(found.values.z > LEAST_MOMENT * found.values.x))
        return vs_fail(err, VS_ERR_ARGUMENT,
                       "the probe's masses give it no moment of inertia about one axis, so its "
                       "rotation cannot be simulated; give its outer atoms masses");
    d->principal = found.axes;
    vec3 inverse;
    for (int k = 0; k < 3; k++) {
        inverse.at[k] = SQUARE_SPEED * d->plan.temperature / found.values.at[k];
        for (const vs_site *site = body->sites; site < body->sites + body->count; site++)
            *speed = fmax(*speed, sqrt(inverse.at[k]) *
                                      vec_length(vec_cross(vec_sub(site->position, d->centre),
                                                           found.axes.row[k])));
    }
    d->system.inverse_moments = triple_from(inverse);
    return VS_OK;
}

vs_status vs_dynamics_init(vs_dynamics *d, const vs_dynamics_plan *plan, vs_error *err) {
    const vs_body *body = plan->body;
    const spline_layout layout = plan->layout;
    *d = (vs_dynamics){
        .plan = *plan, .per_step = mat_inverse(&plan->step), .principal = VS_IDENTITY};
    double mass;
    VS_TRY(weigh_body(body, &mass, &d->centre, err));
    double fastest = d->speed = sqrt(SQUARE_SPEED * plan->temperature / mass);
    walker_system *s = &d->system;
    *s = (walker_system){.layout = layout,
                         .sites = (int)body->count,
                         .shape = body->count == 1     ? ONE_SITE
                                  : vs_is_linear(body) ? LINEAR_BODY
                                                       : SOLID_BODY,
                         .inverse_mass = (float)(d->speed * d->speed),
                         .per_kelvin = (float)(1 / plan->temperature)};
    if (s->shape != ONE_SITE) VS_TRY(set_inertia(d, &fastest, err));
    d->time_step = fmin((s->shape == ONE_SITE ? STEP_LENGTH : STEP_LENGTH_OF_MOLECULE) / fastest,
                        plan->thermostat_time / STEPS_IN_THERMOSTAT_TIME);
    s->reference = triple_from(vs_along_axes(vec_scale(d->centre, -1), &d->principal));
    for (int k = 0; k < 3; k++) s->to_steps[k] = triple_from(d->per_step.row[k]);
    const size_t in_spline = (size_t)layout.nc * (size_t)layout.nb * (size_t)layout.row_length;
    for (size_t i = 0; i < body->count; i++) {
        const size_t kind = plan->kind_of_site[i];
        if ((kind + 1) * in_spline > UINT32_MAX)
            return vs_fail(err, VS_ERR_MEMORY,
                           "the sites' grids have too many points together; use a wider spacing");
        const vec3 arm = vec_sub(body->sites[i].position, d->centre);
        d->sites[i] =
            (walker_site){triple_from(vs_along_axes(arm, &d->principal)),
                          (uint32_t)(kind * in_spline + (size_t)layout.halo), plan->scales[kind]};
    }
    return VS_OK;
}

uint64_t vs_substream(uint64_t stream, uint64_t index) {
    return vs_hash_bytes(&index, sizeof index, stream);
}

uint64_t vs_new_stream(vs_dynamics *d) { return vs_substream(d->plan.seed, d->streams++); }

/* Of the four multiples of the quaternion that the matrix gives, the longest is the most exact. */
static void set_quaternion(const mat3 *m, float quaternion[4]) {
    const vec3 x = m->row[0], y = m->row[1], z = m->row[2];
    const double products[4][4] = {{1 + x.x + y.y + z.z, y.z - z.y, z.x - x.z, x.y - y.x},
                                   {y.z - z.y, 1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z},
                                   {z.x - x.z, x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y},
                                   {x.y - y.x, z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z}};
    int best = 0;
    for (int k = 1; k < 4; k++) best = products[k][k] > products[best][best] ? k : best;
    for (int k = 0; k < 4; k++)
        quaternion[k] = (float)(products[best][k] / (2 * sqrt(products[best][best])));
}

vs_configuration vs_recorded_configuration(const vs_dynamics *d, const walker_record *record) {
    const float *q = record->quaternion;
    const vec3 axis = vec(q[1], q[2], q[3]);
    vs_configuration at = {.position = vs_recorded_position(d, record)};
    for (int k = 0; k < 3; k++) {
        const vec3 own = mat_column(&d->principal, k), twice = vec_scale(vec_cross(axis, own), 2);
        at.rotation.row[k] = vec_add(vec_step(own, twice, q[0]), vec_cross(axis, twice));
    }
    return at;
}

static walker walker_from(const vs_dynamics *d, const vs_walker_start *start) {
    const walker_system *s = &d->system;
    const uint64_t stream = vs_substream(start->stream, start->is_reversed);
    const double sign = start->is_reversed ? -1 : 1;
    const vec3 centre = vec_add(start->position, vec_times(d->centre, &start->rotation));
    const mat3 axes = vs_rotation_then(&d->principal, &start->rotation);
    const vec3 inverse = vec(s->inverse_moments.x, s->inverse_moments.y, s->inverse_moments.z);
    vec3 momentum, spin = vec(0, 0, 0);
    uint64_t state = start->stream;
    for (int k = 0; k < 3; k++) momentum.at[k] = sign * vs_random_normal(&state) / d->speed;
    for (int k = 0; k < (s->shape == SOLID_BODY ? 3 : s->shape == LINEAR_BODY ? 2 : 0); k++)
        spin.at[k] = sign * vs_random_normal(&state) / sqrt(inverse.at[k]);
    walker w = {.place = triple_from(vec_times(centre, &d->per_step)),
                .momentum = triple_from(momentum),
                .spin = triple_from(spin),
                .steps_to_record = VS_MAX((int)rint(start->lead * s->stride), 1),
                .stream = {(uint32_t)stream, (uint32_t)(stream >> 32)}};
    set_quaternion(&axes, w.quaternion);
    return w;
}

/* With this mean for the exponential, a free particle gets exactly kT/m times the thermostat's
 * time for its coefficient, whatever the step. */
static void set_times(vs_dynamics *d, vs_walker_run *walk) {
    walker_system *s = &d->system;
    s->time_step = (float)d->time_step;
    s->steps_to_collision =
        (float)fmin(0.5 / atanh(d->time_step / (2 * d->plan.thermostat_time)), 1e30);
    s->stride = (int)fmax(rint(walk->interval / d->time_step), 1);
    s->records = walk->records;
    walk->interval = s->stride * d->time_step;
}

static vs_status launch_all(vs_dynamics *d, const vs_walker_run *walk, vs_buffer *walkers,
                            vs_buffer *records, vs_error *err) {
    vs_queue *queue = d->plan.queue;
    const walker_system *s = &d->system;
    const int in_group =
        vs_queue_device(queue)->device->type == VS_CPU ? WALKERS_OF_THREAD : MAX_WALKERS_IN_GROUP;
    vs_buffer *system = vs_upload(queue, s, sizeof *s);
    vs_buffer *sites = vs_upload(queue, d->sites, (size_t)s->sites * sizeof *d->sites);
    const int64_t total = (int64_t)s->stride * s->records;
    for (int64_t done = 0; done < total;) {
        const int steps = (int)VS_MIN(total - done, SITE_STEPS_IN_LAUNCH / s->sites);
        vs_launch(queue, vs_walking_kernel(s->shape), walk->count / (size_t)in_group,
                  OPERATIONS_PER_SITE * s->sites * steps * in_group, VS_VALUE(in_group),
                  VS_VALUE(steps), VS_BUFFER(system), VS_BUFFER(sites), VS_BUFFER(d->plan.values),
                  VS_BUFFER(walk->map.starts), VS_BUFFER(walk->map.listed),
                  VS_BUFFER(walk->map.windows), VS_BUFFER(walkers), VS_BUFFER(records));
        VS_TRY(vs_queue_finish(queue, err));
        VS_TRY(vs_work_advance(d->plan.work, walk->share * steps / (double)total, err));
        done += steps;
    }
    vs_buffer_free(queue, system);
    vs_buffer_free(queue, sites);
    d->steps += (uint64_t)total * walk->count;
    return VS_OK;
}

static vs_status run_once(vs_dynamics *d, vs_walker_run *walk, walker_record *records,
                          vs_error *err) {
    vs_queue *queue = d->plan.queue;
    set_times(d, walk);
    walker *walkers = vs_new_array(walker, walk->count);
    if (!walkers) return vs_no_memory(err);
    for (size_t i = 0; i < walk->count; i++) walkers[i] = walker_from(d, &walk->starts[i]);
    const size_t count = walk->count * (size_t)walk->records;
    vs_buffer *of_walkers = vs_upload(queue, walkers, walk->count * sizeof *walkers);
    vs_buffer *of_records = vs_buffer_new(queue, count * sizeof *records);
    free(walkers);
    VS_TRY(launch_all(d, walk, of_walkers, of_records, err));
    const void *copy = vs_download(queue, of_records, count * sizeof *records);
    VS_TRY(vs_queue_finish(queue, err));
    memcpy(records, copy, count * sizeof *records);
    vs_download_free(queue, copy);
    vs_buffer_free(queue, of_records);
    vs_buffer_free(queue, of_walkers);
    double sum = 0;
    for (size_t i = 0; i < count; i++) sum += pow(records[i].energy_error, 2);
    d->energy_error = sqrt(sum / (double)count);
    return VS_OK;
}

vs_status vs_run_walkers(vs_dynamics *d, vs_walker_run *walk, walker_record *records,
                         vs_error *err) {
    for (int attempt = 0; attempt <= MAX_SHORTENINGS; attempt++) {
        VS_TRY(run_once(d, walk, records, err));
        if (d->energy_error <= MAX_ENERGY_ERROR) return VS_OK;
        d->time_step *= SHORTENING;
        walk->share = 0;
    }
    return vs_fail(
        err, VS_ERR_INPUT,
        "the guest's energy is not conserved even with steps of %.2g fs; check the force "
        "field's units, and that every charged site is shielded by a repulsion",
        1000 * d->time_step / SHORTENING);
}

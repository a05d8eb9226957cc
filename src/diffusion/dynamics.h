/* The host's side of cl/walkers.cl: a guest's masses and time step, and runs of its walkers. Times
 * are in ps, and positions are Cartesian in the reduced cell. */
#ifndef VS_DIFFUSION_DYNAMICS_H
#define VS_DIFFUSION_DYNAMICS_H

#include "base/work.h"
#include "diffusion/kernels.h"
#include "model/body.h"

typedef struct {
    const vs_body *body;
    const size_t *kind_of_site;
    spline_layout layout;
    vs_buffer *values;   /* the splines of the kinds of site, in the queue */
    const float *scales; /* of each kind */
    mat3 step;           /* from grid steps to Cartesian */
    double temperature;
    double thermostat_time; /* INFINITY for no thermostat */
    uint64_t seed;
    vs_queue *queue;
    vs_work work;
} vs_dynamics_plan;

typedef struct {
    vs_dynamics_plan plan;
    walker_system system;
    walker_site sites[VS_MAX_SITES];
    mat3 per_step, principal; /* the second has the principal axes along the body's own */
    vec3 centre;              /* of mass, along the body's axes */
    double speed;             /* √(kT/m), in Å/ps */
    double time_step;
    double energy_error; /* kT; the root mean square in the last run */
    uint64_t steps;      /* so far, of all walkers */
    uint64_t streams;    /* handed out so far */
} vs_dynamics;

/* Fails if the guest's masses are not known. */
vs_status vs_dynamics_init(vs_dynamics *dynamics, const vs_dynamics_plan *plan, vs_error *err);

/* A state for vs_next_random(), from the seed, that no earlier call gave. The states that follow
 * from it by vs_substream() are as good. */
uint64_t vs_new_stream(vs_dynamics *dynamics);
uint64_t vs_substream(uint64_t stream, uint64_t index);

typedef struct {
    vec3 position;
    mat3 rotation;
    uint64_t stream;  /* for its momenta and collisions */
    bool is_reversed; /* it has the opposite momenta, and so shows the other's past */
    double lead;      /* the time to its first record, as a share of the interval */
} vs_walker_start;

/* As window_map in walkers.cl. */
typedef struct {
    vs_buffer *starts, *listed, *windows;
} vs_window_buffers;

typedef struct {
    const vs_walker_start *starts;
    size_t count; /* a multiple of MAX_WALKERS_IN_GROUP */
    double interval;
    int records;
    vs_window_buffers map; /* zeroed for none */
    double share;          /* of the progress */
} vs_walker_run;

/* Fills `records`, walker by walker. If the walkers did not keep their energy, the time step is
 * shortened for good, and they are run again. The interval becomes a whole number of steps. */
vs_status vs_run_walkers(vs_dynamics *dynamics, vs_walker_run *walk, walker_record *records,
                         vs_error *err);

static inline vec3 vs_recorded_position(const vs_dynamics *d, const walker_record *record) {
    return vec_times(vec(record->place.x, record->place.y, record->place.z), &d->plan.step);
}

vs_configuration vs_recorded_configuration(const vs_dynamics *d, const walker_record *record);

vs_status vs_pass_dynamics_self_test(vs_device_context *device, vs_error *err);

#endif

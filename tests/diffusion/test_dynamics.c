/* Molecular dynamics in made-up potentials, against closed forms. A bound of 4 standard errors is
 * missed once in a few thousand seeds. */
#include "diffusion/displacements.h"

#include "compute/devices.h"
#include "math/random.h"
#include "support/grid_support.h"

#define KELVIN 300.0
#define EDGE 6.0
#define POINTS 48
#define MASS 40.0
#define SQUARE_SPEED (0.83144626 * KELVIN / MASS) /* Å²/ps² */

static double flat(vec3 position) { return 0 * position.x; }
static double washboard(vec3 position) { return KELVIN * cos(2 * M_PI * position.x); }

static double egg_box(vec3 at) {
    return KELVIN *
           (2 * cos(2 * M_PI * at.x) + cos(2 * M_PI * (at.y + at.x)) + sin(4 * M_PI * at.z));
}

/* Wells 60 kT deep. */
static double cages(vec3 at) {
    return 30 * KELVIN * (3 - cos(2 * M_PI * at.x) - cos(2 * M_PI * at.y) - cos(2 * M_PI * at.z));
}

static const vs_body atom = {.count = 1, .sites = {{.mass = MASS}}};
static const vs_body rod = {
    .count = 2, .sites = {{.position.z = -0.5, .mass = 12}, {.position.z = 0.7, .mass = 28}}};
static const vs_body triangle = {.count = 3,
                                 .axial_radius = 1,
                                 .sites = {{.position.x = 1.2, .mass = 4},
                                           {.position = {{-0.3, 0.8, 0.2}}, .mass = 12},
                                           {.position.z = -0.9, .mass = 24}}};

typedef struct {
    vs_device_context *open;
    vs_dynamics dynamics;
    potential *energy;
} setup;

static setup set_up(const vs_device *device, const vs_body *body, potential *energy, double time) {
    static const size_t kinds[3];
    static const float scale = MIN_SCALE;
    const double step = EDGE / POINTS;
    vs_dynamics_plan plan = {body,
                             kinds,
                             .scales = &scale,
                             .step = {{vec(step, 0, 0), vec(0, step, 0), vec(0, 0, step)}},
                             .temperature = KELVIN,
                             .thermostat_time = time};
    setup s = {open_for_test(device, ""), .energy = energy};
    MUST(vs_pool_new(1, &plan.work.pool, &err));
    MUST(vs_queue_open(s.open, NULL, &plan.queue, &err));
    float *values = made_up_spline(POINTS, energy, &plan.layout);
    plan.values = vs_upload(plan.queue, values,
                            sizeof *values * POINTS * POINTS * (size_t)plan.layout.row_length);
    free(values);
    MUST(vs_dynamics_init(&s.dynamics, &plan, &err));
    return s;
}

static void tear_down(setup *s) {
    vs_queue_close(s->dynamics.plan.queue);
    vs_pool_free(s->dynamics.plan.work.pool);
    vs_device_context_free(s->open);
}

/* By rejection, for one site. No potential here is under −4 kT. */
static vs_walker_start draw(const void *context, uint64_t stream, mat3 *span) {
    const setup *s = context;
    vec3 at;
    do
        for (int k = 0; k < 3; k++) at.at[k] = vs_next_random(&stream);
    while (vs_next_random(&stream) >
           exp(-s->energy(at) / KELVIN - (s->energy == egg_box ? 4 : s->energy == washboard)));
    *span = VS_IDENTITY;
    return (vs_walker_start){vec_scale(at, EDGE),
                             vs_rotation_about(vs_random_direction(&stream), 2),
                             vs_substream(stream, 0), .lead = 1};
}

static vs_diffusion_estimate measure(setup *s, double rattling, double precision, int *resolved) {
    const double time = s->dynamics.plan.thermostat_time;
    vs_displacement_plan plan = {&s->dynamics,
                                 draw,
                                 s,
                                 3,
                                 .least_lag = 7 * time,
                                 .precision = precision,
                                 .most_steps = 4e7,
                                 .most_steps_of_walker = 2e4};
    mat_add_scaled(&plan.expected, &VS_IDENTITY, SQUARE_SPEED * time);
    mat_add_scaled(&plan.rattling, &VS_IDENTITY, rattling);
    vs_diffusion_estimate estimate;
    MUST(vs_measure_displacements(&plan, &estimate, resolved, &err));
    return estimate;
}

static void expect_along(const vs_diffusion_estimate *e, int axis, double wanted, double share) {
    mat3 along = {0};
    along.row[axis].at[axis] = 1;
    EXPECT_NEAR(vs_mean_tensor(&e->blocks).row[axis].at[axis], wanted,
                4 * vs_error_of_tensor(&e->blocks, &along) + share * wanted);
}

/* D = kT τ / m. The slope at 3.5 to 7 τ falls short of that by 0.8 %. */
static void expect_free_particle(const vs_device *device, double precision) {
    setup s = set_up(device, &atom, flat, 0.5);
    int resolved;
    const vs_diffusion_estimate e = measure(&s, 0, precision, &resolved);
    cr_expect(e.converged && resolved == 3);
    for (int axis = 0; axis < 3; axis++) expect_along(&e, axis, SQUARE_SPEED * 0.5, 0.008);
    tear_down(&s);
}

Test(dynamics, a_free_atom_on_the_host) { expect_free_particle(vs_host_device(), 0.02); }
Test(dynamics, a_free_atom_on_a_device) { expect_free_particle(need_compiling_device(), 0.05); }

/* Under strong friction, D = D₀ / (⟨exp(U)⟩ ⟨exp(−U)⟩) (Lifson and Jackson 1962), which for cos x
 * is D₀ / I₀(1)². The free path is a tenth of a radian, and the correction of the order of its
 * square. */
Test(dynamics, a_washboard_under_strong_friction) {
    const double time = 0.04, bessel = 1.2660659;
    setup s = set_up(vs_host_device(), &atom, washboard, time);
    int resolved;
    const vs_diffusion_estimate e = measure(&s, 0.3, 0.035, &resolved);
    cr_expect(e.converged);
    expect_along(&e, 0, SQUARE_SPEED * time / (bessel * bessel), 0.02);
    expect_along(&e, 1, SQUARE_SPEED * time, 0);
    cr_expect_lt(vs_mean_tensor(&e.blocks).row[0].x, 0.85 * SQUARE_SPEED * time);
    tear_down(&s);
}

Test(dynamics, rattling_in_a_cage_is_never_diffusion) {
    setup s = set_up(vs_host_device(), &atom, cages, 1);
    int resolved;
    cr_expect_not(measure(&s, 0.03, 0.1, &resolved).converged);
    cr_expect_eq(resolved, 0);
    tear_down(&s);
}

static double energy_error_after(setup *s, double step, double time) {
    vs_walker_start starts[MAX_WALKERS_IN_GROUP];
    walker_record records[MAX_WALKERS_IN_GROUP];
    for (uint64_t i = 0; i < VS_COUNT(starts); i++)
        starts[i] = draw(s, vs_substream(1, i), &(mat3){0});
    s->dynamics.time_step = step;
    MUST(vs_run_walkers(&s->dynamics,
                        &(vs_walker_run){starts, VS_COUNT(starts), time, .records = 1}, records,
                        &err));
    cr_expect_eq(s->dynamics.time_step, step);
    return s->dynamics.energy_error;
}

/* A symplectic integrator's error does not grow with time, and falls fourfold at half the step. A
 * wrong force or torque would leave one that does neither. */
static void expect_conservation(const vs_device *device) {
    for (const vs_body *const *body = (const vs_body *const[]){&atom, &rod, &triangle, NULL}; *body;
         body++) {
        setup s = set_up(device, *body, egg_box, INFINITY);
        const double step = s.dynamics.time_step, early = energy_error_after(&s, step, 2);
        cr_expect_lt(early, 0.03);
        cr_expect_lt(energy_error_after(&s, step, 30), 2 * early);
        cr_expect_lt(energy_error_after(&s, step / 2, 2), 0.4 * early);
        tear_down(&s);
    }
}

Test(dynamics, energy_is_kept_without_the_thermostat_on_the_host) {
    expect_conservation(vs_host_device());
}
Test(dynamics, energy_is_kept_without_the_thermostat_on_a_device) {
    expect_conservation(need_compiling_device());
}

/* Many collisions come before the record, and each would hide what went wrong before it. */
Test(dynamics, a_step_that_is_too_long_is_shortened) {
    setup s = set_up(vs_host_device(), &atom, cages, 1);
    vs_walker_start starts[MAX_WALKERS_IN_GROUP];
    walker_record records[MAX_WALKERS_IN_GROUP];
    for (uint64_t i = 0; i < VS_COUNT(starts); i++)
        starts[i] = (vs_walker_start){.rotation = VS_IDENTITY, .stream = i, .lead = 1};
    s.dynamics.time_step = 0.2; /* the wells' period is 0.44 ps, so this is unstable */
    MUST(vs_run_walkers(&s.dynamics, &(vs_walker_run){starts, VS_COUNT(starts), 20, .records = 1},
                        records, &err));
    cr_expect_lt(s.dynamics.time_step, 0.05);
    cr_expect_lt(s.dynamics.energy_error, 0.1);
    tear_down(&s);
}

/* After a short time t, a free body has turned by an angle whose mean square is t² Σ kT / I, and
 * its centre of mass has moved by one of 3 t² kT / m. The thermostat has given it those momenta. */
Test(dynamics, a_free_rod_has_the_thermal_speeds) {
    enum { WALKERS = 2048, RECORDS = 100 };
    setup s = set_up(vs_host_device(), &rod, flat, 1);
    vs_walker_start *starts = calloc(WALKERS, sizeof *starts);
    walker_record *records = calloc((size_t)WALKERS * RECORDS, sizeof *records);
    for (uint64_t i = 0; i < WALKERS; i++) starts[i] = draw(&s, vs_substream(2, i), &(mat3){0});
    vs_walker_run walk = {starts, WALKERS, 0.03, .records = RECORDS};
    MUST(vs_run_walkers(&s.dynamics, &walk, records, &err));
    double turned = 0, moved = 0;
    for (const walker_record *last = records + RECORDS - 1; last < records + WALKERS * RECORDS;
         last += RECORDS) {
        const vs_configuration a = vs_recorded_configuration(&s.dynamics, last - 1),
                               b = vs_recorded_configuration(&s.dynamics, last);
        const vec3 turn = vec_sub(b.rotation.row[2], a.rotation.row[2]);
        turned += vec_square(turn) / WALKERS;
        moved += vec_square(vec_step(vec_sub(b.position, a.position), turn, 0.34)) / WALKERS;
    }
    const double square = SQUARE_SPEED * walk.interval * walk.interval,
                 moment = 12 * 28 / MASS * 1.2 * 1.2;
    const double slack = 4 / sqrt(WALKERS) + 0.02; /* a collision may come within the interval */
    EXPECT_NEAR(turned / (2 * square * MASS / moment), 1, slack);
    EXPECT_NEAR(moved / (3 * square), 1, slack);
    free(starts);
    free(records);
    tear_down(&s);
}

Test(dynamics, passes_its_self_test) {
    vs_device_context *open = open_for_test(need_compiling_device(), "");
    MUST(vs_pass_dynamics_self_test(open, &err));
    vs_device_context_free(open);
}

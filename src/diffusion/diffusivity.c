#include "diffusion/diffusivity.h"

#include "diffusion/boltzmann_starts.h"
#include "diffusion/displacements.h"
#include "diffusion/transition_states.h"

/* Under strong friction, a guest needs time to creep this far, in Å, and crosses a border less
 * often by the ratio of its free path to the second length. */
#define CREEPING_LENGTH 5.0
#define BORDER_WIDTH 1.0
/* These are in units of the time in which a guest forgets how it came. */
#define LEAST_LAG 7.0
#define QUICK_EXCHANGE 0.5
/* Limits at the usual precision. Past the first two, shots are cheaper than dynamics. */
#define STEPS_OF_DYNAMICS 4e7
#define STEPS_OF_WALKER 1.5e5
#define STEPS_OF_SHOTS 1.2e8
#define STEPS_OF_SLOW_DIRECTIONS 1.5e7
#define PATIENCE 200.0 /* times as many, where dynamics is asked for */
#define WALKERS_THAT_MOVE 20.0

typedef struct {
    const vs_diffusivity_plan *plan;
    vs_measured_diffusion *out;
    vs_dynamics dynamics;
    double memory; /* ps in which a guest forgets how it came */
    double effort; /* by which the limits grow at a finer precision */
} measurement;

static vs_walker_start draw_in_channel(const void *context, uint64_t stream, mat3 *span) {
    const vs_boltzmann_starts *starts = context;
    uint32_t component;
    const vs_walker_start start = vs_draw_start(starts, stream, &component);
    *span = vs_span_of_cycles(starts->weights.land->layout.reduced,
                              &starts->weights.flood->components.at[component].cycles);
    return start;
}

/* A few guests in a fast channel may carry all the transport, while the rest sit in deep wells. Too
 * few walkers would miss them and never know. This is the relative variance that they cause. */
static vs_status spread_of_mobility(const vs_site_network *n, double *spread, vs_error *err) {
    double *parts = vs_new_array(double, n->sites.count);
    if (!parts) return vs_no_memory(err);
    for (const vs_hop *hop = n->hops.at; hop < n->hops.at + n->hops.count; hop++) {
        const double part = hop->flux * mat_along(&n->span, vs_harmonic_vector(hop, n->moves));
        parts[n->sites.at[hop->from].population > n->sites.at[hop->to].population ? hop->from
                                                                                  : hop->to] +=
            part / mat_trace(&n->tensor);
    }
    *spread = 0;
    for (size_t i = 0; i < n->sites.count; i++)
        if (parts[i] > 0) *spread += parts[i] * parts[i] / n->sites.at[i].population;
    free(parts);
    return VS_OK;
}

static vs_status try_dynamics(measurement *m, vs_error *err) {
    const vs_diffusivity_plan *given = m->plan;
    const vs_site_network *n = &m->out->network;
    const double patience = given->method == VS_METHOD_MD ? PATIENCE : 1;
    vs_boltzmann_starts starts = {.weights = {.land = given->graph->land,
                                              .flood = given->flood,
                                              .queue = given->queue,
                                              .work = vs_work_share(given->work, "starts", 0)}};
    starts.weights.work.trace = NULL;
    double spread;
    VS_TRY(spread_of_mobility(n, &spread, err));
    const vs_displacement_plan plan = {&m->dynamics,
                                       draw_in_channel,
                                       &starts,
                                       n->dimensions,
                                       n->tensor,
                                       n->rattling,
                                       LEAST_LAG * m->memory,
                                       WALKERS_THAT_MOVE * spread,
                                       given->precision,
                                       STEPS_OF_DYNAMICS * patience * m->effort *
                                           sqrt(sqrt(m->effort)),
                                       STEPS_OF_WALKER * patience * sqrt(sqrt(m->effort))};
    if (given->method == VS_METHOD_TST ||
        (given->method == VS_METHOD_AUTO && !vs_dynamics_would_finish(&plan)))
        return VS_OK;
    vs_status status = vs_boltzmann_starts_init(&starts, given->sums->of_components, err);
    if (!status)
        status = vs_measure_displacements(&plan, &m->out->estimate, &m->out->by_dynamics, err);
    vs_boltzmann_starts_free(&starts);
    return status;
}

/* The slow directions are taken from the shots, and dynamics keeps those at right angles. */
static void add_slow_directions(vs_measured_diffusion *out, const vs_tensor_blocks *of_shots) {
    const mat3 mean = vs_mean_tensor(of_shots);
    const vs_principal_axes p = vs_principal_axes_of(&mean);
    const mat3 fast = vs_projection_onto(&p, 0, out->by_dynamics),
               slow = vs_projection_onto(&p, out->by_dynamics, 3);
    for (int i = 0; i < VS_BLOCKS; i++) {
        mat3 *block = &out->estimate.blocks.at[i];
        const mat3 more = mat_transformed(&of_shots->at[i], &slow);
        *block = mat_transformed(block, &fast);
        mat_add_scaled(block, &more, 1);
    }
}

static vs_status shoot(measurement *m, vs_error *err) {
    const vs_adsorption_sums *sums = m->plan->sums;
    vs_measured_diffusion *out = m->out;
    vs_shots shots = {.dynamics = &m->dynamics,
                      .network = &out->network,
                      .channel_weight =
                          sums->of_channels.weight * exp(-sums->correction.log_factor),
                      .interval = m->memory * sqrt(sqrt(m->effort))};
    const vs_shooting_goal goal = {
        out->by_dynamics, m->plan->precision,
        m->effort * sqrt(sqrt(m->effort)) *
            (out->by_dynamics ? STEPS_OF_SLOW_DIRECTIONS : STEPS_OF_SHOTS)};
    vs_diffusion_estimate estimate;
    vs_status status = vs_shots_init(&shots, err);
    if (!status) status = vs_measure_transitions(&shots, goal, &estimate, err);
    vs_shots_free(&shots);
    VS_TRY(status);
    out->rough_direction = out->by_dynamics && !estimate.converged;
    if (out->by_dynamics)
        add_slow_directions(out, &estimate.blocks);
    else
        out->estimate = estimate;
    return VS_OK;
}

vs_status vs_measure_diffusion(const vs_diffusivity_plan *plan, vs_measured_diffusion *out,
                               vs_error *err) {
    const vs_landscape *land = plan->graph->land;
    const vs_site_potentials *potentials = land->potentials;
    const double time = plan->thermostat_time;
    *out = (vs_measured_diffusion){0};
    measurement m = {plan, out, .effort = pow(fmax(VS_USUAL_PRECISION / plan->precision, 1), 2)};
    const vs_dynamics_plan of_dynamics = {&land->layout.poses->body,
                                          potentials->grid->plan.model->kind_of_site,
                                          potentials->layout,
                                          potentials->values_on_device,
                                          potentials->scales,
                                          land->layout.step,
                                          land->temperature,
                                          time,
                                          plan->seed,
                                          plan->queue,
                                          plan->work};
    VS_TRY(vs_dynamics_init(&m.dynamics, &of_dynamics, err));
    const double speed = m.dynamics.speed, free_path = speed * time;
    m.memory = time + pow(CREEPING_LENGTH, 2) / (2 * speed * free_path);
    VS_TRY(vs_site_network_init(&out->network, plan->graph,
                                speed / sqrt(2 * M_PI) * free_path / (free_path + BORDER_WIDTH),
                                QUICK_EXCHANGE * m.memory, err));
    if (!(mat_trace(&out->network.tensor) > 0))
        return vs_self_check_failed(err, "the channels' sites form no path through the crystal");
    VS_TRY(try_dynamics(&m, err));
    if (out->by_dynamics < out->network.dimensions) VS_TRY(shoot(&m, err));
    out->time_step = m.dynamics.time_step;
    out->energy_error = m.dynamics.energy_error;
    out->steps = m.dynamics.steps;
    return VS_OK;
}

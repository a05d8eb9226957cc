#include "diffusion/transition_states.h"

#define FIRST_IN_BLOCK 12
#define MOST_IN_BLOCK 512
#define LARGEST_GROWTH 2.0 /* a round has at most this many times the shots before it */
#define LEAST_GROWTH 0.3
#define SPARE 1.2
#define LEAST_REACTIVE 40.0
/* Until it has more shots than this, a window is mostly taken to have the grid's flux, of which
 * this share does not turn back. */
#define SHOTS_OF_GRID 2.0
#define TRANSMISSION 0.3
#define LEAST_DIRECTION                                                                            \
    0.1                    /* each principal direction counts as at least this share of the trace */
#define SHARE_OF_ROUND 0.3 /* of the progress that is left */

/* How a round's shots are shared: by each window's part in the tensor as measured, and as the grid
 * has it; by the root of the first, which favours the lesser ones; and evenly. */
#define BY_MEASURED 0.45
#define BY_GRID 0.2
#define BY_ROOT 0.3
#define EVENLY 0.05

typedef struct {
    vs_shots *shots;
    const vs_site_network *network;
    vs_shooting_goal goal;
    vs_hop *hops; /* of the windows, with the best fluxes so far */
    vec3 *moves;
    double *parts, *shares;
    mat3 without[VS_BLOCKS + 1]; /* the tensor from all blocks but one, and from all */
    vs_diffusion_estimate *estimate;
} shooting;

/* Sets each window's part in the directions that count. They add up to 1, or are all 0. */
static vs_status weigh_windows(const shooting *s, const vs_hop *hops, vs_error *err) {
    const size_t windows = s->network->windows.count;
    VS_TRY(vs_solve_hops(hops, windows, s->network->sites.count, s->moves, err));
    mat3 tensor = vs_tensor_of_hops(hops, windows, s->moves), metric = {0};
    tensor = mat_transformed(&tensor, &s->network->span);
    const vs_principal_axes p = vs_principal_axes_of(&tensor);
    const double fastest = p.values.at[s->goal.known];
    for (int k = s->goal.known; k < s->network->dimensions && p.values.at[k] > 0; k++)
        mat_add_square(&metric, p.axes.row[k], fmax(1 / fastest, LEAST_DIRECTION / p.values.at[k]));
    double sum = 0;
    for (size_t i = 0; i < windows; i++)
        sum += s->parts[i] =
            hops[i].flux * fmax(mat_along(&metric, vs_harmonic_vector(&hops[i], s->moves)), 0);
    for (size_t i = 0; i < windows && sum > 0; i++) s->parts[i] /= sum;
    return VS_OK;
}

static void add_shares(const shooting *s, double part, double power) {
    double sum = 0;
    for (size_t i = 0; i < s->network->windows.count; i++) sum += pow(s->parts[i], power);
    for (size_t i = 0; i < s->network->windows.count; i++)
        s->shares[i] += part * (sum > 0 ? pow(s->parts[i], power) / sum
                                        : 1 / (double)s->network->windows.count);
}

static vs_status share_shots(const shooting *s, vs_error *err) {
    const size_t windows = s->network->windows.count;
    const vs_window_tally *t = s->shots->tallies;
    for (size_t i = 0; i < windows; i++) {
        s->shares[i] = EVENLY / (double)windows;
        s->hops[i] = s->network->hops.at[i];
        s->hops[i].flux = (t[i].flux_sum + SHOTS_OF_GRID * TRANSMISSION * s->hops[i].flux) /
                          (t[i].shots + SHOTS_OF_GRID);
    }
    VS_TRY(weigh_windows(s, s->network->hops.at, err));
    add_shares(s, BY_GRID, 1);
    VS_TRY(weigh_windows(s, s->hops, err));
    for (size_t i = 0; i < windows; i++)
        s->parts[i] *= sqrt((t[i].shots + 1) / (t[i].reactive_shots + 1));
    add_shares(s, BY_MEASURED, 1);
    add_shares(s, BY_ROOT, 0.5);
    return VS_OK;
}

static void add_displacements(const shooting *s, size_t left_out, const vec3 *moves,
                              mat3 after[VS_SHOT_LAGS]) {
    const vs_shots *shots = s->shots;
    const double count = shots->count * (left_out < VS_BLOCKS ? (VS_BLOCKS - 1.0) / VS_BLOCKS : 1);
    for (size_t i = 0; i < shots->transitions.count; i++) {
        const vs_transition *t = &shots->transitions.at[i];
        if (t->block != left_out)
            mat_add_square(&after[t->lag - 1],
                           vec_times(vs_harmonic_vector(&t->hop, moves), &s->network->span),
                           t->hop.flux * shots->interval / count);
    }
}

static vs_status solve_without(void *context, size_t block, vs_error *err) {
    shooting *s = context;
    const vs_shots *shots = s->shots;
    vs_hop *hops = vs_new_array(vs_hop, shots->transitions.count);
    vec3 *moves = vs_new_array(vec3, s->network->sites.count);
    size_t count = 0;
    for (size_t i = 0; hops && i < shots->transitions.count; i++)
        if (shots->transitions.at[i].block != block) hops[count++] = shots->transitions.at[i].hop;
    const vs_status status = hops && moves
                                 ? vs_solve_hops(hops, count, s->network->sites.count, moves, err)
                                 : vs_no_memory(err);
    mat3 after[VS_SHOT_LAGS] = {0}, slope = {0};
    if (!status) add_displacements(s, block, moves, after);
    mat_add_scaled(&slope, &after[VS_SHOT_LAGS - 1], 1 / (VS_SHOT_LAGS * shots->interval));
    mat_add_scaled(&slope, &after[VS_SHOT_LAGS / 2 - 1], -1 / (VS_SHOT_LAGS * shots->interval));
    s->without[block] = slope;
    for (int lag = 0; block == VS_BLOCKS && lag < VS_SHOT_LAGS; lag++)
        s->estimate->displacements[lag] = mat_trace(&after[lag]);
    free(hops);
    free(moves);
    return status;
}

/* Harmonic positions that are fitted to few shots make the tensor too small. The jackknife takes
 * that out. Returns the factor by which the shots fall short. */
static double judge(const shooting *s) {
    vs_tensor_blocks *blocks = &s->estimate->blocks;
    const mat3 *whole = &s->without[VS_BLOCKS];
    *blocks = (vs_tensor_blocks){0};
    for (int i = 0; i < VS_BLOCKS; i++) {
        mat_add_scaled(&blocks->at[i], whole, VS_BLOCKS);
        mat_add_scaled(&blocks->at[i], &s->without[i], 1 - VS_BLOCKS);
    }
    const vs_principal_axes p = vs_principal_axes_of(whole);
    const mat3 counted = vs_projection_onto(&p, s->goal.known, s->network->dimensions);
    const mat3 mean = vs_mean_tensor(blocks);
    const double value = vs_weighed_tensor(&mean, &counted), allowed = s->goal.precision * value;
    double reactive = 0;
    for (size_t i = 0; i < s->network->windows.count; i++)
        reactive += s->shots->tallies[i].reactive_shots;
    if (!(value > 0) || reactive < LEAST_REACTIVE) return INFINITY;
    return fmax(pow(vs_error_of_tensor(blocks, &counted) / allowed, 2),
                fabs(value - vs_weighed_tensor(whole, &counted)) / allowed);
}

/* The first round goes by the grid alone, and may miss a window that matters, so it is never the
 * last. */
static vs_status measure(shooting *s, vs_error *err) {
    vs_dynamics *d = s->shots->dynamics;
    const double most = (double)d->steps + s->goal.most_steps;
    double in_block = FIRST_IN_BLOCK, progress = 0.5;
    for (int round = 0; !s->estimate->converged && (round < 2 || (double)d->steps < most);
         round++) {
        VS_TRY(share_shots(s, err));
        VS_TRY(vs_shoot(s->shots, s->shares, (size_t)in_block, SHARE_OF_ROUND * progress, err));
        progress *= 1 - SHARE_OF_ROUND;
        VS_TRY(vs_pool_run(d->plan.work.pool, VS_BLOCKS + 1, solve_without, s, err));
        const double shortfall = judge(s);
        s->estimate->converged = round && shortfall <= 1;
        const double growth = fmin(fmax(SPARE * shortfall - 1, LEAST_GROWTH), LARGEST_GROWTH);
        const double steps_of_shot = 2 * VS_SHOT_LAGS * s->shots->interval / d->time_step;
        const double shots =
            fmin(growth * s->shots->count, (most - (double)d->steps) / steps_of_shot);
        in_block = fmin(fmax(ceil(shots / VS_BLOCKS), FIRST_IN_BLOCK), MOST_IN_BLOCK);
    }
    return VS_OK;
}

vs_status vs_measure_transitions(vs_shots *shots, vs_shooting_goal goal,
                                 vs_diffusion_estimate *estimate, vs_error *err) {
    const vs_site_network *network = shots->network;
    *estimate = (vs_diffusion_estimate){.interval = shots->interval, .lags = VS_SHOT_LAGS};
    shooting s = {shots,
                  network,
                  goal,
                  vs_new_array(vs_hop, network->windows.count),
                  vs_new_array(vec3, network->sites.count),
                  vs_new_array(double, network->windows.count),
                  vs_new_array(double, network->windows.count),
                  .estimate = estimate};
    const vs_status status =
        s.hops && s.moves && s.parts && s.shares ? measure(&s, err) : vs_no_memory(err);
    free(s.hops);
    free(s.moves);
    free(s.parts);
    free(s.shares);
    return status;
}

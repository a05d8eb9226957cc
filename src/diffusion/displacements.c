#include "diffusion/displacements.h"

#define LAG VS_MAX_LAGS         /* intervals */
enum { RECORDS = 3 * LAG / 2 }; /* so that each lag has many origins */
#define FIRST_WALKERS 256
#define WALKERS_AT_ONCE 16384
#define SPARE 1.25       /* on what is foreseen to be enough, of a lag or of walkers */
#define LONGEST_JUMP 8.0 /* from one lag to the next */
/* The displacement must be this many times what rattling could give. The slope then owes at most a
 * sixth to rattling, and that only if its time is exactly the lag. */
#define PAST_RATTLING 4.0
/* A slower direction is waited for if it needs no more than this many times the fastest's lag, or
 * this many steps. */
#define SLOWER_DIRECTION 3.0
#define CHEAP_STEPS 2e4
#define SIGNIFICANT 2.5        /* standard errors */
#define VARIANCE_OF_WALKER 3.0 /* relative, in one direction */
#define SHARE_OF_RUN 0.3       /* of the progress that is left */

/* Sums over the walkers of one lag. */
typedef struct {
    vs_tensor_blocks slopes, changes; /* the second is the slope less that at half the lag */
    mat3 at_lag;
    double displacements[LAG];
    size_t walkers;
} tally;

typedef struct {
    const vs_displacement_plan *plan;
    uint64_t stream;
    vs_walker_start *starts;
    mat3 *spans;
    walker_record *records;
    double lag, progress_left;
    tally sums;
} measurement;

static vs_status draw_group(void *context, size_t group, vs_error *err) {
    (void)err;
    const measurement *m = context;
    for (size_t i = group * MAX_WALKERS_IN_GROUP; i < (group + 1) * MAX_WALKERS_IN_GROUP; i++)
        m->starts[i] = m->plan->draw(m->plan->context, vs_substream(m->stream, i), &m->spans[i]);
    return VS_OK;
}

/* What the squared displacement over `lag` has more than those over its two halves, in the mean,
 * has less scatter than a difference between lags with other origins. */
static void add_slope(mat3 *sum, const vec3 *path, int lag, double interval, double sign) {
    const int origins = RECORDS - lag + 1;
    const double weight = sign / (origins * lag * interval);
    for (const vec3 *at = path; at < path + origins; at++) {
        mat_add_square(sum, vec_sub(at[lag], at[0]), weight);
        mat_add_square(sum, vec_sub(at[lag], at[lag / 2]), -weight / 2);
        mat_add_square(sum, vec_sub(at[lag / 2], at[0]), -weight / 2);
    }
}

static void add_walker(measurement *m, size_t index, double interval) {
    tally *t = &m->sums;
    const size_t block = t->walkers++ % VS_BLOCKS;
    vec3 path[RECORDS + 1] = {vec_times(m->starts[index].position, &m->spans[index])};
    for (size_t n = 0; n < RECORDS; n++)
        path[n + 1] =
            vec_times(vs_recorded_position(m->plan->dynamics, &m->records[index * RECORDS + n]),
                      &m->spans[index]);
    add_slope(&t->slopes.at[block], path, LAG, interval, 1);
    add_slope(&t->changes.at[block], path, LAG, interval, 1);
    add_slope(&t->changes.at[block], path, LAG / 2, interval, -1);
    for (int lag = 1; lag <= LAG; lag++)
        for (int n = 0; n + lag <= RECORDS; n++) {
            const vec3 moved = vec_sub(path[n + lag], path[n]);
            t->displacements[lag - 1] += vec_square(moved) / (RECORDS - lag + 1);
            if (lag == LAG) mat_add_square(&t->at_lag, moved, 1.0 / (RECORDS - lag + 1));
        }
}

static vs_status add_walkers(measurement *m, double wanted, vs_error *err) {
    vs_dynamics *d = m->plan->dynamics;
    const size_t groups = (size_t)ceil(fmin(wanted, WALKERS_AT_ONCE) / MAX_WALKERS_IN_GROUP);
    m->stream = vs_new_stream(d);
    VS_TRY(vs_pool_run(d->plan.work.pool, groups, draw_group, m, err));
    vs_walker_run walk = {m->starts, groups * MAX_WALKERS_IN_GROUP, m->lag / LAG, RECORDS,
                          .share = SHARE_OF_RUN * m->progress_left};
    m->progress_left -= walk.share;
    VS_TRY(vs_run_walkers(d, &walk, m->records, err));
    m->lag = LAG * walk.interval;
    for (size_t i = 0; i < walk.count; i++) add_walker(m, i, walk.interval);
    return VS_OK;
}

static vs_tensor_blocks means_of(const vs_tensor_blocks *sums, size_t walkers) {
    vs_tensor_blocks means = {0};
    for (int i = 0; i < VS_BLOCKS; i++)
        mat_add_scaled(&means.at[i], &sums->at[i], VS_BLOCKS / (double)walkers);
    return means;
}

/* A finer precision leaves less room for rattling. */
static double displacement_needed(const vs_displacement_plan *plan, vec3 axis) {
    return PAST_RATTLING * sqrt(fmax(VS_USUAL_PRECISION / plan->precision, 1)) * 2 *
           mat_along(&plan->rattling, axis);
}

static double steps_of_walker(const vs_displacement_plan *plan, double lag) {
    return lag * RECORDS / LAG / plan->dynamics->time_step;
}

static bool is_within_limits(const vs_displacement_plan *plan, double lag, double walkers) {
    const double steps = steps_of_walker(plan, lag);
    return steps <= plan->most_steps_of_walker && steps * walkers <= plan->most_steps;
}

static double first_walkers(const vs_displacement_plan *plan) {
    return fmax(FIRST_WALKERS, plan->least_walkers);
}

/* `lags` are those that the principal directions need. */
static double lag_to_take(const vs_displacement_plan *plan, const double lags[3]) {
    const double fastest = fmax(lags[0], plan->least_lag);
    double lag = fastest;
    for (int k = 1; k < plan->dimensions; k++)
        if ((lags[k] <= SLOWER_DIRECTION * fastest ||
             steps_of_walker(plan, lags[k]) <= CHEAP_STEPS) &&
            is_within_limits(plan, lags[k], 2 * first_walkers(plan)))
            lag = fmax(lag, lags[k]);
    return lag;
}

static double expected_lag(const vs_displacement_plan *plan) {
    const vs_principal_axes p = vs_principal_axes_of(&plan->expected);
    double lags[3];
    for (int k = 0; k < 3; k++)
        lags[k] = displacement_needed(plan, p.axes.row[k]) / fmax(p.values.at[k], 1e-300);
    return lag_to_take(plan, lags);
}

bool vs_dynamics_would_finish(const vs_displacement_plan *plan) {
    const double walkers = VARIANCE_OF_WALKER / pow(plan->precision, 2);
    return is_within_limits(plan, 2 * expected_lag(plan), fmax(walkers, first_walkers(plan)));
}

static void set_estimate(const measurement *m, vs_diffusion_estimate *e) {
    *e = (vs_diffusion_estimate){means_of(&m->sums.slopes, m->sums.walkers),
                                 .interval = m->lag / LAG, .lags = LAG};
    for (int n = 0; n < LAG; n++)
        e->displacements[n] = m->sums.displacements[n] / (double)m->sums.walkers;
}

/* Returns the lag that is wanted, which is the present one if that will do. */
static double judge_lag(const measurement *m, const vs_diffusion_estimate *e, int *resolved) {
    const vs_displacement_plan *plan = m->plan;
    const mat3 mean = vs_mean_tensor(&e->blocks);
    const vs_principal_axes p = vs_principal_axes_of(&mean);
    double lags[3] = {0};
    *resolved = 0;
    for (int k = 0; k < plan->dimensions; k++) {
        const double lacking = displacement_needed(plan, p.axes.row[k]) -
                               mat_along(&m->sums.at_lag, p.axes.row[k]) / (double)m->sums.walkers;
        lags[k] = m->lag;
        if (lacking > 0) lags[k] = SPARE * (m->lag + lacking / (2 * fmax(p.values.at[k], 1e-300)));
        *resolved += *resolved == k && lacking <= 0;
    }
    const double lag = lag_to_take(plan, lags);
    if (lag > m->lag * SPARE) return lag;
    const vs_tensor_blocks changes = means_of(&m->sums.changes, m->sums.walkers);
    const mat3 change = vs_mean_tensor(&changes);
    const bool is_steady =
        fabs(mat_trace(&change)) <= fmax(SIGNIFICANT * vs_error_of_tensor(&changes, &VS_IDENTITY),
                                         plan->precision * mat_trace(&mean));
    return is_steady ? m->lag : 2 * m->lag;
}

static vs_status measure(measurement *m, vs_diffusion_estimate *e, int *resolved, vs_error *err) {
    const vs_displacement_plan *plan = m->plan;
    double walkers = first_walkers(plan);
    for (m->lag = expected_lag(plan); is_within_limits(plan, m->lag, walkers);) {
        VS_TRY(add_walkers(m, walkers - (double)m->sums.walkers, err));
        if ((double)m->sums.walkers < walkers) continue;
        set_estimate(m, e);
        const double lag = judge_lag(m, e, resolved);
        if (lag > m->lag) {
            walkers = first_walkers(plan);
            if (!is_within_limits(plan, lag / 2, walkers)) break;
            m->lag = fmin(lag, LONGEST_JUMP * m->lag);
            m->sums = (tally){0};
            continue;
        }
        const mat3 mean = vs_mean_tensor(&e->blocks);
        const double excess = vs_error_of_tensor(&e->blocks, &VS_IDENTITY) /
                              (plan->precision * fmax(mat_trace(&mean), 1e-300));
        if ((e->converged = excess <= 1 && *resolved)) return VS_OK;
        walkers = (double)m->sums.walkers * SPARE * fmax(fmin(excess * excess, 100), 1);
    }
    *resolved = 0;
    return VS_OK;
}

vs_status vs_measure_displacements(const vs_displacement_plan *plan,
                                   vs_diffusion_estimate *estimate, int *resolved, vs_error *err) {
    measurement m = {plan, .starts = malloc(WALKERS_AT_ONCE * sizeof *m.starts),
                     .spans = malloc(WALKERS_AT_ONCE * sizeof *m.spans),
                     .records = malloc((size_t)WALKERS_AT_ONCE * RECORDS * sizeof *m.records),
                     .progress_left = 0.5};
    *estimate = (vs_diffusion_estimate){0};
    const vs_status status =
        m.starts && m.spans && m.records ? measure(&m, estimate, resolved, err) : vs_no_memory(err);
    free(m.starts);
    free(m.spans);
    free(m.records);
    return status;
}

#include "gcmc/point.h"

#define FIRST_STAGE 4 /* rounds */
#define GROWTH 1.2    /* of each stage over the one before */
#define LEAST_STAGES 6
/* Filling ends when a doubling of the time adds less than these shares to the two halves. */
#define GROWTH_OF_EMPTY 0.025
#define GROWTH_OF_FULL 0.2
#define DOUBLINGS_AHEAD 3.0
#define FILLING_STEP 4.0
#define LEAST_DESCENT 0.03 /* of the full replicas, after the filling */
#define TESTED_COUNT 1.0   /* test particles are kept for a gas with fewer guests than this */
/* The most rounds, at precisions between these two: a rough result needs as long to equilibrate as
 * a fine one. Outside them the limit is scaled, within these factors. */
#define MAX_ROUNDS 6e4
#define FINE 0.01
#define ROUGH 0.05
#define LEAST_SCALE 0.1
#define MOST_SCALE 1e3
/* A launch must be short for a display's watchdog, and for sums in single precision. */
#define OPERATIONS_IN_LAUNCH 4e8
#define MAX_ROUNDS_IN_LAUNCH 128
#define OPERATIONS_PER_TERM 40.0
#define TERMS_OF_MOVE 100.0

vs_gcmc_point vs_start_point(const vs_gcmc_model *model, const vs_gcmc_condition *condition,
                             const chain_task *task, double precision) {
    return (vs_gcmc_point){model,
                           condition,
                           precision,
                           *task,
                           .stage_length = FIRST_STAGE,
                           .filling_factor = condition->filling_factor};
}

double vs_rounds_due(const vs_gcmc_point *p) {
    return p->phase == VS_FINISHED ? 0 : floor(p->stage_length) - p->stage.of_replicas->rounds;
}

static double operations_in_round(const vs_gcmc_point *p) {
    const gcmc_system *s = &p->model->system;
    double sites = 0, widest = 0;
    for (int gas = 0; gas < s->gases; gas++) {
        sites += p->states[VS_REPLICAS - 1][gas] * s->kinds[gas].sites;
        widest = fmax(widest, s->kinds[gas].sites);
    }
    return MOVES_IN_ROUND * OPERATIONS_PER_TERM * widest * (TERMS_OF_MOVE + sites + s->waves / 4.0);
}

double vs_plan_launch(vs_gcmc_point *p, double most, chain_task tasks[VS_REPLICAS]) {
    const double operations = operations_in_round(p);
    p->task.rounds =
        (int)fmin(fmin(most, MAX_ROUNDS_IN_LAUNCH), ceil(OPERATIONS_IN_LAUNCH / operations));
    for (int r = 0; r < VS_REPLICAS; r++) {
        tasks[r] = p->task;
        tasks[r].stream[1] += (uint32_t)r;
        for (int gas = 0; gas < MAX_GASES && p->phase == VS_FILLING && r >= VS_REPLICAS / 2; gas++)
            tasks[r].log_activity[gas] += (float)log(p->filling_factor);
    }
    return operations * p->task.rounds;
}

/* Adds sums of changes since `state` to sums of the numbers themselves, and moves the state on. */
static void add_sums(const vs_gcmc_point *p, const chain_sums *s, double *state, vs_moments *m) {
    const gcmc_system *system = &p->model->system;
    const double rounds = p->task.rounds;
    const double deletions_in_round =
        MOVES_IN_ROUND * (double)(system->deletion_limit - system->insertion_limit) / system->gases;
    m->rounds += rounds;
    for (int k = 0; k <= VS_ENERGY; k++) m->sums[k] += rounds * state[k] + s->sums[k];
    for (int gas = 0; gas < system->gases; gas++) {
        const double scale = exp((double)p->task.log_activity[gas]) / deletions_in_round;
        m->test_weights[gas] += scale * s->test_weights[gas];
        for (int k = 0; k <= VS_ENERGY; k++) {
            m->products[gas][k] += (rounds * state[gas] + s->sums[gas]) * state[k] +
                                   state[gas] * s->sums[k] + s->products[gas][k];
            m->test_products[gas][k] +=
                scale * (s->test_weights[gas] * state[k] + s->test_products[gas][k]);
        }
    }
    for (int k = 0; k <= VS_ENERGY; k++) state[k] += s->changes[k];
}

/* The mean over the stage, in one half of the replicas. */
static double count_in_half(const vs_stage *stage, int half, int gas) {
    double sum = 0;
    for (int r = half * VS_REPLICAS / 2; r < (half + 1) * VS_REPLICAS / 2; r++)
        sum += stage->of_replicas[r].sums[gas];
    return 2 * sum / (VS_REPLICAS * stage->of_replicas->rounds);
}

static double most_rounds(const vs_gcmc_point *p) {
    const double scale = pow(fmin(fmax(p->precision, FINE), ROUGH) / p->precision, 2);
    return MAX_ROUNDS * fmin(fmax(scale, LEAST_SCALE), MOST_SCALE);
}

/* Where room is hard to find, both halves creep upward together and agree long before they are
 * right. So filling goes on until their growth has slowed, over a doubling of the time. */
static void judge_filling(vs_gcmc_point *p) {
    const bool has_doubled = p->filling_stages >= VS_STAGES_IN_DOUBLING;
    bool has_slowed = has_doubled;
    double *earlier = p->filled[p->filling_stages++ % VS_STAGES_IN_DOUBLING];
    const double empty_before = earlier[0];
    for (int half = 0; half < 2; half++) {
        double count = 0;
        for (int gas = 0; gas < p->model->system.gases; gas++)
            count += count_in_half(&p->stage, half, gas);
        const double allowed = half ? GROWTH_OF_FULL : GROWTH_OF_EMPTY;
        has_slowed &= count < earlier[half] * (1 + allowed) + 0.5;
        earlier[half] = count;
    }
    /* A fluid that cannot condense creeps ever more slowly, and so has no more than a few
     * doublings' growth to come. Once the full half is that far ahead, more filling would only
     * have to be undone. */
    has_slowed |= has_doubled && p->condition->most_filling == 0 &&
                  earlier[1] - earlier[0] > DOUBLINGS_AHEAD * fabs(earlier[0] - empty_before);
    /* A count that keeps up with the fugacity is a vapour's, which has yet to condense. */
    if (earlier[1] >= p->filling_factor * earlier[0] / 2 - 0.5 &&
        p->filling_factor < p->condition->most_filling) {
        p->filling_factor = fmin(FILLING_STEP * p->filling_factor, p->condition->most_filling);
        p->filling_stages = 0;
    } else if (has_slowed || p->task.first_round > most_rounds(p) / 5)
        p->phase = VS_SAMPLING;
}

/* If the full replicas never came down to the loading, both halves have crept up to it from below,
 * and their agreement proves nothing. The loading must then have held since the run was a quarter
 * as long. */
static bool is_bounded_from_above(vs_gcmc_point *p) {
    vs_measured all = {0};
    for (int gas = 0; gas < p->model->system.gases; gas++) {
        all.value += p->outcome.estimates.counts[gas].value;
        all.error = hypot(all.error, p->outcome.estimates.counts[gas].error);
    }
    vs_measured *slot = &p->totals[p->stages.count % VS_COUNT(p->totals)];
    const vs_measured earlier = *slot;
    *slot = all;
    const double when_filled = p->filled[(p->filling_stages - 1) % VS_STAGES_IN_DOUBLING][1];
    return all.value < TESTED_COUNT || when_filled > (1 + LEAST_DESCENT) * all.value ||
           all.value - earlier.value <= fmax(earlier.error, LEAST_DESCENT / 10 * all.value);
}

/* An error from so few replicas is itself uncertain, and a run that stopped at the first low one
 * would understate it. So the stage before must have led to expect it. */
static void judge_sampling(vs_gcmc_point *p) {
    if (p->stages.count + 1 < LEAST_STAGES) return;
    double rounds = 0;
    for (size_t i = 0; i < p->stages.count; i++) rounds += p->stages.at[i].of_replicas->rounds;
    const vs_estimates *e = &p->outcome.estimates;
    p->outcome.estimates =
        vs_estimate(p->stages.at, p->stages.count, p->model->system.gases, p->precision);
    p->outcome.converged = is_bounded_from_above(p) && p->stages.count >= LEAST_STAGES &&
                           e->starts_agree && e->is_steady &&
                           fmax(e->worst_error, sqrt(p->variance_before / rounds)) <= p->precision;
    p->variance_before = e->worst_error * e->worst_error * rounds;
    if (p->outcome.converged || p->task.first_round > most_rounds(p)) p->phase = VS_FINISHED;
}

vs_status vs_take_launch(vs_gcmc_point *p, const chain_sums sums[VS_REPLICAS], vs_error *err) {
    if (!p->task.rounds) return VS_OK;
    for (int r = 0; r < VS_REPLICAS; r++) {
        if (sums[r].was_full && r < VS_REPLICAS / 2)
            return vs_fail(err, VS_ERR_INPUT,
                           "the guests pack more densely than any liquid; check that the probe's "
                           "sites repel each other, and the pressure's unit");
        add_sums(p, &sums[r], p->states[r], &p->stage.of_replicas[r]);
    }
    p->task.first_round += (uint32_t)p->task.rounds;
    if (p->phase == VS_FINISHED) return VS_OK;
    p->outcome.steps = (uint64_t)p->task.first_round * MOVES_IN_ROUND * VS_REPLICAS;
    if (vs_rounds_due(p) > 0) return VS_OK;
    if (p->phase == VS_FILLING) {
        judge_filling(p);
    } else {
        if (!vs_list_push(&p->stages, p->stage)) return vs_no_memory(err);
        judge_sampling(p);
    }
    vs_stage next = {0};
    for (int gas = 0; gas < p->model->system.gases; gas++)
        p->task.tests[gas] = next.tested[gas] = count_in_half(&p->stage, 0, gas) < TESTED_COUNT;
    p->stage = next;
    p->stage_length *= GROWTH;
    return VS_OK;
}

double vs_share_done(const vs_gcmc_point *p) {
    if (p->phase == VS_FINISHED) return 1;
    const double error = p->outcome.estimates.worst_error;
    const double by_error = error > 0 ? pow(p->precision / error, 2) : 0;
    return fmin(fmax(by_error, p->task.first_round / most_rounds(p)), 0.9);
}

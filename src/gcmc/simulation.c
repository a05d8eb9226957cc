#include "gcmc/simulation.h"

#include "gcmc/proposals.h"

#define BYTES_AT_ONCE 1.28e8 /* for the chains and their proposals; more conditions take turns */
/* The density is counted after the point has finished, until either of these is reached. A
 * precision rougher than 1 % takes fewer. */
#define DENSITY_SAMPLES 2e6
#define DENSITY_ROUNDS 5e3
#define SPREADS_BITS 0x9E3779B97F4A7C15u /* 2⁶⁴ over the golden ratio */

typedef struct {
    const vs_gcmc_job *job;
    vs_chains chains;
    size_t first, count; /* of the conditions whose turn it is */
    vs_gcmc_point *points;
    chain_task *tasks;
    chain_sums *sums;
    double share_done;
} turn;

static double bytes_of_condition(const gcmc_system *s) {
    return (double)VS_REPLICAS * s->numbers_in_chain * sizeof(float) +
           (double)s->gases * (double)(vs_voxel_count(s) * sizeof(voxel_proposal));
}

static size_t conditions_at_once(const vs_gcmc_job *job) {
    return (size_t)fmin(ceil(BYTES_AT_ONCE / bytes_of_condition(&job->model->system)),
                        (double)job->count);
}

double vs_gcmc_bytes(const vs_gcmc_job *job) {
    return (job->densities ? 2.0 : 1.0) * (double)(job->model->values.count * sizeof(float)) +
           (double)conditions_at_once(job) * bytes_of_condition(&job->model->system);
}

static vs_status start_points(turn *t, vs_proposals *proposals, vs_error *err) {
    for (size_t i = 0; i < t->count; i++) {
        const vs_gcmc_condition *condition = &t->job->conditions[t->first + i];
        const uint64_t stream = condition->name ^ t->job->seed * SPREADS_BITS;
        chain_task task = {.stream = {(uint32_t)stream, (uint32_t)(stream >> 32)}};
        VS_TRY(vs_propose_for(proposals, &t->chains, condition->activities, &task, err));
        t->points[i] = vs_start_point(t->job->model, condition, &task, t->job->precision);
    }
    vs_upload_proposals(proposals, &t->chains);
    vs_empty_chains(&t->chains, t->count * VS_REPLICAS);
    return VS_OK;
}

/* Runs what is due of each point's stage, and `extra` rounds of the density's point. */
static vs_status launch(turn *t, double extra, vs_error *err) {
    const vs_gcmc_job *job = t->job;
    double operations = 0, done = (double)t->first;
    for (size_t i = 0; i < t->count; i++) {
        const double rounds =
            vs_rounds_due(&t->points[i]) + (t->first + i == job->density_index ? extra : 0);
        operations =
            fmax(operations, vs_plan_launch(&t->points[i], rounds, &t->tasks[i * VS_REPLICAS]));
    }
    VS_TRY(vs_run_chains(&t->chains, t->tasks, operations, t->sums, err));
    for (size_t i = 0; i < t->count; i++) {
        VS_TRY(vs_take_launch(&t->points[i], &t->sums[i * VS_REPLICAS], err));
        done += vs_share_done(&t->points[i]);
    }
    t->share_done = fmax(t->share_done, done / (double)job->count);
    return job->progress && job->progress(t->share_done, job->progress_user)
               ? vs_fail(err, VS_ERR_CANCELLED, "cancelled")
               : VS_OK;
}

static bool is_finished(const turn *t) {
    for (size_t i = 0; i < t->count; i++)
        if (t->points[i].phase != VS_FINISHED) return false;
    return true;
}

/* Under one guest to a box, guests do not meet, and so the density has one shape at any activity.
 * A gas that is rarer than that is raised to it, to be counted at all. */
static double raise_rare_gases(vs_gcmc_point *point) {
    const double enough = 0.5 / point->model->system.gases;
    double all = 0;
    for (int gas = 0; gas < point->model->system.gases; gas++) {
        const double count = point->outcome.estimates.counts[gas].value;
        if (count > 0 && count < enough)
            point->task.log_activity[gas] += (float)log(enough / count);
        all += fmax(count, enough);
    }
    return all;
}

static vs_status count_density(turn *t, vs_error *err) {
    const gcmc_system *s = &t->job->model->system;
    vs_gcmc_point *point = &t->points[t->job->density_index - t->first];
    vs_queue *queue = t->chains.queue;
    size_t points = 0;
    for (int gas = 0; gas < s->gases; gas++) points += vs_points_of_kind(&s->kinds[gas]);
    t->chains.density = vs_buffer_new(queue, points * sizeof(uint32_t));
    vs_buffer_fill(queue, t->chains.density, 0, points);
    point->task.counts_density = 1;
    const double end =
        point->task.first_round +
        ceil(fmin(0.01 / t->job->precision, 1) *
             fmin(DENSITY_SAMPLES / (VS_REPLICAS * raise_rare_gases(point)), DENSITY_ROUNDS));
    while (point->task.first_round < end) VS_TRY(launch(t, end - point->task.first_round, err));
    const uint32_t *counts = vs_download(queue, t->chains.density, points * sizeof *counts);
    VS_TRY(vs_queue_finish(queue, err));
    for (int gas = 0; gas < s->gases; gas++) {
        const size_t size = vs_points_of_kind(&s->kinds[gas]);
        double sum = 0;
        for (size_t i = 0; i < size; i++) sum += counts[i];
        for (size_t i = 0; i < size; i++)
            t->job->densities[gas][i] = (float)(counts[i] / fmax(sum, 1));
        counts += size;
    }
    return VS_OK;
}

static vs_status take_turn(turn *t, vs_error *err) {
    const vs_gcmc_job *job = t->job;
    vs_proposals proposals = {0};
    vs_status status = start_points(t, &proposals, err);
    vs_proposals_free(&proposals);
    while (!status && !is_finished(t)) status = launch(t, 0, err);
    if (!status && job->densities && job->density_index - t->first < t->count)
        status = count_density(t, err);
    for (size_t i = 0; i < t->count; i++) {
        job->outcomes[t->first + i] = t->points[i].outcome;
        free(t->points[i].stages.at);
        t->points[i].stages.at = NULL;
    }
    return status;
}

vs_status vs_run_gcmc(const vs_gcmc_job *job, vs_queue *queue, vs_error *err) {
    const size_t at_once = conditions_at_once(job);
    turn t = {job, vs_upload_gcmc_model(job->model, queue),
              .points = vs_new_array(vs_gcmc_point, at_once),
              .tasks = vs_new_array(chain_task, at_once * VS_REPLICAS),
              .sums = vs_new_array(chain_sums, at_once * VS_REPLICAS)};
    vs_status status = t.points && t.tasks && t.sums ? VS_OK : vs_no_memory(err);
    for (; !status && t.first < job->count; t.first += t.count) {
        t.count = VS_MIN(at_once, job->count - t.first);
        status = take_turn(&t, err);
    }
    free(t.points);
    free(t.tasks);
    free(t.sums);
    return status;
}

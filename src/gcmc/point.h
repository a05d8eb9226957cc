/* The course of the simulation at one pressure: filling half of its replicas, and then stages of
 * growing length until the estimates are good enough. Every decision rests on this point's own sums
 * and never on a clock, so the digits do not depend on what else is run. */
#ifndef VS_GCMC_POINT_H
#define VS_GCMC_POINT_H

#include "gcmc/estimates.h"

#define VS_STAGES_IN_DOUBLING 4 /* of a run's length */

typedef struct {
    double activities[MAX_GASES]; /* molecules per Å³ */
    double filling_factor;        /* by which the full replicas' activities are raised at first */
    uint64_t name;                /* for its random numbers */
    double most_filling;          /* to which that factor rises while the pores stay empty */
} vs_gcmc_condition;

typedef struct {
    vs_estimates estimates;
    bool converged;
    uint64_t steps; /* moves drawn, in all replicas */
} vs_gcmc_outcome;

typedef struct {
    const vs_gcmc_model *model;
    const vs_gcmc_condition *condition;
    double precision;
    chain_task task; /* what the replicas have in common */
    enum { VS_FILLING, VS_SAMPLING, VS_FINISHED } phase;
    double states[VS_REPLICAS][MAX_GASES + 1]; /* counts and energy */
    vs_stage stage;                            /* under way */
    double stage_length, filling_factor;
    size_t filling_stages;
    double filled[VS_STAGES_IN_DOUBLING][2]; /* each half's count in the last of those */
    VS_LIST(vs_stage) stages;
    double variance_before;                        /* × the rounds that it came from */
    vs_measured totals[2 * VS_STAGES_IN_DOUBLING]; /* of all gases, after the last stages */
    vs_gcmc_outcome outcome;
} vs_gcmc_point;

/* The task has the stream, the proposals and the activities. Release with free(point.stages.at). */
vs_gcmc_point vs_start_point(const vs_gcmc_model *model, const vs_gcmc_condition *condition,
                             const chain_task *task, double precision);

/* Sets the replicas' next tasks, for at most `most` rounds, and returns a rough count of the
 * operations in one. */
double vs_plan_launch(vs_gcmc_point *point, double most, chain_task tasks[VS_REPLICAS]);
/* How many rounds are left of the stage. */
double vs_rounds_due(const vs_gcmc_point *point);
/* Takes the sums of those tasks. Fails if the box has no room for its guests. */
vs_status vs_take_launch(vs_gcmc_point *point, const chain_sums sums[VS_REPLICAS], vs_error *err);

/* From 0 to 1. */
double vs_share_done(const vs_gcmc_point *point);

#endif

/* Grand-canonical Monte Carlo at several conditions at once, on one device. */
#ifndef VS_GCMC_SIMULATION_H
#define VS_GCMC_SIMULATION_H

#include "compute/queue.h"
#include "gcmc/point.h"

typedef struct {
    const vs_gcmc_model *model;
    const vs_gcmc_condition *conditions;
    size_t count;
    double precision;
    uint64_t seed;
    vs_progress_fn progress; /* may be NULL */
    void *progress_user;
    vs_gcmc_outcome *outcomes; /* one for each condition */
    /* Unless NULL, each gas's grid, with a fastest, gets the share of its guests that is nearest to
     * each point, at the condition of this index. */
    float *const *densities;
    size_t density_index;
} vs_gcmc_job;

/* On a device, roughly. */
double vs_gcmc_bytes(const vs_gcmc_job *job);
vs_status vs_run_gcmc(const vs_gcmc_job *job, vs_queue *queue, vs_error *err);

/* See compute/self_test.h. */
vs_status vs_pass_gcmc_self_test(vs_device_context *device, vs_error *err);

#endif

/* A model and its Markov chains on a device. */
#ifndef VS_GCMC_CHAINS_H
#define VS_GCMC_CHAINS_H

#include "compute/queue.h"
#include "gcmc/model.h"

/* The buffers last until the queue is closed. */
typedef struct {
    const vs_gcmc_model *model;
    vs_queue *queue;

    vs_buffer *system, *sites, *pairs, *waves, *values, *blocked;
    vs_buffer *proposals, *numbers, *counts, *density; /* the last may be NULL */
    size_t count;
} vs_chains;

vs_chains vs_upload_gcmc_model(const vs_gcmc_model *model, vs_queue *queue);

/* Replaces the chains by this many empty boxes. */
void vs_empty_chains(vs_chains *chains, size_t count);

/* Runs a task for each chain, and waits. `operations` is a rough count for the longest. */
vs_status vs_run_chains(vs_chains *chains, const chain_task *tasks, double operations,
                        chain_sums *sums, vs_error *err);

/* Sets the logarithm of each voxel's mean Boltzmann factor, and waits. */
vs_status vs_weigh_voxels(const vs_chains *chains, int gas, int samples, float *log_weights,
                          vs_error *err);

#endif

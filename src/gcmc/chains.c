#include "gcmc/chains.h"

#include "gcmc/kernels.h"

#define OPERATIONS_PER_SITE 500.0
/* Single sites have no Fourier sum, which alone keeps a larger group busy. */
#define ITEMS_WITHOUT_CHARGES 64

#define UPLOADED(queue, list)                                                                      \
    ((list).count ? vs_upload(queue, (list).at, (list).count * sizeof *(list).at) : NULL)

vs_chains vs_upload_gcmc_model(const vs_gcmc_model *model, vs_queue *queue) {
    vs_chains chains = {.model = model, .queue = queue};
    chains.system = vs_upload(queue, &model->system, sizeof model->system);
    chains.sites = UPLOADED(queue, model->sites);
    chains.pairs = UPLOADED(queue, model->pairs);
    chains.waves = UPLOADED(queue, model->waves);
    chains.values = UPLOADED(queue, model->values);
    chains.blocked = UPLOADED(queue, model->blocked);
    return chains;
}

static void renew(vs_queue *queue, vs_buffer **buffer, size_t words) {
    vs_buffer_free(queue, *buffer);
    *buffer = vs_buffer_new(queue, words * sizeof(uint32_t));
    vs_buffer_fill(queue, *buffer, 0, words);
}

void vs_empty_chains(vs_chains *chains, size_t count) {
    chains->count = count;
    renew(chains->queue, &chains->numbers, count * (size_t)chains->model->system.numbers_in_chain);
    renew(chains->queue, &chains->counts, count * MAX_GASES);
}

/* Waits for the buffer, copies it and frees it. */
static vs_status fetch(vs_queue *queue, vs_buffer *buffer, void *to, size_t size, vs_error *err) {
    const void *copy = vs_download(queue, buffer, size);
    VS_TRY(vs_queue_finish(queue, err));
    memcpy(to, copy, size);
    vs_download_free(queue, copy);
    vs_buffer_free(queue, buffer);
    return VS_OK;
}

vs_status vs_run_chains(vs_chains *c, const chain_task *tasks, double operations, chain_sums *sums,
                        vs_error *err) {

    vs_named_kernel kernel = vs_gcmc_kernels()->run_chains;
    if (!c->model->system.waves) kernel.group_size = ITEMS_WITHOUT_CHARGES;
    /* A CPU runs a group on one thread, and PoCL miscompiles barriers that some moves skip. */
    if (vs_queue_device(c->queue)->device->type == VS_CPU) kernel.group_size = 1;
    vs_buffer *of_tasks = vs_upload(c->queue, tasks, c->count * sizeof *tasks);
    vs_buffer *of_sums = vs_buffer_new(c->queue, c->count * sizeof *sums);
    vs_launch(c->queue, kernel, c->count, operations, VS_BUFFER(c->system), VS_BUFFER(c->sites),
              VS_BUFFER(c->pairs), VS_BUFFER(c->waves), VS_BUFFER(c->values), VS_BUFFER(c->blocked),
              VS_BUFFER(c->proposals), VS_BUFFER(of_tasks), VS_BUFFER(c->numbers),
              VS_BUFFER(c->counts), VS_BUFFER(of_sums), VS_BUFFER(c->density));
    vs_buffer_free(c->queue, of_tasks);
    return fetch(c->queue, of_sums, sums, c->count * sizeof *sums, err);
}

vs_status vs_weigh_voxels(const vs_chains *c, int gas, int samples, float *log_weights,
                          vs_error *err) {
    const gcmc_system *s = &c->model->system;
    const size_t count = vs_voxel_count(s);
    vs_buffer *weights = vs_buffer_new(c->queue, count * sizeof *log_weights);
    vs_launch(c->queue, vs_gcmc_kernels()->weigh_voxels, vs_ceil_div(count, VOXELS_IN_GROUP),
              OPERATIONS_PER_SITE * VOXELS_IN_GROUP * samples * s->kinds[gas].sites, VS_VALUE(gas),
              VS_VALUE(samples), VS_BUFFER(c->system), VS_BUFFER(c->sites), VS_BUFFER(c->values),
              VS_BUFFER(c->blocked), VS_BUFFER(weights));
    return fetch(c->queue, weights, log_weights, count * sizeof *log_weights, err);
}

#include "api/geometry_stage.h"

#include "api/kernel_stage.h"
#include "pores/self_test.h"

/* The lists of all atoms are held at once, so a larger structure stays on the host. */
#define MAX_ATOMS_ON_GPU 100000
#define BYTES_PER_ATOM 5000
#define OPERATIONS_PER_ATOM 2e6 /* judged by its time on the host */

static bool may_use_gpu(const vs_engine *engine, size_t atoms) {
    const vs_choice *choice = &engine->choice;
    bool has_gpu = choice->kind == VS_CHOICE_AUTO || choice->kind == VS_CHOICE_GPU;
    for (size_t i = 0; i < choice->count; i++) has_gpu |= choice->devices[i]->type == VS_GPU;
    return has_gpu && atoms <= MAX_ATOMS_ON_GPU;
}

/* With symmetry, the host has too little left to search for. */
bool vs_geometry_may_use_gpu(const vs_engine *engine, const vs_framework *framework) {
    return may_use_gpu(engine, framework->count) && !framework->symmetry.group.count;
}

uint64_t vs_geometry_stage_memory(const vs_engine *engine, const vs_structure *structure) {
    return may_use_gpu(engine, structure->atoms.count) ? BYTES_PER_ATOM * structure->atoms.count
                                                       : 0;
}

static bool suits(const vs_device *device) {
    return device->type == VS_GPU && !device->rounds_roughly;
}

static vs_status pass_self_test(vs_device_context *open, vs_error *err) {
    return suits(open->device) ? vs_pass_geometry_self_test(open, err) : VS_OK;
}

typedef struct {
    vs_geometry_fn *run;
    void *context;
} geometry_job;

static vs_status run_with(void *context, vs_queue *queue, vs_error *err) {
    const geometry_job *job = context;
    return job->run(job->context, suits(vs_queue_device(queue)->device) ? queue : NULL, err);
}

vs_status vs_run_geometry(vs_pipeline *pipeline, const vs_framework *framework, vs_geometry_fn *run,
                          void *context, vs_error *err) {
    if (!vs_geometry_may_use_gpu(pipeline->engine, framework)) return run(context, NULL, err);
    const double atoms = (double)framework->count;
    const vs_kernel_job job = {OPERATIONS_PER_ATOM * atoms, BYTES_PER_ATOM * atoms, pass_self_test,
                               run_with, &(geometry_job){run, context}};
    double paused;
    VS_TRY(vs_run_kernels(pipeline->engine, &job, pipeline->result, &paused, err));
    pipeline->clock += paused;
    return VS_OK;
}

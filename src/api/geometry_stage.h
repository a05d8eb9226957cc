/* Whether and how a GPU takes part in an analysis's exact geometry.
 *
 * Its kernels try far more than the host's own searches would, so they repay only on a GPU. That
 * must also round as the host does, since every device is to give the same bits. */
#ifndef VS_API_GEOMETRY_STAGE_H
#define VS_API_GEOMETRY_STAGE_H

#include "api/pipeline.h"
#include "compute/queue.h"
#include "pores/framework.h"

/* Gets a queue on a GPU, or NULL. It waits for its commands, and is called again if that fails. */
typedef vs_status vs_geometry_fn(void *context, vs_queue *queue, vs_error *err);

/* The time for which a device starts and compiles is taken off the pipeline's clock. */
vs_status vs_run_geometry(vs_pipeline *pipeline, const vs_framework *framework, vs_geometry_fn *run,
                          void *context, vs_error *err);

bool vs_geometry_may_use_gpu(const vs_engine *engine, const vs_framework *framework);
/* The bytes that the host needs for a GPU's sake. */
uint64_t vs_geometry_stage_memory(const vs_engine *engine, const vs_structure *structure);

#endif

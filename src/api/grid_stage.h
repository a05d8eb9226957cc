/* The grid of one analysis, from the engine's devices into the flood fill. */
#ifndef VS_API_GRID_STAGE_H
#define VS_API_GRID_STAGE_H

#include "api/engine.h"
#include "api/result.h"
#include "compute/queue.h"

/* Zeroed but for the first three and the plan's memory, to begin with. */
typedef struct {
    vs_engine *engine;
    vs_result *result; /* gets the devices, their times, and warnings of failures */
    vs_flood *flood;   /* a sphere's */
    vs_stream_plan plan;

    double booked; /* when the plan's devices were picked */
    vs_stream *stream;
    vs_stream_report report;
} vs_grid_stage;

/* Readies a consumer for the stage's stream, and is called again if that begins anew. */
typedef vs_status (*vs_stream_start)(vs_grid_stage *stage, vs_error *err);

/* The first step of vs_grid_stage_open(). */
vs_status vs_grid_stage_pick(vs_grid_stage *stage, const vs_tiled_kernel *task, vs_error *err);
/* After a failure: succeeds if other devices can take over, and otherwise passes it on. */
vs_status vs_grid_stage_change_devices(vs_grid_stage *stage, const vs_error *failure,
                                       vs_error *err);

/* In these three, the work of a device that fails goes to the others if the engine has any. */
vs_status vs_grid_stage_open(vs_grid_stage *stage, const vs_tiled_kernel *task, vs_error *err);
/* Into any consumer. `start` may be NULL. */
vs_status vs_grid_stage_stream(vs_grid_stage *stage, vs_work work, vs_stream_start start,
                               vs_slab_consumer consume, void *context, vs_error *err);
/* Into `flood`. */
vs_status vs_grid_stage_run(vs_grid_stage *stage, vs_work work, vs_error *err);
void vs_grid_stage_close(vs_grid_stage *stage);

/* Adds to the entry that the result has for a device, or makes one. False without memory. */
bool vs_note_device(vs_result *result, vs_device_use use);

/* A small grid can instead join a queue's other commands, in one piece. That spares a stream's
 * waits for the device. */
typedef struct {
    vs_queue *queue;
    const void *masks;
    bool specialised;
} vs_whole_grid;

vs_whole_grid vs_order_whole_grid(const vs_grid_stage *stage, const vs_tiled_kernel *task,
                                  vs_queue *queue);
/* Waits for an event that follows it, and fills the stage's flood. All commands up to that event
 * count as the grid's time. */
vs_status vs_flood_whole_grid(vs_grid_stage *stage, const vs_whole_grid *grid, vs_event ready,
                              vs_work work, vs_error *err);
/* Names the device in the result. Call it once the queue's other commands have succeeded too. */
vs_status vs_note_whole_grid(vs_grid_stage *stage, const vs_whole_grid *grid, vs_error *err);

#endif

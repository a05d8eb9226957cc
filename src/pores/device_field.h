/* The clearance on a device. */
#ifndef VS_PORES_DEVICE_FIELD_H
#define VS_PORES_DEVICE_FIELD_H

#include "pores/flat_clearance.h"
#include "pores/kernels.h"

/* The buffer lasts until the queue is closed. */
typedef struct {
    const vs_clearance *field;
    vs_queue *queue;
    field_layout layout;
    vs_buffer *words;
} vs_device_field;

#define VS_FIELD_ARGUMENTS(f) VS_VALUE((f)->layout), VS_BUFFER((f)->words)
/* Of the field with all that sampling adds to it, on the host and again on a device. */
#define VS_DEVICE_FIELD_BYTES_PER_ATOM 3000
#define VS_OPERATIONS_PER_CLEARANCE 4000.0 /* judged by its time on the host */

/* `fill_blocks` is from the same set as the kernels that follow, so that no other is compiled. */
vs_device_field vs_upload_field(const vs_flat_clearance *flat, vs_queue *queue,
                                vs_named_kernel fill_blocks);

/* Lists of balls, each of which begins a block of its own. */
typedef struct {
    VS_LIST(ball_block) blocks;
    size_t in_last; /* balls in the last block of the open list, or 0 */
} vs_ball_blocks;

/* Both are false without memory. An ended list has at least one block. */
bool vs_add_ball(vs_ball_blocks *lists, triple centre, double radius, uint32_t number);
bool vs_end_balls(vs_ball_blocks *lists, size_t first_block);

/* Gives the clearance at `length` points of each row, which begin at `starts` and are `step` apart.
 * It waits for the queue. */
vs_status vs_clearance_rows(const vs_device_field *on_device, const vec3 *starts, size_t rows,
                            vec3 step, size_t length, float *values, vs_error *err);

#endif

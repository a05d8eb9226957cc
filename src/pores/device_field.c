#include "pores/device_field.h"

#define OPERATIONS_PER_LEAF 1000.0

static bool add_block(vs_ball_blocks *lists) {
    ball_block padding = {0};
    for (int i = 0; i < BLOCK_BALLS; i++) padding.x[i] = PADDING_PLACE;
    return vs_list_push(&lists->blocks, padding);
}

bool vs_add_ball(vs_ball_blocks *lists, triple centre, double radius, uint32_t number) {
    if (!lists->in_last && !add_block(lists)) return false;
    ball_block *last = &lists->blocks.at[lists->blocks.count - 1];
    const size_t i = lists->in_last;
    last->x[i] = centre.x;
    last->y[i] = centre.y;
    last->z[i] = centre.z;
    last->radius[i] = (float)radius;
    last->number[i] = number;
    lists->in_last = (i + 1) % BLOCK_BALLS;
    return true;
}

bool vs_end_balls(vs_ball_blocks *lists, size_t first_block) {
    lists->in_last = 0;
    return lists->blocks.count > first_block || add_block(lists);
}

vs_device_field vs_upload_field(const vs_flat_clearance *flat, vs_queue *queue,
                                vs_named_kernel fill_blocks) {
    const vs_device_field field = {flat->field, queue, flat->layout,
                                   vs_buffer_new(queue, flat->word_count * sizeof *flat->words)};
    vs_buffer_write(queue, field.words, flat->words,
                    (flat->layout.spare_word + 1) * sizeof *flat->words);
    vs_launch(queue, fill_blocks, flat->layout.leaf_count, OPERATIONS_PER_LEAF,
              VS_FIELD_ARGUMENTS(&field));
    return field;
}

vs_status vs_clearance_rows(const vs_device_field *on_device, const vec3 *starts, size_t rows,
                            vec3 step, size_t length, float *values, vs_error *err) {
    vs_queue *queue = on_device->queue;
    const vs_clearance *field = on_device->field;
    triple *within = vs_new_array(triple, rows), along = vs_triple(step);
    if (!within) return vs_no_memory(err);
    for (size_t i = 0; i < rows; i++)
        within[i] = vs_from_corner(field, vs_into_ortho_box(&field->framework->reduced, starts[i]));
    const size_t bytes = rows * length * sizeof *values;
    vs_buffer *out = vs_buffer_new(queue, bytes),
              *of_rows = vs_upload(queue, within, rows * sizeof *within);
    free(within);
    vs_launch(queue, vs_pore_kernels()->clearance_rows, rows,
              VS_OPERATIONS_PER_CLEARANCE * (double)length, VS_FIELD_ARGUMENTS(on_device),
              VS_VALUE(along), VS_VALUE((int){(int)length}), VS_BUFFER(of_rows), VS_BUFFER(out));
    const float *copy = vs_download(queue, out, bytes);
    vs_buffer_free(queue, of_rows);
    vs_buffer_free(queue, out);
    VS_TRY(vs_queue_finish(queue, err));
    memcpy(values, copy, bytes);
    vs_download_free(queue, copy);
    return VS_OK;
}

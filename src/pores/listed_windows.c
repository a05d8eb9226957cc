#include "pores/listed_windows.h"

#include "pores/device_field.h"

/* Crystals have 2 to 4 for each atom. The leaves whose triples do not fit are left to the host. */
#define CANDIDATES_PER_ATOM 8
#define OPERATIONS_PER_LEAF 1e6
#define OPERATIONS_PER_ASCENT 1e5

vs_listed_windows vs_order_windows(const vs_flat_clearance *flat, vs_queue *queue) {
    if (!vs_suits_single_precision(flat)) return (vs_listed_windows){0};
    const vs_geometry_kernel_set *kernels = vs_geometry_kernels();
    const uint32_t capacity =
        CANDIDATES_PER_ATOM * (uint32_t)flat->field->framework->count + 2 * MAX_LEAF_TRIPLES;
    const size_t leaves = flat->layout.leaf_count,
                 bytes = leaves * sizeof(leaf_windows) + capacity * sizeof(window_candidate);
    const vs_device_field field = vs_upload_field(flat, queue, kernels->fill_blocks);
    vs_buffer *report = vs_buffer_new(queue, bytes);
    vs_launch(queue, kernels->list_windows, leaves, OPERATIONS_PER_LEAF, VS_FIELD_ARGUMENTS(&field),
              VS_VALUE(capacity), VS_BUFFER(field.words), VS_BUFFER(report));
    const uint32_t groups = capacity / 2; /* about one for each ascent */
    vs_launch(queue, kernels->ascend_from_windows, groups, 4 * OPERATIONS_PER_ASCENT,
              VS_FIELD_ARGUMENTS(&field), VS_VALUE(capacity), VS_VALUE(groups),
              VS_BUFFER(field.words), VS_BUFFER(report));
    const leaf_windows *of_leaves = vs_download(queue, report, bytes);
    vs_listed_windows listed = {queue, .ready = vs_queue_mark(queue)};
    if (!of_leaves) return listed;
    listed.leaves = of_leaves;
    listed.candidates = (const window_candidate *)(listed.leaves + leaves);
    return listed;
}

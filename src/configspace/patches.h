/* Sparse storage for a molecule's clear configurations. Most masks are empty, so as each slab of
 * the grid arrives, only the connected parts of its masks, called patches, are kept. */
#ifndef VS_CONFIGSPACE_PATCHES_H
#define VS_CONFIGSPACE_PATCHES_H

#include <stdatomic.h>

#include "base/pool.h"
#include "configspace/bricks.h"
#include "math/bits.h"

/* A connected set of points of one brick that are clear in one pose. */
typedef struct {
    uint64_t points;
    uint32_t pose;
    /* The labelling adds `open` to its label's total, and then writes `label` over it. */
    union {
        /* The count of its points, and of points of its row that are open but not clear: those are
         * in no patch, but have volume. */
        uint32_t open;
        uint32_t label; /* which connected set of its brick's patches it is in, from 0 */
    };
} vs_patch;

typedef struct {
    vs_patch *begin, *end; /* in the order of their poses */
    uint64_t unlabelled;   /* open configurations of a row that has no patch */
} vs_patch_row;

typedef struct {
    const vs_layout *layout;
    vs_pool *pool;
    vs_patch_row *rows;
    vs_patch **of_layers;
    uint64_t max_count; /* patches that memory allows */
    atomic_uint_fast64_t count;
} vs_patches;

/* Release with vs_patches_free(), after a failure too. */
vs_status vs_patches_init(vs_patches *patches, const vs_layout *layout, vs_pool *pool,
                          uint64_t max_bytes, vs_error *err);
/* A vs_slab_consumer of vs_brick_mask. A layer that comes again replaces the earlier one. */
vs_status vs_patches_take_slab(void *patches, size_t slab, int first_layer, int layer_count,
                               const void *masks, vs_error *err);
void vs_patches_free(vs_patches *patches);

#endif

/* A device's list of the triples that may be windows, with the ascents from them. */
#ifndef VS_PORES_LISTED_WINDOWS_H
#define VS_PORES_LISTED_WINDOWS_H

#include "pores/geometry_kernels.h"

/* Zeroed, it lists nothing and leaves every leaf to the host. */
typedef struct {
    vs_queue *queue;
    vs_event ready; /* after which the rest can be read, until the queue is closed */
    const leaf_windows *leaves;
    const window_candidate *candidates;
} vs_listed_windows;

/* In a cell of some hundreds of Å, single precision is too coarse to ascend by. */
static inline bool vs_suits_single_precision(const vs_flat_clearance *flat) {
    return flat->layout.rounding < 2.5e-5F;
}

/* Gives the queue its commands, and does not wait for them. */
vs_listed_windows vs_order_windows(const vs_flat_clearance *flat, vs_queue *queue);

#endif

/* The clearance in single precision, in the form that cl/clearance.h describes for kernels. */
#ifndef VS_PORES_FLAT_CLEARANCE_H
#define VS_PORES_FLAT_CLEARANCE_H

#include "pores/clearance.h"

typedef struct {
    const vs_clearance *field;
    field_layout layout;
    uint32_t *words;
    size_t word_count;
    /* Each tile's numbers go on from the one before. */
    struct {
        size_t node, leaf, block, word; /* the last counts its lists and balls */
    } * firsts;
} vs_flat_clearance;

/* The blocks are left for the kernel fill_blocks() to make. Release with vs_flat_clearance_free(),
 * after a failure too. */
vs_status vs_flat_clearance_init(vs_flat_clearance *flat, const vs_clearance *field, vs_pool *pool,
                                 vs_error *err);
void vs_flat_clearance_free(vs_flat_clearance *flat);

static inline triple vs_triple(vec3 v) { return (triple){(float)v.x, (float)v.y, (float)v.z}; }

/* A position as the kernels count it. */
static inline triple vs_from_corner(const vs_clearance *field, vec3 position) {
    return vs_triple(vec_sub(position, field->framework->reduced.corner));
}

#endif

/* The clearance: the distance field of the atoms' surfaces, exact at any point.
 *
 * The ortho box is cut into tiles, each with a k-d tree that halves it until few atoms can be the
 * nearest in a leaf. A leaf's list also holds for a margin, so that an ascent can step out. */
#ifndef VS_PORES_CLEARANCE_H
#define VS_PORES_CLEARANCE_H

#include "../../cl/triple.h"

#include "../../cl/clearance.h"
#include "base/work.h"
#include "pores/candidates.h"
#include "pores/framework.h"

typedef struct {
    double split;
    int axis;    /* -1 for a leaf */
    uint32_t to; /* the leaf's index, or the upper child's; the lower child is the next node */
} vs_kd_node;

typedef struct {
    vs_box box;
    uint32_t first, count; /* in `listed` */
} vs_kd_leaf;

typedef struct {
    vs_ball *balls;
    uint32_t *atoms; /* of which the balls are images */
    size_t ball_count;
    VS_LIST(vs_kd_node) nodes;
    VS_LIST(vs_kd_leaf) leaves;
    VS_LIST(uint32_t) listed;
    /* For each cell of the tile, the deepest node that holds it, from which a search goes on. */
    uint32_t table[TILE_CELLS * TILE_CELLS * TILE_CELLS];
} vs_kd_tree;

typedef struct {
    const vs_framework *framework;
    vs_tiling tiling;
    vs_kd_tree *trees;
    double margin, finest_half;
} vs_clearance;

/* Release with vs_clearance_free(), after a failure too. */
vs_status vs_clearance_init(vs_clearance *field, const vs_framework *framework, vs_work work,
                            vs_error *err);
void vs_clearance_free(vs_clearance *field);

static inline vs_candidates vs_leaf_candidates(const vs_kd_tree *tree, const vs_kd_leaf *leaf) {
    return (vs_candidates){tree->balls, tree->listed.at + leaf->first, leaf->count};
}

/* The image of a point in the ortho box, and the atoms that can be the nearest to it. */
typedef struct {
    vec3 point;
    vs_candidates candidates;
    vs_box valid; /* where the nearest atom is among the candidates */
} vs_local_candidates;

vs_local_candidates vs_candidates_at(const vs_clearance *field, vec3 point);

static inline double vs_clearance_at(const vs_clearance *field, vec3 point) {
    vs_local_candidates near = vs_candidates_at(field, point);
    return vs_clearance_among(near.candidates, near.point);
}

#endif

/* Finding, for a block of a neighbour list's bins, the atoms that can give the least power in each.
 *
 * Two atoms' powers differ by a linear function of the site's position and radius. So one is lower
 * throughout a bin if it is lower at the corners, for the least and the greatest radius. The block
 * is halved down to its bins, and each half drops the atoms that its nearest one rules out. */
#ifndef VS_HARDBODY_BIN_CANDIDATES_H
#define VS_HARDBODY_BIN_CANDIDATES_H

#include "compute/tiled_kernel.h"
#include "pores/framework.h"

#define VS_BLOCK_BINS 8 /* along each axis, at most */
/* The lists: the atoms around a block, and those that are left after each halving. */
#define VS_BLOCK_DEPTHS 10

typedef struct {
    const vs_framework *framework;
    mat3 bin, overhang; /* a bin's edges, and how far its list holds beyond each face */
    double radii[2];    /* the least and the greatest of the sites */
    double max_power;
    double corner_square; /* from a bin's middle to the farthest corner of its overhang */
    bool culled;          /* else every atom within range is listed */
} vs_bin_rules;

/* Zeroed to begin with; serves one thread. Release with vs_bin_search_free(). */
typedef struct {
    VS_LIST(vs_float4) atoms; /* of all blocks so far */
    struct {
        uint32_t first, count;
    } of_bins[VS_BLOCK_BINS][VS_BLOCK_BINS][VS_BLOCK_BINS]; /* along c, b and a of the last */
    vs_images images;
    vs_table candidates[VS_BLOCK_DEPTHS];
} vs_bin_search;

vs_status VS_FOR_EACH_SIMD(vs_search_block, vs_bin_search *search, const vs_bin_rules *rules,
                           int3 first, int3 size, vs_error *err);
#define vs_search_block VS_BY_SIMD(vs_search_block)

static inline void vs_bin_search_free(vs_bin_search *search) {
    free(search->atoms.at);
    free(search->images.at);
    for (int i = 0; i < VS_BLOCK_DEPTHS; i++) free(search->candidates[i].at);
}

#endif

/* What the kernels of basins.cl are given and give back. Laid out alike on the host and on every
 * device. A point is its number in the whole grid, with a fastest. */
#ifndef VS_CL_BASINS_H
#define VS_CL_BASINS_H

/* A level is an energy as a whole number. That makes a plain flat, where rounding would pit it. */
#define VS_LEVELS_IN_KT 1024
#define VS_CLOSED 0x7fffffff /* past the ceiling, or outside the cell */

#define BAND_ROWS 8  /* a group takes so many rows of one plane in one pose */
#define ROW_PIECE 64 /* and goes along them in pieces of this length */
#define ROW_ALIGNMENT 16
/* Boltzmann sums are in fixed point, so the order of adding changes nothing. */
#define WEIGHT_BITS 34
#define FLUX_BITS 7
#define NO_WRAP 3
#define MAX_BASINS (1u << 25)
#define ENTRIES_IN_GROUP 256 /* of the kernels in saddle_lists.cl */

/* Some planes across c, in all poses. Configuration (pose, plane, b, a) has the index
 * ROW_ALIGNMENT + ((pose × planes + plane) × nb + b) × pitch + a; the margin is read but not
 * used. */
typedef struct {
    int na, nb, nc, pitch, poses;
    int first_plane, planes;
    int tile_side, tile_planes; /* powers of two; no descent leaves its tile */
    int sites, threshold;       /* a level */
    float ceiling, per_kelvin;  /* in levels */
    unsigned basin_capacity, table_size, step_capacity;
} slab_layout;

/* The 4 × 4 × 4 grid points around a site, from `first` on, counted from the reference point. */
typedef struct {
    int kind, first[3];
    float weights[3][4];
} site_stencil;

/* The low word of a 64-bit sum comes first. */
typedef struct {
    unsigned weight[2], moment[2];
} fixed_sums;

typedef struct {
    unsigned point, pose;
    int level;
    unsigned first_saddle, saddle_count; /* of those that it lists; see saddle_lists.cl */
    fixed_sums open, closed; /* under the threshold, and the rest; both count from `level` */
} basin_record;

/* A step from a configuration of one basin to a neighbour in another. */
typedef struct {
    unsigned basins[2], points[2], poses[2];
    int level;
    /* 4 × its pair's slot + the axis along which it leaves the cell, or NO_WRAP. A saddle has its
     * pair's flux in place of the slot; see sum_fluxes(). */
    unsigned slot_and_axis;
} saddle_record;

/* An entry of the hash table of pairs of basins. It is empty while all its bits are set. */
typedef struct {
    unsigned first, second_and_axis;
    unsigned level; /* of their lowest step so far, with the sign bit flipped so that it sorts
                       unsigned */
} pair_slot;

/* These go on counting past their capacities, which tells the host to try again with more. */
typedef struct {
    unsigned basins, steps, saddles, table_is_full;
} basin_counts;

#endif

/* What cl/faces.cl takes and reports. Laid out alike on the host and on every device. */
#ifndef VS_CL_FACES_H
#define VS_CL_FACES_H

#define BLOCK_NEIGHBOURS 32
#define MAX_FACES 47 /* that are reported of one atom */

/* The balls around a group of atoms, as seen from its middle. The last block is padded with balls
 * that are far away. */
typedef struct {
    float x[BLOCK_NEIGHBOURS], y[BLOCK_NEIGHBOURS], z[BLOCK_NEIGHBOURS], radius[BLOCK_NEIGHBOURS];
} neighbour_block;

typedef struct {
    unsigned first_block, block_count; /* of its group */
    unsigned row;                      /* its own, among those balls */
    float margin;                      /* in Å, bounds the error of a plane within its ball */
} face_search;

/* The margin holds for balls whose centres are this far apart, in Å. */
#define NEAREST_NEIGHBOUR 0.1f

#define BALL_IS_BURIED 0xfffffffeu /* other balls cover all of it */
#define FACES_UNKNOWN 0xffffffffu  /* any neighbour may have a face with it */
#define FACE_MAY_BE_EXPOSED 0x80000000u

typedef struct {
    unsigned count; /* or BALL_IS_BURIED or FACES_UNKNOWN */
    /* The balls with which it may have a face, in their order. Unless FACE_MAY_BE_EXPOSED is added,
     * the rim of that face is wholly covered. */
    unsigned rows[MAX_FACES];
} face_list;

#endif

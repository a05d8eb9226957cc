/* The clearance as a device holds it: the k-d trees of src/pores/clearance.h in single precision.
 * Positions count from the corner of the ortho box. Laid out alike on the host and on every device.
 */
#ifndef VS_CL_CLEARANCE_H
#define VS_CL_CLEARANCE_H

#define BLOCK_BALLS 8
#define TILE_CELLS 8 /* along each axis of a tile; a table gives each cell its node of the tree */

#define PADDING_PLACE 1e15f

/* A list of balls is padded with some whose x is PADDING_PLACE. */
typedef struct {
    float x[BLOCK_BALLS], y[BLOCK_BALLS], z[BLOCK_BALLS], radius[BLOCK_BALLS];
    unsigned number[BLOCK_BALLS]; /* an atom's, in the structure */
} ball_block;

/* One of a tile's balls. Many leaves list each, so only these and their numbers are uploaded, and
 * fill_blocks() makes the leaves' blocks out of them. */
typedef struct {
    triple centre;
    float radius;
    unsigned number;
} tile_ball;

/* The lower child is the next node. */
typedef struct {
    float split;
    unsigned leaf;  /* its number, if it is one */
    int axis;       /* -1 for a leaf */
    unsigned to;    /* the upper child, or a leaf's first block */
    unsigned count; /* of a leaf's blocks */
} tree_node;

typedef struct {
    triple centre, half_size;
    unsigned first_block, atom_count;
    /* The words at which the numbers of its balls begin, and its tile's balls. */
    unsigned list, balls;
} leaf_box;

typedef struct {
    triple lattice[3];    /* the shortest basis, a lower triangle whose diagonal is the ortho box */
    triple per_size;      /* of the ortho box */
    triple per_cell;      /* of the tables' cells */
    int cells[3];         /* of the whole ortho box */
    unsigned first_node;  /* the field's words are the table, and from here on the nodes */
    unsigned first_leaf;  /* and from here on the leaves' boxes, with their lists and balls */
    unsigned spare_word;  /* the last that is uploaded; 0, for a kernel to count in */
    unsigned first_block; /* from here on are the leaves' atoms */
    unsigned leaf_count;
    float smallest_radius, largest_radius; /* of an atom */
    float margin;                          /* around a leaf's box, within which its list holds */
    float rounding;                        /* bounds the error of a position, and of a distance */
} field_layout;

#endif

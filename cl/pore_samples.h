/* What the kernel of pore_samples.cl is given. Laid out alike on the host and on every device. */
#ifndef VS_CL_PORE_SAMPLES_H
#define VS_CL_PORE_SAMPLES_H

#define PORE_BINS_IN_ANGSTROM 10 /* of diameter */
#define MAX_POINTS_IN_BOX 1024
#define SEVERAL_REGIONS 0x80000000u

/* What is counted. The shell is the volume that the probe's body reaches, and its centre does not.
 */
#define COUNT_REGIONS 0     /* the open points of each channel */
#define COUNT_SHELLS 1      /* the three kinds of point below */
#define COUNT_OPEN_SIZES 2  /* the channels' open points, by pore size */
#define COUNT_SHELL_SIZES 3 /* the points of their shell, likewise */

#define IN_CHANNEL_SHELL 0
#define IN_POCKET_SHELL 1
#define IN_POCKET_AND_CHANNEL_SHELL 2
#define SHELL_KINDS 3

/* As a vs_arc, with its centre counted from that of its bounds or from an atom's. */
typedef struct {
    triple centre, axis, from, to;
    float radius;
    unsigned is_reflex, region;
} surface_arc;

/* A ball around an image of an arc. */
typedef struct {
    triple centre;
    float radius;
    unsigned arc;
} arc_bounds;

/* Where each tile's lists begin. They end where the next tile's do. */
typedef struct {
    unsigned bounds, vertices;
} tile_lists;

/* Each tile is cut into boxes, and a group samples one. */
typedef struct {
    int count, boxes_in_edge, points_in_box;
    unsigned channels, regions, bins;
    float probe, widest; /* radii */
    float rounding;      /* Å by which a position may be off */
} sampling_layout;

#endif

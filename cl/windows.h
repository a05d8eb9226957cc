/* What cl/windows.cl reports. Laid out alike on the host and on every device. */
#ifndef VS_CL_WINDOWS_H
#define VS_CL_WINDOWS_H

#define MAX_LISTED_ATOMS 192 /* of a leaf that a device culls */
#define MAX_LEAF_ATOMS 96    /* left after that, whose triples it tries */
#define MAX_LEAF_TRIPLES 512 /* that it reports of one leaf */
#define LEFT_TO_HOST 0xffffffffu

/* Three atoms of a leaf, by their rows in its list, which ascend. */
#define ROW_BITS 10
#define TRIPLE_OF(first, second, third) ((((first) << ROW_BITS) | (second)) << ROW_BITS | (third))
#define ROW_IN(atoms, which) (((atoms) >> (2 - (which)) * ROW_BITS) & ((1 << ROW_BITS) - 1))

#define SADDLE_OFFSET 1e-3f /* Å from a window to where each side's ascent begins */

/* Where an ascent from one side of a window has got to. */
typedef struct {
    triple centre;
    float radius; /* at least; NO_ASCENT where single precision cannot tell the way */
} ascent_end;

#define NO_ASCENT (-1e9f)

typedef struct {
    unsigned leaf, atoms;
    ascent_end ends[2]; /* against the normal of its triangle, and along it */
} window_candidate;

typedef struct {
    unsigned first, count; /* of its candidates, in any order; the count may be LEFT_TO_HOST */
} leaf_windows;

#endif

/* A spatial hash of points in a periodic cell. Unlike a cell list, it can be searched while points
 * are still being added, and it takes no memory for the parts of the cell that are empty. */
#ifndef VS_MODEL_POINT_INDEX_H
#define VS_MODEL_POINT_INDEX_H

#include "model/atom.h"
#include "model/cell.h"

/* A search that meets more points than this gives up. No real crystal comes near it. */
#define VS_MAX_CROWD 1000

typedef struct {
    vec3 position; /* Cartesian */
    uint32_t next; /* in its bucket; counts from 1 */
    uint32_t bin;  /* tells it from the points of other bins in its bucket */
} vs_indexed_point;

typedef struct {
    mat3 reduced, to_reduced; /* the shortest basis, and fractions of the given one into it */
    mat3 to_cell_axes;        /* turns a way along that basis's axes into one along the cell's */
    int bins[3];
    vec3 bins_per_length;
    uint32_t *buckets, mask;
    VS_LIST(vs_indexed_point) points;
} vs_point_index;

typedef struct {
    size_t count;
    struct {
        size_t index; /* in the order of adding */
        double distance;
        vec3 way; /* to it, along the axes of the shortest basis */
    } at[VS_MAX_CROWD];
} vs_neighbours;

/* `expected` is about the most points that will be added. Free it also after a failure. */
vs_status vs_point_index_init(vs_point_index *index, const vs_cell *cell, size_t expected,
                              vs_error *err);
/* An index of these atoms, in their order. */
vs_status vs_index_atoms(vs_point_index *index, const vs_cell *cell, const vs_atoms *atoms,
                         vs_error *err);
void vs_point_index_free(vs_point_index *index);

/* Positions are fractional. False when memory has run out. */
bool vs_point_index_add(vs_point_index *index, vec3 position);
/* The periodic images within `reach`, which is a few ångströms at most, each once. False if the
 * search meets more than VS_MAX_CROWD points. */
bool vs_point_index_find(const vs_point_index *index, vec3 position, double reach,
                         vs_neighbours *found);

#endif

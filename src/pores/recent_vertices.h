/* The latest vertices that a search for the network has found. An ascent from a window may end at
 * one that is in sight well above the window, since wider edges join that one to the vertex where
 * the ascent would end. */
#ifndef VS_PORES_RECENT_VERTICES_H
#define VS_PORES_RECENT_VERTICES_H

#include "pores/candidates.h"

#define VS_RECENT_VERTICES 24

/* Zeroed to begin with. The vertices are numbered as they come, and each replaces the oldest. */
typedef struct {
    double centres[3][VS_RECENT_VERTICES], radii[VS_RECENT_VERTICES];
    uint32_t count; /* of all that have been added */
} vs_recent_vertices;

static inline uint32_t vs_add_recent_vertex(vs_recent_vertices *recent, vs_ball vertex) {
    const uint32_t slot = recent->count % VS_RECENT_VERTICES;
    for (int k = 0; k < 3; k++) recent->centres[k][slot] = vertex.centre.at[k];
    recent->radii[slot] = vertex.radius;
    return recent->count++;
}

/* Finds the latest vertex for which the clearance stays above `radius` all along the straight line
 * from the centre of an empty ball. False if there is none. */
bool VS_FOR_EACH_SIMD(vs_find_vertex_in_sight, const vs_recent_vertices *recent,
                      const vs_ball *from, double radius, double smallest_atom, uint32_t *vertex);
#define vs_find_vertex_in_sight VS_BY_SIMD(vs_find_vertex_in_sight)

#endif

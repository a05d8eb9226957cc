/* What is too small for the grid to resolve.
 *
 * A molecule can be wedged in ever tighter places, and which of those a grid finds depends on where
 * it falls. So a wedge counts as part of the largest component in the same region of the sphere.
 * But a soft molecule binds well in a cage that a hard one only just fits, and so each region of
 * the sphere in which the molecule fits at all has at least one pocket or channel. Where the grid
 * has none, the molecule is inserted at the Voronoi vertices, and pushed until it fits. */
#ifndef VS_HARDBODY_SUBGRID_POCKETS_H
#define VS_HARDBODY_SUBGRID_POCKETS_H

#include "hardbody/sphere_guide.h"
#include "pores/hull_points.h"

typedef struct {
    vec3 reference_point;
    vs_points sites; /* places that one of its atoms gets to */
} vs_subgrid_pocket;

typedef VS_LIST(vs_subgrid_pocket) vs_subgrid_pockets;

/* Joins each wedge to its leader. */
vs_status vs_merge_wedges(vs_molecule_flood *flood, vs_sphere_guide *guide, vs_error *err);

/* Release with vs_subgrid_pockets_free(), after a failure too. */
vs_status vs_find_subgrid_pockets(const vs_molecule_flood *flood, const vs_sphere_guide *guide,
                                  const vs_neighbour_list *neighbours, vs_work work,
                                  vs_subgrid_pockets *subgrid, vs_error *err);
void vs_subgrid_pockets_free(vs_subgrid_pockets *subgrid);

#endif

/* The atoms in compact groups, each with the images of all balls that may have a face with one of
 * its own, in the form that cl/faces.cl takes. The balls are the atoms grown by a probe's radius.
 */
#ifndef VS_PORES_NEIGHBOURHOODS_H
#define VS_PORES_NEIGHBOURHOODS_H

#include "pores/framework.h"
#include "pores/geometry_kernels.h"

typedef struct {
    const vs_framework *framework;
    double probe;
    uint32_t *atoms;          /* group by group */
    VS_LIST(uint32_t) starts; /* of the groups among those, and the end of the last */
    /* With symmetry, a group is the images of its first atom instead, and only that one's
     * neighbours are listed. These are the operators that make each of `atoms` from it; NULL
     * without. */
    uint32_t *operators;
    uint32_t *orbit_of; /* then also each atom's group, from 1 */
} vs_atom_groups;

/* Release with vs_atom_groups_free(), after a failure too. */
vs_status vs_atom_groups_init(vs_atom_groups *groups, const vs_framework *framework, double probe,
                              vs_error *err);
void vs_atom_groups_free(vs_atom_groups *groups);

static inline size_t vs_group_count(const vs_atom_groups *groups) {
    return groups->starts.count - 1;
}

/* Zeroed to begin with. Release with vs_neighbourhood_free(), after a failure too. */
typedef struct {
    vs_images images;
    VS_LIST(neighbour_block) blocks;
    VS_LIST(face_search) searches; /* for the group's atoms */
} vs_neighbourhood;

vs_status vs_neighbourhood_init(vs_neighbourhood *around, const vs_atom_groups *groups,
                                size_t group, vs_error *err);
void vs_neighbourhood_free(vs_neighbourhood *around);

#endif

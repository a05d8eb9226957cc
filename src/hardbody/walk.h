/* One random walk of a hard molecule off the grid, by the local planner. It begins in a component
 * of the grid or in a window, and links to the other components that it reaches. */
#ifndef VS_HARDBODY_WALK_H
#define VS_HARDBODY_WALK_H

#include "configspace/site_map.h"
#include "hardbody/sphere_guide.h"

#define VS_MAX_LINKS_IN_WALK 4
#define VS_NO_LABEL UINT32_MAX

typedef struct {
    uint32_t from, number; /* the starting label and a count, which seed the walk */
    /* A walk from a window has no label until it finds one, in the cell `origin`. */
    const vs_voronoi_edge *window;
    int3 origin;
    int link_count;
    vs_periodic_node
        links[VS_MAX_LINKS_IN_WALK]; /* labels, and the cells that they were found in */
} vs_walk;

typedef struct {
    const vs_molecule_flood *flood;
    const vs_neighbour_list *neighbours;
    const vs_sphere_guide *guide; /* only walks from windows need it */
    const vs_body *body;
    VS_LIST(vs_walk) list;
    vs_site_map *sites; /* if set, walks mark this and look for no other component */
} vs_walks;

/* Takes all that are listed. */
vs_status vs_take_walks(vs_walks *walks, vs_work work, vs_error *err);

/* A label's component, in the image that is seen from where the walk began. */
vs_periodic_node vs_component_seen(const vs_molecule_flood *flood, const vs_walk *w,
                                   vs_periodic_node label);

#endif

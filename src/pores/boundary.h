/* The exact surface of each region, as the arcs that bound it, and distances to it. From outside, a
 * region's nearest point is on an arc, or straight out from the nearest atom's centre. */
#ifndef VS_PORES_BOUNDARY_H
#define VS_PORES_BOUNDARY_H

#include "pores/faces.h"
#include "pores/regions.h"

typedef struct {
    const vs_regions *regions;
    const vs_arc **arcs;   /* region by region, each moved to its region's chosen image */
    size_t *region_starts; /* in `arcs`; one more than there are regions */
    vs_faces faces;

    /* For channels and for pockets, once vs_boundary_index() has been called. */
    struct {
        vs_ball *bounds;
        vs_cell_list bins;
    } index[2];
} vs_boundary;

/* It must be zeroed to begin with, though its faces may be finished already. Only one that is made
 * `for_volumes` can be measured. Release with vs_boundary_free(), after a failure too. */
vs_status vs_boundary_init(vs_boundary *boundary, const vs_regions *regions, bool for_volumes,
                           vs_work work, vs_error *err);
void vs_boundary_free(vs_boundary *boundary);

/* The point at an angle, in radians, from the arc's start. */
vec3 vs_arc_point(const vs_arc *arc, double angle);

/* A ball around it. */
vs_ball vs_arc_bounds(const vs_arc *arc);

static inline vec3 vs_arc_end(const vs_arc *arc, int end) {
    return vec_step(arc->centre, end ? arc->to : arc->from, arc->radius);
}

typedef enum { VS_CHANNELS, VS_POCKETS } vs_region_kind;

/* Readies vs_distance_to() for one kind. */
vs_status vs_boundary_index(vs_boundary *boundary, vs_region_kind kind, vs_error *err);

/* Serves one thread. */
typedef struct {
    const vs_boundary *boundary;
    vs_region_query region_query;
    vs_images near;
} vs_distance_query;

vs_distance_query vs_distance_query_for(const vs_boundary *boundary);
void vs_distance_query_free(vs_distance_query *query);

/* Lowers *distance to that from a point to the nearest region of a kind, 0 inside one. It may stop
 * at any distance below `enough`. */
vs_status vs_distance_to(vs_distance_query *query, vs_region_kind kind, vec3 point, double enough,
                         double *distance, vs_error *err);

#endif

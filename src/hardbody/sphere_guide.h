/* What the exact regions of a sphere tell of a molecule. It can go only where its largest atom can.
 * So each of its regions lies within one of that sphere's and has no more dimensions, and it can
 * get from cage to cage only through that sphere's windows. None of this depends on a grid. */
#ifndef VS_HARDBODY_SPHERE_GUIDE_H
#define VS_HARDBODY_SPHERE_GUIDE_H

#include "configspace/labelling.h"
#include "hardbody/local_planner.h"
#include "pores/exact_regions.h"

/* The first and the last of the sphere's regions that hold any of the largest atoms. */
typedef struct {
    uint32_t at[2];
} vs_region_pair;

/* Where a component of the grid is. A wedge is one that has so few configurations that another
 * placing of the grid might have none. */
typedef struct {
    vs_region_pair regions;
    uint32_t leader; /* the largest component with the same regions */
    double size;     /* as a multiple of the largest wedge's */
} vs_component_place;

typedef struct {
    const vs_body *body;
    size_t largest;   /* the first of the largest atoms */
    double enclosing; /* the radius of a ball in which the molecule can do anything */
    vs_clearance field;
    vs_exact_regions exact;

    /* Set by vs_place_components(). */
    vs_component_place *places;
    vs_region_pair *of_labels; /* each from 1, once it is known */
} vs_sphere_guide;

/* Between the two steps, a queue's device lists the windows; the queue may be NULL. The guide must
 * be zeroed to begin with, and not be moved. Release with vs_sphere_guide_free(), after a failure
 * too. */
vs_status vs_sphere_guide_begin(vs_sphere_guide *guide, const vs_framework *framework,
                                const vs_body *body, vs_queue *queue, vs_work work, vs_error *err);
vs_status vs_sphere_guide_finish(vs_sphere_guide *guide, vs_work work, vs_error *err);
void vs_sphere_guide_free(vs_sphere_guide *guide);

vs_status vs_regions_of_atoms(const vs_sphere_guide *guide, vs_region_query *query,
                              const vec3 *atoms, vs_region_pair *pair, vs_error *err);

/* Sets the guide's `places` for the flood's components. Call it again whenever those change. */
vs_status vs_place_components(vs_sphere_guide *guide, const vs_molecule_flood *flood,
                              vs_error *err);

/* Whether a component has all the dimensions that the sphere allows it. */
bool vs_spans_its_region(const vs_sphere_guide *guide, const vs_component *component,
                         const vs_component_place *place);

/* Tries to fit the molecule with one of its atoms in the plane of a window. Successive tries turn
 * it in other ways, of which the first lead its length through the window. */
bool vs_fit_in_window(const vs_sphere_guide *guide, vs_local_planner *planner,
                      const vs_voronoi_edge *edge, size_t atom, uint32_t attempt);

#endif

/* The flood fill over a molecule's configurations: connected-component labelling by union-find,
 * after Hoshen and Kopelman (1976).
 *
 * Each brick is labelled by itself, by joining the patches of neighbouring poses that share a
 * point. Labels that touch across a face are then joined in a periodic union-find, whose cycles
 * tell channels from pockets. Nothing depends on the cost, the threads or the slabs. */
#ifndef VS_CONFIGSPACE_LABELLING_H
#define VS_CONFIGSPACE_LABELLING_H

#include "base/work.h"
#include "configspace/patches.h"
#include "math/periodic_union_find.h"

/* A connected set of configurations within one brick. */
typedef struct {
    uint64_t points;      /* at which it has any */
    uint64_t open;        /* configurations */
    const vs_patch *seed; /* its first patch */
    uint32_t active_brick;
    uint32_t first_row, last_row;
} vs_brick_label;

/* A brick that has rows, or shares those of another. */
typedef struct {
    uint32_t brick, first_row, end_row, first_label;
    uint32_t label_count;
    uint32_t original; /* the earlier one whose rows it shares, from 1; or 0 */
} vs_active_brick;

/* A connected set of labels: a channel if it has cycles, and else a pocket. */
typedef struct {
    vs_cycle_basis cycles;
    uint64_t open;
    const uint32_t *labels; /* rising */
    size_t label_count;
} vs_component;

typedef struct {
    const vs_layout *layout;
    const vs_patches *patches;
    VS_LIST(vs_active_brick) active_bricks;
    uint32_t *active_brick_of_brick; /* from 1; 0 for none */
    uint64_t open;                   /* configurations, with the few that belong to no label */

    size_t label_count;
    vs_brick_label *labels;
    vs_union_find sets; /* of labels */

    /* Set by vs_gather_components(). */
    VS_LIST(vs_component) components; /* the one with the most open configurations first */
    vs_periodic_node *label_nodes;    /* each label's component, and its image there */
    uint32_t *members;                /* holds the components' `labels` */
} vs_molecule_flood;

/* Labels the patches, and gathers components. Release with vs_molecule_flood_free(), after a
 * failure too. */
vs_status vs_molecule_flood_init(vs_molecule_flood *flood, vs_patches *patches, vs_work work,
                                 vs_error *err);
void vs_molecule_flood_free(vs_molecule_flood *flood);

/* Brings the components up to date with the sets. */
vs_status vs_gather_components(vs_molecule_flood *flood, vs_error *err);

/* Finds the label of a pose at a point, and the point's cell. False unless it is clear. */
bool vs_label_at(const vs_molecule_flood *flood, int3 point, uint32_t pose, vs_periodic_node *node);

static inline uint32_t vs_component_of_patch(const vs_molecule_flood *flood,
                                             const vs_active_brick *active, const vs_patch *patch) {
    return flood->label_nodes[active->first_label + patch->label].id;
}

/* The first point of a label's brick. */
static inline int3 vs_label_corner(const vs_molecule_flood *flood, const vs_brick_label *label) {
    return vs_brick_corner(flood->layout, flood->active_bricks.at[label->active_brick].brick);
}

/* The first configuration of a label's patch. */
vs_configuration vs_configuration_in(const vs_molecule_flood *flood, const vs_brick_label *label,
                                     const vs_patch *patch);

/* Where the reference point mostly is: fractional, and not wrapped. */
vec3 vs_component_centre(const vs_molecule_flood *flood, const vs_component *component);

/* Makes a result's region grid, for free(). A point that several components have, in different
 * poses, goes to the first of them in the result. */
vs_status vs_grid_of_components(const vs_molecule_flood *flood, float **out, vs_error *err);

#endif

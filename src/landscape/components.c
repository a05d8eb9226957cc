#include "landscape/components.h"

#define BASINS_IN_TASK 4096

typedef struct {
    vs_basin_graph *graph;
    const vs_molecule_flood *flood;
} labelling;

static vs_status label_some(void *context, size_t task, vs_error *err) {
    (void)err;
    const labelling *l = context;
    const vs_landscape *land = l->graph->land;
    const size_t end = VS_MIN((task + 1) * BASINS_IN_TASK, l->graph->basins.count);
    vs_periodic_node label;
    for (size_t i = task * BASINS_IN_TASK; i < end; i++) {
        vs_basin *b = &l->graph->basins.at[i];
        if (b->level < land->grid.threshold &&
            vs_label_at(l->flood, vs_config_point(land, b->minimum), b->minimum.pose, &label))
            b->label = label.id + 1;
    }
    return VS_OK;
}

void vs_label_basins(vs_basin_graph *graph, const vs_molecule_flood *flood, vs_pool *pool) {
    vs_pool_run(pool, vs_ceil_div(graph->basins.count, BASINS_IN_TASK), label_some,
                &(labelling){graph, flood}, NULL);
}

vs_component_energies *vs_find_deepest_basins(const vs_basin_graph *graph,
                                              const vs_molecule_flood *flood) {
    vs_component_energies *all = vs_new_array(vs_component_energies, flood->components.count);
    if (!all) return NULL;
    for (size_t i = 0; i < flood->components.count; i++)
        all[i].lowest = all[i].escape = all[i].searched = INFINITY;
    for (uint32_t i = 0, component; i < graph->basins.count; i++) {
        const double energy = vs_kt_of(graph->basins.at[i].level);
        if (vs_component_of(graph, flood, i, &component) && energy < all[component].lowest)
            all[component] = (vs_component_energies){i, .lowest = energy, .escape = INFINITY,
                                                     .searched = INFINITY};
    }
    return all;
}

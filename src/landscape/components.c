#include "landscape/components.h"

void vs_label_basins(vs_basin_graph *graph, const vs_molecule_flood *flood) {
    vs_periodic_node label;
    for (vs_basin *b = graph->basins.at; b < graph->basins.at + graph->basins.count; b++)
        if (b->level < graph->land->grid.threshold &&
            vs_label_at(flood, vs_config_point(graph->land, b->minimum), b->minimum.pose, &label))
            b->label = label.id + 1;
}

vs_component_energies *vs_find_deepest_basins(const vs_basin_graph *graph,
                                              const vs_molecule_flood *flood) {
    vs_component_energies *all = vs_new_array(vs_component_energies, flood->components.count);
    if (!all) return NULL;
    for (size_t i = 0; i < flood->components.count; i++) all[i].lowest = all[i].escape = INFINITY;
    for (uint32_t i = 0, component; i < graph->basins.count; i++) {
        const double energy = vs_kt_of(graph->basins.at[i].level);
        if (vs_component_of(graph, flood, i, &component) && energy < all[component].lowest)
            all[component] = (vs_component_energies){i, .lowest = energy, .escape = INFINITY};
    }
    return all;
}

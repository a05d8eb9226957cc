#include "pores/percolation.h"

#include "math/merge_tree.h"

/* A height is minus a radius, so the widest edge comes first. */
static vs_status grow_tree(vs_merge_tree *tree, const vs_voronoi_network *network, double *heights,
                           vs_error *err) {
    size_t count = network->vertices.count;
    for (size_t i = 0; i < count; i++) heights[i] = -network->vertices.at[i].radius;
    VS_TRY(vs_merge_tree_init(tree, count, heights, VS_TIE, err));
    for (uint32_t i = 0; i < network->edges.count; i++) {
        const vs_voronoi_edge *e = &network->edges.at[i];
        if (!vs_merge_tree_add(tree,
                               &(vs_periodic_edge){i, e->from, {e->to, e->shift}, -e->radius}))
            return vs_no_memory(err);
    }
    /* Past the last edge all of space is one region. Anything else means that edges are missing. */
    uint32_t root = vs_find_root(&tree->sets, 0).id;
    if (tree->sets.sizes[root] != count || tree->sets.dimensions[root] != 3)
        return vs_self_check_failed(err, "the network of pores came out incomplete");
    vs_merge_tree_finish(tree);
    return VS_OK;
}

vs_status vs_percolation_init(vs_percolation *percolation, const vs_voronoi_network *network,
                              vs_error *err) {
    *percolation = (vs_percolation){.fates = vs_new_array(vs_vertex_fate, network->vertices.count)};
    vs_merge_tree tree = {0};
    double *heights = vs_new_array(double, network->vertices.count);
    vs_status status =
        percolation->fates && heights ? grow_tree(&tree, network, heights, err) : vs_no_memory(err);
    free(heights);
    for (size_t i = 0; !status && i < network->vertices.count; i++)
        percolation->fates[i] = (vs_vertex_fate){-tree.escapes[i], -tree.absorbed[i]};
    for (size_t i = 0; !status && i < tree.events.count; i++) {
        const vs_percolation_event *e = &tree.events.at[i];
        vs_opening opening = {-e->height, e->deepest, e->edge, e->first, e->cycles};
        if (!vs_list_push(&percolation->openings, opening)) status = vs_no_memory(err);
    }
    vs_merge_tree_free(&tree);
    return status;
}

void vs_percolation_free(vs_percolation *percolation) {
    free(percolation->fates);
    free(percolation->openings.at);
}

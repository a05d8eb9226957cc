#include "pores/node_list.h"

static bool outranks(const vs_voronoi_network *network, size_t vertex, size_t other) {
    double wider = network->vertices.at[vertex].radius - network->vertices.at[other].radius;
    return wider > 0 || (wider == 0 && vertex < other);
}

/* The network holds some windows as vertices too. Those are no maxima, since an edge leads from
 * them to a wider vertex without narrowing. */
static void mark_shoulders(const vs_voronoi_network *network, bool *is_shoulder) {
    for (size_t i = 0; i < network->edges.count; i++) {
        const vs_voronoi_edge *edge = &network->edges.at[i];
        size_t lesser = outranks(network, edge->from, edge->to) ? edge->to : edge->from;
        if (edge->from != edge->to && edge->radius >= network->vertices.at[lesser].radius)
            is_shoulder[lesser] = true;
    }
}

/* Of several copies of a vertex, only that which outranks the others is added. */
static vs_status add_node(const vs_regions *regions, size_t index, vs_images *near,
                          vs_node_list *nodes, vs_error *err) {
    const vs_voronoi_network *network = regions->network;
    const vs_ball vertex = network->vertices.at[index];
    VS_TRY(vs_cell_list_gather(&network->bins, vs_cube(vertex.centre, VS_SAME_VERTEX), near, err));
    for (size_t i = 0; i < near->count; i++)
        if (outranks(network, near->at[i].ball, index)) return VS_OK;
    vs_voronoi_node node = {.radius = vertex.radius,
                            .accessible =
                                regions->vertex_regions[index].id < regions->channel_count};
    vs_reported_position(&regions->framework->reduced, vertex.centre, node.position);
    return vs_list_push(nodes, node) ? VS_OK : vs_no_memory(err);
}

/* Rounded, so that nodes equal by symmetry are ordered by their places on any machine. */
static double rounded(double number) { return rint(1e4 * number + 0.37); }

static int widest_first(const void *a, const void *b) {
    const vs_voronoi_node *first = a, *second = b;
    double later = rounded(second->radius) - rounded(first->radius);
    for (int k = 0; k < 3 && later == 0; k++)
        later = rounded(first->position[k]) - rounded(second->position[k]);
    return VS_COMPARE(later, 0);
}

vs_status vs_list_nodes(const vs_regions *regions, vs_node_list *nodes, vs_error *err) {
    const vs_voronoi_network *network = regions->network;
    bool *is_shoulder = vs_new_array(bool, network->vertices.count);
    if (!is_shoulder) return vs_no_memory(err);
    mark_shoulders(network, is_shoulder);
    vs_images near = {0};
    vs_status status = VS_OK;
    for (size_t i = 0; i < network->vertices.count && !status; i++)
        if (!is_shoulder[i] && network->vertices.at[i].radius > 0)
            status = add_node(regions, i, &near, nodes, err);
    free(is_shoulder);
    free(near.at);
    vs_list_sort(nodes, widest_first);
    return status;
}

#include "landscape/borders.h"

#include "landscape/descent.h"
#include "landscape/images.h"

#define WINDOW_TURN 0.5 /* Å; poses are alike if no atom moves farther from one to the other */

/* Makes the components under `height`, and searches from those that reach under `depth`. */
static vs_status search_from_components(vs_graph_search *search, vs_level depth, vs_level height,
                                        vs_union_find *below, vs_error *err) {
    const vs_basin_graph *graph = search->graph;
    VS_TRY(vs_join_basins_under(graph, height, below, err));
    bool *is_deep = vs_new_array(bool, graph->basins.count);
    if (!is_deep) return vs_no_memory(err);
    for (uint32_t i = 0; i < graph->basins.count; i++)
        if (graph->basins.at[i].level < depth) is_deep[vs_find_root(below, i).id] = true;
    search->by_level = true;
    for (uint32_t i = 0; i < graph->basins.count; i++)
        if (graph->basins.at[i].level < VS_MAX(height, depth) && is_deep[vs_find_root(below, i).id])
            vs_search_from(search, i);
    free(is_deep);
    vs_search_run(search, VS_NO_GOAL);
    return VS_OK;
}

/* Each basin's component, with the image of the basin that belongs to it. */
#define NO_TERRITORY UINT32_MAX

static vs_periodic_node *find_territories(const vs_graph_search *search, vs_union_find *below) {
    vs_periodic_node *territories = vs_new_array(vs_periodic_node, search->graph->basins.count);
    for (size_t i = 0; territories && i < search->graph->basins.count; i++) {
        const vs_basin_visit *visit = &search->visits[i];
        territories[i].id = NO_TERRITORY;
        if (!visit->seen) continue;
        territories[i] = vs_find_root(below, visit->source.id);
        territories[i].image = int3_add(territories[i].image, visit->source.image);
    }
    return territories;
}

static bool points_backward(int3 image) {
    return (image.at[0] ? image.at[0] : image.at[1] ? image.at[1] : image.at[2]) < 0;
}

/* Lists the saddles that lead to another component, or add a dimension to their own. Of each, it
 * takes the half-edge that leads to the later component, or forward. */
static void list_crossings(vs_graph_search *search, vs_borders *borders) {
    vs_union_find *below = &borders->below;
    const vs_basin_graph *graph = search->graph;
    vs_periodic_node *territories = find_territories(search, below);
    search->failed |= !territories;
    for (uint32_t i = 0; territories && i < graph->saddles.count; i++) {
        const vs_saddle *saddle = &graph->saddles.at[i];
        if (saddle->level > search->limit) continue;
        const vs_periodic_node *near = &territories[saddle->ends[0]];
        const vs_periodic_node *far = &territories[saddle->ends[1]];
        if (near->id == NO_TERRITORY || far->id == NO_TERRITORY) continue;
        int3 image = int3_add(int3_sub(near->image, far->image), vs_edge_image(graph, 2 * i));
        if (near->id == far->id && !vs_is_new_cycle(&below->cycles[near->id], image)) continue;
        float cost =
            VS_MAX(search->visits[saddle->ends[0]].cost, search->visits[saddle->ends[1]].cost);
        vs_border_crossing found = {
            near->id, {far->id, image}, VS_MAX(cost, (float)saddle->level), 2 * i};
        if (near->id == far->id ? points_backward(image) : near->id > far->id)
            found = (vs_border_crossing){
                far->id, {near->id, int3_sub((int3){{0}}, image)}, found.cost, 2 * i + 1};
        search->failed |= !vs_list_push(&borders->crossings, found);
    }
    free(territories);
}

static int compare_ends(const vs_border_crossing *a, const vs_border_crossing *b) {
    return memcmp(a, b, offsetof(vs_border_crossing, cost));
}

static int compare_crossings(const void *first, const void *second) {
    const vs_border_crossing *a = first, *b = second;
    int order = compare_ends(a, b);
    if (order) return order;
    return (a->cost != b->cost ? a->cost < b->cost : a->edge < b->edge) ? -1 : 1;
}

static int3 saddle_point(const vs_basin_graph *graph, uint32_t edge) {
    return vs_config_point(graph->land, graph->saddles.at[edge / 2].sides[0]);
}

static bool share_window(const vs_basin_graph *graph, uint32_t a, uint32_t b, double radius) {
    const vs_layout *layout = &graph->land->layout;
    vec3 steps = int3_vec(int3_sub(saddle_point(graph, a), saddle_point(graph, b)));
    for (int k = 0; k < 3; k++) steps.at[k] = remainder(steps.at[k], layout->shape[k]);
    return vec_length(vec_times(steps, &layout->step)) < radius &&
           vs_turn_between(graph->land, graph->saddles.at[a / 2].sides[0].pose,
                           graph->saddles.at[b / 2].sides[0].pose) < WINDOW_TURN;
}

const vs_border_crossing *vs_next_window(const vs_basin_graph *graph, vs_border *border,
                                         double radius, double most, double height) {
    while (border->next < border->count && border->crossings[border->next].cost <= most) {
        vs_border_crossing next = border->crossings[border->next++];
        bool is_new = true;
        for (size_t i = 0; i < border->windows && is_new; i++)
            is_new = !share_window(graph, next.edge, border->crossings[i].edge, radius);
        if (!is_new || !vs_is_near_height(graph->land, &graph->saddles.at[next.edge / 2], height))
            continue;
        border->crossings[border->windows] = next;
        return &border->crossings[border->windows++];
    }
    return NULL;
}

static int compare_borders(const void *first, const void *second) {
    const vs_border_crossing *a = ((const vs_border *)first)->crossings,
                             *b = ((const vs_border *)second)->crossings;
    return (a->cost != b->cost ? a->cost < b->cost : a < b) ? -1 : 1;
}

vs_status vs_find_borders(vs_borders *borders, vs_graph_search *search, vs_border_heights heights,
                          vs_error *err) {
    const vs_landscape *land = search->graph->land;
    *borders = (vs_borders){0};
    vs_search_reset(search, vs_level_of(land, heights.highest));
    VS_TRY(search_from_components(search, vs_level_of(land, heights.depth),
                                  vs_level_of(land, heights.height), &borders->below, err));
    list_crossings(search, borders);
    vs_list_sort(&borders->crossings, compare_crossings);
    for (size_t i = 0; i < borders->crossings.count && !search->failed;) {
        vs_border border = {.crossings = &borders->crossings.at[i]};
        for (; i < borders->crossings.count &&
               !compare_ends(border.crossings, &borders->crossings.at[i]);
             i++)
            border.count++;
        search->failed |= !vs_list_push(&borders->list, border);
    }
    vs_list_sort(&borders->list, compare_borders);
    return search->failed ? vs_no_memory(err) : VS_OK;
}

void vs_borders_free(vs_borders *borders) {
    vs_union_find_free(&borders->below);
    free(borders->crossings.at);
    free(borders->list.at);
}

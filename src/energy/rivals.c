#include "energy/borders.h"

#define SIDES offsetof(vs_border, cost) /* the bytes that say between what a border lies */
#define WINDOW_RADIUS 1.5               /* Å */
#define MOST_WINDOWS 6                  /* between the same two sides */

bool vs_label_of(const vs_catchments *graph, const vs_molecule_flood *flood, uint32_t catchment,
                 uint32_t *label) {
    const vs_catchment *own = &graph->all.at[catchment];
    vs_shift point = shift_add(vs_brick_corner(flood->layout, own->brick),
                               vs_point_of_bit(own->bottom % VS_WORD));
    vs_place place;
    if (own->level >= graph->land->threshold ||
        !vs_label_at(flood, point, own->bottom / VS_WORD, &place))
        return false;
    *label = place.owner;
    return true;
}

bool vs_basin_of(const vs_catchments *graph, const vs_molecule_flood *flood, uint32_t catchment,
                 uint32_t *basin) {
    if (!vs_label_of(graph, flood, catchment, basin)) return false;
    *basin = flood->places[*basin].owner;
    return true;
}

static int compare_borders(const void *a, const void *b) {
    const vs_border *first = a, *second = b;
    int order = memcmp(a, b, SIDES);
    if (order) return order;
    if (first->cost != second->cost) return first->cost < second->cost ? -1 : 1;
    return first->link < second->link ? -1 : 1;
}

static bool find_border(const vs_search *search, const vs_molecule_flood *flood, uint32_t link,
                        vs_level level, vs_border *found) {
    *found =
        (vs_border){.cells = vs_cells_across(search, link), .cost = (float)level, .link = link};
    for (uint32_t k = 0, label; k < 2; k++) {
        const vs_reached *end = &search->reached[vs_link_origin(search->graph, link ^ k)];
        if (!end->seen || !vs_label_of(search->graph, flood, end->source, &label)) return false;
        vs_place place = flood->places[label];
        found->basins[k] = place.owner;
        found->cells = (k ? shift_sub : shift_add)(found->cells, place.shift);
        found->cost = VS_MAX(found->cost, end->cost);
    }
    vs_loops loops = flood->basins.at[found->basins[0]].loops;
    return found->basins[0] == found->basins[1] ? vs_add_loop(&loops, found->cells)
                                                : found->basins[0] < found->basins[1];
}

static vs_shift point_of(const vs_catchments *graph, const vs_border *border) {
    const vs_pass_between *pass = &graph->passes.at[border->link / 2];
    return shift_add(vs_brick_corner(&graph->land->layout, graph->all.at[pass->ends[0]].brick),
                     vs_point_of_bit(pass->spots[0] % VS_WORD));
}

static bool share_window(const vs_catchments *graph, const vs_border *a, const vs_border *b) {
    const vs_layout *layout = &graph->land->layout;
    vec3 steps = shift_vec(shift_sub(point_of(graph, a), point_of(graph, b)));
    for (int k = 0; k < 3; k++) steps.at[k] = remainder(steps.at[k], layout->shape[k]);
    return vec_length(vec_times(steps, &layout->step)) < WINDOW_RADIUS;
}

static void keep_lowest_of_windows(const vs_catchments *graph, vs_border_list *borders) {
    vs_list_sort(borders, compare_borders);
    size_t kept = 0, first = 0; /* of those kept between the sides in hand */
    for (size_t i = 0; i < borders->count; i++) {
        const vs_border own = borders->at[i];
        if (memcmp(&own, &borders->at[first], SIDES) != 0) first = kept;
        bool wanted = kept - first < MOST_WINDOWS;
        for (size_t k = first; k < kept && wanted; k++)
            wanted = !share_window(graph, &own, &borders->at[k]);
        if (wanted) borders->at[kept++] = own;
    }
    borders->count = kept;
}

void vs_find_borders(vs_search *search, const vs_molecule_flood *flood, vs_level limit,
                     vs_border_list *borders) {
    const vs_catchments *graph = search->graph;
    vs_search_reset(search, limit);
    search->by_level = true;
    for (uint32_t i = 0; i < graph->all.count; i++)
        if (graph->all.at[i].level < graph->land->threshold) vs_search_from(search, i);
    for (uint32_t at; vs_search_next(search, &at);) continue;
    for (uint32_t link = 0; link < 2 * graph->passes.count; link++) {
        vs_border own;
        vs_level level = graph->passes.at[link / 2].level;
        if (level >= graph->land->threshold && level <= limit &&
            find_border(search, flood, link, level, &own))
            search->failed |= !vs_list_push(borders, own);
    }
    keep_lowest_of_windows(graph, borders);
}

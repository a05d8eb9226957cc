#include "landscape/borders.h"

#include "base/sort.h"
#include "landscape/descent.h"
#include "landscape/images.h"

#define SADDLES_IN_TASK 16384u
#define WINDOW_TURN 0.5 /* Å; poses are alike if no atom moves farther from one to the other */

typedef struct {
    vs_graph_search *search;
    vs_level depth, height;
    vs_union_find *below;
} territory_search;

/* Makes the components under the height, or searches from the basins under the depth. Neither needs
 * the other. */
static vs_status join_or_search(void *context, size_t which, vs_error *err) {
    const territory_search *s = context;
    const vs_basin_graph *graph = s->search->graph;
    if (which) return vs_join_basins_under(graph, s->height, s->below, err);
    s->search->by_level = true;
    for (uint32_t i = 0; i < graph->basins.count; i++)
        if (graph->basins.at[i].level < s->depth) vs_search_from(s->search, i);
    vs_search_run(s->search, VS_NO_GOAL);
    return VS_OK;
}

/* Each basin's component, with the image of the basin that belongs to it. */
#define NO_TERRITORY UINT32_MAX

static vs_periodic_node *find_territories(const vs_graph_search *search, vs_union_find *below) {
    vs_periodic_node *territories = vs_new_array(vs_periodic_node, search->graph->basins.count);
    for (size_t i = 0; territories && i < search->graph->basins.count; i++) {
        const vs_basin_visit *visit = &search->visits[i];
        territories[i].id = NO_TERRITORY;
        if (!vs_has_seen(search, (uint32_t)i)) continue;
        territories[i] = vs_find_root(below, visit->source.id);
        territories[i].image = int3_add(territories[i].image, visit->source.image);
    }
    return territories;
}

static bool points_backward(int3 image) {
    return (image.at[0] ? image.at[0] : image.at[1] ? image.at[1] : image.at[2]) < 0;
}

typedef struct {
    const vs_graph_search *search;
    const vs_cycle_basis *cycles; /* of the components */
    const vs_periodic_node *territories;
    vs_border_crossings *found; /* by each task */
} crossing_search;

/* Lists the saddles that lead to another component, or add a dimension to their own. Of each, it
 * takes the half-edge that leads to the later component, or forward. */
static vs_status find_crossings(void *context, size_t task, vs_error *err) {
    const crossing_search *s = context;
    const vs_basin_graph *graph = s->search->graph;
    const float *costs = s->search->costs;
    const size_t end = VS_MIN((task + 1) * SADDLES_IN_TASK, graph->saddles.count);
    for (uint32_t i = (uint32_t)task * SADDLES_IN_TASK; i < end; i++) {
        const vs_saddle *saddle = &graph->saddles.at[i];
        if (saddle->level > s->search->limit) continue;
        const vs_periodic_node *near = &s->territories[saddle->ends[0]];
        const vs_periodic_node *far = &s->territories[saddle->ends[1]];
        if (near->id == NO_TERRITORY || far->id == NO_TERRITORY) continue;
        int3 image = int3_add(int3_sub(near->image, far->image), vs_edge_image(graph, 2 * i));
        if (near->id == far->id && !vs_is_new_cycle(&s->cycles[near->id], image)) continue;
        float cost = VS_MAX(costs[saddle->ends[0]], costs[saddle->ends[1]]);
        vs_border_crossing found = {
            near->id, {far->id, image}, VS_MAX(cost, (float)saddle->level), 2 * i};
        if (near->id == far->id ? points_backward(image) : near->id > far->id)
            found = (vs_border_crossing){
                far->id, {near->id, int3_sub((int3){{0}}, image)}, found.cost, 2 * i + 1};
        if (!vs_list_push(&s->found[task], found)) return vs_no_memory(err);
    }
    return VS_OK;
}

/* In the order of their saddles. */
static vs_status list_crossings(vs_borders *borders, const vs_graph_search *search, vs_pool *pool,
                                vs_error *err) {
    const size_t tasks = vs_ceil_div(search->graph->saddles.count, SADDLES_IN_TASK);
    vs_periodic_node *territories = find_territories(search, &borders->below);
    crossing_search s = {search, borders->below.cycles, territories,
                         vs_new_array(vs_border_crossings, tasks)};
    vs_status status = territories && s.found ? vs_pool_run(pool, tasks, find_crossings, &s, err)
                                              : vs_no_memory(err);
    for (size_t i = 0; s.found && i < tasks; i++) {
        if (!status && !vs_list_extend(&borders->crossings, &s.found[i]))
            status = vs_no_memory(err);
        free(s.found[i].at);
    }
    free(s.found);
    free(territories);
    return status;
}

static bool have_same_ends(const vs_border_crossing *a, const vs_border_crossing *b) {
    return memcmp(a, b, offsetof(vs_border_crossing, cost)) == 0;
}

/* A cost is a whole number of levels. */
static uint64_t key_of_cost(float cost) { return (uint64_t)((int64_t)cost - INT32_MIN); }

/* Brings each border's crossings together, from the lowest up. Images that are 256 cells apart get
 * the same key, which at worst cuts a border in pieces. False without memory. */
static bool sort_crossings(vs_border_crossings *list) {
    vs_border_crossing *all = list->at;
    uint64_t *keys = vs_new_array(uint64_t, list->count);
    for (size_t i = 0; keys && i < list->count; i++) {
        keys[i] = key_of_cost(all[i].cost);
        for (int k = 0; k < 3; k++)
            keys[i] |= (uint64_t)(uint8_t)all[i].to.image.at[k] << (56 - 8 * k);
    }
    bool done = keys && vs_sort_by_keys(all, list->count, sizeof *all, keys);
    for (size_t i = 0; done && i < list->count; i++)
        keys[i] = (uint64_t)all[i].from << 32 | all[i].to.id;
    done = done && vs_sort_by_keys(all, list->count, sizeof *all, keys);
    free(keys);
    return done;
}

/* False without memory. */
static bool list_borders(vs_borders *borders) {
    vs_border_crossing *all = borders->crossings.at;
    const size_t count = borders->crossings.count;
    uint64_t *keys = vs_new_array(uint64_t, count);
    bool done = keys;
    for (size_t i = 0; i < count && done;) {
        vs_border border = {.crossings = &all[i]};
        for (; i < count && have_same_ends(border.crossings, &all[i]); i++) border.count++;
        keys[borders->list.count] = key_of_cost(border.crossings->cost);
        done = vs_list_push(&borders->list, border);
    }
    done = done && vs_sort_by_keys(borders->list.at, borders->list.count, sizeof(vs_border), keys);
    free(keys);
    return done;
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

vs_status vs_find_borders(vs_borders *borders, vs_graph_search *search, vs_border_heights heights,
                          vs_pool *pool, vs_error *err) {
    const vs_landscape *land = search->graph->land;
    *borders = (vs_borders){0};
    vs_search_reset(search, vs_level_of(land, heights.highest));
    territory_search s = {search, vs_level_of(land, heights.depth),
                          vs_level_of(land, heights.height), &borders->below};
    VS_TRY(vs_pool_run(pool, 2, join_or_search, &s, err));
    VS_TRY(list_crossings(borders, search, pool, err));
    return !search->failed && sort_crossings(&borders->crossings) && list_borders(borders)
               ? VS_OK
               : vs_no_memory(err);
}

void vs_borders_free(vs_borders *borders) {
    vs_union_find_free(&borders->below);
    free(borders->crossings.at);
    free(borders->list.at);
}

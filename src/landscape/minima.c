#include "landscape/minima.h"

#include "base/heap.h"
#include "landscape/descent.h"

vs_string_image vs_true_minimum(const vs_basin_graph *graph, uint32_t basin) {
    vs_string_image minimum = vs_minimise(graph->land, &graph->basins.at[basin]);
    vs_correct_image(graph->land, &minimum);
    return minimum;
}

vs_status vs_choose_minima(vs_minima *minima, const vs_basin_graph *graph,
                           const vs_molecule_flood *flood,
                           const vs_component_energies *of_components, vs_error *err) {
    const vs_basin *basins = graph->basins.at;
    *minima = (vs_minima){.graph = graph};
    bool any_open = false;
    for (uint32_t i = 0; i < graph->basins.count && !any_open; i++) any_open = basins[i].label != 0;
    vs_heap queue = {0};
    uint32_t *counts = vs_new_array(uint32_t, flood->components.count);
    bool done = counts;
    for (uint32_t i = 0, component = 0; i < graph->basins.count && done; i++) {
        if (any_open && !vs_component_of(graph, flood, i, &component)) continue;
        if (basins[i].level < vs_rivals_under(any_open
                                                  ? basins[of_components[component].deepest].level
                                                  : graph->lowest))
            done = vs_heap_push(&queue, (float)basins[i].level, i);
    }
    while (done && queue.count) {
        vs_tried_basin next = {.basin = vs_heap_pop(&queue).item};
        vs_component_of(graph, flood, next.basin, &next.component);
        if (counts[next.component]++ < VS_MAX_MINIMA) done = vs_list_push(&minima->list, next);
    }
    free(counts);
    free(queue.at);
    return done ? VS_OK : vs_no_memory(err);
}

static vs_status try_basin(void *context, size_t index, vs_error *err) {
    (void)err;
    const vs_minima *minima = context;
    minima->list.at[index].minimum = vs_true_minimum(minima->graph, minima->list.at[index].basin);
    return VS_OK;
}

static int by_component_and_minimum(const void *first, const void *second) {
    const vs_tried_basin *a = first, *b = second;
    if (a->component != b->component) return VS_COMPARE(a->component, b->component);
    if (a->minimum.energy != b->minimum.energy)
        return VS_COMPARE(a->minimum.energy, b->minimum.energy);
    return VS_COMPARE(a->basin, b->basin);
}

static vs_status settle_basin(void *context, size_t index, vs_error *err) {
    (void)err;
    const vs_minima *minima = context;
    vs_settle_minimum(minima->graph->land, &minima->list.at[index].minimum);
    return VS_OK;
}

vs_status vs_refine_minima(vs_minima *minima, vs_pool *pool, vs_error *err) {
    VS_TRY(vs_pool_run(pool, minima->list.count, try_basin, minima, err));
    vs_list_sort(&minima->list, by_component_and_minimum);
    vs_tried_basin *all = minima->list.at;
    size_t kept = 0;
    for (size_t i = 0; i < minima->list.count; i++)
        if (!kept || all[i].component != all[kept - 1].component) all[kept++] = all[i];
    minima->list.count = kept;
    return vs_pool_run(pool, kept, settle_basin, minima, err);
}

#include "landscape/minima.h"

#include "base/heap.h"
#include "landscape/descent.h"

#define MAX_RIVALS_FOR_ONE_SITE 200 /* in each component, as is the next */
#define MAX_RIVALS_FOR_MOLECULE 1000
#define STILL_TO_FALL 1.0 /* kT, after the first steps and beyond the splines' error */
#define MAX_MINIMISED 200 /* in each component */
#define FAR_SLIDE 2.0     /* steps of the grid */
#define MAX_SETTLED 32    /* in each component */
#define FARTHER 3.0       /* times the farthest that one has fallen */

vs_string_image vs_true_minimum(const vs_basin_graph *graph, uint32_t basin) {
    vs_string_image minimum = vs_minimise(graph->land, &graph->basins.at[basin]);
    vs_correct_image(graph->land, &minimum);
    return minimum;
}

bool vs_add_rival(vs_minima *minima, vs_rivals *rivals, uint32_t basin, uint32_t component) {
    const vs_landscape *land = minima->graph->land;
    const vs_level level = minima->graph->basins.at[basin].level;
    const uint32_t most = land->grid.sites == 1 ? MAX_RIVALS_FOR_ONE_SITE : MAX_RIVALS_FOR_MOLECULE;
    vs_rivals *own = &rivals[component];
    if (!own->count) own->under = vs_rivals_under(land, level);
    if (level >= own->under || own->count == most) return true;
    own->count++;
    return vs_list_push(&minima->list, (vs_tried_basin){basin, .component = component});
}

vs_status vs_choose_minima(vs_minima *minima, const vs_basin_graph *graph,
                           const vs_molecule_flood *flood,
                           const vs_component_energies *of_components, vs_error *err) {
    const vs_basin *basins = graph->basins.at;
    *minima = (vs_minima){graph, .ridge = INFINITY};
    bool any_open = false;
    for (uint32_t i = 0; i < graph->basins.count && !any_open; i++) any_open = basins[i].label != 0;
    vs_heap queue = {0};
    vs_rivals *rivals = vs_new_array(vs_rivals, flood->components.count);
    bool done = rivals;
    for (uint32_t i = 0, component = 0; i < graph->basins.count && done; i++) {
        if (any_open && !vs_component_of(graph, flood, i, &component)) continue;
        if (basins[i].level <
            vs_rivals_under(graph->land, any_open ? basins[of_components[component].deepest].level
                                                  : graph->lowest))
            done = vs_heap_push(&queue, (float)basins[i].level, i);
    }
    while (done && queue.count) {
        uint32_t basin = vs_heap_pop(&queue).item, component = 0;
        vs_component_of(graph, flood, basin, &component);
        done = vs_add_rival(minima, rivals, basin, component);
    }
    free(rivals);
    free(queue.at);
    return done ? VS_OK : vs_no_memory(err);
}

static vs_status screen_basin(void *context, size_t index, vs_error *err) {
    (void)err;
    const vs_minima *minima = context;
    vs_tried_basin *tried = &minima->list.at[index];
    tried->minimum =
        vs_minimise_roughly(minima->graph->land, &minima->graph->basins.at[tried->basin]);
    return VS_OK;
}

static vs_status try_basin(void *context, size_t index, vs_error *err) {
    (void)err;
    const vs_minima *minima = context;
    const vs_landscape *land = minima->graph->land;
    vs_tried_basin *tried = &minima->list.at[index];
    const vs_basin *basin = &minima->graph->basins.at[tried->basin];
    tried->minimum = vs_minimise(land, basin);
    const vs_string_image start = {.configuration =
                                       vs_grid_configuration(land, basin->minimum, (int3){{0}})};
    const vs_body_move slide = vs_move_between(vs_body_in(land), &start, &tried->minimum);
    if (vs_kt_of(basin->level) >= minima->ridge &&
        sqrt(vs_move_dot(slide, slide)) > FAR_SLIDE * vs_longest_move(&land->layout))
        tried->minimum.energy = INFINITY;
    return VS_OK;
}

static vs_status correct_basin(void *context, size_t index, vs_error *err) {
    (void)err;
    const vs_minima *minima = context;
    vs_string_image *minimum = &minima->list.at[index].minimum;
    if (isfinite(minimum->energy)) vs_correct_image(minima->graph->land, minimum);
    return VS_OK;
}

static int by_component_and_minimum(const void *first, const void *second) {
    const vs_tried_basin *a = first, *b = second;
    if (a->component != b->component) return VS_COMPARE(a->component, b->component);
    if (a->minimum.energy != b->minimum.energy)
        return VS_COMPARE(a->minimum.energy, b->minimum.energy);
    return VS_COMPARE(a->basin, b->basin);
}

/* A minimum falls as it settles, in some wells farther than in others. So a component's first is
 * compared with each rival that could pass it by falling FARTHER. */
static vs_status settle_component(void *context, size_t index, vs_error *err) {
    (void)err;
    const vs_minima *minima = context;
    vs_tried_basin *lowest = &minima->list.at[index];
    if (index && lowest[-1].component == lowest->component) return VS_OK;
    if (isinf(lowest->minimum.energy)) return VS_OK;
    const size_t end = VS_MIN(index + MAX_SETTLED, minima->list.count);
    double fall = 0;
    for (size_t i = index; i < end && minima->list.at[i].component == lowest->component; i++) {
        vs_tried_basin rival = minima->list.at[i];
        if (i > index &&
            rival.minimum.energy - FARTHER * fall > lowest->minimum.energy - VS_SLIGHT_ERROR)
            break;
        vs_settle_minimum(minima->graph->land, &rival.minimum);
        fall = fmax(fall, minima->list.at[i].minimum.energy - rival.minimum.energy);
        if (rival.minimum.energy >= lowest->minimum.energy) continue;
        lowest->basin = rival.basin;
        lowest->minimum = rival.minimum;
    }
    return VS_OK;
}

/* Of a sorted list, keeps up to `most` of each component. Each must be within `fall` and the
 * splines' error of the first. */
static void keep_lowest(vs_minima *minima, size_t most, double fall) {
    vs_tried_basin *all = minima->list.at;
    size_t kept = 0;
    for (size_t i = 0, first = 0; i < minima->list.count; i++) {
        if (!kept || all[i].component != all[first].component) first = kept;
        const double lowest = all[first == kept ? i : first].minimum.energy;
        if (kept - first < most &&
            all[i].minimum.energy <= lowest + fall + vs_spline_error(minima->graph->land, lowest))
            all[kept++] = all[i];
    }
    minima->list.count = kept;
}

/* Takes a step for every basin of the list, and sorts that. */
static vs_status step_and_sort(vs_minima *minima, vs_pool *pool, vs_loop_body step, vs_error *err) {
    VS_TRY(vs_pool_run(pool, minima->list.count, step, minima, err));
    vs_list_sort(&minima->list, by_component_and_minimum);
    return VS_OK;
}

/* Each step costs more than the last, and is taken for fewer basins. */
vs_status vs_refine_minima(vs_minima *minima, vs_pool *pool, vs_error *err) {
    VS_TRY(step_and_sort(minima, pool, screen_basin, err));
    keep_lowest(minima, MAX_MINIMISED, STILL_TO_FALL);
    VS_TRY(step_and_sort(minima, pool, try_basin, err));
    keep_lowest(minima, MAX_MINIMISED, 0);
    VS_TRY(step_and_sort(minima, pool, correct_basin, err));
    VS_TRY(vs_pool_run(pool, minima->list.count, settle_component, minima, err));
    keep_lowest(minima, 1, 0);
    return VS_OK;
}

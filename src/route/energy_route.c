#include "route/energy_route.h"

#include "landscape/alternatives.h"
#include "landscape/descent.h"
#include "landscape/path_barrier.h"

/* A given point, in the pose that is lowest at the nearest grid point. */
typedef struct {
    vs_configuration exact;
    vs_grid_config nearest;
    vs_periodic_node basin;
} route_end;

typedef struct {
    vs_basin_graph *graph;
    vs_route_kind kind;
    route_end ends[2];
    vs_path_set alternatives;
    vs_graph_path path;
    vs_route_outcome outcome;
} path_search;

/* Sets `is_closed` if every pose is past the ceiling there. False without memory. */
static bool place_end(const vs_basin_graph *graph, const double fractional[3], route_end *end,
                      bool *is_closed) {
    const vs_landscape *land = graph->land;
    vec3 at = vec_wrap(vec(fractional[0], fractional[1], fractional[2]));
    int3 point;
    for (int k = 0; k < 3; k++) {
        int size = land->layout.shape[k], nearest = floor_int(at.at[k] * size + 0.5);
        end->basin.image.at[k] = nearest / size;
        point.at[k] = nearest % size;
    }
    vs_level least = VS_CLOSED;
    for (uint32_t pose = 0; pose < land->layout.poses->count; pose++) {
        vs_level level = vs_level_at(land, point, pose);
        if (level < least) end->nearest = vs_config_at(land, point, pose);
        least = VS_MIN(least, level);
    }
    if ((*is_closed = least == VS_CLOSED)) return true;
    end->exact = vs_pose_configuration(land->layout.poses, end->nearest.pose);
    end->exact.position = vec_times(at, &land->layout.reduced->cell);
    vs_grid_configs steps = {0};
    bool done = vs_descend(land, end->nearest, &steps);
    if (done) end->basin.id = vs_basin_at(graph, steps.at[steps.count - 1]);
    free(steps.at);
    return done;
}

/* Finds the path that is lowest on the graph as it stands. */
static vs_status find_path(path_search *s, vs_error *err) {
    vs_graph_search *search = &s->alternatives.search;
    uint32_t pair[2] = {s->ends[0].basin.id, s->ends[1].basin.id};
    vs_merge_tree tree;
    vs_level joined_at = VS_CLOSED;
    vs_status status =
        vs_basin_merge_tree(&tree, s->graph, s->kind == VS_BETWEEN ? pair : NULL, &joined_at, err);
    free(s->path.edges.at);
    s->path = (vs_graph_path){0};
    if (!status && joined_at != VS_CLOSED) {
        vs_search_reset(search, joined_at);
        vs_search_from(search, pair[1]);
        vs_search_run(search, pair[0]);
        s->path = vs_path_to_source(search, pair[0]);
    }
    for (size_t i = 0; !status && s->kind != VS_BETWEEN && i < tree.events.count; i++) {
        if (!vs_spans_axis(&tree.events.at[i].cycles, (int)s->kind)) continue;
        s->path = vs_cycle_of_event(search, &tree.events.at[i], (int)s->kind);
        break;
    }
    vs_merge_tree_free(&tree);
    if (!s->path.edges.count) s->outcome = VS_WAY_CLOSED;
    return search->failed ? vs_no_memory(err) : status;
}

/* Chooses the path anew for as long as alternative saddles give a notably lower one. */
static vs_status find_lowest_path(path_search *s, vs_error *err) {
    VS_TRY(find_path(s, err));
    for (int round = 0; s->outcome == VS_ROUTE_FOUND && round < VS_MAX_ROUNDS; round++) {
        double barrier;
        if (!vs_refine_saddle(s->graph, &s->path, VS_ANY_BARRIER, &barrier))
            return vs_no_memory(err);
        vs_note_overstatement(&s->alternatives, &s->path, barrier);
        const uint32_t pair[2] = {s->ends[0].basin.id, s->ends[1].basin.id};
        vs_path_goal goal = {.pair = s->kind == VS_BETWEEN ? pair : NULL, .axis = (int)s->kind};
        bool improved;
        VS_TRY(vs_refine_alternatives(&s->alternatives, barrier, goal, &improved, err));
        if (!improved) break;
        VS_TRY(vs_lower_saddles(&s->alternatives, err));
        VS_TRY(find_path(s, err));
    }
    return VS_OK;
}

/* The two ends are images of one place, which must be a true minimum for the profile to join up. */
static vs_status string_along(path_search *s, vs_string *string, vs_error *err) {
    const vs_landscape *land = s->graph->land;
    VS_TRY(find_lowest_path(s, err));
    if (s->outcome != VS_ROUTE_FOUND) return VS_OK;
    if (!vs_string_add_path(string, s->graph, &s->path, &(int3){{0}})) return vs_no_memory(err);
    vs_string_image first = vs_minimise(land, &s->graph->basins.at[s->path.start]);
    vs_configuration last = first.configuration;
    last.position =
        vec_add(last.position, vec_sub(string->at[string->count - 1].configuration.position,
                                       string->at[0].configuration.position));
    if (!vs_string_add(string, land, last) || !vs_list_push(string, first))
        return vs_no_memory(err);
    memmove(string->at + 1, string->at, (string->count - 1) * sizeof first);
    string->at[0] = first;
    return VS_OK;
}

static vs_status string_between(path_search *s, const vs_route_options *where, vs_string *string,
                                vs_error *err) {
    const vs_landscape *land = s->graph->land;
    route_end *from = &s->ends[0], *to = &s->ends[1];
    for (int k = 0; k < 2 && s->outcome == VS_ROUTE_FOUND; k++) {
        bool is_closed;
        if (!place_end(s->graph, k ? where->to : where->from, &s->ends[k], &is_closed))
            return vs_no_memory(err);
        if (is_closed) s->outcome = k ? VS_END_CLOSED : VS_START_CLOSED;
    }
    s->path.start = from->basin.id;
    if (s->outcome == VS_ROUTE_FOUND && from->basin.id != to->basin.id)
        VS_TRY(find_lowest_path(s, err));
    if (s->outcome != VS_ROUTE_FOUND) return VS_OK;
    int3 cell = from->basin.image;
    bool done = vs_string_add(string, land, from->exact) &&
                vs_string_add_slope(string, land, from->nearest, cell, false) &&
                vs_string_add_path(string, s->graph, &s->path, &cell) &&
                vs_string_add_slope(string, land, to->nearest, cell, true);
    vec3 translation = vs_translation(land->layout.reduced, int3_sub(cell, to->basin.image));
    to->exact.position = vec_add(to->exact.position, translation);
    return done && vs_string_add(string, land, to->exact) ? VS_OK : vs_no_memory(err);
}

vs_status vs_minimum_energy_path(vs_basin_graph *graph, const vs_route_options *where, vs_work work,
                                 vs_string *string, vs_route_outcome *outcome, vs_error *err) {
    path_search s = {graph, where->kind, .outcome = VS_ROUTE_FOUND};
    vs_status status = vs_path_set_init(&s.alternatives, graph, work, err);
    if (!status)
        status = s.kind == VS_BETWEEN ? string_between(&s, where, string, err)
                                      : string_along(&s, string, err);
    free(s.path.edges.at);
    vs_path_set_free(&s.alternatives);
    *outcome = s.outcome;
    if (status || !string->count) return status;
    return vs_relax_string(string, graph->land) ? VS_OK : vs_no_memory(err);
}

#include "landscape/alternatives.h"

#include "landscape/string_method.h"

/* The grid overstates a saddle by up to a bound, vs_highest_on_grid(), so a path that looks higher
 * than the best may be lower once refined. For percolation and routes, such paths are tried only
 * within this share of the bound. That saves time, and to miss one leaves a barrier a little high
 * but changes no channel or pocket. */
#define LIKELY_SHARE 0.33
/* The bound is too low in a deep, tight channel. So the margin is also at least so many times what
 * the grid has been seen to add to the best path. */
#define TIMES_OVERSTATED 2.5
/* The grid breaks a valley's floor into countless components, and those that are shallower than
 * this are not searched from. A molecule's lowest way often leads through shallow ones. */
#define MIN_DEPTH_OF_SITE 2.0
#define MIN_DEPTH_OF_MOLECULE 0.5
#define MAX_ALTERNATIVES_OF_SITE 256
#define MAX_ALTERNATIVES_OF_MOLECULE 128 /* each takes far longer to try */
/* Saddles lie in the same window if they are closer than this, in Å, and if no atom moves farther
 * than that on the turn from one to the other. */
#define WINDOW_RADIUS 1.5
#define WINDOW_TURN 0.5
/* Between the same two components. A molecule's lowest way through may need any of many poses. */
#define MAX_WINDOWS 6
#define MAX_WINDOWS_OF_MOLECULE 24

/* Candidate paths. */

void vs_add_candidate(vs_path_set *set, vs_graph_path path, double barrier) {
    if (vs_list_push(&set->list, (vs_candidate_path){path, barrier})) return;
    free(path.edges.at);
    set->search.failed = true;
}

void vs_keep_candidates(vs_path_set *set, size_t count) {
    while (set->list.count > count) free(set->list.at[--set->list.count].path.edges.at);
}

vs_status vs_path_set_init(vs_path_set *set, vs_basin_graph *graph, vs_work work, vs_error *err) {
    *set = (vs_path_set){.graph = graph, .work = vs_work_share(work, work.name, 0)};
    return vs_search_init(&set->search, graph, err);
}

void vs_path_set_free(vs_path_set *set) {
    vs_keep_candidates(set, 0);
    free(set->list.at);
    vs_search_free(&set->search);
}

static vs_status refine_candidate(void *context, size_t index, vs_error *err) {
    const vs_path_set *set = context;
    vs_candidate_path *c = &set->list.at[index];
    if (vs_refine_saddle(set->graph, &c->path, set->low_enough, &c->barrier)) return VS_OK;
    return vs_no_memory(err);
}

static vs_status try_candidate(void *context, size_t index, vs_error *err) {
    const vs_path_set *set = context;
    vs_candidate_path *c = &set->list.at[index];
    return vs_try_under(set->graph, &c->path, set->low_enough, &c->barrier) ? VS_OK
                                                                            : vs_no_memory(err);
}

vs_status vs_refine_candidates(vs_path_set *set, double low_enough, vs_error *err) {
    if (set->search.failed) return vs_no_memory(err);
    set->low_enough = low_enough;
    return vs_work_run(set->work, set->list.count, refine_candidate, set, err);
}

bool vs_lower_saddles_of(vs_basin_graph *graph, const vs_candidate_path *c, vs_level spared) {
    vs_level barrier = vs_level_of(graph->land, c->barrier);
    bool lowered = false;
    for (size_t i = 0; i < c->path.edges.count; i++) {
        vs_saddle *saddle = &graph->saddles.at[c->path.edges.at[i] / 2];
        if (saddle->level <= VS_MAX(barrier, spared)) continue;
        saddle->level = barrier;
        lowered = true;
    }
    return lowered;
}

vs_status vs_lower_saddles(vs_path_set *set, vs_error *err) {
    vs_basin_graph *graph = set->graph;
    bool any_admitted = false;
    for (const vs_candidate_path *c = set->list.at; c < set->list.at + set->list.count; c++) {
        if (isinf(c->barrier)) continue;
        vs_lower_saddles_of(graph, c, INT32_MIN);
        for (size_t i = 0; i < c->path.edges.count; i++) {
            any_admitted |= !graph->is_followed[c->path.edges.at[i] / 2];
            graph->is_followed[c->path.edges.at[i] / 2] = true;
        }
    }
    vs_keep_candidates(set, 0);
    return !any_admitted || vs_index_saddles(graph) ? VS_OK : vs_no_memory(err);
}

/* Alternative saddles. The basins under some height form components, and one search from all of
 * them at once gives each higher basin to the component that reaches it lowest. The half-edges at
 * which two such territories meet are the windows between their components. */

typedef struct {
    uint32_t from;       /* a component's root */
    vs_periodic_node to; /* another, or an image of the same */
    float cost;          /* the level of the highest saddle on the path over it */
    uint32_t edge;
} boundary_edge;

typedef VS_LIST(boundary_edge) boundary_edges;

static void unite_ends(const vs_basin_graph *graph, uint32_t edge, vs_union_find *sets) {
    vs_unite(sets, vs_edge_origin(graph, edge), vs_edge_target(graph, edge),
             vs_edge_image(graph, edge));
}

vs_status vs_join_basins_under(const vs_basin_graph *graph, vs_level height, vs_union_find *below,
                               vs_error *err) {
    VS_TRY(vs_union_find_init(below, graph->basins.count, err));
    for (size_t i = 0; i < graph->followed.count; i++) {
        uint32_t saddle = graph->followed.at[i];
        if (graph->saddles.at[saddle].level < height) unite_ends(graph, 2 * saddle, below);
    }
    return VS_OK;
}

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
        if (graph->basins.at[i].level < height && is_deep[vs_find_root(below, i).id])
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
static void list_boundary(vs_graph_search *search, vs_union_find *below, boundary_edges *edges) {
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
        boundary_edge found = {
            near->id, {far->id, image}, VS_MAX(cost, (float)saddle->level), 2 * i};
        if (near->id == far->id ? points_backward(image) : near->id > far->id)
            found = (boundary_edge){
                far->id, {near->id, int3_sub((int3){{0}}, image)}, found.cost, 2 * i + 1};
        search->failed |= !vs_list_push(edges, found);
    }
    free(territories);
}

static int compare_ends(const boundary_edge *a, const boundary_edge *b) {
    return memcmp(a, b, offsetof(boundary_edge, cost));
}

static int compare_boundary_edges(const void *first, const void *second) {
    const boundary_edge *a = first, *b = second;
    int order = compare_ends(a, b);
    if (order) return order;
    return (a->cost != b->cost ? a->cost < b->cost : a->edge < b->edge) ? -1 : 1;
}

static int3 saddle_point(const vs_basin_graph *graph, uint32_t edge) {
    return vs_config_point(graph->land, graph->saddles.at[edge / 2].sides[0]);
}

static bool share_window(const vs_basin_graph *graph, uint32_t a, uint32_t b) {
    const vs_layout *layout = &graph->land->layout;
    vec3 steps = int3_vec(int3_sub(saddle_point(graph, a), saddle_point(graph, b)));
    for (int k = 0; k < 3; k++) steps.at[k] = remainder(steps.at[k], layout->shape[k]);
    return vec_length(vec_times(steps, &layout->step)) < WINDOW_RADIUS &&
           vs_turn_between(graph->land, graph->saddles.at[a / 2].sides[0].pose,
                           graph->saddles.at[b / 2].sides[0].pose) < WINDOW_TURN;
}

/* Adds the lowest path through each window that the grid has between `height` and `highest`. */
static vs_status add_windows(vs_path_set *set, double min_depth, size_t max_windows, double height,
                             double highest, vs_union_find *below, vs_error *err) {
    const vs_basin_graph *graph = set->graph;
    vs_graph_search *search = &set->search;
    vs_search_reset(search, vs_level_of(graph->land, highest));
    VS_TRY(search_from_components(search, vs_level_of(graph->land, height - min_depth),
                                  vs_level_of(graph->land, height), below, err));
    boundary_edges edges = {0};
    list_boundary(search, below, &edges);
    vs_list_sort(&edges, compare_boundary_edges);
    /* Those kept between the current pair of components lie from `first` to `kept`. */
    for (size_t i = 0, first = 0, kept = 0; i < edges.count; i++) {
        boundary_edge next = edges.at[i];
        if (compare_ends(&next, &edges.at[first])) first = kept;
        bool wanted = kept - first < max_windows;
        for (size_t k = first; k < kept && wanted; k++)
            wanted = !share_window(graph, next.edge, edges.at[k].edge);
        if (!wanted) continue;
        edges.at[kept++] = next;
        vs_add_candidate(set, vs_path_across(search, next.edge), next.cost / VS_LEVELS_IN_KT);
    }
    free(edges.at);
    return search->failed ? vs_no_memory(err) : VS_OK;
}

vs_status vs_add_windows_under(vs_path_set *set, double height, vs_error *err) {
    const vs_landscape *land = set->graph->land;
    vs_union_find open;
    vs_status status = add_windows(set, 0, MAX_WINDOWS, vs_kt_of(land->grid.threshold),
                                   vs_highest_on_grid(land, height), &open, err);
    vs_union_find_free(&open);
    return status;
}

static int compare_candidates(const void *first, const void *second) {
    const vs_candidate_path *a = first, *b = second;
    if (a->barrier != b->barrier) return a->barrier < b->barrier ? -1 : 1;
    return (a->path.start > b->path.start) - (a->path.start < b->path.start);
}

void vs_note_overstatement(vs_path_set *set, const vs_graph_path *path, double barrier) {
    for (size_t i = 0; i < path->edges.count; i++) {
        double on_grid = vs_kt_of(set->graph->saddles.at[path->edges.at[i] / 2].level);
        set->overstated = fmax(set->overstated, on_grid - barrier);
    }
}

double vs_likely_highest(const vs_path_set *set, double height) {
    double bound = vs_highest_on_grid(set->graph->land, height) - height;
    return height + fmax(LIKELY_SHARE * bound, TIMES_OVERSTATED * set->overstated);
}

vs_status vs_refine_alternatives(vs_path_set *set, double barrier, vs_union_find *below,
                                 vs_error *err) {
    const vs_landscape *land = set->graph->land;
    double height = barrier - VS_NOTABLE_GAIN;
    double highest = vs_likely_highest(set, height);
    vs_keep_candidates(set, 0);
    bool is_molecule = land->layout.poses->count > 1;
    VS_TRY(add_windows(set, is_molecule ? MIN_DEPTH_OF_MOLECULE : MIN_DEPTH_OF_SITE,
                       is_molecule ? MAX_WINDOWS_OF_MOLECULE : MAX_WINDOWS, height, highest, below,
                       err));
    vs_list_sort(&set->list, compare_candidates);
    vs_keep_candidates(set, is_molecule ? MAX_ALTERNATIVES_OF_MOLECULE : MAX_ALTERNATIVES_OF_SITE);
    set->low_enough = height;
    VS_TRY(vs_work_run(set->work, set->list.count, try_candidate, set, err));
    for (size_t i = 0; i < set->list.count; i++) {
        const vs_candidate_path *c = &set->list.at[i];
        for (size_t k = 0; c->barrier < height && k < c->path.edges.count; k++)
            unite_ends(set->graph, c->path.edges.at[k], below);
    }
    return VS_OK;
}

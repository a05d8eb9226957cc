#include "pores/voronoi_network.h"

#include "pores/ascent.h"
#include "pores/windows.h"

#define RECENT_VERTICES 24
#define MIN_SADDLE_OFFSET 1e-6

/* The part of the network that one tile's windows lead to, with vertices numbered from 0. */
typedef struct {
    VS_LIST(vs_ball) vertices;
    vs_voronoi_edges edges;
    size_t first_vertex;
} subnetwork;

typedef struct {
    vs_voronoi_network *network;
    subnetwork *tiles;
} building;

/* Whether the clearance stays above `radius` on the straight line between two empty balls. */
static bool in_sight(vs_ball a, vs_ball b, double radius, double smallest_atom) {
    double ends = VS_MIN(a.radius, b.radius) + smallest_atom;
    double needed = radius + smallest_atom + 10 * VS_TIE;
    return (needed > 0) & (ends > 0) &
           (ends * ends - vec_square(vec_sub(a.centre, b.centre)) / 4 > needed * needed);
}

static vs_status add_vertex(subnetwork *sub, vs_ball ball, uint32_t *vertex, vs_error *err) {
    *vertex = (uint32_t)sub->vertices.count;
    return vs_list_push(&sub->vertices, ball) ? VS_OK : vs_no_memory(err);
}

/* Continues an ascent to a vertex. A recent one that is in sight well above the window will do,
 * since wider edges join it to the vertex where the ascent would end. */
static vs_status vertex_above(subnetwork *sub, vs_ascent *ascent, double window, uint32_t *vertex,
                              vs_error *err) {
    double smallest_atom = ascent->field->framework->smallest;
    size_t oldest = sub->vertices.count - VS_MIN(sub->vertices.count, RECENT_VERTICES);
    while (!ascent->on_vertex) {
        VS_TRY(vs_ascent_step(ascent, err));
        for (*vertex = (uint32_t)sub->vertices.count; (*vertex)-- > oldest;)
            if (in_sight(ascent->at, sub->vertices.at[*vertex], window, smallest_atom))
                return VS_OK;
    }
    return add_vertex(sub, ascent->at, vertex, err);
}

static vs_status add_edge(subnetwork *sub, const vs_window *window, uint32_t from, uint32_t to,
                          vs_error *err) {
    double radius =
        fmin(window->ball.radius, fmin(sub->vertices.at[from].radius, sub->vertices.at[to].radius));
    vec3 place = vec_sub(window->ball.centre, sub->vertices.at[from].centre);
    vs_voronoi_edge edge = {.radius = radius, .from = from, .to = to};
    for (int k = 0; k < 3; k++) {
        edge.place[k] = (float)place.at[k];
        edge.normal[k] = (float)window->normal.at[k];
    }
    return from == to || vs_list_push(&sub->edges, edge) ? VS_OK : vs_no_memory(err);
}

static vs_status begin_beside(vs_ascent *ascent, const vs_window *window, double offset,
                              vs_error *err) {
    return vs_ascent_begin(ascent, vec_step(window->ball.centre, window->normal, offset), err);
}

/* Where a fourth atom is close beside a window, the usual offset can step over a vertex that is
 * barely above it. So the window is listed as a vertex too, which the skipped one will count as a
 * duplicate of, and is joined to where an ascent from a smaller offset leads. */
static vs_status add_obstructed_side(subnetwork *sub, vs_ascent *ascent, const vs_window *window,
                                     int side, uint32_t window_vertex, vs_error *err) {
    double step = VS_SADDLE_OFFSET;
    do {
        step = step > MIN_SADDLE_OFFSET ? step / 8 : 0;
        VS_TRY(begin_beside(ascent, window, side * step, err));
    } while (step > 0 && ascent->at.radius < window->ball.radius);
    uint32_t vertex;
    VS_TRY(vertex_above(sub, ascent, window->ball.radius, &vertex, err));
    return add_edge(sub, window, window_vertex, vertex, err);
}

static vs_status add_window(subnetwork *sub, vs_ascent *ascent, const vs_window *window,
                            vs_error *err) {
    double radius = window->ball.radius;
    uint32_t vertices[2], window_vertex;
    bool obstructed[2];
    for (int i = 0; i < 2; i++) {
        VS_TRY(begin_beside(ascent, window, i ? VS_SADDLE_OFFSET : -VS_SADDLE_OFFSET, err));
        obstructed[i] = ascent->at.radius < radius;
        VS_TRY(vertex_above(sub, ascent, radius, &vertices[i], err));
    }
    VS_TRY(add_edge(sub, window, vertices[0], vertices[1], err));
    if (!obstructed[0] && !obstructed[1]) return VS_OK;
    VS_TRY(add_vertex(sub, window->ball, &window_vertex, err));
    for (int i = 0; i < 2; i++) {
        VS_TRY(add_edge(sub, window, window_vertex, vertices[i], err));
        if (obstructed[i])
            VS_TRY(add_obstructed_side(sub, ascent, window, i ? 1 : -1, window_vertex, err));
    }
    return VS_OK;
}

static vs_status search_tile(void *context, size_t index, vs_error *err) {
    const building *b = context;
    const vs_kd_tree *tree = &b->network->field->trees[index];
    vs_window_search search = {0};
    vs_ascent ascent = {.field = b->network->field};
    subnetwork sub = {0};
    vs_status status = VS_OK;
    for (size_t p = 0; p < tree->leaves.count && !status; p++) {
        const vs_kd_leaf *leaf = &tree->leaves.at[p];
        status = vs_find_windows(&search, leaf->box, vs_leaf_candidates(tree, leaf), err);
        for (size_t i = 0; i < search.found.count && !status; i++)
            status = add_window(&sub, &ascent, &search.found.at[i], err);
    }
    b->tiles[index] = sub;
    vs_window_search_free(&search);
    vs_ascent_free(&ascent);
    return status;
}

/* Joins a vertex to the earlier ones beside it, or to just one that has the very same position. */
static bool join_duplicates(const vs_voronoi_network *network, uint32_t vertex,
                            const vs_images *near, vs_voronoi_edges *edges) {
    size_t before = edges->count;
    for (const vs_image *other = near->at; other < near->at + near->count; other++) {
        if (other->ball >= vertex) continue;
        vs_ball a = network->vertices.at[vertex], b = network->vertices.at[other->ball];
        bool same = vec_square(vec_sub(other->centre, a.centre)) < VS_TIE * VS_TIE;
        int3 shift = vs_shift_of(network->bins.reduced, vec_sub(other->centre, b.centre));
        vs_voronoi_edge edge = {fmin(a.radius, b.radius), vertex, other->ball, .shift = shift};
        if (same) edges->count = before;
        if (!vs_list_push(edges, edge)) return false;
        if (same) break;
    }
    return true;
}

static vs_status finish_edges(void *context, size_t index, vs_error *err) {
    const building *b = context;
    subnetwork *sub = &b->tiles[index];
    for (size_t i = 0; i < sub->edges.count; i++) {
        sub->edges.at[i].from += (uint32_t)sub->first_vertex;
        sub->edges.at[i].to += (uint32_t)sub->first_vertex;
    }
    vs_images near = {0};
    vs_status status = VS_OK;
    for (size_t i = 0; i < sub->vertices.count && !status; i++) {
        vs_box around = vs_cube(sub->vertices.at[i].centre, VS_SAME_VERTEX);
        status = vs_cell_list_gather(&b->network->bins, around, &near, err);
        if (!status &&
            !join_duplicates(b->network, (uint32_t)(sub->first_vertex + i), &near, &sub->edges))
            status = vs_no_memory(err);
    }
    free(near.at);
    return status;
}

static int widest_first(const void *a, const void *b) {
    const vs_voronoi_edge *first = a, *second = b;
    if (first->radius != second->radius) return first->radius > second->radius ? -1 : 1;
    return (first->from > second->from) - (first->from < second->from);
}

static vs_status assemble(building *b, vs_work work, vs_error *err) {
    vs_voronoi_network *network = b->network;
    size_t tiles = network->field->tiling.total;
    VS_TRY(vs_work_run(vs_work_share(work, "windows", 0.95), tiles, search_tile, b, err));
    for (size_t i = 0; i < tiles; i++) {
        b->tiles[i].first_vertex = network->vertices.count;
        if (!vs_list_extend(&network->vertices, &b->tiles[i].vertices)) return vs_no_memory(err);
    }
    if (!network->vertices.count) return vs_self_check_failed(err, "found no gap between atoms");
    VS_TRY(vs_cell_list_init(&network->bins, &network->field->framework->reduced,
                             network->vertices.at, network->vertices.count, err));
    VS_TRY(vs_work_run(vs_work_share(work, "duplicates", 0.05), tiles, finish_edges, b, err));
    for (size_t i = 0; i < tiles; i++)
        if (!vs_list_extend(&network->edges, &b->tiles[i].edges)) return vs_no_memory(err);
    vs_list_sort(&network->edges, widest_first);
    return VS_OK;
}

vs_status vs_voronoi_network_init(vs_voronoi_network *network, const vs_clearance *field,
                                  vs_work work, vs_error *err) {
    *network = (vs_voronoi_network){.field = field};
    building b = {network, vs_new_array(subnetwork, field->tiling.total)};
    if (!b.tiles) return vs_no_memory(err);
    vs_status status = assemble(&b, work, err);
    for (size_t i = 0; i < field->tiling.total; i++) {
        free(b.tiles[i].vertices.at);
        free(b.tiles[i].edges.at);
    }
    free(b.tiles);
    return status;
}

void vs_voronoi_network_free(vs_voronoi_network *network) {
    free(network->vertices.at);
    free(network->edges.at);
    vs_cell_list_free(&network->bins);
}

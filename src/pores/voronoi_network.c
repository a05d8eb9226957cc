#include "pores/voronoi_network.h"

#include "base/sort.h"
#include "pores/ascent.h"
#include "pores/recent_vertices.h"
#include "pores/symmetric_network.h"
#include "pores/windows.h"

#define MIN_SADDLE_OFFSET 1e-6

typedef struct {
    vs_voronoi_network *network;
    const vs_asymmetric_unit *unit; /* NULL without symmetry */
    vs_subnetwork *parts;           /* one for each tile, or later for each operator */
    size_t part_count, *first_vertices;
} building;

/* What one thread needs for a tile. */
typedef struct {
    vs_window_search search;
    vs_ascent ascent;
    vs_images rivals; /* with symmetry */
    vs_subnetwork found;
    vs_recent_vertices recent; /* of those found */
} tile_search;

static vs_status add_vertex(tile_search *t, vs_ball ball, uint32_t *vertex, vs_error *err) {
    *vertex = vs_add_recent_vertex(&t->recent, ball);
    return vs_list_push(&t->found.vertices, ball) ? VS_OK : vs_no_memory(err);
}

static bool sees_vertex(const tile_search *t, const vs_ball *from, const vs_window *window,
                        uint32_t *vertex) {
    return vs_find_vertex_in_sight(&t->recent, from, window->ball.radius,
                                   t->ascent.field->framework->smallest, vertex);
}

/* Continues an ascent to a vertex. */
static vs_status vertex_above(tile_search *t, const vs_window *window, uint32_t *vertex,
                              vs_error *err) {
    do {
        VS_TRY(vs_ascent_step(&t->ascent, err));
        if (t->ascent.on_vertex) return add_vertex(t, t->ascent.at, vertex, err);
    } while (!sees_vertex(t, &t->ascent.at, window, vertex));
    return VS_OK;
}

static vs_status add_edge(vs_subnetwork *sub, const vs_window *window, uint32_t from, uint32_t to,
                          vs_error *err) {
    double radius =
        fmin(window->ball.radius, fmin(sub->vertices.at[from].radius, sub->vertices.at[to].radius));
    vec3 place = vec_sub(window->ball.centre, sub->vertices.at[from].centre);
    vs_voronoi_edge edge = {.radius = radius, .from = from, .to = to};
    vs_set_window(&edge, place, window->normal);
    return from == to || vs_list_push(&sub->edges, edge) ? VS_OK : vs_no_memory(err);
}

static vs_status begin_beside(vs_ascent *ascent, const vs_window *window, double offset,
                              vs_error *err) {
    return vs_ascent_begin(ascent, vec_step(window->ball.centre, window->normal, offset), err);
}

/* Where a fourth atom is close beside a window, the usual offset can step over a vertex that is
 * barely above it. So the window is listed as a vertex too, which the skipped one will count as a
 * duplicate of, and is joined to where an ascent from a smaller offset leads. */
static vs_status add_obstructed_side(tile_search *t, const vs_window *window, int side,
                                     uint32_t window_vertex, vs_error *err) {
    double step = VS_SADDLE_OFFSET;
    do {
        step = step > MIN_SADDLE_OFFSET ? step / 8 : 0;
        VS_TRY(begin_beside(&t->ascent, window, side * step, err));
    } while (step > 0 && t->ascent.at.radius < window->ball.radius);
    uint32_t vertex;
    VS_TRY(vertex_above(t, window, &vertex, err));
    return add_edge(&t->found, window, window_vertex, vertex, err);
}

/* Goes on from where the ascent in single precision has got to, if it has left the window. */
static vs_status vertex_beside(tile_search *t, const vs_window *window, int side, ascent_end end,
                               uint32_t *vertex, vs_error *err) {
    vs_ascent *ascent = &t->ascent;
    const vs_framework *framework = ascent->field->framework;
    const vs_ball from = {
        vec_add(framework->reduced.corner, vec(end.centre.x, end.centre.y, end.centre.z)),
        end.radius};
    if (window->obstructed[side] || end.radius == NO_ASCENT)
        VS_TRY(begin_beside(ascent, window, side ? VS_SADDLE_OFFSET : -VS_SADDLE_OFFSET, err));
    else if (sees_vertex(t, &from, window, vertex))
        return VS_OK;
    else
        VS_TRY(vs_ascent_begin(ascent, from.centre, err));
    return vertex_above(t, window, vertex, err);
}

static vs_status add_window(tile_search *t, const vs_window *window, const ascent_end ends[2],
                            vs_error *err) {
    vs_subnetwork *sub = &t->found;
    const bool *obstructed = window->obstructed;
    uint32_t vertices[2], window_vertex;
    for (int i = 0; i < 2; i++) VS_TRY(vertex_beside(t, window, i, ends[i], &vertices[i], err));
    VS_TRY(add_edge(sub, window, vertices[0], vertices[1], err));
    if (!obstructed[0] && !obstructed[1]) return VS_OK;
    VS_TRY(add_vertex(t, window->ball, &window_vertex, err));
    for (int i = 0; i < 2; i++) {
        VS_TRY(add_edge(sub, window, window_vertex, vertices[i], err));
        if (obstructed[i]) VS_TRY(add_obstructed_side(t, window, i ? 1 : -1, window_vertex, err));
    }
    return VS_OK;
}

/* Takes a window's ascents from the device's list of its leaf, or else makes them. */
static void find_ends(const vs_flat_clearance *flat, uint32_t leaf, const window_candidate *listed,
                      uint32_t atoms, ascent_end ends[2]) {
    while (listed && listed->atoms != atoms) listed++;
    for (int side = 0; side < 2; side++)
        ends[side] = listed ? listed->ends[side]
                     : atoms != VS_NO_TRIPLE && vs_suits_single_precision(flat)
                         ? vs_geometry_kernels()->ascend_here(flat, leaf, atoms, side)
                         : (ascent_end){.radius = NO_ASCENT};
}

static vs_status search_leaf(const building *b, size_t tile, size_t index, tile_search *t,
                             vs_error *err) {
    const vs_voronoi_network *network = b->network;
    const vs_kd_tree *tree = &network->field->trees[tile];
    const vs_kd_leaf *leaf = &tree->leaves.at[index];
    vs_window_search *search = &t->search;
    if (b->unit && !vs_may_meet_unit(&t->rivals, leaf->box)) return VS_OK;
    const vs_candidates atoms = vs_leaf_candidates(tree, leaf);
    const uint32_t number = (uint32_t)(network->flat.firsts[tile].leaf + index);
    const leaf_windows *on_device = network->listed.leaves ? &network->listed.leaves[number] : NULL;
    const window_candidate *listed = on_device && on_device->count != LEFT_TO_HOST
                                         ? network->listed.candidates + on_device->first
                                         : NULL;
    VS_TRY(listed ? vs_confirm_windows(search, leaf->box, atoms, listed, on_device->count, err)
                  : vs_find_windows(search, leaf->box, atoms, err));
    for (size_t i = 0; i < search->found.count; i++) {
        if (b->unit && !vs_may_meet_unit(&t->rivals, vs_cube(search->found.at[i].ball.centre, 0)))
            continue;
        ascent_end ends[2];
        find_ends(&network->flat, number, listed, search->found.at[i].atoms, ends);
        VS_TRY(add_window(t, &search->found.at[i], ends, err));
    }
    return VS_OK;
}

static vs_status search_tile(void *context, size_t index, vs_error *err) {
    const building *b = context;
    const vs_clearance *field = b->network->field;
    tile_search t = {.ascent.field = field};
    vs_status status =
        b->unit ? vs_find_rivals(b->unit, vs_tiling_box(&field->tiling, index), &t.rivals, err)
                : VS_OK;
    for (size_t leaf = 0; leaf < field->trees[index].leaves.count && !status; leaf++)
        status = search_leaf(b, index, leaf, &t, err);
    b->parts[index] = t.found;
    vs_window_search_free(&t.search);
    vs_ascent_free(&t.ascent);
    free(t.rivals.at);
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
    vs_subnetwork *sub = &b->parts[index];
    const size_t first_vertex = b->first_vertices[index];
    for (size_t i = 0; i < sub->edges.count; i++) {
        sub->edges.at[i].from += (uint32_t)first_vertex;
        sub->edges.at[i].to += (uint32_t)first_vertex;
    }
    vs_images near = {0};
    vs_status status = VS_OK;
    for (size_t i = 0; i < sub->vertices.count && !status; i++) {
        vs_box around = vs_cube(sub->vertices.at[i].centre, VS_SAME_VERTEX);
        status = vs_cell_list_gather(&b->network->bins, around, &near, err);
        if (!status &&
            !join_duplicates(b->network, (uint32_t)(first_vertex + i), &near, &sub->edges))
            status = vs_no_memory(err);
    }
    free(near.at);
    return status;
}

static vs_status sort_widest_first(vs_voronoi_edges *edges, vs_error *err) {
    uint64_t *keys = vs_new_array(uint64_t, edges->count);
    for (size_t i = 0; keys && i < edges->count; i++) keys[i] = vs_key_of(-edges->at[i].radius);
    const bool sorted = keys && vs_sort_by_keys(edges->at, edges->count, sizeof *edges->at, keys);
    free(keys);
    return sorted ? VS_OK : vs_no_memory(err);
}

static void free_parts(vs_subnetwork *parts, size_t count) {
    for (size_t i = 0; parts && i < count; i++) {
        free(parts[i].vertices.at);
        free(parts[i].edges.at);
    }
    free(parts);
}

static vs_status copy_parts(building *b, vs_error *err) {
    const vs_framework *framework = b->network->field->framework;
    vs_subnetwork *tiles = b->parts;
    const size_t count = b->part_count;
    b->parts = vs_new_array(vs_subnetwork, b->part_count = framework->symmetry.group.count);
    vs_status status = b->parts ? vs_copy_by_symmetry(&framework->symmetry, &framework->reduced,
                                                      tiles, count, b->parts, err)
                                : vs_no_memory(err);
    free_parts(tiles, count);
    return status;
}

/* Whether the host has any ascents to make in single precision. */
static bool needs_blocks(const vs_voronoi_network *network) {
    bool is_needed = !network->listed.leaves;
    for (uint32_t i = 0; !is_needed && i < network->flat.layout.leaf_count; i++)
        is_needed = network->listed.leaves[i].count == LEFT_TO_HOST;
    return is_needed;
}

static vs_status fill_blocks(void *flat, size_t tile, vs_error *err) {
    (void)err;
    vs_geometry_kernels()->fill_blocks_here(flat, tile);
    return VS_OK;
}

static vs_status assemble(building *b, vs_work work, vs_error *err) {
    vs_voronoi_network *network = b->network;
    b->parts = vs_new_array(vs_subnetwork, b->part_count = network->field->tiling.total);
    if (!b->parts) return vs_no_memory(err);
    if (needs_blocks(network))
        VS_TRY(vs_pool_run(work.pool, b->part_count, fill_blocks, &network->flat, err));
    VS_TRY(vs_work_run(vs_work_share(work, "windows", 0.95), b->part_count, search_tile, b, err));
    if (b->unit) VS_TRY(copy_parts(b, err));
    if (!(b->first_vertices = vs_new_array(size_t, b->part_count))) return vs_no_memory(err);
    for (size_t i = 0; i < b->part_count; i++) {
        b->first_vertices[i] = network->vertices.count;
        if (!vs_list_extend(&network->vertices, &b->parts[i].vertices)) return vs_no_memory(err);
    }
    if (!network->vertices.count) return vs_self_check_failed(err, "found no gap between atoms");
    VS_TRY(vs_cell_list_init(&network->bins, &network->field->framework->reduced,
                             network->vertices.at, network->vertices.count, err));
    VS_TRY(
        vs_work_run(vs_work_share(work, "duplicates", 0.05), b->part_count, finish_edges, b, err));
    for (size_t i = 0; i < b->part_count; i++)
        if (!vs_list_extend(&network->edges, &b->parts[i].edges)) return vs_no_memory(err);
    return sort_widest_first(&network->edges, err);
}

vs_status vs_voronoi_network_begin(vs_voronoi_network *network, const vs_clearance *field,
                                   vs_queue *queue, vs_pool *pool, vs_error *err) {
    *network = (vs_voronoi_network){.field = field};
    VS_TRY(vs_flat_clearance_init(&network->flat, field, pool, err));
    if (queue) network->listed = vs_order_windows(&network->flat, queue);
    return VS_OK;
}

vs_status vs_voronoi_network_finish(vs_voronoi_network *network, vs_work work, vs_error *err) {
    const vs_clearance *field = network->field;
    if (network->listed.queue)
        VS_TRY(vs_queue_wait(network->listed.queue, network->listed.ready, err));
    vs_asymmetric_unit unit = {0};
    building b = {network, .unit = field->framework->symmetry.group.count ? &unit : NULL};
    vs_status status = b.unit ? vs_asymmetric_unit_init(&unit, field->framework, err) : VS_OK;
    if (!status) status = assemble(&b, work, err);
    network->listed = (vs_listed_windows){0};
    free_parts(b.parts, b.part_count);
    free(b.first_vertices);
    vs_asymmetric_unit_free(&unit);
    return status;
}

vs_status vs_voronoi_network_init(vs_voronoi_network *network, const vs_clearance *field,
                                  vs_work work, vs_error *err) {
    VS_TRY(vs_voronoi_network_begin(network, field, NULL, work.pool, err));
    return vs_voronoi_network_finish(network, work, err);
}

void vs_voronoi_network_free(vs_voronoi_network *network) {
    vs_flat_clearance_free(&network->flat);
    free(network->vertices.at);
    free(network->edges.at);
    vs_cell_list_free(&network->bins);
}

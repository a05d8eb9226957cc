#include "pores/clearance.h"

#include "pores/tile_balls.h"

#define ATOMS_IN_TILE 48.0
#define FEW_ATOMS 16
#define FINEST_EDGE 2.6           /* Å, unless atoms are packed closer */
#define FIRST_REACH 6.0           /* Å, in the search for a tile's nearest atoms */
#define USUAL_LEAVES ((size_t)64) /* a tree gets this much room at once */
#define USUAL_LIST 24

/* No point of the box is farther than this from the nearest of the images. */
static double farthest_from(const vs_images *images, vs_box box) {
    double most = 0;
    for (int octant = 0; octant < 8; octant++) {
        vec3 centre = box.centre;
        for (int k = 0; k < 3; k++) centre.at[k] += (octant >> k & 1 ? 0.5 : -0.5) * box.half.at[k];
        double least = INFINITY;
        for (size_t i = 0; i < images->count; i++) {
            const double square = vec_square(vec_sub(images->at[i].centre, centre));
            least = VS_MIN(least, square);
        }
        most = VS_MAX(most, least);
    }
    return sqrt(most) + vec_length(box.half) / 2;
}

/* Sets `found` to all atoms that can be the nearest in the box, and some more. The box is grown to
 * hold them. */
static vs_status gather(const vs_framework *framework, vs_box *box, vs_images *found,
                        vs_error *err) {
    double reach = fmin(0.75 * vec_length(box->half), FIRST_REACH);
    for (found->count = 0; !found->count; reach *= 2)
        VS_TRY(vs_gather_candidates(framework, vs_cube(box->centre, 0), reach, found, err));
    reach = farthest_from(found, *box) + framework->largest - framework->smallest + 1e-3;
    *box = vs_candidates_box(framework, *box, reach);
    return vs_cell_list_gather(&framework->bins, *box, found, err);
}

/* Its list has been written after the others. */
static bool add_leaf(vs_kd_tree *tree, vs_box box, size_t count) {
    const vs_kd_leaf leaf = {box, (uint32_t)tree->listed.count, (uint32_t)count};
    tree->listed.count += count;
    return vs_list_push(&tree->nodes,
                        (vs_kd_node){.axis = -1, .to = (uint32_t)tree->leaves.count}) &&
           vs_list_push(&tree->leaves, leaf);
}

static bool is_finest(const vs_clearance *field, vs_box box) {
    return VS_MAX(VS_MAX(box.half.x, box.half.y), box.half.z) <= field->finest_half;
}

/* Adds a box's subtree. `room` has two tables for each further halving. */
static bool divide(const vs_clearance *field, vs_kd_tree *tree, vs_box box,
                   const vs_tile_balls *candidates, float *room) {
    const int axis = vec_largest_axis(box.half);
    if (!vs_list_reserve(&tree->listed, tree->listed.count + 2 * candidates->stride)) return false;
    uint32_t *unlisted = tree->listed.at + tree->listed.count;
    if (candidates->count <= FEW_ATOMS || is_finest(field, box) ||
        box.half.at[axis] * box.half.at[axis] < candidates->square_blur) {
        memcpy(unlisted, candidates->at + VS_BALL_NUMBER * candidates->stride,
               candidates->count * sizeof *unlisted);
        return add_leaf(tree, box, candidates->count);
    }
    /* The upper child comes two nodes later if the lower one is a leaf, and is set anew if not. */
    const uint32_t node = (uint32_t)tree->nodes.count;
    if (!vs_list_push(&tree->nodes, (vs_kd_node){box.centre.at[axis], axis, node + 2}))
        return false;
    const vs_box lower = vs_box_half(box, axis, 0), upper = vs_box_half(box, axis, 1),
                 grown[] = {vs_box_grown(lower, field->margin), vs_box_grown(upper, field->margin)};
    if (is_finest(field, lower)) {
        size_t counts[2];
        vs_list_for_halves(candidates, grown, unlisted, counts);
        return add_leaf(tree, lower, counts[0]) && add_leaf(tree, upper, counts[1]);
    }
    vs_tile_balls kept[2];
    vs_cull_for_halves(candidates, grown, room, kept);
    room += VS_FLOAT_COLUMNS * candidates->stride * 2;
    if (!divide(field, tree, lower, &kept[0], room)) return false;
    tree->nodes.at[node].to = (uint32_t)tree->nodes.count;
    return divide(field, tree, upper, &kept[1], room);
}

/* Gives a box of the tile's cells the deepest nodes that hold them. Every split halves a box. */
static void fill_table(vs_kd_tree *tree, uint32_t node, int first, int3 size) {
    static const int strides[] = {1, TILE_CELLS, TILE_CELLS * TILE_CELLS};
    for (const vs_kd_node *at; (at = &tree->nodes.at[node])->axis >= 0 && size.at[at->axis] > 1;) {
        size.at[at->axis] /= 2;
        fill_table(tree, node + 1, first, size);
        first += size.at[at->axis] * strides[at->axis];
        node = at->to;
    }
    for (int z = 0; z < size.at[2]; z++)
        for (int y = 0; y < size.at[1]; y++)
            for (int x = 0; x < size.at[0]; x++)
                tree->table[first + z * strides[2] + y * strides[1] + x] = node;
}

/* Copies into the tree the balls that some leaf lists, and renumbers the lists to match. */
static bool keep_listed(vs_kd_tree *tree, const vs_ball *atoms, const vs_images *images,
                        const vs_tile_balls *all) {
    uint32_t *new_index = vs_new_array(uint32_t, images->count), kept = 0;
    if (!new_index) return false;
    for (size_t i = 0; i < tree->listed.count; i++) new_index[tree->listed.at[i]] = 1;
    for (size_t i = 0; i < all->count; i++) tree->ball_count += new_index[vs_image_in(all, i)];
    tree->balls = reallocarray(NULL, tree->ball_count + 1, sizeof *tree->balls);
    tree->atoms = reallocarray(NULL, tree->ball_count + 1, sizeof *tree->atoms);
    for (size_t i = 0; tree->balls && tree->atoms && i < all->count; i++) {
        const uint32_t number = vs_image_in(all, i), used = new_index[number];
        const vs_image *image = &images->at[number];
        tree->balls[kept] = (vs_ball){image->centre, atoms[image->ball].radius};
        tree->atoms[new_index[number] = kept] = image->ball;
        kept += used;
    }
    for (size_t i = 0; i < tree->listed.count; i++)
        tree->listed.at[i] = new_index[tree->listed.at[i]];
    free(new_index);
    return tree->balls && tree->atoms;
}

static bool build_from(const vs_clearance *field, vs_kd_tree *tree, vs_box box,
                       const vs_images *images, vs_tile_balls all) {
    vs_cull_tile_balls(&all, vs_box_grown(box, field->margin));
    size_t halvings = 0;
    for (vs_box half = box; !is_finest(field, half); halvings++)
        half = vs_box_half(half, vec_largest_axis(half.half), 0);
    float *room = vs_room_for_tables(all.stride, 2 * halvings);
    const bool built = room && vs_list_reserve(&tree->leaves, USUAL_LEAVES) &&
                       vs_list_reserve(&tree->nodes, 2 * USUAL_LEAVES) &&
                       vs_list_reserve(&tree->listed, USUAL_LIST * USUAL_LEAVES + 2 * all.stride) &&
                       divide(field, tree, box, &all, room) &&
                       keep_listed(tree, field->framework->atoms, images, &all);
    if (built) fill_table(tree, 0, 0, (int3){{TILE_CELLS, TILE_CELLS, TILE_CELLS}});
    free(room);
    return built;
}

static vs_status build_tree(void *context, size_t index, vs_error *err) {
    const vs_clearance *field = context;
    const vs_box box = vs_tiling_box(&field->tiling, index);
    vs_box around = vs_box_grown(box, field->margin);
    vs_images images = {0};
    vs_tile_balls balls = {0};
    vs_status status = gather(field->framework, &around, &images, err);
    if (!status && !(vs_tile_balls_init(&balls, field->framework, &images, around) &&
                     build_from(field, &field->trees[index], box, &images, balls)))
        status = vs_no_memory(err);
    free(images.at);
    free(balls.at);
    return status;
}

vs_status vs_clearance_init(vs_clearance *field, const vs_framework *framework, vs_work work,
                            vs_error *err) {
    double spacing = cbrt(framework->reduced.volume / (double)framework->count);
    double finest = fmin(FINEST_EDGE, 1.2 * spacing);
    vs_tiling tiling = vs_tile_ortho_box(&framework->reduced, spacing * cbrt(ATOMS_IN_TILE));
    *field = (vs_clearance){framework, tiling, .margin = 0.08 * finest, .finest_half = finest / 2};
    if (!(field->trees = vs_new_array(vs_kd_tree, field->tiling.total))) return vs_no_memory(err);
    return vs_work_run(work, field->tiling.total, build_tree, field, err);
}

void vs_clearance_free(vs_clearance *field) {
    for (size_t i = 0; field->trees && i < field->tiling.total; i++) {
        vs_kd_tree *tree = &field->trees[i];
        free(tree->balls);
        free(tree->atoms);
        free(tree->nodes.at);
        free(tree->leaves.at);
        free(tree->listed.at);
    }
    free(field->trees);
}

vs_local_candidates vs_candidates_at(const vs_clearance *field, vec3 point) {
    point = vs_into_ortho_box(&field->framework->reduced, point);
    const vs_tiling *tiling = &field->tiling;
    size_t tile = 0, cell = 0;
    for (int k = 2; k >= 0; k--) {
        const double along = (point.at[k] - tiling->corner.at[k]) * tiling->per_length.at[k];
        const unsigned step = (unsigned)VS_MIN(VS_MAX(floor_int(along * TILE_CELLS), 0),
                                               tiling->counts[k] * TILE_CELLS - 1);
        tile = tile * (size_t)tiling->counts[k] + step / TILE_CELLS;
        cell = cell * TILE_CELLS + step % TILE_CELLS;
    }
    const vs_kd_tree *tree = &field->trees[tile];
    const vs_kd_node *nodes = tree->nodes.at;
    uint32_t at = tree->table[cell];
    while (nodes[at].axis >= 0) {
        uint32_t halves[] = {at + 1, nodes[at].to};
        at = halves[point.at[nodes[at].axis] >= nodes[at].split];
    }
    const vs_kd_leaf *leaf = &tree->leaves.at[nodes[at].to];
    return (vs_local_candidates){point, vs_leaf_candidates(tree, leaf),
                                 vs_box_grown(leaf->box, field->margin)};
}

#include "pores/clearance.h"

#define ATOMS_IN_TILE 48.0
#define FEW_ATOMS 16
#define FINEST_EDGE 2.6 /* Å, unless atoms are packed closer */

/* Sets `found` to all atoms that can be the nearest in the box, and some more. */
static vs_status gather(const vs_framework *framework, vs_box box, vs_images *found,
                        vs_error *err) {
    double radius = vec_length(box.half), spread = framework->largest - framework->smallest;
    double reach = VS_MIN(radius, 4);
    for (found->count = 0; !found->count; reach *= 2)
        VS_TRY(vs_gather_candidates(framework, vs_cube(box.centre, 0), reach, found, err));
    double least = INFINITY;
    for (size_t i = 0; i < found->count; i++) {
        double square = vec_square(vec_sub(found->at[i].centre, box.centre));
        least = VS_MIN(least, square);
    }
    return vs_gather_candidates(framework, box, sqrt(least) + radius + spread + 1e-3, found, err);
}

typedef struct {
    const vs_clearance *field;
    vs_kd_tree *tree;
    vs_table candidates[VS_MAX_HALVINGS]; /* for each depth of the recursion */
} builder;

static bool add_leaf(vs_kd_tree *tree, vs_box box, vs_table candidates) {
    vs_kd_leaf leaf = {box, (uint32_t)tree->listed.count, (uint32_t)candidates.count};
    if (!vs_list_push(&tree->nodes, (vs_kd_node){.axis = -1, .to = (uint32_t)tree->leaves.count}) ||
        !vs_list_push(&tree->leaves, leaf) ||
        !vs_list_reserve(&tree->listed, tree->listed.count + candidates.count))
        return false;
    for (size_t i = 0; i < candidates.count; i++)
        tree->listed.at[leaf.first + i] = (uint32_t)(int)vs_column(candidates, VS_INDEX)[i];
    tree->listed.count += candidates.count;
    return true;
}

/* Adds a box's subtree. `outer` holds its parent's candidates; the next table takes the box's. */
static bool divide(builder *b, vs_box box, vs_table *outer) {
    vs_kd_tree *tree = b->tree;
    vs_table *candidates = outer + 1;
    if (!vs_cull(*outer, vs_box_grown(box, b->field->margin), candidates)) return false;
    int axis = vec_largest_axis(box.half);
    if (candidates->count <= FEW_ATOMS || box.half.at[axis] <= b->field->finest_half)
        return add_leaf(tree, box, *candidates);
    size_t node = tree->nodes.count;
    if (!vs_list_push(&tree->nodes, (vs_kd_node){box.centre.at[axis], axis, 0}) ||
        !divide(b, vs_box_half(box, axis, 0), candidates))
        return false;
    tree->nodes.at[node].to = (uint32_t)tree->nodes.count;
    return divide(b, vs_box_half(box, axis, 1), candidates);
}

/* Copies into the tree the balls that some leaf lists, and renumbers the lists to match. */
static bool keep_listed(vs_kd_tree *tree, const vs_ball *balls, const vs_images *images,
                        uint32_t *new_index) {
    const size_t count = images->count;
    memset(new_index, 0, count * sizeof *new_index);
    for (size_t i = 0; i < tree->listed.count; i++) new_index[tree->listed.at[i]] = 1;
    uint32_t kept = 0;
    for (size_t i = 0; i < count; i++) kept += new_index[i];
    tree->balls = reallocarray(NULL, kept + 1, sizeof *balls);
    tree->atoms = reallocarray(NULL, kept + 1, sizeof *tree->atoms);
    if (!tree->balls || !tree->atoms) return false;
    kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t used = new_index[i];
        tree->balls[new_index[i] = kept] = balls[i];
        tree->atoms[kept] = images->at[i].ball;
        kept += used;
    }
    for (size_t i = 0; i < tree->listed.count; i++)
        tree->listed.at[i] = new_index[tree->listed.at[i]];
    return true;
}

static bool build_from(builder *b, vs_box box, const vs_images *images) {
    const vs_ball *atoms = b->field->framework->atoms;
    vs_ball *balls = reallocarray(NULL, images->count + 1, sizeof *balls);
    uint32_t *all = reallocarray(NULL, images->count + 1, sizeof *all);
    for (size_t i = 0; balls && all && i < images->count; i++) {
        balls[i] = (vs_ball){images->at[i].centre, atoms[images->at[i].ball].radius};
        all[i] = (uint32_t)i;
    }
    bool built = balls && all &&
                 vs_tabulate((vs_candidates){balls, all, images->count}, b->candidates) &&
                 divide(b, box, b->candidates) && keep_listed(b->tree, balls, images, all);
    free(balls);
    free(all);
    return built;
}

static vs_status build_tree(void *context, size_t index, vs_error *err) {
    const vs_clearance *field = context;
    builder b = {.field = field, .tree = &field->trees[index]};
    vs_box box = vs_tiling_box(&field->tiling, index);
    vs_images images = {0};
    vs_status status = gather(field->framework, vs_box_grown(box, field->margin), &images, err);
    if (!status && !build_from(&b, box, &images)) status = vs_no_memory(err);
    free(images.at);
    for (size_t i = 0; i < VS_MAX_HALVINGS; i++) free(b.candidates[i].at);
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
    const vs_kd_tree *tree = &field->trees[vs_tiling_index(&field->tiling, point)];
    const vs_kd_node *nodes = tree->nodes.at;
    uint32_t at = 0;
    while (nodes[at].axis >= 0) {
        uint32_t halves[] = {at + 1, nodes[at].to};
        at = halves[point.at[nodes[at].axis] >= nodes[at].split];
    }
    const vs_kd_leaf *leaf = &tree->leaves.at[nodes[at].to];
    return (vs_local_candidates){point, vs_leaf_candidates(tree, leaf),
                                 vs_box_grown(leaf->box, field->margin)};
}

#include "pores/flat_clearance.h"

#include <float.h>

#define WORDS_IN(type) (sizeof(type) / sizeof(uint32_t))

/* The kernels have one table for all tiles. */
static void copy_table(const vs_flat_clearance *flat, size_t tile) {
    const int *counts = flat->field->tiling.counts;
    const size_t across = (size_t)counts[0], rows = (size_t)counts[1];
    const size_t row_step = across * TILE_CELLS, layer_step = rows * TILE_CELLS * row_step;
    const uint32_t *from = flat->field->trees[tile].table,
                   first_node = (uint32_t)flat->firsts[tile].node;
    uint32_t *restrict corner =
        flat->words + TILE_CELLS * (tile % across + tile / across % rows * row_step +
                                    tile / across / rows * layer_step);
    for (size_t z = 0; z < TILE_CELLS; z++)
        for (size_t y = 0; y < TILE_CELLS; y++)
            for (size_t x = 0; x < TILE_CELLS; x++)
                corner[z * layer_step + y * row_step + x] = first_node + *from++;
}

static void write_balls(const vs_clearance *field, const vs_kd_tree *tree, tile_ball *balls) {
    for (size_t i = 0; i < tree->ball_count; i++)
        balls[i] = (tile_ball){vs_from_corner(field, tree->balls[i].centre),
                               (float)tree->balls[i].radius, tree->atoms[i]};
}

static vs_status flatten_tile(void *context, size_t tile, vs_error *err) {
    (void)err;
    const vs_flat_clearance *flat = context;
    const vs_clearance *field = flat->field;
    const vs_kd_tree *tree = &field->trees[tile];
    const size_t tiles = field->tiling.total;
    const uint32_t lists = (uint32_t)(flat->layout.spare_word - flat->firsts[tiles].word +
                                      flat->firsts[tile].word),
                   balls = lists + (uint32_t)tree->listed.count;
    memcpy(flat->words + lists, tree->listed.at, tree->listed.count * sizeof *flat->words);
    write_balls(field, tree, (tile_ball *)(flat->words + balls));
    copy_table(flat, tile);

    const size_t first_node = flat->firsts[tile].node;
    tree_node *nodes = (tree_node *)(flat->words + flat->layout.first_node) + first_node;
    leaf_box *boxes = (leaf_box *)(flat->words + flat->layout.first_leaf);
    uint32_t block = (uint32_t)flat->firsts[tile].block;
    for (size_t n = 0; n < tree->nodes.count; n++) {
        const vs_kd_node *node = &tree->nodes.at[n];
        if (node->axis >= 0) {
            nodes[n] =
                (tree_node){(float)(node->split - field->framework->reduced.corner.at[node->axis]),
                            .axis = node->axis, .to = (uint32_t)first_node + node->to};
            continue;
        }
        const vs_kd_leaf *leaf = &tree->leaves.at[node->to];
        const uint32_t number = (uint32_t)flat->firsts[tile].leaf + node->to,
                       blocks = (uint32_t)vs_ceil_div(leaf->count, BLOCK_BALLS);
        nodes[n] = (tree_node){0, number, -1, block, blocks};
        boxes[number] = (leaf_box){vs_from_corner(field, leaf->box.centre),
                                   vs_triple(leaf->box.half),
                                   block,
                                   leaf->count,
                                   lists + leaf->first,
                                   balls};
        block += blocks;
    }
    return VS_OK;
}

static field_layout layout_of(const vs_clearance *field) {
    const vs_reduced_cell *reduced = &field->framework->reduced;
    /* No atom that is nearest to a point of the ortho box is farther from its corner. */
    const vec3 farthest = vec_add(reduced->size, reduced->nearest_image);
    field_layout layout = {
        .per_size = vs_triple(vec(1 / reduced->size.x, 1 / reduced->size.y, 1 / reduced->size.z)),
        .per_cell = vs_triple(vec_scale(field->tiling.per_length, TILE_CELLS)),
        .smallest_radius = (float)field->framework->smallest,
        .largest_radius = (float)field->framework->largest,
        .margin = (float)(0.9 * field->margin),
        .rounding = (float)(FLT_EPSILON / 2 * (vec_length(farthest) + 10))};
    for (int k = 0; k < 3; k++) {
        layout.lattice[k] = vs_triple(reduced->lattice.row[k]);
        layout.cells[k] = field->tiling.counts[k] * TILE_CELLS;
    }
    return layout;
}

vs_status vs_flat_clearance_init(vs_flat_clearance *flat, const vs_clearance *field, vs_pool *pool,
                                 vs_error *err) {
    const size_t tiles = field->tiling.total;
    *flat = (vs_flat_clearance){field, .layout = layout_of(field)};
    if (!(flat->firsts = calloc(tiles + 1, sizeof *flat->firsts))) return vs_no_memory(err);
    for (size_t i = 0; i < tiles; i++) {
        const vs_kd_tree *tree = &field->trees[i];
        /* At most, if every leaf's last block has one ball. */
        flat->firsts[i + 1].block =
            flat->firsts[i].block +
            (tree->listed.count + (BLOCK_BALLS - 1) * tree->leaves.count) / BLOCK_BALLS;
        flat->firsts[i + 1].node = flat->firsts[i].node + tree->nodes.count;
        flat->firsts[i + 1].leaf = flat->firsts[i].leaf + tree->leaves.count;
        flat->firsts[i + 1].word =
            flat->firsts[i].word + tree->listed.count + WORDS_IN(tile_ball) * tree->ball_count;
    }
    const size_t first_node = tiles * TILE_CELLS * TILE_CELLS * TILE_CELLS,
                 first_leaf = first_node + WORDS_IN(tree_node) * flat->firsts[tiles].node;
    const size_t spare_word =
        first_leaf + WORDS_IN(leaf_box) * flat->firsts[tiles].leaf + flat->firsts[tiles].word;
    /* Blocks begin on a multiple of their vectors' size. */
    const size_t first_block = vs_ceil_div(spare_word + 1, BLOCK_BALLS) * BLOCK_BALLS;
    flat->word_count = first_block + WORDS_IN(ball_block) * flat->firsts[tiles].block;
    flat->layout.spare_word = (uint32_t)spare_word;
    flat->layout.first_block = (uint32_t)first_block;
    flat->layout.first_node = (uint32_t)first_node;
    flat->layout.first_leaf = (uint32_t)first_leaf;
    flat->layout.leaf_count = (uint32_t)flat->firsts[tiles].leaf;
    if (flat->word_count > UINT32_MAX ||
        !(flat->words = malloc(flat->word_count * sizeof *flat->words)))
        return vs_no_memory(err);
    flat->words[flat->layout.spare_word] = 0;
    return vs_pool_run(pool, tiles, flatten_tile, flat, err);
}

void vs_flat_clearance_free(vs_flat_clearance *flat) {
    free(flat->words);
    free(flat->firsts);
}

#include "pores/flat_clearance.h"

#include <float.h>

#include "compute/tiled_kernel.h"

#define WORDS_IN(type) (sizeof(type) / sizeof(uint32_t))

/* Gives a box of the table's cells the deepest nodes that hold them. Every split halves a box. */
static void fill_table(const vs_flat_clearance *flat, size_t tile, uint32_t node, int3 low,
                       int3 size) {
    const vs_kd_node *at = &flat->field->trees[tile].nodes.at[node];
    const int *cells = flat->layout.cells;
    if (at->axis >= 0 && size.at[at->axis] > 1) {
        size.at[at->axis] /= 2;
        fill_table(flat, tile, node + 1, low, size);
        low.at[at->axis] += size.at[at->axis];
        fill_table(flat, tile, at->to, low, size);
        return;
    }
    for (int z = low.at[2]; z < low.at[2] + size.at[2]; z++)
        for (int y = low.at[1]; y < low.at[1] + size.at[1]; y++)
            for (int x = low.at[0]; x < low.at[0] + size.at[0]; x++)
                flat->words[((size_t)z * (size_t)cells[1] + (size_t)y) * (size_t)cells[0] +
                            (size_t)x] = (uint32_t)flat->firsts[tile].node + node;
}

/* Returns the block after the leaf's last. Of `balls`, the one after the tree's last is for
 * padding. */
static ball_block *fill_blocks(const vs_kd_tree *tree, const vs_float4 *balls, vs_candidates near,
                               ball_block *block) {
    for (size_t row = 0; row < near.count; row += BLOCK_BALLS, block++)
        for (size_t i = 0; i < BLOCK_BALLS; i++) {
            const uint32_t listed = near.which[VS_MIN(row + i, near.count - 1)];
            const size_t ball = row + i < near.count ? listed : tree->ball_count;
            block->x[i] = balls[ball].x;
            block->y[i] = balls[ball].y;
            block->z[i] = balls[ball].z;
            block->radius[i] = balls[ball].w;
            block->number[i] = tree->atoms[listed];
        }
    return block;
}

/* For free(); NULL without memory. */
static vs_float4 *rounded_balls(const vs_clearance *field, const vs_kd_tree *tree) {
    vs_float4 *balls = reallocarray(NULL, tree->ball_count + 1, sizeof *balls);
    for (size_t i = 0; balls && i < tree->ball_count; i++) {
        const triple centre = vs_from_corner(field, tree->balls[i].centre);
        balls[i] = (vs_float4){centre.x, centre.y, centre.z, (float)tree->balls[i].radius};
    }
    if (balls) balls[tree->ball_count] = (vs_float4){.x = VS_FAR_AWAY};
    return balls;
}

static vs_status flatten_tile(void *context, size_t tile, vs_error *err) {
    const vs_flat_clearance *flat = context;
    const vs_clearance *field = flat->field;
    const vs_kd_tree *tree = &field->trees[tile];
    vs_float4 *balls = rounded_balls(field, tree);
    if (!balls) return vs_no_memory(err);
    const int *counts = field->tiling.counts, i = (int)tile;
    const int3 low = {{i % counts[0] * TILE_CELLS, i / counts[0] % counts[1] * TILE_CELLS,
                       i / counts[0] / counts[1] * TILE_CELLS}};
    fill_table(flat, tile, 0, low, (int3){{TILE_CELLS, TILE_CELLS, TILE_CELLS}});

    const size_t first_node = flat->firsts[tile].node;
    ball_block *const atoms = (ball_block *)(flat->words + flat->layout.first_block),
                      *block = atoms + flat->firsts[tile].block;
    for (size_t n = 0; n < tree->nodes.count; n++) {
        const vs_kd_node *node = &tree->nodes.at[n];
        tree_node made = {.axis = node->axis, .to = (uint32_t)first_node + node->to};
        if (node->axis >= 0) {
            made.split = (float)(node->split - field->framework->reduced.corner.at[node->axis]);
        } else {
            const vs_kd_leaf *leaf = &tree->leaves.at[node->to];
            made.leaf = (uint32_t)flat->firsts[tile].leaf + node->to;
            made.to = (uint32_t)(block - atoms);
            block = fill_blocks(tree, balls, vs_leaf_candidates(tree, leaf), block);
            made.count = (uint32_t)(block - atoms) - made.to;
            const leaf_box box = {vs_from_corner(field, leaf->box.centre),
                                  vs_triple(leaf->box.half), made.to, leaf->count};
            memcpy(flat->words + flat->layout.first_leaf + WORDS_IN(box) * made.leaf, &box,
                   sizeof box);
        }
        memcpy(flat->words + flat->layout.first_node + WORDS_IN(made) * (first_node + n), &made,
               sizeof made);
    }
    free(balls);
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
        flat->firsts[i + 1].block = flat->firsts[i].block;
        for (size_t leaf = 0; leaf < tree->leaves.count; leaf++)
            flat->firsts[i + 1].block += vs_ceil_div(tree->leaves.at[leaf].count, BLOCK_BALLS);
        flat->firsts[i + 1].node = flat->firsts[i].node + tree->nodes.count;
        flat->firsts[i + 1].leaf = flat->firsts[i].leaf + tree->leaves.count;
    }
    const size_t first_node = tiles * TILE_CELLS * TILE_CELLS * TILE_CELLS,
                 first_leaf = first_node + WORDS_IN(tree_node) * flat->firsts[tiles].node;
    /* Blocks begin on a multiple of their vectors' size. */
    const size_t first_block =
        vs_ceil_div(first_leaf + WORDS_IN(leaf_box) * flat->firsts[tiles].leaf, BLOCK_BALLS) *
        BLOCK_BALLS;
    flat->word_count = first_block + WORDS_IN(ball_block) * flat->firsts[tiles].block + 1;
    flat->layout.spare_word = (uint32_t)(flat->word_count - 1);
    flat->layout.first_block = (uint32_t)first_block;
    flat->layout.first_node = (uint32_t)first_node;
    flat->layout.first_leaf = (uint32_t)first_leaf;
    flat->layout.leaf_count = (uint32_t)flat->firsts[tiles].leaf;
    if (flat->word_count > UINT32_MAX ||
        !(flat->words = malloc(flat->word_count * sizeof *flat->words)))
        return vs_no_memory(err);
    memset(flat->words + first_block - BLOCK_BALLS, 0, BLOCK_BALLS * sizeof *flat->words);
    flat->words[flat->layout.spare_word] = 0;
    return vs_pool_run(pool, tiles, flatten_tile, flat, err);
}

void vs_flat_clearance_free(vs_flat_clearance *flat) {
    free(flat->words);
    free(flat->firsts);
}

#include "pores/device_field.h"

#define FAR_AWAY 1e15f
#define NODE_WORDS (sizeof(tree_node) / sizeof(uint32_t))

static bool add_block(vs_ball_blocks *lists) {
    ball_block padding = {0};
    for (int i = 0; i < BLOCK_BALLS; i++) padding.x[i] = FAR_AWAY;
    return vs_list_push(&lists->blocks, padding);
}

bool vs_add_ball(vs_ball_blocks *lists, triple centre, double radius, uint32_t number) {
    if (!lists->in_last && !add_block(lists)) return false;
    ball_block *last = &lists->blocks.at[lists->blocks.count - 1];
    const size_t i = lists->in_last;
    last->x[i] = centre.x;
    last->y[i] = centre.y;
    last->z[i] = centre.z;
    last->radius[i] = (float)radius;
    last->number[i] = number;
    lists->in_last = (i + 1) % BLOCK_BALLS;
    return true;
}

bool vs_end_balls(vs_ball_blocks *lists, size_t first_block) {
    lists->in_last = 0;
    return lists->blocks.count > first_block || add_block(lists);
}

typedef struct {
    const vs_clearance *field;
    field_layout layout;
    uint32_t *tree;
    size_t node_count;
    vs_ball_blocks atoms;
} flattening;

static bool add_nodes(flattening *f, const vs_kd_tree *tree) {
    const size_t first = f->node_count;
    for (const vs_kd_node *node = tree->nodes.at; node < tree->nodes.at + tree->nodes.count;
         node++) {
        tree_node made = {.axis = node->axis, .to = (uint32_t)first + node->to};
        if (node->axis >= 0) {
            made.split = (float)(node->split - f->field->framework->reduced.corner.at[node->axis]);
        } else {
            vs_candidates near = vs_leaf_candidates(tree, &tree->leaves.at[node->to]);
            made.to = (uint32_t)f->atoms.blocks.count;
            for (const uint32_t *i = near.which; i < near.which + near.count; i++)
                if (!vs_add_ball(&f->atoms, vs_from_corner(f->field, near.balls[*i].centre),
                                 near.balls[*i].radius, tree->atoms[*i]))
                    return false;
            if (!vs_end_balls(&f->atoms, made.to)) return false;
            made.count = (uint32_t)f->atoms.blocks.count - made.to;
        }
        memcpy(f->tree + f->layout.first_node + NODE_WORDS * f->node_count++, &made, sizeof made);
    }
    return true;
}

/* Gives a box of the table's cells the deepest nodes that hold them. Every split halves a box. */
static void fill_table(const flattening *f, const vs_kd_tree *tree, uint32_t node, int3 low,
                       int3 size) {
    const int axis = tree->nodes.at[node].axis, *cells = f->layout.cells;
    if (axis >= 0 && size.at[axis] > 1) {
        size.at[axis] /= 2;
        fill_table(f, tree, node + 1, low, size);
        low.at[axis] += size.at[axis];
        fill_table(f, tree, tree->nodes.at[node].to, low, size);
        return;
    }
    for (int z = low.at[2]; z < low.at[2] + size.at[2]; z++)
        for (int y = low.at[1]; y < low.at[1] + size.at[1]; y++)
            for (int x = low.at[0]; x < low.at[0] + size.at[0]; x++)
                f->tree[((size_t)z * (size_t)cells[1] + (size_t)y) * (size_t)cells[0] + (size_t)x] =
                    (uint32_t)f->node_count + node;
}

static field_layout layout_of(const vs_clearance *field) {
    const vs_reduced_cell *reduced = &field->framework->reduced;
    field_layout layout = {
        .per_size = vs_triple(vec(1 / reduced->size.x, 1 / reduced->size.y, 1 / reduced->size.z)),
        .per_cell = vs_triple(vec_scale(field->tiling.per_length, TILE_CELLS)),
        .first_node = (uint32_t)(field->tiling.total * TILE_CELLS * TILE_CELLS * TILE_CELLS),
        .largest_radius = (float)field->framework->largest};
    for (int k = 0; k < 3; k++) {
        layout.lattice[k] = vs_triple(reduced->lattice.row[k]);
        layout.cells[k] = field->tiling.counts[k] * TILE_CELLS;
    }
    return layout;
}

vs_status vs_device_field_init(vs_device_field *on_device, const vs_clearance *field,
                               vs_queue *queue, vs_error *err) {
    flattening f = {.field = field, .layout = layout_of(field)};
    const int *counts = field->tiling.counts;
    size_t words = f.layout.first_node;
    for (size_t i = 0; i < field->tiling.total; i++)
        words += NODE_WORDS * field->trees[i].nodes.count;
    bool done = (f.tree = vs_new_array(uint32_t, words));
    for (int i = 0; done && i < (int)field->tiling.total; i++) {
        int3 low = {{i % counts[0] * TILE_CELLS, i / counts[0] % counts[1] * TILE_CELLS,
                     i / counts[0] / counts[1] * TILE_CELLS}};
        fill_table(&f, &field->trees[i], 0, low, (int3){{TILE_CELLS, TILE_CELLS, TILE_CELLS}});
        done = add_nodes(&f, &field->trees[i]);
    }
    if (done)
        *on_device = (vs_device_field){
            field, queue, f.layout, vs_upload(queue, f.tree, words * sizeof *f.tree),
            vs_upload(queue, f.atoms.blocks.at, f.atoms.blocks.count * sizeof(ball_block))};
    free(f.tree);
    free(f.atoms.blocks.at);
    return done ? VS_OK : vs_no_memory(err);
}

vs_status vs_clearance_rows(const vs_device_field *on_device, const vec3 *starts, size_t rows,
                            vec3 step, size_t length, float *values, vs_error *err) {
    vs_queue *queue = on_device->queue;
    const vs_clearance *field = on_device->field;
    triple *within = vs_new_array(triple, rows), along = vs_triple(step);
    if (!within) return vs_no_memory(err);
    for (size_t i = 0; i < rows; i++)
        within[i] = vs_from_corner(field, vs_into_ortho_box(&field->framework->reduced, starts[i]));
    const size_t bytes = rows * length * sizeof *values;
    vs_buffer *out = vs_buffer_new(queue, bytes),
              *of_rows = vs_upload(queue, within, rows * sizeof *within);
    free(within);
    vs_launch(queue, vs_pore_kernels()->clearance_rows, rows,
              VS_OPERATIONS_PER_CLEARANCE * (double)length, VS_FIELD_ARGUMENTS(on_device),
              VS_VALUE(along), VS_VALUE((int){(int)length}), VS_BUFFER(of_rows), VS_BUFFER(out));
    const float *copy = vs_download(queue, out, bytes);
    vs_buffer_free(queue, of_rows);
    vs_buffer_free(queue, out);
    VS_TRY(vs_queue_finish(queue, err));
    memcpy(values, copy, bytes);
    vs_download_free(queue, copy);
    return VS_OK;
}

/* The nearest atom to any point, and from that a grid of clearances. */

#define NOWHERE 1e9f       /* Å */
#define MAX_ROWS (1 << 18) /* of a leaf */

typedef struct {
    triple away; /* from its centre to the point */
    float radius, gap;
    uint number;
} near_ball;

/* A GPU would have to move the values out of its registers to index them. */
FUNCTION int in_lane(const int values[BLOCK_BALLS], int lane) {
#ifdef VS_SIMD
    return values[lane];
#else
    int found = 0;
    UNROLL
    for (int i = 0; i < BLOCK_BALLS; i++) found |= values[i] & -(i == lane);
    return found;
#endif
}

/* Of the balls wider than `min_radius` whose surface is farther than `min_gap`, the nearest. Its
 * gap is about NOWHERE if there is none. No gap is under minus `offset`. */
FUNCTION near_ball nearest_ball(GLOBAL const ball_block *blocks, uint count, triple point,
                                float min_radius, float min_gap, float offset) {
    float least[BLOCK_BALLS];
    int which[BLOCK_BALLS];
    VECTOR_LOOP
    for (int i = 0; i < BLOCK_BALLS; i++) {
        least[i] = NOWHERE;
        which[i] = 0;
    }
    for (int block = 0; block < (int)count; block++) {
        GLOBAL const ball_block *b = blocks + block;
        VECTOR_LOOP
        for (int i = 0; i < BLOCK_BALLS; i++) {
            const float x = point.x - b->x[i], y = point.y - b->y[i], z = point.z - b->z[i];
            const float gap = sqrt(x * x + y * y + z * z) - b->radius[i];
            const int is_nearer =
                (gap < least[i]) &
                ((min_radius == -NOWHERE) | ((b->radius[i] > min_radius) & (gap > min_gap)));
            which[i] = is_nearer ? block : which[i];
            least[i] = is_nearer ? gap : least[i];
        }
    }
    /* A lane's number replaces the last bits, so that one minimum finds both value and lane. */
    int key = 0x7fffffff;
    VECTOR_LOOP
    for (int i = 0; i < BLOCK_BALLS; i++)
        key = min(key, ((int)BITS_OF_FLOAT(least[i] + offset) & -BLOCK_BALLS) | i);
    const int lane = key & (BLOCK_BALLS - 1);
    blocks += in_lane(which, lane);
    near_ball found = {
        triple_sub(point, triple_of(blocks->x[lane], blocks->y[lane], blocks->z[lane])),
        blocks->radius[lane], FLOAT_FROM_BITS(key) - offset, blocks->number[lane]};
    return found;
}

typedef struct {
    field_layout layout;
    GLOBAL const uint *tree;
    GLOBAL const ball_block *atoms;
} field;

#define FIELD_PARAMETERS const field_layout layout, GLOBAL const uint *restrict tree
#define THE_FIELD                                                                                  \
    { layout, tree, (GLOBAL const ball_block *)(tree + layout.first_block) }

/* A group makes the blocks of one leaf. */
KERNEL fill_blocks(int first_group, const field_layout layout, GLOBAL uint *words) {
    const leaf_box leaf = ((GLOBAL const leaf_box *)(words + layout.first_leaf))[GROUP_INDEX];
    GLOBAL const tile_ball *balls = (GLOBAL const tile_ball *)(words + leaf.balls);
    GLOBAL ball_block *blocks =
        (GLOBAL ball_block *)(words + layout.first_block) + leaf.first_block;
    const int count = (int)leaf.atom_count;
    FOR_ITEMS(i, (count + BLOCK_BALLS - 1) & -BLOCK_BALLS) {
        const tile_ball ball = balls[words[leaf.list + min(i, count - 1)]];
        GLOBAL ball_block *block = blocks + (uint)i / BLOCK_BALLS;
        const uint lane = (uint)i % BLOCK_BALLS;
        block->x[lane] = i < count ? ball.centre.x : PADDING_PLACE;
        block->y[lane] = ball.centre.y;
        block->z[lane] = ball.centre.z;
        block->radius[lane] = i < count ? ball.radius : 0.0f;
        block->number[lane] = ball.number;
    }
}

FUNCTION int cell_at(float place, float per_cell, int cells) {
    return max(min((int)(place * per_cell), cells - 1), 0);
}

FUNCTION GLOBAL const leaf_box *leaf_boxes(const field *f) {
    return (GLOBAL const leaf_box *)(f->tree + f->layout.first_leaf);
}

/* This and the next are for a point of the ortho box. */
FUNCTION GLOBAL const tree_node *leaf_at(const field *f, triple point) {
    const field_layout *l = &f->layout;
    const uint row = (uint)cell_at(point.z, l->per_cell.z, l->cells[2]) * l->cells[1] +
                     cell_at(point.y, l->per_cell.y, l->cells[1]);
    GLOBAL const tree_node *nodes = (GLOBAL const tree_node *)(f->tree + l->first_node);
    GLOBAL const tree_node *node =
        nodes + f->tree[row * l->cells[0] + cell_at(point.x, l->per_cell.x, l->cells[0])];
    while (node->axis >= 0) {
        const float along = node->axis == 0 ? point.x : node->axis == 1 ? point.y : point.z;
        node = along < node->split ? node + 1 : nodes + node->to;
    }
    return node;
}

FUNCTION near_ball nearest_atom_within(const field *f, triple point) {
    GLOBAL const tree_node *leaf = leaf_at(f, point);
    return nearest_ball(f->atoms + leaf->to, leaf->count, point, -NOWHERE, -NOWHERE,
                        f->layout.largest_radius + 1.0f);
}

FUNCTION triple into_ortho_box(const field *f, triple point) {
    const field_layout *l = &f->layout;
    const triple share =
        triple_of(point.x * l->per_size.x, point.y * l->per_size.y, point.z * l->per_size.z);
    if (min(min(share.x, share.y), share.z) < 0.0f || max(max(share.x, share.y), share.z) >= 1.0f) {
        point = triple_step(point, l->lattice[2], -floor(point.z * l->per_size.z));
        point = triple_step(point, l->lattice[1], -floor(point.y * l->per_size.y));
        point.x -= l->lattice[0].x * floor(point.x * l->per_size.x);
    }
    return point;
}

FUNCTION near_ball nearest_atom(const field *f, triple point) {
    return nearest_atom_within(f, into_ortho_box(f, point));
}

/* Whether any atom reaches into a ball. If so, `found` gets one that reaches about deepest, by the
 * power, which takes no square roots. Its row replaces the last bits of that, so that one maximum
 * finds both. */
FUNCTION int is_entered(const field *f, triple centre, float radius, near_ball *found) {
    centre = into_ortho_box(f, centre);
    GLOBAL const tree_node *leaf = leaf_at(f, centre);
    GLOBAL const ball_block *blocks = f->atoms + leaf->to;
    int keys[BLOCK_BALLS], key = 0;
    VECTOR_LOOP
    for (int i = 0; i < BLOCK_BALLS; i++) keys[i] = 0;
    for (int block = 0; block < (int)leaf->count; block++) {
        GLOBAL const ball_block *b = blocks + block;
        VECTOR_LOOP
        for (int i = 0; i < BLOCK_BALLS; i++) {
            const float x = centre.x - b->x[i], y = centre.y - b->y[i], z = centre.z - b->z[i],
                        reach = radius + b->radius[i];
            const float depth = (reach * reach - x * x) - (y * y + z * z);
            keys[i] =
                max(keys[i], ((int)BITS_OF_FLOAT(depth) & -MAX_ROWS) | (block * BLOCK_BALLS + i));
        }
    }
    VECTOR_LOOP
    for (int i = 0; i < BLOCK_BALLS; i++) key = max(key, keys[i]);
    if (key < MAX_ROWS) return 0;
    blocks += (uint)key % MAX_ROWS / BLOCK_BALLS;
    const int lane = key & (BLOCK_BALLS - 1);
    found->away = triple_sub(centre, triple_of(blocks->x[lane], blocks->y[lane], blocks->z[lane]));
    found->radius = blocks->radius[lane];
    return 1;
}

/* A group fills a row of `length` points, which are `step` apart. */
KERNEL clearance_rows(int first_group, FIELD_PARAMETERS, const triple step, int length,
                      GLOBAL const triple *restrict row_starts, GLOBAL float *restrict values) {
    const field f = THE_FIELD;
    const triple start = row_starts[GROUP_INDEX];
    FOR_ITEMS(i, length) {
        /* The search's own gap has lost its last bits. */
        const near_ball atom = nearest_atom(&f, triple_step(start, step, (float)i));
        values[(ulong)GROUP_INDEX * length + i] = sqrt(triple_square(atom.away)) - atom.radius;
    }
}

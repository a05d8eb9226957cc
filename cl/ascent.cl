/* An ascent of the clearance in single precision, which brings that of src/pores/ascent.h near to
 * its end. It follows the edges of the Voronoi diagram from one vertex to the next.
 *
 * It need not arrive, and it stops where atoms tie too closely to tell the way. It only must not
 * sink to the window's level. So each move is checked for that, by a margin that rounding cannot
 * upset.
 *
 * A kernel takes as long as its longest ascent. So a whole group makes each: its items share the
 * atoms of a block, and all take the same steps. */

#define MAX_MOVES 24
#define MAX_EXCHANGES 4
#define MAX_ASCENT_BLOCKS 32 /* a power of two */
#define ASCENT_ROWS (MAX_ASCENT_BLOCKS * BLOCK_BALLS)
#define LONGEST_EDGE 6.0f /* Å */

FUNCTION float4 ball_at(triple centre, float radius) {
    float4 ball = {centre.x, centre.y, centre.z, radius};
    return ball;
}

FUNCTION triple centre_of(float4 ball) { return triple_of(ball.x, ball.y, ball.z); }

FUNCTION float4 ball_in(GLOBAL const ball_block *blocks, int row) {
    GLOBAL const ball_block *block = blocks + row / BLOCK_BALLS;
    const int i = row % BLOCK_BALLS;
    return ball_at(triple_of(block->x[i], block->y[i], block->z[i]), block->radius[i]);
}

FUNCTION float gap_to(float4 ball, triple point) {
    return sqrt(triple_square(triple_sub(point, centre_of(ball)))) - ball.w;
}

/* A point with the atoms of its leaf. */
typedef struct {
    triple point, within; /* the second is its image in the ortho box */
    GLOBAL const leaf_box *leaf;
    int block_count;
    float clearance; /* NO_ASCENT among too many atoms */
    float4 nearest;
} station;

/* A row's number replaces the last bits of a value that is not negative, so that one minimum finds
 * both. */
FUNCTION int key_of(float value, int row) {
    return ((int)BITS_OF_FLOAT(value) & -ASCENT_ROWS) | row;
}

/* Over the blocks of a leaf, for each of their lanes. */
typedef struct {
    int keys[BLOCK_BALLS], least[BLOCK_BALLS];
} lane_minima;

FUNCTION int least_key(LOCAL_POINTER const int *keys) {
    int key = 0x7fffffff;
    VECTOR_LOOP
    for (int i = 0; i < BLOCK_BALLS; i++) key = min(key, keys[i]);
    return key;
}

FUNCTION float4 atom_of(const field *f, const station *s, int key) {
    const float4 atom = ball_in(f->atoms + s->leaf->first_block, key & (ASCENT_ROWS - 1));
    return ball_at(triple_add(centre_of(atom), triple_sub(s->point, s->within)), atom.w);
}

FUNCTION station station_at(const field *f, LOCAL_POINTER lane_minima *room, triple point) {
    station s;
    s.point = point;
    s.within = into_ortho_box(f, point);
    GLOBAL const tree_node *node = leaf_at(f, s.within);
    s.leaf = leaf_boxes(f) + node->leaf;
    s.block_count = min((int)node->count, MAX_ASCENT_BLOCKS);
    const float offset = f->layout.largest_radius + 1.0f;
    LOCAL_POINTER int *keys = room->keys, *least = room->least;
    BARRIER();
    COLUMN_LOOP
    FOR_ITEMS(i, BLOCK_BALLS) keys[i] = least[i] = 0x7fffffff;
    for (int block = 0; block < s.block_count; block++) {
        GLOBAL const ball_block *b = f->atoms + node->to + block;
        COLUMN_LOOP
        FOR_ITEMS(i, BLOCK_BALLS) {
            const float x = s.within.x - b->x[i], y = s.within.y - b->y[i],
                        z = s.within.z - b->z[i];
            const float gap = sqrt(x * x + y * y + z * z) + (offset - b->radius[i]);
            least[i] = min(least[i], (int)BITS_OF_FLOAT(gap));
            keys[i] = min(keys[i], key_of(gap, block * BLOCK_BALLS + i));
        }
    }
    BARRIER();
    const float gap = FLOAT_FROM_BITS(least_key(least));
    s.clearance = (int)node->count == s.block_count ? gap - offset : NO_ASCENT;
    s.nearest = atom_of(f, &s, least_key(keys));
    return s;
}

FUNCTION float room_along(float inward, float half_size, float way) {
    return (half_size + (way < 0.0f ? -inward : inward)) / max(fabs(way), 1e-6f);
}

/* How far a point can go along a unit vector before some atom's tangent plane sinks under a line
 * that begins at `base` and has this slope. An atom is never nearer than its tangent plane says.
 * `limiting` gets that atom, even if the way is cut short by the leaf's box. */
FUNCTION float free_way(const field *f, LOCAL_POINTER lane_minima *room, const station *s,
                        triple way, float base, float slope, float4 *limiting) {
    LOCAL_POINTER int *keys = room->keys;
    BARRIER();
    COLUMN_LOOP
    FOR_ITEMS(i, BLOCK_BALLS) keys[i] = 0x7fffffff;
    for (int block = 0; block < s->block_count; block++) {
        GLOBAL const ball_block *b = f->atoms + s->leaf->first_block + block;
        COLUMN_LOOP
        FOR_ITEMS(i, BLOCK_BALLS) {
            const float x = s->within.x - b->x[i], y = s->within.y - b->y[i],
                        z = s->within.z - b->z[i], distance = sqrt(x * x + y * y + z * z);
            const float spare = distance - b->radius[i] - base,
                        closing = slope * distance - (x * way.x + y * way.y + z * way.z);
            const float length =
                (spare > 0.0f ? spare : 0.0f) * distance / (closing > 1e-7f ? closing : 1e-7f);
            keys[i] =
                min(keys[i], key_of(closing > 1e-7f ? length : NOWHERE, block * BLOCK_BALLS + i));
        }
    }
    BARRIER();
    const int key = least_key(keys);
    *limiting = atom_of(f, s, key);
    const triple inward = triple_sub(s->leaf->centre, s->within), size = s->leaf->half_size;
    const float margin = f->layout.margin;
    return min(
        min(FLOAT_FROM_BITS(key & -ASCENT_ROWS), room_along(inward.x, size.x + margin, way.x)),
        min(room_along(inward.y, size.y + margin, way.y),
            room_along(inward.z, size.z + margin, way.z)));
}

/* Three atoms, from which an edge's points are equally far. */
typedef struct {
    float4 a, b, c;
} edge_atoms;

/* The ball that touches an edge's atoms and a fourth, nearest to a point. `weights` are those of
 * its centre among the edge's atoms; that of the fourth is the rest. Its radius is NO_ASCENT if
 * there is none. The centre is linear in its distance to the first atom, which leaves a quadratic.
 */
FUNCTION float4 touch_four(edge_atoms e, float4 d, triple *weights) {
    const triple first = centre_of(e.a), u = triple_sub(centre_of(e.b), first),
                 v = triple_sub(centre_of(e.c), first), w = triple_sub(centre_of(d), first);
    const triple vw = triple_cross(v, w), wu = triple_cross(w, u), uv = triple_cross(u, v);
    const float du = e.b.w - e.a.w, dv = e.c.w - e.a.w, dw = d.w - e.a.w,
                volume = triple_dot(u, vw);
    if (fabs(volume) < 1e-3f || !(triple_square(w) < 1e6f)) return ball_at(first, NO_ASCENT);
    const float scale = 1.0f / volume;
    const triple fixed =
        triple_scale(triple_step(triple_step(triple_scale(vw, triple_square(u) - du * du), wu,
                                             triple_square(v) - dv * dv),
                                 uv, triple_square(w) - dw * dw),
                     0.5f * scale);
    const triple moving =
        triple_scale(triple_step(triple_step(triple_scale(vw, du), wu, dv), uv, dw), scale);
    const float square = triple_square(fixed),
                spread = square - triple_square(triple_cross(fixed, moving));
    const float divisor = triple_dot(fixed, moving) + sqrt(max(spread, 0.0f));
    if (!(spread > 0.0f && divisor > 1e-3f)) return ball_at(first, NO_ASCENT);
    const triple centre = triple_step(fixed, moving, -square / divisor);
    const float of_b = triple_dot(centre, vw) * scale, of_c = triple_dot(centre, wu) * scale;
    *weights = triple_of(1.0f - (of_b + of_c + triple_dot(centre, uv) * scale), of_b, of_c);
    return ball_at(triple_add(first, centre), square / divisor - e.a.w);
}

/* Whether the clearance stays above `level` on the straight line between two stations. */
FUNCTION int is_in_sight(const field *f, const station *a, const station *b, float level) {
    const float ends = min(a->clearance, b->clearance) + f->layout.smallest_radius,
                needed = level + f->layout.smallest_radius;
    return needed > 0.0f && ends > 0.0f &&
           ends * ends - 0.25f * triple_square(triple_sub(a->point, b->point)) > needed * needed;
}

/* Looks for the vertex at which an edge ends, beginning with a guess at its fourth atom. An atom
 * that lies in the ball of those four comes before it along the edge, and takes its place. */
FUNCTION int find_vertex(const field *f, LOCAL_POINTER lane_minima *room, edge_atoms e, triple from,
                         float4 *fourth, station *vertex, triple *weights) {
    for (int exchanges = 0; exchanges < MAX_EXCHANGES; exchanges++) {
        const float4 ball = touch_four(e, *fourth, weights);
        if (ball.w == NO_ASCENT ||
            triple_square(triple_sub(centre_of(ball), from)) > LONGEST_EDGE * LONGEST_EDGE)
            break;
        *vertex = station_at(f, room, centre_of(ball));
        if (vertex->clearance > ball.w - 16.0f * f->layout.rounding) return 1;
        *fourth = vertex->nearest;
    }
    return 0;
}

/* The unit vector along which the distances to three atoms rise alike, and their slope. */
FUNCTION triple way_up(edge_atoms e, triple point, float *slope) {
    const triple a = triple_unit(triple_sub(point, centre_of(e.a))),
                 b = triple_unit(triple_sub(point, centre_of(e.b))),
                 c = triple_unit(triple_sub(point, centre_of(e.c)));
    const triple way = triple_unit(triple_cross(triple_sub(b, a), triple_sub(c, a)));
    const float rate = triple_dot(way, a);
    *slope = fabs(rate);
    return rate < 0.0f ? triple_scale(way, -1.0f) : way;
}

/* From a point beside the window of these atoms, whose radius is `level`, and away from it along
 * `way`. */
FUNCTION ascent_end ascend(const field *f, LOCAL_POINTER lane_minima *room, edge_atoms e,
                           triple start, float level, triple way) {
    const float rounding = f->layout.rounding, gain = 16.0f * rounding;
    ascent_end end = {start, NO_ASCENT};
    station here = station_at(f, room, start), next;
    if (here.clearance < level - 8.0f * rounding) return end;
    float slope = 0.0f;
    for (int moves = 0; moves < MAX_MOVES; moves++) {
        /* The edge's own atoms must not limit the way, though they may have drifted apart. */
        float4 fourth;
        const float length =
            free_way(f, room, &here, way, here.clearance - 2.0f * rounding, 0.9f * slope, &fourth);
        triple weights = triple_of(0.0f, 0.0f, 0.0f);
        station vertex = here;
        const int has_vertex = find_vertex(f, room, e, here.point, &fourth, &vertex, &weights) &&
                               vertex.clearance > here.clearance + gain;
        int arrives = has_vertex && is_in_sight(f, &here, &vertex, level + gain);
        if (!arrives) {
            const float onward =
                has_vertex ? triple_dot(triple_sub(vertex.point, here.point), way) : length;
            if (!(onward > 0.0f)) break;
            next = station_at(f, room, triple_step(here.point, way, min(length, onward)));
            if (next.clearance < here.clearance + gain) break;
            here = next;
            arrives = has_vertex && is_in_sight(f, &here, &vertex, level + gain);
        }
        if (arrives) here = vertex;
        end.centre = here.point;
        end.radius = here.clearance - gain;
        if (arrives) {
            /* The clearance rises further only away from an atom whose weight is negative. */
            const float least = min(weights.x, min(weights.y, weights.z));
            if (least > -1e-4f) break;
            if (weights.x == least)
                e.a = fourth;
            else if (weights.y == least)
                e.b = fourth;
            else
                e.c = fourth;
        }
        way = way_up(e, here.point, &slope);
    }
    return end;
}

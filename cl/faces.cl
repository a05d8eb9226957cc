/* Lists the neighbours with which a ball may have a face in the power diagram.
 *
 * Each neighbour cuts a cap off the ball, along a plane. Most planes have no face, since others cut
 * off all of their discs. A plane is dropped only on a proof of that, which holds by a margin that
 * rounding cannot upset. The host then cuts the few faces that are left, in double precision. */

#define MAX_PLANES 192
#define PLANE_ROOM (MAX_PLANES + 16)
#define BLOCKS_AT_ONCE 128
#define CUTTING_ROUNDS 4
#define AIM_INSIDE 0.01f /* Å; a search that aims inside the planes ends in fewer rounds */
#define SECTORS 16

/* The ball's cell has the points x with normal · x <= height for each plane, seen from its centre.
 * A plane's verdict is DROPPED, KEPT or MARKED. */
typedef struct {
    float x[PLANE_ROOM], y[PLANE_ROOM], z[PLANE_ROOM], height[PLANE_ROOM], verdict[PLANE_ROOM];
    float shrunk_radius[PLANE_ROOM];
    uint row[PLANE_ROOM];
    int count, marked, is_too_near;
} plane_list;

#define DROPPED 0.0f
#define KEPT 1.0f
#define MARKED 2.0f

#define FOR_VECTORS(i, count) for (int i = ITEM_INDEX * LANES; i < (count); i += GROUP_SIZE * LANES)

typedef struct {
    lanes x, y, z, height;
} planes;

FUNCTION planes planes_at(LOCAL_POINTER const plane_list *list, int i) {
    const planes at = {lanes_load(list->x + i), lanes_load(list->y + i), lanes_load(list->z + i),
                       lanes_load(list->height + i)};
    return at;
}

FUNCTION lanes along_normal(LOCAL_POINTER const plane_list *list, int k, planes of) {
    return of.x * list->x[k] + of.y * list->y[k] + of.z * list->z[k];
}

FUNCTION lanes normals_dot(planes a, planes b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
FUNCTION lanes lanes_positive(lanes v) { return lanes_max(v, lanes_of(0.0f)); }
FUNCTION lanes lanes_size(lanes v) { return lanes_max(v, -v); }

/* Of the circle in which a plane cuts a sphere, or 0. */
FUNCTION lanes circle_radius(float sphere, lanes height) {
    return lanes_root(lanes_positive(sphere * sphere - height * height));
}

FUNCTION lanes widest_circle(float sphere, lanes height, float margin) {
    return circle_radius(sphere + margin, lanes_positive(lanes_size(height) - margin));
}

/* Moves the planes that are not dropped to the front, and counts the marked ones. */
FUNCTION void close_up(LOCAL_POINTER plane_list *list, int may_drop) {
    BARRIER();
    if (ITEM_INDEX == 0) {
        int kept = 0, marked = 0;
        const int count = list->count;
        for (int i = 0; i < count; i++) marked += list->verdict[i] == MARKED;
        for (int i = 0; i < count && (may_drop || marked); i++) {
            list->x[kept] = list->x[i];
            list->y[kept] = list->y[i];
            list->z[kept] = list->z[i];
            list->height[kept] = list->height[i];
            list->row[kept] = list->row[i];
            kept += list->verdict[i] != DROPPED;
        }
        if (may_drop || marked) list->count = kept;
        list->marked = marked;
    }
    BARRIER();
}

/* Turns the balls from `first` on, which are listed with their radii as heights, into planes. One
 * that cuts off all of the ball is marked. */
FUNCTION void make_planes(LOCAL_POINTER plane_list *list, int first, float radius, float margin) {
    FOR_VECTORS(i, list->count - first) {
        const planes ball = planes_at(list, first + i);
        const lanes square = normals_dot(ball, ball) + 1e-12f, inverse = 1.0f / lanes_root(square);
        lanes_store(ball.x * inverse, list->x + first + i);
        lanes_store(ball.y * inverse, list->y + first + i);
        lanes_store(ball.z * inverse, list->z + first + i);
        lanes_store((square + (radius - ball.height) * (radius + ball.height)) * inverse * 0.5f,
                    list->height + first + i);
    }
    BARRIER();
    FOR_VECTORS(i, list->count) {
        lanes_store(circle_radius(radius, lanes_load(list->height + i) + margin),
                    list->shrunk_radius + i);
    }
    BARRIER();
}

/* Drops the caps that lie within another, and marks those that cover the whole ball. */
FUNCTION void drop_inner_caps(LOCAL_POINTER plane_list *list, float radius, float margin) {
    const float square = radius * radius;
    const int count = list->count;
    FOR_VECTORS(i, count) {
        planes cap = planes_at(list, i);
        const lanes grown = cap.height - margin, circle = circle_radius(radius, grown);
        lanes inside = lanes_of(-1.0f);
        for (int k = 0; k < count; k++) {
            const float shrunk = list->height[k] + margin;
            const lanes spare = along_normal(list, k, cap) * square -
                                (grown * shrunk + circle * list->shrunk_radius[k]);
            inside = lanes_max(inside, lanes_min(spare, grown - shrunk));
        }
        const lanes verdict = lanes_if_below(lanes_max(inside - 2e-6f * square, grown - radius),
                                             0.0f, lanes_of(KEPT), lanes_of(DROPPED));
        lanes_store(lanes_if_below(cap.height, -radius - margin, lanes_of(MARKED), verdict),
                    list->verdict + i);
    }
}

/* The plane that cuts each point off most. Returns the point's distance inside it. */
FUNCTION lanes worst_planes(LOCAL_POINTER const plane_list *list, planes point, planes *worst) {
    lanes least = lanes_of(NOWHERE);
    const int count = list->count;
    for (int k = 0; k < count; k++) {
        const lanes slack = list->height[k] - along_normal(list, k, point), gain = slack - least;
        worst->x = lanes_if_below(gain, 0.0f, lanes_of(list->x[k]), worst->x);
        worst->y = lanes_if_below(gain, 0.0f, lanes_of(list->y[k]), worst->y);
        worst->z = lanes_if_below(gain, 0.0f, lanes_of(list->z[k]), worst->z);
        least = lanes_min(least, slack);
    }
    worst->height = least + normals_dot(*worst, point);
    return least;
}

/* Haugazeau's cutting-plane method approaches the point of each face that is nearest to the centre
 * of its circle. It keeps one line, a weighted mean of those in which other planes cross the disc.
 * The face lies inside that line, so a disc that lies outside it is dropped. A plane is marked if a
 * point of its face is found. */
FUNCTION void drop_faceless(LOCAL_POINTER plane_list *list, float radius, float margin) {
    FOR_VECTORS(i, list->count) {
        const planes own = planes_at(list, i);
        const lanes zero = lanes_of(0.0f), disc = widest_circle(radius, own.height, 4.0f * margin);
        planes line = {zero, zero, zero, zero};
        lanes verdict = lanes_of(KEPT), square = zero;
        for (int round = 0; round < CUTTING_ROUNDS; round++) {
            const lanes reach = lanes_min(line.height, zero) / (square + 1e-12f);
            const planes point = {own.x * own.height + line.x * reach,
                                  own.y * own.height + line.y * reach,
                                  own.z * own.height + line.z * reach, zero};
            planes cut = own;
            const lanes slack = worst_planes(list, point, &cut), cosine = normals_dot(cut, own);
            verdict = lanes_if_below(
                lanes_max(-slack - margin, normals_dot(point, point) - radius * radius), 0.0f,
                lanes_of(MARKED), verdict);
            const planes next = {cut.x - own.x * cosine, cut.y - own.y * cosine,
                                 cut.z - own.z * cosine,
                                 cut.height - AIM_INSIDE - own.height * cosine};
            /* The weights are the multipliers of the nearest point that is inside both lines. */
            const lanes both = normals_dot(line, next);
            const lanes of_line =
                lanes_positive(next.height * both - line.height * normals_dot(next, next));
            const lanes of_next =
                lanes_positive(line.height * both - next.height * square) + 1e-12f;
            const lanes share = of_next / (of_line + of_next);
            line.x += (next.x - line.x) * share;
            line.y += (next.y - line.y) * share;
            line.z += (next.z - line.z) * share;
            line.height += (next.height - line.height) * share;
            square = normals_dot(line, line);
            verdict = lanes_if_below(line.height + disc * lanes_root(square),
                                     -AIM_INSIDE - 8.0f * margin, lanes_of(DROPPED), verdict);
        }
        lanes_store(verdict, list->verdict + i);
    }
}

/* Marks the planes of whose circle some sector is not within any one other cap. */
FUNCTION void mark_exposed(LOCAL_POINTER plane_list *list, float radius, float margin) {
    const float cosines[SECTORS / 4 + 1] = {1.0f, 0.92387953f, 0.70710678f, 0.38268343f, 0.0f};
    const int count = list->count;
    FOR_VECTORS(i, count) {
        const planes own = planes_at(list, i);
        const lanes zero = lanes_of(0.0f), circle = widest_circle(radius, own.height, margin);
        const lanes doubt = circle -
                            circle_radius(radius - margin, lanes_size(own.height) + margin) +
                            4.0f * margin;
        /* Two axes in the plane (Duff et al., J. Comput. Graph. Tech. 6, 1, 2017). */
        const lanes sign = lanes_if_below(own.z, 0.0f, lanes_of(-1.0f), lanes_of(1.0f)),
                    scale = -1.0f / (sign + own.z), mixed = own.x * own.y * scale;
        const planes first = {1.0f + sign * own.x * own.x * scale, sign * mixed, -sign * own.x,
                              zero},
                     second = {mixed, sign + own.y * own.y * scale, -own.y, zero};
        lanes covered[SECTORS];
        UNROLL
        for (int s = 0; s < SECTORS; s++) covered[s] = lanes_of(-1.0f);
        for (int k = 0; k < count; k++) {
            const lanes a = along_normal(list, k, first) * circle,
                        b = along_normal(list, k, second) * circle;
            /* With the second bound, what a cap leaves bare cannot hide within one sector. */
            const lanes limit =
                lanes_max(list->height[k] + doubt - along_normal(list, k, own) * own.height,
                          -0.98f * lanes_root(a * a + b * b));
            lanes before = a;
            UNROLL
            for (int s = 1; s <= SECTORS / 2; s++) {
                const int from_axis = s <= SECTORS / 4 ? s : SECTORS / 2 - s;
                const lanes at = (s <= SECTORS / 4 ? a : -a) * cosines[from_axis] +
                                 b * cosines[SECTORS / 4 - from_axis];
                covered[s - 1] = lanes_max(covered[s - 1], lanes_min(before, at) - limit);
                covered[s - 1 + SECTORS / 2] =
                    lanes_max(covered[s - 1 + SECTORS / 2], -lanes_max(before, at) - limit);
                before = at;
            }
        }
        UNROLL
        for (int s = 1; s < SECTORS; s++) covered[0] = lanes_min(covered[0], covered[s]);
        lanes_store(lanes_if_below(-covered[0], 0.0f, lanes_of(KEPT), lanes_of(MARKED)),
                    list->verdict + i);
    }
}

/* A bit for each ball of a block that may meet this one. */
FUNCTION uint balls_that_meet(GLOBAL const neighbour_block *block, triple centre, float reach) {
    lanes overlap[BLOCK_NEIGHBOURS / LANES];
    UNROLL
    for (int i = 0; i < BLOCK_NEIGHBOURS; i += LANES) {
        const lanes x = lanes_load(block->x + i) - centre.x,
                    y = lanes_load(block->y + i) - centre.y,
                    z = lanes_load(block->z + i) - centre.z,
                    sum = lanes_load(block->radius + i) + reach;
        overlap[i / LANES] = sum * sum - (x * x + y * y + z * z);
    }
    return bits_above(overlap, 0.0f);
}

/* Lists balls from the row `*next` on, until the list is full or the blocks at hand are done. */
FUNCTION void take_balls(LOCAL_POINTER plane_list *list, GLOBAL const neighbour_block *blocks,
                         LOCAL_POINTER const uint *meeting, face_search search, triple centre,
                         LOCAL_POINTER uint *next) {
    const uint first = *next / BLOCK_NEIGHBOURS,
               end = min(search.block_count, first + BLOCKS_AT_ONCE);
    int count = list->count;
    uint wanted = ~0u << *next % BLOCK_NEIGHBOURS;
    *next = end * BLOCK_NEIGHBOURS;
    for (uint block = first; block < end && count < MAX_PLANES; block++, wanted = ~0u) {
        GLOBAL const neighbour_block *b = blocks + block;
        for (uint bits = meeting[block - first] & wanted; bits && count < MAX_PLANES;
             bits &= bits - 1) {
            const uint i = (uint)LOWEST_BIT(bits), row = block * BLOCK_NEIGHBOURS + i;
            if (row == search.row) continue;
            const triple way = triple_sub(triple_of(b->x[i], b->y[i], b->z[i]), centre);
            list->is_too_near |= triple_square(way) < NEAREST_NEIGHBOUR * NEAREST_NEIGHBOUR;
            list->x[count] = way.x;
            list->y[count] = way.y;
            list->z[count] = way.z;
            list->height[count] = b->radius[i];
            list->row[count++] = row;
            if (count == MAX_PLANES) *next = row + 1;
        }
    }
    list->count = count;
    /* Whole vectors are read. */
    for (int i = count; i < count + LANES - 1; i++)
        list->x[i] = list->y[i] = list->z[i] = list->height[i] = 1.0f;
}

/* A group lists the faces of one atom. */
KERNEL list_faces(int first_group, GLOBAL const face_search *restrict searches,
                  GLOBAL const neighbour_block *restrict all_blocks,
                  GLOBAL face_list *restrict faces) {
    LOCAL plane_list list;
    LOCAL uint meeting[BLOCKS_AT_ONCE], next;
    const face_search search = searches[GROUP_INDEX];
    GLOBAL const neighbour_block *blocks = all_blocks + search.first_block,
                                 *own = blocks + search.row / BLOCK_NEIGHBOURS;
    const uint lane = search.row % BLOCK_NEIGHBOURS;
    const triple centre = triple_of(own->x[lane], own->y[lane], own->z[lane]);
    const float radius = own->radius[lane], margin = search.margin;
    if (ITEM_INDEX == 0) next = list.count = list.is_too_near = 0;
    BARRIER();
    int is_buried = 0, is_last;
    do {
        const uint first_block = next / BLOCK_NEIGHBOURS;
        const int first_new = list.count;
        FOR_ITEMS(i, (int)min(search.block_count - first_block, (uint)BLOCKS_AT_ONCE))
            meeting[i] = balls_that_meet(blocks + first_block + i, centre, radius + margin);
        BARRIER();
        if (ITEM_INDEX == 0) take_balls(&list, blocks, meeting, search, centre, &next);
        BARRIER();
        make_planes(&list, first_new, radius, margin);
        drop_inner_caps(&list, radius, margin);
        close_up(&list, 1);
        is_buried = list.marked;
        /* Where the cell is empty, planes may have no face only for each other's sake. So they are
         * dropped only once some point is known to lie in the cell. */
        int holds_centre = 1, has_face = 0;
        for (int i = 0; i < list.count; i++) holds_centre &= list.height[i] > 0.0f;
        drop_faceless(&list, radius, margin);
        BARRIER();
        for (int i = 0; i < list.count; i++) has_face |= list.verdict[i] != DROPPED;
        is_buried |= list.count && !has_face;
        close_up(&list, holds_centre);
        is_last = next >= search.block_count * BLOCK_NEIGHBOURS;
    } while (!is_last && !is_buried && list.count < MAX_PLANES / 2);
    mark_exposed(&list, radius, margin);
    BARRIER();
    GLOBAL face_list *out = faces + GROUP_INDEX;
    FOR_ITEMS(i, min(list.count, MAX_FACES))
        out->rows[i] = list.row[i] | (list.verdict[i] == MARKED ? FACE_MAY_BE_EXPOSED : 0);
    if (ITEM_INDEX == 0)
        out->count = list.is_too_near                     ? FACES_UNKNOWN
                     : is_buried                          ? BALL_IS_BURIED
                     : is_last && list.count <= MAX_FACES ? (uint)list.count
                                                          : FACES_UNKNOWN;
}

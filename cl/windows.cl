/* Lists the triples of atoms that may hold a window, and ascends from both sides of each.
 *
 * Every test has a margin for the rounding of single precision, so no window is missed. The host
 * decides in double precision which of the triples are windows. */

typedef struct {
    triple centre, normal;
    float radius;
    float error; /* bounds that of the centre and the radius */
    int may_be_window;
} touching_ball;

/* The ball that touches three atoms and has its centre in their plane. It may be a window if that
 * centre may lie in their triangle. */
FUNCTION touching_ball touch_three(float4 a, float4 b, float4 c, float rounding) {
    const triple u = triple_sub(centre_of(b), centre_of(a)),
                 v = triple_sub(centre_of(c), centre_of(a));
    const float du = b.w - a.w, dv = c.w - a.w;
    const float ab = sqrt(triple_square(u) + 1e-12f), ac = sqrt(triple_square(v)),
                bc = sqrt(triple_square(triple_sub(v, u)));
    /* In the plane, the atoms are at (0, 0), (ab, 0) and (cx, cy). */
    const triple along = triple_scale(u, 1.0f / ab);
    const float cx = triple_dot(v, along);
    const triple rest = triple_step(v, along, -cx);
    const float cy = sqrt(triple_square(rest) + 1e-12f);
    const triple across = triple_scale(rest, 1.0f / cy);

    /* The centre is linear in its distance to the first atom, which leaves a quadratic for that. */
    const float x0 = 0.5f * (ab - du) * (ab + du) / ab, x1 = du / ab;
    const float y0 = (0.5f * (ac - dv) * (ac + dv) - cx * x0) / cy, y1 = (dv - cx * x1) / cy;
    const float constant_term = x0 * x0 + y0 * y0, linear = x0 * x1 + y0 * y1,
                skew = x0 * y1 - x1 * y0;
    const float distance = constant_term / (linear + sqrt(max(constant_term - skew * skew, 0.0f)));
    const float x = x0 - distance * x1, y = y0 - distance * y1;

    /* Errors grow as the triangle gets flat, and as one ball comes near to holding another. A flat
     * triangle can have a window only in that second case, since two of its atoms are in line. */
    const float longest = max(ab, max(ac, bc)), altitude = cy * ab / longest;
    const float apart = min(min(ab - fabs(du), ac - fabs(dv)), bc - fabs(dv - du));
    const float error =
        16.0f * (rounding + 1e-7f * longest) * (1.0f + longest / max(min(altitude, apart), 1e-12f));
    const float slack = error + 2e-4f * longest;
    const int is_outside =
        y < -slack || x * cy - y * cx < -slack * ac || (ab - x) * cy + y * (cx - ab) < -slack * bc;
    const int is_too_flat = apart > 4.0f * altitude + 1e-3f * longest + 8.0f * rounding;
    const touching_ball ball = {triple_step(triple_step(centre_of(a), along, x), across, y),
                                triple_cross(along, across), distance - a.w, error,
                                !is_outside && !is_too_flat};
    return ball;
}

/* Whether a point is more than a distance outside a triangle's edge, as seen along its normal. */
FUNCTION int is_beyond(triple edge, triple to_point, triple normal, float square_distance) {
    const triple inward = triple_cross(normal, edge);
    const float within = triple_dot(inward, to_point);
    return within < 0.0f && within * within > square_distance * triple_square(inward);
}

/* A test without quotients or roots, which most triples fail. */
FUNCTION int triangle_meets_box(float4 a, float4 b, float4 c, const leaf_box *box, float rounding) {
    const triple u = triple_sub(centre_of(b), centre_of(a)),
                 v = triple_sub(centre_of(c), centre_of(a)), normal = triple_cross(u, v),
                 w = triple_sub(box->centre, centre_of(a));
    const float reach = fabs(normal.x) * box->half_size.x + fabs(normal.y) * box->half_size.y +
                        fabs(normal.z) * box->half_size.z;
    const float size = triple_square(u) + triple_square(v) + 1.0f;
    if (fabs(triple_dot(normal, w)) > reach + 16.0f * rounding * size) return 0;
    /* The normal of a flat triangle may point anywhere. */
    if (triple_square(normal) < 1e-4f * size * size) return 1;
    const float square = 1.1f * triple_square(box->half_size) + 1e-4f * size;
    return !(is_beyond(u, w, normal, square) |
             is_beyond(triple_scale(v, -1.0f), w, normal, square) |
             is_beyond(triple_sub(v, u), triple_sub(w, u), normal, square));
}

FUNCTION int may_be_window(LOCAL_POINTER const float4 *atoms, int count, int first, int second,
                           int third, const leaf_box *box, float rounding) {
    const touching_ball ball = touch_three(atoms[first], atoms[second], atoms[third], rounding);
    const triple away = triple_sub(ball.centre, box->centre);
    if (!ball.may_be_window || fabs(away.x) > box->half_size.x + ball.error ||
        fabs(away.y) > box->half_size.y + ball.error ||
        fabs(away.z) > box->half_size.z + ball.error)
        return 0;
    const float surely = ball.radius - 2.0f * ball.error - 2e-5f;
    for (int i = 0; i < count; i++) {
        const float reach = atoms[i].w + surely;
        if (triple_square(triple_sub(ball.centre, centre_of(atoms[i]))) < reach * fabs(reach))
            return 0;
    }
    return 1;
}

/* The report has a leaf_windows for each leaf, and then room for `capacity` candidates. These are
 * counted in a word of the field's buffer, `counters`, which saves a command to zero it. */
FUNCTION GLOBAL leaf_windows *leaves_in(GLOBAL uint *report) {
    return (GLOBAL leaf_windows *)report;
}
FUNCTION GLOBAL window_candidate *candidates_in(GLOBAL uint *report, const field *f) {
    return (GLOBAL window_candidate *)(leaves_in(report) + f->layout.leaf_count);
}

/* How many triples there are of the atoms before this one. */
FUNCTION int triples_before(int atom) { return atom * (atom - 1) * (atom - 2) / 6; }

/* An atom as it is seen from a box's centre. */
typedef struct {
    triple slope;
    float gap, bend;
} tangent_plane;

/* Over the box, the distance to an atom lies between its tangent plane and that raised by `bend`.
 */
FUNCTION tangent_plane tangent_plane_of(float4 atom, const leaf_box *box) {
    const triple away = triple_sub(box->centre, centre_of(atom));
    const float distance = sqrt(triple_square(away) + 1e-12f);
    const tangent_plane plane = {triple_scale(away, 1.0f / distance), distance - atom.w,
                                 0.5f * triple_square(box->half_size) / distance};
    return plane;
}

/* Whether one atom is farther than another all over the box, by a margin. */
FUNCTION int is_hidden(tangent_plane atom, tangent_plane other, const leaf_box *box, float margin) {
    const triple apart = triple_sub(atom.slope, other.slope);
    return atom.gap - other.gap > other.bend + margin + fabs(apart.x) * box->half_size.x +
                                      fabs(apart.y) * box->half_size.y +
                                      fabs(apart.z) * box->half_size.z;
}

/* Those of a leaf's atoms that no other hides, with their rows in its list. */
typedef struct {
    float4 atoms[MAX_LEAF_ATOMS];
    uint rows[MAX_LEAF_ATOMS], count; /* which goes on counting past their room */
    tangent_plane planes[MAX_LISTED_ATOMS];
    uint is_kept[MAX_LISTED_ATOMS];
} leaf_atoms;

/* The tree has held the atoms against only the nearest. To hold each against all costs little
 * beside the triples that it saves. */
FUNCTION void cull_leaf(const field *f, const leaf_box *box, int listed,
                        LOCAL_POINTER leaf_atoms *near) {
    GLOBAL const ball_block *blocks = f->atoms + box->first_block;
    const float margin = 1e-4f + 32.0f * f->layout.rounding;
    FOR_ITEMS(i, listed) near->planes[i] = tangent_plane_of(ball_in(blocks, i), box);
    if (ITEM_INDEX == 0) near->count = 0;
    BARRIER();
    FOR_ITEMS(i, listed) {
        int hidden = 0;
        for (int k = 0; k < listed; k++)
            hidden |= is_hidden(near->planes[i], near->planes[k], box, margin);
        near->is_kept[i] = !hidden;
    }
    BARRIER();
    FOR_ITEMS(i, listed) {
        uint place = 0;
        for (int k = 0; k < i; k++) place += near->is_kept[k];
        if (i + 1 == listed) near->count = place + near->is_kept[i];
        if (!near->is_kept[i] || place >= MAX_LEAF_ATOMS) continue;
        near->atoms[place] = ball_in(blocks, i);
        near->rows[place] = (uint)i;
    }
    BARRIER();
}

/* A group tries the triples of one leaf. */
KERNEL list_windows(int first_group, FIELD_PARAMETERS, uint capacity, GLOBAL uint *counters,
                    GLOBAL uint *report) {
    LOCAL leaf_atoms kept;
    LOCAL uint triples[MAX_LEAF_TRIPLES], found, first_found;
    const field f = THE_FIELD;
    const leaf_box box = leaf_boxes(&f)[GROUP_INDEX];
    if (ITEM_INDEX == 0) found = 0;
    cull_leaf(&f, &box, box.atom_count <= MAX_LISTED_ATOMS ? (int)box.atom_count : 0, &kept);
    LOCAL_POINTER const float4 *near = kept.atoms;
    const int n = kept.count <= MAX_LEAF_ATOMS ? (int)kept.count : 0;
    /* Each item takes every so manyth triple, so that all have as many. */
    for (int number = ITEM_INDEX, third = 2; number < triples_before(n);) {
        /* The items first each find one that passes the quick test, and then go on together. */
        int first, second, meets;
        do {
            while (number >= triples_before(third + 1)) third++;
            const int rest = number - triples_before(third);
            second = (int)(0.5f + sqrt(2.0f * (float)rest + 1.25f));
            first = rest - second * (second - 1) / 2;
            meets =
                triangle_meets_box(near[first], near[second], near[third], &box, layout.rounding);
            number += GROUP_SIZE;
        } while (!meets && number < triples_before(n));
        if (!meets || !may_be_window(near, n, first, second, third, &box, layout.rounding))
            continue;
        const uint slot = local_add(&found, 1u);
        if (slot < MAX_LEAF_TRIPLES)
            triples[slot] = TRIPLE_OF(kept.rows[first], kept.rows[second], kept.rows[third]);
    }
    BARRIER();
    const uint count = found <= MAX_LEAF_TRIPLES ? found : 0;
    if (ITEM_INDEX == 0) {
        first_found = count ? atomic_add(counters + layout.spare_word, count) : 0;
        const int is_whole = n && count == found && first_found + count <= capacity;
        const leaf_windows listed = {first_found, is_whole ? count : LEFT_TO_HOST};
        leaves_in(report)[GROUP_INDEX] = listed;
    }
    BARRIER();
    FOR_ITEMS(i, (int)count) {
        if (first_found + i >= capacity) continue;
        candidates_in(report, &f)[first_found + i].leaf = GROUP_INDEX;
        candidates_in(report, &f)[first_found + i].atoms = triples[i];
    }
}

/* `side` is 0 or 1. */
FUNCTION ascent_end ascend_from_window(const field *f, LOCAL_POINTER lane_minima *room, uint leaf,
                                       uint atoms, int side) {
    GLOBAL const ball_block *blocks = f->atoms + leaf_boxes(f)[leaf].first_block;
    const float rounding = f->layout.rounding;
    const float4 a = ball_in(blocks, ROW_IN(atoms, 0)), b = ball_in(blocks, ROW_IN(atoms, 1)),
                 c = ball_in(blocks, ROW_IN(atoms, 2));
    const touching_ball ball = touch_three(a, b, c, rounding);
    const float to_a = gap_to(a, ball.centre), to_b = gap_to(b, ball.centre),
                to_c = gap_to(c, ball.centre);
    const triple way = triple_scale(ball.normal, side ? 1.0f : -1.0f);
    const ascent_end none = {ball.centre, NO_ASCENT};
    /* The centre's error may be large, as long as it is one that leaves the distances equal. */
    if (!(fabs(to_b - to_a) + fabs(to_c - to_a) < 8.0f * rounding)) return none;
    const edge_atoms edge = {a, b, c};
    return ascend(f, room, edge, triple_step(ball.centre, way, SADDLE_OFFSET), to_a, way);
}

/* There are `groups` groups, which take the ascents in turn. */
KERNEL ascend_from_windows(int first_group, FIELD_PARAMETERS, uint capacity, uint groups,
                           GLOBAL const uint *counters, GLOBAL uint *report) {
    const field f = THE_FIELD;
    LOCAL lane_minima room;
    const uint count = 2 * min(counters[layout.spare_word], capacity);
    for (uint ascent = (uint)GROUP_INDEX; ascent < count; ascent += groups) {
        GLOBAL window_candidate *window = candidates_in(report, &f) + ascent / 2;
        const ascent_end end =
            ascend_from_window(&f, &room, window->leaf, window->atoms, ascent % 2);
        if (ITEM_INDEX == 0) window->ends[ascent % 2] = end;
    }
}

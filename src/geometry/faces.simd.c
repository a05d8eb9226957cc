#include "geometry/faces.h"

#include "base/lanes.h"

#define DEEPEST_CAPS 4
#define MANY_CAPS 64

/* The columns of a table of caps, as in vs_cap; and of lines, which keep a x + b y <= c. */
enum { AXIS, HEIGHT = 3, RADIUS, DISTANCE, ATOM, CAP_COLUMNS };
enum { A, B, C, SPARE, LINE_COLUMNS };

/* The squared radius, made a little different for each atom so that no two planes coincide. */
static double weight(const vs_cutter *cutter, uint32_t atom) {
    double radius = cutter->framework->atoms[atom].radius + cutter->probe;
    return radius * radius * (1 + 0x1p-62 * (uint32_t)(atom * 2654435769U));
}

static vs_cap cap_in(vs_table caps, size_t row) {
    return (vs_cap){vs_table_vec(caps, AXIS, row), vs_column(caps, HEIGHT)[row],
                    vs_column(caps, RADIUS)[row], vs_column(caps, DISTANCE)[row],
                    (uint32_t)vs_column(caps, ATOM)[row]};
}

/* Pads with planes that cut nothing. */
static void pad(vs_table caps) {
    for (int column = 0; column < CAP_COLUMNS; column++)
        lanes_store(vs_column(caps, column) + caps.count, lanes_of(column == HEIGHT ? 1e30 : 0));
}

/* False if another ball holds this one whole. */
static bool list_caps(vs_cutter *cutter, uint32_t atom, double own) {
    vec3 centre = cutter->framework->atoms[atom].centre;
    vs_table caps = {cutter->caps.at, 0, cutter->caps.stride};
    bool swallowed = false;
    for (const vs_image *other = cutter->near.at; other < cutter->near.at + cutter->near.count;
         other++) {
        vec3 toward = vec_sub(other->centre, centre);
        double square = vec_square(toward), lift = square + (own - weight(cutter, other->ball));
        bool itself = (other->ball == atom) & (square < 1e-6),
             cuts = lift * lift < 4 * square * own;
        vs_table_set_vec(caps, AXIS, caps.count, toward);
        vs_column(caps, HEIGHT)[caps.count] = lift;
        vs_column(caps, ATOM)[caps.count] = other->ball;
        caps.count += cuts & !itself;
        swallowed |= !cuts & (lift < 0);
    }
    pad(caps);
    for (size_t i = 0; i < caps.count; i += LANES) {
        lanes3 toward = lanes3_at(caps, AXIS, i);
        lanes distance = lanes_sqrt(lanes3_dot(toward, toward)), inverse = 1 / distance;
        lanes height = lanes_at(caps, HEIGHT, i) * inverse * 0.5;
        lanes3_store(caps, AXIS, i, lanes3_scale(toward, inverse));
        lanes_store(vs_column(caps, HEIGHT) + i, height);
        lanes_store(vs_column(caps, RADIUS) + i,
                    lanes_sqrt(lanes_max(own - height * height, lanes_of(0))));
        lanes_store(vs_column(caps, DISTANCE) + i, distance);
    }
    pad(cutter->caps = caps);
    return !swallowed;
}

static size_t deepest_cap(vs_table caps) {
    lanes least = lanes_of(INFINITY);
    for (size_t i = 0; i < caps.count; i += LANES)
        least = lanes_min(least, lanes_at(caps, HEIGHT, i));
    return lanes_find(vs_column(caps, HEIGHT), caps.count, lanes_least(least));
}

/* Keeps the caps that lie within none of the deepest few, with those first. */
static vs_table outer_caps(vs_table caps, vs_table kept, double ball_square) {
    for (kept.count = 0; caps.count && (kept.count < DEEPEST_CAPS || caps.count > MANY_CAPS);) {
        size_t deepest = deepest_cap(caps), left = 0;
        vs_cap deep = cap_in(caps, deepest);
        for (int column = 0; column < CAP_COLUMNS; column++)
            vs_column(kept, column)[kept.count] = vs_column(caps, column)[deepest];
        kept.count++;
        lanes3 axis = lanes3_of(vec_scale(deep.axis, ball_square));
        for (size_t i = 0; i < caps.count; i += LANES) {
            lanes touching =
                lanes_at(caps, HEIGHT, i) * deep.height + lanes_at(caps, RADIUS, i) * deep.radius;
            unsigned outer =
                lanes_below(lanes3_dot(axis, lanes3_at(caps, AXIS, i)), touching + 1e-12);
            outer &=
                lanes_before(i, caps.count) & ~((unsigned)(deepest - i < LANES) << deepest % LANES);
            left += lanes_copy_rows(caps, left, caps, i, CAP_COLUMNS, outer);
        }
        caps.count = left;
        pad(caps);
    }
    for (size_t i = 0; i < caps.count; i += LANES)
        kept.count +=
            lanes_copy_rows(kept, kept.count, caps, i, CAP_COLUMNS, lanes_before(i, caps.count));
    pad(kept);
    return kept;
}

/* Lists where the other caps' planes cross a face's disc. False if one cuts all of it away. */
static bool list_lines(vs_table caps, size_t own, const vs_face *f, vs_table *table) {
    vs_table lines = {table->at, 0, table->stride};
    unsigned shut = 0;
    for (size_t i = 0; i < caps.count; i += LANES) {
        lanes3 axis = lanes3_at(caps, AXIS, i);
        lanes a = lanes3_dot(axis, lanes3_of(f->x)), b = lanes3_dot(axis, lanes3_of(f->y));
        lanes c =
            lanes_at(caps, HEIGHT, i) - lanes3_dot(axis, lanes3_of(f->cap.axis)) * f->cap.height;
        unsigned others = ~((unsigned)(own - i < LANES) << own % LANES);
        unsigned crossing =
            lanes_below(c * c, (a * a + b * b) * (f->cap.radius * f->cap.radius)) & others;
        shut |= lanes_below(c, lanes_of(0)) & ~crossing & others;
        lanes_pack(vs_column(lines, A) + lines.count, a, crossing);
        lanes_pack(vs_column(lines, B) + lines.count, b, crossing);
        lanes_pack(vs_column(lines, C) + lines.count, c, crossing);
        lines.count += lanes_count(crossing);
    }
    for (int column = 0; column < SPARE; column++)
        lanes_store(vs_column(lines, column) + lines.count, lanes_of(0));
    *table = lines;
    return !shut;
}

/* The line that cuts a point off most, or lines.count if none does. */
static size_t worst_line(vs_table lines, vs_corner point) {
    lanes least = lanes_of(0);
    for (size_t i = 0; i < lines.count; i += LANES) {
        lanes spare = lanes_at(lines, C, i) -
                      (lanes_at(lines, A, i) * point.x + lanes_at(lines, B, i) * point.y);
        lanes_store(vs_column(lines, SPARE) + i, spare);
        least = lanes_min(least, spare);
    }
    double worst = lanes_least(least);
    return worst < 0 ? lanes_find(vs_column(lines, SPARE), lines.count, worst) : lines.count;
}

/* Most planes give no face. This shows it, as a rule, by closing in on the point of the polygon
 * that is nearest to the disc's centre, with the last three lines that cut a guess off. */
static bool misses_disc(vs_table lines, double radius) {
    vs_corner guess = {0, 0};
    vec3 held[3];
    for (int round = 0; round < 3; round++) {
        size_t row = worst_line(lines, guess);
        if (row == lines.count) return false;
        vec3 line = held[round] = vs_table_vec(lines, A, row);
        double inverse = 1 / (line.x * line.x + line.y * line.y), low = -INFINITY, high = INFINITY;
        vs_corner foot = {line.x * line.z * inverse, line.y * line.z * inverse};
        for (int i = 0; i < round; i++) {
            double rate = held[i].y * line.x - held[i].x * line.y;
            double along = (held[i].z - (held[i].x * foot.x + held[i].y * foot.y)) / rate;
            if (fabs(rate) < 1e-9) return false;
            low = rate < 0 && along > low ? along : low;
            high = rate > 0 && along < high ? along : high;
        }
        double along = VS_MAX(low, VS_MIN(high, 0));
        guess = (vs_corner){foot.x - along * line.y, foot.y + along * line.x};
        if (low > high + 1e-6 ||
            guess.x * guess.x + guess.y * guess.y > (radius + 1e-6) * (radius + 1e-6))
            return true;
    }
    return false;
}

/* Keeps the part of a polygon on the good side of a line. Corners before the cut keep their places.
 */
static size_t clip(const vs_corner *in, size_t count, vec3 line, vs_corner *out) {
    size_t kept = 0;
    double excess = line.x * in->x + line.y * in->y - line.z;
    for (size_t i = 0; i < count; i++) {
        vs_corner corner = in[i], next = in[i + 1 < count ? i + 1 : 0];
        double next_excess = line.x * next.x + line.y * next.y - line.z;
        double share = excess / (excess - next_excess);
        out[kept] = corner;
        kept += excess <= 0;
        out[kept] = (vs_corner){corner.x + share * (next.x - corner.x),
                                corner.y + share * (next.y - corner.y)};
        kept += (excess > 0) != (next_excess > 0);
        excess = next_excess;
    }
    return kept;
}

static size_t most_corners(size_t caps) { return 2 * caps + 16; }

/* Starts from a square around the disc, and cuts off each corner in turn by its worst line. */
static void cut_polygon(vs_face *f, vs_table lines, size_t most) {
    vs_corner *spare = f->corners + 2 * most + 1;
    double side = 1.01 * f->cap.radius;
    for (f->count = 0; f->count < 4; f->count++)
        f->corners[f->count] =
            (vs_corner){f->count % 3 ? -side : side, f->count < 2 ? side : -side};
    for (size_t settled = 0; settled < f->count;) {
        size_t row = worst_line(lines, f->corners[settled]);
        if (row == lines.count) {
            settled++;
            continue;
        }
        vs_corner *clipped = spare;
        f->count = clip(f->corners, f->count, vs_table_vec(lines, A, row), clipped);
        /* Only rounding, on a polygon of no area, can give more corners than there are lines. */
        if (f->count > most) f->count = 0;
        spare = f->corners, f->corners = clipped;
        vs_column(lines, C)[row] = INFINITY;
    }
}

static bool add_faces(vs_cutter *cutter, uint32_t atom, vs_table caps) {
    size_t most = most_corners(caps.count);
    if (!vs_list_reserve(&cutter->corners, 4 * most + 2) ||
        !vs_table_reserve(&cutter->lines, caps.count, LINE_COLUMNS))
        return false;
    for (size_t i = 0; i < caps.count; i++) {
        if (vs_column(caps, ATOM)[i] < atom) continue;
        vs_face f = {.cap = cap_in(caps, i), .corners = cutter->corners.at};
        /* Of an atom's two faces with opposite images of itself, one is taken. */
        if (f.cap.radius == 0 ||
            (f.cap.atom == atom && vec_dot(f.cap.axis, vec(1, M_SQRT2, M_PI)) < 0))
            continue;
        f.x = vec_across(f.cap.axis);
        f.y = vec_cross(f.cap.axis, f.x);
        if (!list_lines(caps, i, &f, &cutter->lines) || misses_disc(cutter->lines, f.cap.radius))
            continue;
        cut_polygon(&f, cutter->lines, most);
        if (f.count && !vs_add_face(cutter, atom, &f)) return false;
    }
    return true;
}

vs_status vs_cut_atom(vs_cutter *cutter, uint32_t atom, vs_cut_ball *ball, vs_error *err) {
    const vs_framework *framework = cutter->framework;
    const vs_ball *own = &framework->atoms[atom];
    /* A face lies in its atom's ball, and among the points to which this image is the nearest. */
    vs_box faces = {own->centre, framework->frame.nearest_image};
    for (int k = 0; k < 3; k++)
        faces.half.at[k] = VS_MIN(faces.half.at[k], own->radius + cutter->probe);
    VS_TRY(vs_gather_rivals(framework, faces, framework->largest + cutter->probe + 1e-6,
                            &cutter->near, err));
    if (!vs_table_reserve(&cutter->caps, cutter->near.count, CAP_COLUMNS) ||
        !vs_table_reserve(&cutter->kept_caps, cutter->near.count, CAP_COLUMNS))
        return vs_no_memory(err);
    *ball = (vs_cut_ball){.buried = vec(0, 0, 1)};
    double square = weight(cutter, atom);
    if (!list_caps(cutter, atom, square)) return VS_OK;
    vs_table caps = outer_caps(cutter->caps, cutter->kept_caps, square);
    ball->whole = !caps.count;
    if (!ball->whole) ball->buried = vs_table_vec(caps, AXIS, 0);
    return add_faces(cutter, atom, caps) ? VS_OK : vs_no_memory(err);
}

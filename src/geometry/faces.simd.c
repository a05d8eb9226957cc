#include "geometry/faces.h"

#include "base/lanes.h"

/* The columns of a table of lines, which keep a x + b y <= c. */
enum { A, B, C, SPARE, LINE_COLUMNS };

/* Lists where the other caps' planes cross a face's disc. False if one cuts all of it away. */
static bool list_lines(vs_table caps, size_t own, const vs_face *f, vs_table *table) {
    vs_table lines = {table->at, 0, table->stride};
    unsigned shut = 0;
    for (size_t i = 0; i < caps.count; i += LANES) {
        lanes3 axis = lanes3_at(caps, VS_CAP_AXIS, i);
        lanes a = lanes3_dot(axis, lanes3_of(f->x)), b = lanes3_dot(axis, lanes3_of(f->y));
        lanes c = lanes_at(caps, VS_CAP_HEIGHT, i) -
                  lanes3_dot(axis, lanes3_of(f->cap.axis)) * f->cap.height;
        unsigned others = ~lanes_only(i, own);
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
        if (vs_column(caps, VS_CAP_ATOM)[i] < atom) continue;
        vs_face f = {.cap = vs_cap_in(caps, i), .corners = cutter->corners.at};
        /* Of an atom's two faces with opposite images of itself, one is taken. */
        if (f.cap.radius == 0 ||
            (f.cap.atom == atom && vec_dot(f.cap.axis, vec(1, M_SQRT2, M_PI)) < 0))
            continue;
        f.x = vec_across(f.cap.axis);
        f.y = vec_cross(f.cap.axis, f.x);
        if (!list_lines(caps, i, &f, &cutter->lines)) continue;
        cut_polygon(&f, cutter->lines, most);
        if (f.count && !vs_add_face(cutter, atom, &f)) return false;
    }
    return true;
}

vs_status vs_cut_atom(vs_cutter *cutter, uint32_t atom, vs_cut_ball *ball, vs_error *err) {
    return vs_list_caps(cutter->framework, cutter->probe, atom, cutter->caps, ball) &&
                   add_faces(cutter, atom, cutter->caps[0])
               ? VS_OK
               : vs_no_memory(err);
}

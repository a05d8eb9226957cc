#include "pores/power_diagram.h"

#include "math/lanes.h"

/* The part of a ball beyond the radical plane that it shares with another. */
typedef struct {
    vec3 axis;
    double height, radius; /* of the plane above the centre, and of the circle */
    double distance;       /* to the ball that cuts it off */
    uint32_t atom;
} spherical_cap;

/* The columns of a table of them. It is padded with planes that cut nothing. */
enum { CAP_AXIS, CAP_HEIGHT = 3, CAP_ATOM, CAP_RADIUS, CAP_DISTANCE, CAP_EXPOSED, CAP_COLUMNS };

static inline spherical_cap cap_in(vs_table caps, size_t row) {
    return (spherical_cap){vs_table_vec(caps, CAP_AXIS, row), vs_column(caps, CAP_HEIGHT)[row],
                           vs_column(caps, CAP_RADIUS)[row], vs_column(caps, CAP_DISTANCE)[row],
                           (uint32_t)vs_column(caps, CAP_ATOM)[row]};
}

/* The weight in the power diagram: the squared radius, perturbed so that no two planes coincide. */
static inline double weight_of(const vs_clipper *clipper, uint32_t atom) {
    const double radius = clipper->framework->atoms[atom].radius + clipper->probe;
    const double multiple = atom * 0.6180339887498949, whole = (multiple + 0x1p52) - 0x1p52;
    return radius * radius * (1 + 1e-9 * (multiple - whole));
}

static void pad(vs_table caps) {
    for (int column = 0; column <= CAP_HEIGHT; column++)
        lanes_store(vs_column(caps, column) + caps.count,
                    lanes_of(column == CAP_HEIGHT ? 1e30 : 0));
}

static void finish_caps(vs_table caps, double weight) {
    pad(caps);
    for (size_t i = 0; i < caps.count; i += LANES) {
        lanes3 toward = lanes3_at(caps, CAP_AXIS, i);
        lanes distance = lanes_sqrt(lanes3_dot(toward, toward)), inverse = 1 / distance;
        lanes height = lanes_at(caps, CAP_HEIGHT, i) * inverse * 0.5;
        lanes3_store(caps, CAP_AXIS, i, lanes3_scale(toward, inverse));
        lanes_store(vs_column(caps, CAP_HEIGHT) + i, height);
        lanes_store(vs_column(caps, CAP_RADIUS) + i,
                    lanes_sqrt(lanes_max(weight - height * height, lanes_of(0))));
        lanes_store(vs_column(caps, CAP_DISTANCE) + i, distance);
    }
    pad(caps);
}

/* Lists the caps of the neighbours that may bound the ball's cell. False if one engulfs the ball. */
static bool list_caps(vs_clipper *clipper, uint32_t atom, const vs_images *around,
                      const face_list *listed, size_t count) {
    const vec3 centre = clipper->framework->atoms[atom].centre;
    const double weight = weight_of(clipper, atom);
    vs_table caps = clipper->caps;
    for (size_t i = 0; i < count; i++) {
        const size_t entry =
            listed->count == FACES_UNKNOWN ? i | FACE_MAY_BE_EXPOSED : listed->rows[i];
        const vs_image *other = &around->at[entry & ~FACE_MAY_BE_EXPOSED];
        const vec3 toward = vec_sub(other->centre, centre);
        /* Until finish_caps(), the height is times twice the distance. */
        const double square = vec_square(toward),
                     lift = square + (weight - weight_of(clipper, other->ball));
        if (other->ball == atom && square < 1e-6) continue;
        if (lift * lift >= 4 * square * weight) {
            if (lift < 0) return false;
            continue;
        }
        vs_table_set_vec(caps, CAP_AXIS, caps.count, toward);
        vs_column(caps, CAP_HEIGHT)[caps.count] = lift;
        vs_column(caps, CAP_ATOM)[caps.count] = other->ball;
        vs_column(caps, CAP_EXPOSED)[caps.count++] = entry >= FACE_MAY_BE_EXPOSED;
    }
    finish_caps(clipper->caps = caps, weight);
    return true;
}

static vec3 deepest_axis(vs_table caps) {
    size_t deepest = 0;
    for (size_t i = 1; i < caps.count; i++)
        deepest = vs_column(caps, CAP_HEIGHT)[i] < vs_column(caps, CAP_HEIGHT)[deepest] ? i : deepest;
    return vs_table_vec(caps, CAP_AXIS, deepest);
}

/* A polygon in the plane of a cap, anticlockwise about the centre of its circle. */
typedef struct {
    spherical_cap cap;
    vec3 x, y;
    vs_corner *corners;
    size_t count;
    double flux_per_area;
} polygon;

/* The columns of a table of lines, which keep a x + b y <= c. */
enum { A, B, C, SLACK, LINE_COLUMNS };

/* Lists where the other caps' planes cross a face's disc. False if one cuts all of it away. */
static bool list_lines(vs_table caps, size_t row, const polygon *f, vs_table *table) {
    vs_table lines = {table->at, 0, table->stride};
    unsigned cut_away = 0;
    for (size_t i = 0; i < caps.count; i += LANES) {
        lanes3 axis = lanes3_at(caps, CAP_AXIS, i);
        lanes a = lanes3_dot(axis, lanes3_of(f->x)), b = lanes3_dot(axis, lanes3_of(f->y));
        lanes c = lanes_at(caps, CAP_HEIGHT, i) -
                  lanes3_dot(axis, lanes3_of(f->cap.axis)) * f->cap.height;
        unsigned others = ~lanes_only(i, row);
        unsigned across =
            lanes_below(c * c, (a * a + b * b) * (f->cap.radius * f->cap.radius)) & others;
        cut_away |= lanes_below(c, lanes_of(0)) & ~across & others;
        lanes_pack(vs_column(lines, A) + lines.count, a, across);
        lanes_pack(vs_column(lines, B) + lines.count, b, across);
        lanes_pack(vs_column(lines, C) + lines.count, c, across);
        lines.count += lanes_count(across);
    }
    for (int column = 0; column < SLACK; column++)
        lanes_store(vs_column(lines, column) + lines.count, lanes_of(0));
    *table = lines;
    return !cut_away;
}

/* The line that cuts a point off most, or lines.count if none does. */
static size_t worst_line(vs_table lines, vs_corner point) {
    lanes least = lanes_of(0);
    for (size_t i = 0; i < lines.count; i += LANES) {
        lanes slack = lanes_at(lines, C, i) -
                      (lanes_at(lines, A, i) * point.x + lanes_at(lines, B, i) * point.y);
        lanes_store(vs_column(lines, SLACK) + i, slack);
        least = lanes_min(least, slack);
    }
    double worst = lanes_least(least);
    return worst < 0 ? lanes_find(vs_column(lines, SLACK), lines.count, worst) : lines.count;
}

static double excess(vec3 line, vs_corner corner) {
    return line.x * corner.x + line.y * corner.y - line.z;
}

static vs_corner crossing(vec3 line, vs_corner kept, vs_corner cut) {
    double within = excess(line, kept), share = within / (within - excess(line, cut));
    share = VS_MAX(0, VS_MIN(share, 1));
    return (vs_corner){kept.x + share * (cut.x - kept.x), kept.y + share * (cut.y - kept.y)};
}

/* Cuts off the corner `first` and its neighbours beyond the line. Earlier corners are known to be
 * inside, and keep their indices. Returns how many `out` has, which is at most one more. */
static size_t clip(const vs_corner *in, size_t count, size_t first, vec3 line, vs_corner *out) {
    size_t next = first + 1, end = count, kept = first;
    while (next < count && excess(line, in[next]) > 0) next++;
    if (!first && next == count) return 0;
    while (!first && excess(line, in[end - 1]) > 0) end--;
    memcpy(out, in, first * sizeof *out);
    out[kept++] = first ? crossing(line, in[first - 1], in[first])
                        : crossing(line, in[end - 1], in[end < count ? end : 0]);
    out[kept++] = crossing(line, in[next < count ? next : 0], in[next - 1]);
    while (next < end) out[kept++] = in[next++];
    return kept;
}

/* Starts from a square around the disc, and cuts off each corner in turn by its worst line. */
static void cut_polygon(polygon *f, vs_table lines) {
    vs_corner *spare = f->corners + lines.count + 4;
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
        f->count = clip(f->corners, f->count, settled, vs_table_vec(lines, A, row), clipped);
        spare = f->corners;
        f->corners = clipped;
        vs_column(lines, C)[row] = INFINITY;
    }
}

static double cross(vs_corner a, vs_corner b) { return a.x * b.y - a.y * b.x; }
static double dot(vs_corner a, vs_corner b) { return a.x * b.x + a.y * b.y; }
static double angle_between(vs_corner a, vs_corner b) { return atan2(cross(a, b), dot(a, b)); }

/* Finds the part of an edge that lies in the disc. Whether a corner is inside is decided from the
 * corner alone, so that the two edges that meet there agree despite rounding. */
static bool chord(vs_corner a, vs_corner b, double square, vs_corner ends[2]) {
    bool a_in = dot(a, a) < square, b_in = dot(b, b) < square;
    ends[0] = a;
    ends[1] = b;
    if (a_in && b_in) return true;
    vs_corner along = {b.x - a.x, b.y - a.y};
    double length = dot(along, along), middle = -dot(a, along) / length;
    double spread = middle * middle - (dot(a, a) - square) / length;
    if (!a_in && !b_in && !(spread > 0 && middle > 0 && middle < 1)) return false;
    spread = sqrt(fmax(spread, 0));
    double enter = fmax(middle - spread, 0), leave = fmin(middle + spread, 1);
    if (!a_in) ends[0] = (vs_corner){a.x + enter * along.x, a.y + enter * along.y};
    if (!b_in) ends[1] = (vs_corner){a.x + leave * along.x, a.y + leave * along.y};
    return true;
}

static bool add_arc(vs_clipper *clipper, uint32_t atom, const polygon *f, vs_corner from,
                    vs_corner to, double angle) {
    const spherical_cap *cap = &f->cap;
    vec3 centre = clipper->framework->atoms[atom].centre;
    vs_arc arc = {.centre = vec_step(centre, cap->axis, cap->height),
                  .axis = cap->axis,
                  .from = vec_unit(vec_step(vec_scale(f->x, from.x), f->y, from.y)),
                  .to = vec_unit(vec_step(vec_scale(f->x, to.x), f->y, to.y)),
                  .radius = cap->radius,
                  .angle = angle,
                  .heights = {cap->height, cap->distance - cap->height},
                  .atoms = {atom, cap->atom}};
    clipper->flux_through_faces += f->flux_per_area * cap->radius * cap->radius * angle / 2;
    return angle <= 0 || vs_list_push(&clipper->arcs, arc);
}

/* Adds the part of a polygon that lies in its disc, by following its edges from the end of a chord.
 * Wherever they run outside the disc, the face has an arc. False without memory. */
static bool add_face(vs_clipper *clipper, uint32_t atom, const polygon *f) {
    const vs_corner *corners = f->corners;
    double square = f->cap.radius * f->cap.radius, angle = 0;
    vs_corner ends[2];
    size_t first = 0, n = f->count;
    while (first < n && !chord(corners[first], corners[(first + 1) % n], square, ends)) first++;
    if (first == n) {
        for (size_t i = 0; i < n; i++) angle += angle_between(corners[i], corners[(i + 1) % n]);
        return angle < M_PI || add_arc(clipper, atom, f, corners[0], corners[0], 2 * M_PI);
    }
    vs_corner left = ends[1], last = left;
    for (size_t i = first + 1; i <= first + n; i++) {
        vs_corner corner = corners[i % n];
        bool outside = dot(corner, corner) >= square;
        if (outside) {
            angle += angle_between(last, corner);
            last = corner;
        }
        if (!chord(corner, corners[(i + 1) % n], square, ends)) continue;
        if (outside &&
            !add_arc(clipper, atom, f, left, ends[0], angle + angle_between(last, ends[0])))
            return false;
        clipper->flux_through_faces += f->flux_per_area * cross(ends[0], ends[1]) / 2;
        left = last = ends[1];
        angle = 0;
    }
    return true;
}

/* By how many heights of the ortho box the ball that cuts a cap is shifted from its atom. */
static int shift_along_z(const vs_framework *framework, uint32_t atom, const spherical_cap *cap) {
    const double shift = framework->atoms[atom].centre.z + cap->axis.z * cap->distance -
                         framework->atoms[cap->atom].centre.z;
    return floor_int(shift / framework->reduced.size.z + 0.5);
}

vs_status vs_cut_atom(vs_clipper *clipper, uint32_t atom, const vs_images *around,
                      const face_list *listed, vs_cut_ball *ball, vs_error *err) {
    const vs_framework *framework = clipper->framework;
    *ball = (vs_cut_ball){.buried = vec(0, 0, 1)};
    if (listed->count == BALL_IS_BURIED) return VS_OK;
    const size_t count = listed->count == FACES_UNKNOWN ? around->count : listed->count;
    clipper->caps.count = 0;
    if (!vs_table_reserve(&clipper->caps, count, CAP_COLUMNS) ||
        !vs_table_reserve(&clipper->lines, count, LINE_COLUMNS) ||
        !vs_list_reserve(&clipper->corners, 2 * (count + 4)))
        return vs_no_memory(err);
    if (!list_caps(clipper, atom, around, listed, count)) return VS_OK;
    const vs_table caps = clipper->caps;
    if ((ball->whole = !caps.count)) return VS_OK;
    ball->buried = deepest_axis(caps);
    for (size_t i = 0; i < caps.count; i++) {
        if (vs_column(caps, CAP_ATOM)[i] < atom) continue;
        polygon f = {.cap = cap_in(caps, i), .corners = clipper->corners.at};
        const int shift = shift_along_z(framework, atom, &f.cap);
        /* Of an atom's two faces with opposite images of itself, one is taken. */
        if (!(shift || vs_column(caps, CAP_EXPOSED)[i]) || f.cap.radius == 0 ||
            (f.cap.atom == atom && vec_dot(f.cap.axis, vec(1, M_SQRT2, M_PI)) < 0))
            continue;
        f.flux_per_area = shift * framework->reduced.size.z * f.cap.axis.z;
        f.x = vec_across(f.cap.axis);
        f.y = vec_cross(f.cap.axis, f.x);
        if (!list_lines(caps, i, &f, &clipper->lines)) continue;
        cut_polygon(&f, clipper->lines);
        if (f.count && !add_face(clipper, atom, &f)) return vs_no_memory(err);
    }
    return VS_OK;
}

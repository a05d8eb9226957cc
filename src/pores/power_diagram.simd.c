#include "pores/power_diagram.h"

#include "base/sort.h"
#include "math/arctangent.h"
#include "math/lanes.h"

#define ALL_BUT_A_FACE 1e-6 /* Å by which a plane may miss a cell and still be kept */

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

/* The weight in the power diagram: the squared radius, perturbed so that no two planes coincide
 * and no two balls just touch. Atoms that share their faces by symmetry must break ties alike. */
static inline double weight_of(const vs_clipper *clipper, uint32_t atom) {
    const double radius = clipper->framework->atoms[atom].radius + clipper->probe;
    const uint32_t kind = clipper->orbit_of ? clipper->orbit_of[atom] : atom;
    const double multiple = (kind + 1.0) * 0.6180339887498949, whole = (multiple + 0x1p52) - 0x1p52;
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

/* Lists the caps of the neighbours that may bound the ball's cell. False if one engulfs the ball.
 */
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
    lanes least = lanes_of(INFINITY);
    for (size_t i = 0; i < caps.count; i += LANES)
        least = lanes_min(least, lanes_at(caps, CAP_HEIGHT, i));
    return vs_table_vec(caps, CAP_AXIS,
                        lanes_find(vs_column(caps, CAP_HEIGHT), caps.count, lanes_least(least)));
}

/* A polygon in the plane of a cap, anticlockwise about the centre of its circle. */
typedef struct {
    spherical_cap cap;
    vec3 x, y;
    vs_corner *corners;
    size_t count;
} polygon;

/* The columns of a table of lines, which keep a x + b y <= c. Going anticlockwise, the circle is
 * cut off from the bearing ENTER to LEAVE. HALF_CHORD is half the line's length within the circle,
 * multiplied by the length of (a, b). SLACK is scratch. */
enum { A, B, C, SLACK, ENTER, LEAVE, HALF_CHORD, LINE_COLUMNS };

static polygon polygon_for(spherical_cap cap, vs_corner *corners) {
    const vec3 x = vec_across(cap.axis);
    return (polygon){cap, x, vec_cross(cap.axis, x), .corners = corners};
}

/* Lists where the other caps' planes, moved `outward`, cross a face's disc. False if one cuts all
 * of it away. */
static bool list_lines(vs_table caps, size_t row, double outward, const polygon *f,
                       vs_table *table) {
    vs_table lines = {table->at, 0, table->stride};
    unsigned cut_away = 0;
    for (size_t i = 0; i < caps.count; i += LANES) {
        lanes3 axis = lanes3_at(caps, CAP_AXIS, i);
        lanes a = lanes3_dot(axis, lanes3_of(f->x)), b = lanes3_dot(axis, lanes3_of(f->y));
        lanes c = lanes_at(caps, CAP_HEIGHT, i) + outward -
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
static double angle_between(vs_corner a, vs_corner b) { return vs_atan2(cross(a, b), dot(a, b)); }

/* The area that the triangle from the disc's centre to an edge has within the disc. */
static double area_under_edge(vs_corner a, vs_corner b, double square) {
    if (dot(a, a) <= square && dot(b, b) <= square) return cross(a, b) / 2;
    const vs_corner along = {b.x - a.x, b.y - a.y};
    const double length = dot(along, along), middle = -dot(a, along) / length,
                 spread = sqrt(middle * middle - (dot(a, a) - square) / length);
    if (!(middle - spread < 1 && middle + spread > 0)) return square * angle_between(a, b) / 2;
    const double enter = VS_MAX(middle - spread, 0), leave = VS_MIN(middle + spread, 1);
    const vs_corner first = {a.x + enter * along.x, a.y + enter * along.y},
                    last = {a.x + leave * along.x, a.y + leave * along.y};
    const double outside =
        (enter > 0 ? angle_between(a, first) : 0) + (leave < 1 ? angle_between(last, b) : 0);
    return (cross(first, last) + square * outside) / 2;
}

static double area_of_face(polygon *f, vs_table lines) {
    cut_polygon(f, lines);
    double area = 0;
    for (size_t i = 0; i < f->count; i++)
        area += area_under_edge(f->corners[i], f->corners[i + 1 < f->count ? i + 1 : 0],
                                f->cap.radius * f->cap.radius);
    return area;
}

/* A stand-in for a direction's angle that needs no arctangent. It rises from 0 to 4 in a turn. */
static inline lanes bearing(lanes x, lanes y) {
    const lanes share = x / (lanes_abs(x) + lanes_abs(y));
    return lanes_where(y < 0, 3 + share, 1 - share);
}

/* Sets the lines' bearings. False if one of them cuts off all of the circle. */
static bool find_bearings(vs_table lines, double radius) {
    unsigned cuts_all = 0;
    for (size_t i = 0; i < lines.count; i += LANES) {
        const lanes a = lanes_at(lines, A, i), b = lanes_at(lines, B, i), c = lanes_at(lines, C, i);
        const lanes s = lanes_sqrt((a * a + b * b) * (radius * radius) - c * c);
        const lanes enter = bearing(a * c + b * s, b * c - a * s),
                    leave = bearing(a * c - b * s, b * c + a * s);
        /* Rounding may swap the two where a line all but misses the circle. */
        const lanes length = lanes_where(leave < enter, leave - enter + 4, leave - enter);
        cuts_all |= lanes_below(c, lanes_of(0)) & lanes_below(length, lanes_of(1)) &
                    lanes_before(i, lines.count);
        lanes_store(vs_column(lines, HALF_CHORD) + i, s);
        lanes_store(vs_column(lines, ENTER) + i, enter);
        lanes_store(vs_column(lines, LEAVE) + i, lanes_where((c > 0) & (length > 3), enter, leave));
    }
    return !cuts_all;
}

/* A bit for each line of the vector from row `first` on, if an arc begins where the circle leaves
 * its part. Of lines that tie, the first counts. Only comparisons decide, so that no two lines can
 * disagree. */
static unsigned lines_that_begin_arcs(vs_table lines, size_t first) {
    const lanes at = lanes_at(lines, LEAVE, first);
    unsigned covered = 0;
    for (size_t i = 0; i < lines.count; i++) {
        const double enter = vs_column(lines, ENTER)[i], leave = vs_column(lines, LEAVE)[i];
        const unsigned later = i < first ? ~0U : ~lanes_before(first, i + 1);
        covered |= (lanes_below(at, lanes_of(enter)) ^ lanes_below(at, lanes_of(leave)) ^
                    -(unsigned)(leave < enter)) |
                   (lanes_equal(at, lanes_of(leave)) & later);
    }
    return ~covered & lanes_before(first, lines.count);
}

/* The unit vector to where the circle enters a line's part (-1) or leaves it (1). */
static inline vs_corner toward_crossing(const polygon *f, vs_table lines, size_t row, int side) {
    const vec3 line = vs_table_vec(lines, A, row);
    const double s = side * vs_column(lines, HALF_CHORD)[row],
                 scale = 1 / ((line.x * line.x + line.y * line.y) * f->cap.radius);
    return (vs_corner){(line.x * line.z - line.y * s) * scale,
                       (line.y * line.z + line.x * s) * scale};
}

static vec3 in_space(const polygon *f, vs_corner way) {
    return vec_step(vec_scale(f->x, way.x), f->y, way.y);
}

static bool add_arc(vs_clipper *clipper, uint32_t atom, const spherical_cap *cap, vec3 from,
                    vec3 to, double angle) {
    vec3 centre = clipper->framework->atoms[atom].centre;
    vs_arc arc = {.centre = vec_step(centre, cap->axis, cap->height),
                  .axis = cap->axis,
                  .from = from,
                  .to = to,
                  .radius = cap->radius,
                  .angle = angle,
                  .heights = {cap->height, cap->distance - cap->height},
                  .atoms = {atom, cap->atom}};
    return angle <= 0 || vs_list_push(&clipper->arcs, arc);
}

/* From where the circle leaves a line's part to where it next enters one. */
static inline bool add_arc_after(vs_clipper *clipper, uint32_t atom, const polygon *f,
                                 vs_table lines, size_t row) {
    lanes least = lanes_of(INFINITY);
    for (size_t i = 0; i < lines.count; i += LANES) {
        lanes length = lanes_at(lines, ENTER, i) - vs_column(lines, LEAVE)[row];
        length = lanes_where(length > 0, length, length + 4);
        lanes_store(vs_column(lines, SLACK) + i, length);
        least = lanes_min(length, least); /* which passes over the padding's NaN */
    }
    const double shortest = lanes_least(least);
    const size_t next = lanes_find(vs_column(lines, SLACK), lines.count, shortest);
    const vs_corner from = toward_crossing(f, lines, row, 1),
                    to = toward_crossing(f, lines, next, -1);
    double angle = angle_between(from, to);
    angle += 2 * M_PI * (angle < (shortest - 2) * M_PI / 2);
    return add_arc(clipper, atom, &f->cap, in_space(f, from), in_space(f, to), angle);
}

/* Adds the parts of a face's circle that no line cuts off. False without memory. */
static bool add_arcs(vs_clipper *clipper, uint32_t atom, const polygon *f, vs_table lines) {
    if (!lines.count) return add_arc(clipper, atom, &f->cap, f->x, f->x, 2 * M_PI);
    if (!find_bearings(lines, f->cap.radius)) return true;
    for (size_t first = 0; first < lines.count; first += LANES)
        for (unsigned left = lines_that_begin_arcs(lines, first); left; left &= left - 1)
            if (!add_arc_after(clipper, atom, f, lines, first + (size_t)__builtin_ctz(left)))
                return false;
    return true;
}

/* A bit for each cap of the vector from row `first` on, unless its face surely adds nothing. Most
 * add nothing, in an order that the processor could not foresee. */
static unsigned faces_to_cut(const vs_clipper *clipper, uint32_t atom, size_t first) {
    const vs_table caps = clipper->caps;
    const unsigned all = lanes_before(first, caps.count);
    if (clipper->orbit_of) return all;
    unsigned wanted = lanes_below(lanes_of(0), lanes_at(caps, CAP_EXPOSED, first));
    if (clipper->with_flux) {
        /* Only a face with an atom above or below the ortho box has a flux. */
        const vs_reduced_cell *reduced = &clipper->framework->reduced;
        const lanes above =
            lanes_at(caps, CAP_AXIS + 2, first) * lanes_at(caps, CAP_DISTANCE, first) +
            (clipper->framework->atoms[atom].centre.z - reduced->corner.z);
        wanted |= lanes_below(above, lanes_of(VS_TIE)) |
                  lanes_below(lanes_of(reduced->size.z - VS_TIE), above);
    }
    return all & wanted & ~lanes_below(lanes_at(caps, CAP_ATOM, first), lanes_of(atom));
}

/* False without memory. */
static bool cut_face(vs_clipper *clipper, uint32_t atom, size_t row) {
    const vs_table caps = clipper->caps;
    const spherical_cap cap = cap_in(caps, row);
    const bool may_be_exposed = vs_column(caps, CAP_EXPOSED)[row] > 0, all = clipper->orbit_of;
    if (cap.radius == 0 || !(all || vs_owns_face(atom, cap.atom, cap.axis))) return true;
    const double flux = clipper->with_flux ? vs_flux_per_area(clipper->framework, atom, cap.atom,
                                                              cap.axis, cap.distance)
                                           : 0;
    const bool needs_area = clipper->with_flux && (all || flux != 0);
    if (!may_be_exposed && !needs_area) return true;
    polygon f = polygon_for(cap, clipper->corners.at);
    if (!list_lines(caps, row, 0, &f, &clipper->lines)) return true;
    const size_t first_arc = clipper->arcs.count;
    if (may_be_exposed && !add_arcs(clipper, atom, &f, clipper->lines)) return false;
    const double area = needs_area ? area_of_face(&f, clipper->lines) : 0;
    clipper->flux_through_faces += flux * area;
    return !all || vs_list_push(&clipper->faces, (vs_face){f.cap.axis, f.cap.distance, area,
                                                           first_arc, clipper->arcs.count});
}

/* Sets `point` to one in the face, as seen from the ball's centre. False if there is no face. */
static bool find_point_of_face(polygon *f, vs_table lines, vec3 *point) {
    vs_corner nearest = {0, 0};
    if (worst_line(lines, nearest) < lines.count) {
        cut_polygon(f, lines);
        nearest.x = INFINITY;
        for (size_t i = 0; i < f->count; i++) {
            const vs_corner a = f->corners[i], b = f->corners[i + 1 < f->count ? i + 1 : 0],
                            along = {b.x - a.x, b.y - a.y};
            const double share = fmax(0, fmin(-dot(a, along) / dot(along, along), 1));
            const vs_corner on_edge = {a.x + share * along.x, a.y + share * along.y};
            if (dot(on_edge, on_edge) < dot(nearest, nearest)) nearest = on_edge;
        }
    }
    if (dot(nearest, nearest) > f->cap.radius * f->cap.radius) return false;
    *point =
        vec_step(vec_step(vec_scale(f->cap.axis, f->cap.height), f->x, nearest.x), f->y, nearest.y);
    return true;
}

/* A wide ball meets thousands of others, too many to clip each by all. So the caps are taken from
 * the deepest on, and kept if they cut what those before have left of the ball. A plane that does
 * not has all of that on one side, which any one point tells. None is kept if nothing is left.
 * False without memory. */
static bool keep_bounding_caps(vs_clipper *clipper) {
    const vs_table all = clipper->caps;
    uint32_t *order = vs_new_array(uint32_t, all.count);
    uint64_t *keys = vs_new_array(uint64_t, all.count);
    for (uint32_t i = 0; order && keys && i < all.count; i++) {
        order[i] = i;
        keys[i] = vs_key_of(vs_column(all, CAP_HEIGHT)[i]) >> 40;
    }
    const bool has_room = order && keys && vs_sort_by_keys(order, all.count, sizeof *order, keys) &&
                          vs_table_reserve(&clipper->spare, all.count, CAP_COLUMNS);
    vs_table kept = {clipper->spare.at, 0, clipper->spare.stride};
    vec3 in_cell = vec(0, 0, 0);
    for (size_t i = 0; has_room && i < all.count; i++) {
        polygon f = polygon_for(cap_in(all, order[i]), clipper->corners.at);
        if (list_lines(kept, kept.count, ALL_BUT_A_FACE, &f, &clipper->lines) &&
            find_point_of_face(&f, clipper->lines, &in_cell)) {
            for (int column = 0; column < CAP_COLUMNS; column++)
                vs_column(kept, column)[kept.count] = vs_column(all, column)[order[i]];
            kept.count++;
            pad(kept);
        } else if (vec_dot(in_cell, f.cap.axis) > f.cap.height) {
            kept.count = 0;
            break;
        }
    }
    clipper->caps = kept;
    clipper->spare = all;
    free(order);
    free(keys);
    return has_room;
}

/* Whether a ball has caps, and none of their rims is exposed. */
static bool is_covered(const face_list *listed) {
    if (!listed->count || listed->count == FACES_UNKNOWN) return false;
    uint32_t flags = 0;
    for (uint32_t i = 0; i < listed->count; i++) flags |= listed->rows[i];
    return !(flags & FACE_MAY_BE_EXPOSED);
}

vs_status vs_cut_atom(vs_clipper *clipper, uint32_t atom, const vs_images *around,
                      const face_list *listed, vs_cut_ball *ball, vs_error *err) {
    *ball = (vs_cut_ball){.buried = vec(0, 0, 1)};
    if (listed->count == BALL_IS_BURIED || (!clipper->with_flux && is_covered(listed)))
        return VS_OK;
    const size_t count = listed->count == FACES_UNKNOWN ? around->count : listed->count;
    clipper->caps.count = 0;
    if (!vs_table_reserve(&clipper->caps, count, CAP_COLUMNS) ||
        !vs_table_reserve(&clipper->lines, count, LINE_COLUMNS) ||
        !vs_list_reserve(&clipper->corners, 2 * (count + 4)))
        return vs_no_memory(err);
    if (!list_caps(clipper, atom, around, listed, count)) return VS_OK;
    if ((ball->whole = !clipper->caps.count)) return VS_OK;
    if (listed->count == FACES_UNKNOWN && !keep_bounding_caps(clipper)) return vs_no_memory(err);
    const vs_table caps = clipper->caps;
    if (!caps.count) return VS_OK;
    ball->buried = deepest_axis(caps);
    for (size_t first = 0; first < caps.count; first += LANES)
        for (unsigned left = faces_to_cut(clipper, atom, first); left; left &= left - 1)
            if (!cut_face(clipper, atom, first + (size_t)__builtin_ctz(left)))
                return vs_no_memory(err);
    return VS_OK;
}

#include "geometry/faces.h"

#define DEEPEST_CAPS 6

/* The squared radius, made a little different for each atom so that no two planes coincide. */
static double weight(const vs_cutter *cutter, uint32_t atom) {
    double radius = cutter->framework->atoms[atom].radius + cutter->probe;
    return radius * radius * (1 + 0x1p-62 * (uint32_t)(atom * 2654435769u));
}

static bool cap_holds(const vs_cap *deep, const vs_cap *shallow, double ball_square) {
    return vec_dot(deep->axis, shallow->axis) * ball_square >
           deep->height * shallow->height + deep->radius * shallow->radius + 1e-12;
}

/* Keeps, deepest first, the caps that lie within none of the deepest few. */
static void drop_inner_caps(vs_cutter *cutter, double ball_square) {
    vs_cap *caps = cutter->caps.at;
    size_t count = cutter->caps.count;
    for (size_t done = 0; done < count; done++) {
        size_t deepest = done;
        for (size_t i = done; i < count; i++)
            deepest = caps[i].height < caps[deepest].height ? i : deepest;
        vs_cap deep = caps[deepest];
        caps[deepest] = caps[done];
        caps[done] = deep;
        if (done >= DEEPEST_CAPS && count < 64) break;
        size_t kept = done + 1;
        for (size_t i = kept; i < count; i++) {
            bool inner = cap_holds(&deep, &caps[i], ball_square);
            caps[kept] = caps[i];
            kept += !inner;
        }
        count = kept;
    }
    cutter->caps.count = count;
}

/* False if another ball holds this one whole. */
static bool list_caps(vs_cutter *cutter, uint32_t atom) {
    vec3 centre = cutter->framework->atoms[atom].centre;
    double own = weight(cutter, atom);
    size_t count = 0;
    for (size_t i = 0; i < cutter->near.count; i++) {
        const vs_image *other = &cutter->near.at[i];
        vec3 toward = vec_sub(other->centre, centre);
        double square = vec_square(toward), lift = square + (own - weight(cutter, other->ball));
        if (other->ball == atom && square < 1e-6) continue;
        if (lift * lift >= 4 * square * own) {
            if (lift < 0) return false;
            continue;
        }
        double distance = sqrt(square), inverse = 1 / distance, height = lift * inverse / 2;
        cutter->caps.at[count++] =
            (vs_cap){vec_scale(toward, inverse), height, sqrt(fmax(own - height * height, 0)),
                     distance, other->ball};
    }
    cutter->caps.count = count;
    drop_inner_caps(cutter, own);
    return true;
}

/* Keeps the part of a polygon where a x + b y <= c. */
static size_t clip(const vs_corner *in, size_t count, double a, double b, double c,
                   vs_corner *out) {
    size_t kept = 0;
    vs_corner last = in[count - 1];
    double last_excess = a * last.x + b * last.y - c;
    for (size_t i = 0; i < count; i++) {
        double excess = a * in[i].x + b * in[i].y - c;
        if ((excess > 0) != (last_excess > 0)) {
            double share = last_excess / (last_excess - excess);
            out[kept++] = (vs_corner){last.x + share * (in[i].x - last.x),
                                      last.y + share * (in[i].y - last.y)};
        }
        out[kept] = last = in[i];
        kept += excess <= 0;
        last_excess = excess;
    }
    return kept;
}

/* A polygon in the plane of a cap, about the centre of its circle. */
typedef struct {
    const vs_cap *cap;
    vec3 x, y;
    vs_corner *corners;
    size_t count;
} face;

static size_t most_corners(const vs_cutter *cutter) { return 2 * cutter->caps.count + 16; }

static face face_of(const vs_cutter *cutter, const vs_cap *cap) {
    face f = {.cap = cap, .x = vec_across(cap->axis), .corners = cutter->corners.at, .count = 4};
    f.y = vec_cross(cap->axis, f.x);
    vs_corner *spare = f.corners + 2 * most_corners(cutter);
    double side = 1.01 * cap->radius;
    for (int i = 0; i < 4; i++)
        f.corners[i] = (vs_corner){i == 0 || i == 3 ? side : -side, i < 2 ? side : -side};
    for (size_t i = 0; i < cutter->caps.count && f.count; i++) {
        const vs_cap *other = &cutter->caps.at[i];
        if (other == cap) continue;
        double a = vec_dot(other->axis, f.x), b = vec_dot(other->axis, f.y);
        double c = other->height - cap->height * vec_dot(other->axis, cap->axis);
        if (c * c >= (a * a + b * b) * cap->radius * cap->radius) {
            if (c < 0) f.count = 0;
            continue;
        }
        vs_corner *clipped = spare;
        /* Only rounding, on a polygon of no area, can give more corners than there are lines. */
        f.count = clip(f.corners, f.count, a, b, c, clipped);
        if (f.count > most_corners(cutter)) f.count = 0;
        spare = f.corners, f.corners = clipped;
    }
    return f;
}

static double cross(vs_corner a, vs_corner b) { return a.x * b.y - a.y * b.x; }
static double dot(vs_corner a, vs_corner b) { return a.x * b.x + a.y * b.y; }
static double turn(vs_corner a, vs_corner b) { return atan2(cross(a, b), dot(a, b)); }

/* The part of an edge that lies in the disc. Its ends' own sides decide, so that edges agree. */
static bool chord(vs_corner a, vs_corner b, double square, vs_corner ends[2]) {
    bool a_in = dot(a, a) < square, b_in = dot(b, b) < square;
    ends[0] = a, ends[1] = b;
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

static bool add_arc(vs_cutter *cutter, uint32_t atom, const face *f, vs_corner from, vs_corner to,
                    double angle) {
    const vs_cap *cap = f->cap;
    vs_arc arc = {.centre = vec_step(cutter->framework->atoms[atom].centre, cap->axis, cap->height),
                  .axis = cap->axis,
                  .from = vec_unit(vec_step(vec_scale(f->x, from.x), f->y, from.y)),
                  .to = vec_unit(vec_step(vec_scale(f->x, to.x), f->y, to.y)),
                  .radius = cap->radius,
                  .angle = angle,
                  .heights = {cap->height, cap->distance - cap->height},
                  .atoms = {atom, cap->atom}};
    cutter->volume_under_faces += cap->distance * cap->radius * cap->radius * angle / 6;
    return angle <= 0 || vs_list_push(&cutter->arcs, arc);
}

/* Walks round the polygon from a chord's end. Wherever it runs outside the disc, there is an arc.
 */
static bool add_face(vs_cutter *cutter, uint32_t atom, const face *f) {
    const vs_corner *corners = f->corners;
    double square = f->cap->radius * f->cap->radius, angle = 0;
    vs_corner ends[2];
    size_t first = 0, n = f->count;
    while (first < n && !chord(corners[first], corners[(first + 1) % n], square, ends)) first++;
    if (first == n) {
        for (size_t i = 0; i < n; i++) angle += turn(corners[i], corners[(i + 1) % n]);
        return angle < M_PI || add_arc(cutter, atom, f, corners[0], corners[0], 2 * M_PI);
    }
    vs_corner left = ends[1], last = left;
    for (size_t i = first + 1; i <= first + n; i++) {
        vs_corner corner = corners[i % n];
        bool outside = dot(corner, corner) >= square;
        if (outside) angle += turn(last, corner), last = corner;
        if (!chord(corner, corners[(i + 1) % n], square, ends)) continue;
        if (outside && !add_arc(cutter, atom, f, left, ends[0], angle + turn(last, ends[0])))
            return false;
        cutter->volume_under_faces += f->cap->distance * cross(ends[0], ends[1]) / 6;
        left = last = ends[1];
        angle = 0;
    }
    return true;
}

vs_status vs_cut_atom(vs_cutter *cutter, uint32_t atom, vs_cut_ball *ball, vs_error *err) {
    const vs_framework *framework = cutter->framework;
    const vs_ball *own = &framework->atoms[atom];
    /* A face lies in its atom's ball, and among the points to which this image is the nearest. */
    vs_box faces = {own->centre, framework->frame.nearest_image};
    for (int k = 0; k < 3; k++)
        faces.half.at[k] = fmin(faces.half.at[k], own->radius + cutter->probe);
    VS_TRY(vs_gather_rivals(framework, faces, framework->largest + cutter->probe + 1e-6,
                            &cutter->near, err));
    if (!vs_list_reserve(&cutter->caps, cutter->near.count + 1)) return vs_no_memory(err);
    *ball = (vs_cut_ball){.buried = vec(0, 0, 1)};
    if (!list_caps(cutter, atom)) return VS_OK;
    ball->whole = !cutter->caps.count;
    if (!ball->whole) ball->buried = cutter->caps.at->axis;
    if (!vs_list_reserve(&cutter->corners, 4 * most_corners(cutter))) return vs_no_memory(err);
    for (size_t i = 0; i < cutter->caps.count; i++) {
        const vs_cap *cap = &cutter->caps.at[i];
        /* Of an atom's two faces with opposite images of itself, one is taken. */
        if (cap->atom < atom || cap->radius == 0 ||
            (cap->atom == atom && vec_dot(cap->axis, vec(1, M_SQRT2, M_PI)) < 0))
            continue;
        face f = face_of(cutter, cap);
        if (f.count && !add_face(cutter, atom, &f)) return vs_no_memory(err);
    }
    return VS_OK;
}

void vs_cutter_free(vs_cutter *cutter) {
    free(cutter->near.at);
    free(cutter->caps.at);
    free(cutter->corners.at);
}

/* A ring is seldom flat, so each atom becomes a disc in the window's plane: as wide as the atom is
 * for the ball when that slides along the plane. The discs' tangents that face the centre enclose a
 * polygon. The ellipse has that polygon's centroid and the shape of its second moments, and is as
 * large as fits between the discs. The plane is first fitted to the atoms that the ball touches,
 * and then to those that give the polygon its sides. */
#include "pores/limiting_window.h"

#define TOUCHING 0.01 /* Å */
#define BOUNDING 0.5  /* Å; an atom that comes this near the ellipse bounds the window */
/* In Å. A wider ball moves through a vacuum, where countless images of the atoms would bound it. */
#define WIDEST_RADIUS 100.0
#define ROUNDS 4        /* of finding the plane and the centre anew */
#define DISCS_AT_ONCE 8 /* at least the square's four */

typedef struct {
    double x, y;
} flat;

/* The points p with p·M⁻¹p ≤ 1, seen from its centre. */
typedef struct {
    flat centre;
    double xx, xy, yy; /* M */
} ellipse;

typedef struct {
    const vs_image *image; /* NULL for a side of the square that bounds a slit */
    flat outward;          /* the normal of its tangent */
    double distance;       /* of that from the ball's centre */
    flat ends[2];          /* of its side of the polygon, anticlockwise */
    flat at;               /* its centre */
    double radius, length, gap;
} disc;

typedef struct {
    const vs_framework *framework;
    vs_ball ball;
    vs_images near;
    vec3 normal, axes[2], centre;
    VS_LIST(disc) discs;
    ellipse fit;
} window;

static double dot(flat a, flat b) { return a.x * b.x + a.y * b.y; }
static flat step(flat a, flat b, double k) { return (flat){a.x + k * b.x, a.y + k * b.y}; }

/* A slit has no end, so its polygon is cut off here. */
static double farthest_side(const window *w) { return 1.5 * w->ball.radius + 2; }

static vec3 in_space(const window *w, flat a) {
    return vec_step(vec_scale(w->axes[0], a.x), w->axes[1], a.y);
}
static flat in_plane(const window *w, vec3 a) {
    return (flat){vec_dot(a, w->axes[0]), vec_dot(a, w->axes[1])};
}

/* A little more than nothing, so that it has an inverse even for atoms on a line. */
#define NO_SCATTER ((mat3){{vec(1e-7, 0, 0), vec(0, 1.1e-7, 0), vec(0, 0, 1.2e-7)}})

static void add_scatter(mat3 *scatter, vec3 way, double weight) {
    for (int k = 0; k < 3; k++)
        scatter->row[k] = vec_step(scatter->row[k], way, weight * way.at[k]);
}

/* The normal is the least eigenvector, which comes by inverse iteration. */
static void set_plane(window *w, mat3 scatter) {
    const mat3 inverse = mat_inverse(&scatter);
    w->normal = vec(1, M_SQRT2, M_PI);
    for (int i = 0; i < 20; i++) w->normal = vec_unit(vec_times(w->normal, &inverse));
    w->axes[0] = vec_across(w->normal);
    w->axes[1] = vec_cross(w->normal, w->axes[0]);
}

/* The nearest atoms come first, since they cut most sides off at once. */
static void keep_near_atoms(window *w) {
    size_t kept = 0, nearest = 0;
    for (size_t i = 0; i < w->near.count; i++) {
        const vs_image next = w->near.at[i];
        const double square = vec_square(vec_sub(next.centre, w->ball.centre)),
                     radius = w->framework->atoms[next.ball].radius;
        const double far = farthest_side(w) + radius, close = w->ball.radius + radius + BOUNDING;
        if (square > far * far) continue;
        w->near.at[kept++] = next;
        if (square > close * close) continue;
        w->near.at[kept - 1] = w->near.at[nearest];
        w->near.at[nearest++] = next;
    }
    w->near.count = kept;
}

static void fit_plane_to_contacts(window *w) {
    mat3 scatter = NO_SCATTER;
    for (const vs_image *image = w->near.at; image < w->near.at + w->near.count; image++) {
        const vec3 way = vec_sub(image->centre, w->ball.centre);
        const double reach = w->framework->atoms[image->ball].radius + w->ball.radius + TOUCHING;
        if (vec_square(way) < reach * reach) add_scatter(&scatter, vec_unit(way), 1);
    }
    set_plane(w, scatter);
}

static void fit_plane_to_sides(window *w) {
    mat3 scatter = NO_SCATTER;
    for (const disc *d = w->discs.at; d < w->discs.at + w->discs.count; d++)
        if (d->image)
            add_scatter(&scatter, vec_unit(vec_sub(d->image->centre, w->centre)),
                        d->length / w->ball.radius);
    set_plane(w, scatter);
}

static bool make_discs(window *w) {
    const double radius = w->ball.radius;
    const flat centre = in_plane(w, vec_sub(w->centre, w->ball.centre));
    w->discs.count = 0;
    for (int i = 0; i < 4; i++)
        if (!vs_list_push(&w->discs, (disc){.outward = {(i == 0) - (i == 2), (i == 1) - (i == 3)},
                                            .distance = farthest_side(w)}))
            return false;
    for (const vs_image *image = w->near.at; image < w->near.at + w->near.count; image++) {
        const vec3 way = vec_sub(image->centre, w->ball.centre);
        const double reach = w->framework->atoms[image->ball].radius + radius,
                     height = vec_dot(way, w->normal);
        if (reach * reach - height * height <= radius * radius) continue;
        const flat at = in_plane(w, way), outward = step(at, centre, -1);
        disc made = {image, step((flat){0, 0}, outward, 1 / sqrt(dot(outward, outward))), .gap = 0};
        made.at = at;
        made.radius = sqrt(reach * reach - height * height) - radius;
        made.distance = dot(at, made.outward) - made.radius;
        if (made.distance < farthest_side(w) && !vs_list_push(&w->discs, made)) return false;
    }
    return true;
}

/* Cuts a tangent down to the part that none before `end` cuts off. Of two that coincide, the first
 * stays. */
static void find_side(const window *w, const disc *end, disc *d) {
    const flat foot = step((flat){0, 0}, d->outward, d->distance),
               along = {-d->outward.y, d->outward.x};
    double low = -INFINITY, high = INFINITY;
    for (const disc *other = w->discs.at; other < end && low < high; other++) {
        const double rate = dot(other->outward, along),
                     room = other->distance - dot(other->outward, foot);
        if (fabs(rate) <= 1e-9) {
            high = room < (other < d ? 1e-9 : -1e-9) ? low : high;
            continue;
        }
        /* Each end is either cut or left alone, with no branch for the processor to guess. */
        const double cut = room / rate, never = copysign(INFINITY, -rate);
        const double above = VS_MAX(cut, never), below = VS_MIN(cut, never);
        high = VS_MIN(high, above);
        low = VS_MAX(low, below);
    }
    d->length = low < high ? high - low : 0;
    d->ends[0] = step(foot, along, low < high ? low : 0);
    d->ends[1] = step(d->ends[0], along, d->length);
}

static void swap_discs(disc *a, disc *b) {
    const disc kept = *a;
    *a = *b;
    *b = kept;
}

static bool cuts_polygon(const disc *first, const disc *end, const disc *d) {
    double farthest = -INFINITY;
    for (const disc *side = first; side < end; side++)
        farthest = VS_MAX(farthest, dot(d->outward, side->ends[0]));
    return farthest > d->distance - 1e-6;
}

/* Puts the discs that give the polygon a side first, and returns their end. Most discs have none,
 * which the polygon of a few shows quickly. So it is cut by only some more at a time. */
static disc *find_polygon(window *w) {
    disc *const first = w->discs.at, *const end = first + w->discs.count, *sides_end = first;
    for (disc *next = first; next < end;) {
        disc *tried_end = sides_end;
        for (; next < end && tried_end < sides_end + DISCS_AT_ONCE; next++)
            if (sides_end == first || cuts_polygon(first, sides_end, next))
                swap_discs(tried_end++, next);
        if (tried_end == sides_end) break;
        for (disc *d = first; d < tried_end; d++) find_side(w, tried_end, d);
        sides_end = first;
        for (disc *d = first; d < tried_end; d++)
            if (d->length > 0) swap_discs(sides_end++, d);
    }
    return sides_end;
}

/* Sums the triangles from the ball's centre to each side. */
static ellipse moments_of_polygon(const window *w) {
    ellipse e = {0};
    double area = 0;
    for (const disc *d = w->discs.at; d < w->discs.at + w->discs.count; d++) {
        const flat a = d->ends[0], b = d->ends[1], sum = step(a, b, 1);
        const double part = d->length * d->distance / 2;
        area += part;
        e.centre = step(e.centre, sum, part / 3);
        e.xx += part * (a.x * a.x + b.x * b.x + sum.x * sum.x) / 12;
        e.xy += part * (a.x * a.y + b.x * b.y + sum.x * sum.y) / 12;
        e.yy += part * (a.y * a.y + b.y * b.y + sum.y * sum.y) / 12;
    }
    const flat c = step((flat){0, 0}, e.centre, 1 / area);
    return (ellipse){c, e.xx / area - c.x * c.x, e.xy / area - c.x * c.y, e.yy / area - c.y * c.y};
}

static double extent_toward(const ellipse *e, flat way) {
    return sqrt(e->xx * way.x * way.x + 2 * e->xy * way.x * way.y + e->yy * way.y * way.y);
}

/* Turns a disc's tangent to the one that leaves the ellipse most room, by Newton's method. */
static void turn_tangent(disc *d, const ellipse *e) {
    const flat way = step(d->at, e->centre, -1);
    for (int i = 0; i < 3; i++) {
        const flat n = d->outward, along = {-n.y, n.x};
        const flat touch = {e->xx * n.x + e->xy * n.y, e->xy * n.x + e->yy * n.y};
        const double square = dot(n, touch), room = dot(way, n) - d->radius;
        const double bend = d->radius + room * (e->xx * e->yy - e->xy * e->xy) / (square * square);
        const flat turned =
            step(n, along, (dot(way, along) - room * dot(touch, along) / square) / bend);
        const flat unit = step((flat){0, 0}, turned, 1 / sqrt(dot(turned, turned)));
        if (!((dot(way, unit) - d->radius) / extent_toward(e, unit) > room / sqrt(square))) break;
        d->outward = unit;
    }
    d->distance = dot(d->at, d->outward) - d->radius;
}

static void fit_ellipse(window *w) {
    disc *const first = w->discs.at, *const end = first + w->discs.count;
    const disc *const sides_end = find_polygon(w);
    const ellipse e = moments_of_polygon(w);
    double scale = INFINITY;
    for (disc *d = first; d < end; d++) {
        /* Turning only gives more room, so most discs without a side cannot set the scale. */
        if (d >= sides_end &&
            d->distance - dot(d->outward, e.centre) >= scale * extent_toward(&e, d->outward))
            continue;
        if (d->image) turn_tangent(d, &e);
        d->gap = d->distance - dot(d->outward, e.centre);
        scale = fmin(scale, d->gap / extent_toward(&e, d->outward));
    }
    w->fit = (ellipse){e.centre, scale * scale * e.xx, scale * scale * e.xy, scale * scale * e.yy};
    w->discs.count = (size_t)(sides_end - first);
    for (disc *d = first; d < sides_end; d++)
        d->gap = fmax(d->gap - extent_toward(&w->fit, d->outward), 0);
    w->centre = vec_add(w->ball.centre, in_space(w, e.centre));
}

static int round_the_window(const void *first, const void *second) {
    const flat a = ((const disc *)first)->outward, b = ((const disc *)second)->outward;
    return atan2(a.y, a.x) < atan2(b.y, b.x) ? -1 : 1;
}

static void keep_bounding_atoms(window *w) {
    size_t kept = 0;
    for (size_t i = 0; i < w->discs.count; i++)
        if (w->discs.at[i].image && w->discs.at[i].gap < BOUNDING)
            w->discs.at[kept++] = w->discs.at[i];
    w->discs.count = kept;
    vs_list_sort(&w->discs, round_the_window);
}

static void put_direction(const window *w, const vs_structure *structure, vec3 direction,
                          double out[3]) {
    direction = vec_unit(vec_times(vs_fractional(&w->framework->reduced, direction),
                                   &structure->cell.input_vectors));
    memcpy(out, direction.at, sizeof direction.at);
}

/* The window, its atoms and their labels share one block. */
static vs_limiting_window *report(const window *w, const vs_structure *structure) {
    const size_t count = w->discs.count;
    vs_limiting_window *out =
        calloc(1, sizeof *out + count * (sizeof(vs_window_atom) + VS_NAME_SIZE));
    if (!out) return NULL;
    vs_window_atom *atoms = (vs_window_atom *)(out + 1);
    char *labels = (char *)(atoms + count);
    const ellipse *e = &w->fit;
    const double mean = (e->xx + e->yy) / 2, spread = hypot((e->xx - e->yy) / 2, e->xy),
                 angle = atan2(2 * e->xy, e->xx - e->yy) / 2;
    *out = (vs_limiting_window){.major = 2 * sqrt(mean + spread),
                                .minor = 2 * sqrt(fmax(mean - spread, 0)),
                                .atom_count = count,
                                .atoms = atoms};
    const vec3 centre = w->centre;
    vs_reported_position(&w->framework->reduced, centre, out->centre);
    put_direction(w, structure, in_space(w, (flat){cos(angle), sin(angle)}), out->major_direction);
    put_direction(w, structure, w->normal, out->normal);
    for (size_t i = 0; i < count; i++) {
        const disc *d = &w->discs.at[i];
        const vs_atom *atom = &structure->atoms.at[d->image->ball];
        atoms[i] = (vs_window_atom){d->image->ball, vs_element_symbol(atom->element),
                                    memcpy(labels + i * VS_NAME_SIZE, atom->label, VS_NAME_SIZE),
                                    .gap = d->gap};
        const vec3 way = vs_fractional(&w->framework->reduced, vec_sub(d->image->centre, centre));
        for (int k = 0; k < 3; k++) atoms[i].position[k] = out->centre[k] + way.at[k];
    }
    return out;
}

vs_status vs_describe_window(const vs_framework *framework, const vs_structure *structure,
                             vs_ball ball, const vs_limiting_window **out, vs_error *err) {
    *out = NULL;
    if (ball.radius > WIDEST_RADIUS) return VS_OK;
    window w = {.framework = framework, .ball = ball, .centre = ball.centre};
    vs_status status = vs_cell_list_gather(
        &framework->bins, vs_cube(ball.centre, farthest_side(&w) + framework->largest), &w.near,
        err);
    keep_near_atoms(&w);
    for (int round = 0; round < ROUNDS && !status; round++) {
        (round ? fit_plane_to_sides : fit_plane_to_contacts)(&w);
        if (make_discs(&w))
            fit_ellipse(&w);
        else
            status = vs_no_memory(err);
    }
    if (!status) {
        keep_bounding_atoms(&w);
        if (!(*out = report(&w, structure))) status = vs_no_memory(err);
    }
    free(w.near.at);
    free(w.discs.at);
    return status;
}

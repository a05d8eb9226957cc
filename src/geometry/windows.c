/* A box is halved until few atoms can be the nearest in it, and then their triples are tried.
 * Where symmetry ties many atoms, halving does not help, so smaller boxes settle for more. */
#include "geometry/windows.h"

#define FEW_ATOMS 10
#define PATIENCE 5 /* halvings before that number begins to grow */
#define SMALLEST_HALF 1e-3
#define EDGE_SLACK 1e-4 /* a centre this far outside its triangle, as a share, counts as inside */

/* The ball that touches three atoms and has its centre in their triangle, if there is one. With s
 * the distance to the first atom, the centre is linear in s, which leaves a quadratic. */
static bool touch_three(const vs_ball *a, const vs_ball *b, const vs_ball *c, vs_ball *touching) {
    vec3 u = vec_sub(b->centre, a->centre), v = vec_sub(c->centre, a->centre);
    double uu = vec_square(u), uv = vec_dot(u, v), vv = vec_square(v), area = uu * vv - uv * uv;
    if (!(area > 1e-12 * uu * vv)) return false;
    double du = b->radius - a->radius, dv = c->radius - a->radius, inverse = 1 / area;
    double e = (uu - du * du) / 2, f = (vv - dv * dv) / 2;
    double u0 = (vv * e - uv * f) * inverse, u1 = (vv * du - uv * dv) * inverse;
    double v0 = (uu * f - uv * e) * inverse, v1 = (uu * dv - uv * du) * inverse;
    double constant = e * u0 + f * v0, linear = du * u0 + dv * v0, square = du * u1 + dv * v1 - 1;
    double s = constant / (linear + sqrt(linear * linear - square * constant));
    double along_u = u0 - s * u1, along_v = v0 - s * v1;
    *touching = (vs_ball){vec_step(vec_step(a->centre, u, along_u), v, along_v), s - a->radius};
    return (along_u >= -EDGE_SLACK) & (along_v >= -EDGE_SLACK) &
           (along_u + along_v <= 1 + EDGE_SLACK) & (s > 0) & (s + du > 0) & (s + dv > 0);
}

static bool is_known(const vs_window_search *search, size_t first, const vs_window *window) {
    for (size_t i = first; i < search->found.count; i++) {
        const vs_window *known = &search->found.at[i];
        if (vec_square(vec_sub(known->ball.centre, window->ball.centre)) < VS_TIE * VS_TIE &&
            fabs(vec_dot(known->normal, window->normal)) > 0.9999)
            return true;
    }
    return false;
}

/* In the middle of a symmetric cage many triples have a plane, but other atoms shut both sides. */
static bool leads_somewhere(const vs_window *window, vs_rivals rivals) {
    for (int side = -1; side <= 1; side += 2) {
        vec3 doorstep = vec_step(window->ball.centre, window->normal, side * VS_DOORSTEP);
        if (vs_clearance_among(rivals, doorstep) > window->ball.radius - 0.1 * VS_DOORSTEP)
            return true;
    }
    return false;
}

static bool try_triple(vs_window_search *search, size_t first, vs_box box, vs_rivals rivals,
                       const vs_ball *a, const vs_ball *b, const vs_ball *c) {
    vec3 normal = vec_cross(vec_sub(b->centre, a->centre), vec_sub(c->centre, a->centre));
    if (fabs(vec_dot(normal, vec_sub(box.centre, a->centre))) > vec_dot(vec_abs(normal), box.half))
        return true;
    vs_window window;
    if (!touch_three(a, b, c, &window.ball) || !vs_box_holds(box, window.ball.centre)) return true;
    window.normal = vec_unit(normal);
    if (is_known(search, first, &window)) return true;
    double clearance = vs_clearance_among(rivals, window.ball.centre);
    if (clearance < window.ball.radius - VS_TIE) return true;
    window.ball.radius = clearance;
    return !leads_somewhere(&window, rivals) || vs_list_push(&search->found, window);
}

static bool try_all_triples(vs_window_search *search, vs_box box, vs_rivals rivals) {
    size_t first = search->found.count;
    box = vs_box_grown(box, 1e-9);
    for (size_t i = 0; i < rivals.count; i++)
        for (size_t j = i + 1; j < rivals.count; j++)
            for (size_t k = j + 1; k < rivals.count; k++)
                if (!try_triple(search, first, box, rivals, vs_rival(rivals, i),
                                vs_rival(rivals, j), vs_rival(rivals, k)))
                    return false;
    return true;
}

/* Whether a plane parts the box from all the atoms, so that none of their triangles meets it. */
static bool is_beside(vs_box box, vs_rivals rivals) {
    vec3 toward = vec(0, 0, 0);
    for (size_t i = 0; i < rivals.count; i++)
        toward = vec_add(toward, vec_sub(vs_rival(rivals, i)->centre, box.centre));
    double least = INFINITY;
    for (size_t i = 0; i < rivals.count; i++) {
        double along = vec_dot(toward, vec_sub(vs_rival(rivals, i)->centre, box.centre));
        least = VS_MIN(least, along);
    }
    return least > vec_dot(vec_abs(toward), box.half) + 1e-6;
}

/* The rivals of a box around this one are the `count` from `first` on the stack. */
static bool search_box(vs_window_search *search, vs_box box, const vs_ball *balls, size_t first,
                       size_t count, size_t depth) {
    size_t next = first + count;
    if (!vs_list_reserve(&search->stack, next + count)) return false;
    vs_rivals rivals = vs_cull((vs_rivals){balls, search->stack.at + first, count},
                               vs_box_grown(box, VS_DOORSTEP), search->stack.at + next);
    if (rivals.count < 3 || is_beside(box, rivals)) return true;
    int axis = vec_largest_axis(box.half);
    if (rivals.count + PATIENCE <= FEW_ATOMS + VS_MAX(depth, PATIENCE) ||
        box.half.at[axis] < SMALLEST_HALF)
        return try_all_triples(search, box, rivals);
    return search_box(search, vs_box_half(box, axis, 0), balls, next, rivals.count, depth + 1) &&
           search_box(search, vs_box_half(box, axis, 1), balls, next, rivals.count, depth + 1);
}

vs_status vs_find_windows(vs_window_search *search, vs_box box, vs_rivals rivals, vs_error *err) {
    search->found.count = 0;
    if (!vs_list_reserve(&search->stack, rivals.count + 1)) return vs_no_memory(err);
    memcpy(search->stack.at, rivals.which, rivals.count * sizeof *rivals.which);
    return search_box(search, box, rivals.balls, 0, rivals.count, 0) ? VS_OK : vs_no_memory(err);
}

void vs_window_search_free(vs_window_search *search) {
    free(search->found.at);
    free(search->stack.at);
}

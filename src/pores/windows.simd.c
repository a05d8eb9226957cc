/* A branch-and-bound search: a box is halved until few atoms can be the nearest in it, and then all
 * their triples are tried. Halving cannot part atoms that tie, so smaller boxes accept more.
 *
 * That search only lists triples, as a device does. Either list is then put in order and confirmed
 * by one routine, so that the windows are the same to the bit whoever listed them. */
#include "pores/windows.h"

#include <assert.h>

#include "math/lanes.h"
#include "pores/ascent.h"

#define FEW_ATOMS 9
#define STRICT_DEPTH 5 /* halvings before that number begins to grow */
#define SMALLEST_HALF (2 * VS_TIE)
#define EDGE_SLACK 1e-4 /* a centre this far outside its triangle, as a share, counts as inside */

/* The columns of a table of pairs of balls. */
enum { SECOND, THIRD = VS_GAP, PAIR_COLUMNS = 2 * VS_GAP };

/* For each lane, the ball that touches three atoms and has its centre in their plane. To spare
 * divisions, all is `scale` times its value. */
typedef struct {
    lanes3 u, v, centre; /* the triangle's sides, and the centre as seen from the box's */
    lanes distance;      /* to the first atom's centre */
    lanes scale;
    unsigned inside; /* both the triangle and the box */
} touching;

typedef struct {
    lanes3 centre;
    lanes radius;
} balls;

static inline balls balls_at(vs_table table, int column, size_t row) {
    return (balls){lanes3_at(table, column + VS_CENTRE, row),
                   lanes_at(table, column + VS_RADIUS, row)};
}

/* The centre is linear in its distance to the first atom, which leaves a quadratic for that. */
static inline touching touch_three(vs_ball first, balls second, balls third, vs_box box) {
    lanes3 u = lanes3_sub(second.centre, lanes3_of(first.centre));
    lanes3 v = lanes3_sub(third.centre, lanes3_of(first.centre));
    lanes du = second.radius - first.radius, dv = third.radius - first.radius;
    lanes uu = lanes3_dot(u, u), uv = lanes3_dot(u, v), vv = lanes3_dot(v, v),
          area = uu * vv - uv * uv;
    lanes e = (uu - du * du) * 0.5, f = (vv - dv * dv) * 0.5;
    lanes u0 = vv * e - uv * f, u1 = vv * du - uv * dv, v0 = uu * f - uv * e,
          v1 = uu * dv - uv * du;
    lanes constant = e * u0 + f * v0, linear = du * u0 + dv * v0, square = du * u1 + dv * v1 - area;
    lanes divisor = linear + lanes_sqrt(linear * linear - square * constant);
    lanes along_u = u0 * divisor - constant * u1, along_v = v0 * divisor - constant * v1;

    touching t = {.u = u, .v = v, .distance = constant * area, .scale = divisor * area};
    t.centre = lanes3_scale(lanes3_of(vec_sub(first.centre, box.centre)), t.scale);
    t.centre = lanes3_step(lanes3_step(t.centre, u, along_u), v, along_v);
    lanes least_share = lanes_min(lanes_min(along_u, along_v), t.scale - (along_u + along_v));
    lanes3 outside = lanes3_step(lanes3_abs(t.centre), lanes3_of(box.half), -t.scale);
    t.inside = lanes_below(uu * vv * 1e-12, area) &
               lanes_below(t.scale * -EDGE_SLACK, least_share) &
               lanes_below(lanes_max(lanes_max(outside.x, outside.y), outside.z), lanes_of(0));
    return t;
}

/* Whether an atom reaches into the ball. This takes no square roots. */
static inline bool is_entered(vs_ball ball, vs_table atoms) {
    unsigned inside = 0;
    for (size_t i = 0; i < atoms.count; i += LANES) {
        lanes3 away = lanes3_sub(lanes3_of(ball.centre), lanes3_at(atoms, VS_CENTRE, i));
        lanes reach = lanes_at(atoms, VS_RADIUS, i) + ball.radius;
        inside |= lanes_below(lanes3_dot(away, away), reach * lanes_abs(reach));
    }
    return inside;
}

static bool is_narrower_beside(const vs_window *window, int side, double radius, vs_table atoms) {
    const double offset = side ? VS_SADDLE_OFFSET : -VS_SADDLE_OFFSET;
    return is_entered((vs_ball){vec_step(window->ball.centre, window->normal, offset), radius},
                      atoms);
}

static bool has_a_way_out(const vs_window *window, vs_table atoms) {
    const double level = window->ball.radius - 0.1 * VS_SADDLE_OFFSET;
    return !is_narrower_beside(window, 0, level, atoms) ||
           !is_narrower_beside(window, 1, level, atoms);
}

/* Whether a window can be skipped, as one of many that share the centre of a ring or a cage. */
static bool is_known(const vs_window_search *search, const vs_window *window) {
    bool same_place = false;
    for (size_t i = 0; i < search->found.count; i++) {
        const vs_window *known = &search->found.at[i];
        if (vec_square(vec_sub(known->ball.centre, window->ball.centre)) > VS_TIE * VS_TIE)
            continue;
        if (fabs(vec_dot(known->normal, window->normal)) > 0.9999) return true;
        same_place = true;
    }
    return same_place && !has_a_way_out(window, search->atoms);
}

static vec3 in_lane(lanes3 v, int lane) { return vec(v.x[lane], v.y[lane], v.z[lane]); }

static vs_ball ball_in_lane(const touching *t, int lane, vs_ball first, vs_box box) {
    double inverse = 1 / t->scale[lane];
    return (vs_ball){vec_step(box.centre, in_lane(t->centre, lane), inverse),
                     t->distance[lane] * inverse - first.radius};
}

static bool add_window(vs_window_search *search, vs_window window) {
    for (int side = 0; side < 2; side++)
        window.obstructed[side] =
            is_narrower_beside(&window, side, window.ball.radius, search->atoms);
    return vs_list_push(&search->found, window);
}

/* Adds a triple's ball if it lies in the box and no atom is nearer than those three. */
static bool confirm(vs_window_search *search, vs_box box, const uint32_t rows[3]) {
    const vs_table atoms = search->atoms;
    const vs_ball first = vs_ball_in(atoms, rows[0]), second = vs_ball_in(atoms, rows[1]),
                  third = vs_ball_in(atoms, rows[2]);
    const touching t =
        touch_three(first, (balls){lanes3_of(second.centre), lanes_of(second.radius)},
                    (balls){lanes3_of(third.centre), lanes_of(third.radius)}, box);
    if (!(t.inside & 1)) return true;
    const vs_ball ball = ball_in_lane(&t, 0, first, box);
    const vs_window window = {{ball.centre, vs_least_gap(atoms, ball.centre)},
                              vec_unit(vec_cross(in_lane(t.u, 0), in_lane(t.v, 0))),
                              .atoms = rows[2] >> ROW_BITS ? VS_NO_TRIPLE
                                                           : TRIPLE_OF(rows[0], rows[1], rows[2])};
    return fabs(window.ball.radius - ball.radius) > VS_TIE || is_known(search, &window) ||
           add_window(search, window);
}

static int by_rows(const void *first, const void *second) {
    const uint32_t *a = first, *b = second;
    const int k = a[0] != b[0] ? 0 : a[1] != b[1] ? 1 : 2;
    return (a[k] > b[k]) - (a[k] < b[k]);
}

/* The triples must be sorted. */
static bool confirm_triples(vs_window_search *search, vs_box box) {
    for (size_t i = 0; i < search->triples.count; i++) {
        const vs_triple_of_atoms *next = &search->triples.at[i];
        if (i && by_rows(next - 1, next) == 0) continue;
        if (!confirm(search, vs_box_grown(box, 1e-9), next->rows)) return false;
    }
    return true;
}

/* Adds a ball's pairs with those after it. */
static void add_pairs(vs_table *pairs, vs_table candidates, size_t ball) {
    vs_table out = *pairs;
    for (size_t i = ball + 1; i < candidates.count; i += LANES) {
        for (int column = 0; column < THIRD; column++) {
            size_t row = out.count + i - (ball + 1);
            lanes_store(vs_column(out, SECOND + column) + row,
                        lanes_of(vs_column(candidates, column)[ball]));
            lanes_store(vs_column(out, THIRD + column) + row, lanes_at(candidates, column, i));
        }
    }
    pairs->count += candidates.count - (ball + 1);
}

static bool try_all_triples(vs_window_search *search, vs_box box, vs_table candidates) {
    size_t n = candidates.count;
    if (!vs_table_reserve(&search->pairs, n * n / 2, PAIR_COLUMNS)) return false;
    search->pairs.count = 0;
    for (size_t ball = n - 1; --ball > 0;) add_pairs(&search->pairs, candidates, ball);
    vs_table pairs = search->pairs;
    box = vs_box_grown(box, 1e-8);
    for (size_t ball = 0; ball + 2 < n; ball++) {
        vs_ball atom = vs_ball_in(candidates, ball);
        size_t later_pairs = (n - 1 - ball) * (n - 2 - ball) / 2;
        for (size_t row = 0; row < later_pairs; row += LANES) {
            touching t =
                touch_three(atom, balls_at(pairs, SECOND, row), balls_at(pairs, THIRD, row), box);
            for (unsigned left = t.inside & lanes_before(row, later_pairs); left;
                 left &= left - 1) {
                int lane = __builtin_ctz(left);
                const vs_triple_of_atoms triple = {
                    {(uint32_t)vs_column(candidates, VS_INDEX)[ball],
                     (uint32_t)vs_column(pairs, SECOND + VS_INDEX)[row + (size_t)lane],
                     (uint32_t)vs_column(pairs, THIRD + VS_INDEX)[row + (size_t)lane]}};
                vs_ball found = ball_in_lane(&t, lane, atom, box);
                found.radius -= 2 * VS_TIE;
                if (!is_entered(found, candidates) && !vs_list_push(&search->triples, triple))
                    return false;
            }
        }
    }
    return true;
}

/* Where too many atoms tie at one point, any way out of it is along a line. Of three windows at
 * right angles, some side faces each end of that line, so they replace all the triples. */
static bool add_degenerate_vertices(vs_window_search *search, vs_box box, vs_table candidates) {
    vs_window window = {.ball = {box.centre, vs_least_gap(candidates, box.centre)},
                        .atoms = VS_NO_TRIPLE};
    for (int k = 0; k < 3; k++) {
        window.normal = vec(k == 0, k == 1, k == 2);
        if (!add_window(search, window)) return false;
    }
    return vs_list_push(&search->degenerate_vertices, box.centre);
}

/* Whether the ascents from such a point begin well outside this box, which then needs no search. */
static bool is_at_degenerate_vertices(const vs_window_search *search, vs_box box) {
    vs_box near = vs_box_grown((vs_box){box.centre, vec_scale(box.half, -1)}, VS_SADDLE_OFFSET / 4);
    for (size_t i = 0; i < search->degenerate_vertices.count; i++)
        if (vs_box_holds(near, search->degenerate_vertices.at[i])) return true;
    return false;
}

/* Whether all the atoms lie that way from the box, so that none of their triangles meets it. */
static bool lie_toward(vs_box box, vs_table candidates, vec3 toward) {
    lanes least = lanes_of(INFINITY), most = -least;
    for (size_t i = 0; i < candidates.count; i += LANES) {
        const lanes along = lanes3_dot(lanes3_of(toward), lanes3_at(candidates, VS_CENTRE, i));
        const lane_mask is_atom = lanes_at(candidates, VS_CENTRE, i) < VS_PADDING_PLACE;
        least = lanes_min(least, lanes_where(is_atom, along, least));
        most = lanes_max(most, lanes_where(is_atom, along, most));
    }
    const double low = lanes_least(least), high = -lanes_least(-most);
    return low - 2 * EDGE_SLACK * (high - low) >=
           vec_dot(toward, box.centre) + vec_dot(vec_abs(toward), box.half) + 1e-6;
}

static vec3 toward_centroid(vs_box box, vs_table candidates) {
    vec3 toward = vec_scale(box.centre, -(double)candidates.count);
    for (size_t i = 0; i < candidates.count; i++)
        toward = vec_add(toward, vs_table_vec(candidates, VS_CENTRE, i));
    return toward;
}

/* The direction that best separates the atoms from the box, or zero. A ring's atoms tie all along
 * its axis, where the direction to their centroid fails to separate them. */
static vec3 toward_all(vs_box box, vs_table candidates, vs_table constraints) {
    constraints.count = 0;
    for (size_t i = 0; i < candidates.count; i++)
        vs_add_constraint(&constraints, 1, 0,
                          vec_sub(vs_table_vec(candidates, VS_CENTRE, i), box.centre));
    vec3 toward;
    return vs_lp_step(constraints, 0, vs_cube(vec(0, 0, 0), 1), &toward) ? toward : vec(0, 0, 0);
}

static bool search_box(vs_window_search *search, vs_box box, size_t depth) {
    assert(depth < VS_MAX_HALVINGS);
    vs_table *candidates = &search->candidates[depth];
    if (search->degenerate_vertices.count && is_at_degenerate_vertices(search, box)) return true;
    if (!vs_cull(depth ? candidates[-1] : search->atoms, box, candidates)) return false;
    if (candidates->count <= VS_FEW_CANDIDATES) vs_cull_thoroughly(candidates, box);
    size_t count = candidates->count;
    if (count < 3 || lie_toward(box, *candidates, toward_centroid(box, *candidates))) return true;
    if (count <= FEW_ATOMS) return try_all_triples(search, box, *candidates);
    if (depth > STRICT_DEPTH) {
        if (!vs_table_reserve(&search->constraints, count + VS_BOX_CONSTRAINTS,
                              VS_CONSTRAINT_COLUMNS))
            return false;
        if (lie_toward(box, *candidates, toward_all(box, *candidates, search->constraints)))
            return true;
    }
    int axis = vec_largest_axis(box.half);
    bool smallest = box.half.at[axis] < SMALLEST_HALF;
    if (count <= MAX_LEAF_ATOMS && (smallest || count + STRICT_DEPTH <= FEW_ATOMS + depth))
        return try_all_triples(search, box, *candidates);
    if (smallest) return add_degenerate_vertices(search, box, *candidates);
    return search_box(search, vs_box_half(box, axis, 0), depth + 1) &&
           search_box(search, vs_box_half(box, axis, 1), depth + 1);
}

vs_status vs_find_windows(vs_window_search *search, vs_box box, vs_candidates candidates,
                          vs_error *err) {
    search->found.count = search->triples.count = search->degenerate_vertices.count = 0;
    if (!vs_tabulate(candidates, &search->atoms)) return vs_no_memory(err);
    if (!search_box(search, box, 0)) return vs_no_memory(err);
    if (search->triples.count > 1) vs_list_sort(&search->triples, by_rows);
    return confirm_triples(search, box) ? VS_OK : vs_no_memory(err);
}

vs_status vs_confirm_windows(vs_window_search *search, vs_box box, vs_candidates candidates,
                             const window_candidate *listed, size_t count, vs_error *err) {
    search->found.count = search->triples.count = 0;
    if (!count) return VS_OK;
    if (!vs_tabulate(candidates, &search->atoms) || !vs_list_reserve(&search->triples, count))
        return vs_no_memory(err);
    /* They are few, so each finds its place in the order by counting those before it. */
    for (size_t i = 0; i < count; i++) {
        const uint32_t atoms = listed[i].atoms;
        size_t place = 0;
        for (size_t k = 0; k < count; k++) place += listed[k].atoms < atoms + (k < i);
        search->triples.at[place] =
            (vs_triple_of_atoms){{ROW_IN(atoms, 0), ROW_IN(atoms, 1), ROW_IN(atoms, 2)}};
    }
    search->triples.count = count;
    return confirm_triples(search, box) ? VS_OK : vs_no_memory(err);
}

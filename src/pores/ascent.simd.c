#include "pores/ascent.h"

#include <assert.h>

#include "math/lanes.h"

#define ARRIVED 2e-5 /* Å; after a step this short, the error is about its square */
#define MAX_STEPS 100000
#define MAX_PIVOTS 100
#define MIN_PIVOT 1e-10
#define ALLOWED_EXCESS 1e-11

/* A tiny slope in no special direction, added to the objective. It breaks the ties that symmetry
 * causes, and moves an ascent off a saddle. */
static const double tilt[3] = {1.3713e-8, 2.2417e-8, 1.7931e-8};

typedef double four __attribute__((vector_size(32)));
typedef int64_t four_mask __attribute__((vector_size(32)));

/* The simplex basis: four constraints that hold with equality. */
typedef struct {
    double corner[4]; /* step and height */
    four edges[4];    /* how each of those moves as each constraint is relaxed */
    four duals;       /* the dual variables, which are never negative */
} basis;

/* The box's best corner under one plane. */
static inline basis first_basis(vs_table constraints, size_t plane, vs_box box) {
    vec3 slope = vs_table_vec(constraints, VS_SLOPE, plane), gain, sign, corner;
    for (int k = 0; k < 3; k++) {
        gain.at[k] = tilt[k] + slope.at[k];
        sign.at[k] = copysign(1, gain.at[k]);
        corner.at[k] = box.centre.at[k] + sign.at[k] * box.half.at[k];
    }
    double height = vs_column(constraints, VS_VALUE)[plane] + vec_dot(slope, corner);
    return (basis){.corner = {corner.x, corner.y, corner.z, height},
                   .edges = {{sign.x, 0, 0, 0},
                             {0, sign.y, 0, 0},
                             {0, 0, sign.z, 0},
                             {slope.x * sign.x, slope.y * sign.y, slope.z * sign.z, 1}},
                   .duals = {fabs(gain.x), fabs(gain.y), fabs(gain.z), 1}};
}

/* Brings into the basis a constraint that the corner violates, so that its slack is negative. */
static inline bool pivot(basis *b, vs_table constraints, size_t entering, double slack) {
    static const four units[4] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}};
    vec3 slope = vs_table_vec(constraints, VS_SLOPE, entering);
    four rates =
        (b->edges[3] * vs_column(constraints, VS_WEIGHT)[entering] - b->edges[0] * slope.x) -
        (b->edges[1] * slope.y + b->edges[2] * slope.z);
    four_mask usable = rates > MIN_PIVOT;
    four inverses = 1 / rates, none = {INFINITY, INFINITY, INFINITY, INFINITY};
    four ratios = (four)((usable & (four_mask)(b->duals * inverses)) | (~usable & (four_mask)none));
    int low = ratios[1] < ratios[0], high = 2 + (ratios[3] < ratios[2]);
    int leaving = VS_MIN(ratios[2], ratios[3]) < VS_MIN(ratios[0], ratios[1]) ? high : low;
    if (ratios[leaving] == INFINITY) return false;
    four change = (rates - units[leaving]) * inverses[leaving];
    for (int k = 0; k < 4; k++) {
        b->corner[k] += slack * inverses[leaving] * b->edges[k][leaving];
        b->edges[k] -= change * b->edges[k][leaving];
    }
    b->duals -= change * b->duals[leaving];
    return true;
}

bool vs_lp_step(vs_table constraints, size_t first, vs_box box, vec3 *step) {
    assert(first < constraints.count && vs_column(constraints, VS_WEIGHT)[first] == 1);
    assert(constraints.count + VS_BOX_CONSTRAINTS + LANES <= constraints.stride);
    for (int column = 0; column < VS_SLACK; column++)
        memset(vs_column(constraints, column) + constraints.count, 0,
               (VS_BOX_CONSTRAINTS + LANES) * sizeof(double));
    for (int k = 0; k < 3; k++) {
        for (int sign = -1; sign <= 1; sign += 2) {
            vs_column(constraints, VS_SLOPE + k)[constraints.count] = -sign;
            vs_column(constraints, VS_VALUE)[constraints.count++] =
                sign * box.centre.at[k] + box.half.at[k];
        }
    }
    basis b = first_basis(constraints, first, box);
    for (int pivots = 0; pivots < MAX_PIVOTS; pivots++) {
        vec3 corner = vec(b.corner[0], b.corner[1], b.corner[2]);
        lanes least = lanes_of(0);
        for (size_t i = 0; i < constraints.count; i += LANES) {
            lanes slack = lanes3_dot(lanes3_at(constraints, VS_SLOPE, i), lanes3_of(corner)) +
                          (lanes_at(constraints, VS_VALUE, i) -
                           lanes_at(constraints, VS_WEIGHT, i) * b.corner[3]);
            lanes_store(vs_column(constraints, VS_SLACK) + i, slack);
            least = lanes_min(slack, least);
        }
        double worst = lanes_least(least);
        /* Rounding error grows with each pivot, and so does the violation that is tolerated. */
        if (-worst <= ALLOWED_EXCESS * (1 + pivots * pivots)) {
            *step = corner;
            return vs_box_holds(vs_box_grown(box, 1e-6), corner);
        }
        if (!pivot(&b, constraints,
                   lanes_find(vs_column(constraints, VS_SLACK), constraints.count, worst), worst))
            return false;
    }
    return false;
}

/* Loads the candidate atoms of the leaf that holds the point. */
static vs_status enter_leaf(vs_ascent *ascent, vec3 point, vs_error *err) {
    vs_local_candidates near = vs_candidates_at(ascent->field, point);
    ascent->in_leaf =
        vs_tabulate(near.candidates, &ascent->candidates) &&
        vs_table_reserve(&ascent->constraints, near.candidates.count + 1 + VS_BOX_CONSTRAINTS,
                         VS_CONSTRAINT_COLUMNS);
    ascent->to_ortho_box = vec_sub(near.point, point);
    ascent->valid = near.valid;
    return ascent->in_leaf ? VS_OK : vs_no_memory(err);
}

static vs_status move_to(vs_ascent *ascent, vec3 point, vs_error *err) {
    vs_box leaf = vs_box_grown(ascent->valid, -ascent->field->margin / 2);
    if (!ascent->in_leaf || !vs_box_holds(leaf, vec_add(point, ascent->to_ortho_box)))
        VS_TRY(enter_leaf(ascent, point, err));
    vec3 moved = vec_add(point, ascent->to_ortho_box);
    size_t count = ascent->candidates.count;
    vs_table candidates = ascent->candidates, constraints = ascent->constraints;
    lanes least = lanes_of(INFINITY);
    for (size_t i = 0; i < count; i += LANES) {
        lanes3 away = lanes3_sub(lanes3_of(moved), lanes3_at(candidates, VS_CENTRE, i));
        lanes distance = lanes_sqrt(lanes3_dot(away, away) + 1e-30),
              gap = distance - lanes_at(candidates, VS_RADIUS, i);
        lanes3_store(constraints, VS_SLOPE, i, lanes3_scale(away, 1 / distance));
        lanes_store(vs_column(constraints, VS_WEIGHT) + i, lanes_of(1));
        lanes_store(vs_column(constraints, VS_VALUE) + i, gap);
        least = lanes_min(least, gap);
    }
    ascent->constraints.count = count;
    ascent->at = (vs_ball){point, lanes_least(least)};
    ascent->nearest = lanes_find(vs_column(constraints, VS_VALUE), count, ascent->at.radius);
    ascent->room = (vs_box){vec_sub(ascent->valid.centre, moved), ascent->valid.half};
    return VS_OK;
}

vs_status vs_ascent_begin(vs_ascent *ascent, vec3 start, vs_error *err) {
    ascent->on_vertex = false;
    ascent->steps = 0;
    return move_to(ascent, start, err);
}

/* Most ascents begin beside their vertex, where just four atoms tie. The best step then makes their
 * planes meet, if that step is tiny and their slopes point every way. */
static bool step_among_four(const vs_ascent *ascent, vec3 *step) {
    const vs_table planes = ascent->constraints;
    const double *values = vs_column(planes, VS_VALUE);
    size_t rows[4], count = 0;
    for (size_t i = 0; i < planes.count; i += LANES)
        for (unsigned tied =
                 lanes_below(lanes_load(values + i), lanes_of(ascent->at.radius + 2 * ARRIVED)) &
                 lanes_before(i, planes.count);
             tied; tied &= tied - 1) {
            if (count == 4) return false;
            rows[count++] = i + (size_t)__builtin_ctz(tied);
        }
    if (count < 4) return false;
    const vec3 first = vs_table_vec(planes, VS_SLOPE, rows[0]);
    mat3 slopes;
    for (int k = 0; k < 3; k++)
        slopes.row[k] = vec_sub(first, vs_table_vec(planes, VS_SLOPE, rows[k + 1]));
    if (fabs(mat_determinant(&slopes)) < 1e-4) return false;
    const mat3 inverse = mat_inverse(&slopes);
    const vec3 weights = vec_times(first, &inverse),
               above = vec(values[rows[1]] - values[rows[0]], values[rows[2]] - values[rows[0]],
                           values[rows[3]] - values[rows[0]]);
    for (int k = 0; k < 3; k++) step->at[k] = vec_dot(inverse.row[k], above);
    return VS_MIN(VS_MIN(weights.x, weights.y), weights.z) > 1e-4 &&
           weights.x + weights.y + weights.z < 1 - 1e-4 && vec_square(*step) < ARRIVED * ARRIVED;
}

/* By the planes, which fall short of the clearance by about the square of the step. */
static double height_after(vs_table planes, vec3 step) {
    lanes least = lanes_of(INFINITY);
    for (size_t i = 0; i < planes.count; i += LANES) {
        const lanes height = lanes_at(planes, VS_VALUE, i) +
                             lanes3_dot(lanes3_at(planes, VS_SLOPE, i), lanes3_of(step));
        least = lanes_min(least, lanes_where(lanes_at(planes, VS_WEIGHT, i) > 0, height, least));
    }
    return lanes_least(least);
}

vs_status vs_ascent_step(vs_ascent *ascent, vs_error *err) {
    vec3 step;
    if (++ascent->steps > MAX_STEPS)
        return vs_self_check_failed(err, "a search for the widest point of a pore did not end");
    if (!step_among_four(ascent, &step) &&
        !vs_lp_step(ascent->constraints, ascent->nearest, ascent->room, &step)) {
        /* Only an exact tie defeats the simplex method, and a tiny step aside breaks the tie. */
        double angle = ascent->steps;
        step = vec_scale(vec(sin(angle), sin(2.3 * angle), cos(angle)), 2 * ARRIVED);
    }
    ascent->on_vertex = vec_square(step) < ARRIVED * ARRIVED;
    const vec3 next = vec_add(ascent->at.centre, step);
    if (!ascent->on_vertex) return move_to(ascent, next, err);
    ascent->at = (vs_ball){next, height_after(ascent->constraints, step)};
    return VS_OK;
}

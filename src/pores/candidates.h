/* Culling a list of balls to the candidates: those whose surface can be the nearest somewhere in a
 * box, because their cell of the additively weighted Voronoi diagram may meet it. */
#ifndef VS_PORES_CANDIDATES_H
#define VS_PORES_CANDIDATES_H

#include "math/simd_dispatch.h"
#include "math/table.h"
#include "model/reduced_cell.h"

#define VS_TIE 1e-5        /* Å; distances this close count as equal */
#define VS_MAX_HALVINGS 96 /* of a box; more than takes the largest cell down to VS_TIE */

/* Some of an array's balls. */
typedef struct {
    const vs_ball *balls;
    const uint32_t *which;
    size_t count;
} vs_candidates;

/* The distance to the nearest surface; negative inside a ball. */
static inline double vs_clearance_among(vs_candidates candidates, vec3 point) {
    double least = INFINITY;
    for (size_t i = 0; i < candidates.count; i++) {
        const vs_ball *ball = &candidates.balls[candidates.which[i]];
        double gap = vec_distance(point, ball->centre) - ball->radius;
        least = VS_MIN(least, gap);
    }
    return least;
}

#define VS_PADDING_PLACE 1e30

/* The columns of a table of balls. It is padded with balls whose x is VS_PADDING_PLACE.
 * VS_INDEX is a ball's row before any were culled. */
enum { VS_CENTRE, VS_RADIUS = 3, VS_INDEX, VS_GAP /* scratch */, VS_BALL_COLUMNS };

static inline vs_ball vs_ball_in(vs_table table, size_t row) {
    return (vs_ball){vs_table_vec(table, VS_CENTRE, row), vs_column(table, VS_RADIUS)[row]};
}

/* This and vs_cull() are false without memory. */
bool VS_FOR_EACH_SIMD(vs_tabulate, vs_candidates candidates, vs_table *table);
#define vs_tabulate VS_BY_SIMD(vs_tabulate)

/* Sets `kept` to the balls that may, somewhere in the box, be nearer than its centre's nearest. */
bool VS_FOR_EACH_SIMD(vs_cull, vs_table balls, vs_box box, vs_table *kept);
#define vs_cull VS_BY_SIMD(vs_cull)

/* The same with every ball as the reference in turn, for at most VS_FEW_CANDIDATES of them. */
#define VS_FEW_CANDIDATES 16
void VS_FOR_EACH_SIMD(vs_cull_thoroughly, vs_table *balls, vs_box box);
#define vs_cull_thoroughly VS_BY_SIMD(vs_cull_thoroughly)

/* As vs_clearance_among(). Leaves each ball's distance in VS_GAP. */
double VS_FOR_EACH_SIMD(vs_least_gap, vs_table balls, vec3 point);
#define vs_least_gap VS_BY_SIMD(vs_least_gap)

#endif

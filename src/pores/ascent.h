/* Ascent of the clearance to a vertex (a local maximum), by sequential linear programming.
 *
 * The distance to an atom is convex, so it lies above its tangent plane. Each step goes to the
 * highest point under all those planes. So the path never descends and cannot leave its region, and
 * it converges as Newton's method does. */
#ifndef VS_PORES_ASCENT_H
#define VS_PORES_ASCENT_H

#include "pores/clearance.h"

/* The columns of a table of linear constraints: weight × height <= value + slope · step. */
enum { VS_SLOPE, VS_WEIGHT = 3, VS_VALUE, VS_SLACK /* scratch */, VS_CONSTRAINT_COLUMNS };

static inline void vs_add_constraint(vs_table *constraints, double weight, double value,
                                     vec3 slope) {
    vs_table_set_vec(*constraints, VS_SLOPE, constraints->count, slope);
    vs_column(*constraints, VS_WEIGHT)[constraints->count] = weight;
    vs_column(*constraints, VS_VALUE)[constraints->count++] = value;
}

#define VS_BOX_CONSTRAINTS 6

/* Finds the step within the box that allows the greatest height, by the dual simplex method. The
 * table needs room for VS_BOX_CONSTRAINTS more rows. Row `first` has weight 1, and should have the
 * least value. False if the constraints contradict each other or rounding defeats the method. */
bool VS_FOR_EACH_SIMD(vs_lp_step, vs_table constraints, size_t first, vs_box box, vec3 *step);
#define vs_lp_step VS_BY_SIMD(vs_lp_step)

/* Zeroed but for `field` to begin with; serves one thread. Release with vs_ascent_free(). */
typedef struct {
    const vs_clearance *field;
    vs_ball at;     /* the largest empty ball around the present point */
    bool on_vertex; /* then no further step may be taken */

    int steps;
    vs_box room; /* where the next step may end, relative to the present point */
    size_t nearest;
    vs_table constraints; /* the tangent planes, with room for one more row and the box's */

    bool in_leaf; /* if so, the rest describes that leaf of the k-d tree */
    vs_table candidates;
    vec3 to_ortho_box;
    vs_box valid;
} vs_ascent;

vs_status VS_FOR_EACH_SIMD(vs_ascent_begin, vs_ascent *ascent, vec3 start, vs_error *err);
#define vs_ascent_begin VS_BY_SIMD(vs_ascent_begin)
vs_status VS_FOR_EACH_SIMD(vs_ascent_step, vs_ascent *ascent, vs_error *err);
#define vs_ascent_step VS_BY_SIMD(vs_ascent_step)

static inline void vs_ascent_free(vs_ascent *ascent) {
    free(ascent->constraints.at);
    free(ascent->candidates.at);
}

#endif

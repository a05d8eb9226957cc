/* The sum itself. It has the terms and the link cells of cl/potential_grid.cl, but a lane takes an
 * atom and not a point. */
#include "potential/direct_sum.h"

#include "compute/host_prelude.h"

#define COLUMNS_AT_ONCE 16
#define FAR_AWAY 1e12f /* Å², past any cutoff */

/* The parts of a well's entry in the table. The second and the third are negative. */
enum { REPULSION, ATTRACTION, SHIFT, QUANTUM };

typedef enum { CLASSICAL_WELL, QUANTUM_WELL, CHARGE } pair_term;

typedef struct {
    floats whole, quantum, gradient[3];
} lane_sums;

FUNCTION floats read_part(const vs_direct_sum *sum, int entry, int part, int atom) {
    return floats_load(sum->table + (size_t)(4 * entry + part) * sum->stride + atom);
}

FUNCTION floats feynman_hibbs(const vs_direct_sum *sum, int entry, int atom, floats inverse) {
    floats sixth = inverse * inverse * inverse;
    return read_part(sum, entry, QUANTUM, atom) * inverse * sixth *
           (132.0f * read_part(sum, entry, REPULSION, atom) * sixth +
            30.0f * read_part(sum, entry, ATTRACTION, atom));
}

/* This and add_charges() return the derivative of what they add by the square of the distance. */
FUNCTION floats add_wells(const vs_direct_sum *sum, int entry, int atom, floats square,
                          bool is_quantum, lane_sums *sums) {
    const float cutoff = sum->grid->parameters.lj_square;
    floats inverse = floats_inverse(square), sixth = inverse * inverse * inverse;
    floats shift =
        sum->grid->parameters.shifted ? read_part(sum, entry, SHIFT, atom) : floats_of(0);
    floats repulsion = read_part(sum, entry, REPULSION, atom) * sixth;
    floats attraction = read_part(sum, entry, ATTRACTION, atom);
    floats energy = shift + sixth * (repulsion + attraction);
    floats slope = -6.0f * repulsion - 3.0f * attraction;
    if (is_quantum) {
        floats term = feynman_hibbs(sum, entry, atom, inverse);
        energy += term;
        slope -= read_part(sum, entry, QUANTUM, atom) * inverse *
                 (7 * 132.0f * repulsion + 4 * 30.0f * attraction);
        /* A pair's shift includes the term's value at the cutoff. */
        term -= floats_where(shift != 0, feynman_hibbs(sum, entry, atom, floats_of(1 / cutoff)),
                             floats_of(0));
        sums->quantum += floats_if_below(square, cutoff, term, floats_of(0));
    }
    sums->whole += floats_if_below(square, cutoff, energy, floats_of(0));
    return floats_if_below(square, cutoff, slope * sixth * inverse, floats_of(0));
}

FUNCTION floats add_charges(const vs_direct_sum *sum, int entry, int atom, floats square,
                            lane_sums *sums) {
    const potential_grid *p = &sum->grid->parameters;
    floats u = square * (2 * p->per_charge_square) - 1.0f, screening = floats_of(0);
    floats by_u = floats_of(0);
    UNROLL
    for (int n = ENERGY_ERF_TERMS - 1; n >= 0; n--) {
        by_u = floats_mad(by_u, u, screening);
        screening = floats_mad(screening, u, floats_of(p->erf_poly[n]));
    }
    floats bare = floats_if_below(square, 1.0f, 1.5f - 0.5f * square, lanes_inverse_root(square));
    floats slope = by_u * (2 * p->per_charge_square) -
                   0.5f * floats_if_below(square, 1.0f, floats_of(1), bare * bare * bare);
    floats charge = read_part(sum, entry, 0, atom);
    sums->whole +=
        floats_if_below(square, p->charge_square, (bare + screening) * charge, floats_of(0));
    return floats_if_below(square, p->charge_square, slope * charge, floats_of(0));
}

FUNCTION int bin_at(const potential_grid *p, float at, float per_bin, int bins) {
    return VS_MAX(VS_MIN((int)((at + p->margin) * per_bin), bins - 1), 0);
}

/* How far a coordinate is from a row of columns. */
FUNCTION float gap_to_column(const potential_grid *p, float at, int column) {
    float middle = ((float)column + 0.5f) * p->column_side - p->margin;
    return VS_MAX(fabsf(at - middle) - 0.5f * p->column_side, 0.0f);
}

/* Runs of atoms in the table. One more is kept than are used, so that a loop may read ahead. */
typedef struct {
    int count, firsts[COLUMNS_AT_ONCE + 1], ends[COLUMNS_AT_ONCE + 1];
} atom_runs;

/* Lists the atoms within a cutoff, in so many columns of row `k` from `first` on. A run is too
 * short for the processor to foresee its end, so neither this nor add_runs() branches on one. */
FUNCTION void list_runs(const vs_potential_grid *grid, const float at[3], float cutoff_square,
                        int k, int first, int columns, atom_runs *runs) {
    const potential_grid *p = &grid->parameters;
    const float gap_z = gap_to_column(p, at[2], k);
    int lowest[COLUMNS_AT_ONCE], highest[COLUMNS_AT_ONCE];
    VECTOR_LOOP
    for (int j = 0; j < COLUMNS_AT_ONCE; j++) {
        const float gap_y = gap_to_column(p, at[1], first + j);
        const float left = cutoff_square - gap_y * gap_y - gap_z * gap_z,
                    reach = sqrtf(fabsf(left));
        lowest[j] = bin_at(p, at[0] - reach, p->per_bin_x, p->bins_x);
        highest[j] = left < 0 ? lowest[j] : bin_at(p, at[0] + reach, p->per_bin_x, p->bins_x) + 1;
    }
    const int *starts = grid->starts + (size_t)(k * p->bins_y + first) * (size_t)p->bins_x;
    int count = 0;
    for (int j = 0; j < columns; j++, starts += p->bins_x) {
        runs->firsts[count] = starts[lowest[j]];
        runs->ends[count] = starts[highest[j]];
        count += starts[lowest[j]] < starts[highest[j]];
    }
    runs->firsts[runs->count = count] = 0;
}

FUNCTION void add_runs(const vs_direct_sum *sum, int field, pair_term term, const float at[3],
                       const atom_runs *runs, bool with_gradient, lane_sums *sums) {
    for (int run = 0, atom = runs->firsts[0]; run < runs->count;) {
        const int left = runs->ends[run] - atom;
        floats apart[3];
        UNROLL
        for (int k = 0; k < 3; k++) apart[k] = read_part(sum, 0, k, atom) - at[k];
        const floats square = floats_if_below(
            LANE_NUMBERS, (float)left,
            apart[0] * apart[0] + apart[1] * apart[1] + apart[2] * apart[2], floats_of(FAR_AWAY));
        const floats slope =
            term == CHARGE ? add_charges(sum, field + 1, atom, square, sums)
                           : add_wells(sum, field + 1, atom, square, term == QUANTUM_WELL, sums);
        UNROLL
        for (int k = 0; k < 3 * with_gradient; k++) sums->gradient[k] += slope * apart[k];
        const int is_last = left <= LANES;
        atom += LANES + (-is_last & (runs->firsts[run + 1] - atom - LANES));
        run += is_last;
    }
}

/* One field's sum at a place in the ortho box, over the columns of atoms within its cutoff.
 * Unless NULL, `gradient` gets its gradient. */
FUNCTION vs_energy_terms sum_field(const vs_direct_sum *sum, int field, pair_term term, vec3 place,
                                   vec3 *gradient) {
    const potential_grid *p = &sum->grid->parameters;
    const float at[3] = {(float)place.x, (float)place.y, (float)place.z};
    const float cutoff_square = term == CHARGE ? p->charge_square : p->lj_square;
    const float cutoff = sqrtf(cutoff_square);
    const int first_y = bin_at(p, at[1] - cutoff, p->per_column, p->bins_y);
    const int end_y = bin_at(p, at[1] + cutoff, p->per_column, p->bins_y) + 1;
    const int end_z = bin_at(p, at[2] + cutoff, p->per_column, p->bins_z) + 1;
    lane_sums sums = {0};
    for (int k = bin_at(p, at[2] - cutoff, p->per_column, p->bins_z); k < end_z; k++)
        for (int j = first_y; j < end_y; j += COLUMNS_AT_ONCE) {
            atom_runs runs;
            list_runs(sum->grid, at, cutoff_square, k, j, VS_MIN(end_y - j, COLUMNS_AT_ONCE),
                      &runs);
            add_runs(sum, field, term, at, &runs, gradient, &sums);
        }
    vs_energy_terms terms = {0};
    vec3 toward_atoms = vec(0, 0, 0);
    for (int lane = 0; lane < LANES; lane++) {
        for (int k = 0; k < 3; k++) toward_atoms.at[k] += sums.gradient[k][lane];
        terms.whole += sums.whole[lane];
        terms.quantum += sums.quantum[lane];
    }
    if (gradient) *gradient = vec_scale(toward_atoms, -2);
    return terms;
}

/* In K per e. */
FUNCTION double sum_potential(const vs_direct_sum *sum, vec3 position, vec3 *gradient) {
    const vs_reduced_cell *reduced = sum->reduced;
    vec3 by_fraction;
    const double potential = sum_field(sum, sum->grid->parameters.lj_grids, CHARGE,
                                       vs_into_ortho_box(reduced, position), gradient)
                                 .whole +
                             vs_mesh_potential(sum->mesh, vs_fractional(reduced, position),
                                               gradient ? &by_fraction : NULL);
    for (int k = 0; gradient && k < 3; k++)
        gradient->at[k] += vec_dot(reduced->inverse.row[k], by_fraction);
    return potential;
}

FUNCTION vs_energy_terms sum_site(const vs_direct_sum *sum, size_t kind, vec3 position,
                                  vec3 *gradient) {
    const vs_potential_grid *grid = sum->grid;
    const vs_site_kind *site = &grid->plan.model->kinds[kind];
    const vec3 at = vs_into_ortho_box(sum->reduced, position);
    vs_energy_terms terms = {0};
    for (int field = 0; field < grid->parameters.lj_grids; field++)
        if (grid->kind_of_field[field] == kind)
            terms = site->is_quantum ? sum_field(sum, field, QUANTUM_WELL, at, gradient)
                                     : sum_field(sum, field, CLASSICAL_WELL, at, gradient);
    terms.whole += site->tail;
    terms.quantum += site->quantum_tail;
    if (!grid->plan.model->charges || site->site->charge == 0) return terms;
    vec3 of_potential;
    terms.whole +=
        site->site->charge * sum_potential(sum, position, gradient ? &of_potential : NULL);
    if (gradient) *gradient = vec_step(*gradient, of_potential, site->site->charge);
    return terms;
}

/* The sum is compiled twice, so that an energy alone costs nothing for the gradient. */
vs_energy_terms vs_sum_site_energy(const vs_direct_sum *sum, size_t kind, vec3 position,
                                   vec3 *gradient) {
    if (!gradient) return sum_site(sum, kind, position, NULL);
    *gradient = vec(0, 0, 0);
    return sum_site(sum, kind, position, gradient);
}

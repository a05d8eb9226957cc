/* The operators that map a crystal's balls onto each other, to within rounding. The geometry is
 * then found for one of each kind of atom and window, and copied to the rest.
 *
 * A file's operators are only candidates. A site such as 0.3333 0.6667 lies a little off its axis,
 * and the answers must be those of the atoms as they are. So each is tried on all atoms, and those
 * that hold make a group, which may be smaller than the file's. */
#ifndef VS_PORES_EXACT_SYMMETRY_H
#define VS_PORES_EXACT_SYMMETRY_H

#include "model/reduced_cell.h"
#include "model/symmetry.h"

/* An operator in Cartesian space. */
typedef struct {
    mat3 rotation;
    vec3 shift;
    bool is_improper;
} vs_isometry;

static inline vec3 vs_turned_by(const vs_isometry *by, vec3 way) {
    return vec_times(way, &by->rotation);
}
static inline vec3 vs_moved_by(const vs_isometry *by, vec3 point) {
    return vec_add(vs_turned_by(by, point), by->shift);
}

/* Finds positions again that are equal but for rounding and whole cells. */
typedef struct {
    VS_LIST(vec3) fractional;
    uint32_t *slots; /* each a position's index, from 1 */
    size_t mask;
} vs_position_table;

typedef struct {
    VS_LIST(vs_isometry) group; /* the identity first; empty where too few hold to be of use */
    vs_position_table atoms;
} vs_exact_symmetry;

/* Release with vs_exact_symmetry_free(), after a failure too. */
vs_status vs_exact_symmetry_init(vs_exact_symmetry *symmetry, const vs_reduced_cell *reduced,
                                 const vs_ball *atoms, size_t count, const vs_operators *candidates,
                                 vs_error *err);
void vs_exact_symmetry_free(vs_exact_symmetry *symmetry);

/* The atom at a point to which an operator has moved some atom, in whichever cell. */
vs_status vs_atom_at(const vs_exact_symmetry *symmetry, const vs_reduced_cell *reduced, vec3 point,
                     uint32_t *atom, vs_error *err);

#endif

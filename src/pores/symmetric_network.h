/* The Voronoi network of a crystal with symmetry, from the windows of one asymmetric unit.
 *
 * That unit is the Dirichlet cell of a general position: the points that are no nearer to any other
 * image of it under the operators. */
#ifndef VS_PORES_SYMMETRIC_NETWORK_H
#define VS_PORES_SYMMETRIC_NETWORK_H

#include "pores/framework.h"
#include "pores/subnetwork.h"

typedef struct {
    vs_ball *orbit; /* of the general position, which comes first */
    vs_cell_list bins;
} vs_asymmetric_unit;

/* Release with vs_asymmetric_unit_free(), after a failure too. */
vs_status vs_asymmetric_unit_init(vs_asymmetric_unit *unit, const vs_framework *framework,
                                  vs_error *err);
void vs_asymmetric_unit_free(vs_asymmetric_unit *unit);

/* Sets `rivals` to the orbit's points that may be the nearest somewhere in a box. */
vs_status vs_find_rivals(const vs_asymmetric_unit *unit, vs_box box, vs_images *rivals,
                         vs_error *err);
/* Whether some of a box within that one may lie in the unit, in any cell. It may be a point. */
bool vs_may_meet_unit(const vs_images *rivals, vs_box box);

/* Sets a zeroed subnetwork for each operator. A window that several take to one place goes to one.
 */
vs_status vs_copy_by_symmetry(const vs_exact_symmetry *symmetry, const vs_reduced_cell *reduced,
                              const vs_subnetwork *parts, size_t count, vs_subnetwork *copies,
                              vs_error *err);

#endif

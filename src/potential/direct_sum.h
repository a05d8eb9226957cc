/* A site's energy at any one place, summed over the atoms. It has no error of interpolation, but
 * costs many times what the splines do, so it serves to correct the few energies on which a result
 * depends most. */
#ifndef VS_POTENTIAL_DIRECT_SUM_H
#define VS_POTENTIAL_DIRECT_SUM_H

#include "potential/ewald.h"

typedef struct {
    const vs_potential_grid *grid;
    const vs_ewald_mesh *mesh; /* only read where the model has charges */
    const vs_reduced_cell *reduced;
    /* The grid's table of atoms, with a row for each of the four parts of its entries, so that a
     * vector can take several atoms at once. */
    float *table;
    size_t stride;
} vs_direct_sum;

/* What is pointed to must outlast the sum. Release with free(sum.table). */
vs_status vs_direct_sum_init(vs_direct_sum *sum, const vs_potential_grid *grid,
                             const vs_ewald_mesh *mesh, const vs_reduced_cell *reduced,
                             vs_error *err);

/* The whole energy, and the part of it that is Feynman-Hibbs terms. */
typedef struct {
    double whole, quantum;
} vs_energy_terms;

/* In K, for one of the probe's kinds of site at a Cartesian position. Unless NULL, `gradient` gets
 * the whole energy's, per Å. That leaves out the steps at the cutoffs. */
vs_energy_terms VS_FOR_EACH_SIMD(vs_sum_site_energy, const vs_direct_sum *sum, size_t kind,
                                 vec3 position, vec3 *gradient);
#define vs_sum_site_energy VS_BY_SIMD(vs_sum_site_energy)

#endif

/* Boltzmann sums over the landscape, from which follow the Henry coefficient and the heat of
 * adsorption. They are the averages that Widom insertion (1963) samples at random. */
#ifndef VS_ADSORPTION_HENRY_H
#define VS_ADSORPTION_HENRY_H

#include "adsorption/reweighting.h"
#include "landscape/barriers.h"

#define VS_HENRY_ERROR 0.01 /* the share by which a weight may be off without a warning */

/* Energies count from the gas. A moment has any Feynman-Hibbs terms twice, as the heat needs them.
 */
typedef struct {
    vs_boltzmann_sums *of_components; /* for free() */
    vs_boltzmann_sums of_channels, of_cell;
    double error; /* the share by which those two weights may be off, as far as that is known */
    vs_spline_correction correction; /* of the channels, or without any of the pockets */
} vs_adsorption_sums;

/* Adds up the basins' sums, and refines them off the grid. Wells that are too deep for any number
 * leave `of_cell` infinite. The queue has the landscape's potentials. */
vs_status vs_sum_weights(const vs_basin_graph *graph, const vs_molecule_flood *flood,
                         vs_queue *queue, vs_work work, vs_adsorption_sums *sums, vs_error *err);

/* The share of a pocket's weight that has no site in any of the spheres, by RASPA's rule. */
double vs_weight_left(const vs_landscape *land, const vs_molecule_flood *flood,
                      const vs_component *pocket, const vs_sphere *spheres, size_t count);

#endif

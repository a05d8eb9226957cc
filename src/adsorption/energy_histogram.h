/* The share of all places and orientations in each range of energy, as a descriptor for machine
 * learning (Bucior et al. 2019, doi:10.1039/C8ME00050F). It is sampled off the grid, so it depends
 * on the cell's setting only by its sampling error, which is under 0.001. */
#ifndef VS_ADSORPTION_ENERGY_HISTOGRAM_H
#define VS_ADSORPTION_ENERGY_HISTOGRAM_H

#include "landscape/landscape.h"

vs_status vs_count_energies(const vs_landscape *land, vs_pool *pool,
                            double shares[VS_DESCRIPTOR_BINS], vs_error *err);

#endif

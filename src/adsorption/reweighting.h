/* Takes the splines' error out of Boltzmann sums, by free-energy perturbation (Zwanzig 1954).
 *
 * The splines make a well a little too wide, which raises a molecule's Henry coefficient by up to a
 * few per cent. So configurations are drawn from the splines' Boltzmann distribution, off the grid,
 * and their energies are summed over the atoms. With ΔU the difference, the true weight is the
 * splines' times ⟨exp(−ΔU)⟩.
 *
 * The same sample gives what Feynman-Hibbs terms add to the heat, RT − ⟨∂(βU)/∂β⟩. Such a term is
 * proportional to β, so it counts twice in that derivative: within ⟨U⟩, and again by its own mean.
 */
#ifndef VS_ADSORPTION_REWEIGHTING_H
#define VS_ADSORPTION_REWEIGHTING_H

#include "adsorption/patch_weights.h"

/* What turns the splines' Boltzmann weight, and their mean energy in kT, into the atoms' own. */
typedef struct {
    double log_factor, rise;
} vs_spline_correction;

/* Corrects the sums of the part's components, all by the same factor and the same mean energy.
 * `error` gets the standard error of that factor, as a share of it. */
vs_status vs_reweight(const vs_patch_weights *weights, vs_boltzmann_sums *of_components,
                      vs_spline_correction *correction, double *error, vs_error *err);

#endif

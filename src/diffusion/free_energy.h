/* The free energy along a channel: minus the logarithm of the Boltzmann weight in each plane across
 * it, over one period. */
#ifndef VS_DIFFUSION_FREE_ENERGY_H
#define VS_DIFFUSION_FREE_ENERGY_H

#include "configspace/labelling.h"
#include "landscape/landscape.h"

typedef struct {
    size_t channel; /* as the result numbers them */
    int3 direction; /* the lattice translation of one period */
    double length;  /* of that, in Å */
    /* In kT above the lowest, at even steps. It is infinite where the grid has nothing open. */
    VS_LIST(double) energies;
} vs_free_energy_profile;

typedef VS_LIST(vs_free_energy_profile) vs_free_energy_profiles;

/* Adds one for each direction of each channel. Release with vs_free_energy_profiles_free(), after a
 * failure too. */
vs_status vs_profile_channels(const vs_landscape *land, const vs_molecule_flood *flood,
                              vs_free_energy_profiles *profiles, vs_error *err);
void vs_free_energy_profiles_free(vs_free_energy_profiles *profiles);

#endif

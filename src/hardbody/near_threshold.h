/* The warning that a molecule with slightly other radii would have other channels or pockets. */
#ifndef VS_HARDBODY_NEAR_THRESHOLD_H
#define VS_HARDBODY_NEAR_THRESHOLD_H

#include "hardbody/sphere_guide.h"

vs_status vs_warn_of_tight_windows(const vs_molecule_flood *flood,
                                   const vs_neighbour_list *neighbours,
                                   const vs_sphere_guide *guide, vs_work work,
                                   vs_warnings *warnings, vs_error *err);

#endif

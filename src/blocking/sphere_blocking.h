/* Blocking spheres for a hard spherical probe, which cover the pockets and stay out of the channels
 * (Martin et al., 2012; see docs/methods.md). A pocket gets its smallest enclosing ball. If that
 * fails, it is halved until its parts' balls do, and parts are merged again where possible. */
#ifndef VS_BLOCKING_SPHERE_BLOCKING_H
#define VS_BLOCKING_SPHERE_BLOCKING_H

#include "pores/boundary.h"

typedef VS_LIST(vs_sphere) vs_spheres;

/* Adds the spheres, pocket by pocket. */
vs_status vs_block_pockets(vs_boundary *boundary, vs_work work, vs_spheres *spheres, vs_error *err);

#endif

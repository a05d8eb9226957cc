/* The memory that a hard molecule's analysis will need. Random insertions, as in Widom's method,
 * estimate the fraction of configurations that are open, and how they fill the grid's masks. */
#ifndef VS_API_MOLECULE_MEMORY_H
#define VS_API_MOLECULE_MEMORY_H

#include "api/pipeline.h"
#include "hardbody/neighbour_list.h"
#include "pores/clearance.h"

/* Reserves the part that grows with the atoms alone, which the estimate itself needs. */
vs_status vs_reserve_molecule_geometry(vs_pipeline *pipeline, vs_error *err);

/* Reserves all of it in place of that part, or fails with a spacing that would fit. This must come
 * before anything that grows with the grid or the poses is made. */
vs_status vs_reserve_molecule_memory(vs_pipeline *pipeline, const vs_clearance *field,
                                     const vs_body *body, const vs_neighbour_list *neighbours,
                                     vs_error *err);

#endif

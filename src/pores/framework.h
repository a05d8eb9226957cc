/* A crystal as hard balls in Cartesian space. */
#ifndef VS_PORES_FRAMEWORK_H
#define VS_PORES_FRAMEWORK_H

#include "model/cell_list.h"
#include "model/radii.h"
#include "pores/candidates.h"
#include "pores/exact_symmetry.h"

typedef struct {
    vs_reduced_cell reduced;
    vs_ball *atoms;
    size_t count;
    double smallest, largest; /* radii */
    vs_cell_list bins;
    vs_exact_symmetry symmetry;
} vs_framework;

/* Release with vs_framework_free(), after a failure too. It must not be moved. */
vs_status vs_framework_init(vs_framework *framework, const vs_structure *structure,
                            const vs_radii *radii, vs_error *err);
void vs_framework_free(vs_framework *framework);

/* The box grown by `reach`, but no further than the nearest image of any atom can lie from it. */
vs_box vs_candidates_box(const vs_framework *framework, vs_box box, double reach);

static inline vs_status vs_gather_candidates(const vs_framework *framework, vs_box box,
                                             double reach, vs_images *found, vs_error *err) {
    return vs_cell_list_gather(&framework->bins, vs_candidates_box(framework, box, reach), found,
                               err);
}

#endif

/* All that grand-canonical Monte Carlo needs of a crystal and its gases, in the kernels' form. Only
 * the guests live in the simulation box; the framework is the splines of one cell. */
#ifndef VS_GCMC_MODEL_H
#define VS_GCMC_MODEL_H

#include "../../cl/site_potentials.h"
#include "../../cl/triple.h"

#include "../../cl/gcmc.h"
#include "model/forcefield.h"
#include "model/reduced_cell.h"

#define VS_MAX_BOX_VOLUME 5e6 /* Å³ */

/* One gas in the empty framework. */
typedef struct {
    const vs_site *sites; /* their positions are from the centre */
    size_t site_count;
    spline_layout layout;
    const float *values, *scales; /* of the kinds of site; see potential/site_potentials.h */
    const size_t *kind_of_site;
    const vs_sphere *spheres; /* in which no site may lie */
    size_t sphere_count;
    double mean_weight; /* the Boltzmann factor where guests may be, averaged over the whole cell */
} vs_adsorbate;

typedef struct {
    gcmc_system system;
    vs_reduced_cell reduced;
    double temperature, cutoff, volume; /* the last is the box's */
    double mean_weights[MAX_GASES];     /* 0 for a gas that has no place in the crystal */
    double excess_insertions;           /* for each deletion */
    double cohesion; /* kT, roughly, of a guest in its liquid; the caller sets it if one can form */
    VS_LIST(vs_site) given_sites;
    VS_LIST(guest_site) sites;
    VS_LIST(site_pair) pairs;
    VS_LIST(float) values, waves;
    VS_LIST(uint32_t) blocked;
} vs_gcmc_model;

/* Chooses the box. Release with vs_gcmc_model_free(), after a failure too. */
vs_status vs_gcmc_model_init(vs_gcmc_model *model, const vs_cell *cell, double cutoff,
                             double temperature, vs_error *err);
/* Copies what it needs. */
vs_status vs_gcmc_add_gas(vs_gcmc_model *model, const vs_adsorbate *gas, vs_error *err);
/* Leaves the system's sizes, and may be called again. */
void vs_gcmc_model_free(vs_gcmc_model *model);

static inline mat3 vs_box_of(const vs_gcmc_model *model) {
    mat3 box;
    for (int k = 0; k < 3; k++)
        box.row[k] = vec_scale(model->reduced.lattice.row[k], model->system.cells[k]);
    return box;
}

static inline size_t vs_voxel_count(const gcmc_system *s) {
    return (size_t)s->voxels[0] * (size_t)s->voxels[1] * (size_t)s->voxels[2];
}

static inline size_t vs_points_of_kind(const guest_kind *kind) {
    return (size_t)kind->layout.na * (size_t)kind->layout.nb * (size_t)kind->layout.nc;
}

#endif

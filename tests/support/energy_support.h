/* The bounds, options and crystal that the tests of regions and of barriers by energy share. */
#ifndef VS_TESTS_SUPPORT_ENERGY_SUPPORT_H
#define VS_TESTS_SUPPORT_ENERGY_SUPPORT_H

#include "api/energy_setup.h"
#include "bench/energy.h"
#include "support/molecule_support.h"
#include "support/support.h"

#define KT (VS_GAS_CONSTANT * 0.298)

/* The manual's claims for the default spacing (docs/energy.md, Accuracy): a share of methane's
 * Boltzmann sums, and kJ/mol for barriers up to about 100 kJ/mol. */
#define SUM_ERROR 1e-4
#define BARRIER_ERROR 0.1
#define ORIGIN_ERROR 0.2   /* kJ/mol, by which a molecule's may move with the origin */
#define SAMPLE_ERROR 0.002 /* the standard error of a molecule's sums, at most */
/* At half the default spacing the splines misplace a saddle too little to matter. The string method
 * may stop with 5 sweeps of 0.002 kT to go, and each atom that crosses the cutoff makes a step of
 * 0.002 kJ/mol. Together they are under 0.05 kJ/mol. */
#define FINE_SPACING 0.1
#define FINE_BARRIER_ERROR 0.05
#define PRINTED_ENERGY 0.01 /* kJ/mol, the table's last digit, to which a minimum is held */
#define HALF_IMAGE_GAP 0.06 /* Å, by which a route's frames may miss a point of it */

static inline vs_options by_energy(double spacing) {
    vs_options options = VS_OPTIONS_INIT;
    options.cost = VS_COST_ENERGY;
    options.spacing = spacing;
    options.cutoff = 8;
    options.measures = 0;
    return options;
}

static inline const vs_energetics *energy_of(const vs_result *result) {
    return vs_result_summary(result)->energy;
}

static inline vs_structure *carbon_lattice(double edge) {
    vs_structure *structure;
    MUST(vs_structure_new("lattice", (double[]){edge, edge, edge, 90, 90, 90}, 1,
                          (const char *[]){"C"}, (double[]){0.013, 0.27, 0.61}, &structure, &err));
    return structure;
}

/* The direct sum over atoms, in kJ/mol, at a fractional offset from the first atom. */
static inline double methane_at(const vs_structure *structure, vec3 offset) {
    vs_forcefield *uff;
    vs_probe *methane = probe_of("methane");
    vs_interactions model;
    MUST(vs_forcefield_load("uff", &uff, &err));
    MUST(vs_interactions_init(
        &model,
        &(vs_interactions_plan){
            .structure = structure, .forcefield = uff, .probe = methane, .cutoff = 12},
        NULL, &err));
    double energy = vs_direct_energy(&model, 0, vec_add(structure->atoms.at->position, offset));
    vs_interactions_free(&model);
    vs_forcefield_free(uff);
    vs_probe_free(methane);
    return energy * VS_GAS_CONSTANT / 1000;
}

#endif

/* The pair potentials between one probe's sites and one crystal's atoms, in K: Lennard-Jones with
 * the force field's mixing, shifting and tail corrections, and Feynman-Hibbs terms for light sites.
 * Atoms, and sites, that interact alike are grouped, so that each grid is computed once. */
#ifndef VS_POTENTIAL_INTERACTIONS_H
#define VS_POTENTIAL_INTERACTIONS_H

#include "model/forcefield.h"
#include "model/probe.h"

#define VS_COULOMB 167100.9469 /* K Å per e² */
#define VS_HELIUM_TEMPERATURE 298.0

/* With u = repulsion / r¹² − attraction / r⁶, the energy at a distance r is
 * u + quantum (u″ + 2u′ / r) − shift. */
typedef struct {
    double repulsion, attraction, shift;
    double quantum; /* ħ² / 24μkT, in Å²; 0 for a classical pair */
} vs_pair;

/* These two take the square of the distance. The first is the Feynman-Hibbs term, unshifted. */
static inline double vs_quantum_term(const vs_pair *pair, double square) {
    double inverse = 1 / square, sixth = inverse * inverse * inverse;
    return pair->quantum * inverse * sixth *
           (132 * pair->repulsion * sixth - 30 * pair->attraction);
}

static inline double vs_pair_energy(const vs_pair *pair, double square) {
    double sixth = 1 / (square * square * square);
    return (pair->repulsion * sixth - pair->attraction) * sixth + vs_quantum_term(pair, square) -
           pair->shift;
}

/* Atoms of the framework that every site meets alike. */
typedef struct {
    vs_typing typing; /* of the first of them */
    size_t count;
} vs_atom_type;

/* Sites that meet every atom alike. */
typedef struct {
    const vs_site *site;
    bool has_well;   /* with any of the framework's types */
    bool is_quantum; /* likewise: it has a Feynman-Hibbs term, and so depends on the temperature */
    double tail;     /* of the atoms past the cutoff */
    double quantum_tail; /* the Feynman-Hibbs terms' part of that */
} vs_site_kind;

typedef struct {
    const vs_structure *structure;
    double cutoff;
    vs_pair_rule general; /* the truncation and mixing of the pairs that have none of their own */
    vs_probe *helium;     /* NULL unless it is asked for */
    VS_LIST(vs_atom_type) types;
    uint32_t *type_of_atom;
    const double *charges; /* of the atoms; NULL without electrostatics */

    size_t kind_count, probe_kinds; /* helium, if it is asked for, comes after the probe's */
    vs_site_kind kinds[VS_MAX_SITES + 1];
    size_t kind_of_site[VS_MAX_SITES];
    vs_pair *pairs;  /* kind by kind, for each type */
    bool shifted;    /* any of them */
    bool is_quantum; /* any of the probe's kinds */
} vs_interactions;

vs_pair vs_pair_of(const vs_pair_rule *rule, double cutoff, double temperature);
/* Integrates the pair's energy over evenly spread atoms, from the cutoff outward. */
void vs_add_tail(vs_site_kind *kind, const vs_pair *pair, double density, double cutoff);

/* The helium of the void fraction: the built-in one, with the type He for a force field's pairs. It
 * is classical, as it is by convention in RASPA. */
vs_status vs_load_helium(vs_probe **helium, vs_error *err);

typedef struct {
    const vs_structure *structure;
    const vs_forcefield *forcefield;
    const vs_probe *probe; /* with its parameters */
    double cutoff;
    bool with_helium;
    const double *charges; /* of the atoms; NULL: no electrostatics */
    vs_truncation truncation;
    vs_quantum quantum;
    double temperature; /* K; only Feynman-Hibbs terms need it */
} vs_interactions_plan;

/* What the plan points to must outlast the model. Release with
 * vs_interactions_free(), after a failure too. */
vs_status vs_interactions_init(vs_interactions *model, const vs_interactions_plan *plan,
                               vs_warnings *warnings, vs_error *err);
void vs_interactions_free(vs_interactions *model);

#endif

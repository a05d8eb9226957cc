/* What a structure's bonds say of it. It never changes, so a structure and its results share it. */
#ifndef VS_MODEL_CHEMISTRY_H
#define VS_MODEL_CHEMISTRY_H

#include <stdatomic.h>

#include "base/error.h"
#include "model/elements.h"

typedef struct {
    vs_chemistry view; /* of the lists below */
    VS_LIST(vs_net) frameworks;
    VS_LIST(vs_molecule) molecules, bound_solvent;
    VS_LIST(vs_metal_site) open_metal_sites;
    vs_messages formulas; /* to which those point */
    const char *fault;    /* completes "the structure ...", or is NULL for a sound one */
    atomic_size_t users;
} vs_shared_chemistry;

/* All three accept NULL, which the first gives without memory. */
vs_shared_chemistry *vs_chemistry_new(void);
vs_shared_chemistry *vs_chemistry_share(vs_shared_chemistry *chemistry);
void vs_chemistry_release(vs_shared_chemistry *chemistry);

/* As the options and results have them. */
static inline const char *vs_disorder_name(vs_disorder disorder) {
    return disorder == VS_DISORDER_ALL ? "all" : "major";
}
static inline const char *vs_solvent_name(vs_solvent solvent) {
    return solvent == VS_SOLVENT_ALL ? "all" : solvent == VS_SOLVENT_FREE ? "free" : "keep";
}

/* Adds a formula such as "C6 H4 O2", whose symbols are in alphabetical order. */
void vs_add_formula_text(vs_text *text, const size_t counts[VS_ELEMENT_COUNT]);

#endif

/* The Lennard-Jones potential between two types of atom, by a force field's mixing rules or by its
 * rule for that very pair. */
#ifndef VS_MODEL_PAIR_RULES_H
#define VS_MODEL_PAIR_RULES_H

#include "model/forcefield.h"

/* The truncation and mixing of the pairs that have none of their own. */
vs_pair_rule vs_general_rule(const vs_forcefield *ff, vs_truncation truncation);

static inline vs_lj_params vs_well_of_site(const vs_site *site) {
    return (vs_lj_params){site->epsilon, site->sigma, site->quantum_mass / 2};
}

/* Sets the well and the truncation. A truncation that was asked for holds for every pair. */
vs_status vs_settle_pair(const vs_forcefield *ff, vs_truncation truncation, const char *type_a,
                         vs_lj_params a, const char *type_b, vs_lj_params b, vs_pair_rule *settled,
                         vs_error *err);

#endif

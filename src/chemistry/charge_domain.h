/* Whether a structure is of the kind that the model of charges was fitted to. */
#ifndef VS_CHEMISTRY_CHARGE_DOMAIN_H
#define VS_CHEMISTRY_CHARGE_DOMAIN_H

#include "chemistry/bonds.h"
#include "model/structure.h"

/* Fails as vs_predict_charges() does. */
vs_status vs_check_charge_domain(const vs_structure *structure, const vs_bonds *bonds,
                                 vs_error *err);

#endif

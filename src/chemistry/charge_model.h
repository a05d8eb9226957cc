/* Partial charges as DDEC would give them, predicted from the bonds. */
#ifndef VS_CHEMISTRY_CHARGE_MODEL_H
#define VS_CHEMISTRY_CHARGE_MODEL_H

#include "model/structure.h"

/* Sets a charge for each atom. They add up to 0, and are equal on atoms that are bonded alike.
 * Fails with VS_ERR_INPUT for a structure that is unlike those that the model was fitted to; the
 * message then completes "none can be predicted, since ...". */
vs_status vs_predict_charges(const vs_structure *structure, double *charges, vs_error *err);

#endif

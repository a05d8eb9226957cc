/* From the atoms that a file lists to a structure that can be analysed: ordered, freed of solvent
 * if that is asked for, and described by its bonds. */
#ifndef VS_CHEMISTRY_PREPARE_H
#define VS_CHEMISTRY_PREPARE_H

#include "model/structure.h"

/* Follows the structure's `disorder` and `solvent`, and finishes it. */
vs_status vs_prepare_structure(vs_structure *structure, vs_error *err);

/* Adds a list such as "8 × H2 O1, 2 × C1 H4 O1" of the free or of the bound solvent. */
void vs_add_solvent_text(vs_text *text, const vs_chemistry *chemistry, vs_solvent_state state);

#endif

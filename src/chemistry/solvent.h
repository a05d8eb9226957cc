/* Telling solvent from what belongs to the material. A file states no charges, so ions are known by
 * their bonds. */
#ifndef VS_CHEMISTRY_SOLVENT_H
#define VS_CHEMISTRY_SOLVENT_H

#include "chemistry/pieces.h"

/* Sets `kinds` for each piece that is a molecule. */
void vs_classify_molecules(const vs_bonds *bonds, const vs_pieces *pieces, vs_molecule_kind *kinds);

/* Whether a ligand is a small neutral molecule that hangs on one metal. In a molecular complex,
 * amines and pyridines are a part of the design. */
bool vs_is_bound_solvent(const vs_bonds *bonds, const vs_piece *ligand, bool in_framework);

#endif

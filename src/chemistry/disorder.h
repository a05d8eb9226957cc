/* One ordered arrangement of a disordered crystal, as near its composition as whole atoms allow.
 * docs/preparing.md gives the rules. */
#ifndef VS_CHEMISTRY_DISORDER_H
#define VS_CHEMISTRY_DISORDER_H

#include "chemistry/pieces.h"
#include "model/structure.h"

/* Whether there is disorder to resolve, which with VS_DISORDER_ALL there never is. The bonds and
 * the pieces are those of all the structure's atoms. */
bool vs_find_disorder(vs_structure *structure, const vs_bonds *bonds, const vs_pieces *pieces);

/* Leaves only whole atoms, in their order, warns of what it has done, and counts those it drops. */
vs_status vs_resolve_disorder(vs_structure *structure, size_t dropped[VS_ELEMENT_COUNT],
                              vs_error *err);

#endif

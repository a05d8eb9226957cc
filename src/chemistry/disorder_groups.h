/* The disorder groups that a file names, and which of them is the major one. */
#ifndef VS_CHEMISTRY_DISORDER_GROUPS_H
#define VS_CHEMISTRY_DISORDER_GROUPS_H

#include "chemistry/bonds.h"

/* Gives an atom of a minor group a share of 0, and one of a major group what it and its rivals add
 * up to. Any other atom gets its own occupancy. */
vs_status vs_share_among_groups(const vs_bonds *contacts, double *shares, vs_error *err);

#endif

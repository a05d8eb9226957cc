/* The disorder groups that a file names, and which of them is the major one. */
#ifndef VS_CHEMISTRY_DISORDER_GROUPS_H
#define VS_CHEMISTRY_DISORDER_GROUPS_H

#include "base/error.h"
#include "model/atom.h"

/* The atoms of one assembly, group and occupancy. */
typedef struct {
    uint32_t assembly, group;
    int percent;
    size_t atom_count;
    double share; /* with that of the groups that it ousts; 0 if it is ousted; else negative */
} vs_disorder_group;

/* Release with free(groups.at), after a failure too. */
typedef VS_LIST(vs_disorder_group) vs_disorder_groups;

vs_status vs_disorder_groups_init(vs_disorder_groups *groups, const vs_atoms *atoms, vs_error *err);

/* 0 for an atom of a minor group, and what all its rivals add up to for one of a major group. Any
 * other atom has its own occupancy. */
double vs_share_among_groups(const vs_disorder_groups *groups, const vs_atom *atom);

#endif

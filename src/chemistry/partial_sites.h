/* The state of an ordered arrangement while it is chosen, and which atoms can stand together. */
#ifndef VS_CHEMISTRY_PARTIAL_SITES_H
#define VS_CHEMISTRY_PARTIAL_SITES_H

#include "chemistry/bonds.h"
#include "model/structure.h"

#define VS_WHOLE_SHARE                                                                             \
    10000 /* occupancies are counted in whole numbers, so that ties are exact                      \
           */
#define VS_SHARE_ROUNDING 200

typedef enum { VS_SITE_DROPPED, VS_SITE_OPEN, VS_SITE_TAKEN, VS_SITE_WHOLE } vs_site_state;

typedef struct {
    uint32_t original; /* its index in the structure */
    int share;         /* its occupancy, with that of the groups that it has ousted */
    vs_site_state state;
    bool is_anchored;  /* it is a part of the framework, and no guest */
    bool is_lone;      /* no non-metal could be bonded to it */
    uint32_t fragment; /* the last that took or touched it, from 1 */
} vs_partial_site;

/* The atoms are in an order that depends on their positions alone, and look shuffled. So no choice
 * depends on the file's rows, and a choice of every third atom is spread over the cell. */
typedef struct {
    const vs_structure *structure;
    vs_atoms atoms;
    vs_partial_site *sites;
    vs_bonds contacts;
} vs_arrangement;

/* Drops the minor disorder groups, and leaves the other partial sites open. Release with
 * vs_arrangement_free(), after a failure too. */
vs_status vs_arrangement_init(vs_arrangement *a, const vs_structure *structure, vs_error *err);
void vs_arrangement_free(vs_arrangement *a);

static inline bool vs_is_partial(const vs_atom *atom) {
    return atom->occupancy < 0.995 || atom->disorder_group;
}

static inline bool vs_is_present(const vs_arrangement *a, size_t atom) {
    return a->sites[atom].state >= VS_SITE_TAKEN;
}

/* Whether two atoms of one molecule could have these occupancies: about equal, if each was refined
 * alone, or with `or_multiple` in a whole ratio, as where one lies on a symmetry element. */
static inline bool vs_shares_agree(int a, int b, bool or_multiple) {
    const double ratio = (double)VS_MAX(a, b) / VS_MIN(a, b);
    return ratio < 1.3 || (or_multiple && ratio < 8.5 && fabs(ratio - rint(ratio)) < 0.1);
}

/* These concern a contact between two atoms, neither of which is a hydrogen. */
bool vs_may_bond(const vs_arrangement *a, size_t atom, const vs_bond *contact);
bool vs_excludes(const vs_arrangement *a, size_t atom, const vs_bond *contact);
/* Whether an open atom suits those that are present. */
bool vs_site_fits(const vs_arrangement *a, size_t atom);

/* How unlike a real bond a contact from a present atom is, by its length and its angles with the
 * atom's other bonds; the less, the better. */
int vs_strain_of(const vs_arrangement *a, size_t atom, const vs_bond *contact);
/* Whether the file lists the two sites at this very distance, and so as parts of one molecule. */
bool vs_is_as_listed(const vs_arrangement *a, size_t atom, const vs_bond *contact);

#endif

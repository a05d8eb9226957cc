/* Symmetry expansion: from the sites that a file lists, its asymmetric unit, to the atoms of the
 * full cell. A site on a special position gives copies that coincide, and these are merged. */
#ifndef VS_IO_EXPAND_SITES_H
#define VS_IO_EXPAND_SITES_H

#include "model/structure.h"
#include "model/symmetry.h"

#define VS_MAX_COPIES 5000000 /* sites times operators */

typedef struct {
    vs_atom atom;
    size_t line; /* or, in an array, its index */
    bool is_of_array;
} vs_listed_site;

/* Where a site was given, as the arguments of "%s %zu" in a message. */
#define VS_PLACE_OF(site) ((site)->is_of_array ? "index" : "line"), (site)->line

typedef VS_LIST(vs_listed_site) vs_listed_sites;

/* How often a problem occurs, and the sites of its first case, for a warning to name. */
typedef struct {
    size_t count;
    const vs_listed_site *one, *other;
    double distance;
} vs_diagnostic;

/* Release with free(expanded.atoms.at), also after a failure. It points into the sites. */
typedef struct {
    vs_atoms atoms;
    bool minor_elements[VS_ELEMENT_COUNT]; /* those that lose a shared site to another */
    vs_diagnostic shared;   /* atoms whose place several elements share; `one` is kept */
    vs_diagnostic partial;  /* atoms that are not always there */
    vs_diagnostic overlaps; /* sites too close to an atom, unless disorder explains it */
} vs_expanded_cell;

/* Applies the operators, merges copies that coincide, and drops what is too little occupied. */
vs_status vs_expand_sites(const vs_cell *cell, const vs_listed_sites *sites,
                          const vs_operators *operators, double min_occupancy,
                          vs_expanded_cell *expanded, vs_error *err);

vs_status vs_warn_of_diagnostics(const vs_expanded_cell *expanded, vs_warnings *warnings,
                                 vs_error *err);

#endif

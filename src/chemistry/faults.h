/* Faults that a structure's bonds give away. Solvent is not looked at, since files seldom have it
 * right, and it draws a warning of its own. */
#ifndef VS_CHEMISTRY_FAULTS_H
#define VS_CHEMISTRY_FAULTS_H

#include "chemistry/bonds.h"

/* Whether an atom is far too near a neighbour, or has two that are far too near each other. With
 * `by_symmetry`, only two copies of one site count. */
bool vs_is_split(const vs_bonds *bonds, size_t atom, bool by_symmetry);

/* Adds a warning for each kind of fault, and sets `first` to a few words on the first, or NULL. */
vs_status vs_warn_of_faults(const vs_bonds *bonds, vs_warnings *warnings, const char **first,
                            vs_error *err);

#endif

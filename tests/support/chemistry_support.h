/* What the tests of bonds, disorder and solvent share. */
#ifndef VS_TESTS_SUPPORT_CHEMISTRY_SUPPORT_H
#define VS_TESTS_SUPPORT_CHEMISTRY_SUPPORT_H

#include "support/read_support.h"

/* A cube of 20 Å. Each row has a label, x, y and z in Å, and then an occupancy, an assembly and a
 * group, or only the first of those, or none. `operators` follow the identity, one on a line. */
const char *cube_cif(const char *operators, const char *rows);

/* Rows for three chains of boron that cross at the origin, and so make a 3-D net for guests. */
const char *scaffold(void);

/* It lasts until the test ends. */
const vs_structure *prepared(const char *cif, vs_disorder disorder, vs_solvent solvent);

/* The sentence of the warning with this code, or NULL. */
const char *warning_of(const vs_structure *structure, const char *code);

#endif

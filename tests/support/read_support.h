/* What the tests of readers and writers share. */
#ifndef VS_TESTS_SUPPORT_READ_SUPPORT_H
#define VS_TESTS_SUPPORT_READ_SUPPORT_H

#include "model/structure.h"
#include "support/support.h"

#define CUBE "10 10 10 90 90 90"

/* Structures from these have every site whole, and last until the test ends. A sample is a file in
 * tests/data. */
const vs_structure *read_file(const char *path, size_t frame);
const vs_structure *read_sample(const char *name);
const vs_structure *read_text(const char *name, const char *contents);
const char *sample_text(const char *name);

/* A block with six cell parameters, any other items, and `label x y z` rows from line 15 on if the
 * items are one line. */
const char *cif_text(const char *cell, const char *items, const char *atoms);
/* With each `old`, of which there must be one, changed. */
const char *replaced(const char *contents, const char *old, const char *new);

/* `words` are a part of one of the warnings, or NULL if there must be none. The samples are no real
 * crystals, so faults in their bonds do not count. */
void expect_read(const vs_structure *structure, const char *formula, const char *words);
void expect_refused(const char *name, const char *contents, const char *words);
/* The same cell and, in any order, the same atoms within `slack` Å. That is the rounding of the
 * coarser file: 0.001 for three decimals in Å, as in PDB, or four in fractions of a small cell;
 * 1e-7 for the eight that are written here; and 1e-9 where both are exact. */
void expect_same_atoms(const vs_structure *got, const vs_structure *wanted, double slack);

#endif

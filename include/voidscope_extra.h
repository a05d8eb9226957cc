/* For programs that write formats of their own, and for bindings. The rules at the top of
 * voidscope.h hold here too. */
#ifndef VOIDSCOPE_EXTRA_H
#define VOIDSCOPE_EXTRA_H

#include "voidscope.h"

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* ---- Structures ---- */

/** The index-th atom's element, or NULL past the end. Sets `position` unless that is NULL. */
const char *vs_structure_atom(const vs_structure *structure, size_t index, double position[3]);
/** The cell's a, b and c in Å: a along x, and b in the xy plane. */
void vs_structure_vectors(const vs_structure *structure, double vectors[3][3]);
/** In g/cm³, with the masses that a file of `element mass` lines gives. */
vs_status vs_structure_density(const vs_structure *structure, const char *mass_file,
                               double *density, vs_error *err);

/* ---- Radii ---- */

/** `others` is the radius of every element that is not listed, or NAN for none. */
vs_status vs_radii_new(size_t count, const char *const *elements, const double *radii,
                       double others, vs_radii **out, vs_error *err);

/* ---- Output ---- */

/** Saves bytes as a file that appears whole or not at all. vs_check_output() guards an input. */
vs_status vs_write_output(const char *path, const void *bytes, size_t size, vs_error *err);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif
#endif

/* Atom radii, by element. */
#ifndef VS_CRYSTAL_RADII_H
#define VS_CRYSTAL_RADII_H

#include "crystal/structure.h"

#define VS_MAX_RADIUS 20.0 /* of an atom or of a probe */

struct vs_radii {
    char *source;                /* "ccdc", "uff" or a path */
    double of[VS_ELEMENT_COUNT]; /* NAN where there is none */
};

/* Fills `of` if `name` is that of a built-in table. */
bool vs_radii_built_in(const char *name, double of[VS_ELEMENT_COUNT]);

/* Fails, naming the element, unless each of the structure's has a radius. */
vs_status vs_radii_check(const vs_radii *radii, const vs_structure *structure, vs_error *err);

#endif

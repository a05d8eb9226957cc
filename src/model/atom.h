/* An atom of a crystal. */
#ifndef VS_MODEL_ATOM_H
#define VS_MODEL_ATOM_H

#include <stdint.h>

#include "base/list.h"
#include "math/vec.h"
#include "model/elements.h"

#define VS_NAME_SIZE 20 /* of an atom's label or type */

typedef struct {
    vec3 position;    /* fractional */
    double charge;    /* in elementary charges; 0 where the file gives none */
    double occupancy; /* up to 1; where elements share the site, their sum */
    uint32_t site;    /* which of the sites that the file lists it is a copy of, from 0 */
    int element;
    char label[VS_NAME_SIZE]; /* by which a force field may know it; "" where the file gives none */
} vs_atom;

typedef VS_LIST(vs_atom) vs_atoms;

#endif

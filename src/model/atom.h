/* An atom of a crystal. */
#ifndef VS_MODEL_ATOM_H
#define VS_MODEL_ATOM_H

#include <stdint.h>

#include "base/list.h"
#include "math/vec.h"
#include "model/elements.h"

#define VS_NAME_SIZE 20 /* of an atom's label or type */

typedef enum { VS_NOT_SOLVENT, VS_FREE_SOLVENT, VS_BOUND_SOLVENT } vs_solvent_state;

typedef struct {
    vec3 position;    /* fractional */
    double charge;    /* in elementary charges; 0 where the file gives none */
    double occupancy; /* up to 1; where elements share the site, their sum */
    uint32_t site;    /* which of the sites that the file lists it is a copy of, from 0 */
    int element;
    char label[VS_NAME_SIZE]; /* by which a force field may know it; "" where the file gives none */
    uint32_t disorder_assembly, disorder_group; /* 0 where the file names none */
    uint8_t solvent;                            /* a vs_solvent_state */
} vs_atom;

/* For messages. */
static inline const char *vs_atom_name(const vs_atom *atom) {
    return *atom->label ? atom->label : vs_element_symbol(atom->element);
}

typedef VS_LIST(vs_atom) vs_atoms;

#endif

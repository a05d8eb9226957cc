/* The bonds of a crystal, across the cell's faces too, from its atoms' covalent radii (Cordero et
 * al. 2008). Finding them takes time in proportion to the atoms. */
#ifndef VS_CHEMISTRY_BONDS_H
#define VS_CHEMISTRY_BONDS_H

#include "model/atom.h"
#include "model/cell.h"

typedef struct {
    uint32_t atom; /* at the far end */
    float length, way[3];
} vs_bond;

/* Each bond is listed at both of its atoms. Release with vs_bonds_free(), after a failure too. */
typedef struct {
    const vs_cell *cell;
    const vs_atom *atoms;
    size_t atom_count;
    size_t *starts;
    vs_bond *at;
} vs_bonds;

#define VS_FOR_BONDS(bond, bonds, atom)                                                            \
    for (const vs_bond *bond = (bonds)->at + (bonds)->starts[atom];                                \
         bond < (bonds)->at + (bonds)->starts[(atom) + 1]; bond++)

/* The cell and the atoms must outlast the bonds. */
vs_status vs_bonds_init(vs_bonds *bonds, const vs_cell *cell, const vs_atoms *atoms, vs_error *err);
/* Lists every pair that is near enough for a bond, or nearer than `at_least`, bonded or not. */
vs_status vs_contacts_init(vs_bonds *contacts, const vs_cell *cell, const vs_atoms *atoms,
                           double at_least, vs_error *err);
void vs_bonds_free(vs_bonds *bonds);

/* The sum of two elements' radii; and the longest distance at which they can be bonded. */
double vs_usual_bond(int a, int b);
double vs_longest_bond(int a, int b);
/* Atoms of the two elements that are nearer than this cannot both be there. */
double vs_shortest_bond(int a, int b);
/* Whether the metal holds a terminal oxygen by a short double bond, as in vanadyl or uranyl. */
bool vs_forms_oxo(int metal);

static inline vec3 vs_bond_way(const vs_bond *bond) {
    return vec(bond->way[0], bond->way[1], bond->way[2]);
}

static inline int vs_element_at_end(const vs_bonds *bonds, const vs_bond *bond) {
    return bonds->atoms[bond->atom].element;
}

/* Of an atom's two opposite images, this is true for one. */
static inline bool vs_points_forward(vec3 way) {
    return vec_dot(way, vec(0.5772156649, 0.6931471806, 0.4342944819)) > 1e-9;
}

/* The lattice translation of the far atom. */
int3 vs_bond_image(const vs_bonds *bonds, size_t atom, const vs_bond *bond);
/* Between two bonds of one atom, in degrees. */
double vs_bond_angle(const vs_bond *a, const vs_bond *b);

/* An atom's neighbours by their kind. */
typedef struct {
    int hydrogens, metals;
    int others;              /* the non-metals but hydrogen */
    const vs_bond *first[3]; /* the bonds to the first of those */
} vs_coordination;

vs_coordination vs_coordination_of(const vs_bonds *bonds, size_t atom);
/* Whether it is a carbon that has no hydrogen, though its other bonds leave room for one. */
bool vs_lacks_hydrogen(const vs_bonds *bonds, size_t atom);

#endif

#include "chemistry/bonds.h"

#include "model/point_index.h"

/* In Å, past the sum of the radii. Bonds from a metal to a donor atom vary more than others. */
#define TOLERANCE 0.4
#define DONOR_TOLERANCE 0.55
#define SHIELDED_BY 0.15 /* Å */
#define EQUALLY_NEAR 0.03
#define MAX_CONTACTS 48 /* that one search keeps; no real atom has as many */

double vs_usual_bond(int a, int b) {
    return vs_element_covalent_radius(a) + vs_element_covalent_radius(b);
}

static bool is_noble_gas(int element) {
    return element == 2 || element == 10 || element == 18 || element == 36 || element == 54;
}

double vs_longest_bond(int a, int b) {
    if (is_noble_gas(a) || is_noble_gas(b)) return 0;
    const int lighter = VS_MIN(a, b);
    const bool is_donated = vs_element_is_metal(a) != vs_element_is_metal(b) &&
                            lighter != VS_HYDROGEN && a != VS_CARBON && b != VS_CARBON;
    return vs_usual_bond(a, b) + (is_donated ? DONOR_TOLERANCE : TOLERANCE);
}

bool vs_forms_oxo(int metal) {
    return vs_element_is_among(metal, " Ti V Cr Mn Nb Mo Tc Ru Ta W Re Os U Np Pu ");
}

double vs_shortest_bond(int a, int b) {
    if (a == VS_HYDROGEN || b == VS_HYDROGEN) return 0.6;
    const int metals = vs_element_is_metal(a) + vs_element_is_metal(b);
    const bool may_be_multiple =
        metals == 2 || (metals == 1 && vs_forms_oxo(vs_element_is_metal(a) ? a : b));
    return fmax(1.02, (may_be_multiple ? 0.62 : metals ? 0.76 : 0.7) * vs_usual_bond(a, b));
}

typedef struct {
    uint32_t from;
    vs_bond bond;
} pair;

typedef struct {
    VS_LIST(pair) pairs;
    vs_point_index index;
    vs_neighbours found;
    double at_least;
    /* By element; filled for those that occur. */
    float radii[VS_ELEMENT_COUNT], search_reach[VS_ELEMENT_COUNT];
    float reach[VS_ELEMENT_COUNT][VS_ELEMENT_COUNT];
} search;

/* A pair is found from its larger atom, so that most searches are short. */
static void tabulate_reaches(search *s, const vs_atoms *atoms) {
    int present[VS_ELEMENT_COUNT], count = 0;
    for (size_t i = 0; i < atoms->count; i++) {
        const int element = atoms->at[i].element;
        if (s->radii[element] != 0) continue;
        s->radii[present[count++] = element] = (float)vs_element_covalent_radius(element);
    }
    for (const int *a = present; a < present + count; a++)
        for (const int *b = present; b < present + count; b++) {
            s->reach[*a][*b] = (float)fmax(s->at_least, vs_longest_bond(*a, *b));
            if (s->radii[*b] <= s->radii[*a])
                s->search_reach[*a] = fmaxf(s->search_reach[*a], s->reach[*a][*b]);
        }
}

static int by_length(const void *a, const void *b) {
    const float first = ((const pair *)a)->bond.length, second = ((const pair *)b)->bond.length;
    return VS_COMPARE(first, second);
}

static bool add_pairs_of(search *s, const vs_bonds *bonds, uint32_t from) {
    const vs_atom *atom = &bonds->atoms[from];
    /* In a crowd, those that were met have to do. */
    vs_point_index_find(&s->index, atom->position, s->search_reach[atom->element], &s->found);
    const size_t first = s->pairs.count;
    for (size_t i = 0; i < s->found.count; i++) {
        const uint32_t to = (uint32_t)s->found.at[i].index;
        const int element = bonds->atoms[to].element;
        const float own = s->radii[atom->element], other = s->radii[element];
        if (other > own || (other == own && to < from) ||
            s->found.at[i].distance >= s->reach[atom->element][element] ||
            (to == from && !vs_points_forward(s->found.at[i].way)))
            continue;
        const vec3 way = vec_times(s->found.at[i].way, &s->index.to_cell_axes);
        const vs_bond bond = {
            to, (float)s->found.at[i].distance, {(float)way.x, (float)way.y, (float)way.z}};
        if (!vs_list_push(&s->pairs, (pair){from, bond})) return false;
    }
    if (s->pairs.count - first > MAX_CONTACTS) {
        qsort(s->pairs.at + first, s->pairs.count - first, sizeof(pair), by_length);
        s->pairs.count = first + MAX_CONTACTS;
    }
    return true;
}

static vs_bond reversed(uint32_t from, const vs_bond *bond) {
    return (vs_bond){from, bond->length, {-bond->way[0], -bond->way[1], -bond->way[2]}};
}

static vs_status list_by_atom(vs_bonds *bonds, const pair *pairs, size_t count, vs_error *err) {
    size_t *starts = bonds->starts = vs_new_array(size_t, bonds->atom_count + 1);
    bonds->at = vs_new_array(vs_bond, 2 * count);
    if (!starts || !bonds->at) return vs_no_memory(err);
    for (size_t i = 0; i < count; i++) {
        starts[pairs[i].from + 2]++;
        starts[pairs[i].bond.atom + 2]++;
    }
    for (size_t i = 2; i <= bonds->atom_count; i++) starts[i] += starts[i - 1];
    for (size_t i = 0; i < count; i++) {
        const pair *p = &pairs[i];
        bonds->at[starts[p->from + 1]++] = p->bond;
        bonds->at[starts[p->bond.atom + 1]++] = reversed(p->from, &p->bond);
    }
    return VS_OK;
}

/* How much longer a contact is than a usual bond. */
static double stretch_of(const vs_bonds *contacts, size_t atom, const vs_bond *contact) {
    return contact->length -
           vs_usual_bond(contacts->atoms[atom].element, vs_element_at_end(contacts, contact));
}

static int rank_as_partner(int element) {
    return element == VS_HYDROGEN ? 2 : vs_element_is_metal(element);
}

/* A hydrogen belongs to the nearest non-metal, or else to metals, or else to another hydrogen. */
static bool holds_hydrogen(const vs_bonds *contacts, size_t hydrogen, const vs_bond *contact) {
    const int rank = rank_as_partner(vs_element_at_end(contacts, contact));
    VS_FOR_BONDS(other, contacts, hydrogen) {
        const int other_rank = rank_as_partner(vs_element_at_end(contacts, other));
        if (other_rank < rank) return false;
        if (other_rank == rank && rank != 1 &&
            stretch_of(contacts, hydrogen, other) + EQUALLY_NEAR <
                stretch_of(contacts, hydrogen, contact))
            return false;
    }
    return true;
}

/* A metal is not bonded to an atom that only hangs on one of its ligands, as does the carbon of a
 * chelating carboxylate, or a second metal on a bridge. */
static bool is_shielded(const vs_bonds *contacts, size_t metal, const vs_bond *contact) {
    const int element = vs_element_at_end(contacts, contact);
    VS_FOR_BONDS(ligand, contacts, metal) {
        const int between = vs_element_at_end(contacts, ligand);
        if (ligand->length + SHIELDED_BY < contact->length && !rank_as_partner(between) &&
            vec_distance(vs_bond_way(ligand), vs_bond_way(contact)) <
                fmin(contact->length, vs_longest_bond(between, element)))
            return true;
    }
    return false;
}

static bool is_bond(const vs_bonds *contacts, const pair *p) {
    const vs_bond back = reversed(p->from, &p->bond);
    const uint32_t from = p->from, to = p->bond.atom;
    const int a = contacts->atoms[from].element, b = contacts->atoms[to].element;
    if (a == VS_HYDROGEN || b == VS_HYDROGEN)
        return (a != VS_HYDROGEN || holds_hydrogen(contacts, from, &p->bond)) &&
               (b != VS_HYDROGEN || holds_hydrogen(contacts, to, &back));
    const bool metal_a = vs_element_is_metal(a), metal_b = vs_element_is_metal(b);
    /* Metals of neighbouring nets often touch, so those with ligands must be truly close. */
    if (metal_a && metal_b && stretch_of(contacts, from, &p->bond) > -0.1 &&
        (vs_coordination_of(contacts, from).others || vs_coordination_of(contacts, to).others))
        return false;
    return !(metal_a && is_shielded(contacts, from, &p->bond)) &&
           !(metal_b && is_shielded(contacts, to, &back));
}

static vs_status find_pairs(search *s, vs_bonds *bonds, const vs_atoms *atoms, bool bonds_only,
                            vs_error *err) {
    tabulate_reaches(s, atoms);
    VS_TRY(vs_index_atoms(&s->index, bonds->cell, atoms, err));
    for (uint32_t i = 0; i < atoms->count; i++)
        if (!add_pairs_of(s, bonds, i)) return vs_no_memory(err);
    VS_TRY(list_by_atom(bonds, s->pairs.at, s->pairs.count, err));
    if (!bonds_only) return VS_OK;
    size_t kept = 0;
    for (size_t i = 0; i < s->pairs.count; i++)
        if (is_bond(bonds, &s->pairs.at[i])) s->pairs.at[kept++] = s->pairs.at[i];
    if (kept == s->pairs.count) return VS_OK;
    vs_bonds_free(bonds);
    return list_by_atom(bonds, s->pairs.at, kept, err);
}

static vs_status init(vs_bonds *bonds, const vs_cell *cell, const vs_atoms *atoms, double at_least,
                      bool bonds_only, vs_error *err) {
    *bonds = (vs_bonds){.cell = cell, .atoms = atoms->at, .atom_count = atoms->count};
    search *s = calloc(1, sizeof *s);
    if (!s) return vs_no_memory(err);
    s->at_least = at_least;
    const vs_status status = find_pairs(s, bonds, atoms, bonds_only, err);
    vs_point_index_free(&s->index);
    free(s->pairs.at);
    free(s);
    return status;
}

vs_status vs_bonds_init(vs_bonds *bonds, const vs_cell *cell, const vs_atoms *atoms,
                        vs_error *err) {
    return init(bonds, cell, atoms, 0, true, err);
}

vs_status vs_contacts_init(vs_bonds *contacts, const vs_cell *cell, const vs_atoms *atoms,
                           double at_least, vs_error *err) {
    return init(contacts, cell, atoms, at_least, false, err);
}

void vs_bonds_free(vs_bonds *bonds) {
    free(bonds->starts);
    free(bonds->at);
    bonds->starts = NULL;
    bonds->at = NULL;
}

int3 vs_bond_image(const vs_bonds *bonds, size_t atom, const vs_bond *bond) {
    const vec3 within = vec_sub(bonds->atoms[bond->atom].position, bonds->atoms[atom].position);
    return int3_nearest(vec_sub(vec_times(vs_bond_way(bond), &bonds->cell->inverse), within));
}

double vs_bond_angle(const vs_bond *a, const vs_bond *b) {
    const vec3 u = vs_bond_way(a), v = vs_bond_way(b);
    return atan2(vec_length(vec_cross(u, v)), vec_dot(u, v)) * 180 / M_PI;
}

vs_coordination vs_coordination_of(const vs_bonds *bonds, size_t atom) {
    vs_coordination c = {0};
    VS_FOR_BONDS(bond, bonds, atom) {
        const int element = vs_element_at_end(bonds, bond);
        if (element == VS_HYDROGEN)
            c.hydrogens++;
        else if (vs_element_is_metal(element))
            c.metals++;
        else if (c.others++ < 3)
            c.first[c.others - 1] = bond;
    }
    return c;
}

/* Of a carbon. Such a bond is often refined well out of line. */
static bool is_triple(const vs_bonds *bonds, const vs_bond *bond) {
    return bond->length < 1.25 && vs_element_at_end(bonds, bond) != VS_OXYGEN;
}

bool vs_lacks_hydrogen(const vs_bonds *bonds, size_t atom) {
    if (bonds->atoms[atom].element != VS_CARBON) return false;
    const vs_coordination c = vs_coordination_of(bonds, atom);
    const vs_bond *const *b = c.first;
    if (c.hydrogens || c.metals) return false;
    switch (c.others) {
    case 0: return true;
    /* Cyanide and carbon monoxide end in a carbon. */
    case 1: return b[0]->length > 1.25 || vs_element_at_end(bonds, b[0]) == VS_CARBON;
    case 2:
        return vs_bond_angle(b[0], b[1]) <
               (is_triple(bonds, b[0]) || is_triple(bonds, b[1]) ? 135 : 155);
    /* A tetrahedral carbon's angles add up to 328°, and those in C60 to 348°. */
    case 3:
        return vs_bond_angle(b[0], b[1]) + vs_bond_angle(b[1], b[2]) + vs_bond_angle(b[0], b[2]) <
               338;
    default: return false;
    }
}

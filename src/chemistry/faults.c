#include "chemistry/faults.h"

#include <strings.h>

#define NARROWEST_ANGLE 78.0  /* degrees; that of a ring of four is 85° or more */
#define LONGEST_STRETCH 0.25  /* Å; a longer bond may only be a near miss in a strained ring */
#define CLOSEST_HYDROGENS 1.1 /* Å, on one atom */

typedef enum { SOUND, UNMARKED_DISORDER, BAD_COORDINATION, NO_HYDROGEN, KINDS } fault;

static int most_bonds(int element) {
    return element == VS_CARBON || element == VS_NITROGEN ? 4
           : element == VS_OXYGEN                         ? 3
           : element == VS_FLUORINE                       ? 2
                                                          : 12;
}

/* As in cyclopropane or an epoxide. */
static bool is_ring_of_three(const vs_bond *a, const vs_bond *b) {
    const double sides[] = {a->length, b->length, vec_distance(vs_bond_way(a), vs_bond_way(b))};
    for (int k = 0; k < 3; k++)
        if (sides[k] < 1.42 || sides[k] > 1.56) return false;
    return true;
}

static bool is_of_second_period(int element) {
    return element >= VS_CARBON && element <= VS_FLUORINE;
}

static bool is_stretched(const vs_bonds *bonds, size_t atom, const vs_bond *bond) {
    return bond->length >
           vs_usual_bond(bonds->atoms[atom].element, vs_element_at_end(bonds, bond)) +
               LONGEST_STRETCH;
}

bool vs_is_split(const vs_bonds *bonds, size_t atom, bool by_symmetry) {
    const int element = bonds->atoms[atom].element;
    if (element == VS_HYDROGEN) return false;
    VS_FOR_BONDS(a, bonds, atom) {
        const int first = vs_element_at_end(bonds, a);
        const uint32_t site = bonds->atoms[a->atom].site;
        if (a->length < vs_shortest_bond(element, first) &&
            (!by_symmetry || site == bonds->atoms[atom].site))
            return true;
        if (vs_element_is_metal(element)) continue;
        for (const vs_bond *b = bonds->at + bonds->starts[atom]; b < a; b++) {
            if (is_stretched(bonds, atom, a) || is_stretched(bonds, atom, b)) continue;
            if (by_symmetry && site != bonds->atoms[b->atom].site) continue;
            const int second = vs_element_at_end(bonds, b);
            const vec3 u = vs_bond_way(a), v = vs_bond_way(b);
            if (first == VS_HYDROGEN && second == VS_HYDROGEN &&
                vec_distance(u, v) < CLOSEST_HYDROGENS)
                return true;
            if (is_of_second_period(first) && is_of_second_period(second) && element != VS_BORON &&
                vec_dot(u, v) > 0 && vs_bond_angle(a, b) < NARROWEST_ANGLE &&
                !is_ring_of_three(a, b))
                return true;
        }
    }
    return false;
}

static bool is_badly_coordinated(const vs_bonds *bonds, size_t atom) {
    const int element = bonds->atoms[atom].element;
    const vs_coordination c = vs_coordination_of(bonds, atom);
    int borons = 0; /* a carborane's carbon has six neighbours */
    VS_FOR_BONDS(bond, bonds, atom) borons += vs_element_at_end(bonds, bond) == VS_BORON;
    if (c.others + c.hydrogens > most_bonds(element) && borons < 3) return true;
    const bool may_stand_alone =
        element != VS_HYDROGEN && (!vs_element_is_metal(element) || vs_element_is_alkali(element) ||
                                   vs_element_is_among(element, " Ca Sr Ba Tl "));
    return !may_stand_alone && !c.others && !c.hydrogens && !c.metals;
}

/* A united atom of a force field, such as CH2, has its hydrogens in its name. */
static fault fault_of(const vs_bonds *bonds, size_t atom) {
    if (vs_is_split(bonds, atom, false)) return UNMARKED_DISORDER;
    if (is_badly_coordinated(bonds, atom)) return BAD_COORDINATION;
    return vs_lacks_hydrogen(bonds, atom) && strncasecmp(bonds->atoms[atom].label, "CH", 2) != 0
               ? NO_HYDROGEN
               : SOUND;
}

vs_status vs_warn_of_faults(const vs_bonds *bonds, vs_warnings *warnings, const char **first,
                            vs_error *err) {
    static const struct {
        const char *code, *in_brief, *what, *advice;
    } kinds[KINDS] = {
        [UNMARKED_DISORDER] = {"unmarked_disorder", "has disorder written as whole atoms",
                               "have neighbours that cannot all be there",
                               "this looks like disorder written as whole atoms, which narrows the "
                               "pores and adds mass; use a file with occupancies"},
        [BAD_COORDINATION] = {"coordination", "has atoms with impossible bonds",
                              "have too many bonds, or none",
                              "check the file for misplaced or missing atoms"},
        [NO_HYDROGEN] = {"hydrogens_missing", "lacks hydrogens", "are carbons that lack a hydrogen",
                         "without them, pores come out too wide and barriers too low; add them"}};
    size_t counts[KINDS] = {0}, examples[KINDS] = {0};
    bool is_one_element = true;
    for (size_t i = 0; i < bonds->atom_count; i++) {
        const fault found = bonds->atoms[i].solvent ? SOUND : fault_of(bonds, i);
        if (!counts[found]++) examples[found] = i;
        is_one_element &= bonds->atoms[i].element == bonds->atoms->element;
    }
    *first = NULL;
    /* An element alone is a model, or an amorphous solid in which any bond occurs. */
    for (fault kind = UNMARKED_DISORDER; kind < KINDS && !is_one_element; kind++) {
        if (!counts[kind]) continue;
        const vs_atom *atom = &bonds->atoms[examples[kind]];
        if (!*first) *first = kinds[kind].in_brief;
        VS_TRY(vs_warn(warnings, kinds[kind].code, err,
                       "%zu of the atoms %s, such as %s at %.4f,%.4f,%.4f; %s", counts[kind],
                       kinds[kind].what, vs_atom_name(atom), atom->position.x, atom->position.y,
                       atom->position.z, kinds[kind].advice));
    }
    return VS_OK;
}

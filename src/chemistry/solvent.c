#include "chemistry/solvent.h"

/* Atoms other than hydrogen. The first takes in mesitylene and DMPU, and the second pyridine. */
#define LARGEST_SOLVENT 10
#define LARGEST_NITROGEN_SOLVENT 6
/* In Å. Water is bound at 1.85 Å or more by all but beryllium. */
#define LONGEST_OXO 1.87
#define LONGEST_HYDROXO 1.8

typedef struct {
    size_t heavy, hydrogens, metals, nitrogens, oxygens, halogens;
    size_t electrons; /* of the neutral atoms */
    bool lacks_hydrogen;
} census;

static census census_of(const vs_bonds *bonds, const vs_piece *piece) {
    census c = {0};
    for (size_t i = 0; i < piece->count; i++) {
        const int element = bonds->atoms[piece->atoms[i]].element;
        *(element == VS_HYDROGEN ? &c.hydrogens : &c.heavy) += 1;
        c.metals += vs_element_is_metal(element);
        c.nitrogens += element == VS_NITROGEN;
        c.oxygens += element == VS_OXYGEN;
        c.halogens += vs_element_is_halogen(element);
        c.electrons += (size_t)element;
        c.lacks_hydrogen |= vs_lacks_hydrogen(bonds, piece->atoms[i]);
    }
    return c;
}

/* An atom's neighbours of one element that carry nothing but metals. In a poorly refined ion they
 * may touch each other. */
static int count_terminal(const vs_bonds *bonds, size_t atom, int element) {
    int count = 0;
    VS_FOR_BONDS(bond, bonds, atom) {
        if (vs_element_at_end(bonds, bond) != element) continue;
        int others = 0;
        VS_FOR_BONDS(next, bonds, bond->atom) {
            const int beyond = vs_element_at_end(bonds, next);
            others += beyond != element && !vs_element_is_metal(beyond);
        }
        count += others == 1;
    }
    return count;
}

/* The centre of ammonium, phosphonium or hydronium; or of an anion such as nitrate, sulfonate,
 * perchlorate, BF4 or SiF6. */
static bool is_charged_centre(const vs_bonds *bonds, size_t atom) {
    const int element = bonds->atoms[atom].element;
    const vs_coordination c = vs_coordination_of(bonds, atom);
    const int oxygens = count_terminal(bonds, atom, VS_OXYGEN),
              fluorines = count_terminal(bonds, atom, VS_FLUORINE), all = c.others + c.hydrogens;
    if (element == VS_OXYGEN) return c.hydrogens == 3;
    if (all == 4 && !oxygens &&
        (element == VS_NITROGEN || element == VS_PHOSPHORUS || element == VS_BORON))
        return true;
    return oxygens >= 3 || (fluorines >= 4 && element != VS_CARBON && element != VS_SULFUR);
}

/* With no hydrogen on it. Carbon dioxide is straight. */
static bool has_carboxylate(const vs_bonds *bonds, const vs_piece *piece) {
    for (size_t i = 0; i < piece->count; i++) {
        const uint32_t atom = piece->atoms[i];
        if (bonds->atoms[atom].element != VS_CARBON || count_terminal(bonds, atom, VS_OXYGEN) != 2)
            continue;
        const vs_coordination c = vs_coordination_of(bonds, atom);
        if (c.others > 2 || vs_bond_angle(c.first[0], c.first[1]) < 150) return true;
    }
    return false;
}

/* C–N–C with no hydrogens placed is the dimethylammonium that DMF leaves in anionic frameworks. */
static bool is_bare_dimethylammonium(const vs_bonds *bonds, const vs_piece *piece, census c) {
    for (size_t i = 0; i < piece->count && piece->count == 3 && c.electrons == 19; i++)
        if (bonds->atoms[piece->atoms[i]].element == VS_NITROGEN)
            return vs_coordination_of(bonds, piece->atoms[i]).others == 2;
    return false;
}

static bool is_ion(const vs_bonds *bonds, const vs_piece *piece, census c) {
    if (c.metals || c.electrons == 1 || is_bare_dimethylammonium(bonds, piece, c) ||
        has_carboxylate(bonds, piece))
        return true;
    for (size_t i = 0; i < piece->count; i++)
        if (is_charged_centre(bonds, piece->atoms[i])) return true;
    /* With all its hydrogens, a neutral molecule has an even number of electrons. An alcohol often
     * lacks the one on its oxygen, so an odd number needs a group that takes a charge. */
    if (c.lacks_hydrogen || c.electrons % 2 == 0) return false;
    return c.nitrogens || c.halogens == piece->count || (c.heavy == 1 && c.oxygens) ||
           (c.oxygens >= 3 && c.oxygens + 1 == c.heavy);
}

void vs_classify_molecules(const vs_bonds *bonds, const vs_pieces *pieces,
                           vs_molecule_kind *kinds) {
    int dimensionality = 0;
    size_t largest = 0;
    for (const vs_piece *p = pieces->list.at; p < pieces->list.at + pieces->list.count; p++)
        dimensionality = VS_MAX(dimensionality, p->dimensionality);
    for (size_t i = 0; i < pieces->list.count && dimensionality < 2; i++)
        if (!pieces->list.at[i].dimensionality)
            largest = VS_MAX(largest, census_of(bonds, &pieces->list.at[i]).heavy);
    /* In a clathrate it is the small molecules that make the crystal. */
    size_t in_small = 0, in_large = 0;
    for (size_t i = 0; i < pieces->list.count && !dimensionality; i++) {
        const size_t heavy = census_of(bonds, &pieces->list.at[i]).heavy;
        *(heavy > LARGEST_SOLVENT || 2 * heavy > largest ? &in_large : &in_small) += heavy;
    }
    const bool is_clathrate = !dimensionality && in_small >= 2 * in_large;
    for (size_t i = 0; i < pieces->list.count; i++) {
        const vs_piece *piece = &pieces->list.at[i];
        if (piece->dimensionality) continue;
        const census c = census_of(bonds, piece);
        /* With no layer or net to be a guest of, molecules are the material, but for small ones
         * beside much larger. One with many polar atoms is a partner in hydrogen bonds. */
        const bool is_large =
            c.heavy > LARGEST_SOLVENT || is_clathrate || (!dimensionality && 2 * c.heavy > largest);
        const bool is_counter_ion = is_ion(bonds, piece, c);
        const bool is_polar = !is_counter_ion && c.nitrogens + c.oxygens >= 4;
        kinds[i] = dimensionality < 2 && (is_large || is_polar) ? VS_MOLECULE_HOST
                   : is_counter_ion                             ? VS_MOLECULE_ION
                                                                : VS_MOLECULE_SOLVENT;
    }
}

/* Where the file has no hydrogen on a terminal oxygen, only a short bond tells it from water. */
static bool is_oxo_or_hydroxo(int metal, double length) {
    return length < (vs_forms_oxo(metal) ? LONGEST_OXO : LONGEST_HYDROXO) && metal != VS_BERYLLIUM;
}

bool vs_is_bound_solvent(const vs_bonds *bonds, const vs_piece *ligand, bool in_framework) {
    if (ligand->dimensionality || ligand->count > 4 * LARGEST_SOLVENT) return false;
    /* Alkali ions share their water loosely, so there a bridge is solvent too. */
    const vs_bond *held_by = NULL;
    size_t firm_bonds = 0, donor = 0;
    for (size_t i = 0; i < ligand->count; i++)
        VS_FOR_BONDS(bond, bonds, ligand->atoms[i]) {
            const int element = vs_element_at_end(bonds, bond);
            if (!vs_element_is_metal(element)) continue;
            if (held_by && donor != ligand->atoms[i]) return false;
            const bool is_firm = !vs_element_is_alkali(element);
            firm_bonds += is_firm;
            if (!held_by || is_firm) held_by = bond;
            donor = ligand->atoms[i];
        }
    if (!held_by || firm_bonds > 1) return false;
    const census c = census_of(bonds, ligand);
    if (c.heavy > LARGEST_SOLVENT || is_ion(bonds, ligand, c)) return false;
    if (bonds->atoms[donor].element == VS_NITROGEN)
        return in_framework && c.heavy <= LARGEST_NITROGEN_SOLVENT && c.nitrogens == 1 &&
               (c.hydrogens || c.lacks_hydrogen);
    if (bonds->atoms[donor].element != VS_OXYGEN) return false;
    return (c.hydrogens > 1 && c.electrons % 2 == 0) ||
           !is_oxo_or_hydroxo(vs_element_at_end(bonds, held_by), held_by->length);
}

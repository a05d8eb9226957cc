#include "chemistry/partial_sites.h"

#include "base/hash.h"
#include "base/sort.h"
#include "chemistry/disorder_groups.h"

/* In Å. Two atoms on a third are 2.1 or more apart, and a water's neighbours 2.5 or more. */
#define CLOSEST_UNBONDED 2.05
#define CLOSEST_TO_LONE_ATOM 2.4
#define CLOSEST_PARTIAL_METALS 0.85 /* of a usual bond */
#define LONGEST_TRIGONAL 1.45       /* Å; a shorter bond is mostly one of a flat group */
#define MAX_VALENCE 6
#define COVALENT_TOLERANCE 0.27 /* Å; less than for whole atoms, since near misses abound here */

static uint64_t key_of(const vs_atom *atom) {
    int32_t place[4] = {[3] = atom->element};
    for (int k = 0; k < 3; k++) place[k] = (int32_t)(atom->position.at[k] * 9973 + 0.25) % 9973;
    return vs_hash_bytes(place, sizeof place, 0);
}

static vs_status shuffle(vs_arrangement *a, vs_error *err) {
    const vs_atoms *atoms = &a->structure->atoms;
    uint64_t *keys = vs_new_array(uint64_t, atoms->count);
    a->sites = vs_new_array(vs_partial_site, atoms->count);
    bool has_memory = keys && a->sites && vs_list_reserve(&a->atoms, atoms->count);
    for (uint32_t i = 0; i < atoms->count && has_memory; i++) {
        keys[i] = key_of(&atoms->at[i]);
        a->sites[i].original = i;
    }
    has_memory = has_memory && vs_sort_by_keys(a->sites, atoms->count, sizeof *a->sites, keys);
    free(keys);
    for (size_t i = 0; i < atoms->count && has_memory; i++)
        a->atoms.at[a->atoms.count++] = atoms->at[a->sites[i].original];
    return has_memory ? VS_OK : vs_no_memory(err);
}

static bool is_light(int element) {
    return element != VS_HYDROGEN && !vs_element_is_metal(element);
}

static bool has_partner(const vs_arrangement *a, size_t atom) {
    VS_FOR_BONDS(contact, &a->contacts, atom)
        if (a->sites[contact->atom].state && is_light(vs_element_at_end(&a->contacts, contact)) &&
            vs_may_bond(a, atom, contact))
            return true;
    return false;
}

vs_status vs_arrangement_init(vs_arrangement *a, const vs_structure *structure, vs_error *err) {
    *a = (vs_arrangement){.structure = structure};
    VS_TRY(shuffle(a, err));
    VS_TRY(vs_contacts_init(&a->contacts, &structure->cell, &a->atoms, CLOSEST_TO_LONE_ATOM, err));
    double *shares = vs_new_array(double, a->atoms.count);
    const vs_status status =
        shares ? vs_share_among_groups(&a->contacts, shares, err) : vs_no_memory(err);
    for (size_t i = 0; i < a->atoms.count && !status; i++) {
        vs_partial_site *site = &a->sites[i];
        site->share = (int)rint(VS_WHOLE_SHARE * shares[i]);
        site->state = !vs_is_partial(&a->atoms.at[i]) ? VS_SITE_WHOLE
                      : site->share                   ? VS_SITE_OPEN
                                                      : VS_SITE_DROPPED;
    }
    free(shares);
    VS_TRY(status);
    for (size_t i = 0; i < a->atoms.count; i++)
        a->sites[i].is_lone = a->sites[i].state == VS_SITE_OPEN && !has_partner(a, i);
    return VS_OK;
}

void vs_arrangement_free(vs_arrangement *a) {
    vs_bonds_free(&a->contacts);
    free(a->sites);
    free(a->atoms.at);
}

static double longest_bond(int a, int b) {
    return is_light(a) && is_light(b) ? vs_usual_bond(a, b) + COVALENT_TOLERANCE
                                      : vs_longest_bond(a, b);
}

/* Their own occupancies are too high for two places of one atom. */
static bool must_coexist(const vs_arrangement *a, size_t first, size_t second) {
    const vs_atom *one = &a->atoms.at[first], *other = &a->atoms.at[second];
    return vs_is_partial(one) && vs_is_partial(other) && one->occupancy < 1 &&
           one->occupancy + other->occupancy > 1.02;
}

bool vs_may_bond(const vs_arrangement *a, size_t atom, const vs_bond *contact) {
    const int own = a->atoms.at[atom].element, other = vs_element_at_end(&a->contacts, contact);
    if (contact->length >= longest_bond(own, other) ||
        contact->length < vs_shortest_bond(own, other))
        return false;
    const int metals = vs_element_is_metal(own) + vs_element_is_metal(other);
    if (metals) return metals == 1;
    if (own != other || must_coexist(a, atom, contact->atom)) return true;
    /* Two near oxygens are nearly always two places of one, and so are like atoms whose unequal
     * occupancies add up to 1. */
    const int first = a->sites[atom].share, second = a->sites[contact->atom].share;
    return own != VS_OXYGEN && (abs(first + second - VS_WHOLE_SHARE) > VS_SHARE_ROUNDING ||
                                abs(first - second) <= VS_SHARE_ROUNDING);
}

bool vs_excludes(const vs_arrangement *a, size_t atom, const vs_bond *contact) {
    const int own = a->atoms.at[atom].element, other = vs_element_at_end(&a->contacts, contact);
    const vs_partial_site *first = &a->sites[atom], *second = &a->sites[contact->atom];
    const int metals = vs_element_is_metal(own) + vs_element_is_metal(other);
    if (metals == 2 && first->state != VS_SITE_WHOLE && second->state != VS_SITE_WHOLE &&
        !must_coexist(a, atom, contact->atom))
        return contact->length < CLOSEST_PARTIAL_METALS * vs_usual_bond(own, other);
    /* A poorly refined part of the framework is better than a hole in it. */
    if (metals || (first->is_anchored && second->state == VS_SITE_WHOLE))
        return contact->length < vs_shortest_bond(own, other);
    const bool is_lone_guest =
        (first->is_lone && !first->is_anchored) || (second->is_lone && !second->is_anchored);
    return !vs_may_bond(a, atom, contact) &&
           contact->length < (is_lone_guest ? CLOSEST_TO_LONE_ATOM : CLOSEST_UNBONDED);
}

static bool is_covalent(const vs_arrangement *a, size_t atom, const vs_bond *contact) {
    return is_light(vs_element_at_end(&a->contacts, contact)) && vs_may_bond(a, atom, contact);
}

/* The non-metals that an atom may have. A whole atom has no more than its neighbours' occupancies
 * add up to. */
static int valence_of(const vs_arrangement *a, size_t atom) {
    const int element = a->atoms.at[atom].element;
    const int most = element == VS_FLUORINE                           ? 1
                     : element == VS_OXYGEN                           ? 2
                     : element == VS_CARBON || element == VS_NITROGEN ? 4
                                                                      : MAX_VALENCE;
    if (a->sites[atom].state != VS_SITE_WHOLE) return most;
    int shares = 0, whole = 0;
    VS_FOR_BONDS(contact, &a->contacts, atom) {
        if (!is_covalent(a, atom, contact)) continue;
        shares += a->sites[contact->atom].share;
        whole += a->sites[contact->atom].state == VS_SITE_WHOLE;
    }
    return VS_MIN(VS_MAX(most, whole + 1), (shares + VS_WHOLE_SHARE * 19 / 20) / VS_WHOLE_SHARE);
}

static int count_present_bonds(const vs_arrangement *a, size_t atom) {
    int count = 0;
    VS_FOR_BONDS(contact, &a->contacts, atom)
        count += vs_is_present(a, contact->atom) && is_covalent(a, atom, contact);
    return count;
}

bool vs_site_fits(const vs_arrangement *a, size_t atom) {
    const int element = a->atoms.at[atom].element;
    const vs_bond *bonds[MAX_VALENCE];
    int count = 0;
    VS_FOR_BONDS(contact, &a->contacts, atom) {
        const int other = vs_element_at_end(&a->contacts, contact);
        if (other == VS_HYDROGEN || !vs_is_present(a, contact->atom)) continue;
        if (vs_excludes(a, atom, contact)) return false;
        if (!is_light(element) || !is_covalent(a, atom, contact)) continue;
        if (count >= VS_MIN(valence_of(a, atom), MAX_VALENCE) ||
            count_present_bonds(a, contact->atom) >= valence_of(a, contact->atom))
            return false;
        /* A ring of three is far more often two places of one atom, except among borons. */
        for (int i = 0; i < count && element != VS_BORON && other != VS_BORON; i++)
            if (!(must_coexist(a, atom, contact->atom) && must_coexist(a, atom, bonds[i]->atom)) &&
                vec_distance(vs_bond_way(bonds[i]), vs_bond_way(contact)) <
                    longest_bond(vs_element_at_end(&a->contacts, bonds[i]), other))
                return false;
        bonds[count++] = contact;
    }
    return true;
}

bool vs_is_as_listed(const vs_arrangement *a, size_t atom, const vs_bond *contact) {
    const vec3 *listed = a->structure->listed_positions.at;
    if (!listed) return true;
    const vec3 way =
        vec_sub(listed[a->atoms.at[atom].site], listed[a->atoms.at[contact->atom].site]);
    return fabs(vec_length(vec_times(way, &a->structure->cell.vectors)) - contact->length) < 0.002;
}

int vs_strain_of(const vs_arrangement *a, size_t atom, const vs_bond *contact) {
    const int own = a->atoms.at[atom].element, other = vs_element_at_end(&a->contacts, contact);
    const double ideal = other != VS_HYDROGEN && contact->length < LONGEST_TRIGONAL ? 120 : 112;
    double bends = 0;
    int count = 0;
    VS_FOR_BONDS(bond, &a->contacts, atom) {
        const bool is_hydrogen = vs_element_at_end(&a->contacts, bond) == VS_HYDROGEN;
        if (!vs_is_present(a, bond->atom) ||
            !(is_hydrogen ? other == VS_HYDROGEN && bond->length < 1.2
                          : is_covalent(a, atom, bond)))
            continue;
        bends += fabs(vs_bond_angle(bond, contact) - ideal);
        count++;
    }
    /* A stretch of 0.01 Å weighs as much as a bend of a degree. */
    const double stretch = 100 * fabs(contact->length - 0.96 * vs_usual_bond(own, other));
    return (int)rint(10 * (stretch + bends / VS_MAX(count, 1))) +
           (vs_is_as_listed(a, atom, contact) ? 0 : 300);
}

/* An environment is a metal with the element of one of its ligands, as in "Zn:N", or another atom
 * with all its neighbours that are no metals, as in "C:HCC". The fit lists those that it has seen.
 */
#include "chemistry/charge_domain.h"

#include "chemistry/charge_environments.inc"

#define MAX_NEIGHBOURS 12
/* A few new atoms among familiar ones are predicted about as well as any. */
#define MAX_UNKNOWN_SHARE 0.06

static int by_text(const void *key, const void *known) {
    return strcmp(key, *(const char *const *)known);
}

static bool is_known(int element, const int *neighbours, int count, char key[3 * MAX_NEIGHBOURS]) {
    char *end = stpcpy(stpcpy(key, vs_element_symbol(element)), ":");
    for (int i = 0; i < count; i++) end = stpcpy(end, vs_element_symbol(neighbours[i]));
    return bsearch(key, known_environments, VS_COUNT(known_environments),
                   sizeof *known_environments, by_text);
}

/* Leaves the first environment that is unknown in `key`. */
static bool has_known_environment(const vs_bonds *bonds, size_t atom,
                                  char key[3 * MAX_NEIGHBOURS]) {
    const int element = bonds->atoms[atom].element;
    int neighbours[MAX_NEIGHBOURS], count = 0;
    VS_FOR_BONDS(bond, bonds, atom) {
        const int other = vs_element_at_end(bonds, bond);
        if (vs_element_is_metal(other) || count == MAX_NEIGHBOURS) continue;
        int place = count++;
        for (; place && neighbours[place - 1] > other; place--)
            neighbours[place] = neighbours[place - 1];
        neighbours[place] = other;
    }
    if (!vs_element_is_metal(element)) return is_known(element, neighbours, count, key);
    for (int i = 0; i < count; i++)
        if (!is_known(element, &neighbours[i], 1, key)) return false;
    return count || is_known(element, NULL, 0, key);
}

/* Water without its hydrogens looks like an oxide ion. */
static bool is_bare_solvent(const vs_bonds *bonds, size_t atom) {
    if (!bonds->atoms[atom].solvent) return false;
    const vs_coordination c = vs_coordination_of(bonds, atom);
    return vs_lacks_hydrogen(bonds, atom) ||
           (bonds->atoms[atom].element == VS_OXYGEN && !c.hydrogens && !c.others);
}

vs_status vs_check_charge_domain(const vs_structure *structure, const vs_bonds *bonds,
                                 vs_error *err) {
    for (int element = 1; element < VS_ELEMENT_COUNT; element++)
        if (structure->element_counts[element] && !vs_element_is_among(element, known_elements))
            return vs_fail(err, VS_ERR_INPUT, "the model was fitted to too few MOFs with %s",
                           vs_element_symbol(element));
    if (structure->chemistry->fault)
        return vs_fail(err, VS_ERR_INPUT, "the structure %s", structure->chemistry->fault);
    for (size_t i = 0; i < bonds->atom_count; i++) {
        if (bonds->atoms[i].occupancy < 1)
            return vs_fail(err, VS_ERR_INPUT,
                           "partly occupied sites count as whole; leave out --disorder all");
        if (is_bare_solvent(bonds, i))
            return vs_fail(err, VS_ERR_INPUT,
                           "the solvent lacks hydrogens; --solvent all removes it");
    }
    char key[3 * MAX_NEIGHBOURS];
    size_t unknown = 0;
    for (size_t i = 0; i < bonds->atom_count; i++) {
        if (has_known_environment(bonds, i, key) ||
            (double)++unknown <= MAX_UNKNOWN_SHARE * (double)bonds->atom_count)
            continue;
        const char *neighbours = strchr(key, ':') + 1;
        return vs_fail(err, VS_ERR_INPUT,
                       "too many atoms are bonded unlike any that the model was fitted to, such "
                       "as %s, which has %s",
                       vs_atom_name(&bonds->atoms[i]), *neighbours ? neighbours : "no non-metal");
    }
    return VS_OK;
}

#include "chemistry/disorder.h"

#include "chemistry/faults.h"
#include "chemistry/fragments.h"

#define NO_PARENT UINT32_MAX
#define LONGEST_TO_PARENT 1.45 /* Å, as for P–H */
#define CLOSEST_TO_HYDROGEN 1.2
#define SITES_NAMED 4

static bool is_hydrogen(const vs_arrangement *a, size_t atom) {
    return a->atoms.at[atom].element == VS_HYDROGEN;
}

/* The atom that a hydrogen rides on, whether that was kept or not. */
static uint32_t parent_of(const vs_arrangement *a, size_t hydrogen) {
    const vs_atom *atom = &a->atoms.at[hydrogen];
    uint32_t best = NO_PARENT;
    double least = INFINITY;
    VS_FOR_BONDS(contact, &a->contacts, hydrogen) {
        const vs_atom *other = &a->atoms.at[contact->atom];
        if (other->element == VS_HYDROGEN || contact->length > LONGEST_TO_PARENT ||
            contact->length < vs_shortest_bond(VS_HYDROGEN, other->element))
            continue;
        double misfit = fabs(contact->length - 0.98) + 0.2 * !vs_is_as_listed(a, hydrogen, contact);
        if (vs_is_partial(atom))
            misfit += (other->occupancy < atom->occupancy - 0.02) +
                      0.3 * (fabs(other->occupancy - atom->occupancy) > 0.02) +
                      (other->disorder_group && other->disorder_group != atom->disorder_group);
        else
            misfit += !vs_is_present(a, contact->atom);
        if (misfit >= least) continue;
        least = misfit;
        best = contact->atom;
    }
    return best;
}

static bool is_crowded_out(const vs_arrangement *a, size_t hydrogen, uint32_t parent) {
    /* Whole atoms that clash are the file's fault, and are left for a warning to name. */
    const vs_site_state blocks = a->sites[hydrogen].state == VS_SITE_WHOLE ? VS_SITE_TAKEN : 0;
    VS_FOR_BONDS(contact, &a->contacts, hydrogen)
        if (contact->atom != parent && contact->length < CLOSEST_TO_HYDROGEN &&
            vs_is_present(a, contact->atom) && (!blocks || a->sites[contact->atom].state == blocks))
            return true;
    return false;
}

/* An atom gets as many hydrogens as their occupancies add up to. A proton that several oxygens or
 * nitrogens share goes to one of them, by what is `owed` from one to the next. */
static void give_hydrogens(vs_arrangement *a, uint32_t parent, const uint32_t *parents,
                           double *owed) {
    double wanted = 0;
    VS_FOR_BONDS(contact, &a->contacts, parent)
        if (a->sites[contact->atom].state == VS_SITE_OPEN && parents[contact->atom] == parent)
            wanted += fmin(1, (double)a->sites[contact->atom].share / a->sites[parent].share);
    if (wanted == 0) return;
    if (a->structure->min_occupancy > 0) wanted = ceil(wanted - 0.02);
    const double carried = a->atoms.at[parent].element == VS_CARBON ? 0 : *owed;
    int count = (int)floor(wanted + carried + 0.501);
    if (a->atoms.at[parent].element != VS_CARBON) *owed += wanted - count;
    for (; count > 0; count--) {
        const vs_bond *best = NULL;
        int least = 0;
        VS_FOR_BONDS(contact, &a->contacts, parent) {
            const vs_partial_site *site = &a->sites[contact->atom];
            if (site->state != VS_SITE_OPEN || parents[contact->atom] != parent ||
                is_crowded_out(a, contact->atom, parent))
                continue;
            const int strain = vs_strain_of(a, parent, contact) - site->share;
            if (best && strain >= least) continue;
            best = contact;
            least = strain;
        }
        if (best) a->sites[best->atom].state = VS_SITE_TAKEN;
    }
}

static vs_status choose_hydrogens(vs_arrangement *a, vs_error *err) {
    const uint32_t count = (uint32_t)a->atoms.count;
    uint32_t *parents = vs_new_array(uint32_t, count);
    if (!parents) return vs_no_memory(err);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t parent = parents[i] = is_hydrogen(a, i) ? parent_of(a, i) : NO_PARENT;
        if (is_hydrogen(a, i) && a->sites[i].state == VS_SITE_WHOLE &&
            ((parent != NO_PARENT && !vs_is_present(a, parent)) || is_crowded_out(a, i, parent)))
            a->sites[i].state = VS_SITE_DROPPED;
    }
    double owed = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!is_hydrogen(a, i) && vs_is_present(a, i)) give_hydrogens(a, i, parents, &owed);
    /* These are hydrides, or adsorbed hydrogen. */
    for (uint32_t i = 0; i < count; i++)
        if (a->sites[i].state == VS_SITE_OPEN && parents[i] == NO_PARENT &&
            2 * a->sites[i].share > VS_WHOLE_SHARE && !is_crowded_out(a, i, NO_PARENT))
            a->sites[i].state = VS_SITE_TAKEN;
    free(parents);
    return VS_OK;
}

/* The first names of the dropped atoms, in alphabetical order, and one more if there is one. */
typedef struct {
    const char *at[SITES_NAMED + 1];
    size_t count;
} site_names;

static void note_name(site_names *names, const char *name) {
    size_t place = 0;
    while (place < names->count && strcmp(names->at[place], name) < 0) place++;
    if (place > SITES_NAMED || (place < names->count && strcmp(names->at[place], name) == 0))
        return;
    names->count = VS_MIN(names->count + 1, SITES_NAMED + 1);
    memmove(names->at + place + 1, names->at + place, (names->count - 1 - place) * sizeof name);
    names->at[place] = name;
}

static vs_status warn(const vs_arrangement *a, const size_t dropped[VS_ELEMENT_COUNT],
                      vs_warnings *warnings, vs_error *err) {
    site_names names = {0};
    size_t partial = 0, kept = 0;
    double stated_mass = 0, mass = 0;
    bool has_occupancies = false;
    for (size_t i = 0; i < a->atoms.count; i++) {
        const vs_atom *atom = &a->atoms.at[i];
        partial += vs_is_partial(atom);
        kept += a->sites[i].state == VS_SITE_TAKEN;
        has_occupancies |= atom->occupancy > 0 && atom->occupancy < 1;
        stated_mass += atom->occupancy * vs_element_mass(atom->element);
        mass += vs_is_present(a, i) * vs_element_mass(atom->element);
        if (!vs_is_present(a, i)) note_name(&names, vs_atom_name(atom));
    }
    vs_text text = {0};
    vs_text_add(
        &text,
        "the file has disorder, so one ordered arrangement is taken: of %zu partly occupied "
        "atoms, %zu count as whole",
        partial, kept);
    if (names.count) vs_text_add(&text, "; dropped are ");
    vs_add_formula_text(&text, dropped);
    for (size_t i = 0; i < names.count; i++)
        vs_text_add(&text, "%s%s", i ? ", " : " at ", i < SITES_NAMED ? names.at[i] : "and more");
    if (has_occupancies && fabs(mass / stated_mass - 1) >= 0.0005)
        vs_text_add(&text, "; that weighs %.1f %% %s than the occupancies give",
                    100 * fabs(mass / stated_mass - 1), mass > stated_mass ? "more" : "less");
    if (names.count) vs_text_add(&text, "; --disorder all keeps every site");
    const vs_status status =
        text.failed ? vs_no_memory(err) : vs_warn(warnings, "disorder", err, "%s", text.at);
    free(text.at);
    return status;
}

static vs_status apply(const vs_arrangement *a, vs_structure *structure,
                       size_t dropped[VS_ELEMENT_COUNT], vs_error *err) {
    vs_atoms *atoms = &structure->atoms;
    for (size_t i = 0; i < atoms->count; i++) {
        vs_atom *atom = &atoms->at[a->sites[i].original];
        atom->occupancy = vs_is_present(a, i);
        atom->disorder_assembly = atom->disorder_group = 0;
        dropped[atom->element] += !vs_is_present(a, i);
        /* A zeolite whose few cations are dropped is still no pure silica. */
        structure->hidden_elements[atom->element] |=
            !vs_is_present(a, i) && vs_element_is_metal(atom->element);
    }
    size_t count = 0;
    for (size_t i = 0; i < atoms->count; i++)
        if (atoms->at[i].occupancy > 0) atoms->at[count++] = atoms->at[i];
    atoms->count = count;
    if (count) return warn(a, dropped, &structure->warnings, err);
    return vs_fail(
        err, VS_ERR_INPUT,
        "no site is occupied enough to make a whole atom; check the occupancies, or give "
        "--disorder all to count every site as whole");
}

/* Some databases keep no occupancies. A loose molecule that the symmetry lays over itself is
 * disordered all the same, and gets a group of its own. */
static void mark_overlaid(vs_atoms *atoms, const vs_bonds *bonds, const vs_piece *piece) {
    bool is_overlaid = false;
    for (size_t i = 0; i < piece->count && !piece->dimensionality; i++) {
        if (vs_is_partial(&atoms->at[piece->atoms[i]])) return;
        is_overlaid |= vs_is_split(bonds, piece->atoms[i], true);
    }
    for (size_t i = 0; i < piece->count && is_overlaid; i++)
        atoms->at[piece->atoms[i]].disorder_group = UINT32_MAX;
}

bool vs_find_disorder(vs_structure *structure, const vs_bonds *bonds, const vs_pieces *pieces) {
    if (structure->disorder == VS_DISORDER_ALL) return false;
    bool has_framework = false;
    for (size_t i = 0; i < pieces->list.count; i++)
        has_framework |= pieces->list.at[i].dimensionality > 0;
    for (size_t i = 0; i < pieces->list.count && has_framework && structure->operators.count > 1;
         i++)
        mark_overlaid(&structure->atoms, bonds, &pieces->list.at[i]);
    for (size_t i = 0; i < structure->atoms.count; i++)
        if (vs_is_partial(&structure->atoms.at[i])) return true;
    return false;
}

vs_status vs_resolve_disorder(vs_structure *structure, size_t dropped[VS_ELEMENT_COUNT],
                              vs_error *err) {
    vs_arrangement a;
    vs_status status = vs_arrangement_init(&a, structure, err);
    if (!status) status = vs_choose_fragments(&a, err);
    if (!status) status = choose_hydrogens(&a, err);
    if (!status) status = apply(&a, structure, dropped, err);
    vs_arrangement_free(&a);
    return status;
}

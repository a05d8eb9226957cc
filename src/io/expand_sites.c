#include "io/expand_sites.h"

#include "model/point_index.h"

#define SAME_ATOM 0.1     /* Å; copies that are closer are one atom */
#define EQUALLY_NEAR 1e-6 /* Å */
/* Å. These are well under the shortest bonds, even as X-rays shorten those to hydrogen. */
#define OVERLAP 0.9
#define OVERLAP_WITH_HYDROGEN 0.6
#define ROUNDING 0.005 /* of occupancies that add up to 1 */

/* All the copies that coincide at one position. `main` is the most occupied of their sites. */
typedef struct {
    vec3 position;
    const vs_listed_site *main;
    double occupancy;     /* of all its elements */
    uint64_t elements[2]; /* a bit each, so that a site listed twice counts once */
    bool is_shared;
    bool is_in_two_groups; /* of disorder, which both have an atom here */
} merged_site;

typedef struct {
    vs_point_index index;
    VS_LIST(merged_site) merged;
    vs_neighbours found;
    double min_occupancy;
    vs_expanded_cell *expanded;
} expansion;

static const char *symbol_of(const vs_listed_site *site) {
    return vs_element_symbol(site->atom.element);
}
static bool has_element(const merged_site *p, int element) {
    return p->elements[element / 64] >> element % 64 & 1;
}
static void add_element(merged_site *p, const vs_listed_site *site) {
    p->elements[site->atom.element / 64] |= (uint64_t)1 << site->atom.element % 64;
    p->occupancy += site->atom.occupancy;
}
static bool is_kept(const expansion *e, const merged_site *p) {
    return p->occupancy >= e->min_occupancy - 1e-9;
}

static void note(vs_diagnostic *diagnostic, const vs_listed_site *one, const vs_listed_site *other,
                 double distance) {
    if (!diagnostic->count++) *diagnostic = (vs_diagnostic){1, one, other, distance};
}

static vs_status search(expansion *e, const vs_listed_site *site, vec3 position, double reach,
                        vs_error *err) {
    if (vs_point_index_find(&e->index, position, reach, &e->found)) return VS_OK;
    return vs_fail(err, VS_ERR_INPUT,
                   "%s %zu: over %d atoms overlap within a few Å of this one; check the units, "
                   "and whether the coordinates are fractional or Cartesian",
                   VS_PLACE_OF(site), VS_MAX_CROWD);
}

static bool are_rivals(const vs_listed_site *a, const vs_listed_site *b) {
    return a->atom.disorder_group && b->atom.disorder_group &&
           a->atom.disorder_group != b->atom.disorder_group;
}

/* Of equal disorder groups, the lower number is the major one. Where a file lists one atom twice,
 * a little apart, the order of its rows does not decide which place is taken. */
static bool wins_tie(const vs_listed_site *site, const vs_listed_site *old) {
    if (are_rivals(site, old)) return site->atom.disorder_group < old->atom.disorder_group;
    for (int k = 0; k < 3 && site->atom.element == old->atom.element; k++)
        if (site->atom.position.at[k] != old->atom.position.at[k])
            return site->atom.position.at[k] < old->atom.position.at[k];
    return false;
}

static void join(expansion *e, merged_site *p, const vs_listed_site *site, vec3 position) {
    const vs_listed_site *old = p->main;
    bool is_main = site->atom.occupancy > old->atom.occupancy ||
                   (site->atom.occupancy == old->atom.occupancy && wins_tie(site, old));
    if (is_main) {
        p->main = site;
        p->position = position;
    }
    if (has_element(p, site->atom.element)) {
        const bool is_rival = !p->is_in_two_groups && are_rivals(old, site);
        p->occupancy = is_rival ? VS_MIN(p->occupancy + site->atom.occupancy, 1)
                                : VS_MAX(p->occupancy, site->atom.occupancy);
        p->is_in_two_groups |= is_rival;
        return;
    }
    if (!p->is_shared) note(&e->expanded->shared, p->main, is_main ? old : site, 0);
    p->is_shared = true;
    p->is_in_two_groups |= are_rivals(old, site);
    add_element(p, site);
}

/* The nearest point's index. Of those that tie, it takes the one that was listed first. */
static size_t nearest_of(const vs_neighbours *found) {
    size_t best = 0;
    for (size_t i = 1; i < found->count; i++) {
        const double nearer = found->at[best].distance - found->at[i].distance;
        if (fabs(nearer) < EQUALLY_NEAR ? found->at[i].index < found->at[best].index : nearer > 0)
            best = i;
    }
    return found->at[best].index;
}

static vs_status add_copy(expansion *e, const vs_listed_site *site, vec3 position, vs_error *err) {
    VS_TRY(search(e, site, position, SAME_ATOM, err));
    if (e->found.count) {
        join(e, &e->merged.at[nearest_of(&e->found)], site, position);
        return VS_OK;
    }
    if (e->merged.count == VS_MAX_ATOMS) return vs_too_many_atoms(err);
    merged_site added = {.position = position, .main = site};
    add_element(&added, site);
    if (vs_list_push(&e->merged, added) && vs_point_index_add(&e->index, position)) return VS_OK;
    return vs_no_memory(err);
}

static vs_status find_overlap(expansion *e, const merged_site *p, vs_error *err) {
    VS_TRY(search(e, p->main, p->position, OVERLAP, err));
    for (size_t i = 0; i < e->found.count; i++) {
        const merged_site *other = &e->merged.at[e->found.at[i].index];
        double distance = e->found.at[i].distance;
        bool hydrogen = p->main->atom.element == 1 || other->main->atom.element == 1;
        if ((other == p && distance < 2 * SAME_ATOM) || !is_kept(e, other) ||
            (hydrogen && distance >= OVERLAP_WITH_HYDROGEN) ||
            p->occupancy + other->occupancy <= 1 + 2 * ROUNDING ||
            (p->main->atom.disorder_group && other->main->atom.disorder_group))
            continue;
        note(&e->expanded->overlaps, p->main, other->main, distance);
        break;
    }
    return VS_OK;
}

static vs_status collect(expansion *e, vs_error *err) {
    vs_expanded_cell *expanded = e->expanded;
    if (!vs_list_reserve(&expanded->atoms, e->merged.count)) return vs_no_memory(err);
    const vs_listed_site *examined = NULL;
    for (size_t i = 0; i < e->merged.count; i++) {
        const merged_site *p = &e->merged.at[i];
        if (!is_kept(e, p)) continue;
        /* The copies of a site have the same surroundings. */
        if (!examined || p->main != examined) VS_TRY(find_overlap(e, p, err));
        examined = p->main;
        if (p->occupancy < 1 - ROUNDING) note(&expanded->partial, p->main, NULL, 0);
        for (int element = 1; element < VS_ELEMENT_COUNT && p->is_shared; element++)
            expanded->minor_elements[element] |=
                element != p->main->atom.element && has_element(p, element);
        vs_atom *atom = &expanded->atoms.at[expanded->atoms.count++];
        *atom = p->main->atom;
        atom->position = p->position;
        if (p->is_in_two_groups) atom->disorder_group = 0;
        atom->occupancy = p->occupancy < 1 - 1e-9 ? p->occupancy : 1;
    }
    if (expanded->atoms.count) return VS_OK;
    return vs_fail(err, VS_ERR_INPUT, "no atom has an occupancy of %g or more; lower the minimum",
                   e->min_occupancy);
}

vs_status vs_expand_sites(const vs_cell *cell, const vs_listed_sites *sites,
                          const vs_operators *operators, double min_occupancy,
                          vs_expanded_cell *expanded, vs_error *err) {
    *expanded = (vs_expanded_cell){0};
    size_t copies = sites->count * operators->count;
    if (copies > VS_MAX_COPIES)
        return vs_fail(err, VS_ERR_INPUT,
                       "%zu sites and %zu symmetry operators make more copies of atoms than the "
                       "limit of %d; list only the asymmetric unit",
                       sites->count, operators->count, VS_MAX_COPIES);
    expansion e = {.min_occupancy = min_occupancy, .expanded = expanded};
    vs_status status = vs_point_index_init(&e.index, cell, VS_MIN(copies, VS_MAX_ATOMS), err);
    for (size_t i = 0; i < sites->count && !status; i++) {
        const vs_listed_site *site = &sites->at[i];
        for (size_t n = 0; n < operators->count && !status; n++)
            status = add_copy(&e, site, vs_apply(&operators->at[n], site->atom.position), err);
    }
    if (!status) status = collect(&e, err);
    vs_point_index_free(&e.index);
    free(e.merged.at);
    return status;
}

vs_status vs_warn_of_diagnostics(const vs_expanded_cell *expanded, vs_warnings *warnings,
                                 vs_error *err) {
    const vs_diagnostic *found = &expanded->shared;
    if (found->count)
        VS_TRY(vs_warn(warnings, "shared_site", err,
                       "elements share a site at %zu of the atoms, and only the main one is kept: "
                       "%s (%s %zu) rather than %s (%s %zu), for one",
                       found->count, symbol_of(found->one), VS_PLACE_OF(found->one),
                       symbol_of(found->other), VS_PLACE_OF(found->other)));
    found = &expanded->partial;
    if (found->count)
        VS_TRY(vs_warn(warnings, "partial_occupancy", err,
                       "occupancy is partial at %zu of the atoms, such as %s (%s %zu) with %g; "
                       "they count as whole atoms unless --min-occupancy drops them",
                       found->count, symbol_of(found->one), VS_PLACE_OF(found->one),
                       found->one->atom.occupancy));
    found = &expanded->overlaps;
    if (found->count)
        VS_TRY(vs_warn(warnings, "overlap", err,
                       "atoms overlap at %zu of the sites: %s (%s %zu) is %.2f Å from %s (%s "
                       "%zu), for one; check the file for disorder, wrong symmetry or wrong units",
                       found->count, symbol_of(found->one), VS_PLACE_OF(found->one),
                       found->distance, symbol_of(found->other), VS_PLACE_OF(found->other)));
    return VS_OK;
}

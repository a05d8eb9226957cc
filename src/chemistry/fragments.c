/* A fragment grows from the most occupied open site, always along the least strained bond that
 * fits, and so becomes one image of a disordered group. It is kept if that brings the atoms of its
 * cluster nearer to what their occupancies add up to. What a cluster is left short of passes on to
 * the next of its kind, so that half of a set of half-occupied sites are taken. */
#include "chemistry/fragments.h"

#include "chemistry/site_clusters.h"

/* Of the share for which a fragment's place is filled, by itself or by what it excludes. */
#define RARE_GUEST 2450
#define USUAL_BRIDGE 5100
#define USUAL_METAL 8500

typedef struct {
    vs_arrangement *a;
    int64_t owed[VS_ELEMENT_COUNT];
    size_t largest; /* of the guests in this cluster */

    /* The current fragment. */
    uint32_t number;
    int share;
    VS_LIST(uint32_t) reached; /* its atoms, and the present ones that it hangs on */
    VS_LIST(uint32_t) atoms, excluded;
    size_t attachments;
} choice;

static int element_of(const choice *c, size_t atom) { return c->a->atoms.at[atom].element; }

/* On the framework, a lower occupancy marks a substituent, which is a fragment of its own. */
static bool may_join(const choice *c, const vs_partial_site *site) {
    return site->is_anchored == c->a->sites[c->atoms.at[0]].is_anchored &&
           vs_shares_agree(c->share, site->share, !site->is_anchored);
}

static bool is_followed(const choice *c, size_t atom, const vs_bond *contact) {
    const bool has_metal = vs_element_is_metal(element_of(c, atom)) ||
                           vs_element_is_metal(element_of(c, contact->atom));
    return element_of(c, contact->atom) != VS_HYDROGEN && vs_may_bond(c->a, atom, contact) &&
           (!has_metal || vs_is_node_metal(c->a, atom) || vs_is_node_metal(c->a, contact->atom));
}

static bool take(choice *c, uint32_t atom) {
    vs_partial_site *sites = c->a->sites;
    sites[atom].state = VS_SITE_TAKEN;
    sites[atom].fragment = c->number;
    if (!vs_list_push(&c->atoms, atom) || !vs_list_push(&c->reached, atom)) return false;
    VS_FOR_BONDS(contact, &c->a->contacts, atom) {
        vs_partial_site *other = &sites[contact->atom];
        if (!vs_is_present(c->a, contact->atom) || other->fragment == c->number ||
            !is_followed(c, atom, contact))
            continue;
        other->fragment = c->number;
        c->attachments++;
        /* The far side of a disordered ring hangs on the same atom, and must suit this one. */
        if (!vs_element_is_metal(element_of(c, contact->atom)) &&
            !vs_list_push(&c->reached, contact->atom))
            return false;
    }
    return true;
}

static const vs_bond *best_bond(const choice *c, uint32_t atom) {
    const vs_bond *best = NULL;
    int least = 0;
    VS_FOR_BONDS(contact, &c->a->contacts, atom) {
        const vs_partial_site *site = &c->a->sites[contact->atom];
        if (site->state != VS_SITE_OPEN || !may_join(c, site) || !is_followed(c, atom, contact) ||
            !vs_site_fits(c->a, contact->atom))
            continue;
        const int strain = vs_strain_of(c->a, atom, contact) + 1000 * (site->share != c->share);
        if (best && strain >= least) continue;
        best = contact;
        least = strain;
    }
    return best;
}

static bool grow(choice *c, uint32_t seed) {
    c->number++;
    c->share = c->a->sites[seed].share;
    c->reached.count = c->atoms.count = c->excluded.count = c->attachments = 0;
    if (!take(c, seed)) return false;
    for (size_t next = 0; next < c->reached.count; next++)
        for (const vs_bond *bond; (bond = best_bond(c, c->reached.at[next]));)
            if (!take(c, bond->atom)) return false;
    for (size_t i = 0; i < c->reached.count; i++)
        VS_FOR_BONDS(contact, &c->a->contacts, c->reached.at[i]) {
            vs_partial_site *site = &c->a->sites[contact->atom];
            if (site->state != VS_SITE_OPEN || element_of(c, contact->atom) == VS_HYDROGEN ||
                site->fragment == c->number || vs_site_fits(c->a, contact->atom))
                continue;
            site->fragment = c->number;
            if (!vs_list_push(&c->excluded, contact->atom)) return false;
        }
    return true;
}

static int64_t share_of_place(const choice *c) {
    const vs_partial_site *sites = c->a->sites;
    int64_t sum = 0;
    for (size_t i = 0; i < c->atoms.count; i++) sum += sites[c->atoms.at[i]].share;
    for (size_t i = 0; i < c->excluded.count; i++)
        if (sites[c->excluded.at[i]].is_anchored == sites[c->atoms.at[0]].is_anchored)
            sum += sites[c->excluded.at[i]].share;
    return sum / (int64_t)VS_MAX(c->atoms.count, 1);
}

/* The ends of an image that has lost its middle to another. */
static bool is_remnant(const choice *c) {
    for (size_t i = 0; i < c->atoms.count && c->atoms.count < c->largest; i++)
        VS_FOR_BONDS(contact, &c->a->contacts, c->atoms.at[i]) {
            const vs_partial_site *site = &c->a->sites[contact->atom];
            if (site->state == VS_SITE_DROPPED && site->share &&
                vs_shares_agree(site->share, c->share, true) &&
                is_followed(c, c->atoms.at[i], contact))
                return true;
        }
    return false;
}

/* By how much the fragment would bring the counts of atoms nearer to those that are owed. */
static int64_t gain_of(choice *c) {
    int64_t gain = 0;
    for (size_t i = 0; i < c->atoms.count; i++) {
        int64_t *owed = &c->owed[element_of(c, c->atoms.at[i])];
        gain += llabs(*owed) - llabs(*owed - VS_WHOLE_SHARE);
        *owed -= VS_WHOLE_SHARE;
    }
    for (size_t i = 0; i < c->atoms.count; i++)
        c->owed[element_of(c, c->atoms.at[i])] += VS_WHOLE_SHARE;
    return gain;
}

typedef enum { LEFT_OUT, TOO_RARE, KEPT, NEEDED } verdict;

static verdict judge(choice *c) {
    bool has_metal = false, has_node = false;
    for (size_t i = 0; i < c->atoms.count; i++) {
        has_metal |= vs_element_is_metal(element_of(c, c->atoms.at[i]));
        has_node |= vs_is_node_metal(c->a, c->atoms.at[i]);
    }
    const bool is_anchored = c->a->sites[c->atoms.at[0]].is_anchored,
               is_single = c->atoms.count == 1;
    if (is_anchored ? !c->attachments && !has_metal : is_remnant(c)) return LEFT_OUT;
    /* The user has said which occupancies count. */
    if (c->a->structure->min_occupancy > 0) return NEEDED;
    /* A linker that is mostly there is kept everywhere. A few missing ones, at places chosen by
     * chance, would decide the widths of the pores. */
    const int64_t place = share_of_place(c);
    if (is_anchored && (c->attachments >= 2 || has_node) &&
        place >= (is_single && has_metal ? USUAL_METAL : USUAL_BRIDGE))
        return NEEDED;
    const bool may_be_ion =
        has_metal || (is_single && vs_element_is_halogen(element_of(c, c->atoms.at[0])));
    if (!is_anchored && !may_be_ion && place < RARE_GUEST) return TOO_RARE;
    return gain_of(c) >= 0 ? KEPT : LEFT_OUT;
}

static void settle(choice *c, verdict v) {
    vs_partial_site *sites = c->a->sites;
    const bool is_guest = !sites[c->atoms.at[0]].is_anchored;
    for (size_t i = 0; i < c->atoms.count; i++) {
        vs_partial_site *site = &sites[c->atoms.at[i]];
        int64_t *owed = &c->owed[element_of(c, c->atoms.at[i])];
        if (v < KEPT) site->state = VS_SITE_DROPPED;
        if (v == TOO_RARE) *owed -= site->share;
        if (v == KEPT) *owed -= VS_WHOLE_SHARE;
        if (v == NEEDED) *owed = VS_MAX(*owed - VS_WHOLE_SHARE, VS_MIN(*owed, 0));
    }
    /* A place that stays empty stays so for the fragment's other images too. */
    for (size_t i = 0; i < c->excluded.count; i++) {
        const uint32_t atom = c->excluded.at[i];
        const bool is_image = is_guest && !sites[atom].is_anchored && sites[atom].share == c->share;
        if (v < KEPT && !is_image) continue;
        sites[atom].state = VS_SITE_DROPPED;
        if (v == TOO_RARE) c->owed[element_of(c, atom)] -= sites[atom].share;
    }
    if (is_guest) c->largest = VS_MAX(c->largest, c->atoms.count);
}

static bool choose_in_cluster(choice *c, const vs_clustered_site *first,
                              const vs_clustered_site *end) {
    vs_partial_site *sites = c->a->sites;
    c->largest = 0;
    for (const vs_clustered_site *site = first; site < end; site++)
        if (sites[site->atom].state == VS_SITE_OPEN)
            c->owed[element_of(c, site->atom)] += sites[site->atom].share;
    for (const vs_clustered_site *site = first; site < end; site++) {
        if (sites[site->atom].state != VS_SITE_OPEN) continue;
        if (!vs_site_fits(c->a, site->atom))
            sites[site->atom].state = VS_SITE_DROPPED;
        else if (grow(c, site->atom))
            settle(c, judge(c));
        else
            return false;
    }
    return true;
}

vs_status vs_choose_fragments(vs_arrangement *a, vs_error *err) {
    vs_clustered_sites list;
    choice c = {.a = a};
    vs_status status = vs_cluster_sites(a, &list, err);
    for (size_t first = 0, end = 0; first < list.count && !status; first = end) {
        while (end < list.count && list.at[end].cluster == list.at[first].cluster) end++;
        if (first && list.at[first].kind != list.at[first - 1].kind)
            memset(c.owed, 0, sizeof c.owed);
        if (!choose_in_cluster(&c, list.at + first, list.at + end)) status = vs_no_memory(err);
    }
    free(list.at);
    free(c.reached.at);
    free(c.atoms.at);
    free(c.excluded.at);
    return status;
}

#include "chemistry/site_clusters.h"

#include "base/hash.h"
#include "math/periodic_union_find.h"

static int element_of(const vs_arrangement *a, size_t atom) { return a->atoms.at[atom].element; }

static bool is_candidate(const vs_arrangement *a, size_t atom) {
    return a->sites[atom].state == VS_SITE_OPEN && element_of(a, atom) != VS_HYDROGEN;
}

static bool is_light(const vs_arrangement *a, size_t atom) {
    return a->sites[atom].state && element_of(a, atom) != VS_HYDROGEN &&
           !vs_element_is_metal(element_of(a, atom));
}

bool vs_is_node_metal(const vs_arrangement *a, size_t atom) {
    const int element = element_of(a, atom);
    return a->sites[atom].state && vs_element_is_metal(element) && !vs_element_is_alkali(element) &&
           (a->sites[atom].state == VS_SITE_WHOLE || !vs_element_is_among(element, " Ca Sr Ba "));
}

static void unite(vs_union_find *sets, uint32_t a, uint32_t b) { vs_unite(sets, a, b, (int3){0}); }
static uint32_t root_of(vs_union_find *sets, uint32_t atom) { return vs_find_root(sets, atom).id; }

/* A ligand belongs to the framework if it has a whole atom, joins two metals, or comes and
 * goes with its metal. */
static vs_status anchor(vs_arrangement *a, vs_union_find *ligands, vs_error *err) {
    const uint32_t count = (uint32_t)a->atoms.count;
    for (uint32_t i = 0; i < count; i++)
        VS_FOR_BONDS(contact, &a->contacts, i)
            if (is_light(a, i) && is_light(a, contact->atom) && vs_may_bond(a, i, contact) &&
                (a->sites[i].state == VS_SITE_WHOLE ||
                 vs_shares_agree(a->sites[i].share, a->sites[contact->atom].share, true)))
                unite(ligands, i, contact->atom);
    uint32_t *first_metals = vs_new_array(uint32_t, count); /* from 1 */
    if (!first_metals) return vs_no_memory(err);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t root = root_of(ligands, i);
        a->sites[root].is_anchored |= a->sites[i].state == VS_SITE_WHOLE || vs_is_node_metal(a, i);
        VS_FOR_BONDS(contact, &a->contacts, i) {
            if (!is_light(a, i) || !vs_is_node_metal(a, contact->atom) ||
                !vs_may_bond(a, i, contact))
                continue;
            const vs_partial_site *metal = &a->sites[contact->atom];
            if (metal->state == VS_SITE_OPEN &&
                vs_shares_agree(metal->share, a->sites[i].share, false))
                a->sites[root].is_anchored = true;
            if (!first_metals[root])
                first_metals[root] = contact->atom + 1;
            else if (first_metals[root] != contact->atom + 1)
                a->sites[root].is_anchored = true;
        }
    }
    free(first_metals);
    for (uint32_t i = 0; i < count; i++)
        a->sites[i].is_anchored = a->sites[root_of(ligands, i)].is_anchored;
    return VS_OK;
}

static void join_clusters(const vs_arrangement *a, vs_union_find *clusters) {
    for (uint32_t i = 0; i < a->atoms.count; i++) {
        const vs_bond *sibling = NULL;
        VS_FOR_BONDS(contact, &a->contacts, i) {
            if (!is_candidate(a, contact->atom)) continue;
            if (is_candidate(a, i)) {
                if (a->sites[i].is_anchored == a->sites[contact->atom].is_anchored &&
                    (vs_may_bond(a, i, contact) || vs_excludes(a, i, contact)))
                    unite(clusters, i, contact->atom);
            } else if (is_light(a, i) && is_light(a, contact->atom) && vs_may_bond(a, i, contact)) {
                if (sibling) unite(clusters, sibling->atom, contact->atom);
                sibling = contact;
            }
        }
    }
}

/* The most occupied come first, and of those the ones on a whole atom, and then the heaviest. */
static int priority_of(const vs_arrangement *a, uint32_t atom) {
    bool is_attached = false;
    VS_FOR_BONDS(contact, &a->contacts, atom)
        is_attached |= a->sites[contact->atom].state == VS_SITE_WHOLE &&
                       element_of(a, contact->atom) != VS_HYDROGEN && vs_may_bond(a, atom, contact);
    return (2 * a->sites[atom].share + is_attached) * VS_ELEMENT_COUNT + element_of(a, atom);
}

static int in_order(const void *first, const void *second) {
    const vs_clustered_site *a = first, *b = second;
    if (a->kind != b->kind) return VS_COMPARE(b->kind, a->kind);
    if (a->top_share != b->top_share) return VS_COMPARE(b->top_share, a->top_share);
    if (a->ligand != b->ligand) return VS_COMPARE(a->ligand, b->ligand);
    if (a->cluster != b->cluster) return VS_COMPARE(a->cluster, b->cluster);
    return a->priority != b->priority ? VS_COMPARE(b->priority, a->priority)
                                      : VS_COMPARE(a->atom, b->atom);
}

static vs_status list_sites(const vs_arrangement *a, vs_union_find *ligands,
                            vs_union_find *clusters, vs_clustered_sites *list, vs_error *err) {
    vs_clustered_site *roots = vs_new_array(vs_clustered_site, a->atoms.count);
    bool has_memory = roots;
    for (uint32_t i = 0; i < a->atoms.count && has_memory; i++) {
        if (!is_candidate(a, i)) continue;
        const uint32_t cluster = root_of(clusters, i);
        /* Single atoms of one element are one kind, however each was refined. */
        const int words[] = {element_of(a, i),
                             clusters->sizes[cluster] > 1 ? a->sites[i].share : 0};
        roots[cluster].kind += vs_hash_bytes(words, sizeof words, 0);
        roots[cluster].top_share = VS_MAX(roots[cluster].top_share, a->sites[i].share);
        has_memory = vs_list_push(
            list,
            (vs_clustered_site){.cluster = cluster, .atom = i, .priority = priority_of(a, i)});
    }
    for (size_t i = 0; i < list->count && has_memory; i++) {
        vs_clustered_site *site = &list->at[i];
        /* The top bit puts the framework's clusters before the guests'. */
        site->kind = roots[site->cluster].kind >> 1 | (uint64_t)a->sites[site->atom].is_anchored
                                                          << 63;
        site->top_share = roots[site->cluster].top_share;
        site->ligand = root_of(ligands, site->cluster);
    }
    free(roots);
    if (!has_memory) return vs_no_memory(err);
    vs_list_sort(list, in_order);
    return VS_OK;
}

vs_status vs_cluster_sites(vs_arrangement *a, vs_clustered_sites *list, vs_error *err) {
    vs_union_find ligands = {0}, clusters = {0};
    *list = (vs_clustered_sites){0};
    vs_status status = vs_union_find_init(&ligands, a->atoms.count, err);
    if (!status) status = vs_union_find_init(&clusters, a->atoms.count, err);
    if (!status) status = anchor(a, &ligands, err);
    if (!status) {
        for (uint32_t i = 0; i < a->atoms.count; i++)
            if (is_candidate(a, i) && !vs_site_fits(a, i)) a->sites[i].state = VS_SITE_DROPPED;
        join_clusters(a, &clusters);
        status = list_sites(a, &ligands, &clusters, list, err);
    }
    vs_union_find_free(&ligands);
    vs_union_find_free(&clusters);
    return status;
}

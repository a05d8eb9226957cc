/* Clusters of partial sites: those that are bonded to each other, exclude each other or hang on one
 * atom, and so must be decided together. Hydrogens take no part. */
#ifndef VS_CHEMISTRY_SITE_CLUSTERS_H
#define VS_CHEMISTRY_SITE_CLUSTERS_H

#include "chemistry/partial_sites.h"

typedef struct {
    uint64_t kind; /* the same for clusters with the same elements and occupancies */
    uint32_t ligand, cluster, atom;
    int top_share; /* in its cluster */
    int priority;  /* within its cluster; the higher, the sooner */
} vs_clustered_site;

/* Release with free(list.at), after a failure too. */
typedef VS_LIST(vs_clustered_site) vs_clustered_sites;

/* Tells the framework's sites from the guests', and lists the open ones cluster by cluster. Like
 * clusters follow each other, and of those, the ones on one ligand. */
vs_status vs_cluster_sites(vs_arrangement *a, vs_clustered_sites *list, vs_error *err);

/* Whether an atom is a metal of the kind that makes frameworks, and no loose cation. */
bool vs_is_node_metal(const vs_arrangement *a, size_t atom);

#endif

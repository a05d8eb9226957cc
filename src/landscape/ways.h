/* The lowest ways to a goal over the borders between components, if every border is taken to be
 * open that is not known to be closed. They tell the search for alternatives which windows to try.
 */
#ifndef VS_LANDSCAPE_WAYS_H
#define VS_LANDSCAPE_WAYS_H

#include "landscape/borders.h"

/* Where a path is to lead: from one of a `pair` of basins to the other, or from one of the `wells`
 * into any channel. If both are NULL, it leads from any basin to its own image, which must lie
 * along `axis` unless this is -1. */
typedef struct {
    const uint32_t *pair;
    int axis;
    const uint32_t *wells;
    size_t well_count;
    bool every_well; /* a path is wanted from each of them that has one */
} vs_path_goal;

typedef enum { VS_BORDER_OPEN, VS_BORDER_UNDECIDED, VS_BORDER_CLOSED } vs_border_state;

/* A border as an edge between nodes. */
typedef struct {
    uint32_t ends[2];
    int3 image;
    bool is_on_way;
} vs_way_link;

/* A component. */
typedef struct {
    uint32_t root;          /* among the borders' components */
    uint32_t degree, links; /* of the ways; the second is the exclusive or of their numbers */
    bool is_channel;
    bool holds_well, has_way; /* these two are of the set whose root the node is */
} vs_way_node;

typedef struct {
    vs_path_goal goal;
    vs_borders *borders;
    vs_way_link *links;
    uint8_t *states; /* a vs_border_state for each, which the caller keeps up */
    VS_LIST(vs_way_node) nodes;
    uint32_t terminals;       /* the first so many nodes hold the goal's pair or its wells */
    bool has_reached_well;    /* some of those have an open way, if the goal is every well */
    VS_LIST(uint32_t) forest; /* the links that the last search has used */
} vs_ways;

/* All borders begin undecided. False without memory. Release with vs_ways_free(), after a failure
 * too. */
bool vs_ways_init(vs_ways *ways, vs_borders *borders, size_t basins, vs_path_goal goal);
void vs_ways_free(vs_ways *ways);

/* Whether the components reach the goal without any border. */
bool vs_is_at_goal(const vs_ways *ways, size_t basins);

typedef enum { VS_NO_WAY, VS_UNTRIED_WAYS, VS_OPEN_WAY } vs_outlook;

/* Looks for a way over open borders, or else for up to `wanted` that need undecided ones too. Of
 * the links in the forest, it then marks those that are on a way. */
vs_status vs_find_ways(vs_ways *ways, size_t wanted, vs_outlook *found, vs_error *err);

#endif

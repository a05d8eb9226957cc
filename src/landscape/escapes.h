/* The level from which each basin is part of a channel, by the graph. The searches for barriers
 * lower the graph's saddles as they go, so these levels are found anew whenever it has changed. */
#ifndef VS_LANDSCAPE_ESCAPES_H
#define VS_LANDSCAPE_ESCAPES_H

#include "landscape/links.h"

/* It begins zeroed. Release with vs_escapes_free(), after a failure too. */
typedef struct {
    vs_level *levels;   /* of each basin; VS_CLOSED if it is never in a channel */
    vs_merge_tree tree; /* whose events are the saddles at which channels open */
    uint64_t changes;   /* of the graph, when those were found */
} vs_escapes;

vs_status vs_update_escapes(vs_escapes *escapes, const vs_basin_graph *graph, vs_error *err);
void vs_escapes_free(vs_escapes *escapes);

#endif

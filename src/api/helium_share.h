/* The share of helium's void fraction that lies in channels, where the grid cannot tell which
 * windows helium passes. Helium's own basins do, since their saddles can be refined off the grid.
 */
#ifndef VS_API_HELIUM_SHARE_H
#define VS_API_HELIUM_SHARE_H

#include "api/result.h"
#include "base/work.h"

typedef struct {
    double share;
    double seconds, paused; /* for the work itself, and for starting devices and compiling */
} vs_helium_share;

/* Finds them on the grid of an analysis with these options, of whose result it reads only the
 * settings. `beside` is that analysis's progress while it still runs, and otherwise NULL. With it,
 * the call fails at once unless there is memory for both, and ends when the other is cancelled. */
vs_status vs_find_helium_share(vs_engine *engine, const vs_structure *structure, vs_options options,
                               const vs_result *result, vs_progress *beside, vs_helium_share *found,
                               vs_error *err);

#endif

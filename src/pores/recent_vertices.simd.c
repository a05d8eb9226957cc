#include "pores/recent_vertices.h"

#include "math/lanes.h"

bool vs_find_vertex_in_sight(const vs_recent_vertices *recent, const vs_ball *from, double radius,
                             double smallest_atom, uint32_t *vertex) {
    const double needed = radius + smallest_atom + 10 * VS_TIE;
    uint64_t seen = 0;
    for (int i = 0; i < VS_RECENT_VERTICES; i += LANES) {
        const lanes3 way = {lanes_load(recent->centres[0] + i) - from->centre.x,
                            lanes_load(recent->centres[1] + i) - from->centre.y,
                            lanes_load(recent->centres[2] + i) - from->centre.z};
        const lanes ends =
            lanes_min(lanes_of(from->radius), lanes_load(recent->radii + i)) + smallest_atom;
        seen |= (uint64_t)lanes_below(lanes_of(needed * needed),
                                      ends * lanes_abs(ends) - lanes3_dot(way, way) / 4)
                << i;
    }
    seen &= (UINT64_C(1) << VS_MIN(recent->count, VS_RECENT_VERTICES)) - 1;
    if (!seen || needed <= 0) return false;
    /* Turned round, so that the oldest has the lowest bit and the latest the highest. */
    seen = (seen | seen << VS_RECENT_VERTICES) >> recent->count % VS_RECENT_VERTICES;
    *vertex = recent->count - 1 - (uint32_t)__builtin_clzll(seen << (64 - VS_RECENT_VERTICES));
    return true;
}

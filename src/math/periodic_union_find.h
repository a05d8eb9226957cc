/* Union-find for the nodes of a periodic graph. A set that comes to hold two lattice images of one
 * node has a cycle, and the number of independent cycles is its dimensionality. */
#ifndef VS_MATH_PERIODIC_UNION_FIND_H
#define VS_MATH_PERIODIC_UNION_FIND_H

#include "base/error.h"
#include "math/vec.h"

/* Independent lattice translations that lead from a node to its own images. */
typedef struct {
    int count;
    int3 at[3];
} vs_cycle_basis;

/* Both are true if the cycle is independent of the others. The second then adds it. */
bool vs_is_new_cycle(const vs_cycle_basis *cycles, int3 cycle);
bool vs_add_cycle(vs_cycle_basis *cycles, int3 cycle);
void vs_add_cycles(vs_cycle_basis *cycles, const vs_cycle_basis *more);
/* True if some cycle advances along this axis of the cell. */
bool vs_spans_axis(const vs_cycle_basis *cycles, int axis);

/* A node, with a lattice image. */
typedef struct {
    uint32_t id;
    int3 image;
} vs_periodic_node;

typedef struct {
    vs_periodic_node *parents;
    uint32_t *sizes;
    vs_cycle_basis *cycles; /* of roots */
} vs_union_find;

/* Release with vs_union_find_free(), after a failure too. */
vs_status vs_union_find_init(vs_union_find *sets, size_t count, vs_error *err);
void vs_union_find_free(vs_union_find *sets);

/* The root of the member's set, with the image of the member that is joined to it. */
static inline vs_periodic_node vs_find_root(vs_union_find *sets, uint32_t member) {
    vs_periodic_node found = sets->parents[member];
    for (vs_periodic_node up; (up = sets->parents[found.id]).id != found.id;)
        found = (vs_periodic_node){up.id, int3_add(found.image, up.image)};
    return sets->parents[member] = found;
}

/* Whether the next function would join two sets, or give one a further dimension. */
static inline bool vs_would_unite(vs_union_find *sets, uint32_t a, uint32_t b, int3 shift) {
    const vs_periodic_node first = vs_find_root(sets, a), second = vs_find_root(sets, b);
    const int3 cycle = int3_add(shift, int3_sub(first.image, second.image));
    return first.id != second.id || ((cycle.at[0] | cycle.at[1] | cycle.at[2]) &&
                                     vs_is_new_cycle(&sets->cycles[first.id], cycle));
}
/* Joins `a` to the image of `b` at `shift`. Returns the root. */
uint32_t vs_unite(vs_union_find *sets, uint32_t a, uint32_t b, int3 shift);

#endif

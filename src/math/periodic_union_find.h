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
    vs_cycle_basis *cycles; /* of roots; add to them only through the functions below */
    /* Their counts again, which unlike the cycles stay in the processor's cache. */
    uint8_t *dimensions;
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

/* Whether vs_unite() would join two sets, or give one a further dimension. */
static inline bool vs_would_unite(vs_union_find *sets, uint32_t a, uint32_t b, int3 shift) {
    const vs_periodic_node first = vs_find_root(sets, a), second = vs_find_root(sets, b);
    const int3 cycle = int3_add(shift, int3_sub(first.image, second.image));
    return first.id != second.id || ((cycle.at[0] | cycle.at[1] | cycle.at[2]) &&
                                     vs_is_new_cycle(&sets->cycles[first.id], cycle));
}

void vs_give_cycles(vs_union_find *sets, uint32_t root, const vs_cycle_basis *more);

/* As the next function, for members whose roots have been found. */
static inline uint32_t vs_unite_roots(vs_union_find *sets, vs_periodic_node first,
                                      vs_periodic_node second, int3 shift) {
    shift = int3_add(shift, int3_sub(first.image, second.image));
    if (first.id == second.id) {
        if (shift.at[0] | shift.at[1] | shift.at[2])
            vs_give_cycles(sets, first.id, &(vs_cycle_basis){1, {shift}});
        return first.id;
    }
    const bool keeps_first = sets->sizes[first.id] >= sets->sizes[second.id];
    const uint32_t root = keeps_first ? first.id : second.id, other = first.id ^ second.id ^ root;
    sets->parents[other].id = root;
    for (int k = 0; k < 3; k++)
        sets->parents[other].image.at[k] = (2 * keeps_first - 1) * shift.at[k];
    sets->sizes[root] += sets->sizes[other];
    if (sets->dimensions[other]) vs_give_cycles(sets, root, &sets->cycles[other]);
    return root;
}

/* Joins `a` to the image of `b` at `shift`. Returns the root. */
static inline uint32_t vs_unite(vs_union_find *sets, uint32_t a, uint32_t b, int3 shift) {
    const vs_periodic_node first = vs_find_root(sets, a), second = vs_find_root(sets, b);
    return vs_unite_roots(sets, first, second, shift);
}

#endif

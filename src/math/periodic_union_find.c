#include "math/periodic_union_find.h"

bool vs_is_new_cycle(const vs_cycle_basis *cycles, int3 cycle) {
    if (!(cycle.at[0] | cycle.at[1] | cycle.at[2]) || cycles->count == 3) return false;
    if (cycles->count == 0) return true;
    /* In a very skewed cell the shifts are large, and these products must still be exact. */
    __extension__ __int128 volume = 0, minor;
    bool parallel = true;
    for (int k = 0; k < 3; k++) {
        int i = (k + 1) % 3, j = (k + 2) % 3;
        minor =
            (int64_t)cycles->at[0].at[i] * cycle.at[j] - (int64_t)cycles->at[0].at[j] * cycle.at[i];
        parallel &= minor == 0;
        volume += minor * cycles->at[1].at[k];
    }
    return cycles->count == 1 ? !parallel : volume != 0;
}

bool vs_add_cycle(vs_cycle_basis *cycles, int3 cycle) {
    if (!vs_is_new_cycle(cycles, cycle)) return false;
    cycles->at[cycles->count++] = cycle;
    return true;
}

void vs_add_cycles(vs_cycle_basis *cycles, const vs_cycle_basis *more) {
    for (int i = 0; i < more->count; i++) vs_add_cycle(cycles, more->at[i]);
}

bool vs_spans_axis(const vs_cycle_basis *cycles, int axis) {
    for (int i = 0; i < cycles->count; i++)
        if (cycles->at[i].at[axis]) return true;
    return false;
}

vs_status vs_union_find_init(vs_union_find *sets, size_t count, vs_error *err) {
    *sets = (vs_union_find){vs_new_array(vs_periodic_node, count), vs_new_array(uint32_t, count),
                            vs_new_array(vs_cycle_basis, count), vs_new_array(uint8_t, count)};
    if (!sets->parents || !sets->sizes || !sets->cycles || !sets->dimensions || count >= UINT32_MAX)
        return vs_no_memory(err);
    for (uint32_t i = 0; i < count; i++) {
        sets->parents[i].id = i;
        sets->sizes[i] = 1;
    }
    return VS_OK;
}

void vs_union_find_free(vs_union_find *sets) {
    free(sets->parents);
    free(sets->sizes);
    free(sets->cycles);
    free(sets->dimensions);
}

void vs_give_cycles(vs_union_find *sets, uint32_t root, const vs_cycle_basis *more) {
    vs_add_cycles(&sets->cycles[root], more);
    sets->dimensions[root] = (uint8_t)sets->cycles[root].count;
}

#include "model/point_index.h"

#define BIN_WIDTH 2.0 /* Å */

vs_status vs_point_index_init(vs_point_index *index, const vs_cell *cell, size_t expected,
                              vs_error *err) {
    *index = (vs_point_index){.mask = 63};
    mat3 given;
    vs_cell_reduce(cell, &index->reduced, &given);
    mat3 inverse = mat_inverse(&index->reduced), into_given = mat_inverse(&given);
    for (int k = 0; k < 3; k++) {
        index->to_cell_axes.row[k] = vec_times(into_given.row[k], &cell->vectors);
        index->to_reduced.row[k] = int3_vec(int3_nearest(vec_times(given.row[k], &inverse)));
        vec3 normal = vec(inverse.row[0].at[k], inverse.row[1].at[k], inverse.row[2].at[k]);
        index->bins[k] = VS_MAX(1, (int)(1 / vec_length(normal) / BIN_WIDTH));
        index->bins_per_length.at[k] = index->bins[k] * vec_length(normal);
    }
    while (index->mask < 2 * expected) index->mask = 2 * index->mask + 1;
    index->buckets = vs_new_array(uint32_t, index->mask);
    return index->buckets ? VS_OK : vs_no_memory(err);
}

vs_status vs_index_atoms(vs_point_index *index, const vs_cell *cell, const vs_atoms *atoms,
                         vs_error *err) {
    VS_TRY(vs_point_index_init(index, cell, atoms->count, err));
    for (size_t i = 0; i < atoms->count; i++)
        if (!vs_point_index_add(index, atoms->at[i].position)) return vs_no_memory(err);
    return VS_OK;
}

void vs_point_index_free(vs_point_index *index) {
    free(index->buckets);
    free(index->points.at);
}

/* Fractions of the reduced cell, from 0 up to 1. */
static vec3 reduced_position(const vs_point_index *index, vec3 position) {
    return vec_wrap(vec_times(position, &index->to_reduced));
}

/* Bins that touch along c share a cache line. */
static uint32_t *bucket(const vs_point_index *index, int a, int b, int c) {
    uint64_t column = ((uint64_t)a << 16 | (uint64_t)b) * 0x9e3779b97f4a7c15U;
    return &index->buckets[((uint32_t)(column >> 36) + (uint32_t)c) & index->mask];
}

static uint32_t bin_number(const vs_point_index *index, const int bin[3]) {
    return (uint32_t)(((int64_t)bin[0] * index->bins[1] + bin[1]) * index->bins[2] + bin[2]);
}

bool vs_point_index_add(vs_point_index *index, vec3 position) {
    vec3 at = reduced_position(index, position);
    int bin[3];
    for (int k = 0; k < 3; k++)
        bin[k] = VS_MIN((int)(at.at[k] * index->bins[k]), index->bins[k] - 1);
    uint32_t *first = bucket(index, bin[0], bin[1], bin[2]);
    if (!vs_list_push(&index->points, (vs_indexed_point){vec_times(at, &index->reduced), *first,
                                                         bin_number(index, bin)}))
        return false;
    *first = (uint32_t)index->points.count;
    return true;
}

/* Brings a bin into the cell, and returns how many cells away it was. */
static int wrap_bin(int *bin, int count) {
    int cells = 0;
    for (; *bin < 0; *bin += count) cells--;
    for (; *bin >= count; *bin -= count) cells++;
    return cells;
}

static bool search_bin(const vs_point_index *index, int3 bin, vec3 at, double reach, size_t *met,
                       vs_neighbours *found) {
    for (int k = 0; k < 3; k++) at.at[k] -= wrap_bin(&bin.at[k], index->bins[k]);
    uint32_t next = *bucket(index, bin.at[0], bin.at[1], bin.at[2]);
    for (vec3 centre = vec_times(at, &index->reduced); next;) {
        if (++*met > VS_MAX_CROWD) return false;
        const vs_indexed_point *point = &index->points.at[next - 1];
        double square = vec_square(vec_sub(point->position, centre));
        if (square < reach * reach && point->bin == bin_number(index, bin.at)) {
            found->at[found->count].index = next - 1;
            found->at[found->count].way = vec_sub(point->position, centre);
            found->at[found->count++].distance = sqrt(square);
        }
        next = point->next;
    }
    return true;
}

bool vs_point_index_find(const vs_point_index *index, vec3 position, double reach,
                         vs_neighbours *found) {
    vec3 at = reduced_position(index, position);
    int low[3], high[3];
    for (int k = 0; k < 3; k++) {
        double centre = at.at[k] * index->bins[k], half = reach * index->bins_per_length.at[k];
        low[k] = floor_int(centre - half);
        high[k] = floor_int(centre + half);
    }
    size_t met = found->count = 0;
    for (int a = low[0]; a <= high[0]; a++)
        for (int b = low[1]; b <= high[1]; b++)
            for (int c = low[2]; c <= high[2]; c++)
                if (!search_bin(index, (int3){{a, b, c}}, at, reach, &met, found)) return false;
    return true;
}

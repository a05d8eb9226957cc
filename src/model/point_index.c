#include "model/point_index.h"

#define BIN_WIDTH 2.0 /* Å; in wider ones, a search in a dense hydride meets too many points */
#define LISTED_BINS 32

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
    while (index->mask < 4 * expected) index->mask = 2 * index->mask + 1;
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

/* The bins of a column along c have the buckets that follow, and so share cache lines. */
static uint32_t first_bucket_of(int a, int b) {
    return (uint32_t)(((uint64_t)a << 16 | (uint64_t)b) * 0x9e3779b97f4a7c15U >> 36);
}

static uint32_t *bucket(const vs_point_index *index, uint32_t first_bucket, int c) {
    return &index->buckets[(first_bucket + (uint32_t)c) & index->mask];
}

static uint32_t bin_number(const vs_point_index *index, const int bin[3]) {
    return (uint32_t)(((int64_t)bin[0] * index->bins[1] + bin[1]) * index->bins[2] + bin[2]);
}

bool vs_point_index_add(vs_point_index *index, vec3 position) {
    vec3 at = reduced_position(index, position);
    int bin[3];
    for (int k = 0; k < 3; k++)
        bin[k] = VS_MIN((int)(at.at[k] * index->bins[k]), index->bins[k] - 1);
    uint32_t *first = bucket(index, first_bucket_of(bin[0], bin[1]), bin[2]);
    if (!vs_list_push(&index->points, (vs_indexed_point){vec_times(at, &index->reduced), *first,
                                                         bin_number(index, bin)}))
        return false;
    *first = (uint32_t)index->points.count;
    return true;
}

/* A bin along one axis, brought into the cell, and the place as it is seen from there. */
typedef struct {
    int bin;
    double place;
} wrapped_bin;

static wrapped_bin wrap_bin(int bin, int count, double place) {
    for (; bin < 0; bin += count) place++;
    for (; bin >= count; bin -= count) place--;
    return (wrapped_bin){bin, place};
}

static wrapped_bin next_bin(wrapped_bin from, int count) {
    const bool wraps = from.bin + 1 == count;
    return (wrapped_bin){wraps ? 0 : from.bin + 1, from.place - wraps};
}

/* Most bins hold one point or none, in no order that the processor could foresee. So the bins'
 * first points are queued without a branch, and each point that is met queues the next of its
 * bucket. */
typedef struct {
    struct {
        uint32_t number;
        vec3 place; /* of the search, as it is seen from there */
    } bins[LISTED_BINS];
    struct {
        uint32_t point; /* counts from 1 */
        uint32_t bin;   /* among those listed */
    } queue[LISTED_BINS + VS_MAX_CROWD + 1];
    size_t count, met;
} bin_list;

/* Empties the list. False once too many points have been met. */
static bool search_bins(const vs_point_index *index, bin_list *list, double reach,
                        vs_neighbours *found) {
    size_t count = found->count, met = list->met;
    for (size_t i = 0, end = list->count; i < end && ++met <= VS_MAX_CROWD; i++) {
        const uint32_t next = list->queue[i].point - 1, bin = list->queue[i].bin;
        const vs_indexed_point *point = &index->points.at[next];
        list->queue[end].point = point->next;
        list->queue[end].bin = bin;
        end += point->next != 0;
        const vec3 way = vec_sub(point->position, list->bins[bin].place);
        found->at[count].index = next;
        found->at[count].way = way;
        count += (vec_square(way) < reach * reach) & (point->bin == list->bins[bin].number);
    }
    for (; found->count < count; found->count++)
        found->at[found->count].distance = vec_length(found->at[found->count].way);
    list->count = 0;
    return (list->met = met) <= VS_MAX_CROWD;
}

/* Lists `count` bins along c, from `c` on. */
static bool list_column(const vs_point_index *index, wrapped_bin a, wrapped_bin b, wrapped_bin c,
                        int count, double reach, bin_list *list, vs_neighbours *found) {
    const vec3 *axes = index->reduced.row;
    const vec3 across = vec_step(vec_scale(axes[0], a.place), axes[1], b.place);
    const uint32_t first_bucket = first_bucket_of(a.bin, b.bin),
                   first_number = bin_number(index, (int[]){a.bin, b.bin, 0});
    for (; count--; c = next_bin(c, index->bins[2])) {
        const uint32_t point = *bucket(index, first_bucket, c.bin);
        const size_t i = list->count;
        list->queue[i].point = point;
        list->queue[i].bin = (uint32_t)i;
        list->bins[i].number = first_number + (uint32_t)c.bin;
        list->bins[i].place = vec_step(across, axes[2], c.place);
        list->count = i + (point != 0);
        if (list->count == LISTED_BINS && !search_bins(index, list, reach, found)) return false;
    }
    return true;
}

bool vs_point_index_find(const vs_point_index *index, vec3 position, double reach,
                         vs_neighbours *found) {
    const vec3 at = reduced_position(index, position);
    wrapped_bin first[3];
    int counts[3];
    for (int k = 0; k < 3; k++) {
        double centre = at.at[k] * index->bins[k], half = reach * index->bins_per_length.at[k];
        const int low = floor_int(centre - half);
        counts[k] = floor_int(centre + half) - low + 1;
        first[k] = wrap_bin(low, index->bins[k], at.at[k]);
    }
    bin_list bins;
    bins.count = bins.met = found->count = 0;
    for (wrapped_bin a = first[0]; counts[0]--; a = next_bin(a, index->bins[0])) {
        wrapped_bin b = first[1];
        for (int i = 0; i < counts[1]; i++, b = next_bin(b, index->bins[1]))
            if (!list_column(index, a, b, first[2], counts[2], reach, &bins, found)) return false;
    }
    return search_bins(index, &bins, reach, found);
}

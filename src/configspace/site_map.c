#include "configspace/site_map.h"

bool vs_site_map_init(vs_site_map *map, int3 low, int3 size) {
    *map = (vs_site_map){low, size, vs_ceil_div((size_t)size.at[0], 64), NULL};
    map->words =
        calloc(map->row_words * (size_t)size.at[1] * (size_t)size.at[2], sizeof *map->words);
    return map->words;
}

static int wrapped(const vs_site_map *map, int axis, int at) {
    int size = map->size.at[axis];
    at -= map->low.at[axis];
    return at >= 0 && at < size ? at : (at % size + size) % size;
}

static _Atomic uint64_t *row_at(const vs_site_map *map, int j, int k) {
    return map->words + map->row_words * ((size_t)wrapped(map, 2, k) * (size_t)map->size.at[1] +
                                          (size_t)wrapped(map, 1, j));
}

static uint64_t read_word(_Atomic uint64_t *word) {
    return atomic_load_explicit(word, memory_order_relaxed);
}

static void set_bits(_Atomic uint64_t *word, uint64_t bits) {
    if (bits & ~read_word(word)) atomic_fetch_or_explicit(word, bits, memory_order_relaxed);
}

static bool in_one_word(const vs_site_map *map, int first) {
    return first % 64 <= 60 && first + 4 <= map->size.at[0];
}

void vs_mark_sites(vs_site_map *map, int3 corner, uint64_t points) {
    int first = wrapped(map, 0, corner.at[0]);
    for (int line = 0; points; line++, points >>= 4) {
        if (!(points & 15)) continue;
        _Atomic uint64_t *row = row_at(map, corner.at[1] + line % 4, corner.at[2] + line / 4);
        if (in_one_word(map, first)) {
            set_bits(row + first / 64, (points & 15) << first % 64);
            continue;
        }
        for (int i = 0; i < 4; i++) {
            int at = wrapped(map, 0, corner.at[0] + i);
            set_bits(row + at / 64, (points >> i & 1) << at % 64);
        }
    }
}

uint64_t vs_marked_sites(const vs_site_map *map, int3 corner) {
    int first = wrapped(map, 0, corner.at[0]);
    uint64_t points = 0;
    for (int line = 0; line < 16; line++) {
        _Atomic uint64_t *row = row_at(map, corner.at[1] + line % 4, corner.at[2] + line / 4);
        if (in_one_word(map, first)) {
            points |= (read_word(row + first / 64) >> first % 64 & 15) << 4 * line;
            continue;
        }
        for (int i = 0; i < 4; i++) {
            int at = wrapped(map, 0, corner.at[0] + i);
            points |= (read_word(row + at / 64) >> at % 64 & 1) << (4 * line + i);
        }
    }
    return points;
}

int3 vs_steps_within(const vs_layout *layout, double length) {
    const vec3 *row = layout->per_step.row;
    int3 steps;
    for (int k = 0; k < 3; k++)
        steps.at[k] = (int)(length * vec_length(vec(row[0].at[k], row[1].at[k], row[2].at[k]))) + 1;
    return steps;
}

/* The steps along a from `foot` to a row's nearest mark, or at least `most` if that is farther. */
static double steps_to_mark(const vs_site_map *map, _Atomic uint64_t *row, double foot,
                            double most) {
    double nearest = most;
    for (int i = floor_int(foot - most) + 1; i < foot + nearest;) {
        int at = wrapped(map, 0, i);
        uint64_t ahead = read_word(row + at / 64) >> at % 64;
        if (ahead & 1) nearest = VS_MIN(nearest, fabs(i - foot));
        i += ahead & 1 ? 1
             : ahead   ? __builtin_ctzll(ahead)
                       : VS_MIN(64 - at % 64, map->size.at[0] - at);
    }
    return nearest;
}

/* The grid's steps are made orthogonal by Gram and Schmidt's method, so that a distance's square is
 * a sum over the plane, the row and the point. The planes are taken from the nearest outward. */
double vs_distance_to_sites(const vs_site_map *map, const vs_layout *layout, vec3 place,
                            double enough, double limit) {
    const vec3 *step = layout->step.row, at = vec_times(place, &layout->per_step);
    const double of_point = vec_square(step[0]);
    const double b_on_a = vec_dot(step[1], step[0]) / of_point,
                 c_on_a = vec_dot(step[2], step[0]) / of_point;
    const vec3 across_rows = vec_step(step[1], step[0], -b_on_a);
    const double of_row = vec_square(across_rows), c_on_b = vec_dot(step[2], across_rows) / of_row;
    const double of_plane =
        vec_square(vec_step(vec_step(step[2], step[0], -c_on_a), across_rows, -c_on_b));
    double square = limit * limit;
    const int nearest = floor_int(at.z + 0.5), side = at.z < nearest ? -1 : 1;
    for (int n = 0;; n++) {
        const int k = nearest + (n % 2 ? side : -side) * ((n + 1) / 2);
        const double up = k - at.z, to_plane = up * up * of_plane, middle = at.y - up * c_on_b;
        if (to_plane >= square || (square < enough * enough && square < limit * limit))
            return VS_MIN(sqrt(square), limit);
        const double rows = sqrt((square - to_plane) / of_row);
        for (int j = floor_int(middle - rows) + 1; j < middle + rows; j++) {
            const double to_row = to_plane + (j - middle) * (j - middle) * of_row;
            if (to_row >= square) continue;
            const double most = sqrt((square - to_row) / of_point);
            const double steps = steps_to_mark(map, row_at(map, j, k),
                                               at.x - (j - at.y) * b_on_a - up * c_on_a, most);
            if (steps < most) square = to_row + steps * steps * of_point;
        }
    }
}

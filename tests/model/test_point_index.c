/* Searching the spatial hash, against a look at every image. */
#include "math/random.h"
#include "model/point_index.h"
#include "support/support.h"

#define POINTS 40
#define SHIFTS 4 /* each way, which reaches past every search here */

static size_t count_images(const vs_cell *cell, vec3 apart, double reach) {
    size_t count = 0;
    for (int a = -SHIFTS; a <= SHIFTS; a++)
        for (int b = -SHIFTS; b <= SHIFTS; b++)
            for (int c = -SHIFTS; c <= SHIFTS; c++)
                count +=
                    vec_length(vec_times(vec_add(apart, vec(a, b, c)), &cell->vectors)) < reach;
    return count;
}

Test(point_index, a_search_in_a_skewed_cell_finds_each_image_once) {
    static vs_neighbours found;
    for (uint64_t seed = 0; seed < 10; seed++) {
        uint64_t random = seed;
        double parameters[6];
        for (int k = 0; k < 3; k++) {
            parameters[k] = 4 + 14 * vs_next_random(&random);
            parameters[3 + k] = 75 + 30 * vs_next_random(&random);
        }
        vs_cell cell;
        vs_point_index index;
        MUST(vs_cell_from_parameters(parameters, &cell, &err));
        /* With so few buckets, bins have to share them. */
        MUST(vs_point_index_init(&index, &cell, 1, &err));
        vec3 points[POINTS];
        for (int i = 0; i < 3 * POINTS; i++) points[i / 3].at[i % 3] = vs_next_random(&random);
        for (int i = 0; i < POINTS; i++) cr_assert(vs_point_index_add(&index, points[i]));
        const double reach = 1 + 0.5 * (double)seed;
        size_t counts[POINTS] = {0};
        cr_assert(vs_point_index_find(&index, points[0], reach, &found));
        for (size_t i = 0; i < found.count; i++) counts[found.at[i].index]++;
        for (int i = 0; i < POINTS; i++)
            cr_expect_eq(counts[i], count_images(&cell, vec_sub(points[i], points[0]), reach),
                         "seed %lu, point %d", seed, i);
        vs_point_index_free(&index);
    }
}

Test(point_index, a_search_gives_up_just_past_its_limit) {
    static vs_neighbours found;
    const vec3 place = vec(0.51, 0.51, 0.51);
    vs_cell cell;
    vs_point_index index;
    MUST(vs_cell_from_parameters((double[]){30, 30, 30, 90, 90, 90}, &cell, &err));
    MUST(vs_point_index_init(&index, &cell, VS_MAX_CROWD, &err));
    for (int i = 0; i < VS_MAX_CROWD; i++) cr_assert(vs_point_index_add(&index, place));
    cr_expect(vs_point_index_find(&index, place, 0.1, &found) && found.count == VS_MAX_CROWD);
    cr_assert(vs_point_index_add(&index, place));
    cr_expect_not(vs_point_index_find(&index, place, 0.1, &found));
    cr_expect_leq(found.count, VS_MAX_CROWD);
    vs_point_index_free(&index);
}

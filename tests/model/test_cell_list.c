/* Gathering from a cell list, against a look at every image. */
#include "math/random.h"
#include "model/cell_list.h"
#include "model/structure.h"
#include "support/support.h"

#define BALLS 30
#define SHIFTS 9 /* each way, which reaches past every box here */

static size_t count_images(const vs_reduced_cell *reduced, vec3 centre, vs_box box) {
    size_t count = 0;
    for (int a = -SHIFTS; a <= SHIFTS; a++)
        for (int b = -SHIFTS; b <= SHIFTS; b++)
            for (int c = -SHIFTS; c <= SHIFTS; c++)
                count +=
                    vs_box_holds(box, vec_add(centre, vs_translation(reduced, (int3){{a, b, c}})));
    return count;
}

static void expect_images(const vs_cell_list *bins, const vs_ball *balls, vs_box box) {
    vs_images found = {0};
    size_t counts[BALLS] = {0};
    MUST(vs_cell_list_gather(bins, box, &found, &err));
    for (size_t i = 0; i < found.count; i++) {
        const vec3 moved = vec_sub(found.at[i].centre, balls[found.at[i].ball].centre);
        cr_assert(vs_box_holds(box, found.at[i].centre));
        cr_assert_lt(
            vec_distance(moved, vs_translation(bins->reduced, vs_shift_of(bins->reduced, moved))),
            1e-9);
        counts[found.at[i].ball]++;
    }
    for (size_t i = 0; i < BALLS; i++)
        cr_assert_eq(counts[i], count_images(bins->reduced, balls[i].centre, box));
    free(found.at);
}

Test(cell_list, boxes_smaller_and_larger_than_a_skewed_cell_get_each_image_once) {
    for (uint64_t seed = 0; seed < 10; seed++) {
        uint64_t random = seed;
        double cell[6];
        vs_box box;
        for (int k = 0; k < 3; k++) {
            cell[k] = 6 + 12 * vs_next_random(&random);
            cell[3 + k] = 75 + 30 * vs_next_random(&random);
            box.centre.at[k] = 20 * vs_next_random(&random) - 10;
            box.half.at[k] = 1 + 11 * vs_next_random(&random);
        }
        vs_structure *structure;
        MUST(vs_structure_new("cell", cell, 1, (const char *[]){"C"}, (double[]){0, 0, 0},
                              &structure, &err));
        const vs_reduced_cell reduced = vs_reduced_cell_of(&structure->cell);
        vs_ball balls[BALLS] = {0};
        for (int i = 0; i < 3 * BALLS; i++)
            balls[i / 3].centre.at[i % 3] = 10 * vs_next_random(&random);
        vs_cell_list bins;
        MUST(vs_cell_list_init(&bins, &reduced, balls, BALLS, &err));
        expect_images(&bins, balls, box);
        vs_cell_list_free(&bins);
        vs_structure_free(structure);
    }
}

#include "math/random.h"
#include "route/corridor.h"
#include "support/crystals.h"

/* A loop from the source by way of a point to the source's image is at least as long as those two
 * straight lines. The point is in the loop's first half if it is the nearer to the source. */
Test(corridor, holds_every_point_that_a_short_enough_loop_can_reach_and_not_all_others) {
    size_t reachable = 0, left_out = 0;
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        double unused;
        const crystal c = random_crystal(seed, &unused);
        vs_structure *structure = structure_of(&c);
        const vs_reduced_cell reduced = vs_reduced_cell_of(&structure->cell);
        const int axis = (int)(seed % 3);
        const vec3 period = reduced.cell.row[axis];
        uint64_t random = seed;
        const double bound = vec_length(period) * (1 + 0.2 * vs_next_random(&random));
        const vs_corridor corridor = vs_corridor_for(&reduced, axis, bound, 0);
        for (int i = 0; i < 2000; i++) {
            vec3 point;
            for (int k = 0; k < 3; k++) point.at[k] = bound * (vs_next_random(&random) - 0.5);
            const double there = vec_length(point), on = vec_distance(point, period);
            const bool holds = vs_corridor_holds(&corridor, point);
            left_out += !holds;
            if (there + on > bound || there > on) continue;
            reachable++;
            cr_assert(holds && vs_corridor_holds(&corridor, vec_scale(point, -1)), "seed %lu",
                      seed);
        }
        vs_structure_free(structure);
    }
    cr_expect(reachable > 0 && left_out > reachable);
}

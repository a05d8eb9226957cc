/* The k-d trees are built in single precision, and must still list every atom that can be the
 * nearest. */
#include "math/random.h"
#include "math/rotation.h"
#include "pores/clearance.h"
#include "support/support.h"

#define ATOMS 40

static double gap_to_nearest_image(const vs_ball *atom, vec3 point, double edge) {
    vec3 way = vec_sub(point, atom->centre);
    for (int k = 0; k < 3; k++) way.at[k] = remainder(way.at[k], edge);
    return vec_length(way) - atom->radius;
}

/* Rounding is worst for a crowd of atoms that is far from the centre of a large tile. */
Test(clearance, a_leaf_lists_the_nearest_atom_throughout_its_margin_in_cells_of_any_size) {
    static const char *const kinds[] = {"H", "C", "O", "K"};
    static const double edges[] = {9, 30, 300, 1500};
    vs_radii radii = {0};
    vs_radii_built_in("ccdc", radii.of);
    vs_pool *pool;
    MUST(vs_pool_new(1, &pool, &err));
    for (uint64_t seed = 0; seed < 3 * VS_COUNT(edges); seed++) {
        uint64_t random = seed;
        const double edge = edges[seed % VS_COUNT(edges)];
        const char *elements[ATOMS];
        double positions[3 * ATOMS];
        for (size_t i = 0; i < ATOMS; i++) elements[i] = kinds[vs_random_index(&random, 4)];
        for (size_t i = 0; i < VS_COUNT(positions); i++)
            positions[i] = 9 / edge * vs_next_random(&random);
        vs_structure *structure;
        vs_framework framework;
        vs_clearance field;
        MUST(vs_structure_new("crowd", (double[]){edge, edge, edge, 90, 90, 90}, ATOMS, elements,
                              positions, &structure, &err));
        MUST(vs_framework_init(&framework, structure, &radii, &err));
        MUST(vs_clearance_init(&field, &framework, (vs_work){.pool = pool}, &err));
        double worst = 0;
        for (int i = 0; i < 2000; i++) {
            const vs_local_candidates near = vs_candidates_at(
                &field, vec_step(framework.atoms[i % ATOMS].centre, vs_random_direction(&random),
                                 (i % 2 ? 3 : edge) * vs_next_random(&random)));
            vec3 corner = near.valid.centre;
            for (int k = 0; k < 3; k++)
                corner.at[k] += (vs_random_index(&random, 2) ? 1 : -1) * near.valid.half.at[k];
            const vec3 point = i % 3 ? corner : near.point;
            double wanted = INFINITY;
            for (size_t atom = 0; atom < ATOMS; atom++)
                wanted = fmin(wanted, gap_to_nearest_image(&framework.atoms[atom], point, edge));
            worst = fmax(worst, fabs(vs_clearance_among(near.candidates, point) - wanted));
        }
        cr_expect_lt(worst, 1e-10, "seed %lu: off by %g", seed, worst);
        vs_clearance_free(&field);
        vs_framework_free(&framework);
        vs_structure_free(structure);
    }
    vs_pool_free(pool);
}

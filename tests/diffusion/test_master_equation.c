/* Hopping on lattices whose diffusion tensors are known. */
#include "diffusion/master_equation.h"

#include "support/support.h"

#define ROUNDING 1e-12

static mat3 tensor_of(const vs_hop *hops, size_t count, size_t sites) {
    vec3 *moves = calloc(sites, sizeof *moves);
    MUST(vs_solve_hops(hops, count, sites, moves, &err));
    const mat3 tensor = vs_tensor_of_hops(hops, count, moves);
    free(moves);
    return tensor;
}

/* With a rate k to each of three neighbours at a distance l, D = 3 k l² / 4. */
Test(master_equation, the_honeycomb_lattice) {
    const double rate = 0.7, length = 2;
    vs_hop hops[3];
    for (int i = 0; i < 3; i++)
        hops[i] =
            (vs_hop){0, 1, vec_scale(vec(cos(i * 2 * M_PI / 3), sin(i * 2 * M_PI / 3), 0), length),
                     rate / 2};
    const mat3 d = tensor_of(hops, 3, 2);
    EXPECT_NEAR(d.row[0].x, 0.75 * rate * length * length, ROUNDING);
    EXPECT_NEAR(d.row[1].y, 0.75 * rate * length * length, ROUNDING);
    EXPECT_NEAR(d.row[0].y, 0, ROUNDING);
    EXPECT_NEAR(d.row[2].z, 0, 0);
}

/* Along a chain, D is the period's square over the sum of one over the fluxes. */
Test(master_equation, one_slow_hop_among_fast_ones_and_dead_ends) {
    const vs_hop hops[] = {{0, 1, vec(1, 1, 0), 1},     {1, 2, vec(2, -3, 0), 1e-16},
                           {2, 3, vec(0.5, 2, 1), 1e3}, {3, 0, vec(1.5, 0, -1), 1e-3},
                           {1, 4, vec(0, 0, 7), 10},    {4, 0, vec(-1, -1, -7), 10}};
    const mat3 d = tensor_of(hops, 6, 5);
    EXPECT_NEAR(d.row[0].x / 25e-16, 1, 1e-9);
    EXPECT_NEAR((d.row[1].y + d.row[2].z) / 25e-16, 0, 1e-9);
}

/* Fluxes that alternate along each line of a cubic supercell give their harmonic mean. */
Test(master_equation, a_cubic_supercell) {
    enum { N = 6 };
    vs_hop hops[3 * N * N * N];
    for (uint32_t i = 0; i < N * N * N; i++)
        for (uint32_t k = 0, stride = 1; k < 3; k++, stride *= N) {
            const uint32_t at = i / stride % N;
            hops[3 * i + k] =
                (vs_hop){i, i + ((at + 1) % N - at) * stride, vec(k == 0, k == 1, k == 2),
                         (at % 2 ? 1.0 : 3.0 + k) / (N * N * N)};
        }
    const mat3 d = tensor_of(hops, 3 * N * N * N, N * N * N);
    for (int k = 0; k < 3; k++) EXPECT_NEAR(d.row[k].at[k], 2 / (1 + 1 / (3.0 + k)), ROUNDING);
}

Test(master_equation, principal_axes_of_a_turned_tensor) {
    const mat3 turn = vs_rotation_about(vec_unit(vec(1, -2, 0.5)), 0.9);
    const mat3 d = mat_transformed(&(mat3){{vec(1e-9, 0, 0), vec(0, 3, 0), vec(0, 0, 2)}}, &turn);
    const vs_principal_axes p = vs_principal_axes_of(&d);
    const double wanted[] = {3, 2, 1e-9};
    for (int k = 0; k < 3; k++) {
        EXPECT_NEAR(p.values.at[k], wanted[k], 1e-14);
        EXPECT_NEAR(fabs(vec_dot(p.axes.row[k], turn.row[(k + 1) % 3])), 1, ROUNDING);
    }
    EXPECT_NEAR(mat_determinant(&p.axes), 1, ROUNDING);
}

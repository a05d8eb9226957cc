/* What kernels list in single precision must leave the exact geometry as the host alone finds it.
 */
#include "api/engine.h"
#include "math/random.h"
#include "pores/faces.h"
#include "pores/self_test.h"
#include "support/crystals.h"
#include "support/grid_support.h"

static void expect_same_bits(const vs_structure *structure, const vs_device *device, double probe,
                             const char *what) {
    vs_radii radii = {0};
    vs_radii_built_in("ccdc", radii.of);
    vs_structure without_symmetry = *structure;
    without_symmetry.operators.count = 0;
    vs_pool *pool;
    vs_framework framework;
    vs_clearance field;
    bool same;
    vs_device_context *open = open_for_test(device, "");
    MUST(vs_pool_new(1, &pool, &err));
    MUST(vs_framework_init(&framework, &without_symmetry, &radii, &err));
    MUST(vs_clearance_init(&field, &framework, (vs_work){.pool = pool}, &err));
    MUST(vs_geometry_agrees(open, &field, probe, pool, &same, &err));
    cr_expect(same, "%s on %s", what, device->id);
    vs_clearance_free(&field);
    vs_framework_free(&framework);
    vs_pool_free(pool);
    vs_device_context_free(open);
}

/* This is small enough for a simulator, which also looks for races. */
Test(listed_geometry, passes_its_self_test) {
    const vs_device *device = need_compiling_device();
    /* Oclgrind rounds correctly, though it does not say so. */
    if (device->rounds_roughly && !strstr(device->name, "Oclgrind"))
        cr_skip_test("the device does not round as the host does");
    vs_device_context *open = open_for_test(device, "");
    MUST(vs_pass_geometry_self_test(open, &err));
    vs_device_context_free(open);
}

/* Rings and cages make many atoms tie, and hydrogens lie outside their own cells. */
Test(listed_geometry, each_device_leaves_the_bits_of_real_crystals) {
    static const char *const names[] = {"EDI", "LTA", "ZIF-8"};
    for (size_t i = 0; i < VS_COUNT(names); i++) {
        vs_structure *structure;
        MUST(vs_structure_read(text("structures/%s.cif", names[i]), NULL, &structure, &err));
        expect_same_bits(structure, vs_host_device(), 1.2, names[i]);
        for (size_t d = 0; compiling_device(d); d++)
            if (!compiling_device(d)->rounds_roughly)
                expect_same_bits(structure, compiling_device(d), 1.2, names[i]);
        vs_structure_free(structure);
    }
}

/* Random atoms overlap in every way, in cells that are thin and skewed. */
Test(listed_geometry, the_kernels_miss_nothing_among_random_atoms) {
    static const char *const kinds[] = {"H", "C", "O", "Si", "K"};
    for (uint64_t seed = 0; seed < 40; seed++) {
        uint64_t random = seed;
        double cell[6], positions[3 * 30];
        const char *elements[30];
        const size_t count = 1 + vs_random_index(&random, 30);
        for (int k = 0; k < 3; k++) {
            cell[k] = 3 + 9 * vs_next_random(&random);
            cell[3 + k] = 70 + 40 * vs_next_random(&random);
        }
        for (size_t i = 0; i < count; i++) elements[i] = kinds[vs_random_index(&random, 5)];
        for (size_t i = 0; i < 3 * count; i++) positions[i] = vs_next_random(&random);
        vs_structure *structure;
        MUST(vs_structure_new("random", cell, count, elements, positions, &structure, &err));
        expect_same_bits(structure, vs_host_device(), 2 * vs_next_random(&random),
                         text("seed %lu", seed));
        vs_structure_free(structure);
    }
}

/* The length of an atom's arcs. */
static double cut(vs_clipper *clipper, uint32_t atom, const vs_images *around,
                  const face_list *listed) {
    vs_cut_ball ball;
    double length = 0;
    clipper->arcs.count = 0;
    MUST(vs_cut_atom(clipper, atom, around, listed, &ball, &err));
    for (size_t i = 0; i < clipper->arcs.count; i++)
        length += clipper->arcs.at[i].radius * clipper->arcs.at[i].angle;
    return length;
}

/* It has to where a ball is so wide that the kernel's list overflows. */
Test(listed_geometry, the_host_finds_the_same_faces_without_a_list) {
    double total = 0;
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        double probe;
        const crystal c = random_crystal(seed, &probe);
        const vs_radii radii = radii_of(&c);
        vs_structure *structure = structure_of(&c);
        vs_framework framework;
        vs_atom_groups groups;
        vs_neighbourhood around = {0};
        MUST(vs_framework_init(&framework, structure, &radii, &err));
        MUST(vs_atom_groups_init(&groups, &framework, probe, &err));
        MUST(vs_neighbourhood_init(&around, &groups, 0, &err));
        vs_clipper with = {&framework, .probe = probe, .with_flux = true}, without = with;
        for (size_t i = 0; i < around.searches.count; i++) {
            face_list listed;
            vs_geometry_kernels()->list_faces_here(&around.searches.at[i], around.blocks.at,
                                                   &listed);
            const double length = cut(&with, groups.atoms[i], &around.images, &listed);
            listed.count = FACES_UNKNOWN;
            EXPECT_NEAR(cut(&without, groups.atoms[i], &around.images, &listed), length,
                        ROUNDING_ERROR);
            total += length;
        }
        EXPECT_NEAR(without.flux_through_faces, with.flux_through_faces, ROUNDING_ERROR);
        vs_clipper_free_scratch(&with);
        vs_clipper_free_scratch(&without);
        free(with.arcs.at);
        free(without.arcs.at);
        vs_neighbourhood_free(&around);
        vs_atom_groups_free(&groups);
        vs_framework_free(&framework);
        vs_structure_free(structure);
    }
    cr_expect_gt(total, 0);
}

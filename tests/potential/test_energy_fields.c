/* The fields against sums worked out in other ways. */
#include "bench/energy.h"
#include "chemistry/charges.h"
#include "potential/direct_sum.h"
#include "support/grid_support.h"

typedef struct {
    vs_structure *structure;
    vs_forcefield *forcefield;
    vs_probe *probe;
    vs_warnings warnings;
    vs_charges charges;
    vs_interactions model;
    int shape[3];
    vs_potential_grid grid;
    vs_ewald_mesh mesh;
    float *lj[2], *potential;
} study;

/* Leaves the wells' energies and the whole potential, in K. */
static void compute(study *s, double cutoff, vs_kernel kernel, double alpha) {
    vs_pool *pool;
    MUST(vs_forcefield_load("uff", &s->forcefield, &err));
    MUST(vs_probe_load("co2", NULL, &s->probe, &err));
    MUST(vs_select_charges("file,none", s->structure, s->forcefield, s->probe, &s->charges,
                           &s->warnings, &err));
    vs_interactions_plan plan = {.structure = s->structure,
                                 .forcefield = s->forcefield,
                                 .probe = s->probe,
                                 .cutoff = cutoff,
                                 .charges = s->charges.of_atoms};
    MUST(vs_interactions_init(&s->model, &plan, &s->warnings, &err));
    vs_potential_plan of_grid = {&s->model, s->shape, kernel, alpha};
    MUST(vs_potential_grid_init(&s->grid, &of_grid, &err));
    const vs_tiled_kernel *task = &s->grid.task;
    const potential_grid *p = &s->grid.parameters;
    float *energies = malloc(task->layer_bytes * (size_t)task->layers), *grids[3] = {0};
    task->on_host(task, 0, task->layers, energies);
    for (int i = 0; i < p->fields; i++) grids[i] = calloc(vs_grid_points(s->shape), sizeof(float));
    for (size_t i = 0; i < (size_t)p->fields * (size_t)p->subgrids * VS_SUBGRID_POINTS; i++) {
        int3 at;
        int grid = vs_locate_subgrid(&s->grid, i / VS_SUBGRID_POINTS, &at);
        at = int3_add(at, (int3){{(int)(i % 8), (int)(i / 8 % 8), (int)(i / 64 % 8)}});
        if (at.at[0] < s->shape[0] && at.at[1] < s->shape[1] && at.at[2] < s->shape[2])
            grids[grid][(at.at[2] * s->shape[1] + at.at[1]) * s->shape[0] + at.at[0]] = energies[i];
    }
    free(energies);
    memcpy(s->lj, grids, sizeof s->lj);
    if (!(s->potential = grids[2])) return;
    MUST(vs_pool_new(1, &pool, &err));
    vs_device_context *host = open_for_test(vs_host_device(), "");
    vs_queue *queue;
    vs_buffer *long_range;
    MUST(vs_queue_open(host, pool, &queue, &err));
    MUST(vs_long_range_potential(&of_grid, pool, queue, &s->mesh, &long_range, &err));
    const float *added = vs_download(queue, long_range, vs_grid_points(s->shape) * sizeof(float));
    MUST(vs_queue_finish(queue, &err));
    for (size_t i = 0; i < vs_grid_points(s->shape); i++) s->potential[i] += added[i];
    vs_queue_close(queue);
    vs_device_context_free(host);
    vs_pool_free(pool);
}

static void finish(study *s) {
    free(s->lj[0]);
    free(s->lj[1]);
    free(s->potential);
    free(s->mesh.values);
    vs_potential_grid_free(&s->grid);
    vs_interactions_free(&s->model);
    free(s->charges.of_atoms);
    vs_warnings_free(&s->warnings);
    vs_probe_free(s->probe);
    vs_forcefield_free(s->forcefield);
    vs_structure_free(s->structure);
}

static float value_at(const study *s, const float *field, const int at[3]) {
    return field[(at[2] * s->shape[1] + at[1]) * s->shape[0] + at[0]];
}

static study random_study(const double cell[6], size_t atoms, double net_charge) {
    static const char *const elements[] = {"Si", "O", "H", "Zn", "O", "C", "N"};
    double positions[3 * VS_COUNT(elements)];
    uint64_t random = 5;
    for (size_t i = 0; i < VS_COUNT(positions); i++) positions[i] = next_random(&random);
    study s = {.shape = {19, 9, 14}};
    MUST(vs_structure_new("random", cell, atoms, elements, positions, &s.structure, &err));
    for (size_t i = 1; i < atoms; i++)
        net_charge -= s.structure->atoms.at[i].charge = next_random(&random) - 0.5;
    s.structure->atoms.at->charge = net_charge;
    s.structure->has_charges = true;
    return s;
}

static const double cells[][6] = {{9, 7, 8, 72, 101, 115},
                                  {3, 4, 3.5, 90, 90, 90},   /* far smaller than the cutoff */
                                  {14, 6, 7, 90, 90, 25},    /* far from its shortest basis */
                                  {31, 12, 28, 90, 95, 90}}; /* with blocks that no atom is near */

Test(energy_fields, lj_grids_are_the_sums_over_every_image) {
    for (size_t c = 0; c < VS_COUNT(cells); c++) {
        study s = random_study(cells[c], c == 1 ? 1 : 7, 0);
        compute(&s, 11.3, c % 2 ? VS_KERNEL_ALL_ATOMS : VS_KERNEL_CULLED, VS_EWALD_SPLITTING);
        int wrong = 0;
        for (int i = 0; i < 19 * 9 * 14; i += 7) {
            int at[3] = {i % 19, i / 19 % 9, i / 19 / 9};
            vec3 position = vec(at[0] / 19.0, at[1] / 9.0, at[2] / 14.0);
            size_t kind = (size_t)i % 2;
            double wanted = vs_direct_energy(&s.model, kind, position);
            double got = value_at(&s, s.lj[kind], at);
            wrong += wanted < 1e7 ? !(fabs(got - wanted) < 0.02 + 2e-4 * fabs(wanted)) : got < 9e6;
        }
        cr_expect_eq(wrong, 0, "cell %zu: %d points", c, wrong);
        finish(&s);
    }
}

/* The bound is the grids' own, above. */
Test(energy_fields, the_direct_sum_is_the_grid_s_energy_in_any_image_of_the_cell) {
    for (size_t c = 0; c < VS_COUNT(cells); c++) {
        study s = random_study(cells[c], c == 1 ? 2 : 7, 0);
        compute(&s, 11.3, VS_KERNEL_CULLED, VS_EWALD_SPLITTING);
        vs_reduced_cell reduced = vs_reduced_cell_of(&s.structure->cell);
        vs_direct_sum sum;
        MUST(vs_direct_sum_init(&sum, &s.grid, &s.mesh, &reduced, &err));
        int wrong = 0, compared = 0;
        for (int i = 0; i < 19 * 9 * 14; i += 7) {
            int at[3] = {i % 19, i / 19 % 9, i / 19 / 9};
            vec3 position = vec(at[0] / 19.0 + i % 3, at[1] / 9.0 - i % 5, at[2] / 14.0 - i % 4);
            size_t kind = (size_t)i % 2;
            double wanted = value_at(&s, s.lj[kind], at) +
                            s.model.kinds[kind].site->charge * value_at(&s, s.potential, at);
            double got =
                vs_sum_site_energy(&sum, kind, vec_times(position, &reduced.cell), NULL).whole;
            if (wanted > 1e7) continue;
            compared++;
            wrong += !(fabs(got - wanted) < 0.02 + 2e-4 * fabs(wanted));
        }
        cr_expect(compared > 20 && !wrong, "cell %zu: %d of %d points", c, wrong, compared);
        free(sum.table);
        finish(&s);
    }
}

Test(energy_fields, one_atom_has_the_closed_form) {
    study s = {.shape = {150, 8, 8}};
    MUST(vs_structure_new("one", (double[]){30, 30, 30, 90, 90, 90}, 1, (const char *[]){"Si"},
                          (double[]){0, 0, 0}, &s.structure, &err));
    compute(&s, 11.9, VS_KERNEL_CULLED, VS_EWALD_SPLITTING);
    double epsilon = sqrt(202.294 * 79), sigma = (3.8264 + 3.05) / 2;
    for (int a = 12; a < 75; a++) {
        double sixth = pow(sigma / (0.2 * a), 6),
               wanted = a < 60 ? 4 * epsilon * sixth * (sixth - 1) : 0;
        EXPECT_NEAR(value_at(&s, s.lj[0], (int[]){a, 0, 0}), wanted, 0.01 + 2e-5 * fabs(wanted));
    }
    finish(&s);
}

Test(energy_fields, rock_salt_has_its_madelung_constant) {
    const double edge = 5.64, madelung = 1.747564595, own_ball = 1.5;
    const char *elements[8];
    double positions[24];
    study s = {.shape = {12, 12, 12}};
    for (int i = 0; i < 8; i++) {
        elements[i] = __builtin_parity((unsigned)i) ? "Cl" : "Na";
        for (int k = 0; k < 3; k++) positions[3 * i + k] = 0.5 * (i >> k & 1);
    }
    MUST(vs_structure_new("salt", (double[]){edge, edge, edge, 90, 90, 90}, 8, elements, positions,
                          &s.structure, &err));
    for (int i = 0; i < 8; i++) s.structure->atoms.at[i].charge = *elements[i] == 'N' ? 1 : -1;
    s.structure->has_charges = true;
    compute(&s, 12, VS_KERNEL_CULLED, VS_EWALD_SPLITTING);
    for (int a = 0, sign = 1; a < 12; a += 6, sign = -sign) {
        double potential = sign * value_at(&s, s.potential, (int[]){a, 0, 0}) / VS_COULOMB;
        EXPECT_NEAR((own_ball - potential) * edge / 2, madelung, 2e-5);
    }
    cr_expect_eq(s.warnings.texts.count, 0);
    finish(&s);
}

Test(energy_fields, the_potential_does_not_depend_on_the_alpha) {
    for (size_t c = 0; c < VS_COUNT(cells); c++) {
        double net_charge = c % 2 ? 0.7 : 0, most = 0, largest = 0;
        study wide = random_study(cells[c], 7, net_charge),
              narrow = random_study(cells[c], 7, net_charge);
        compute(&wide, 4, VS_KERNEL_CULLED, 0.3);
        compute(&narrow, 4, VS_KERNEL_CULLED, 0.7);
        for (int i = 0; i < 19 * 9 * 14; i++) {
            int at[3] = {i % 19, i / 19 % 9, i / 19 / 9};
            double one = value_at(&wide, wide.potential, at);
            most = fmax(most, fabs(one - value_at(&narrow, narrow.potential, at)));
            largest = fmax(largest, fabs(one));
        }
        cr_expect(most < 3 && largest > 3e4, "cell %zu: %g K of %g", c, most, largest);
        cr_expect_eq(wide.warnings.texts.count && strstr(*wide.warnings.texts.at, "not neutral") &&
                         strstr(*wide.warnings.texts.at, "+0.7 e"),
                     net_charge != 0);
        finish(&wide);
        finish(&narrow);
    }
}

Test(energy_fields, every_instruction_set_agrees) {
    vs_tiled_kernel *task;
    MUST(vs_potential_self_test_new(&task, &err));
    size_t bytes = task->layer_bytes * (size_t)task->layers;
    float *portable = malloc(bytes), *other = malloc(bytes);
    vs_energy_layers_portable(task, 0, task->layers, portable);
#ifdef __x86_64__
    for (vs_simd simd = VS_SIMD_AVX2; simd <= vs_best_simd(); simd++) {
        (simd == VS_SIMD_AVX2 ? vs_energy_layers_avx2
                              : vs_energy_layers_avx512)(task, 0, task->layers, other);
        cr_expect(vs_energies_agree(other, portable, bytes));
    }
#endif
    for (size_t i = 0; i < bytes / sizeof *other; i++) other[i] = 1.01f * portable[i];
    cr_expect_not(vs_energies_agree(other, portable, bytes));
    free(portable);
    free(other);
    vs_potential_self_test_free(task);
}

static void expect_devices_agree(bool grouped) {
    const vs_device *device = need_compiling_device();
    vs_tiled_kernel *task;
    MUST(vs_potential_self_test_new(&task, &err));
    for (size_t i = 0; device; device = compiling_device(++i)) {
        if (!grouped && device->type != VS_CPU) continue;
        vs_device_context *open = open_for_test(device, "");
        if (grouped) open->config = vs_grouped_config(device, 4, 3);
        expect_as_on_host(task, ON(open, .specialised = grouped, .memory = 1 << 18));
        vs_device_context_free(open);
    }
    vs_potential_self_test_free(task);
}

Test(energy_fields, devices_agree_in_groups) { expect_devices_agree(true); }
Test(energy_fields, devices_agree_in_vectors) { expect_devices_agree(false); }

Test(energy_fields, the_mesh_has_the_same_bits_on_any_number_of_threads) {
    study s = random_study((double[]){27, 29, 33, 85, 100, 95}, 7, 0);
    compute(&s, 5, VS_KERNEL_CULLED, VS_EWALD_SPLITTING);
    vs_device_context *host = open_for_test(vs_host_device(), "");
    vs_pool *pool;
    vs_queue *queue;
    vs_buffer *long_range;
    vs_ewald_mesh mesh;
    MUST(vs_pool_new(5, &pool, &err));
    MUST(vs_queue_open(host, pool, &queue, &err));
    MUST(vs_long_range_potential(&s.grid.plan, pool, queue, &mesh, &long_range, &err));
    cr_expect_arr_eq(mesh.values, s.mesh.values, vs_ewald_mesh_bytes(&mesh));
    free(mesh.values);
    vs_queue_close(queue);
    vs_pool_free(pool);
    vs_device_context_free(host);
    finish(&s);
}

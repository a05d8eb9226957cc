/* The grids that an engine keeps for a structure's other gases and temperatures. A host that counts
 * its launches shows what is computed, and an engine that keeps nothing gives the right answers. */
#include <stdio.h>

#include "api/engine.h"
#include "api/result.h"
#include "batch/worker.h"
#include "potential/kernels.h"
#include "support/batch_support.h"
#include "support/molecule_support.h"

#define MESH_LAUNCHES 3 /* one for each axis */

/* Without pockets, so that helium needs no analysis of its own. */
static const char salt[] = "data_salt\n_cell_length_a 8\n_cell_length_b 8.4\n_cell_length_c 7.7\n"
                           "_cell_angle_alpha 90\n_cell_angle_beta 97\n_cell_angle_gamma 90\n"
                           "loop_\n_atom_site_label\n_atom_site_fract_x\n_atom_site_fract_y\n"
                           "_atom_site_fract_z\n_atom_site_charge\n"
                           "C1 0.1 0.12 0.2 0.3\nO1 0.27 0.15 0.22 -0.3\n";

static struct { atomic_int meshes, fits; } launches;
static atomic_int fits_until_failure = -1;
static vs_backend counting_backend;
static vs_device counting_device;

static vs_status count_launch(void *queue, vs_stretch *stretch, vs_error *err) {
    const vs_launch_request *launch =
        &stretch->commands.at->launch; /* the host gets one at a time */
    const vs_potential_kernel_set *kernels = vs_potential_kernels();
    launches.meshes += launch->on_host == kernels->interpolate_mesh.on_host;
    if (launch->on_host == kernels->fit_along_rows.on_host) {
        if (fits_until_failure-- == 0) return vs_fail(err, VS_ERR_DEVICE, "fell off the bus");
        launches.fits++;
    }
    return vs_backend_host.run(queue, stretch, err);
}

static void fit_counting_device(vs_engine *engine) {
    counting_backend = vs_backend_host;
    counting_backend.run = count_launch;
    counting_device = *vs_host_device();
    counting_device.backend = &counting_backend;
    snprintf(counting_device.id, sizeof counting_device.id, "mock:0");
    engine->choice = (vs_choice){VS_CHOICE_NAMED, {&counting_device}, 1};
}

/* On the counting host, unless a device is named. */
static vs_engine *new_engine(const char *device, bool keeps) {
    vs_engine_options options = VS_ENGINE_OPTIONS_INIT;
    options.devices = device ? device : "host";
    options.threads = 2;
    options.keep_no_grids = !keeps;
    vs_engine *engine;
    MUST(vs_engine_new(&options, &engine, &err));
    if (!device) fit_counting_device(engine);
    return engine;
}

static vs_structure *new_salt(void) {
    vs_structure *structure;
    MUST(vs_structure_read_text("salt.cif", salt, strlen(salt), NULL, &structure, &err));
    return structure;
}

static vs_options at(double temperature) {
    vs_options options = VS_OPTIONS_INIT;
    options.cost = VS_COST_ENERGY;
    options.temperature = temperature;
    options.spacing = 0.4;
    options.cutoff = 8;
    return options;
}

static vs_result *analyse_gas(vs_engine *engine, const vs_structure *structure, const char *gas,
                              vs_options options) {
    vs_probe *probe = probe_of(gas);
    options.probe = probe;
    vs_result *result;
    MUST(vs_analyze(engine, structure, &options, &result, &err));
    vs_probe_free(probe);
    return result;
}

/* Frees the first. */
static void expect_same_bits(vs_result *got, const vs_result *wanted) {
    const vs_summary *a = vs_result_summary(got), *b = vs_result_summary(wanted);
    cr_expect(b->energy->henry_unblocked > 0);
    cr_expect_arr_eq(a->energy, b->energy, offsetof(vs_energetics, forcefield));
    cr_expect_arr_eq(&a->energy->void_fraction_accessible, &b->energy->void_fraction_accessible,
                     sizeof(double));
    cr_expect(a->open_points == b->open_points && a->device_count == b->device_count);
    if (wanted->energy_grid)
        cr_expect_arr_eq(got->energy_grid, wanted->energy_grid,
                         vs_grid_points(b->shape) * sizeof(float));
    vs_result_free(got);
}

/* What an analysis added to an engine's fields and splines, by counts of keys and of launches. */
typedef struct {
    int fields, meshes, splines;
} work_done;

/* With splines, which have one key. */
static int count_kept(const vs_engine *engine) {
    size_t count = 0;
    for (const vs_kept_grids *grids = engine->kept.idle; grids; grids = grids->next)
        count += grids->count;
    return (int)count;
}

/* Also compares the result with that of `plain`, which keeps nothing. */
static work_done work_of(vs_engine *engine, vs_engine *plain, const vs_structure *structure,
                         const char *gas, vs_options options) {
    options.keep = VS_KEEP_GRIDS;
    vs_result *wanted = analyse_gas(plain, structure, gas, options);
    int before = count_kept(engine);
    launches.meshes = launches.fits = 0;
    expect_same_bits(analyse_gas(engine, structure, gas, options), wanted);
    vs_result_free(wanted);
    cr_expect(engine->analyses.taken == 0 && !plain->kept.idle);
    return (work_done){count_kept(engine) - before - (launches.fits > 0),
                       launches.meshes / MESH_LAUNCHES, launches.fits};
}

#define EXPECT_WORK(gas, options, ...)                                                             \
    do {                                                                                           \
        work_done got = work_of(engine, plain, structure, gas, options), wanted = {__VA_ARGS__};   \
        cr_expect_arr_eq(&got, &wanted, sizeof got, "%d fields, %d meshes and %d splines",         \
                         got.fields, got.meshes, got.splines);                                     \
    } while (0)

static vs_engine *engine, *plain;
static vs_structure *structure;

static void begin(void) {
    engine = new_engine(NULL, true);
    plain = new_engine("host", false);
    structure = new_salt();
}

static void end(void) {
    vs_structure_free(structure);
    vs_engine_free(plain);
    vs_engine_free(engine);
}

TestSuite(shared_grids, .init = begin, .fini = end);

Test(shared_grids, another_temperature_computes_nothing_and_another_gas_only_its_wells) {
    EXPECT_WORK("co2", at(298), 4, 1, 2); /* carbon, oxygen, helium and the charges */
    EXPECT_WORK("co2", at(350), 0, 0, 0);
    EXPECT_WORK("n2", at(298), 1, 0, 2); /* its middle site has a charge and no well */
    EXPECT_WORK("methane", at(298), 1, 0, 1);
    EXPECT_WORK("co2", at(250), 0, 0, 0);
}

Test(shared_grids, kept_splines_need_no_grid_kernel_and_the_result_still_names_their_device) {
    vs_options options = at(298);
    for (int turn = 0; turn < 2; turn++) {
        vs_result *result = analyse_gas(engine, structure, "co2", options);
        cr_expect_eq(vs_result_summary(result)->timings.grid > 0, turn == 0);
        cr_expect_str_eq(vs_result_device(result, 0)->id, "mock:0");
        vs_result_free(result);
    }
}

Test(shared_grids, feynman_hibbs_terms_are_computed_for_each_temperature) {
    EXPECT_WORK("helium", at(77), 2, 0, 1);
    EXPECT_WORK("helium", at(87), 1, 0, 1);
    EXPECT_WORK("helium", at(77), 0, 0, 0);
}

Test(shared_grids, an_option_that_changes_a_grid_has_it_computed_again) {
    vs_options options = at(298);
    EXPECT_WORK("n2", options, 3, 1, 2);
    options.charges = "none";
    EXPECT_WORK("n2", options, 0, 0, 2);
    options = at(298);
    options.measures = 0;
    EXPECT_WORK("n2", options, 0, 0, 2);
    options.truncation = VS_TRUNCATION_PLAIN;
    work_of(engine, plain, structure, "n2", options);
    options.truncation = VS_TRUNCATION_TAIL;
    EXPECT_WORK("n2", options, 0, 0, 2);
    options.cutoff = 9;
    EXPECT_WORK("n2", options, 2, 1, 2);
    options.spacing = 0.38;
    EXPECT_WORK("n2", options, 2, 1, 2);
    options.kernel = VS_KERNEL_ALL_ATOMS;
    EXPECT_WORK("n2", options, 2, 1, 2);
}

Test(shared_grids, a_structure_read_again_shares_nothing_and_only_the_last_four_are_kept) {
    for (int i = 1; i <= 5; i++) {
        cr_expect_eq(work_of(engine, plain, structure, "methane", at(298)).splines, 1);
        cr_expect_eq(count_kept(engine), 3 * VS_MIN(i, 4)); /* two fields and the splines */
        vs_structure_free(structure);
        structure = new_salt();
    }
}

Test(shared_grids, they_give_way_to_an_analysis_and_stay_in_a_quarter_of_the_budget) {
    EXPECT_WORK("helium", at(77), 2, 0, 1);
    uint64_t granted;
    MUST(vs_engine_reserve(engine, engine->analyses.size, 0, &granted, &err));
    cr_expect_null(engine->kept.idle);
    vs_engine_release(engine, granted);

    engine->analyses.size = 4 << 20;
    for (int kelvin = 50; kelvin < 70; kelvin++)
        work_of(engine, plain, structure, "helium", at(kelvin));
    uint64_t bytes = 0;
    for (const vs_kept_grids *grids = engine->kept.idle; grids; grids = grids->next)
        bytes += grids->buffers[0]->memory.size;
    cr_expect(bytes > 0 && bytes <= engine->analyses.size / 4 && count_kept(engine) < 2 * 20);
}

Test(shared_grids, on_a_gpu_they_count_toward_its_own_memory) {
    counting_device.type = VS_GPU;
    EXPECT_WORK("co2", at(298), 4, 1, 2);
    EXPECT_WORK("n2", at(298), 1, 0, 2);
    vs_budget *memory = &engine->devices.at[0].open->memory;
    cr_expect_eq(memory->taken, 0);
    vs_budget_take(memory, engine->pool, memory->size, 0);
    vs_trim_kept_grids(&engine->kept);
    cr_expect_null(engine->kept.idle);
}

Test(shared_grids, the_work_of_a_device_that_fails_with_borrowed_grids_is_done_whole_by_the_next) {
    engine->choice.devices[engine->choice.count++] = vs_host_device();
    vs_result_free(analyse_gas(engine, structure, "co2", at(298)));
    fits_until_failure = 0;
    vs_result *wanted = analyse_gas(plain, structure, "n2", at(298));
    expect_same_bits(analyse_gas(engine, structure, "n2", at(298)), wanted);
    vs_result_free(wanted);
    cr_expect(engine->devices.at[0].open->failed && engine->analyses.taken == 0);
    for (const vs_kept_grids *grids = engine->kept.idle; grids; grids = grids->next)
        cr_expect_eq(grids->device->device, vs_host_device());
}

enum { THREADS = 4, TURNS = 6 };

typedef struct {
    vs_options options[TURNS];
    vs_result *results[TURNS];
} turns;

static void *take_turns(void *context) {
    turns *t = context;
    for (int i = 0; i < TURNS; i++)
        if (vs_analyze(engine, structure, &t->options[i], &t->results[i], NULL)) break;
    return NULL;
}

Test(shared_grids, threads_may_analyse_one_structure_at_once) {
    vs_probe *probes[2] = {probe_of("n2"), probe_of("methane")};
    turns all[THREADS] = {0};
    pthread_t threads[THREADS];
    for (int t = 0; t < THREADS; t++) {
        for (int i = 0; i < TURNS; i++) {
            all[t].options[i] = at(280 + 10 * i);
            all[t].options[i].probe = probes[i % 2];
        }
        cr_assert_eq(pthread_create(&threads[t], NULL, take_turns, &all[t]), 0);
    }
    for (int t = 0; t < THREADS; t++) pthread_join(threads[t], NULL);
    for (int i = 0; i < TURNS; i++) {
        vs_result *wanted;
        MUST(vs_analyze(plain, structure, &all[0].options[i], &wanted, &err));
        for (int t = 0; t < THREADS; t++) {
            cr_assert(all[t].results[i]);
            expect_same_bits(all[t].results[i], wanted);
        }
        vs_result_free(wanted);
    }
    cr_expect_eq(engine->analyses.taken, 0);
    vs_probe_free(probes[0]);
    vs_probe_free(probes[1]);
}

Test(shared_grids, opencl_gives_the_same_bits_with_them) {
    need_opencl();
    vs_engine *keeping = new_engine("opencl", true), *other = new_engine("opencl", false);
    static const struct {
        const char *gas;
        int added; /* fields, and one for new splines */
    } steps[] = {{"co2", 5}, {"co2", 0}, {"n2", 2}};
    for (size_t i = 0; i < VS_COUNT(steps); i++)
        cr_expect_eq(work_of(keeping, other, structure, steps[i].gas, at(298 + (double)i)).fields,
                     steps[i].added);
    vs_engine_free(keeping);
    vs_engine_free(other);
}

/* Runs two files, and returns how many meshes that took. */
static int run_batch(size_t gases, bool keeps, const char *out) {
    const char *paths[] = {scratch_file("a.cif", salt), scratch_file("b.cif", salt)};
    vs_probe *probes[] = {probe_of("co2"), probe_of("n2")};
    vs_options analysis = at(298);
    vs_engine_options machine = VS_ENGINE_OPTIONS_INIT;
    machine.devices = "host";
    machine.keep_no_grids = !keeps;
    vs_batch_options options = VS_BATCH_OPTIONS_INIT;
    options.paths = paths;
    options.path_count = VS_COUNT(paths);
    options.probes = (const vs_probe *const *)probes;
    options.probe_count = gases;
    options.analysis = &analysis;
    options.engine = &machine;
    options.out = scratch_path(out);
    vs_batch *batch;
    vs_worker *worker;
    MUST(vs_batch_new(&options, &batch, &err));
    MUST(vs_worker_new(&options, &worker, &err));
    fit_counting_device(worker->engine);
    launches.meshes = 0;
    MUST(vs_worker_run(worker, vs_batch_receive, batch, &err));
    MUST(vs_batch_finish(batch, &err));
    cr_expect_eq(vs_batch_describe(batch)->failed, 0);
    cr_expect_eq(worker->engine->kept.enabled, keeps && gases > 1);
    cr_expect_null(worker->engine->kept.idle);
    vs_worker_free(worker);
    vs_batch_free(batch);
    vs_probe_free(probes[0]);
    vs_probe_free(probes[1]);
    return launches.meshes / MESH_LAUNCHES;
}

Test(shared_grids, a_batch_solves_one_mesh_for_each_structure_and_keeps_nothing_for_one_gas) {
    cr_expect_eq(run_batch(1, true, "one.jsonl"), 2);
    cr_expect_eq(run_batch(2, true, "shared.jsonl"), 2);
    cr_expect_eq(run_batch(2, false, "apart.jsonl"), 4);
    expect_same_rows("shared.jsonl", "apart.jsonl");
}

/* Several devices at once, and devices that fail. */
#include <stdio.h>

#include "batch/worker.h"
#include "support/batch_support.h"

static atomic_int slabs_left;
static vs_backend failing_backend;
static vs_device failing_device;
static VS_LIST(const char *) warnings;

/* The host has one launch for each slab. */
static vs_status launch_or_fail(void *queue, vs_stretch *stretch, vs_error *err) {
    return stretch->commands.at->kind != VS_LAUNCH || atomic_fetch_sub(&slabs_left, 1) > 0
               ? vs_backend_host.run(queue, stretch, err)
               : vs_fail(err, VS_ERR_DEVICE, "fell off the bus");
}

/* Gives an engine a device that fails after some slabs, and perhaps the host beside it. */
static void fit_failing_device(vs_engine *engine, int slabs, bool with_host) {
    failing_backend = vs_backend_host;
    failing_backend.run = launch_or_fail;
    failing_device = *vs_host_device();
    failing_device.backend = &failing_backend;
    snprintf(failing_device.id, sizeof failing_device.id, "mock:0");
    slabs_left = slabs;
    engine->choice =
        (vs_choice){VS_CHOICE_NAMED, {&failing_device, vs_host_device()}, with_host ? 2 : 1};
}

static vs_engine *new_engine(const char *devices, size_t threads) {
    vs_engine_options options = VS_ENGINE_OPTIONS_INIT;
    options.devices = devices;
    options.threads = threads;
    vs_engine *engine;
    MUST(vs_engine_new(&options, &engine, &err));
    return engine;
}

Test(failover, the_grid_of_a_device_that_fails_midway_goes_to_the_others) {
    vs_structure *structure;
    MUST(vs_structure_read("structures/LTA.cif", NULL, &structure, &err));
    vs_options options = VS_OPTIONS_INIT;
    options.spacing = 0.08;
    vs_engine *engine = new_engine("host", 1);
    vs_result *before, *after;
    MUST(vs_analyze(engine, structure, &options, &before, &err));
    fit_failing_device(engine, 1, true);
    MUST(vs_analyze(engine, structure, &options, &after, &err));
    const vs_summary *a = vs_result_summary(before), *b = vs_result_summary(after);
    cr_expect(a->open_points == b->open_points && a->pocket_count == b->pocket_count);
    cr_assert_eq(b->warning_count, a->warning_count + 1);
    cr_expect(strstr(b->warnings[0], "mock:0: fell off the bus; its work went to host"));
    vs_result_free(before);
    vs_result_free(after);
    vs_engine_free(engine);

    engine = new_engine("host", 1);
    fit_failing_device(engine, 1, false);
    MUST_FAIL(vs_analyze(engine, structure, &options, &after, &err), VS_ERR_DEVICE, "fell off");
    vs_engine_free(engine);
    vs_structure_free(structure);
}

static void keep_warning(const char *message, void *user) {
    (void)user;
    if (!vs_list_push(&warnings, text("%s", message))) abort();
}

static vs_batch_options batch_options(size_t threads) {
    static const char *folder;
    static vs_engine_options engine = VS_ENGINE_OPTIONS_INIT;
    static vs_probe *probes[2];
    for (size_t i = 0; i < 2 && !probes[1]; i++)
        MUST(vs_probe_load(i ? "1.8" : "1", NULL, &probes[i], &err));
    folder = scratch_path("in");
    engine.devices = "host";
    engine.threads = threads;
    vs_batch_options options = VS_BATCH_OPTIONS_INIT;
    options.paths = &folder;
    options.path_count = 1;
    options.probes = (const vs_probe *const *)probes;
    options.probe_count = 2;
    options.out = scratch_path("r.jsonl");
    options.engine = &engine;
    options.warn = keep_warning;
    return options;
}

/* Of 24 rows, 16 of them from one file. */
static vs_batch *new_batch(void) {
    make_inputs(4);
    make_frames("in/a.cif", 8);
    vs_batch_options options = batch_options(1);
    vs_batch *batch;
    MUST(vs_batch_new(&options, &batch, &err));
    return batch;
}

static vs_status work(vs_batch *batch, int good_slabs, bool with_host) {
    /* Other threads could finish on the host before the device had its chance to fail. */
    vs_batch_options options = batch_options(with_host ? 1 : 3);
    vs_worker *worker;
    MUST(vs_worker_new(&options, &worker, &err));
    fit_failing_device(worker->engine, good_slabs, with_host);
    vs_status status = vs_worker_run(worker, vs_batch_receive, batch, NULL);
    vs_worker_free(worker);
    return status;
}

static void expect_complete(vs_batch *batch) {
    MUST(vs_batch_finish(batch, &err));
    cr_expect_eq(vs_batch_describe(batch)->failed, 0);
    cr_expect_eq(row_count("r.jsonl"), 24);
    vs_batch_free(batch);
    batch = new_batch();
    cr_expect_eq(vs_batch_describe(batch)->done_earlier, 24);
    vs_batch_free(batch);
}

Test(failover, a_batch_goes_on_without_the_device_and_warns_once) {
    vs_batch *batch = new_batch();
    cr_expect_eq(work(batch, 1, true), VS_OK);
    cr_assert_eq(warnings.count, 1);
    cr_expect(strstr(warnings.at[0], "mock:0: fell off the bus"));
    expect_complete(batch);
}

Test(failover, a_device_that_fails_alone_stops_the_batch_without_error_rows) {
    vs_batch *batch = new_batch();
    cr_expect_eq(work(batch, 5, false), VS_ERR_DEVICE);
    MUST_FAIL(vs_batch_finish(batch, &err), VS_ERR_DEVICE, "");
    cr_expect_eq(row_count("r.jsonl"), 5);
    vs_batch_free(batch);
    batch = new_batch();
    cr_expect_eq(work(batch, 1000, false), VS_OK);
    expect_complete(batch);
}

Test(failover, the_jobs_of_a_worker_without_devices_go_to_another) {
    vs_batch *batch = new_batch();
    cr_expect_eq(work(batch, 5, false), VS_ERR_DEVICE);
    cr_expect(vs_batch_has_jobs(batch));
    cr_expect_eq(work(batch, 1000, false), VS_OK);
    expect_complete(batch);
}

#define TWO_POCL_DEVICES "POCL_DEVICES='pthread pthread' voidscope "

Test(several_devices, two_opencl_devices_and_the_host_share_a_grid_and_a_batch) {
    const char *listed = shell(TWO_POCL_DEVICES "devices --json").out;
    if (!strstr(listed, "opencl:1") || strstr(listed, "\"gpu\""))
        cr_skip_test("PoCL is needed for two OpenCL devices, and a GPU would take the batch");
    const char *how = "--spacing 0.1 --jit never --device";
    json_t *alone = shell_json(text("voidscope analyze structures/LTA.cif --json %s host", how));
    json_t *shared = shell_json(
        text(TWO_POCL_DEVICES "analyze structures/LTA.cif --json %s opencl:0,opencl:1,host", how));
    cr_expect_eq(json_array_size(json_at(shared, "devices")), 3);
    cr_expect(json_equal(without_circumstances(alone), without_circumstances(shared)));
    json_decref(alone);
    json_decref(shared);

    make_inputs(12);
    outcome run =
        run_there(0, TWO_POCL_DEVICES "batch in --device opencl:0,opencl:1,host --threads 1 "
                                      "--out r.jsonl");
    cr_expect(strstr(run.out, "opencl:0 (") && strstr(run.out, "opencl:1 (") &&
                  strstr(run.out, "host ("),
              "%s", run.out);
    run_there(0, "voidscope batch in --device host --out host.jsonl");
    expect_same_rows("r.jsonl", "host.jsonl");
}

Test(several_devices, ranks_on_a_node_divide_its_gpus) {
    const vs_device gpus[3] = {{.type = VS_GPU}, {.type = VS_GPU}, {.type = VS_GPU}};
    static const struct {
        size_t rank, ranks;
        const char *wanted;
    } cases[] = {{0, 1, "012h"}, {0, 2, "02h"}, {1, 2, "1h"}, {2, 3, "2h"}, {4, 5, "1h"}};
    vs_engine *engine = new_engine("host", 1);
    for (size_t i = 0; i < VS_COUNT(cases); i++) {
        engine->choice =
            (vs_choice){VS_CHOICE_NAMED, {gpus, gpus + 1, gpus + 2, vs_host_device()}, 4};
        vs_engine_share_gpus(engine, cases[i].rank, cases[i].ranks);
        char got[5] = "";
        for (size_t k = 0; k < engine->choice.count; k++) {
            const vs_device *device = engine->choice.devices[k];
            got[k] = (char)(device->type == VS_GPU ? '0' + (device - gpus) : 'h');
        }
        cr_expect_str_eq(got, cases[i].wanted);
    }
    vs_engine_free(engine);
}

Test(several_devices, only_heavy_grids_of_one_cell_add_up_to_a_specialised_kernel) {
    vs_engine *engine = new_engine("host", 1);
    vs_tiled_kernel task = {.generic_defines = "", .layers = 100, .layer_operations = 1e10};
    for (int cell = 0; cell < 100; cell++) {
        task.specialised_defines = text("cell %d", cell);
        cr_expect_not(vs_worth_specialising(engine, &task));
    }
    int frames = 1;
    while (frames < 100 && !vs_worth_specialising(engine, &task)) frames++;
    cr_expect(frames > 2 && frames < 100);
    vs_engine_free(engine);
}

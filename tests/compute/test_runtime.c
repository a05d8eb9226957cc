/* Choosing devices, streaming slabs from them, and trusting them. */
#include <pthread.h>

#include "support/grid_support.h"

#define NO_DRIVERS "CUDA_VISIBLE_DEVICES= OCL_ICD_FILENAMES= OCL_ICD_VENDORS='%s' voidscope"

Test(runtime, devices_are_chosen_by_name_and_once) {
    vs_choice choice;
    MUST(vs_choose_devices("host, HOST,host:0", &choice, &err));
    cr_expect(choice.count == 1 && choice.devices[0] == vs_host_device());
    const vs_device_info *info;
    size_t distinct = 0;
    for (size_t i = 0; (info = vs_device_at(vs_devices(), i)); i++) {
        MUST(vs_choose_devices(info->id, &choice, &err));
        cr_expect(choice.count == 1 && &choice.devices[0]->info == info, "%s", info->id);
        distinct += !info->same_as;
    }
    MUST(vs_choose_devices("all,host", &choice, &err));
    cr_expect_eq(choice.count, distinct);
    static const char *const unknown[] = {"",        "host,",   "hostile",
                                          "opencl:", "cuda:-1", "auto,host"};
    for (size_t i = 0; i < VS_COUNT(unknown); i++)
        MUST_FAIL(vs_choose_devices(unknown[i], &choice, &err), VS_ERR_ARGUMENT, "unknown device");
    MUST_FAIL(vs_choose_devices("opencl:99", &choice, &err), VS_ERR_DEVICE, "opencl:99");
}

static void *list_devices(void *unused) {
    (void)unused;
    return (void *)vs_devices();
}

/* In a batch, the first worker that wants a GPU loads the drivers. */
Test(runtime, the_drivers_outlast_the_thread_that_loaded_them) {
    pthread_t thread;
    void *listed;
    cr_assert_eq(pthread_create(&thread, NULL, list_devices, NULL), 0);
    cr_assert_eq(pthread_join(thread, &listed), 0);
    cr_assert_eq(listed, vs_devices());
    const char *first = vs_device_at(listed, 0)->id;
    vs_engine_options options = VS_ENGINE_OPTIONS_INIT;
    options.devices = first;
    vs_engine *engine;
    vs_structure *edi;
    vs_result *result;
    MUST(vs_engine_new(&options, &engine, &err));
    MUST(vs_structure_read("structures/EDI.cif", NULL, &edi, &err));
    MUST(vs_analyze(engine, edi, NULL, &result, &err));
    cr_expect_str_eq(vs_result_device(result, 0)->id, first);
    vs_result_free(result);
    vs_structure_free(edi);
    vs_engine_free(engine);
}

Test(runtime, one_gpu_under_two_interfaces_is_known_by_uuid_or_else_by_address) {
    vs_device a = {.type = VS_GPU}, b = a;
    cr_expect_not(vs_same_hardware(&a, &b));
    a.pci_address = b.pci_address = 5;
    a.uuid[0] = 1;
    cr_expect(vs_same_hardware(&a, &b));
    b.uuid[0] = 2; /* two slices of one card */
    cr_expect_not(vs_same_hardware(&a, &b));
}

Test(runtime, without_a_platform_the_host_serves_but_never_stands_in_silently) {
    const char *program = text(NO_DRIVERS, scratch_path(""));
    json_t *listed = shell_json(text("%s devices --json", program));
    cr_expect_eq(json_array_size(json_at(listed, "devices")), 1);
    cr_expect(strstr(json_string_value(json_at(listed, "missing.1")), "no OpenCL platform"));
    json_decref(listed);
    outcome run = shell("%s analyze structures/EDI.cif --device gpu", program);
    cr_expect(run.exit_code == 0 && strstr(run.err, "no GPU") && strstr(run.out, "host"));
    run = shell("%s analyze structures/EDI.cif --device opencl", program);
    cr_expect(run.exit_code == 3 && strstr(run.err, "no OpenCL platform") && !*run.out);
}

/* With the scratch folder's libOpenCL.so.1 in place of the system's. */
static void expect_no_opencl(const char *reason) {
    const char *program = text("LD_LIBRARY_PATH='%s' voidscope", scratch_path(""));
    outcome run = shell("%s devices", program);
    cr_expect(run.exit_code == 0 && strstr(run.out, reason), "%s%s", run.out, run.err);
    cr_expect_not(strstr(run.out, "opencl:0"));
    run = shell("%s analyze structures/EDI.cif --device opencl", program);
    cr_expect(run.exit_code == 3 && strstr(run.err, reason), "%s", run.err);
    cr_expect_eq(shell("%s analyze structures/EDI.cif", program).exit_code, 0);
}

Test(runtime, a_loader_that_will_not_open_means_no_opencl_devices) {
    scratch_file("libOpenCL.so.1", "");
    expect_no_opencl("no OpenCL loader");
}

Test(runtime, a_loader_that_lacks_a_call_means_no_opencl_devices) {
    shell("ln -s '%s/tests/mocks/libnvrtc.so.12' '%s'", build_folder(),
          scratch_path("libOpenCL.so.1"));
    expect_no_opencl("needs OpenCL 1.2");
}

Test(runtime, devices_share_a_grid_in_slabs_that_fit_the_memory) {
    const recipe wide = {"wide", {30, 31, 5, 90, 90, 100}, 30, 1, 0.5, {500, 400, 23}};
    sample made = make_sample(&wide, VS_KERNEL_CULLED, 1);
    vs_stream_plan plan = {.devices = {open_for_test(vs_host_device(), "")}, .device_count = 1};
    for (const vs_device *device; (device = compiling_device(plan.device_count - 1));)
        plan.devices[plan.device_count++] = open_for_test(device, "");
    uint64_t least = vs_stream_least_memory(&made.grid->task, plan.device_count);
    for (plan.threads = 1; plan.threads <= 5; plan.threads += 2) {
        plan.memory = plan.threads * least;
        vs_stream_report report = expect_grid(&made, plan);
        size_t slabs = 0;
        for (size_t i = 0; i < plan.device_count; i++) {
            cr_expect_gt(report.uses[i].slabs, 0, "%s is idle", report.uses[i].id);
            slabs += report.uses[i].slabs;
        }
        cr_expect_geq(slabs * plan.threads, 23 / 2);
    }
    for (size_t i = 0; i < plan.device_count; i++) vs_device_context_free(plan.devices[i]);
    free_sample(&made);
}

Test(runtime, a_device_with_small_limits_gets_small_slabs_groups_and_launches) {
    need_compiling_device();
    sample made = make_sample(&triclinic, VS_KERNEL_CULLED, 1);
    vs_tiled_kernel *task = &made.grid->task;
    task->layer_operations = 1e10;
    for (size_t d = 0; compiling_device(d); d++) {
        vs_device small = *compiling_device(d);
        small.type = VS_GPU;
        small.info.compute_units = 5;
        small.largest_group = 3;
        small.local_memory = 384;
        small.largest_buffer = 15 * task->layer_bytes;
        vs_device_context *open = open_for_test(&small, "");
        cr_expect_eq(open->config.group_size, 3);
        cr_expect_eq(expect_grid(&made, ON(open)).uses[0].slabs, 4, "37 layers, by 11");
        small.largest_buffer = task->layer_bytes / 2;
        vs_stream *stream;
        MUST_FAIL(vs_stream_open(&ON(open, .task = task, .threads = 1), &(vs_stream_report){0},
                                 &stream, &err),
                  VS_ERR_MEMORY, "wider spacing");
        vs_device_context_free(open);
    }
    free_sample(&made);
}

static int trials;
static vs_status (*new_trial)(vs_tiled_kernel **out, vs_error *err);

static vs_status count_trial(vs_tiled_kernel **out, vs_error *err) {
    trials++;
    return new_trial(out, err);
}

static void expect_refusal(const vs_device *device, const vs_tiled_kernel *task,
                           const char *words) {
    vs_device_context *open = open_for_test(device, scratch_path("cache"));
    vs_stream_report report;
    vs_stream *stream;
    MUST_FAIL(vs_stream_open(&ON(open, .task = task, .threads = 1), &report, &stream, &err),
              VS_ERR_DEVICE, words);
    cr_expect(report.failed == open && !stream);
    vs_device_context_free(open);
}

Test(runtime, a_wrong_answer_bars_a_device_until_its_driver_changes) {
    vs_device device = *need_compiling_device();
    sample made = make_sample(&tiny, VS_KERNEL_CULLED, 1);
    vs_tiled_kernel *task = &made.grid->task;
    new_trial = task->new_self_test;
    task->new_self_test = count_trial;
    task->source = text("#undef lanes_min\n#define lanes_min(a, b) (b)\n%s", task->source);
    expect_refusal(&device, task, "wrongly");
    expect_refusal(&device, task, "wrongly");
    cr_expect_eq(trials, 1);
    device.driver[0]++;
    expect_refusal(&device, task, "wrongly");
    cr_expect_eq(trials, 2);
    task->source = "#error the compiler's own words\n";
    expect_refusal(&device, task, "the compiler's own words");
    free_sample(&made);
}

static vs_status refuse_slab(void *context, size_t slab, int first_layer, int layer_count,
                             const void *bytes, vs_error *err) {
    (void)context, (void)slab, (void)first_layer, (void)layer_count, (void)bytes;
    return vs_fail(err, VS_ERR_CANCELLED, "enough");
}

Test(runtime, a_device_is_not_blamed_for_a_stopped_stream_and_serves_again) {
    vs_device_context *open = open_for_test(vs_devices_by_merit(0), "");
    sample made = make_sample(&roomy, VS_KERNEL_CULLED, 1);
    vs_stream_plan plan = ON(open, .task = &made.grid->task, .threads = 1);
    vs_stream_report report;
    vs_stream *stream;
    vs_pool *pool;
    MUST(vs_pool_new(1, &pool, &err));
    MUST(vs_stream_open(&plan, &report, &stream, &err));
    MUST_FAIL(vs_stream_run(stream, (vs_work){.pool = pool}, refuse_slab, NULL, &err),
              VS_ERR_CANCELLED, "enough");
    vs_stream_close(stream);
    cr_expect_null(report.failed);
    expect_grid(&made, plan);
    vs_pool_free(pool);
    vs_device_context_free(open);
    free_sample(&made);
}

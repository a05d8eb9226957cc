/* The compute layer on every device: its buffers, its kernels' words and its primitives. */
#include <dlfcn.h>
#include <float.h>

#include "base/system.h"
#include "compute/self_test.h"
#include "compute/tiled_launch.h"
#include "support/grid_support.h"
#include "support/watched_device.h"

#include "compute/host_prelude.h"

#include "../../cl/primitives.cl"
#include "compute/group_kernels.cl"

VS_HOST_KERNEL(host_map_words, map_words, VALUE_AT(0, affine_map), BUFFER_AT(1))
VS_HOST_KERNEL(host_tally, tally, BUFFER_AT(0), BUFFER_AT(1))
VS_HOST_KERNEL(host_evaluate, evaluate, VALUE_AT(0, float), BUFFER_AT(1))
VS_HOST_KERNEL(host_sum_floats, sum_floats, VALUE_AT(0, int), BUFFER_AT(1), BUFFER_AT(2))
VS_HOST_KERNEL(host_sum_uints, sum_uints, VALUE_AT(0, int), BUFFER_AT(1))
VS_HOST_KERNEL(host_draw, draw, BUFFER_AT(0), BUFFER_AT(1))

#define NAMED(name, size) ((vs_named_kernel){group_kernels_source(), #name, host_##name, size})
#define MEGABYTE ((size_t)1 << 20)
#define HEAVY 1e9 /* operations, so that a GPU's launches are cut and the host's are shared */

static void on_device(const vs_device *device, void (*check)(vs_queue *)) {
    vs_device_context *open = open_for_test(device, "");
    vs_pool *pool;
    vs_queue *queue;
    MUST(vs_pool_new(3, &pool, &err));
    MUST(vs_queue_open(open, pool, &queue, &err));
    check(queue);
    vs_queue_close(queue);
    vs_pool_free(pool);
    vs_device_context_free(open);
}

static void on_every_device(void (*check)(vs_queue *)) {
    for (size_t d = 0; vs_devices_by_merit(d); d++) on_device(vs_devices_by_merit(d), check);
}

static const char *id_of(const vs_queue *queue) { return vs_queue_device(queue)->device->id; }

static const void *fetch(vs_queue *queue, vs_buffer *buffer, size_t size) {
    const void *bytes = vs_download(queue, buffer, size);
    MUST(vs_queue_finish(queue, &err));
    return bytes;
}

static vs_buffer *filled(vs_queue *queue, uint32_t word, size_t count) {
    vs_buffer *buffer = vs_buffer_new(queue, count * sizeof word);
    vs_buffer_fill(queue, buffer, word, count);
    return buffer;
}

static void check_copies(vs_queue *queue) {
    uint32_t words[] = {1, 2, 3, 4, 5};
    vs_buffer *buffer = vs_upload(queue, words, sizeof words);
    memset(words, 0, sizeof words);
    vs_buffer_fill(queue, buffer, 0xabcdef01, 2);
    const uint32_t *whole = vs_download(queue, buffer, sizeof words);
    const uint32_t *part = vs_download_part(queue, buffer, 3 * sizeof *words, sizeof *words);
    vs_event first = vs_queue_mark(queue);
    /* The next buffers may be the freed one, which must not disturb its downloads. */
    vs_buffer_free(queue, buffer);
    const uint32_t *later = vs_download(queue, filled(queue, 9, 5), sizeof words);
    cr_expect_not_null(vs_download(queue, vs_upload(queue, NULL, 0), 0));
    MUST(vs_queue_wait(queue, first, &err));
    cr_expect(whole[1] == 0xabcdef01 && whole[2] == 3 && *part == 4, "%s", id_of(queue));
    vs_download_free(queue, part);
    vs_upload(queue, words, sizeof words);
    MUST(vs_queue_finish(queue, &err));
    cr_expect(whole[0] == 0xabcdef01 && whole[4] == 5 && later[4] == 9, "%s", id_of(queue));
}

Test(group_kernels, bytes_go_to_a_device_and_back) { on_every_device(check_copies); }

/* Maps words of `start` by two factors, with a fill and a transfer between the launches. */
static bool maps_rightly(vs_queue *queue, uint32_t start, uint32_t count, vs_error *err) {
    size_t groups = vs_ceil_div(count, ITEMS_IN_GROUP);
    vs_buffer *words = filled(queue, start, count);
    for (affine_map map = {3, count}; map.factor <= 5; map.factor += 2) {
        vs_launch(queue, NAMED(map_words, 16), groups, HEAVY, VS_VALUE(map), VS_BUFFER(words));
        vs_buffer_free(queue,
                       map.factor == 3 ? filled(queue, 0, count) : vs_upload(queue, &map, 8));
    }
    const uint32_t *got = vs_download(queue, words, count * sizeof *got);
    bool right = vs_queue_finish(queue, err) == VS_OK;
    for (uint32_t i = 0; right && i < count; i++) right = got[i] == (start * 3 + i) * 5 + i;
    return right;
}

static void check_launches(vs_queue *queue) {
    vs_error why = {0};
    cr_expect(maps_rightly(queue, 7, 1001, &why), "%s: %s", id_of(queue), why.message);
}

Test(group_kernels, launches_run_in_order_and_cover_each_group_once) {
    on_every_device(check_launches);
}

static void check_atomics(vs_queue *queue) {
    enum { GROUPS = 25, ITEMS = GROUPS * ITEMS_IN_GROUP, TOTAL = ITEMS * (ITEMS + 1) / 2 };
    const uint32_t before[TALLIES] = {[LEAST] = UINT32_MAX};
    vs_buffer *tallies = vs_upload(queue, before, sizeof before), *lowest = filled(queue, 5, 1);
    vs_launch(queue, NAMED(tally, 32), GROUPS, HEAVY, VS_BUFFER(tallies), VS_BUFFER(lowest));
    const uint32_t *got = fetch(queue, tallies, sizeof before);
    const uint32_t wanted[TALLIES] = {TOTAL, ITEMS, 1, INT32_MAX, 1, got[OWNER], 7, TOTAL, GROUPS};
    for (int i = 0; i < TALLIES; i++)
        cr_expect_eq(got[i], wanted[i], "%s: tally %d is %u", id_of(queue), i, got[i]);
    cr_expect(got[OWNER] >= 1 && got[OWNER] <= ITEMS);
    cr_expect_eq(*(const int *)fetch(queue, lowest, sizeof(int)), -ITEMS);
}

Test(group_kernels, atomics_lose_nothing) { on_every_device(check_atomics); }

static void check_arithmetic(vs_queue *queue) {
    /* Its square is no float, so a fused product and sum would differ from separate ones. */
    const float x = 2.5003f, square = x * x;
    vs_buffer *out = vs_buffer_new(queue, 7 * sizeof x);
    vs_launch(queue, NAMED(evaluate, 1), 1, 1, VS_VALUE(x), VS_BUFFER(out));
    const float *got = fetch(queue, out, 7 * sizeof x);
    /* OpenCL 1.2 allows each 3 units in the last place. */
    EXPECT_NEAR(got[0], sqrt((double)x), 3 * FLT_EPSILON * sqrt((double)x));
    EXPECT_NEAR(got[1], exp((double)x), 3 * FLT_EPSILON * exp((double)x));
    cr_expect(got[2] == -3 && got[3] == x && got[4] == -x && got[5] == 8 + 2 + 4 + 4, "%s",
              id_of(queue));
    cr_assert_neq(square - 6.25f, fmaf(x, x, -6.25f));
    cr_expect_eq(got[6], square - 6.25f, "%s fuses", id_of(queue));
}

Test(group_kernels, arithmetic_is_in_single_precision_and_unfused) {
    on_every_device(check_arithmetic);
}

static void check_sums_of(vs_queue *queue, int count, int group_size) {
    float values[MOST_VALUES], on_host[MOST_VALUES + 3], least = INFINITY;
    uint64_t seed = 1;
    for (int i = 0; i < count; i++) values[i] = (float)exp(10 * next_random(&seed));
    size_t size = (size_t)(count + 3) * sizeof(float);
    vs_buffer *in = vs_upload(queue, values, (size_t)count * sizeof *values);
    vs_buffer *out = vs_buffer_new(queue, size), *whole = vs_buffer_new(queue, size);
    vs_launch(queue, NAMED(sum_floats, group_size), 1, 1, VS_VALUE(count), VS_BUFFER(in),
              VS_BUFFER(out));
    vs_launch(queue, NAMED(sum_uints, group_size), 1, 1, VS_VALUE(count), VS_BUFFER(whole));
    const float *got = fetch(queue, out, size);
    const uint32_t *got_whole = fetch(queue, whole, size);
    sum_floats(0, count, values, on_host);
    bool right = memcmp(got, on_host, size) == 0;
    /* A value passes through at most 2 log2(300) < 17 sums, each off by half a unit at most. */
    const double share = 17 * FLT_EPSILON / 2;
    double sum = 0;
    uint32_t whole_sum = 0;
    for (int i = 0; i < count; i++) {
        sum += values[i];
        whole_sum += (uint32_t)(count - i);
        least = min(least, values[i]);
        right &= fabs(got[i] - sum) <= share * sum && got_whole[i] == whole_sum;
    }
    right &= got[count] == got[count - 1] && fabs(got[count + 1] - sum) <= share * sum &&
             got[count + 2] == least && got_whole[count] == whole_sum &&
             got_whole[count + 1] == whole_sum && got_whole[count + 2] == 1;
    cr_expect(right, "%s: %d values in groups of %d", id_of(queue), count, group_size);
}

static void check_sums(vs_queue *queue) {
    static const int counts[] = {1, 2, 3, 6, 7, 64, 97, MOST_VALUES}, group_sizes[] = {1, 5, 64};
    for (size_t c = 0; c < VS_COUNT(counts); c++)
        for (size_t g = 0; g < VS_COUNT(group_sizes); g++)
            check_sums_of(queue, counts[c], group_sizes[g]);
}

Test(group_kernels, reductions_and_scans_give_the_same_bits_in_groups_of_any_size) {
    on_every_device(check_sums);
}

/* The known answers that Salmon et al. publish with Random123, for philox4x32 with 10 rounds. */
static void check_philox(vs_queue *queue) {
    static const uint32_t given[3][6] = {
        {0},
        {~0u, ~0u, ~0u, ~0u, ~0u, ~0u},
        {0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344, 0xa4093822, 0x299f31d0}};
    static const uint32_t wanted[3][4] = {{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8},
                                          {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd},
                                          {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}};
    vs_buffer *in = vs_upload(queue, given, sizeof given);
    vs_buffer *out = vs_buffer_new(queue, sizeof wanted);
    vs_launch(queue, NAMED(draw, 2), 3, 1, VS_BUFFER(in), VS_BUFFER(out));
    cr_expect_arr_eq(fetch(queue, out, sizeof wanted), wanted, sizeof wanted, "%s", id_of(queue));
}

Test(group_kernels, philox_gives_its_published_answers) {
    on_every_device(check_philox);
    cr_expect(uniform_from(0) == 0 && uniform_from(1u << 31) == 0.5f && uniform_from(~0u) < 1);
}

static vs_status run_job(void *open, size_t index, vs_error *err) {
    vs_queue *queue;
    vs_status status = vs_queue_open(open, NULL, &queue, err);
    vs_error why = {.message = "wrong words"};
    if (!status && !maps_rightly(queue, (uint32_t)index, 9000 + (uint32_t)index % 100, &why))
        status = vs_fail(err, VS_ERR_DEVICE, "%s", why.message);
    vs_queue_close(queue);
    return status;
}

Test(queue, later_jobs_allocate_and_look_up_nothing) {
    for (size_t d = 0; vs_devices_by_merit(d); d++) {
        vs_device_context *open = open_for_test(watch(vs_devices_by_merit(d), SIZE_MAX), "");
        MUST(run_job(open, 0, &err));
        watched.allocations = watched.functions = 0;
        for (size_t job = 1; job < 5; job++) MUST(run_job(open, job, &err));
        cr_expect(!watched.allocations && !watched.functions, "%s", open->device->id);
        vs_device_context_free(open);
        cr_expect_eq(watched.allocated, 0);
    }
}

Test(queue, many_queues_share_a_device) {
    vs_pool *pool;
    MUST(vs_pool_new(6, &pool, &err));
    group_kernels_source();
    for (size_t d = 0; vs_devices_by_merit(d); d++) {
        vs_device_context *open = open_for_test(vs_devices_by_merit(d), "");
        MUST(vs_pool_run(pool, 120, run_job, open, &err));
        vs_device_context_free(open);
    }
    vs_pool_free(pool);
}

Test(queue, a_gpu_gets_short_launches_and_they_are_timed) {
    vs_device *gpu = watch(need_compiling_device(), SIZE_MAX);
    gpu->type = VS_GPU;
    gpu->info.compute_units = 10;
    vs_device_context *open = open_for_test(gpu, "");
    vs_queue *queue;
    MUST(vs_queue_open(open, NULL, &queue, &err));
    double began = vs_now();
    cr_expect(maps_rightly(queue, 1, 25 * ITEMS_IN_GROUP, NULL));
    cr_expect_eq(watched.launches, 2 * 3, "twice 25 groups, by 10");
    vs_queue_times times = vs_queue_times_of(queue);
    cr_expect(times.compile > 0 && times.kernels > 0 && times.transfers > 0);
    cr_expect_leq(times.compile + times.kernels + times.transfers, vs_now() - began);
    vs_queue_close(queue);
    vs_device_context_free(open);
}

/* Each turn gets the driver's queue of the one before. */
Test(queue, coarse_and_exact_timing_can_take_turns) {
    vs_device *gpu = watch(need_compiling_device(), SIZE_MAX);
    gpu->type = VS_GPU;
    gpu->info.compute_units = 10;
    vs_device_context *open = open_for_test(gpu, "");
    for (int turn = 0; turn < 3; turn++) {
        const bool is_coarse = turn != 1;
        vs_queue *queue;
        MUST(vs_queue_open(open, NULL, &queue, &err));
        if (is_coarse) vs_queue_time_coarsely(queue);
        const double began = vs_now();
        cr_expect(maps_rightly(queue, 1 + (uint32_t)turn, 25 * ITEMS_IN_GROUP, NULL));
        const vs_queue_times times = vs_queue_times_of(queue);
        cr_expect(times.kernels > 0 && (times.transfers == 0) == is_coarse, "turn %d", turn);
        cr_expect_leq(times.kernels + times.transfers, vs_now() - began, "turn %d", turn);
        vs_queue_close(queue);
    }
    vs_device_context_free(open);
}

static void check_room(vs_queue *queue) {
    for (size_t size = 3 * MEGABYTE; size <= 8 * MEGABYTE; size += MEGABYTE)
        vs_buffer_free(queue, filled(queue, 0, size / 4));
    MUST(vs_queue_finish(queue, &err));
    cr_expect_null(vs_buffer_new(queue, 9 * MEGABYTE));
    /* The failure stays, and later commands do nothing. */
    watched.launches = 0;
    cr_expect_not(maps_rightly(queue, 1, 10, NULL));
    cr_expect_eq(watched.launches, 0);
    MUST_FAIL(vs_queue_finish(queue, &err), VS_ERR_DEVICE, text("%s: no room", id_of(queue)));
}

Test(queue, idle_memory_is_released_before_an_allocation_is_given_up) {
    for (size_t d = 0; vs_devices_by_merit(d); d++)
        on_device(watch(vs_devices_by_merit(d), 8 * MEGABYTE), check_room);
}

/* Some drivers do not refuse what is past their memory, but slow down or fail later. */
static void check_idle_memory_yields(vs_queue *queue) {
    vs_buffer_free(queue, vs_buffer_new(queue, 7 * MEGABYTE));
    MUST(vs_queue_finish(queue, &err));
    cr_expect_eq(watched.on_device, 7 * MEGABYTE, "it should be kept");
    for (int i = 0; i < 7; i++) vs_buffer_new(queue, 4 * MEGABYTE);
    MUST(vs_queue_finish(queue, &err));
    cr_expect_eq(watched.most_on_device, 28 * MEGABYTE);
}

Test(queue, idle_memory_gives_way_before_a_gpu_is_full) {
    on_device(watch_as_gpu(need_compiling_device(), 32 * MEGABYTE), check_idle_memory_yields);
}

static void check_host_memory(vs_queue *queue) {
    for (size_t size = MEGABYTE; size <= 64 * MEGABYTE; size *= 2) {
        vs_buffer_free(queue, vs_buffer_new(queue, size));
        cr_expect_leq(watched.allocated, 16 * MEGABYTE, "docs/devices.md gives this bound");
    }
}

Test(queue, the_host_keeps_little_idle_memory) {
    on_device(watch(vs_host_device(), SIZE_MAX), check_host_memory);
}

static void check_missing_kernel(vs_queue *queue) {
    vs_named_kernel kernel = {group_kernels_source(), "absent", NULL, 1};
    vs_launch(queue, kernel, 1, 1, VS_BUFFER(NULL));
    MUST_FAIL(vs_queue_finish(queue, &err), VS_ERR_DEVICE, text("%s: absent", id_of(queue)));
}

Test(queue, a_missing_kernel_is_named) { on_device(need_compiling_device(), check_missing_kernel); }

static void check_tiled(vs_queue *queue) {
    sample made = make_sample(&roomy, VS_KERNEL_CULLED, 1);
    made.grid->task.layer_operations = HEAVY;
    for (int specialised = 0; specialised < 2; specialised++) {
        vs_buffer *out = filled(queue, 0x5a5a5a5a, made.bytes / 4);
        vs_launch_tiled(queue, &made.grid->task, specialised, out);
        cr_expect_eq(memcmp(fetch(queue, out, made.bytes), made.words, made.bytes), 0, "%s",
                     id_of(queue));
    }
    free_sample(&made);
}

Test(queue, a_tiled_kernel_fills_a_buffer) { on_every_device(check_tiled); }

static atomic_int self_tests;
static vs_verdict staged_verdict;

static vs_status staged_test(vs_device_context *open, bool *right, vs_error *err) {
    (void)open;
    self_tests++;
    *right = staged_verdict == VS_RIGHT;
    return staged_verdict == VS_UNTESTED ? vs_no_memory(err) : VS_OK;
}

static vs_status ask_for_self_test(void *open, size_t index, vs_error *err) {
    (void)index;
    return vs_self_test_once(open, "one source", staged_test, err);
}

Test(queue, a_self_test_runs_once_for_a_source_and_its_verdict_is_recorded) {
    const vs_device *device = need_compiling_device();
    vs_pool *pool;
    MUST(vs_pool_new(4, &pool, &err));
    for (int process = 0; process < 2; process++) {
        vs_device_context *open = open_for_test(device, scratch_path("cache"));
        if (!process) MUST_FAIL(ask_for_self_test(open, 0, &err), VS_ERR_MEMORY, "");
        staged_verdict = VS_RIGHT;
        MUST(vs_pool_run(pool, 20, ask_for_self_test, open, &err));
        staged_verdict = VS_WRONG;
        MUST_FAIL(vs_self_test_once(open, "another", staged_test, &err), VS_ERR_DEVICE, device->id);
        cr_expect_eq(self_tests, 3, "one that could not run, a right one and a wrong one");
        vs_device_context_free(open);
    }
    vs_device_context *host = open_for_test(vs_host_device(), "");
    MUST(ask_for_self_test(host, 0, &err));
    vs_device_context_free(host);
    vs_pool_free(pool);
}

/* The mock's clock moves on by a second with each event. */
static void check_cuda_timeline(vs_queue *queue) {
    vs_trace *timeline = vs_trace_new();
    MUST(vs_record_timeline(vs_queue_device(queue), timeline, &err));
    for (int i = 0; i < 2; i++) {
        filled(queue, 0, 1);
        MUST(vs_queue_finish(queue, &err));
    }
    cr_assert_eq(timeline->spans.count, 2);
    EXPECT_NEAR(timeline->spans.at[0].duration, 1, 1e-6);
    EXPECT_NEAR(timeline->spans.at[1].began - timeline->spans.at[0].began, 2, 1e-6);
    MUST(vs_record_timeline(vs_queue_device(queue), NULL, &err));
    vs_trace_free(timeline);
}

/* The libraries of tests/mocks answer to their names once they are loaded. */
Test(queue, cuda_is_called_in_its_context_and_gets_everything_back) {
    setenv("MOCK_DRIVER", "13000", 1);
    setenv("MOCK_GPUS", "90", 1);
    void *driver = dlopen(text("%s/tests/mocks/libcuda.so.1", build_folder()), RTLD_LAZY);
    cr_assert(driver && dlopen(text("%s/tests/mocks/libnvrtc.so.13", build_folder()), RTLD_LAZY));
    const vs_backend_devices *found = vs_devices_of(&vs_backend_cuda);
    cr_assert_eq(found->devices.count, 1, "%s", found->missing);
    on_device(found->devices.at, check_copies);
    on_device(watch(found->devices.at, 8 * MEGABYTE), check_room);
    on_device(found->devices.at, check_cuda_timeline);
    cr_expect_eq(*(int *)dlsym(driver, "mock_objects"), 0);
    cr_expect_eq(*(int *)dlsym(driver, "mock_contexts_pushed"), 0);
}

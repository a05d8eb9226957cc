#include "support/grid_support.h"

#include "pores/sphere_grid_host.h"

const recipe triclinic = {"triclinic", {13.1, 9.7, 11.3, 71, 104, 118}, 14, 1, 0.4, {67, 29, 37}};
const recipe thin = {"thin", {21, 1.3, 15, 80, 38, 95}, 3, 1, 0, {97, 5, 43}};
const recipe crowded = {"crowded", {14, 12, 13, 90, 90, 90}, 1200, 0.15, 0.2, {33, 12, 13}};
const recipe roomy = {"roomy", {16, 17, 15, 90, 100, 90}, 2, 1, 2.5, {128, 41, 50}};
const recipe tiny = {"tiny", {12, 6, 7, 85, 100, 75}, 12, 0.4, 0.1, {34, 3, 9}};

sample make_sample(const recipe *from, vs_kernel kernel, uint64_t seed) {
    static const char *const kinds[] = {"H", "O", "Si"};
    const char **elements = vs_new_array(const char *, from->atoms);
    double *positions = vs_new_array(double, 3 * from->atoms);
    for (size_t i = 0; i < from->atoms; i++) elements[i] = kinds[i % VS_COUNT(kinds)];
    /* About the corner, where an atom has the most images. */
    for (size_t i = 0; i < 3 * from->atoms; i++)
        positions[i] = from->spread * (next_random(&seed) - 0.5);
    sample made = {.recipe = from};
    vs_radii_built_in("ccdc", made.radii.of);
    MUST(vs_structure_new(from->name, from->cell, from->atoms, elements, positions, &made.structure,
                          &err));
    MUST(vs_sphere_grid_new(made.structure, &made.radii, from->probe, from->shape, kernel,
                            &made.grid, &err));
    const vs_tiled_kernel *task = &made.grid->task;
    made.bytes = (size_t)task->layers * task->layer_bytes;
    made.words = malloc(made.bytes);
    vs_host_kernel(VS_SIMD_PORTABLE, VS_KERNEL_ALL_ATOMS)(task, 0, task->layers, made.words);
    free(elements);
    free(positions);
    return made;
}

void free_sample(sample *made) {
    vs_structure_free(made->structure);
    vs_sphere_grid_free(made->grid);
    free(made->words);
}

const vs_device *compiling_device(size_t index) {
    const vs_device *device = vs_devices_by_merit(index);
    return device && device->backend->compile ? device : NULL;
}

const vs_device *need_compiling_device(void) {
    if (!compiling_device(0)) cr_skip_test("there is no OpenCL or CUDA device");
    return compiling_device(0);
}

vs_device_context *open_for_test(const vs_device *device, const char *cache_folder) {
    vs_device_context *open;
    MUST(vs_device_context_new(device, cache_folder, &open, &err));
    return open;
}

const char *group_kernels_source(void) {
    static const char *source;
    if (!source)
        source = text("%s%s", contents_of("cl/primitives.cl"),
                      contents_of("tests/compute/group_kernels.cl"));
    return source;
}

typedef struct {
    char *bytes;
    size_t layer_bytes;
    atomic_int layers;
} collected;

static vs_status collect(void *context, size_t slab, int first_layer, int layer_count,
                         const void *bytes, vs_error *err) {
    (void)slab;
    (void)err;
    collected *grid = context;
    memcpy(grid->bytes + (size_t)first_layer * grid->layer_bytes, bytes,
           (size_t)layer_count * grid->layer_bytes);
    grid->layers += layer_count;
    return VS_OK;
}

vs_stream_report expect_grid(const sample *made, vs_stream_plan plan) {
    plan.task = &made->grid->task;
    if (!plan.threads) plan.threads = 2;
    if (!plan.memory) plan.memory = 1 << 28;
    collected grid = {calloc(made->bytes, 1), plan.task->layer_bytes, 0};
    vs_stream_report report;
    vs_stream *stream;
    vs_pool *pool;
    MUST(vs_pool_new(plan.threads, &pool, &err));
    MUST(vs_stream_open(&plan, &report, &stream, &err));
    MUST(vs_stream_run(stream, (vs_work){.pool = pool}, collect, &grid, &err));
    vs_stream_close(stream);
    vs_pool_free(pool);
    vs_launch_config shape = plan.devices[0]->config;
    bool same = plan.task->agrees ? plan.task->agrees(grid.bytes, made->words, made->bytes)
                                  : memcmp(grid.bytes, made->words, made->bytes) == 0;
    cr_expect(grid.layers == plan.task->layers && same,
              "%s differs on %s: %d lanes, groups of %d, specialised %d, %s", made->recipe->name,
              plan.devices[0]->device->id, shape.lanes, shape.group_size, plan.specialised,
              plan.task->generic_defines);
    free(grid.bytes);
    return report;
}

void expect_as_on_host(const vs_tiled_kernel *task, vs_stream_plan plan) {
    vs_sphere_grid holder = {.task = *task};
    sample known = {&(recipe){.name = "the task"}, .grid = &holder,
                    .bytes = task->layer_bytes * (size_t)task->layers};
    known.words = malloc(known.bytes);
    task->on_host(task, 0, task->layers, known.words);
    expect_grid(&known, plan);
    free(known.words);
}

float *made_up_spline(int points, potential *energy, spline_layout *layout) {
    const int halo = 2;
    const int row = points + 2 * halo + 1;
    float *values = vs_new_array(float, points *points *row);
    for (int i = 0; i < points * points * row; i++) {
        const int at[3] = {(i % row + points - halo) % points, i / row % points, i / row / points};
        const double kelvin = energy(vec_scale(vec(at[0], at[1], at[2]), 1.0 / points));
        values[i] = (float)pow(1 + kelvin / MIN_SCALE, -0.125);
    }
    *layout = (spline_layout){points, points, points, halo, row};
    return values;
}

/* What stands in for hardware that is not at hand: every kernel through other vendors' compilers,
 * and grids small enough for a simulator. tools/check-kernels supplies both. */
#include <ctype.h>
#include <glob.h>

#include "compute/nvrtc.h"
#include "embedded.h"
#include "potential/potential_grid.h"
#include "support/molecule_support.h"

#define LATEST_NVRTC 13

typedef struct {
    int tiles_in_row, rounds;
} peak_work;

static vs_tiled_kernel peak_task(vs_launch_config shape) {
    static const float factor = 0.5f, term = 1;
    static const peak_work work = {3, 2};
    return (vs_tiled_kernel){
        .source = vs_embedded_peak,
        .generic_defines = text("#define CHAINS %d\n", VS_MAX(32 / shape.lanes, 12)),
        .inputs = {{&factor, sizeof factor}, {&term, sizeof term}},
        .parameters = {&work, sizeof work},
        .tiles_in_row = work.tiles_in_row,
        .rows = shape.tile_rows,
        .layers = 11,
        .layer_bytes = sizeof(uint32_t) * (size_t)(work.tiles_in_row * shape.tile_rows),
        .layer_operations = 1};
}

typedef VS_LIST(const char *) sources;

/* With the least that OpenCL 1.2 promises. */
static vs_device modest_gpu(const vs_backend *backend) {
    return (vs_device){
        .type = VS_GPU, .backend = backend, .local_memory = 32 << 10, .largest_group = 256};
}

static void add_recipe(sources *all, const vs_device *gpu, vs_program_recipe made_of) {
    char *whole = vs_program_text(gpu, made_of);
    cr_assert(vs_list_push(all, text("%s", whole)));
    free(whole);
    free(made_of.defines);
}

static void add_source(sources *all, const vs_backend *backend, const vs_tiled_kernel *task,
                       bool specialised) {
    vs_device gpu = modest_gpu(backend);
    add_recipe(all, &gpu, vs_tiled_recipe(&gpu, vs_default_config(&gpu), task, specialised));
}

static void add_named_source(sources *all, const vs_backend *backend, const char *source) {
    vs_device gpu = modest_gpu(backend);
    add_recipe(all, &gpu, vs_named_recipe(&gpu, source));
}

/* As a GPU gets them. A new kernel is added here. */
static sources every_kernel(const vs_backend *backend) {
    sources all = {0};
    for (vs_kernel kernel = VS_KERNEL_CULLED; kernel <= VS_KERNEL_ALL_ATOMS; kernel++) {
        sample few = make_sample(&triclinic, kernel, 1), many = make_sample(&crowded, kernel, 1);
        add_source(&all, backend, &few.grid->task, false);
        add_source(&all, backend, &many.grid->task, true);
        free_sample(&few);
        free_sample(&many);
    }
    molecule_sample *chain = make_molecule_sample(&tiny, small_chain, 1.5, VS_KERNEL_CULLED);
    add_source(&all, backend, &chain->grid.task, false);
    add_source(&all, backend, &chain->grid.task, true);
    free_molecule_sample(chain);
    vs_tiled_kernel *energy;
    MUST(vs_potential_self_test_new(&energy, &err));
    add_source(&all, backend, energy, false);
    add_source(&all, backend, energy, true);
    vs_potential_self_test_free(energy);
    vs_tiled_kernel peak = peak_task((vs_launch_config){.lanes = 1});
    add_source(&all, backend, &peak, false);
    add_named_source(&all, backend, group_kernels_source());
    add_named_source(&all, backend, vs_embedded_landscape);
    add_named_source(&all, backend, vs_embedded_gcmc);
    add_named_source(&all, backend, vs_embedded_walkers);
    add_named_source(&all, backend, vs_embedded_pores);
    add_named_source(&all, backend, vs_embedded_geometry);
    return all;
}

Test(vendors, no_kernel_is_left_out) {
    sources all = every_kernel(&vs_backend_opencl);
    glob_t files;
    cr_assert_eq(glob("cl/*.cl", 0, NULL, &files), 0);
    for (size_t f = 0; f < files.gl_pathc; f++) {
        bool found = false;
        for (size_t i = 0; i < all.count; i++)
            found |= strstr(all.at[i], contents_of(files.gl_pathv[f])) != NULL;
        cr_expect(found, "every_kernel() lacks %s", files.gl_pathv[f]);
    }
    globfree(&files);
    free(all.at);
}

static bool is_part_of_word(char c) { return isalnum((unsigned char)c) || c == '_' || c == '.'; }

/* The first name of a double's type, or real number without an f, outside comments; or NULL. */
static const char *first_double(const char *source) {
    for (const char *at = source; *at;) {
        const char *word = at;
        char *after;
        if (strncmp(at, "/*", 2) == 0) {
            at = strstr(at, "*/") + 2;
        } else if (isdigit((unsigned char)at[*at == '.'])) {
            strtod(word, &after);
            bool hexadecimal = tolower(word[1]) == 'x';
            bool real = word + strcspn(word, hexadecimal ? ".pP" : ".eE") < after;
            if (real && tolower(*after) != 'f') return word;
            at = after;
        } else if (isalpha((unsigned char)*at) || *at == '_') {
            while (is_part_of_word(*at)) at++;
            if (strncmp(word, "double", 6) == 0 && !isalpha((unsigned char)word[6])) return word;
        } else {
            at++;
        }
    }
    return NULL;
}

/* Many GPUs have none, and most others are slow at them. */
Test(vendors, no_kernel_uses_doubles) {
    static const char *const planted[] = {"(double)x", "double4 x", "x * 0.5",
                                          "x+.5",      "1e9",       "0x1p3"};
    for (size_t i = 0; i < VS_COUNT(planted); i++)
        cr_expect(first_double(planted[i]), "%s", planted[i]);
    cr_expect_null(first_double("/* double 0.5 */ doubled.s0 = 1e-9f * 0x1p3f + 0x9e3779b1u + 2"));
    const vs_backend *const backends[] = {&vs_backend_opencl, &vs_backend_cuda};
    for (size_t b = 0; b < VS_COUNT(backends); b++) {
        sources all = every_kernel(backends[b]);
        for (size_t i = 0; i < all.count; i++) {
            const char *found = first_double(all.at[i]);
            cr_expect_null(found, "%s, kernel %zu: %.60s", backends[b]->name, i,
                           found ? found : "");
        }
        free(all.at);
    }
}

static void need_variable(const char *name) {
    if (!getenv(name)) cr_skip_test("%s is not set; tools/check-kernels runs this", name);
}

/* The command compiles k.cl. */
static void expect_compiled(const char *command) {
    sources all = every_kernel(&vs_backend_opencl);
    for (size_t i = 0; i < all.count; i++) {
        scratch_file("k.cl", all.at[i]);
        outcome run = shell("cd '%s' && %s", scratch_path(""), command);
        cr_expect_eq(run.exit_code, 0, "kernel %zu: %s\n%s%s", i, command, run.out, run.err);
    }
    free(all.at);
}

static void expect_compiled_for_amd(const char *processor) {
    need_variable("AMD_CLANG");
    expect_compiled(
        text("$AMD_CLANG -x cl -cl-std=CL1.2 -O3 -Werror -target amdgcn-amd-amdhsa -mcpu=%s -S k.cl"
             " && grep -E 'spill_count|private_segment_fixed_size:' k.s | tee spills"
             " && ! grep -v ': 0$' spills && test $(wc -l <spills) -ge 3",
             processor));
}

Test(vendors, amd_gfx90a_compiles_without_spills) { expect_compiled_for_amd("gfx90a"); }
Test(vendors, amd_gfx1030_compiles_without_spills) { expect_compiled_for_amd("gfx1030"); }

/* Tiger Lake has no doubles, and refuses a kernel that uses one. */
Test(vendors, intel_compiles) {
    need_variable("OCLOC");
    expect_compiled("for gpu in ${INTEL_GPUS:-tgllp dg2}; do LD_LIBRARY_PATH=\"$OCLOC_LIBRARIES\" "
                    "\"$OCLOC\" compile"
                    " -file k.cl -device $gpu -options -cl-std=CL1.2 || exit; done");
}

Test(vendors, nvrtc_compiles) {
    need_variable("CHECK_NVRTC");
    vs_error why;
    vs_nvrtc nvrtc[2];
    if (vs_nvrtc_choose(90, LATEST_NVRTC, &nvrtc[0], &why)) cr_skip_test("%s", why.message);
    MUST(vs_nvrtc_choose(75, LATEST_NVRTC, &nvrtc[1], &err));
    sources all = every_kernel(&vs_backend_cuda);
    for (size_t i = 0; i < 2 * all.count; i++) {
        vs_binary code = {0};
        MUST(vs_nvrtc_compile(&nvrtc[i % 2], all.at[i / 2], &code, &err));
        cr_expect_gt(code.size, 0);
        free(code.at);
    }
    free(all.at);
}

static void expect_small_probe_grids(vs_device_context *open) {
    molecule_sample *rod = make_molecule_sample(&tiny, small_rod, 1.7, VS_KERNEL_CULLED);
    rod->grid.task.layers = 1;
    rod->grid.task.new_self_test = NULL;
    expect_as_on_host(&rod->grid.task, ON(open));
    free_molecule_sample(rod);
    vs_tiled_kernel *energy;
    MUST(vs_potential_self_test_new(&energy, &err));
    /* A block of each field is as much as a simulator has time for. */
    potential_grid *parameters = (potential_grid *)energy->parameters.at;
    parameters->subgrids = 1;
    parameters->lj_reach = parameters->charge_reach = 2.5f;
    energy->layers = parameters->fields;
    energy->new_self_test = NULL;
    expect_as_on_host(energy, ON(open));
    vs_potential_self_test_free(energy);
}

/* These do without a device's trials, which are larger and would show the same. */
static void expect_small_grids(bool grouped) {
    need_variable("CHECK_SMALL_GRIDS");
    const vs_backend_devices *found = vs_devices_of(&vs_backend_opencl);
    cr_assert_gt(found->devices.count, 0, "%s", found->missing);
    vs_device_context *open = open_for_test(found->devices.at, "");
    open->config = grouped ? vs_grouped_config(open->device, 8, 8) : (vs_launch_config){8, 8, 8, 1};
    for (vs_kernel kernel = VS_KERNEL_CULLED; kernel <= VS_KERNEL_ALL_ATOMS; kernel++) {
        sample made = make_sample(&tiny, kernel, 1);
        made.grid->task.new_self_test = NULL;
        expect_grid(&made, ON(open));
        free_sample(&made);
    }
    expect_small_probe_grids(open);
    /* Every chain stays above its term, so every bit is set. */
    vs_sphere_grid peak = {.task = peak_task(open->config)};
    sample ones = {&(recipe){.name = "peak"}, .grid = &peak,
                   .bytes = peak.task.layer_bytes * (size_t)peak.task.layers};
    ones.words = memset(malloc(ones.bytes), 0xff, ones.bytes);
    expect_grid(&ones, ON(open));
    free(ones.words);
    vs_device_context_free(open);
}

Test(small_grids, in_groups) { expect_small_grids(true); }
Test(small_grids, in_vectors) { expect_small_grids(false); }

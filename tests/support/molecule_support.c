#include "support/molecule_support.h"

const char small_rod[] = "{\"atoms\": [{\"position\": [0, 0, 0], \"radius\": 0.4},"
                         "{\"position\": [0.5, 1, 1], \"radius\": 0.9}]}";
const char small_chain[] = "{\"atoms\": [{\"position\": [-0.3, 0.6, 0], \"radius\": 0.6},"
                           "{\"position\": [0, 0, 0], \"radius\": 0.8},"
                           "{\"position\": [0.8, 0, 0], \"radius\": 0.8},"
                           "{\"position\": [1.1, -0.6, 0], \"radius\": 0.6}],"
                           "\"joints\": [{\"kind\": \"torsion\", \"atoms\": [0, 1, 2, 3]}]}";

vs_probe *probe_of(const char *source) {
    vs_probe *probe;
    if (strpbrk(source, "{\n")) source = scratch_file("probe.txt", source);
    MUST(vs_probe_load(source, NULL, &probe, &err));
    return probe;
}

molecule_sample *make_molecule_sample(const recipe *from, const char *source, double spacing,
                                      vs_kernel kernel) {
    molecule_sample *made = calloc(1, sizeof *made);
    made->crystal = make_sample(from, VS_KERNEL_CULLED, 1);
    vs_probe *probe = probe_of(source);
    vs_work work = {0};
    int shape[3];
    MUST(vs_pool_new(1, &work.pool, &err));
    MUST(vs_grid_shape(&made->crystal.structure->cell, spacing, shape, &err));
    MUST(vs_framework_init(&made->framework, made->crystal.structure, &made->crystal.radii, &err));
    MUST(vs_poses_init(&made->poses, probe, spacing, 60, &err));
    MUST(vs_neighbour_list_init(&made->neighbours, &made->framework, &made->poses.body, shape,
                                kernel, work, &err));
    vs_layout layout = vs_layout_of(&made->framework.reduced, &made->poses, shape);
    MUST(vs_hardbody_grid_init(&made->grid, &layout, &made->neighbours, NULL, work, &err));
    const vs_tiled_kernel *task = &made->grid.task;
    made->bytes = (size_t)task->layers * task->layer_bytes;
    made->masks = malloc(made->bytes);
    vs_hardbody_layers_portable(task, 0, task->layers, made->masks);
    vs_pool_free(work.pool);
    vs_probe_free(probe);
    return made;
}

void free_molecule_sample(molecule_sample *made) {
    vs_hardbody_grid_free(&made->grid);
    vs_neighbour_list_free(&made->neighbours);
    vs_poses_free(&made->poses);
    vs_framework_free(&made->framework);
    free_sample(&made->crystal);
    free(made->masks);
    free(made);
}

vs_stream_report expect_molecule_grid(const molecule_sample *made, vs_stream_plan plan) {
    vs_sphere_grid holder = {.task = made->grid.task};
    sample known = {made->crystal.recipe, .grid = &holder, .words = (vs_grid_mask *)made->masks,
                    .bytes = made->bytes};
    return expect_grid(&known, plan);
}

#include "support/sample_landscape.h"

#include "api/analyze.h"
#include "support/grid_support.h"

/* Skewed, several tiles wide, and longer along a than one piece of a row. */
void prepare_sample(sample_landscape *s, const char *probe, const char *device) {
    static const char *const elements[] = {"Si", "O", "O", "Si", "O", "O"};
    double positions[3 * VS_COUNT(elements)];
    uint64_t random = 11;
    for (size_t i = 0; i < VS_COUNT(positions); i++) positions[i] = next_random(&random);
    MUST(vs_structure_new("random", (double[]){27, 4.3, 7.1, 80, 97, 105}, VS_COUNT(elements),
                          elements, positions, &s->structure, &err));
    MUST(vs_probe_load(probe, NULL, &s->probe, &err));
    vs_engine_options of_engine = VS_ENGINE_OPTIONS_INIT;
    of_engine.devices = device;
    MUST(vs_engine_new(&of_engine, &s->engine, &err));
    s->options = (vs_options)VS_OPTIONS_INIT;
    s->options.cost = VS_COST_ENERGY;
    s->options.probe = s->probe;
    s->options.spacing = 0.4;
    s->options.angle_step = 45;
    s->options.cutoff = 5; /* which leaves plains, where all levels tie */
    s->options.charges = "forcefield";
}

void set_up_sample(sample_landscape *s) {
    MUST(vs_result_init(s->engine, s->structure, &s->options, &s->result, &err));
    MUST(vs_energy_setup_init(&s->setup, s->engine, s->structure, &s->options, s->result,
                              (vs_energy_job){.purpose = VS_FOR_ROUTE}, &err));
}

void set_up_bundled_sample(sample_landscape *s, const char *name, const char *probe) {
    prepare_sample(s, probe, "host");
    vs_structure_free(s->structure);
    MUST(vs_structure_read(text("structures/%s.cif", name), NULL, &s->structure, &err));
    set_up_sample(s);
}

void release_sample(sample_landscape *s) {
    vs_energy_setup_free(&s->setup);
    vs_result_free(s->result);
    vs_engine_free(s->engine);
    vs_probe_free(s->probe);
    vs_structure_free(s->structure);
}

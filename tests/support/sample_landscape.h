/* A small landscape, with its whole graph of basins. */
#ifndef TESTS_SAMPLE_LANDSCAPE_H
#define TESTS_SAMPLE_LANDSCAPE_H

#include "api/energy_setup.h"

typedef struct {
    vs_structure *structure;
    vs_probe *probe;
    vs_engine *engine;
    vs_options options;
    vs_result *result;
    vs_energy_setup setup;
} sample_landscape;

/* The options and the engine can be changed between the first two. */
void prepare_sample(sample_landscape *s, const char *probe, const char *device);
void set_up_sample(sample_landscape *s);
/* Both, on the host and with a bundled structure in place of the random one. */
void set_up_bundled_sample(sample_landscape *s, const char *name, const char *probe);
void release_sample(sample_landscape *s);

#endif

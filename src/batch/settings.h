/* A batch's options, checked and complete. */
#ifndef VS_BATCH_SETTINGS_H
#define VS_BATCH_SETTINGS_H

#include <assert.h>

#include "base/error.h"
#include "batch/row.h"

typedef struct {
    double radius;            /* a sphere's */
    const vs_probe *molecule; /* or NULL */
    char label[38];           /* a molecule's name; for a file, with a hash of its values */
    uint64_t model;           /* a hash of the file that a force field has for a named gas; or 0 */
    double temperature;       /* of its rows, where the batch has several; else 0 */
    size_t given;             /* its place among the caller's probes */
} vs_batch_probe;

typedef struct {
    vs_batch_options options;
    vs_read_options reading;
    vs_options analysis;
    vs_simulation_options simulation;
    vs_batch_probe probes[VS_MAX_BATCH_PROBES]; /* each once: spheres, rising, then molecules, each
                                                   at every temperature */
    size_t probe_count;
    const double *temperatures; /* that make rows of their own */
    size_t temperature_count;
    vs_batch_probe gases[VS_MAX_GASES]; /* of a mixture */
    char *text; /* everything that the results depend on; each row stores it */
} vs_settings;

/* Release with free(settings->text). */
vs_status vs_settings_init(vs_settings *settings, const vs_batch_options *given, vs_error *err);

/* The text that release 1.0.0 wrote for these settings. For free(); NULL without memory. */
char *vs_settings_text_in_1_0(vs_settings settings);
bool vs_forcefield_is_auto(const vs_settings *settings);

static inline bool vs_is_one_sphere(const vs_settings *settings) {
    return settings->probe_count == 1 && !settings->probes->molecule &&
           settings->analysis.cost == VS_COST_HARD;
}

/* A batch of one sphere has no other geometry than that sphere's. */
static inline double vs_geometry_radius(const vs_settings *settings) {
    return vs_is_one_sphere(settings) ? settings->probes->radius : settings->options.geometry_probe;
}

/* The probe of a stored row. Stored numbers are rounded, so the nearest is taken. */
size_t vs_probe_of_row(const vs_settings *settings, const vs_row_info *info);

/* Fails if the caller has cancelled. */
vs_status vs_check_cancelled(const vs_settings *settings, vs_error *err);
void vs_settings_warn(const vs_settings *settings, const char *format, ...) VS_PRINTF(2);

/* The mask that has a bit for each probe. */
static inline uint64_t vs_all_probes(const vs_settings *settings) {
    assert(settings->probe_count >= 1 && settings->probe_count <= 64);
    return UINT64_MAX >> (64 - settings->probe_count);
}

#endif

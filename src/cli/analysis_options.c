#include <string.h>
#include <strings.h>

#include "batch.h"

bool cli_take_probe(void *radius, const char *value) {
    if (strcasecmp(value, "methane") == 0) return *(double *)radius = VS_DEFAULT_PROBE_RADIUS, true;
    return cli_number(value, radius) && *(double *)radius >= 0;
}

static bool take_spacing(void *spacing, const char *value) {
    return cli_number(value, spacing) && *(double *)spacing > 0;
}

static bool take_measures(void *target, const char *value) {
    static const char *const names[] = {"diameters", "surface", "volume", "occupiable",
                                        "psd",       "all",     "none",   NULL};
    static const uint64_t flags[] = {VS_MEASURE_DIAMETERS,
                                     VS_MEASURE_SURFACE,
                                     VS_MEASURE_VOLUME,
                                     VS_MEASURE_OCCUPIABLE,
                                     VS_MEASURE_PSD,
                                     VS_MEASURE_ALL,
                                     0};
    uint64_t *measures = target;
    *measures = 0;
    do {
        value += strspn(value, " ");
        size_t length = strcspn(value, ",");
        int which = cli_word(value, length, names);
        if (which < 0) return false;
        *measures |= flags[which];
        value += length;
    } while (*value++);
    return true;
}

static bool take_jit(void *jit, const char *value) {
    int which =
        cli_word(value, strlen(value), (const char *const[]){"always", "never", "auto", NULL});
    *(vs_jit *)jit = (vs_jit)which;
    return which >= 0;
}

static bool take_kernel(void *kernel, const char *value) {
    int which = cli_word(value, strlen(value), (const char *const[]){"culled", "all-atoms", NULL});
    *(vs_kernel *)kernel = (vs_kernel)which;
    return which >= 0;
}

static bool take_cost(void *unused, const char *value) {
    (void)unused;
    return strcasecmp(value, "hard") == 0;
}

#define AT(field) offsetof(cli_analysis, field)

const cli_option cli_analysis_options[] = {
    {"probe", "R", "Radius of the probe in Å, or methane (the default, 1.825)",
     "a radius of 0 or more, such as 1.825, or methane", cli_take_probe, AT(options.probe_radius)},
    {"radii", "SET", "Atom radii: ccdc (the default), uff, or a file of `element radius` lines",
     "ccdc, uff or a file", cli_take_text, AT(radii)},
    {"measure", "LIST", "Any of diameters,surface,volume (the default),occupiable,psd; all; none",
     "all, none, or any of diameters, surface, volume, occupiable and psd, with commas",
     take_measures, AT(options.measures)},
    {"cost", "KIND", "hard: atoms and probe are hard spheres", "hard", take_cost, 0},
    {"spacing", "H", "Step of the grid in Å (0.7); the results do not depend on it",
     "a length above 0, such as 0.2", take_spacing, AT(options.spacing)},
    {"device", "LIST", "auto (the default), gpu, all, or any of host,opencl[:N],cuda[:N]",
     "a list of devices", cli_take_text, AT(engine.devices)},
    {"jit", "WHEN", "Compile the kernel for the very structure: always, never or auto",
     "always, never or auto", take_jit, AT(options.jit)},
    {"kernel", "KIND", "culled (the default), or all-atoms as a slow cross-check",
     "culled or all-atoms", take_kernel, AT(options.kernel)},
    {"threads", "N", "Host threads (one for each usable core)", "a whole number from 1 up",
     cli_take_count, AT(engine.threads)},
    {"memory", "SIZE", "Stay under this, such as 2G, or refuse at once (what is free)",
     "a size, such as 500M or 2G", cli_take_bytes, AT(engine.memory)},
    {0},
};

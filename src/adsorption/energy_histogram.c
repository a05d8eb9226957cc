#include "adsorption/energy_histogram.h"

#include <stdatomic.h>

#include "math/random.h"
#include "math/rotation.h"

#define TASKS 64
#define IN_TASK 8192
#define FIRST_EDGE (-62.0) /* kJ/mol */
#define BIN_WIDTH 2.0
/* The multiples of the first three powers of this fill a cube evenly. It solves x⁴ + x³ = 1. */
#define EVEN_STEP 0.8191725133961644

typedef struct {
    const vs_landscape *land;
    atomic_uint counts[VS_DESCRIPTOR_BINS];
} histogram;

static vs_status count_task(void *context, size_t task, vs_error *err) {
    (void)err;
    histogram *h = context;
    const vs_landscape *land = h->land;
    const vec3 step = vec(EVEN_STEP, pow(EVEN_STEP, 2), pow(EVEN_STEP, 3));
    unsigned counts[VS_DESCRIPTOR_BINS] = {0};
    uint64_t state = (uint64_t)task << 32;
    vs_configuration at = {.rotation = VS_IDENTITY};
    for (size_t n = task * IN_TASK; n < (task + 1) * IN_TASK; n++) {
        if (land->grid.sites > 1) at = vs_random_configuration(&land->layout.poses->body, &state);
        at.position = vec_times(vec_wrap(vec_scale(step, (double)n)), &land->layout.reduced->cell);
        const double energy = vs_energy_of(land, &at) * VS_GAS_CONSTANT * land->temperature / 1000;
        counts[(int)fmax(fmin((energy - FIRST_EDGE) / BIN_WIDTH, VS_DESCRIPTOR_BINS - 1), 0)]++;
    }
    for (int i = 0; i < VS_DESCRIPTOR_BINS; i++) h->counts[i] += counts[i];
    return VS_OK;
}

vs_status vs_count_energies(const vs_landscape *land, vs_pool *pool,
                            double shares[VS_DESCRIPTOR_BINS], vs_error *err) {
    histogram h = {.land = land};
    VS_TRY(vs_pool_run(pool, TASKS, count_task, &h, err));
    for (int i = 0; i < VS_DESCRIPTOR_BINS; i++)
        shares[i] = (double)h.counts[i] / (TASKS * IN_TASK);
    return VS_OK;
}

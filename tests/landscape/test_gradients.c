/* The gradients of the splines and of the direct sums, against differences of the fourth order. */
#include <float.h>

#include "math/rotation.h"
#include "support/sample_landscape.h"
#include "support/support.h"

#define STEP 0.02 /* Å or radians */

/* `rounding` is that of an energy, in kT. */
static void expect_gradients(const vs_landscape *land, double highest, double rounding) {
    uint64_t random = 3;
    for (int tried = 0; tried < 50;) {
        vec3 parts[2], gradient[2];
        for (int i = 0; i < 6; i++) parts[i / 3].at[i % 3] = 40 * next_random(&random) - 20;
        vs_configuration at = {.position = parts[0],
                               .rotation = vs_rotated(&VS_IDENTITY, parts[1])};
        if (vs_energy_of(land, &at) > highest) continue;
        tried++;
        land->evaluate(land, &at, gradient);
        for (int i = 0; i < 6; i++) {
            double rise = 0;
            for (int side = -2; side <= 2; side++) {
                vs_configuration moved = at;
                vec3 by = vec(0, 0, 0);
                by.at[i % 3] = side * STEP;
                if (i < 3) moved.position = vec_add(at.position, by);
                if (i >= 3) moved.rotation = vs_rotated(&at.rotation, by);
                rise += side * (abs(side) == 1 ? 8 : -0.5) * vs_energy_of(land, &moved);
            }
            EXPECT_NEAR(gradient[i / 3].at[i % 3], rise / 12 / STEP,
                        rounding / STEP + 1e-3 * vec_length(gradient[0]));
        }
    }
}

/* An energy is a scale over an eighth power, so its rounding is eight times that of the spline's
 * sum, which is three in the last place at most. */
Test(gradients, that_of_the_splines_is_their_energy_s) {
    sample_landscape s = {0};
    prepare_sample(&s, "co2", "host");
    set_up_sample(&s);
    const vs_landscape *land = &s.setup.land;
    double rounding = 0;
    for (int i = 0; i < land->grid.sites; i++)
        rounding +=
            8 * 3 * FLT_EPSILON * s.setup.fields.scales[land->stencils[i].kind] / land->temperature;
    expect_gradients(land, 10, rounding);
    release_sample(&s);
}

/* CO2 has charges, and cold hydrogen has Feynman-Hibbs terms. The pair energies are shifted, so
 * that the cutoff makes no steps. A sum is good to 0.02 K, as in the tests of the fields. */
Test(gradients, that_of_the_direct_sums_is_their_energy_s) {
    for (int is_cold = 0; is_cold < 2; is_cold++) {
        sample_landscape s = {0};
        prepare_sample(&s, is_cold ? "h2" : "co2", "host");
        s.options.cutoff = 12;
        s.options.truncation = VS_TRUNCATION_SHIFTED;
        s.options.temperature = is_cold ? 40 : 298;
        set_up_sample(&s);
        const vs_landscape summed = vs_summed_landscape(&s.setup.land, -INFINITY);
        expect_gradients(&summed, 3000 / summed.temperature, 0.02 / summed.temperature);
        release_sample(&s);
    }
}

/* The kernels' Ewald sum among guests, against the Madelung constant of rock salt. */
#include "gcmc/guest_pairs.h"
#include "potential/interactions.h"
#include "support/support.h"

#include "compute/host_prelude.h"

#include "../../cl/spline.cl"
#include "../../cl/triple.cl"

#include "../../cl/site_energy.cl"

#include "../../cl/guest_energy.cl"

#define MADELUNG 1.747564594633
#define APART 2.8 /* Å */
#define IONS_ALONG 6

/* The ions are paired along x into molecules, which are put in one by one. */
Test(guest_ewald, rock_salt_has_the_madelung_energy) {
    const double edge = IONS_ALONG * APART, kelvin = 300;
    const vs_site ions[] = {{.position.x = -APART / 2, .charge = 1},
                            {.position.x = APART / 2, .charge = -1}};
    vs_cell cell;
    vs_gcmc_model model;
    MUST(vs_cell_from_parameters((const double[]){edge, edge, edge, 90, 90, 90}, &cell, &err));
    MUST(vs_gcmc_model_init(&model, &cell, edge / 2, kelvin, &err));
    const vs_adsorbate pair = {ions,
                               2,
                               {1, 1, 1, 0, 1},
                               (const float[]){1},
                               (const float[]){1},
                               (const size_t[]){0, 0},
                               .mean_weight = 1};
    MUST(vs_gcmc_add_gas(&model, &pair, &err));
    MUST(vs_gcmc_model_finish(&model, &(vs_forcefield){0}, VS_TRUNCATION_PLAIN, VS_QUANTUM_AUTO,
                              &err));

    const guest_kind *kind = model.system.kinds;
    float *numbers = vs_new_array(float, model.system.numbers_in_chain), room[1];
    int count = 0;
    const guests all = {&model.system.pairs, &model.system, model.sites.at,
                        model.pairs.at,      numbers,       &count};
    double energy = 0;
    for (; count < IONS_ALONG * IONS_ALONG * IONS_ALONG / 2; count++) {
        const int x = 2 * count % IONS_ALONG, y = 2 * count / IONS_ALONG % IONS_ALONG,
                  z = 2 * count / (IONS_ALONG * IONS_ALONG);
        float added[FIRST_SITE + 6];
        for (int i = 0; i < 6; i++) {
            const int place[3] = {x + (i / 3 + y + z) % 2, y, z};
            added[FIRST_SITE + i] = (float)place[i % 3] / IONS_ALONG;
            numbers[kind->first_number + (FIRST_SITE + i) * kind->capacity + count] =
                added[FIRST_SITE + i];
        }
        energy += total_of_items(energy_of_pairs(all, 0, added, -1, 0), room) - kind->own_images +
                  change_in_fourier(all, model.waves.at, numbers, numbers, (const int[]){-1, 0},
                                    NULL, added);
    }
    /* Left out are each molecule's own bond, and its mean energy with its images, −2πμ² / 3V. */
    const double of_molecule =
        (1 - MADELUNG) / APART + 2 * M_PI * APART * APART / (3 * pow(edge, 3));
    EXPECT_NEAR(energy / count * kelvin / VS_COULOMB, of_molecule, 3e-4 * MADELUNG / APART);
    free(numbers);
    vs_gcmc_model_free(&model);
}

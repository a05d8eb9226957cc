/* The pore size distribution over the volume that the probe's body can occupy. */
#include "pores/self_test.h"
#include "support/crystals.h"
#include "support/grid_support.h"

#define BODY_SIZE_ERROR 0.01 /* in a cumulative share, as docs/analysis.md claims */

static double share_from(const vs_summary *s, size_t first) {
    double part = 0, whole = 0;
    for (size_t i = 0; i < s->psd_count; i++) {
        whole += s->psd_dv_dd[i];
        part += i < first ? 0 : s->psd_dv_dd[i];
    }
    return part / whole;
}

/* The volume in pores of some diameter or more is that which a probe of this diameter can occupy.
 * That is counted from the arcs of the probe's surface, with no search for the largest ball. */
Test(pore_sizes, match_the_occupiable_volumes_of_larger_probes) {
    static const char *const names[] = {"HKUST-1", "MFI"};
    for (size_t n = 0; n < VS_COUNT(names); n++) {
        vs_options options = with_probe(1.3);
        options.measures = VS_MEASURE_PSD | VS_MEASURE_OCCUPIABLE;
        vs_result *result = analyse_bundled(names[n], options);
        const vs_summary *s = vs_result_summary(result);
        const vs_structure_info *info = vs_result_structure(result);
        cr_assert_eq(s->pocket_count, 0);
        double integral = 0;
        for (size_t i = 0; i < s->psd_count; i++) integral += 0.1 * s->psd_dv_dd[i];
        EXPECT_NEAR(integral, s->occupiable.accessible / info->volume / info->density, 1e-9);
        for (size_t bin = 30; bin < s->psd_count; bin += s->psd_count / 8) {
            options = with_probe(s->psd_diameter[bin] / 2);
            options.measures = VS_MEASURE_OCCUPIABLE;
            vs_result *larger = analyse_bundled(names[n], options);
            const vs_split occupied = vs_result_summary(larger)->occupiable;
            EXPECT_NEAR(share_from(s, bin),
                        (occupied.accessible + occupied.inaccessible) / s->occupiable.accessible,
                        BODY_SIZE_ERROR);
            vs_result_free(larger);
        }
        vs_result_free(result);
    }
}

/* A probe's centre has so little room in the small cages that they all but vanish by its weight. */
Test(pore_sizes, the_peaks_of_hkust_1_are_its_three_cages) {
    vs_options options = with_probe(1.3);
    options.measures = VS_MEASURE_PSD;
    vs_result *result = analyse_bundled("HKUST-1", options),
              *cages = analyse_bundled("HKUST-1", with_probe(2.7));
    const vs_summary *s = vs_result_summary(result);
    cr_assert_eq(s->psd_peak_count, 3);
    EXPECT_NEAR(s->psd_peaks[0], vs_result_pocket(cages, 0)->included, 0.05);
    EXPECT_NEAR(s->psd_peaks[2], s->included, 0.05);
    cr_expect_gt(1 - share_from(s, 60), 2 * (1 - s->psd_cumulative[60]));
    vs_result_free(result);
    vs_result_free(cages);
}

/* This is small enough for a simulator, which also looks for races. */
Test(pore_sizes, passes_its_self_test) {
    vs_device_context *open = open_for_test(need_compiling_device(), "");
    MUST(vs_pass_pores_self_test(open, &err));
    vs_device_context_free(open);
}

/* A device that rounds otherwise moves a few of some 10⁴ samples. */
Test(pore_sizes, each_device_gives_those_of_the_host) {
    need_compiling_device();
    const char *const command =
        "voidscope analyze structures/DDR.cif --probe 1.1 --measure all --json --device %s";
    json_t *wanted = shell_json(text(command, "host"));
    for (size_t i = 0; compiling_device(i); i++) {
        json_t *got = shell_json(text(command, compiling_device(i)->id));
        cr_expect_str_eq(json_string_value(json_at(got, "devices.0.id")), compiling_device(i)->id);
        static const char *const keys[] = {"occupiable.accessible_fraction",
                                           "occupiable.inaccessible_fraction", "psd.cumulative.40",
                                           "psd.cumulative.55"};
        for (size_t k = 0; k < VS_COUNT(keys); k++) {
            cr_expect_gt(number_at(wanted, keys[k]), 0, "%s", keys[k]);
            EXPECT_NEAR(number_at(got, keys[k]), number_at(wanted, keys[k]), 5e-4);
        }
        json_decref(got);
    }
    json_decref(wanted);
}

/* The ball between the layers is 1500 cells wide, and holds all but their corrugation. */
Test(pore_sizes, a_vacuum_is_one_pore) {
    crystal c = box_crystal(2, 2, 3000, 1.2);
    add_atom(&c, 0, 0.3, 0.1, 0.9);
    vs_options options = with_probe(1);
    options.measures = VS_MEASURE_PSD;
    vs_result *result = analyse(&c, options);
    const vs_summary *s = vs_result_summary(result);
    cr_assert_eq(s->psd_peak_count, 1);
    EXPECT_NEAR(s->psd_peaks[0], sqrt(3000 * 3000 + 8) - 2.4, 0.1);
    vs_result_free(result);
}

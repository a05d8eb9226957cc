/* Grids for viewers, held against direct sums over atoms and their images. */

#include "output/grid_sampler.h"
#include "support/crystals.h"

/* A device works in single precision. A position of up to 16 Å is rounded by 5e-7 Å, once for the
 * atom, twice along the row, and up to three times as it is brought into the cell. */
#define CLEARANCE_ERROR 3e-6
/* docs/analysis.md: regions are the true ones for a probe at most this many Å away in radius. */
#define RADIUS_ERROR 1e-3
/* In kJ/mol. Energies are rounded down to kT / 1024, which is 0.0024, and up to two atoms at the
 * very cutoff, of 0.0012 each, may count in one sum and not in the other. */
#define ENERGY_ERROR 0.005

static vs_engine *engine;

static void set_up(void) {
    vs_engine_options options = VS_ENGINE_OPTIONS_INIT;
    options.devices = "host";
    options.threads = 3;
    MUST(vs_engine_new(&options, &engine, &err));
}

static void tear_down(void) { vs_engine_free(engine); }

TestSuite(export, .init = set_up, .fini = tear_down);

typedef struct {
    int shape[3];
    size_t count;
    float *values;
} grid;

static grid grid_of(const vs_result *result, vs_grid_kind kind, double spacing) {
    vs_grid_options options = VS_GRID_OPTIONS_INIT;
    options.kind = kind;
    options.spacing = spacing;
    grid g;
    MUST(vs_result_grid_shape(result, &options, g.shape, &err));
    g.count = (size_t)g.shape[0] * (size_t)g.shape[1] * (size_t)g.shape[2];
    g.values = vs_new_array(float, g.count);
    MUST(vs_result_fill_grid(engine, result, &options, g.values, g.count, &err));
    return g;
}

static float value_near(const grid *g, const double position[3]) {
    size_t index = 0;
    for (int k = 0; k < 3; k++)
        index = index * (size_t)g->shape[k] +
                (size_t)lrint(position[k] * g->shape[k]) % (size_t)g->shape[k];
    return g->values[index];
}

static double plain_clearance(const crystal *c, vec3 at) {
    double least = INFINITY;
    for (size_t i = 0; i < c->count; i++) {
        for (int image = 0; image < 125; image++) {
            int3 shift = {{image % 5 - 2, image / 5 % 5 - 2, image / 25 - 2}};
            vec3 apart = vec_sub(vec_add(vec_wrap(c->positions[i]), int3_vec(shift)), at);
            least = fmin(least, vec_length(vec_times(apart, &c->cell)) - c->radii[c->kinds[i]]);
        }
    }
    return least;
}

Test(export, a_triclinic_array_has_the_clearance_and_is_labelled_where_open) {
    for (uint64_t seed = 1; seed <= 4; seed++) {
        double probe;
        crystal c = random_crystal(seed, &probe);
        vs_result *result = analyse(&c, with_probe(probe));
        grid clearance = grid_of(result, VS_GRID_CLEARANCE, 0.4);
        grid regions = grid_of(result, VS_GRID_REGIONS, 0.4);
        for (uint64_t i = 0, state = seed; i < 40; i++) {
            vec3 at;
            for (int k = 0; k < 3; k++)
                at.at[k] = floor(next_random(&state) * clearance.shape[k]) / clearance.shape[k];
            EXPECT_NEAR(value_near(&clearance, at.at), plain_clearance(&c, at), CLEARANCE_ERROR);
        }
        size_t wrong = 0;
        for (size_t i = 0; i < regions.count; i++)
            wrong += fabs(clearance.values[i] - probe) > RADIUS_ERROR &&
                     (clearance.values[i] > probe) != (regions.values[i] != 0);
        cr_expect_eq(wrong, 0);
        free(clearance.values);
        free(regions.values);
        vs_result_free(result);
    }
}

static void expect_regions_in_order(const vs_result *result, const grid *regions) {
    const vs_summary *s = vs_result_summary(result);
    double voxel = vs_result_structure(result)->volume / (double)regions->count;
    for (int label = -(int)s->pocket_count; label <= (int)s->channel_count; label++) {
        if (!label) continue;
        size_t index = (size_t)abs(label) - 1, points = 0;
        const vs_region *region = (label > 0 ? vs_result_channel : vs_result_pocket)(result, index);
        for (size_t i = 0; i < regions->count; i++) points += regions->values[i] == (float)label;
        /* A surface of area S cuts 1.5 S / h² voxels of edge h, each of which adds a variance of
         * 1/6 to the count. The bound is three standard deviations, and one voxel for rounding. */
        double deviation = sqrt(region->surface) / cbrt(voxel) / 2;
        EXPECT_NEAR((double)points, region->volume / voxel, 3 * deviation + 1);
        if (region->volume > 50 * voxel) cr_expect_eq(value_near(regions, region->centre), label);
    }
}

Test(export, labels_are_numbered_as_the_result_numbers_its_regions) {
    vs_result *result = analyse_bundled("DDR", with_probe(1.6));
    cr_assert_gt(vs_result_summary(result)->channel_count, 1);
    cr_assert_gt(vs_result_summary(result)->pocket_count, 1);
    grid regions = grid_of(result, VS_GRID_REGIONS, 0.25);
    expect_regions_in_order(result, &regions);
    free(regions.values);
    vs_result_free(result);
}

Test(export, a_window_that_the_grid_misses_still_joins_its_cages) {
    /* The cages of this cubic net meet through windows of radius 2√2 - 1 = 1.8284 Å. */
    crystal c = box_crystal(4, 4, 4, 1);
    add_atom(&c, 0, 0.03, 0.07, 0.11);
    for (int open = 0; open < 2; open++) {
        vs_result *result = analyse(&c, with_probe(open ? 1.827 : 1.83));
        grid regions = grid_of(result, VS_GRID_REGIONS, 0.5);
        cr_expect_eq(value_near(&regions, (double[]){0.5, 0.5, 0.6}), open ? 1 : -1);
        free(regions.values);
        vs_result_free(result);
    }
}

Test(export, a_molecules_regions_lie_between_those_of_its_middle_atom_and_its_whole) {
    /* The cages between two square nets are pockets, and the gap to the next pair a channel. */
    crystal c = box_crystal(4, 4.2, 12, 1.5);
    add_atom(&c, 0, 0.1, 0.2, 0.1);
    add_atom(&c, 0, 0.1, 0.2, 0.43);
    const char *path = scratch_file("rod.json", "{\"atoms\": ["
                                                "{\"position\": [0, 0, -0.2], \"radius\": 1.5}, "
                                                "{\"position\": [0, 0, 0], \"radius\": 1.5}, "
                                                "{\"position\": [0, 0, 0.2], \"radius\": 1.5}]}");
    vs_probe *probe;
    MUST(vs_probe_load(path, NULL, &probe, &err));
    vs_options options = VS_OPTIONS_INIT;
    options.probe = probe;
    options.keep = VS_KEEP_GRIDS;
    vs_result *result = analyse(&c, options);
    grid clearance = grid_of(result, VS_GRID_CLEARANCE, 0);
    grid regions = grid_of(result, VS_GRID_REGIONS, 0);
    cr_assert_eq(clearance.count, regions.count);
    cr_expect_eq(value_near(&regions, (double[]){0.6, 0.7, 0.765}), 1);
    cr_expect_eq(value_near(&regions, (double[]){0.6, 0.7, 0.265}), -1);
    size_t wrong = 0;
    for (size_t i = 0; i < regions.count; i++)
        wrong += regions.values[i] != 0 ? clearance.values[i] < 1.5 - RADIUS_ERROR
                                        : clearance.values[i] > 1.7 + RADIUS_ERROR;
    cr_expect_eq(wrong, 0);
    vs_grid_options finer = VS_GRID_OPTIONS_INIT;
    finer.kind = VS_GRID_REGIONS;
    finer.spacing = 0.1;
    MUST_FAIL(vs_result_grid_shape(result, &finer, regions.shape, &err), VS_ERR_ARGUMENT,
              "only at the analysis's spacing");
    free(clearance.values);
    free(regions.values);
    vs_result_free(result);
    vs_probe_free(probe);
}

/* Methane in an orthorhombic net of oxygen. */
static vs_result *methane_among_oxygen(uint64_t keep) {
    const char *path = scratch_file("net.xyz", "1\nLattice=\"9 0 0 0 10 0 0 0 11\"\nO 1 2 3\n");
    vs_structure *structure;
    MUST(vs_structure_read(path, NULL, &structure, &err));
    vs_options options = VS_OPTIONS_INIT;
    options.cost = VS_COST_ENERGY;
    options.spacing = 0.25;
    options.keep = keep;
    vs_result *result = analyse_on(2, structure, options);
    vs_structure_free(structure);
    return result;
}

/* The Lennard-Jones sum, with Lorentz-Berthelot mixing, for TraPPE's methane (148 K, 3.73 Å; Martin
 * and Siepmann 1998) and UFF's oxygen (0.06 kcal/mol at 3.5 Å; Rappé et al. 1992). */
static double plain_energy(vec3 at) {
    double epsilon = sqrt(148 * 8.314462618e-3 * 0.06 * 4.184);
    double sigma = (3.73 + 3.5 / pow(2, 1 / 6.0)) / 2, sum = 0;
    for (int image = 0; image < 125; image++) {
        int3 shift = {{image % 5 - 2, image / 5 % 5 - 2, image / 25 - 2}};
        vec3 atom = vec(1 + 9 * shift.at[0], 2 + 10 * shift.at[1], 3 + 11 * shift.at[2]);
        double apart = vec_distance(atom, at), sixth = pow(sigma / apart, 6);
        if (apart < 12) sum += 4 * epsilon * sixth * (sixth - 1);
    }
    return sum;
}

Test(export, energies_are_those_of_a_plain_sum_and_bound_the_regions) {
    vs_result *result = methane_among_oxygen(VS_KEEP_GRIDS);
    grid energy = grid_of(result, VS_GRID_ENERGY, 0), regions = grid_of(result, VS_GRID_REGIONS, 0);
    static const vec3 places[] = {{{4, 2, 3}}, {{1, 5.75, 3}}, {{3, 4, 0.25}}, {{8, 9.5, 2}}};
    for (size_t i = 0; i < VS_COUNT(places); i++) {
        vec3 at = places[i];
        EXPECT_NEAR(value_near(&energy, (double[]){at.x / 9, at.y / 10, at.z / 11}),
                    plain_energy(at), ENERGY_ERROR);
    }
    double threshold = vs_result_summary(result)->energy->threshold;
    size_t wrong = 0;
    for (size_t i = 0; i < energy.count; i++)
        wrong += !isfinite(energy.values[i]) ||
                 (fabs(energy.values[i] - threshold) > ENERGY_ERROR &&
                  (energy.values[i] < threshold) != (regions.values[i] == 1));
    cr_expect_eq(wrong, 0);
    free(energy.values);
    free(regions.values);
    vs_result_free(result);

    result = methane_among_oxygen(0);
    vs_grid_options options = VS_GRID_OPTIONS_INIT;
    options.kind = VS_GRID_ENERGY;
    MUST_FAIL(vs_result_grid_shape(result, &options, energy.shape, &err), VS_ERR_ARGUMENT,
              "VS_KEEP_GRIDS");
    vs_result_free(result);
}

/* The trilinear interpolation of asinh(E / 30 kJ/mol) between points 0.25 Å apart, or NAN beside an
 * atom's core, where the analysis's energies level off. */
static double interpolated_energy(vec3 at, double ceiling) {
    double sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        vec3 point;
        double weight = 1;
        for (int k = 0; k < 3; k++) {
            point.at[k] = (floor(4 * at.at[k]) + (corner >> k & 1)) / 4;
            weight *= 1 - 4 * fabs(at.at[k] - point.at[k]);
        }
        double energy = plain_energy(point);
        sum += energy < ceiling ? weight * asinh(energy / 30) : NAN;
    }
    return sum;
}

Test(export, a_pages_coarser_grid_follows_the_energy) {
    vs_result *result = methane_among_oxygen(VS_KEEP_GRIDS);
    vs_sampler sampler = {.engine = engine, .result = result, .progress.total = 2};
    vs_sampling coarse = {VS_GRID_ENERGY, {17, 17, 17}, .axis = 2};
    static float energies[17 * 17 * 17], labels[VS_COUNT(energies)];
    MUST(vs_sampler_open(&sampler, 0, &err));
    MUST(vs_sample_grid(&sampler, &coarse, energies, &err));
    coarse.kind = VS_GRID_REGIONS;
    MUST(vs_sample_grid(&sampler, &coarse, labels, &err));
    vs_sampler_close(&sampler);
    const vs_energetics *energetics = vs_result_summary(result)->energy;
    double threshold = asinh(energetics->threshold / 30), error = ENERGY_ERROR / 30;
    size_t wrong = 0, compared = 0;
    for (int i = 0; i < (int)VS_COUNT(energies); i++) {
        int3 steps = {{i / 17 / 17, i / 17 % 17, i % 17}};
        vec3 at = vec(steps.at[0] * 9 / 17.0, steps.at[1] * 10 / 17.0, steps.at[2] * 11 / 17.0);
        double wanted = interpolated_energy(at, energetics->ceiling);
        if (isnan(wanted)) {
            wrong += labels[i] != 0 && plain_energy(at) > energetics->ceiling;
            continue;
        }
        compared++;
        wrong += !(fabs(asinhf(energies[i] / 30) - wanted) <= error);
        if (fabs(wanted - threshold) > error) wrong += labels[i] != (float)(wanted < threshold);
    }
    /* A core of 3 Å in radius is under an eighth of the cell. */
    cr_expect_gt(compared, VS_COUNT(energies) * 7 / 8);
    cr_expect_eq(wrong, 0, "%zu points", wrong);
    vs_result_free(result);
}

Test(export, with_a_force_field_the_commands_grid_is_the_energy) {
    outcome run =
        shell("voidscope analyze structures/EDI.cif --device host --cost energy --grid %s",
              scratch_path("e.cube"));
    cr_assert_eq(run.exit_code, 0, "%s", run.err);
    cr_expect(strstr(contents_of(scratch_path("e.cube")), "voidscope energy in kJ/mol of EDI\n"));
}

static int cancel(double share, void *user) {
    (void)user;
    return share > 0;
}

Test(export, refusals_leave_the_old_file) {
    vs_result *result = analyse_bundled("LTA", with_probe(1.825));
    const char *path = scratch_file("old.cube", "old");
    vs_grid_options options = VS_GRID_OPTIONS_INIT;
    MUST_FAIL(vs_result_fill_grid(engine, result, NULL, (float[8]){0}, 8, &err), VS_ERR_ARGUMENT,
              "60 × 60 × 60");
    options.kind = VS_GRID_ENERGY;
    MUST_FAIL(vs_result_write_grid(engine, result, &options, path, &err), VS_ERR_ARGUMENT,
              "no energies");
    options.kind = VS_GRID_REGIONS;
    options.spacing = NAN;
    MUST_FAIL(vs_result_write_grid(engine, result, &options, path, &err), VS_ERR_ARGUMENT,
              "spacing");
    options.spacing = 0;
    options.progress = cancel;
    MUST_FAIL(vs_result_write_grid(engine, result, &options, path, &err), VS_ERR_CANCELLED, "");
    cr_expect_str_eq(shell("cd %s && ls -A -I .out -I .err && cat old.cube", scratch_path("")).out,
                     "old.cube\nold");
    options.format = "cube";
    MUST_FAIL(vs_result_write_grid(engine, result, &options, "structures/LTA.cif", &err),
              VS_ERR_OUTPUT, "is an input");
    vs_result_free(result);
}

Test(export, the_command_checks_its_outputs_before_any_work) {
    static const struct {
        const char *options;
        int exit_code;
        const char *words;
    } cases[] = {
        {"--grid g.png", 2, ".cube"},
        {"--grid g.cube --spacing 0.002", 2, "wider spacing"},
        {"--regions none/g.vtk", 1, "cannot write"},
        {"--grid g.cube --regions ./g.cube", 2, "--grid and --regions name the same file"},
        {"--grid g.cube --regions link.cube", 2, "same file"},
        {"--grid radii.map --radii radii.map", 1, "is an input"},
    };
    scratch_file("radii.map", "O 1.35\nSi 1.35\n");
    shell("cp structures/LTA.cif %s && ln -s g.cube %s", scratch_path(""),
          scratch_path("link.cube"));
    for (size_t i = 0; i < VS_COUNT(cases); i++) {
        outcome run = shell("cd %s && voidscope analyze LTA.cif --device host --block b %s",
                            scratch_path(""), cases[i].options);
        cr_expect(run.exit_code == cases[i].exit_code && strstr(run.err, cases[i].words), "%s: %s",
                  cases[i].options, run.err);
        cr_expect_null(contents_of(scratch_path("b")));
    }
}

static void read_back_with(const char *reader) {
    outcome run =
        shell("\"${PYTHON:-python3}\" tests/output/read_grids.py %s %s", reader, scratch_path(""));
    if (run.exit_code == 77 || run.exit_code == 127)
        cr_skip_test("python3, or $PYTHON, lacks numpy or %s", reader);
    cr_assert_eq(run.exit_code, 0, "%s", run.err);
}

Test(export, ase_reads_a_cube) { read_back_with("ase"); }
Test(export, gemmi_reads_a_map) { read_back_with("gemmi"); }
Test(export, vtk_reads_its_own_format) { read_back_with("vtk"); }

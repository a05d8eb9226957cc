/* `voidscope network`. The layouts, and the figures called Zeo++'s, are from Zeo++ 0.4.7. Bounds
 * against those figures are its errors as docs/zeopp.md gives them. Closed forms are held to the
 * last digit that is printed. */
#include <ctype.h>
#include <math.h>

#include "base/list.h"
#include "support/support.h"

#define EVERY_FLAG                                                                                 \
    "-ha DEF -r -stripatomnames -allowAdjustCoordsAndCell -res -chan 1.86 -sa 1.86 1.86 2000 "     \
    "-vol 1.86 1.86 50000 -volpo 1.86 1.86 50000 -psd 1.86 1.86 50000 -block 1.86 100 -cssr -v1 "  \
    "-xyz -cif out.cif"

/* One atom in a cube of 10 Å, whose every figure has a closed form. */
#define ARGON "argon\nUnit_cell: 10 10 10 90 90 90\nAr 0 0 0\n"

static const char *file(const char *name) { return contents_of(scratch_path(name)); }

static void copy_in(const char *name) {
    scratch_file(name, contents_of(text("structures/%s", name)));
}

static outcome network(const char *arguments) {
    return shell("cd '%s' && voidscope network %s", scratch_path(""), arguments);
}

static void succeed(const char *arguments) {
    outcome run = network(arguments);
    cr_assert(run.exit_code == 0 && !*run.out, "%s: %s", arguments, run.err);
}

static void expect_refusal(const char *arguments, int exit_code, const char *words) {
    outcome run = network(arguments);
    cr_expect(run.exit_code == exit_code && strstr(run.err, words), "%s: %d, %s", arguments,
              run.exit_code, run.err);
}

/* The first match, as the wrappers take it. */
static double value(const char *name, const char *key) {
    const char *at = strstr(file(name), key);
    cr_assert(at, "%s has no %s", name, key);
    return strtod(at + strlen(key), NULL);
}

/* Holds the start of a file against a sample in which each # is a plain decimal. */
static const char *expect_start(const char *name, const char *sample, double *numbers) {
    const char *at = file(name);
    cr_assert(at, "there is no %s", name);
    for (; *sample; sample++) {
        size_t length = *sample == '#' ? strspn(at, "0123456789.") : *at == *sample;
        cr_assert(length, "%s has '%.40s' for '%.40s'", name, at, sample);
        if (*sample == '#' && numbers) *numbers++ = strtod(at, NULL);
        at += length;
    }
    return at;
}

static void expect_layout(const char *name, const char *sample, double *numbers) {
    cr_expect_str_empty(expect_start(name, sample, numbers));
}

#define LTA_VOLUME 1693.24  /* 11.919³ Å³ */
#define LTA_DENSITY 1.41417 /* of 24 SiO2 in that cell */

/* Three standard deviations of a share of the cell that Zeo++ finds with 50 000 samples. */
static double share_error(double share) { return 3 * sqrt(share * (1 - share) / 50000); }

/* The same for an area, with 2000 samples on each sphere of at most 2.10 + 1.86 Å. */
static double area_error(double area) { return 3 * sqrt(area * 4 * M_PI * 3.96 * 3.96 / 2000); }

/* An amount, then per volume, then per gram. A ratio of three numbers of six digits is good to
 * three roundings. */
static void expect_units(const double n[3], double scale) {
    EXPECT_NEAR(n[1] * LTA_VOLUME / (scale * n[0]), 1, 1.5e-5);
    EXPECT_NEAR(n[2] * LTA_DENSITY / n[1], 1, 1.5e-5);
}

Test(network, chained_flags_write_zeopps_files_and_figures) {
    copy_in("LTA.cif");
    succeed(EVERY_FLAG " LTA.cif");
    double n[16];
    /* From the CIF's coordinates: the spheres at the centres of the large cage and of its 8-ring,
     * which touch the nearest atom. The manual gives 10⁻⁵ Å, and six digits add 5 × 10⁻⁵. */
    const double diameters[] = {10.26579, 3.81365, 10.26579};
    expect_layout("LTA.res", "     LTA.res    # #  #\n", n);
    expect_layout("LTA.chan",
                  "LTA.chan   1 channels identified of dimensionality 3 \n"
                  "Channel  0  #  #  #\n"
                  "LTA.chan summary(Max_of_columns_above)   # #  #  "
                  "probe_rad: 1.86  probe_diam: 3.72\n",
                  n + 3);
    for (int i = 0; i < 9; i++) EXPECT_NEAR(n[i], diameters[i % 3], 6e-5);
    expect_layout("LTA.sa",
                  "@ LTA.sa Unitcell_volume: 1693.24   Density: 1.41417   ASA_A^2: # ASA_m^2/cm^3: "
                  "# ASA_m^2/g: # NASA_A^2: # NASA_m^2/cm^3: # NASA_m^2/g: #\n"
                  "Number_of_channels: 1 Channel_surface_area_A^2: #  \n"
                  "Number_of_pockets: 1 Pocket_surface_area_A^2: #  \n",
                  n);
    const double zeopps_areas[] = {175.337, 13.2664};
    for (size_t i = 0; i < 2; i++) {
        EXPECT_NEAR(n[3 * i], zeopps_areas[i], area_error(zeopps_areas[i]));
        expect_units(n + 3 * i, 1e4);
        cr_expect_eq(n[6 + i], n[3 * i]);
    }
    expect_layout("LTA.vol",
                  "@ LTA.vol Unitcell_volume: 1693.24   Density: 1.41417   AV_A^3: # "
                  "AV_Volume_fraction: # AV_cm^3/g: # NAV_A^3: # NAV_Volume_fraction: # "
                  "NAV_cm^3/g: #\nNumber_of_channels: 1 Channel_volume_A^3: #  \n"
                  "Number_of_pockets: 1 Pocket_volume_A^3: #  \n",
                  n);
    const double zeopps_shares[] = {0.10632, 0.00264, 0.4092, 0.0599, 0.061, 0.4699};
    for (size_t i = 0; i < 2; i++) {
        EXPECT_NEAR(n[3 * i + 1], zeopps_shares[i], share_error(zeopps_shares[i]));
        expect_units(n + 3 * i, 1);
        cr_expect_eq(n[6 + i], n[3 * i]);
    }
    expect_layout(
        "LTA.volpo",
        "@ LTA.volpo Unitcell_volume: 1693.24   Density: 1.41417   POAV_A^3: # "
        "POAV_Volume_fraction: # POAV_cm^3/g: # PONAV_A^3: # PONAV_Volume_fraction: # "
        "PONAV_cm^3/g: #\nPROBE_OCCUPIABLE_VOL_CALC: filename| density(g/cm3)| probe rad| "
        "N points| probe ctr A fract| probe ctr NA fract| A fract| NA fract| narrow fract "
        "|ovlp fract.\n"
        "PROBE_OCCUPIABLE___RESULT: LTA.volpo\t1.41417\t1.86\t50000\t#\t#\t#\t#\t#\t#\n",
        n);
    for (size_t i = 0; i < VS_COUNT(zeopps_shares); i++) {
        /* Zeo++ counts up to 3.1 % of the cell as narrow that the probe can occupy. */
        double half_bias = (const double[]){0, 0, 0.0155, 0.0155, -0.0155, 0}[i];
        EXPECT_NEAR(n[6 + i], zeopps_shares[i] + half_bias,
                    fmax(fabs(half_bias), share_error(zeopps_shares[i])));
    }
    EXPECT_NEAR(n[8] + n[9] + n[10] + n[11], 1, 2e-6); /* four roundings */
    cr_expect(n[1] == n[8] && n[4] == n[9]);

    shell("voidscope analyze structures/LTA.cif --probe 1.86 --block %s", scratch_path("a.block"));
    expect_layout("LTA.block", "1\n# # # #\n", NULL);
    cr_expect_str_eq(file("LTA.block"), file("a.block"));
}

Test(network, the_histogram_adds_up) {
    copy_in("MFI.cif");
    succeed("-psd 1.2 1.2 5e4 -vol 1.2 1.2 1 MFI.cif");
    double head[2], shares[1001] = {0}, slopes[1000], counts[1000], total = 0;
    char *at = (char *)expect_start(
        "MFI.psd_histo",
        "Pore size distribution histogram\nBin size (A): 0.1\nNumber of bins: 1000\nFrom: 0\n"
        "To: 100\nTotal samples: 50000\nAccessible samples: #\n"
        "Fraction of sample points in node spheres: #\n"
        "Fraction of sample points outside node spheres: 0\n\n"
        "Bin Count Cumulative_dist Derivative_dist\n",
        head);
    cr_expect_eq(head[1], value("MFI.vol", "AV_Volume_fraction:"));
    for (int i = 0; i < 1000; i++) {
        EXPECT_NEAR(strtod(at, &at), 0.1 * i, 1e-9);
        total += counts[i] = strtod(at, &at);
        shares[i] = strtod(at, &at);
        slopes[i] = strtod(at, &at);
    }
    cr_expect_str_eq(at, "\n");
    cr_expect(total == head[0] && total == round(50000 * head[1]));
    /* The sizes run from the probe's 2.4 Å to MFI's largest sphere, for which Zeo++ gives 5.94
     * Å. */
    cr_expect(shares[24] == 1 && shares[59] > 0 && shares[60] == 0);
    for (int i = 1; i < 1000; i++) {
        /* A count is a difference of two rounded numbers, and shares and slopes have six digits. */
        EXPECT_NEAR(counts[i], total * (shares[i] - shares[i + 1]), 1 + 1e-6 * total);
        EXPECT_NEAR(slopes[i], (shares[i - 1] - shares[i + 1]) / 0.2, 1e-5);
    }
}

/* Returns the number of rays, and sets the share of them that is shorter than each Å. */
static double read_rays(const char *name, double shorter[100]) {
    char *at = (char *)expect_start(
        name, "Ray Histogram - Bin Size = 0.1 Number of Bins: 1000From: 0 To: 100\n", NULL);
    double total = 0;
    for (int i = 0; i < 1000; i++) {
        if (i % 10 == 0) shorter[i / 10] = total;
        cr_assert(isdigit(*at));
        total += (double)strtol(at, &at, 10);
        cr_assert_eq(*at++, '\n');
    }
    cr_expect_str_empty(at);
    for (int i = 0; total > 0 && i < 100; i++) shorter[i] /= total;
    return total;
}

Test(network, rays_have_zeopps_layout_and_lengths) {
    copy_in("LTA.cif");
    succeed("-ray_atom 1.86 1.86 50000 -ray_atom 1.86 1.86 50000 again -ray_atom 2.3 1.2 5000 shut "
            "-vol 1.86 1.86 1 LTA.cif");
    double shorter[100], rays = read_rays("LTA.ray_atom", shorter);
    double share = value("LTA.vol", "AV_Volume_fraction:");
    EXPECT_NEAR(rays / 50000, share, share_error(share));
    cr_expect_eq(shorter[3], 0); /* each passes through the middle of a sphere 3.72 Å across */
    /* Two samples of one distribution differ by more once in a thousand (Smirnov's test). */
    const double zeopps[][2] = {{8, 0.0152},  {10, 0.2953}, {12, 0.6761},
                                {15, 0.6831}, {20, 0.7965}, {40, 0.9882}},
                 bound = 1.95 * sqrt(1 / rays + 1 / 5326.0);
    for (size_t i = 0; i < VS_COUNT(zeopps); i++)
        EXPECT_NEAR(shorter[(int)zeopps[i][0]], zeopps[i][1], bound);
    cr_expect_str_eq(file("again"), file("LTA.ray_atom"));
    cr_expect_eq(read_rays("shut", shorter), 0);
}

Test(network, each_node_is_true_or_false) {
    scratch_file("x.cuc", ARGON);
    /* The one node is 6.78 Å from the atom's surface, and the window 5.19 Å. */
    succeed("-axs 5.1 -axs 5.3 pocket -axs 7 closed x.cuc");
    cr_expect_str_eq(file("x.axs"), "true\n");
    cr_expect_str_eq(file("pocket"), "false\n");
    cr_expect_str_eq(file("closed"), "false\n");
    copy_in("LTA.cif");
    succeed("-axs 1.86 LTA.cif");
    expect_start("LTA.axs", "true\nfalse\n", NULL); /* the large cage, then the sodalite cage */
}

Test(network, each_axis_has_its_diameters) {
    copy_in("MFI.cif");
    succeed("-ha -resex MFI.cif");
    double n[9];
    const double zeopps[] = {5.94159, 4.29903, 5.93816, 4.29903, 3.96717,
                             3.96909, 5.93816, 5.93783, 5.93816};
    expect_layout("MFI.res", "     MFI.res    # #  #  #  #  #  #  #  #  \n", n);
    /* With -ha, Zeo++'s diameters are from 0.03 Å too small to 0.05 Å too large. */
    for (size_t i = 0; i < VS_COUNT(zeopps); i++) EXPECT_NEAR(zeopps[i] - n[i], 0.01, 0.04);
}

Test(network, a_probe_that_fits_nowhere_gives_zeros) {
    copy_in("EDI.cif");
    succeed("-chan 4 -sa 4 4 1 -psd 4 4 10 -block 4 1 EDI.cif");
    expect_layout("EDI.chan",
                  "EDI.chan   0 channels identified of dimensionality \nEDI.chan "
                  "summary(Max_of_columns_above)   0 0  0  probe_rad: 4  probe_diam: 8\n",
                  NULL);
    cr_expect(strstr(file("EDI.sa"),
                     "NASA_m^2/g: 0\nNumber_of_channels: 0 Channel_surface_area_A^2:"
                     " \nNumber_of_pockets: 0 Pocket_surface_area_A^2: \n"));
    cr_expect(strstr(file("EDI.psd_histo"), "dist\n0 0 0 0\n0.1 0 0 0\n"));
    cr_expect_str_eq(file("EDI.block"), "0\n");
}

Test(network, radii_and_masses_apply_wherever_they_stand) {
    scratch_file("x.cuc", ARGON);
    scratch_file("x.rad", "Ar 2\n");
    scratch_file("x.mass", "\xef\xbb\xbf# heavy\r\nar\t602.214076\r\n");
    succeed("-sa 1 1 1 -r x.rad -vol 1 1 1 -vol 0 0 1 point.vol -mass x.mass x.cuc");
    cr_expect_eq(value("x.sa", "Density:"), 1);
    EXPECT_NEAR(value("x.sa", "ASA_m^2/g:"), 10 * 36 * M_PI, 0.005);
    EXPECT_NEAR(value("x.vol", "AV_cm^3/g:"), 1 - 0.036 * M_PI, 5e-7);
    EXPECT_NEAR(value("point.vol", "AV_A^3:"), 1000 - 32 * M_PI / 3, 5e-4);
    succeed("-r x.rad -res -nor x.cuc");
    expect_layout("x.res", "       x.res    17.32051 14.14214  17.32051\n", NULL);
    succeed("-nor -res -r x.cuc");
    EXPECT_NEAR(value("x.res", "x.res"), sqrt(300) - 2 * 1.88, 5e-6);
    succeed("-r x.rad -nor -r -res x.cuc");
    EXPECT_NEAR(value("x.res", "x.res"), sqrt(300) - 2 * 2, 5e-6);

    scratch_file("other.rad", "O 1");
    scratch_file("none.mass", "Ar 0");
    expect_refusal("-r other.rad -res x.cuc", 1, "Ar has no radius");
    expect_refusal("-mass other.rad -res x.cuc", 1, "no mass for Ar");
    expect_refusal("-mass none.mass -res x.cuc", 1, "every mass is 0");
    expect_refusal("-mass absent -res x.cuc", 1, "absent: cannot read");
}

Test(network, point_atoms_leave_no_more_than_the_cell) {
    copy_in("DDR.cif");
    succeed("-nor -volpo 1.2 1.2 1 DDR.cif");
    double share = value("DDR.volpo", "POAV_Volume_fraction:");
    /* The probe passes between all the points, and the manual gives 0.05 % of the cell. */
    cr_expect(share > 0.9995 && share <= 1);
}

Test(network, no_number_has_an_exponent) {
    scratch_file("x.xyz", "2\nLattice=\"120 0 0 0 120 0 0 0 120\" "
                          "Properties=species:S:1:pos:R:3:charge:R:1\n"
                          "H 0.00001 0 0 0.00001\nH 60 60 60 -0.00001\n");
    succeed("-sa 0.00001 0.00001 1 -vol 0 0 1 -psd 0 0 1e7 -chan 0.00001 -cssr -v1 -cif -xyz y.xyz "
            "x.xyz");
    cr_expect(strstr(file("x.vol"), "Unitcell_volume: 1728000   Density: 0.00000193718 "));
    /* All pores are past the last bin. Two atoms of radius 1.09 Å take 63 of the 10⁷ samples. */
    cr_expect(strstr(file("x.psd_histo"), "\n99.9 9999937 1 0\n"));
    const char *const names[] = {"x.sa",   "x.vol", "x.psd_histo", "x.chan",
                                 "x.cssr", "x.v1",  "x.cif",       "y.xyz"};
    for (size_t i = 0; i < VS_COUNT(names); i++)
        for (const char *c = file(names[i]); *c; c++)
            if (isdigit(c[0]) && tolower(c[1]) == 'e') cr_assert_fail("%s: %.9s", names[i], c);
}

Test(network, the_larger_radius_decides_what_is_accessible) {
    copy_in("LTA.cif");
    succeed("-vol 1.2 1.2 1 same -vol 0 1.2 1 less -vol 1.86 1.2 1 more -vol 2.3 1.2 1 shut "
            "-psd 2.3 1.2 100 LTA.cif");
    const char *figures = strstr(file("same"), "Unitcell");
    cr_expect_str_eq(strstr(file("less"), "Unitcell"), figures);
    cr_expect_str_eq(strstr(file("more"), "Unitcell"), figures);
    cr_expect(value("shut", "AV_A^3:") == 0 && value("shut", "Number_of_pockets:") == 2);
    /* Two of these three volumes are rounded to 0.001 Å³, and the third more finely. */
    EXPECT_NEAR(value("shut", "NAV_A^3:"), value("same", "AV_A^3:") + value("same", "NAV_A^3:"),
                1e-3);
    cr_expect_eq(value("LTA.psd_histo", "Accessible samples:"), 0);
    expect_refusal("-res -vol 1.86 0.5 1 LTA.cif", 2, "a window 1.400 Å across");
    cr_expect_null(file("LTA.res"));
}

Test(network, structures_read_back) {
    copy_in("HEU.cif");
    succeed("-cssr -v1 -xyz -cif out.cif -resex a HEU.cif");
    const char *const copies[] = {"HEU.cssr", "HEU.v1", "out.cif"}, *wanted = file("a");
    for (size_t i = 0; i < VS_COUNT(copies); i++) {
        succeed(text("-resex a %s", copies[i]));
        cr_expect_str_eq(file("a"), wanted);
    }
    cr_expect(strstr(file("out.cif"), "_atom_site_fract_z\n0\t"));
    scratch_file("x.cuc", "\nUnit_cell: 10 10 10 90 90 120\nAr 0.5 0.5 0.25\n");
    succeed("-xyz -v1 -v1 any.gz x.cuc");
    cr_expect_str_eq(file("any.gz"), file("x.v1")); /* the flag decides, not the name */
    cr_expect_str_eq(file("x.xyz"), "1\n\nAr 2.500000 4.330127 2.500000\n");
}

Test(network, grids_hold_the_distance_in_angstrom) {
    scratch_file("x.cuc", "\nUnit_cell: 4.4 4.4 4.4 90 90 90\nAr 0.5 0.5 0.5\n");
    succeed("-gridG -gridGBohr bohr x.cuc");
    const char *const names[] = {"x.cube", "bohr"};
    for (int i = 0; i < 2; i++) {
        double step = value(names[i], "\n31 ");
        EXPECT_NEAR(step, 4.4 / 30 / (i ? 0.529 : 1), 5e-7);
        EXPECT_NEAR(value(names[i], "\n 1    1\n"), sqrt(3) * 2.2 - 1.88, 1e-6);
    }
}

Test(network, a_link_of_that_name_will_do_and_outputs_lie_beside_the_input) {
    outcome run = shell("gzip -c structures/EDI.cif > '%s' && cd '%s' && mkdir a.b && "
                        "mv x.y.cif.gz a.b && ln -s \"$(command -v voidscope)\" network && "
                        "./network -res a.b/x.y.cif.gz && ./network",
                        scratch_path("x.y.cif.gz"), scratch_path(""));
    cr_expect(run.exit_code == 0 && strstr(run.out, "-volpo CHANNEL_RADIUS"), "%s", run.err);
    expect_layout("a.b/x.y.res", " a.b/x.y.res    # #  #\n", NULL);
}

Test(network, no_input_is_replaced_and_a_refusal_writes_nothing) {
    copy_in("EDI.cif");
    scratch_file("x.rad", "O 1\nSi 1");
    scratch_file("x.mass", "O 1\nSi 1");
    shell("cd '%s' && ln -s EDI.cif soft && ln EDI.cif hard", scratch_path(""));
    const char *const onto_inputs[] = {"-cif",
                                       "-gridG ./EDI.cif",
                                       "-block 1 1 soft",
                                       "-sa 1 1 1 hard",
                                       "-v1 x.rad -r x.rad",
                                       "-r x.rad -nor -res x.rad",
                                       "-mass x.mass -xyz x.mass"};
    for (size_t i = 0; i < VS_COUNT(onto_inputs); i++)
        expect_refusal(text("-res %s EDI.cif", onto_inputs[i]), 1, "is an input");
    expect_refusal("-res -xyz absent/x EDI.cif", 1, "absent/x: cannot write");
    expect_refusal("-res -chan 25 EDI.cif", 2, "from 0 to 20");
    cr_expect_str_eq(file("EDI.cif"), contents_of("structures/EDI.cif"));
    cr_expect_str_eq(file("x.rad"), file("x.mass"));
    cr_expect_null(file("EDI.res"));
    expect_refusal("-res -resex EDI.cif", 0, "-resex writes over the output of an earlier -res");
}

Test(network, a_wrong_word_is_named) {
    const char *const wrong[][2] = {{"-res -zvis x.cif", "the flag -zvis"},
                                    {"-ray_node 1 1 100 x.cif", "the flag -ray_node"},
                                    {"-ray_atom 1 1 100000001 x.cif", "at most 100000000"},
                                    {"-axs x.cif", "-axs PROBE_RADIUS [OUTPUT]"},
                                    {"-RES x.cif", "the flag -RES"},
                                    {"-nt2", "the flag -nt2"},
                                    {"-res", "needs a structure file"},
                                    {"x.cif -res", "'x.cif' follows no flag"},
                                    {"-res a b x.cif", "-res is followed by 2 words"},
                                    {"-block x.cif", "-block PROBE_RADIUS SAMPLES [OUTPUT]"},
                                    {"-chan -1 x.cif", "no negative number"},
                                    {"-chan 1,2 x.cif", "PROBE_RADIUS of -chan must be"},
                                    {"-sa 1 1 out.sa x.cif", "not 'out.sa'"},
                                    {"-vol 1 1 0 x.cif", "a count above 0"},
                                    {"-ha out.res x.cif", "not 'out.res'"},
                                    {"-nor x.rad x.cif", "'x.rad' is a word too many"},
                                    {"-mass x.cif", "-mass needs a file"}};
    for (size_t i = 0; i < VS_COUNT(wrong); i++) expect_refusal(wrong[i][0], 2, wrong[i][1]);
    expect_refusal("-res x.cif", 1, "x.cif: cannot read");
}

Test(network, a_likely_slip_that_zeopp_accepts_draws_a_warning) {
    copy_in("EDI.cif");
    expect_refusal("-ha EDI.cif", 0, "no flag asks for an output");
    expect_refusal("-block 1.5 1.5 100 EDI.cif", 0, "100 is taken as the OUTPUT of `-block");
    cr_expect(file("100"));
}

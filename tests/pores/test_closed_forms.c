/* Cells whose answers follow from solid geometry. Bounds are the manual's (see support/crystals.h),
 * plus the reference's error where that is a quadrature or a sample. */
#include "support/crystals.h"

static double ball_volume(double r) { return 4 * M_PI / 3 * r * r * r; }
static double cap_volume(double r, double depth) { return M_PI * depth * depth * (r - depth / 3); }

static crystal simple_cubic(double edge, double radius) {
    crystal c = box_crystal(edge, edge, edge, radius);
    add_atom(&c, 0, 0, 0, 0);
    return c;
}

Test(closed_forms, one_sphere) {
    crystal c = simple_cubic(10, 1.5);
    for (int i = 0; i < 3; i++) {
        vs_options options = with_probe(i * 1.2);
        options.measures |= VS_MEASURE_OCCUPIABLE;
        vs_result *result = analyse(&c, options);
        const vs_summary *s = vs_result_summary(result);
        double grown = 1.5 + options.probe_radius;
        cr_expect(s->channel_count == 1 && s->pocket_count == 0 && s->warning_count == 0);
        cr_expect_eq(vs_result_channel(result, 0)->dimensionality, 3);
        EXPECT_NEAR(s->included, 10 * sqrt(3) - 3, DIAMETER_ERROR);
        EXPECT_NEAR(s->free, 10 * sqrt(2) - 3, DIAMETER_ERROR);
        EXPECT_NEAR(s->included_along_free, s->included, DIAMETER_ERROR);
        for (int k = 0; k < 3; k++) EXPECT_NEAR(s->free_along[k], s->free, DIAMETER_ERROR);
        EXPECT_NEAR(s->surface.accessible, 4 * M_PI * grown * grown, ROUNDING_ERROR);
        EXPECT_NEAR(s->volume.accessible, 1000 - ball_volume(grown), ROUNDING_ERROR);
        EXPECT_NEAR(s->occupiable.accessible, 1000 - ball_volume(1.5), 1000 * OCCUPIABLE_ERROR);
        vs_result_free(result);
    }
}

Test(closed_forms, two_overlapping_spheres) {
    crystal c = box_crystal(12, 13, 14, 2);
    c.radii[1] = 1.2;
    add_atom(&c, 0, 0.98, 0.5, 0.02);
    add_atom(&c, 1, 0.98 + 1.0 / 12, 0.5 + 2.0 / 13, 0.02 - 2.0 / 14);
    vs_result *result = analyse(&c, with_probe(1));
    double a = 3, b = 2.2, apart = 3, height = (apart * apart + a * a - b * b) / (2 * apart);
    double depth_a = a - height, depth_b = b - (apart - height);
    EXPECT_NEAR(vs_result_summary(result)->surface.accessible,
                2 * M_PI * (a * (2 * a - depth_a) + b * (2 * b - depth_b)), ROUNDING_ERROR);
    EXPECT_NEAR(vs_result_summary(result)->volume.accessible,
                12 * 13 * 14 - cap_volume(a, 2 * a - depth_a) - cap_volume(b, 2 * b - depth_b),
                ROUNDING_ERROR);
    vs_result_free(result);
}

/* The body rolls round the waist, and leaves a solid of revolution with a toroidal neck. */
Test(closed_forms, occupiable_volume_around_two_spheres) {
    double r = 2, probe = 1.5, half = 2, ring = sqrt((r + probe) * (r + probe) - half * half);
    crystal c = box_crystal(12, 8, 8, r);
    add_atom(&c, 0, 0.5 - half / 12, 0.5, 0.5);
    add_atom(&c, 0, 0.5 + half / 12, 0.5, 0.5);
    vs_options options = with_probe(probe);
    options.measures = VS_MEASURE_OCCUPIABLE;
    vs_result *result = analyse(&c, options);
    double x = half * probe / (r + probe);
    double segment = x * sqrt(probe * probe - x * x) + probe * probe * asin(x / probe);
    double neck = M_PI * ((ring * ring + probe * probe) * x - x * x * x / 3 - ring * segment);
    double excluded = 2 * (neck + cap_volume(r, r + half - x));
    cr_assert(excluded - 2 * ball_volume(r) > 2);
    EXPECT_NEAR(vs_result_summary(result)->occupiable.accessible, 12 * 8 * 8 - excluded,
                12 * 8 * 8 * OCCUPIABLE_ERROR);
    vs_result_free(result);
}

Test(closed_forms, simple_cubic_channel) {
    crystal c = simple_cubic(4, 1.5);
    vs_result *result = analyse(&c, with_probe(1.1));
    const vs_summary *s = vs_result_summary(result);
    cr_expect(s->channel_count == 1 && s->pocket_count == 0);
    EXPECT_NEAR(s->surface.accessible, 2 * M_PI * 2.6 * (2 * 2.6 - 6 * 0.6), ROUNDING_ERROR);
    EXPECT_NEAR(s->volume.accessible, 64 - ball_volume(2.6) + 6 * cap_volume(2.6, 0.6),
                ROUNDING_ERROR);
    vs_result_free(result);
}

/* What a ball leaves of the corners of a cube of edge 2 about it, once it covers the edges'
 * middles. */
static double corners_area(double r) {
    double q = sqrt(r * r - 2);
    /* Gauss-Bonnet, on eight triangles whose sides are arcs of small circles. */
    double angle = acos(1 / (r * r - 1)), side = M_PI / 2 - 2 * atan(q);
    return 8 * r * r * (3 * angle - M_PI + 3 * side / r);
}

Test(closed_forms, simple_cubic_pocket) {
    crystal c = simple_cubic(4, 1.5);
    vs_result *result = analyse(&c, with_probe(1.5));
    const vs_summary *s = vs_result_summary(result);
    cr_assert(s->channel_count == 0 && s->pocket_count == 1 && s->sphere_count == 1);
    const vs_region *pocket = vs_result_pocket(result, 0);
    for (int k = 0; k < 3; k++) EXPECT_NEAR(pocket->centre[k], 0.5, 1e-6);
    EXPECT_NEAR(pocket->included, 4 * sqrt(3) - 3, DIAMETER_ERROR);
    EXPECT_NEAR(pocket->escape_diameter, 4 * sqrt(2) - 3, DIAMETER_ERROR);
    EXPECT_NEAR(pocket->surface, 4 * corners_area(1.5), ROUNDING_ERROR);
    double volume = 0, step = (sqrt(3) - 1.5) / 1000;
    for (int i = 0; i < 1000; i++) volume += 8 * corners_area(1.5 + (i + 0.5) * step) * step;
    /* The midpoint rule errs by step² / 24 times the change in slope, which is under 400 Å³. */
    EXPECT_NEAR(pocket->volume, volume, ROUNDING_ERROR + 400 * step * step / 24);
    cr_expect(
        warns(result, "no channel, so everything is blocked: the largest free sphere is 2.657"));
    vs_result_free(result);
}

/* A probe a hair smaller than its pocket covers one ball. */
Test(closed_forms, a_tight_pocket_keeps_a_volume) {
    crystal c = simple_cubic(4, 1.5);
    vs_options options = with_probe(2 * sqrt(3) - 1.5 - 1e-4);
    options.measures = VS_MEASURE_ALL;
    vs_result *result = analyse(&c, options);
    const vs_summary *s = vs_result_summary(result);
    cr_assert(s->pocket_count == 1 && s->sphere_count == 1 && s->psd_count == 0);
    /* An octahedron whose faces are 1e-4 from its centre. Rounding is not small beside so tiny a
     * volume, so this asks only for its first two digits. */
    EXPECT_NEAR(s->volume.inaccessible, 4 * sqrt(3) * 1e-12, 1e-13);
    EXPECT_NEAR(s->occupiable.inaccessible, ball_volume(options.probe_radius),
                64 * OCCUPIABLE_ERROR);
    cr_expect_eq(s->occupiable.accessible, 0);
    vs_result_free(result);
}

Test(closed_forms, a_probe_that_just_touches_does_not_pass) {
    crystal c = box_crystal(6, 8, 3, 2);
    add_atom(&c, 0, 0, 0, 0);
    for (int i = 0; i < 2; i++) {
        vs_result *result = analyse(&c, with_probe(i ? 3 : 2.9999));
        cr_expect_eq(vs_result_summary(result)->channel_count, !i);
        cr_expect_eq(vs_result_summary(result)->pocket_count, i);
        vs_result_free(result);
    }
}

Test(closed_forms, a_probe_that_fits_nowhere) {
    crystal c = simple_cubic(4, 1.5);
    vs_options options = with_probe(20);
    options.measures = VS_MEASURE_ALL;
    vs_result *result = analyse(&c, options);
    const vs_summary *s = vs_result_summary(result);
    cr_expect(s->channel_count + s->pocket_count + s->sphere_count + s->open_points == 0);
    cr_expect(s->volume.accessible == 0 && s->surface.inaccessible == 0 &&
              s->occupiable.inaccessible == 0);
    EXPECT_NEAR(s->included, 4 * sqrt(3) - 3, DIAMETER_ERROR);
    cr_expect(warns(result, "fits nowhere: the largest included sphere is 3.928"));
    vs_result_free(result);
}

Test(closed_forms, nothing_percolates_even_for_a_point) {
    crystal c = simple_cubic(2, 1.5);
    vs_result *result = analyse(&c, with_probe(0));
    const vs_summary *s = vs_result_summary(result);
    cr_assert_eq(s->pocket_count, 1);
    cr_expect(s->free == 0 && s->included_along_free == 0 && s->free_along[0] == 0);
    cr_expect_eq(vs_result_pocket(result, 0)->escape_diameter, 0);
    EXPECT_NEAR(s->surface.inaccessible, corners_area(1.5), ROUNDING_ERROR);
    vs_result_free(result);
}

/* The volume between sheets, from the height of the surface over a square. */
Test(closed_forms, a_slab_with_vacuum) {
    for (int i = 0; i < 2; i++) {
        double length = i ? 3000 : 20;
        crystal c = box_crystal(2, 2, length, 1.2);
        add_atom(&c, 0, 0.3, 0.1, 0.9);
        vs_result *result = analyse(&c, with_probe(1));
        const vs_summary *s = vs_result_summary(result);
        cr_assert(s->channel_count == 1 && s->pocket_count == 0);
        cr_expect_eq(vs_result_channel(result, 0)->dimensionality, 2);
        cr_expect_eq(!vs_result_channel(result, 0)->window, length > 200);
        EXPECT_NEAR(s->included, sqrt(length * length + 8) - 2.4, DIAMETER_ERROR);
        EXPECT_NEAR(s->free, sqrt(length * length + 4) - 2.4, DIAMETER_ERROR);
        EXPECT_NEAR(s->free_along[2], 2 * sqrt(2) - 2.4, DIAMETER_ERROR);
        double thickness = 0;
        for (int x = 0; x < 200; x++)
            for (int y = 0; y < 200; y++)
                thickness +=
                    2 * sqrt(2.2 * 2.2 - (pow(x + 0.5, 2) + pow(y + 0.5, 2)) / 40000) / 40000;
        /* The midpoint rule errs by 1e-5 Å³: 4 Å² × 2 axes × 0.005² / 24 × a slope of 1.2. */
        EXPECT_NEAR(s->volume.accessible, 4 * (length - thickness), ROUNDING_ERROR + 1e-5);
        vs_result_free(result);
    }
}

Test(closed_forms, two_interwoven_channels_share_the_volume) {
    /* Atoms on Schwarz's P surface part space into two equal labyrinths. */
    crystal c = box_crystal(10, 10, 10, 1);
    for (int i = 0; i < 12 * 12 * 12; i++) {
        int x = i % 12, y = i / 12 % 12, z = i / 144;
        if (fabs(cos(x * M_PI / 6) + cos(y * M_PI / 6) + cos(z * M_PI / 6)) < 0.3)
            add_atom(&c, 0, x / 12.0, y / 12.0, z / 12.0);
    }
    vs_result *result = analyse(&c, with_probe(0.4));
    cr_assert_eq(vs_result_summary(result)->channel_count, 2);
    for (size_t i = 0; i < 2; i++) {
        const vs_region *channel = vs_result_channel(result, i);
        cr_expect_eq(channel->dimensionality, 3);
        /* Three binomial deviations, for those of the manual's 2²⁰ samples that are open. */
        double volume = vs_result_summary(result)->volume.accessible;
        EXPECT_NEAR(channel->volume / volume, 0.5, 3 * 0.5 / sqrt(0x1p20 * volume / 1000));
        EXPECT_NEAR(channel->surface, vs_result_summary(result)->surface.accessible / 2,
                    (double)c.count / 5 * ROUNDING_ERROR);
    }
    vs_result_free(result);
}

/* In a simple cubic lattice, the largest ball that holds a point is centred on a line through the
 * cage's centre and a window. Positions here count from that centre. */
static double pore_radius_in_cubic(vec3 point, double half, double radius) {
    double best = 0;
    for (int k = 0; k < 3; k++) {
        double across = vec_square(point) - point.at[k] * point.at[k];
        if (across > pow(M_SQRT2 * half - radius, 2)) continue;
        double low = 0, high = point.at[k];
        for (int i = 0; i < 20; i++) {
            double t = (low + high) / 2, room = sqrt(2 * half * half + pow(half - t, 2)) - radius;
            *(pow(point.at[k] - t, 2) + across <= room * room ? &high : &low) = t;
        }
        best = fmax(best, sqrt(2 * half * half + pow(half - high, 2)) - radius);
    }
    return vec_length(point) <= sqrt(3) * half - radius ? sqrt(3) * half - radius : best;
}

Test(closed_forms, pore_sizes_of_a_simple_cubic_lattice) {
    crystal c = simple_cubic(6, 3);
    vs_options options = with_probe(0.8);
    options.measures = VS_MEASURE_PSD;
    vs_result *result = analyse(&c, options);
    const vs_summary *s = vs_result_summary(result);
    cr_assert_eq(s->psd_count, 45);
    double at_least[45] = {0};
    uint64_t seed = 1;
    while (at_least[0] < 40000) {
        vec3 point;
        for (int k = 0; k < 3; k++) point.at[k] = 3 * next_random(&seed);
        if (vec_distance(point, vec(3, 3, 3)) < 3.8) continue;
        double diameter = 2 * pore_radius_in_cubic(point, 3, 3);
        for (size_t i = 0; i < 45; i++) at_least[i] += diameter >= s->psd_diameter[i];
    }
    cr_assert(at_least[43] < 0.95 * at_least[0]);
    for (size_t i = 0; i < 45; i++) {
        EXPECT_NEAR(s->psd_diameter[i], 0.1 * (double)i, 1e-9);
        double share = at_least[i] / at_least[0], deviation = sqrt(share * (1 - share) / 40000);
        EXPECT_NEAR(s->psd_cumulative[i], share, PORE_SIZE_ERROR + 3 * deviation);
    }
    vs_result_free(result);
}

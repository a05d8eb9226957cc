/* A channel's limiting window, in walls whose hole has a known shape. */
#include "support/crystals.h"

#define EDGE 12.0
#define RADIUS 1.5

/* A wall across c with a ring of atoms about (½, ½), whose inner surfaces lie on an ellipse. */
static crystal wall_with_hole(int ring, double major, double minor, double turn) {
    crystal c = box_crystal(EDGE, EDGE, 9, RADIUS);
    for (int i = 0; i < ring; i++) {
        const double angle = 2 * M_PI * i / ring;
        vec3 outward = vec_unit(vec(cos(angle) / major, sin(angle) / minor, 0));
        vec3 at = vec_step(vec(major / 2 * cos(angle), minor / 2 * sin(angle), 0), outward, RADIUS);
        add_atom(&c, 0, 0.5 + (at.x * cos(turn) - at.y * sin(turn)) / EDGE,
                 0.5 + (at.x * sin(turn) + at.y * cos(turn)) / EDGE, 0.5);
    }
    for (int i = 0; i < 36; i++) {
        const int row = i / 6;
        vec3 at = vec((i % 6 + 0.5) / 6, (row + 0.5) / 6, 0.5);
        if (EDGE * hypot(at.x - 0.5, at.y - 0.5) > major / 2 + RADIUS + 1)
            add_atom(&c, 0, at.x, at.y, at.z);
    }
    /* Posts between the walls, so that the way along them is narrower than the hole. */
    for (int i = 0; i < 36; i++) {
        const int level = i / 12;
        const double along = (i % 6) / 6.0, height = (level + 1) / 4.0 + 0.5;
        add_atom(&c, 0, i % 12 < 6 ? along : 0, i % 12 < 6 ? 0 : along + 1 / 12.0, height);
    }
    return c;
}

static const vs_limiting_window *window_of(const vs_result *result) {
    cr_assert_eq(vs_result_summary(result)->channel_count, 1);
    return vs_result_channel(result, 0)->window;
}

Test(limiting_window, a_round_one_is_as_wide_as_the_free_sphere) {
    for (int ring = 6; ring <= 12; ring += 3) {
        crystal c = wall_with_hole(ring, 4, 4, 0.3);
        vs_result *result = analyse(&c, with_probe(1.5));
        const vs_limiting_window *window = window_of(result);
        EXPECT_NEAR(vs_result_summary(result)->free, 4, DIAMETER_ERROR);
        EXPECT_NEAR(window->major, 4, 1e-4);
        EXPECT_NEAR(window->minor, 4, 1e-4);
        EXPECT_NEAR(fabs(window->normal[2]), 1, 1e-6);
        for (int k = 0; k < 3; k++) EXPECT_NEAR(window->centre[k], 0.5, 1e-5);
        cr_assert_eq(window->atom_count, (size_t)ring);
        for (size_t i = 0; i < window->atom_count; i++) {
            const vs_window_atom *atom = &window->atoms[i];
            const size_t apart = (atom->index + ring - window->atoms[(i + 1) % ring].index) % ring;
            cr_expect(atom->index < (size_t)ring && (apart == 1 || apart == (size_t)ring - 1));
            EXPECT_NEAR(EDGE * hypot(atom->position[0] - 0.5, atom->position[1] - 0.5), 2 + RADIUS,
                        1e-4);
        }
        vs_result_free(result);
    }
}

/* A tenth of an Å is what a
 * ring's size is quoted to. */
Test(limiting_window, an_oval_one_has_its_axes_in_any_cell) {
    const crystal plain = wall_with_hole(12, 5, 4, 0.5);
    const crystal skewed =
        in_other_cell(&plain, (const int[3][3]){{1, 1, 0}, {0, 1, 1}, {0, 0, 1}});
    vs_result *result = analyse(&plain, with_probe(1.5)),
              *other = analyse(&skewed, with_probe(1.5));
    const vs_limiting_window *window = window_of(result);
    EXPECT_NEAR(window->major, 5, 0.1);
    EXPECT_NEAR(window->minor, 4, 0.1);
    EXPECT_NEAR(fabs(window->major_direction[0] * cos(0.5) + window->major_direction[1] * sin(0.5)),
                1, 1e-4);
    cr_expect_eq(window->atom_count, 12);
    EXPECT_NEAR(window_of(other)->major, window->major, 1e-3);
    EXPECT_NEAR(window_of(other)->minor, window->minor, 1e-3);
    vs_result_free(result);
    vs_result_free(other);
}

Test(limiting_window, fits_in_any_crystal) {
    size_t windows = 0;
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        double probe;
        crystal c = random_crystal(seed, &probe);
        vs_result *result = analyse(&c, with_probe(probe / 2));
        const vs_region *channel;
        for (size_t i = 0; (channel = vs_result_channel(result, i)); i++, windows++) {
            const vs_limiting_window *window = channel->window;
            cr_expect(window->minor > 0 && window->major >= window->minor && window->atom_count > 0,
                      "seed %d: %g × %g, %zu atoms", (int)seed, window->major, window->minor,
                      window->atom_count);
        }
        vs_result_free(result);
    }
    cr_expect_gt(windows, seed_count() / 2);
}

/* Finding a vertex in sight, among vertices that lie in a row and too far apart to see each other.
 */
#include "pores/recent_vertices.h"
#include "support/support.h"

#define APART 10.0 /* Å */

static bool sees(const vs_recent_vertices *recent, double x, double window, uint32_t *vertex) {
    return vs_find_vertex_in_sight(recent, &(vs_ball){vec(x, 1, 0), 2}, window, 1, vertex);
}

Test(recent_vertices, each_is_found_by_its_number_until_it_is_replaced) {
    vs_recent_vertices recent = {0};
    uint32_t found;
    cr_expect_not(sees(&recent, 0, -0.5, &found), "an empty slot is no vertex");
    for (uint32_t added = 0; added < 3 * VS_RECENT_VERTICES; added++) {
        cr_assert_eq(vs_add_recent_vertex(&recent, (vs_ball){vec(APART * added, 0, 0), 2}), added);
        for (uint32_t i = 0; i <= added; i++) {
            const bool is_recent = added - i < VS_RECENT_VERTICES;
            cr_assert_eq(sees(&recent, APART * i, 1.5, &found), is_recent);
            cr_assert(!is_recent || found == i, "%u for %u of %u", found, i, added + 1);
        }
    }
}

/* Between two balls of radius 2 that are 1 Å apart, atoms of radius 1 leave √8.75 − 1 = 1.958. */
Test(recent_vertices, the_latest_in_sight_counts_and_only_above_the_window) {
    vs_recent_vertices recent = {0};
    uint32_t found;
    for (int i = 0; i < VS_RECENT_VERTICES + 5; i++)
        vs_add_recent_vertex(&recent, (vs_ball){vec(0, 0, 0), 2});
    cr_expect(sees(&recent, 0, 1.95, &found) && found == VS_RECENT_VERTICES + 4);
    cr_expect_not(sees(&recent, 0, 1.96, &found));
}

/* The quick arctangent against the C library's. */
#include "math/arctangent.h"
#include "math/random.h"
#include "support/support.h"

Test(arctangent, agrees_with_the_c_library_in_every_direction_and_at_every_scale) {
    uint64_t random = 1;
    double worst = 0;
    for (int i = 0; i < 100000; i++) {
        const double angle = 2 * M_PI * vs_next_random(&random),
                     length = pow(10, 60 * vs_next_random(&random) - 30);
        const double y = length * sin(angle), x = length * cos(angle);
        worst = fmax(worst, fabs(vs_atan2(y, x) - atan2(y, x)));
    }
    cr_expect_lt(worst, 1e-15);
}

Test(arctangent, agrees_on_the_axes_and_diagonals_with_either_sign_of_zero) {
    static const double values[] = {-1, -1e-20, -0.0, 0.0, 1e-20, 1};
    for (size_t i = 0; i < VS_COUNT(values); i++)
        for (size_t k = 0; k < VS_COUNT(values); k++)
            cr_expect_lt(fabs(vs_atan2(values[i], values[k]) - atan2(values[i], values[k])), 1e-15,
                         "(%g, %g)", values[k], values[i]);
}

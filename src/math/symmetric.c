#include "math/symmetric.h"

#define SWEEPS 8 /* each squares what is left off the diagonal */

/* By Jacobi's rotations, which keep small eigenvalues accurate beside large ones. */
vs_principal_axes vs_principal_axes_of(const mat3 *m) {
    vs_principal_axes found = {.axes = VS_IDENTITY};
    vec3 *axes = found.axes.row;
    for (int turn = 0; turn < 3 * SWEEPS; turn++) {
        const vec3 u = axes[turn % 3], v = axes[(turn + 1) % 3];
        const double across = 2 * vec_dot(vec_times(u, m), v);
        if (across == 0) continue;
        const double apart = mat_along(m, u) - mat_along(m, v);
        const double angle = atan2(apart < 0 ? -across : across, fabs(apart)) / 2;
        axes[turn % 3] = vec_step(vec_scale(u, cos(angle)), v, sin(angle));
        axes[(turn + 1) % 3] = vec_step(vec_scale(v, cos(angle)), u, -sin(angle));
    }
    for (int pass = 0; pass < 3; pass++) {
        const vec3 first = axes[pass % 2], second = axes[pass % 2 + 1];
        if (mat_along(m, first) >= mat_along(m, second)) continue;
        axes[pass % 2] = second;
        axes[pass % 2 + 1] = first;
    }
    axes[2] = vec_cross(axes[0], axes[1]);
    for (int k = 0; k < 3; k++) found.values.at[k] = mat_along(m, axes[k]);
    return found;
}

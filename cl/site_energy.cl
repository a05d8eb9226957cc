/* One site's energy at any place, with its analytic gradient, from the splines of spline.cl. */

/* Along one axis, for a place that is `t` of a step past a grid point. They weigh that point's
 * coefficient, the one before it and the two after it. */
FUNCTION void spline_weights(float t, float weights[4], float slopes[4]) {
    const float cubic[4] = {-1.0f / 6, 0.5f, -0.5f, 1.0f / 6},
                square[4] = {0.5f, -1.0f, 0.5f, 0.0f};
    const float linear[4] = {-0.5f, 0.0f, 0.5f, 0.0f},
                fixed[4] = {1.0f / 6, 2.0f / 3, 1.0f / 6, 0.0f};
    VECTOR_LOOP
    for (int i = 0; i < 4; i++) {
        weights[i] = ((cubic[i] * t + square[i]) * t + linear[i]) * t + fixed[i];
        slopes[i] = (3.0f * cubic[i] * t + 2.0f * square[i]) * t + linear[i];
    }
}

/* In K, for a place `within` a step past a grid point of the cell. If asked, `gradient` gets the
 * derivatives in K per grid step. `values` is the first point of the site's kind. */
FUNCTION float energy_and_gradient(spline_layout s, GLOBAL const float *values, float scale,
                                   const int point[3], const float within[3], int with_gradient,
                                   float gradient[3]) {
    float weights[3][4], slopes[3][4];
    UNROLL
    for (int k = 0; k < 3; k++) spline_weights(within[k], weights[k], slopes[k]);
    int b = point[1] ? point[1] - 1 : s.nb - 1, c = point[2] ? point[2] - 1 : s.nc - 1, rows[4];
    GLOBAL const float *planes[4];
    UNROLL
    for (int k = 0; k < 4; k++) {
        rows[k] = b * s.row_length;
        planes[k] = values + (ulong)c * s.nb * s.row_length + (point[0] - 1);
        b = b + 1 < s.nb ? b + 1 : 0;
        c = c + 1 < s.nc ? c + 1 : 0;
    }
    float line[4], by_b[4], by_c[4];
    VECTOR_LOOP
    for (int i = 0; i < 4; i++) {
        float along_c[4], slope_c[4];
        UNROLL
        for (int j = 0; j < 4; j++) {
            const float first = (planes[0] + rows[j])[i], second = (planes[1] + rows[j])[i];
            const float third = (planes[2] + rows[j])[i], fourth = (planes[3] + rows[j])[i];
            along_c[j] = WEIGHED(weights[2], first, second, third, fourth);
            slope_c[j] = WEIGHED(slopes[2], first, second, third, fourth);
        }
        line[i] = WEIGH(weights[1], along_c);
        by_b[i] = WEIGH(slopes[1], along_c);
        by_c[i] = WEIGH(weights[1], slope_c);
    }
    const float stored = WEIGH(weights[0], line), energy = energy_from_stored(stored, scale);
    if (!with_gradient) return energy;
    const float by_stored = -8.0f * (energy + scale) / stored;
    gradient[0] = by_stored * WEIGH(slopes[0], line);
    gradient[1] = by_stored * WEIGH(weights[0], by_b);
    gradient[2] = by_stored * WEIGH(weights[0], by_c);
    return energy;
}

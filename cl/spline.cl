/* The stored form of a potential, for the kernels that make it and those that read it.
 *
 * Near an atom the energy W is far too steep for a spline. So what is fitted is
 * (1 + W / scale)^(-1/8). That is smooth where W is steep, and an overshoot of the spline beside an
 * atom's core cannot become a false minimum. Energies are in K, so no temperature enters. */

/* As FOR_ITEMS, for a table with few columns: a loop over its rows, and within that one over its
 * columns. So many items share a row, and any that are left over idle. */
#define TEAMS(columns) max(GROUP_SIZE / (columns), 1)
#define FOR_ROWS(r, rows, columns)                                                                 \
    for (int r = ITEM_INDEX / (columns) < TEAMS(columns) ? ITEM_INDEX / (columns) : (rows);        \
         r < (rows); r += TEAMS(columns))
#define FOR_COLUMNS(i, columns)                                                                    \
    COLUMN_LOOP for (int i = ITEM_INDEX % (columns); i < (columns); i += GROUP_SIZE)

/* The order of these sums is fixed, so that the host can repeat a device's value bit for bit. */
#define WEIGHED(weights, a, b, c, d)                                                               \
    ((weights)[0] * (a) + (weights)[1] * (b) + ((weights)[2] * (c) + (weights)[3] * (d)))
#define WEIGH(weights, values) WEIGHED(weights, (values)[0], (values)[1], (values)[2], (values)[3])

/* Twice the depth of the deepest well keeps the root's argument well above zero. */
FUNCTION float scale_for(int lowest) {
    return MIN_SCALE - (float)lowest * (2.0f / LOWEST_PER_KELVIN);
}

FUNCTION float stored_from_energy(float energy, float scale) {
    return sqrt(sqrt(sqrt(scale / (scale + energy))));
}

FUNCTION float energy_from_stored(float stored, float scale) {
    stored *= stored;
    stored *= stored;
    return scale / (stored * stored) - scale;
}

/* A well too deep for a level is refused by the host; here it must only not overflow. */
FUNCTION int level_from_energy(float kelvin, float per_kelvin, float ceiling) {
    float level = max(min(kelvin * per_kelvin, ceiling), -1e9f);
    int rounded = (int)(level + (level < 0.0f ? -0.5f : 0.5f));
    return level < ceiling ? rounded : 0x7fffffff;
}

/* Keeps an energy in kT to where its exponential fits into single precision. */
FUNCTION float within_range(float kt) { return max(min(kt, 80.0f), -80.0f); }

/* exp(−kt), to 3 parts in 10⁷: a power of two times a short series. Unlike a library's, it becomes
 * SIMD on the host. */
FUNCTION float boltzmann_factor(float kt) {
    const int halvings = (int)(kt * 1.44269504f + 128.5f) - 128;
    const float whole = (float)halvings, x = whole * 0.693359375f - kt - whole * 2.12194440e-4f;
    const float high = 1.0f / 24 + x * (1.0f / 120 + x * (1.0f / 720));
    return (1.0f + x * (1.0f + x * (0.5f + x * (1.0f / 6 + x * high)))) *
           FLOAT_FROM_BITS((127 - halvings) << 23);
}

FUNCTION int wrapped(int index, int count) {
    if (index >= 0 && index < count) return index;
    index += index < 0 ? count : -count; /* mostly enough, and far quicker than a division */
    return index >= 0 && index < count ? index : (index % count + count) % count;
}

/* Where the first point of a row is. */
FUNCTION ulong spline_row(spline_layout s, int kind, int b, int c) {
    return (((ulong)kind * s.nc + c) * s.nb + b) * s.row_length + s.halo;
}

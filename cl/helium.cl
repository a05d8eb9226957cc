/* Helium's Boltzmann sums for the void fraction, from its plain energies on the grid. A mask has
 * two words for each 32 points of a row, as the host's flood fill takes them. */

#define HELIUM_PIECE 64 /* points of a row that are summed at once, which is two masks */

FUNCTION int masks_in_row(spline_layout s) { return (s.na + 31) / 32; }

/* Marks the points under a threshold, in K. A group takes a plane. */
KERNEL mark_helium(int first_group, const spline_layout s, int kind, float threshold,
                   GLOBAL const float *restrict values, GLOBAL uint *restrict masks) {
    const int in_row = masks_in_row(s);
    masks += 2 * (ulong)GROUP_INDEX * s.nb * in_row;
    FOR_ITEMS(i, s.nb * in_row) {
        const int first = i % in_row * 32;
        GLOBAL const float *energies =
            values + spline_row(s, kind, i / in_row, GROUP_INDEX) + first;
        uint open = 0;
        for (int a = 0; a < min(32, s.na - first); a++)
            open |= (uint)(energies[a] < threshold) << a;
        masks[2 * i] = masks[2 * i + 1] = open;
    }
}

/* Each plane's sums of Boltzmann's factor: over the points that the first word of each mask has,
 * and over those that the second has. */
KERNEL sum_helium(int first_group, const spline_layout s, int kind, float per_kelvin,
                  GLOBAL const float *restrict values, GLOBAL const uint *restrict masks,
                  GLOBAL float *restrict sums) {
    LOCAL float first[HELIUM_PIECE], second[HELIUM_PIECE];
    FOR_ITEMS(i, HELIUM_PIECE) first[i] = second[i] = 0.0f;
    for (int b = 0; b < s.nb; b++) {
        GLOBAL const float *row = values + spline_row(s, kind, b, GROUP_INDEX);
        GLOBAL const uint *mask = masks + 2 * ((ulong)GROUP_INDEX * s.nb + b) * masks_in_row(s);
        for (int begin = 0; begin < s.na; begin += HELIUM_PIECE, mask += 4) {
            const int last = s.na - begin > 32 ? 2 : 0;
            const uint words[4] = {mask[0], mask[1], mask[last], mask[last + 1]};
            FOR_ITEMS(i, min(HELIUM_PIECE, s.na - begin)) {
                const float factor = boltzmann_factor(within_range(row[begin + i] * per_kelvin));
                first[i] += factor * (float)(int)((i < 32 ? words[0] : words[2]) >> (i & 31) & 1);
                second[i] += factor * (float)(int)((i < 32 ? words[1] : words[3]) >> (i & 31) & 1);
            }
        }
    }
    const float of_first = group_sum(first, HELIUM_PIECE),
                of_second = group_sum(second, HELIUM_PIECE);
    if (ITEM_INDEX) return;
    sums[2 * GROUP_INDEX] = of_first;
    sums[2 * GROUP_INDEX + 1] = of_second;
}

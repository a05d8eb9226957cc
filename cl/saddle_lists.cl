/* Makes the saddles out of the steps that basins.cl has listed, by a counting sort. Those of one
 * basin come to lie together, so that the host can work through the graph piece by piece. */

/* Which of a step's two basins lists it. That is the one that it leaves if it crosses a face of the
 * cell, and otherwise the one whose minimum comes first, by point and then by pose. */
FUNCTION uint listing_basin(saddle_record step, GLOBAL const basin_record *basins) {
    GLOBAL const basin_record *from = basins + step.basins[0], *to = basins + step.basins[1];
    const int is_later = from->point != to->point ? from->point > to->point : from->pose > to->pose;
    return step.slot_and_axis % 4 == NO_WRAP && is_later ? step.basins[1] : step.basins[0];
}

/* Counts each basin's steps that turned out the lowest of their pairs, and closes the others. */
KERNEL count_saddles(int first_group, uint count, GLOBAL const pair_slot *restrict table,
                     GLOBAL const uint *restrict fluxes, GLOBAL saddle_record *restrict steps,
                     GLOBAL basin_record *basins) {
    const int first = GROUP_INDEX * ENTRIES_IN_GROUP;
    FOR_ITEMS(i, min(ENTRIES_IN_GROUP, (int)count - first)) {
        const saddle_record step = steps[first + i];
        const uint slot = step.slot_and_axis / 4;
        if (table[slot].level != ((uint)step.level ^ 0x80000000u)) {
            steps[first + i].level = VS_CLOSED;
            continue;
        }
        steps[first + i].slot_and_axis = (fluxes ? 4 * fluxes[slot] : 0) + step.slot_and_axis % 4;
        atomic_inc(&basins[listing_basin(step, basins)].saddle_count);
    }
}

/* Gives each basin its place in the list of saddles. keep_saddles() then counts them anew. */
KERNEL place_saddles(int first_group, uint count, GLOBAL basin_record *restrict basins,
                     GLOBAL basin_counts *counts) {
    LOCAL uint ends[ENTRIES_IN_GROUP], start;
    basins += GROUP_INDEX * ENTRIES_IN_GROUP;
    const int own = min(ENTRIES_IN_GROUP, (int)count - GROUP_INDEX * ENTRIES_IN_GROUP);
    FOR_ITEMS(i, ENTRIES_IN_GROUP) ends[i] = i < own ? basins[i].saddle_count : 0;
    const uint total = group_scan_uint(ends, ENTRIES_IN_GROUP);
    if (ITEM_INDEX == 0) start = atomic_add(&counts->saddles, total);
    BARRIER();
    FOR_ITEMS(i, own) {
        basins[i].first_saddle = start + ends[i] - basins[i].saddle_count;
        basins[i].saddle_count = 0;
    }
}

KERNEL keep_saddles(int first_group, uint count, GLOBAL const saddle_record *restrict steps,
                    GLOBAL basin_record *basins, GLOBAL saddle_record *restrict saddles) {
    const int first = GROUP_INDEX * ENTRIES_IN_GROUP;
    FOR_ITEMS(i, min(ENTRIES_IN_GROUP, (int)count - first)) {
        const saddle_record step = steps[first + i];
        if (step.level == VS_CLOSED) continue;
        GLOBAL basin_record *basin = basins + listing_basin(step, basins);
        saddles[basin->first_saddle + atomic_inc(&basin->saddle_count)] = step;
    }
}

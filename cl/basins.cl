/* The basins of a rigid guest's energy and the saddles between them: a watershed transform (Vincent
 * and Soille 1991) over positions and poses, by steepest descent and pointer chasing.
 *
 * The grid goes through these kernels a slab at a time, and only the graph is kept. Each
 * configuration points to its lowest neighbour within its tile; those that end at the same minimum
 * are a basin. Between each two basins that touch, the lowest step is a saddle. Basins get their
 * numbers in the order in which items happen to reach them, so the host sorts them afterwards. */

/* A label is the index of a lower neighbour, or a basin's number with this bit, or NO_LABEL. */
#define LABELLED 0x80000000u
#define NO_LABEL 0xffffffffu
/* So far above a minimum, Boltzmann's factor rounds to 0. */
#define NO_WEIGHT (24 * VS_LEVELS_IN_KT)
#define NEAR_PROBES 4
#define MAX_PROBES 200
#define STEPS_OF_BAND 1024

typedef struct {
    int pose, plane, first_row, rows;
} band;

FUNCTION int bands_in_plane(slab_layout g) { return (g.nb + BAND_ROWS - 1) / BAND_ROWS; }

/* Groups that follow each other differ in their pose, so that they read much the same memory. */
FUNCTION band band_at(slab_layout g, int group) {
    int bands = bands_in_plane(g);
    band found;
    found.pose = group % g.poses;
    found.first_row = group / g.poses % bands * BAND_ROWS;
    found.rows = min(BAND_ROWS, g.nb - found.first_row);
    found.plane = group / g.poses / bands;
    return found;
}

FUNCTION uint row_index(slab_layout g, int planes, int pose, int plane, int b) {
    return (uint)ROW_ALIGNMENT + (((uint)pose * planes + plane) * g.nb + b) * g.pitch;
}

FUNCTION uint point_of(slab_layout g, int a, int b, int c) {
    return ((uint)c * g.nb + b) * g.na + a;
}

/* An AMD GPU runs out of scalar registers for so many addresses of 64 bits. Its loads can add an
 * offset of 32 bits themselves, which is enough within a plane. */
#ifdef __AMDGCN__
#define IN_ROW(plane, row, i)                                                                      \
    (*(GLOBAL const float *)((GLOBAL const char *)(plane) + 4u * (uint)((row) + (i))))
#else
#define IN_ROW(plane, row, i) ((plane) + (row))[i]
#endif

/* The energy of each configuration. All points of a band share their stencils' weights, so the
 * spline is taken along one axis at a time. A piece of ROW_PIECE coefficients gives three fewer
 * points. */
KERNEL pose_levels(int first_group, const slab_layout g, const spline_layout s,
                   GLOBAL const site_stencil *restrict stencils, GLOBAL const int *restrict lowest,
                   GLOBAL const float *restrict values, GLOBAL int *restrict levels) {
    LOCAL float along_b[BAND_ROWS][ROW_PIECE + 4];
    LOCAL float energies[BAND_ROWS][ROW_PIECE];
    const band here = band_at(g, GROUP_INDEX);
    levels += row_index(g, g.planes, here.pose, here.plane, here.first_row);
    UNROLL
    for (int r = 0; r < BAND_ROWS; r++)
        FOR_ITEMS(i, ROW_PIECE + 4) along_b[r][i] = 1.0f;
    for (int begin = 0; begin < g.na; begin += ROW_PIECE - 3) {
        int points = min(ROW_PIECE - 3, g.na - begin);
        int width = (points + 3 + ROW_ALIGNMENT - 1) / ROW_ALIGNMENT * ROW_ALIGNMENT;
        UNROLL
        for (int r = 0; r < BAND_ROWS; r++)
            FOR_ITEMS(i, width) energies[r][i] = 0.0f;
        for (int site = 0; site < g.sites; site++) {
            const site_stencil t = stencils[here.pose * g.sites + site];
            const float scale = scale_for(lowest[t.kind]);
            int b = wrapped(here.first_row + t.first[1], g.nb),
                c = wrapped(g.first_plane + here.plane + t.first[2], g.nc);
            GLOBAL const float *planes[4];
            int rows[BAND_ROWS + 3];
            UNROLL
            for (int k = 0; k < 4; k++) {
                planes[k] = values + spline_row(s, t.kind, 0, c) + (begin + t.first[0]);
                c = c + 1 < g.nc ? c + 1 : 0;
            }
            UNROLL
            for (int r = 0; r < BAND_ROWS + 3; r++) {
                rows[r] = b * s.row_length;
                b = b + 1 < g.nb ? b + 1 : 0;
            }
            BARRIER();
            FOR_ITEMS(i, width) {
                float along_c[BAND_ROWS + 3];
                UNROLL
                for (int r = 0; r < BAND_ROWS + 3; r++)
                    along_c[r] = WEIGHED(
                        t.weights[2], IN_ROW(planes[0], rows[r], i), IN_ROW(planes[1], rows[r], i),
                        IN_ROW(planes[2], rows[r], i), IN_ROW(planes[3], rows[r], i));
                UNROLL
                for (int r = 0; r < BAND_ROWS; r++)
                    along_b[r][i] = WEIGHED(t.weights[1], along_c[r], along_c[r + 1],
                                            along_c[r + 2], along_c[r + 3]);
            }
            BARRIER();
            FOR_ITEMS(i, width) {
                UNROLL
                for (int r = 0; r < BAND_ROWS; r++)
                    energies[r][i] +=
                        energy_from_stored(WEIGHED(t.weights[0], along_b[r][i], along_b[r][i + 1],
                                                   along_b[r][i + 2], along_b[r][i + 3]),
                                           scale);
            }
        }
        for (int r = 0; r < here.rows; r++)
            FOR_ITEMS(i, points)
                (levels + r * g.pitch + begin)[i] =
                    level_from_energy(energies[r][i], g.per_kelvin, g.ceiling);
    }
    for (int r = 0; r < here.rows; r++)
        FOR_ITEMS(i, g.pitch - g.na) (levels + r * g.pitch + g.na)[i] = VS_CLOSED;
}

/* Each of the two neighbours along a spatial axis is offered, in the order of their indices. */
#define OFFER(level, index, allowed)                                                               \
    do {                                                                                           \
        int offered = (level), is_lower = (allowed) & (offered < least);                           \
        least = is_lower ? offered : least;                                                        \
        to = is_lower ? (index) : to;                                                              \
    } while (0)

/* Points each configuration to its lowest neighbour, and gives each minimum a basin. Of two at one
 * level, that with the lower index counts as lower. `neighbours` begins with where each pose's
 * neighbours begin in it. */
KERNEL descend(int first_group, const slab_layout g, GLOBAL const uint *restrict neighbours,
               GLOBAL const int *restrict levels, GLOBAL uint *restrict labels,
               GLOBAL basin_record *restrict basins, GLOBAL basin_counts *counts) {
    LOCAL int best[ROW_PIECE];
    LOCAL uint down[ROW_PIECE];
    const band here = band_at(g, GROUP_INDEX);
    const int last = g.tile_side - 1, c = g.first_plane + here.plane, plane_size = g.nb * g.pitch;
    /* Where a tile ends, the offset is 0, and a configuration is offered itself. */
    const int below = c & (g.tile_planes - 1) ? plane_size : 0;
    const int above = (c + 1) & (g.tile_planes - 1) && c + 1 < g.nc ? plane_size : 0;
    for (int b = here.first_row; b < here.first_row + here.rows; b++) {
        const int before = b & last ? g.pitch : 0,
                  after = (b + 1) & last && b + 1 < g.nb ? g.pitch : 0;
        for (int begin = 0; begin < g.pitch; begin += ROW_PIECE) {
            const int width = min(ROW_PIECE, g.pitch - begin);
            const uint first = row_index(g, g.planes, here.pose, here.plane, b) + begin;
            GLOBAL const int *row = levels + first;
            int deepest = VS_CLOSED;
            FOR_ITEMS(i, width) deepest = min(deepest, row[i]);
            if (deepest == VS_CLOSED) {
                FOR_ITEMS(i, width) (labels + first)[i] = NO_LABEL;
                continue;
            }
            FOR_ITEMS(i, width) {
                int least = VS_CLOSED, a = begin + i;
                uint to = NO_LABEL, index = first + i;
                OFFER((row - below)[i], index - below, below > 0);
                OFFER((row - before)[i], index - before, before > 0);
                OFFER(row[i - 1], index - 1, (a & last) > 0);
                OFFER(row[i], index, 1);
                OFFER(row[i + 1], index + 1, ((a & last) < last) & (a + 1 < g.na));
                OFFER((row + after)[i], index + after, 1);
                OFFER((row + above)[i], index + above, 1);
                best[i] = least;
                down[i] = to;
            }
            for (uint n = neighbours[here.pose]; n < neighbours[here.pose + 1]; n++) {
                const uint other = row_index(g, g.planes, neighbours[n], here.plane, b) + begin;
                FOR_ITEMS(i, width) {
                    int level = (levels + other)[i];
                    int is_lower = (level < best[i]) | ((level == best[i]) & (other + i < down[i]));
                    best[i] = is_lower ? level : best[i];
                    down[i] = is_lower ? other + i : down[i];
                }
            }
            int any_minimum = 0;
            FOR_ITEMS(i, width) {
                uint to = row[i] == VS_CLOSED ? NO_LABEL : down[i];
                any_minimum |= to == first + i;
                (labels + first)[i] = to;
            }
            if (!any_minimum) continue;
            FOR_ITEMS(i, width) {
                if ((labels + first)[i] != first + i) continue;
                uint basin = atomic_inc(&counts->basins);
                (labels + first)[i] = LABELLED | min(basin, g.basin_capacity - 1);
                if (basin >= g.basin_capacity) continue;
                basins[basin].point = point_of(g, begin + i, b, c);
                basins[basin].pose = here.pose;
                basins[basin].level = row[i];
            }
        }
    }
}

/* OpenCL 1.2 has no atomics of 64 bits, so the carry is added by hand. */
FUNCTION void add_fixed(GLOBAL uint *sum, ulong value) {
    uint low = (uint)value, high = (uint)(value >> 32);
    if (low) high += atomic_add(sum, low) + low < low;
    if (high) atomic_add(sum + 1, high);
}

/* The sums of an item's latest run of configurations, which share a basin and a side of the
 * threshold. */
typedef struct {
    uint key; /* 2 × basin, and 1 more if closed */
    ulong weight, moment;
} run_sums;

FUNCTION void flush_sums(run_sums run, GLOBAL basin_record *basins) {
    if (!run.weight) return;
    GLOBAL fixed_sums *sums = run.key % 2 ? &basins[run.key / 2].closed : &basins[run.key / 2].open;
    add_fixed(sums->weight, run.weight);
    add_fixed(sums->moment, run.moment);
}

/* Follows the pointers down, and adds each configuration to its basin's sums. The label is written
 * back along the way for others to find. They race, but whichever value they read leads to it. */
KERNEL label_basins(int first_group, const slab_layout g, GLOBAL const int *restrict levels,
                    GLOBAL uint *labels, GLOBAL basin_record *basins) {
    const band here = band_at(g, GROUP_INDEX);
    run_sums run = {0, 0, 0};
    for (int b = here.first_row; b < here.first_row + here.rows; b++) {
        const uint first = row_index(g, g.planes, here.pose, here.plane, b);
        int deepest = VS_CLOSED;
        FOR_ITEMS(a, g.pitch) deepest = min(deepest, (levels + first)[a]);
        if (deepest == VS_CLOSED) continue;
        FOR_ITEMS(a, g.na) {
            uint at = first + a, next = SHARED_LOAD(labels + at), label = next;
            if (label == NO_LABEL) continue;
            while (label < LABELLED) label = SHARED_LOAD(labels + label);
            for (; next < LABELLED; at = next, next = SHARED_LOAD(labels + at))
                SHARED_STORE(labels + at, label);
            const int level = levels[first + a];
            const uint basin = label - LABELLED, rise = (uint)level - (uint)basins[basin].level;
            if (rise > NO_WEIGHT) continue;
            const uint key = 2 * basin + (level >= g.threshold);
            if (key != run.key) {
                flush_sums(run, basins);
                run.key = key;
                run.weight = run.moment = 0;
            }
            const float kt = (float)rise * (1.0f / VS_LEVELS_IN_KT);
            const float weight = exp(-kt) * (float)(1L << WEIGHT_BITS);
            run.weight += (long)(weight + 0.5f);
            run.moment += (long)(weight * kt + 0.5f);
        }
    }
    flush_sums(run, basins);
}

/* A mark is a configuration's basin, with a bit for each spatial direction in which the neighbour
 * is of the same basin and lower. Where both ends of a step have the same bit, the step beside it
 * joins the same basins and is lower, so most steps need no further look. */
#define BASIN_OF_MARK (MAX_BASINS - 1u)
#define SLOPES_OF_MARK (63u * MAX_BASINS)
#define CLOSED_MARK 0x80000000u

/* Of two at one level, the earlier counts as lower. */
#define SLOPE(bit, offset, allowed, compare)                                                       \
    (MAX_BASINS * (bit) *                                                                          \
     (uint)((allowed) & ((own + (offset))[a] == own[a]) & ((row + (offset))[a] compare row[a])))

KERNEL mark_slopes(int first_group, const slab_layout g, GLOBAL const int *restrict levels,
                   GLOBAL const uint *restrict labels, GLOBAL uint *restrict marks) {
    const band here = band_at(g, GROUP_INDEX);
    const int plane_size = g.nb * g.pitch;
    const int below = here.plane ? plane_size : 0,
              above = here.plane + 1 < g.planes ? plane_size : 0;
    for (int b = here.first_row; b < here.first_row + here.rows; b++) {
        const int before = b ? g.pitch : 0, after = b + 1 < g.nb ? g.pitch : 0;
        const uint first = row_index(g, g.planes, here.pose, here.plane, b);
        GLOBAL const int *row = levels + first;
        GLOBAL const uint *own = labels + first;
        FOR_ITEMS(a, g.pitch) {
            uint slopes = SLOPE(1u, -1, a > 0, <=) | SLOPE(2u, 1, a + 1 < g.na, <) |
                          SLOPE(4u, -before, before > 0, <=) | SLOPE(8u, after, 1, <) |
                          SLOPE(16u, -below, below > 0, <=) | SLOPE(32u, above, 1, <);
            (marks + first)[a] = own[a] == NO_LABEL ? CLOSED_MARK : (own[a] - LABELLED) | slopes;
        }
    }
}

/* Whether a step may be the lowest between its basins. One that leaves the cell may join a basin to
 * its own image. For a flux, all steps count. */
FUNCTION uint may_be_saddle(uint from, uint to, int leaves_cell, int for_flux) {
    return (leaves_cell | (((from ^ to) & BASIN_OF_MARK) != 0)) &
           (((for_flux ? 0 : from & to & SLOPES_OF_MARK) | ((from | to) & CLOSED_MARK)) == 0);
}

/* Takes a word of a slot if it is empty. True if it then holds the value. */
FUNCTION int claim(GLOBAL uint *word, uint value) {
    uint held = SHARED_LOAD(word);
    if (held == NO_LABEL) held = atomic_cmpxchg(word, NO_LABEL, value);
    return held == value || held == NO_LABEL;
}

typedef struct {
    GLOBAL pair_slot *table;
    GLOBAL saddle_record *steps;
    GLOBAL basin_counts *counts;
    GLOBAL uint *fluxes; /* of each slot */
} step_lists;

/* Lists a step unless its pair of basins is known to have a lower one. So all the lowest are
 * listed, whatever the order in which items come. For a flux, the pair's lowest step is known. */
FUNCTION void offer_step(slab_layout g, saddle_record step, step_lists to, int for_flux) {
    if (for_flux && step.level >= g.threshold) return;
    const uint axis = step.slot_and_axis, level = (uint)step.level ^ 0x80000000u;
    const int swap = axis == NO_WRAP && step.basins[0] > step.basins[1];
    const uint first = swap ? step.basins[1] : step.basins[0];
    const uint second = 4 * (swap ? step.basins[0] : step.basins[1]) + axis;
    uint hash = (first * 0x9e3779b1u + second) * 0x85ebca6bu;
    hash ^= hash >> 15;
    for (int probe = 0; probe < MAX_PROBES; probe++) {
        /* Basins that are near have numbers that are near, so the first probes stay in the cache.
         * The later ones take long strides, which lead out of a crowded part of the table. */
        const uint close = 32 * first + hash % 64 + probe, distant = hash + probe * (hash >> 9 | 1);
        const uint slot = (probe < NEAR_PROBES ? close : distant) & (g.table_size - 1);
        GLOBAL pair_slot *pair = to.table + slot;
        if (!claim(&pair->first, first) || !claim(&pair->second_and_axis, second)) continue;
        if (for_flux) {
            const float rise =
                (float)(level - SHARED_LOAD(&pair->level)) * (1.0f / VS_LEVELS_IN_KT);
            const uint flux =
                (uint)(boltzmann_factor(within_range(rise)) * (1 << FLUX_BITS) + 0.5f);
            if (flux) atomic_add(to.fluxes + slot, flux);
            return;
        }
        if (SHARED_LOAD(&pair->level) < level || atomic_min(&pair->level, level) < level) return;
        step.slot_and_axis += 4 * slot;
        uint place = atomic_inc(&to.counts->steps);
        if (place < g.step_capacity) to.steps[place] = step;
        return;
    }
    atomic_or(&to.counts->table_is_full, 1u);
}

/* The first configuration of a row. */
typedef struct {
    GLOBAL const int *levels;
    GLOBAL const uint *marks;
    uint point, pose;
} row_start;

FUNCTION row_start row_at(slab_layout g, GLOBAL const int *levels, GLOBAL const uint *marks,
                          int planes, int plane, int pose, int b, int c) {
    const uint index = row_index(g, planes, pose, plane, b);
    row_start made = {levels + index, marks + index, point_of(g, 0, b, c), (uint)pose};
    return made;
}

FUNCTION saddle_record step_between(row_start from, int from_a, row_start to, int to_a, uint axis) {
    saddle_record step = {{from.marks[from_a] & BASIN_OF_MARK, to.marks[to_a] & BASIN_OF_MARK},
                          {from.point + from_a, to.point + to_a},
                          {from.pose, to.pose},
                          max(from.levels[from_a], to.levels[to_a]),
                          axis};
    return step;
}

/* A band's steps that may be saddles. They lie far apart, so they are first collected, and then
 * all items offer some. A step is 32 × (BAND_ROWS × a + its row in the band) + its bit. */
typedef struct {
    uint chosen[ROW_PIECE], steps[STEPS_OF_BAND], count;
} band_steps;

/* `earlier` is where the pose's earlier neighbours are listed. */
FUNCTION void offer_band_step(slab_layout g, band here, uint step, GLOBAL const uint *earlier,
                              GLOBAL const int *levels, GLOBAL const uint *marks, step_lists lists,
                              int for_flux) {
    const int bit = (int)(step % 32), b = here.first_row + (int)(step / 32 % BAND_ROWS),
              a = (int)(step / 32 / BAND_ROWS), c = g.first_plane + here.plane;
    const int to_a = bit            ? a
                     : a + 1 < g.na ? a + 1
                                    : 0,
              to_b = bit != 1       ? b
                     : b + 1 < g.nb ? b + 1
                                    : 0;
    const int pose = bit < 3 ? here.pose : (int)earlier[bit - 3],
              wraps = bit ? bit == 1 && !to_b : !to_a;
    const row_start from = row_at(g, levels, marks, g.planes, here.plane, here.pose, b, c),
                    to = row_at(g, levels, marks, g.planes, here.plane + (bit == 2), pose, to_b,
                                c + (bit == 2));
    offer_step(g, step_between(from, a, to, to_a, wraps ? bit : NO_WRAP), lists, for_flux);
}

/* The steps within a slab: to the next point along each axis, and to each earlier pose. Each
 * configuration first gets a bit for each of its steps that may be a saddle, and those few are then
 * offered. The bits of the poses follow those of the axes. */
FUNCTION void offer_band(slab_layout g, band here, GLOBAL const uint *restrict neighbours,
                         GLOBAL const int *restrict levels, GLOBAL const uint *restrict marks,
                         LOCAL_POINTER band_steps *restrict found, step_lists lists, int for_flux) {
    const int c = g.first_plane + here.plane, has_above = here.plane + 1 < g.planes;
    LOCAL_POINTER uint *restrict chosen = found->chosen;
    if (ITEM_INDEX == 0) found->count = 0;
    BARRIER();
    /* A pose's earlier neighbours are listed first. */
    uint earlier = neighbours[here.pose], end = earlier;
    while (end < neighbours[here.pose + 1] && neighbours[end] < (uint)here.pose) end++;
    for (int b = here.first_row; b < here.first_row + here.rows; b++) {
        const int next_b = b + 1 < g.nb ? b + 1 : 0;
        const row_start from = row_at(g, levels, marks, g.planes, here.plane, here.pose, b, c);
        for (int begin = 0; begin < g.na; begin += ROW_PIECE) {
            const int width = min(ROW_PIECE, g.pitch - begin);
            GLOBAL const uint *own = from.marks + begin, *beside = own + (next_b - b) * g.pitch;
            GLOBAL const uint *above = own + has_above * g.nb * g.pitch;
            const uint at_start = from.marks[0];
            uint any = 0;
            int deepest = VS_CLOSED;
            FOR_ITEMS(i, width) deepest = min(deepest, (from.levels + begin)[i]);
            if (deepest == VS_CLOSED) continue;
            FOR_ITEMS(i, width) {
                const int is_last = begin + i + 1 == g.na;
                const uint next = own[i + 1];
                chosen[i] = may_be_saddle(own[i], is_last ? at_start : next, is_last, for_flux) |
                            may_be_saddle(own[i], beside[i], !next_b, for_flux) << 1 |
                            may_be_saddle(own[i], above[i], 0, for_flux) << 2;
            }
            for (uint n = earlier; n < end; n++) {
                GLOBAL const uint *other =
                    marks + row_index(g, g.planes, neighbours[n], here.plane, b) + begin;
                FOR_ITEMS(i, width)
                    chosen[i] |= may_be_saddle(own[i], other[i], 0, for_flux) << (3 + n - earlier);
            }
            FOR_ITEMS(i, width) any |= chosen[i];
            if (!any) continue;
            FOR_ITEMS(i, width) {
                for (uint left = chosen[i]; left; left &= left - 1) {
                    const uint place = local_add(&found->count, 1u),
                               step = 32u * (BAND_ROWS * (begin + i) + b - here.first_row) +
                                      LOWEST_BIT(left);
                    if (place < STEPS_OF_BAND)
                        found->steps[place] = step;
                    else
                        offer_band_step(g, here, step, neighbours + earlier, levels, marks, lists,
                                        for_flux);
                }
            }
        }
    }
    BARRIER();
    FOR_ITEMS(i, (int)min(found->count, (uint)STEPS_OF_BAND))
        offer_band_step(g, here, found->steps[i], neighbours + earlier, levels, marks, lists,
                        for_flux);
}

KERNEL find_steps(int first_group, const slab_layout g, GLOBAL const uint *restrict neighbours,
                  GLOBAL const int *restrict levels, GLOBAL const uint *restrict marks,
                  GLOBAL pair_slot *table, GLOBAL saddle_record *steps,
                  GLOBAL basin_counts *counts) {
    LOCAL band_steps found;
    const step_lists lists = {table, steps, counts, 0};
    offer_band(g, band_at(g, GROUP_INDEX), neighbours, levels, marks, &found, lists, 0);
}

/* The flux between two basins is the sum of the Boltzmann factors of all open steps between them,
 * in parts of that of the lowest. It follows find_steps(). */
KERNEL sum_fluxes(int first_group, const slab_layout g, GLOBAL const uint *restrict neighbours,
                  GLOBAL const int *restrict levels, GLOBAL const uint *restrict marks,
                  GLOBAL pair_slot *table, GLOBAL uint *fluxes, GLOBAL basin_counts *counts) {
    LOCAL band_steps found;
    const step_lists lists = {table, 0, counts, fluxes};
    offer_band(g, band_at(g, GROUP_INDEX), neighbours, levels, marks, &found, lists, 1);
}

/* Keeps one plane of a slab, in all poses, for the steps to the slab beside it. */
KERNEL keep_plane(int first_group, const slab_layout g, int plane,
                  GLOBAL const int *restrict levels, GLOBAL const uint *restrict marks,
                  GLOBAL int *restrict kept_levels, GLOBAL uint *restrict kept_marks) {
    const band here = band_at(g, GROUP_INDEX);
    const uint from = row_index(g, g.planes, here.pose, plane, here.first_row);
    const uint to = row_index(g, 1, here.pose, 0, here.first_row);
    FOR_ITEMS(i, here.rows * g.pitch) {
        (kept_levels + to)[i] = (levels + from)[i];
        (kept_marks + to)[i] = (marks + from)[i];
    }
}

/* The steps from plane c, which was kept, to the first of the `planes` that come after it. With
 * `fluxes`, this is the second pass, as sum_fluxes() is. */
KERNEL find_face_steps(int first_group, const slab_layout g, int c, int planes,
                       GLOBAL const int *restrict levels_below,
                       GLOBAL const uint *restrict marks_below, GLOBAL const int *restrict levels,
                       GLOBAL const uint *restrict marks, GLOBAL pair_slot *table,
                       GLOBAL saddle_record *steps, GLOBAL basin_counts *counts,
                       GLOBAL uint *fluxes) {
    const band here = band_at(g, GROUP_INDEX);
    const step_lists lists = {table, steps, counts, fluxes};
    const int next = (c + 1) % g.nc, for_flux = fluxes != 0;
    for (int b = here.first_row; b < here.first_row + here.rows; b++) {
        const row_start from = row_at(g, levels_below, marks_below, 1, 0, here.pose, b, c);
        const row_start to = row_at(g, levels, marks, planes, 0, here.pose, b, next);
        FOR_ITEMS(a, g.na) {
            if (may_be_saddle(from.marks[a], to.marks[a], !next, for_flux))
                offer_step(g, step_between(from, a, to, a, next ? NO_WRAP : 2), lists, for_flux);
        }
    }
}

/* A bit for each configuration under the threshold: for each brick and pose, four planes of 16. */
KERNEL mark_open(int first_group, const slab_layout g, GLOBAL const int *restrict levels,
                 GLOBAL ushort *restrict masks) {
    LOCAL uint columns[ROW_PIECE];
    const band here = band_at(g, GROUP_INDEX);
    const int c = g.first_plane + here.plane, along_a = (g.na + 3) / 4, along_b = (g.nb + 3) / 4;
    for (int b = here.first_row; b < here.first_row + here.rows; b += 4) {
        for (int begin = 0; begin < g.na; begin += ROW_PIECE) {
            const int width = min(ROW_PIECE, g.pitch - begin);
            GLOBAL const int *row =
                levels + row_index(g, g.planes, here.pose, here.plane, b) + begin;
            FOR_ITEMS(i, width) columns[i] = 0;
            for (int r = 0; r < min(4, g.nb - b); r++)
                FOR_ITEMS(i, width)
                    columns[i] |= (uint)((row + r * g.pitch)[i] < g.threshold) << (4 * r + (i & 3));
            BARRIER();
            const ulong brick = ((ulong)(c / 4) * along_b + b / 4) * along_a + begin / 4;
            FOR_ITEMS(i, width / 4) {
                uint mask =
                    columns[4 * i] | columns[4 * i + 1] | columns[4 * i + 2] | columns[4 * i + 3];
                if (mask) masks[((brick + i) * g.poses + here.pose) * 4 + c % 4] = (ushort)mask;
            }
            BARRIER();
        }
    }
}

/* The lowest level at each point, over all poses. After all those come the levels of the free
 * energy, which is minus the logarithm of the poses' mean Boltzmann factor. A group makes a row. */
KERNEL lowest_poses(int first_group, const slab_layout g, GLOBAL const int *restrict levels,
                    GLOBAL int *restrict lowest) {
    LOCAL float sums[ROW_PIECE];
    const int b = GROUP_INDEX % g.nb, plane = GROUP_INDEX / g.nb;
    lowest += point_of(g, 0, b, g.first_plane + plane);
    GLOBAL int *free_energies = lowest + point_of(g, 0, 0, g.nc);
    for (int begin = 0; begin < g.na; begin += ROW_PIECE) {
        const int width = min(ROW_PIECE, g.na - begin);
        GLOBAL int *own = lowest + begin;
        for (int pose = 0; pose < g.poses; pose++) {
            GLOBAL const int *row = levels + row_index(g, g.planes, pose, plane, b) + begin;
            FOR_ITEMS(i, width) own[i] = pose ? min(own[i], row[i]) : row[i];
        }
        FOR_ITEMS(i, width) sums[i] = 0.0f;
        for (int pose = 0; pose < g.poses; pose++) {
            GLOBAL const int *row = levels + row_index(g, g.planes, pose, plane, b) + begin;
            FOR_ITEMS(i, width)
                sums[i] += boltzmann_factor(
                    within_range(((float)row[i] - (float)own[i]) * (1.0f / VS_LEVELS_IN_KT)));
        }
        FOR_ITEMS(i, width)
            free_energies[begin + i] =
                own[i] == VS_CLOSED
                    ? VS_CLOSED
                    : own[i] + (int)(VS_LEVELS_IN_KT * log((float)g.poses / sums[i]) + 0.5f);
    }
}

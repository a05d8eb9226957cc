#include "hardbody/bin_candidates.h"

#include "math/lanes.h"

/* The columns of a table of atoms. Their powers are those in the middle of a box, for the least and
 * the greatest radius, and their slopes tell how much those change from there to each face. */
enum { CENTRE, RADIUS = 3, POWERS, SLOPE = POWERS + 2, COLUMNS = SLOPE + 3 };

typedef struct {
    vec3 middle;
    mat3 half;
} box_of_bins;

static box_of_bins box_of(const vs_bin_rules *rules, int3 first, int3 size) {
    box_of_bins box = {.middle =
                           vec_times(vec_step(int3_vec(first), int3_vec(size), 0.5), &rules->bin)};
    for (int k = 0; k < 3; k++)
        box.half.row[k] = vec_step(rules->overhang.row[k], rules->bin.row[k], size.at[k] / 2.0);
    return box;
}

static inline lanes l1_norm(lanes3 a) { return lanes_abs(a.x) + lanes_abs(a.y) + lanes_abs(a.z); }

/* Sets the powers and slopes. An atom that is out of range gets an infinite second power. Returns
 * the least second power. */
static double evaluate(vs_table atoms, const vs_bin_rules *rules, const box_of_bins *box) {
    const lanes numbers = lanes_load((const double[]){0, 1, 2, 3, 4, 5, 6, 7});
    lanes least = lanes_of(INFINITY);
    for (size_t i = 0; i < atoms.count; i += LANES) {
        const lanes3 at = lanes3_sub(lanes3_at(atoms, CENTRE, i), lanes3_of(box->middle));
        const lanes square = lanes3_dot(at, at), radius = lanes_at(atoms, RADIUS, i);
        const lanes3 slope = {2 * lanes3_dot(at, lanes3_of(box->half.row[0])),
                              2 * lanes3_dot(at, lanes3_of(box->half.row[1])),
                              2 * lanes3_dot(at, lanes3_of(box->half.row[2]))};
        const lanes small = radius + rules->radii[0], large = radius + rules->radii[1];
        lanes power = square - large * large;
        power = lanes_where((power - l1_norm(slope) < rules->max_power) &
                                (numbers < (double)(atoms.count - i)),
                            power, lanes_of(INFINITY));
        lanes_store(vs_column(atoms, POWERS) + i, square - small * small);
        lanes_store(vs_column(atoms, POWERS + 1) + i, power);
        lanes3_store(atoms, SLOPE, i, slope);
        least = lanes_min(least, power);
    }
    return lanes_least(least);
}

/* The lanes from row i on whose power is nowhere in the box below that of another row. */
static inline lane_mask dominated(vs_table atoms, size_t i, const double powers[2], vec3 slope) {
    return lanes_min(lanes_at(atoms, POWERS, i) - powers[0],
                     lanes_at(atoms, POWERS + 1, i) - powers[1]) >=
           l1_norm(lanes3_sub(lanes3_at(atoms, SLOPE, i), lanes3_of(slope)));
}

/* Lists a bin's atoms, nearest first. Each rules out those that it dominates, and itself. */
static bool list_bin(vs_bin_search *search, const vs_bin_rules *rules, const box_of_bins *box,
                     vs_table atoms, double least) {
    const size_t first = search->atoms.count;
    if (!vs_list_reserve(&search->atoms, first + atoms.count)) return false;
    while (least < INFINITY) {
        const size_t row = lanes_find(vs_column(atoms, POWERS + 1), atoms.count, least);
        const vec3 at = vec_sub(vs_table_vec(atoms, CENTRE, row), box->middle),
                   slope = vs_table_vec(atoms, SLOPE, row);
        const double powers[2] = {vs_column(atoms, POWERS)[row], least};
        const bool closes_bin =
            rules->culled &&
            powers[0] + fabs(slope.x) + fabs(slope.y) + fabs(slope.z) + rules->corner_square < 0;
        if (closes_bin) search->atoms.count = first;
        search->atoms.at[search->atoms.count++] = (vs_float4){(float)at.x, (float)at.y, (float)at.z,
                                                              (float)vs_column(atoms, RADIUS)[row]};
        if (closes_bin) break;
        if (!rules->culled) vs_column(atoms, POWERS + 1)[row] = INFINITY;
        lanes left = lanes_of(INFINITY);
        for (size_t i = 0; i < atoms.count; i += LANES) {
            lanes power = lanes_at(atoms, POWERS + 1, i);
            if (rules->culled)
                power = lanes_where(dominated(atoms, i, powers, slope), lanes_of(INFINITY), power);
            lanes_store(vs_column(atoms, POWERS + 1) + i, power);
            left = lanes_min(left, power);
        }
        least = lanes_least(left);
    }
    return true;
}

static bool keep_candidates(vs_table atoms, const vs_bin_rules *rules, double least,
                            vs_table *kept) {
    if (!vs_table_reserve(kept, atoms.count, COLUMNS)) return false;
    const size_t row = lanes_find(vs_column(atoms, POWERS + 1), atoms.count, least);
    const double powers[2] = {vs_column(atoms, POWERS)[row], least};
    const vec3 slope = vs_table_vec(atoms, SLOPE, row);
    vs_table out = {kept->at, 0, kept->stride};
    for (size_t i = 0; i < atoms.count; i += LANES) {
        lanes power = lanes_at(atoms, POWERS + 1, i);
        if (rules->culled)
            power = lanes_where(dominated(atoms, i, powers, slope), lanes_of(INFINITY), power);
        out.count += lanes_copy_rows(out, out.count, atoms, i, POWERS,
                                     lanes_below(power, lanes_of(INFINITY)) | lanes_only(i, row));
    }
    for (int column = 0; column < POWERS; column++)
        lanes_store(vs_column(out, column) + out.count, lanes_of(0));
    *kept = out;
    return true;
}

/* `within` is the first bin's place in the block. */
static bool search_bins(vs_bin_search *search, const vs_bin_rules *rules, int3 block, int3 within,
                        int3 size, vs_table *atoms) {
    const box_of_bins box = box_of(rules, int3_add(block, within), size);
    const double least = evaluate(*atoms, rules, &box);
    if (least == INFINITY) return true;
    const int axis = vec_largest_axis(int3_vec(size));
    if (size.at[axis] == 1) {
        const size_t first = search->atoms.count;
        if (!list_bin(search, rules, &box, *atoms, least)) return false;
        search->of_bins[within.at[2]][within.at[1]][within.at[0]].first = (uint32_t)first;
        search->of_bins[within.at[2]][within.at[1]][within.at[0]].count =
            (uint32_t)(search->atoms.count - first);
        return true;
    }
    if (!keep_candidates(*atoms, rules, least, atoms + 1)) return false;
    int3 lower = size, upper = within;
    upper.at[axis] += lower.at[axis] /= 2;
    size.at[axis] -= lower.at[axis];
    return search_bins(search, rules, block, within, lower, atoms + 1) &&
           search_bins(search, rules, block, upper, size, atoms + 1);
}

vs_status vs_search_block(vs_bin_search *search, const vs_bin_rules *rules, int3 first, int3 size,
                          vs_error *err) {
    const vs_framework *framework = rules->framework;
    const box_of_bins box = box_of(rules, first, size);
    const vec3 *half = box.half.row;
    const vs_box around = {box.middle,
                           vec_add(vec_add(vec_abs(half[0]), vec_abs(half[1])), vec_abs(half[2]))};
    VS_TRY(vs_gather_candidates(framework, around,
                                hypot(framework->largest + rules->radii[1], sqrt(rules->max_power)),
                                &search->images, err));
    vs_table *atoms = search->candidates;
    if (!vs_table_reserve(atoms, search->images.count, COLUMNS)) return vs_no_memory(err);
    atoms->count = search->images.count;
    for (size_t i = 0; i < atoms->count; i++) {
        vs_table_set_vec(*atoms, CENTRE, i, search->images.at[i].centre);
        vs_column(*atoms, RADIUS)[i] = framework->atoms[search->images.at[i].ball].radius;
    }
    for (int column = 0; column < POWERS; column++)
        lanes_store(vs_column(*atoms, column) + atoms->count, lanes_of(0));
    memset(search->of_bins, 0, sizeof search->of_bins);
    return search_bins(search, rules, first, (int3){{0}}, size, atoms) ? VS_OK : vs_no_memory(err);
}

#include "hardbody/neighbour_list.h"

#include <limits.h>

#include "hardbody/bin_candidates.h"

#define BIN_EDGE 1.0 /* Å */
#define MAX_BINS 3e5
#define MAX_POWER 2.0 /* Å², so that a walk sees an atom a step before it meets it */
#define ATOMS_IN_BIN 12.0

typedef VS_LIST(vs_float4) atom_list;

typedef struct {
    vs_neighbour_list *neighbours;
    vs_bin_rules rules;
    int blocks[3];
    atom_list *of_rows; /* of blocks, along a */
    uint32_t *firsts;   /* of each bin, in its row's list */
} builder;

/* Leaves each bin's count where the next one's start will be. */
static void note_bins(const builder *s, const vs_bin_search *search, int3 first, int3 size) {
    const int *bins = s->neighbours->bins;
    for (int c = 0; c < size.at[2]; c++)
        for (int b = 0; b < size.at[1]; b++)
            for (int a = 0; a < size.at[0]; a++) {
                const int bin =
                    ((first.at[2] + c) * bins[1] + first.at[1] + b) * bins[0] + first.at[0] + a;
                s->firsts[bin] = search->of_bins[c][b][a].first;
                s->neighbours->starts[bin + 1] = (int)search->of_bins[c][b][a].count;
            }
}

static vs_status list_row(void *context, size_t row, vs_error *err) {
    const builder *s = context;
    vs_bin_search search = {0};
    vs_status status = VS_OK;
    int3 first = {{0, (int)row % s->blocks[1] * VS_BLOCK_BINS,
                   (int)row / s->blocks[1] * VS_BLOCK_BINS}},
         size;
    for (; first.at[0] < s->neighbours->bins[0] && !status; first.at[0] += VS_BLOCK_BINS) {
        for (int k = 0; k < 3; k++)
            size.at[k] = VS_MIN(s->neighbours->bins[k] - first.at[k], VS_BLOCK_BINS);
        status = vs_search_block(&search, &s->rules, first, size, err);
        note_bins(s, &search, first, size);
    }
    s->of_rows[row].at = search.atoms.at;
    s->of_rows[row].count = search.atoms.count;
    search.atoms.at = NULL;
    vs_bin_search_free(&search);
    return status;
}

static vs_status join_rows(const builder *s, size_t rows, vs_error *err) {
    vs_neighbour_list *neighbours = s->neighbours;
    const int *bins = neighbours->bins;
    size_t count = 0;
    for (size_t row = 0; row < rows; row++) count += s->of_rows[row].count;
    if (count > INT_MAX / 2 || !vs_list_reserve(&neighbours->list, count + 1))
        return vs_no_memory(err);
    neighbours->list.count = count;
    int *starts = neighbours->starts;
    for (int line = 0, bin = 0; line < bins[1] * bins[2]; line++) {
        const vs_float4 *atoms = s->of_rows[line / bins[1] / VS_BLOCK_BINS * s->blocks[1] +
                                            line % bins[1] / VS_BLOCK_BINS]
                                     .at;
        for (int a = 0; a < bins[0]; a++, bin++) {
            for (int i = 0; i < starts[bin + 1]; i++)
                neighbours->list.at[starts[bin] + i] = atoms[s->firsts[bin] + (uint32_t)i];
            starts[bin + 1] += starts[bin];
        }
    }
    return VS_OK;
}

static size_t count_bins(const vs_reduced_cell *reduced, int bins[3]) {
    const vec3 *row = reduced->cell.row;
    double box = vec_length(row[0]) * vec_length(row[1]) * vec_length(row[2]);
    double edge = fmax(BIN_EDGE, cbrt(box / MAX_BINS));
    for (int k = 0; k < 3; k++) bins[k] = (int)ceil(vec_length(row[k]) / edge);
    return (size_t)bins[0] * (size_t)bins[1] * (size_t)bins[2];
}

double vs_neighbour_list_memory(const vs_reduced_cell *reduced, double spacing) {
    return (double)count_bins(reduced, (int[3]){0}) *
           (sizeof(int) + ATOMS_IN_BIN * (1 + 2 * spacing) * sizeof(vs_float4));
}

static void lay_out(builder *s, const vs_body *body, const int shape[3]) {
    vs_neighbour_list *neighbours = s->neighbours;
    vs_bin_rules *rules = &s->rules;
    const vs_reduced_cell *reduced = &rules->framework->reduced;
    neighbours->bin_count = count_bins(reduced, neighbours->bins);
    rules->bin = neighbours->bin = vs_grid_steps(reduced, neighbours->bins);
    neighbours->per_bin = mat_inverse(&neighbours->bin);
    mat3 half;
    for (int k = 0; k < 3; k++) {
        s->blocks[k] = (int)vs_ceil_div((size_t)neighbours->bins[k], VS_BLOCK_BINS);
        /* Half a brick, and a little more since a device may round a point into the next bin. */
        rules->overhang.row[k] =
            vec_scale(reduced->cell.row[k], 0.01 / neighbours->bins[k] + 1.5 / shape[k]);
        half.row[k] = vec_step(rules->overhang.row[k], rules->bin.row[k], 0.5);
    }
    rules->corner_square = pow(vs_longest_diagonal(&half), 2);
    rules->radii[0] = INFINITY;
    for (size_t i = 0; i < body->count; i++) {
        rules->radii[0] = fmin(rules->radii[0], body->sites[i].radius);
        rules->radii[1] = fmax(rules->radii[1], body->sites[i].radius);
    }
}

vs_status vs_neighbour_list_init(vs_neighbour_list *neighbours, const vs_framework *framework,
                                 const vs_body *body, const int shape[3], vs_kernel kernel,
                                 vs_work work, vs_error *err) {
    *neighbours = (vs_neighbour_list){
        .max_power = MAX_POWER, .smallest = framework->smallest, .largest = framework->largest};
    builder s = {neighbours, .rules = {framework, .max_power = MAX_POWER,
                                       .culled = kernel == VS_KERNEL_CULLED}};
    lay_out(&s, body, shape);
    const size_t rows = (size_t)s.blocks[1] * (size_t)s.blocks[2];
    neighbours->starts = vs_new_array(int, neighbours->bin_count + 1);
    s.firsts = vs_new_array(uint32_t, neighbours->bin_count);
    s.of_rows = vs_new_array(atom_list, rows);
    vs_status status = neighbours->starts && s.firsts && s.of_rows
                           ? vs_work_run(work, rows, list_row, &s, err)
                           : vs_no_memory(err);
    if (!status) status = join_rows(&s, rows, err);
    for (size_t i = 0; s.of_rows && i < rows; i++) free(s.of_rows[i].at);
    free(s.of_rows);
    free(s.firsts);
    return status;
}

void vs_neighbour_list_free(vs_neighbour_list *neighbours) {
    free(neighbours->starts);
    free(neighbours->list.at);
}

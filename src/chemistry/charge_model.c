/* A small message-passing network. Each atom has a state of WIDTH numbers, which starts as its
 * element's. Each layer updates it from the atom's own state, the sum of its neighbours' states,
 * and that sum weighted by how far each bond is stretched. The last state gives a charge and the
 * error to be expected of it. tools/fit_charges.py fits the weights, and holds the same network. */
#include "chemistry/charge_model.h"

#include "base/hash.h"
#include "base/sort.h"
#include "chemistry/charge_domain.h"

#include "chemistry/charge_weights.inc"

#define BOND_WEIGHT 0.4F
#define STRETCH_WEIGHT 3.0F /* per Å */
#define USUAL_DOUBT 0.02    /* e */
#define MAX_MEAN_DOUBT 0.04 /* e; MOFs like those of the fit have 0.01 to 0.03 */
#define SHELLS 12           /* of neighbours, by which equivalent atoms are known */

typedef float state[WIDTH];

static void update(const vs_bonds *bonds, int layer, state *before, size_t atom, state after) {
    float inputs[3 * WIDTH] = {0}, sums[WIDTH];
    memcpy(inputs, before[atom], sizeof(state));
    VS_FOR_BONDS(bond, bonds, atom) {
        const double usual =
            vs_usual_bond(bonds->atoms[atom].element, vs_element_at_end(bonds, bond));
        const float stretch = STRETCH_WEIGHT * (bond->length - (float)usual);
        for (int k = 0; k < WIDTH; k++) {
            inputs[WIDTH + k] += BOND_WEIGHT * before[bond->atom][k];
            inputs[2 * WIDTH + k] += stretch * before[bond->atom][k];
        }
    }
    memcpy(sums, layers[layer][VS_COUNT(inputs)], sizeof sums);
    for (int i = 0; i < 3 * WIDTH; i++)
        for (int k = 0; k < WIDTH; k++) sums[k] += inputs[i] * layers[layer][i][k];
    /* A rectified sum raises its own number and lowers the next, so a state can go both ways. */
    for (int k = 0; k < WIDTH; k++)
        after[k] =
            before[atom][k] + VS_MAX(sums[k], 0) - 0.5F * VS_MAX(sums[(k + WIDTH - 1) % WIDTH], 0);
}

static double output_of(const state last, int which) {
    double sum = outputs[WIDTH][which];
    for (int k = 0; k < WIDTH; k++) sum += last[k] * outputs[k][which];
    return sum;
}

static double doubt_of(const state last) {
    return USUAL_DOUBT * exp(fmax(-4, fmin(output_of(last, 1), 4)));
}

/* The cell is made neutral at the cost of the atoms whose charges are the least certain. */
static vs_status read_out(state *last, size_t count, double *charges, vs_error *err) {
    double net = 0, doubt = 0;
    for (size_t i = 0; i < count; i++) {
        net += charges[i] = output_of(last[i], 0);
        doubt += doubt_of(last[i]);
    }
    for (size_t i = 0; i < count; i++) charges[i] -= net * doubt_of(last[i]) / doubt;
    if (doubt <= MAX_MEAN_DOUBT * (double)count) return VS_OK;
    return vs_fail(err, VS_ERR_INPUT,
                   "the structure is too unlike the MOFs that the model was fitted to: it expects "
                   "to be off by %.2f e on average",
                   doubt / (double)count);
}

static vs_status run_network(const vs_bonds *bonds, double *charges, vs_error *err) {
    const size_t count = bonds->atom_count;
    state *states = vs_new_array(state, 2 * count), *before = states;
    if (!states) return vs_no_memory(err);
    for (size_t i = 0; i < count; i++)
        memcpy(before[i], first_states[bonds->atoms[i].element], sizeof(state));
    for (int layer = 0; layer < LAYERS; layer++) {
        state *after = before == states ? states + count : states;
        for (size_t i = 0; i < count; i++) update(bonds, layer, before, i, after[i]);
        before = after;
    }
    const vs_status status = read_out(before, count, charges, err);
    free(states);
    return status;
}

/* Atoms keep one colour for as long as their neighbours' colours agree (Weisfeiler and Leman). */
static void colour_atoms(const vs_bonds *bonds, uint64_t *colours, uint64_t *marks) {
    for (size_t i = 0; i < bonds->atom_count; i++) colours[i] = (uint64_t)bonds->atoms[i].element;
    for (int shell = 0; shell < SHELLS; shell++) {
        for (size_t i = 0; i < bonds->atom_count; i++)
            marks[i] = vs_hash_bytes(&colours[i], sizeof *colours, 0);
        for (size_t i = 0; i < bonds->atom_count; i++)
            VS_FOR_BONDS(bond, bonds, i) colours[i] += marks[bond->atom];
    }
}

static vs_status average_equivalent(const vs_bonds *bonds, double *charges, vs_error *err) {
    const size_t count = bonds->atom_count;
    uint64_t *colours = vs_new_array(uint64_t, 2 * count), *order = colours + count;
    if (!colours) return vs_no_memory(err);
    colour_atoms(bonds, colours, order);
    for (size_t i = 0; i < count; i++) order[i] = i;
    const bool is_sorted = vs_sort_by_keys(order, count, sizeof *order, colours);
    for (size_t first = 0, end = 0; first < count && is_sorted; first = end) {
        double sum = 0;
        while (end < count && colours[order[end]] == colours[order[first]])
            sum += charges[order[end++]];
        for (size_t i = first; i < end; i++) charges[order[i]] = sum / (double)(end - first);
    }
    free(colours);
    return is_sorted ? VS_OK : vs_no_memory(err);
}

vs_status vs_predict_charges(const vs_structure *structure, double *charges, vs_error *err) {
    vs_bonds bonds;
    vs_status status = vs_bonds_init(&bonds, &structure->cell, &structure->atoms, err);
    if (!status) status = vs_check_charge_domain(structure, &bonds, err);
    if (!status) status = run_network(&bonds, charges, err);
    if (!status) status = average_equivalent(&bonds, charges, err);
    vs_bonds_free(&bonds);
    return status;
}

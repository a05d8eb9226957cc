#include "io/site_weights.h"

#define ROUNDING 0.02 /* relative */

/* No site on a special position may exceed its full weight, and most must have just that. Water and
 * ions are often truly half there, so the proof must come from others: several, or the heaviest. */
static bool are_weights(const vs_listed_sites *sites, const double *full) {
    size_t special = 0, at_full = 0, witnesses = 0;
    int heaviest = 0, heaviest_witness = 0;
    for (size_t i = 0; i < sites->count; i++) {
        const vs_atom *atom = &sites->at[i].atom;
        heaviest = VS_MAX(heaviest, atom->element);
        if (full[i] == 0 || full[i] > 0.75) continue;
        if (atom->occupancy > full[i] * (1 + ROUNDING)) return false;
        special++;
        if (atom->occupancy < full[i] * (1 - ROUNDING)) continue;
        at_full++;
        if (vs_element_is_among(atom->element, " H O F Cl Br I Li Na K Rb Cs ")) continue;
        witnesses++;
        heaviest_witness = VS_MAX(heaviest_witness, atom->element);
    }
    return 2 * at_full > special &&
           (witnesses > 2 || (heaviest_witness == heaviest && heaviest > VS_FLUORINE));
}

vs_status vs_undo_site_weights(vs_raw_structure *raw, const vs_atoms *atoms, bool *changed,
                               vs_error *err) {
    const size_t operators = raw->structure->operators.count;
    if (operators < 2 || raw->options->disorder == VS_DISORDER_ALL) return VS_OK;
    double *full = vs_new_array(double, raw->sites.count);
    if (!full) return vs_no_memory(err);
    for (size_t i = 0; i < atoms->count; i++) full[atoms->at[i].site] += 1 / (double)operators;
    const bool found = are_weights(&raw->sites, full);
    for (size_t i = 0; i < raw->sites.count && found; i++) {
        double *occupancy = &raw->sites.at[i].atom.occupancy;
        if (full[i] > 0)
            *occupancy = *occupancy > full[i] * (1 - ROUNDING) ? 1 : *occupancy / full[i];
    }
    free(full);
    if (!found) return VS_OK;
    *changed = true;
    return vs_warn(&raw->structure->warnings, "occupancy_weighted", err,
                   "the occupancies of the sites on special positions match their multiplicities, "
                   "so they are read as weights, and those sites as full");
}

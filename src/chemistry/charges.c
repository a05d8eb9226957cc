#include "chemistry/charges.h"

#include "base/text.h"
#include "chemistry/charge_model.h"
#include "io/scan.h"

/* Files round their charges, so a cell counts as neutral within this much for each atom, or for a
 * hundred atoms in a smaller cell. */
#define ROUNDING 1e-5
/* Past both of these, ions are missing or the charges belong to another structure. */
#define MAX_NET_CHARGE 0.5
#define MAX_NET_CHARGE_PER_ATOM 0.002

#define MIN_LARGEST_CHARGE 0.01 /* a column with nothing larger is a placeholder */
#define FRACTION_ROUNDING 0.004 /* lets 0.33 count as a third */

#define SOURCE_COUNT 4

typedef struct {
    bool automatic;
    vs_charge_source sources[SOURCE_COUNT]; /* the first that is to be had is taken */
    size_t count;
} request;

static const char *const option_names[SOURCE_COUNT] = {[VS_CHARGES_NONE] = "none",
                                                       [VS_CHARGES_FILE] = "file",
                                                       [VS_CHARGES_FORCEFIELD] = "forcefield",
                                                       [VS_CHARGES_PREDICTED] = "predict"};

const char *vs_charge_source_name(vs_charge_source source) {
    return source == VS_CHARGES_FILE        ? "structure"
           : source == VS_CHARGES_PREDICTED ? "predicted"
                                            : option_names[source];
}

static vs_status parse(const char *asked, request *r, vs_error *err) {
    vs_span rest = vs_span_of(asked ? asked : "auto"), word;
    *r = (request){0};
    if (vs_equals(rest, "auto")) {
        *r = (request){true, {VS_CHARGES_FORCEFIELD, VS_CHARGES_FILE, VS_CHARGES_PREDICTED}, 3};
        return VS_OK;
    }
    bool valid = true;
    while (valid && vs_next_field(&rest, ",", &word)) {
        int source = 0;
        while (source < SOURCE_COUNT && !vs_equals(word, option_names[source])) source++;
        valid = source < SOURCE_COUNT && r->count < SOURCE_COUNT;
        if (valid) r->sources[r->count++] = (vs_charge_source)source;
    }
    if (valid && r->count) return VS_OK;
    return vs_fail(
        err, VS_ERR_ARGUMENT,
        "the charges must be auto, file, forcefield, predict or none, or several of the last "
        "four with commas, not '%s'",
        asked);
}

vs_status vs_check_charge_option(const char *asked, vs_error *err) {
    request unused;
    return parse(asked, &unused, err);
}

/* A partial charge lies well within an element's oxidation states. These ranges leave room around
 * the DDEC charges of 2379 MOFs (Nazarian, Camp and Sholl 2016) and the charges of zeolite force
 * fields. The last is for all other elements. */
static const struct {
    const char *symbols;
    double lowest, highest;
} believable[] = {
    {" H ", -0.8, 0.8},
    {" C ", -1.8, 1.8},
    {" N ", -2.0, 1.5},
    {" O ", -1.8, 0.6},
    {" F ", -1.1, 0.3},
    {" Cl Br I ", -1.1, 3.0},
    {" S Se Te P As ", -2.0, 3.5},
    {" Li Na K Rb Cs ", -0.2, 1.2},
    {" Be Mg Ca Sr Ba Zn Cd Hg ", -0.3, 2.2},
    {" B Al Ga In Sc Y La Pr Nd Sm Eu Gd Tb Dy Ho Er Tm Yb Lu Cu Ag Au Co Ni Fe ", -1.2, 3.2},
    {NULL, -1.2, 4.0},
};

static size_t range_of(int element) {
    size_t i = 0;
    while (believable[i].symbols && !vs_element_is_among(element, believable[i].symbols)) i++;
    return i;
}

/* Formal charges put each metal in its oxidation state, share the opposite charge evenly among a
 * few ligand atoms, and leave the rest at 0. A real set may show one such sign, as Si +1.5 and O
 * -0.75 are simple fractions and a zeolite's Ca may be +2, but it does not show two. */
static bool look_formal(const vs_structure *structure, const double *charges) {
    size_t zeros = 0, count = structure->atoms.count;
    bool all_simple = true, has_full_ion = false, metals_are_whole = true;
    for (size_t i = 0; i < count; i++) {
        int element = structure->atoms.at[i].element;
        double charge = charges[i];
        bool is_metal = vs_element_is_metal(element), is_whole = charge == rint(charge);
        zeros += charge == 0;
        all_simple &= fabs(charge - rint(12 * charge) / 12) < FRACTION_ROUNDING;
        has_full_ion |= is_whole && charge >= (is_metal ? 2 : 3);
        metals_are_whole &= is_whole || !is_metal;
    }
    int signs = all_simple + (has_full_ion && metals_are_whole) + (4 * zeros >= count);
    return signs >= 2 || 2 * zeros > count;
}

/* These two fail with the reason to doubt the charges, as the end of a sentence. */
static vs_status check_atoms(const vs_structure *structure, const double *charges, vs_error *why) {
    size_t ranges[VS_ELEMENT_COUNT];
    for (int element = 1; element < VS_ELEMENT_COUNT; element++)
        if (structure->element_counts[element]) ranges[element] = range_of(element);
    size_t worst = 0;
    double worst_excess = 0, largest = 0;
    for (size_t i = 0; i < structure->atoms.count; i++) {
        size_t range = ranges[structure->atoms.at[i].element];
        double excess =
            fmax(believable[range].lowest - charges[i], charges[i] - believable[range].highest);
        if (excess > worst_excess) {
            worst_excess = excess;
            worst = i;
        }
        largest = fmax(largest, fabs(charges[i]));
    }
    if (largest < MIN_LARGEST_CHARGE) return vs_fail(why, VS_ERR_INPUT, "are all but zero");
    if (look_formal(structure, charges))
        return vs_fail(why, VS_ERR_INPUT, "look formal, not partial");
    if (worst_excess == 0) return VS_OK;
    return vs_fail(why, VS_ERR_INPUT, "are not plausible, with %s at %+.2f e",
                   vs_element_symbol(structure->atoms.at[worst].element), charges[worst]);
}

static vs_status check_believable(const vs_structure *structure, const vs_charges *charges,
                                  vs_error *why) {
    /* A force field's own charges are right for it, whatever their size. */
    if (charges->source == VS_CHARGES_FILE) VS_TRY(check_atoms(structure, charges->of_atoms, why));
    double limit = fmax(MAX_NET_CHARGE, MAX_NET_CHARGE_PER_ATOM * (double)structure->atoms.count);
    if (fabs(charges->net) <= limit) return VS_OK;
    return vs_fail(why, VS_ERR_INPUT, "leave the cell far from neutral, at %+.4g e", charges->net);
}

/* Sets `any` if the source has a charge for some atom. As in RASPA2, an atom that the force field
 * does not list keeps the charge that its file gives it. */
static vs_status gather(const vs_structure *structure, const vs_forcefield *ff, vs_charges *charges,
                        bool *any, vs_error *err) {
    *any = charges->source == VS_CHARGES_FILE && structure->has_charges;
    charges->net = 0;
    for (size_t i = 0; i < structure->atoms.count; i++) {
        const vs_atom *atom = &structure->atoms.at[i];
        vs_typing typing = {0};
        if (charges->source == VS_CHARGES_FORCEFIELD)
            VS_TRY(vs_find_type(ff, atom->label, atom->element, "framework's", &typing, err));
        const vs_pseudo_atom *listed = typing.pseudo_atom;
        if (listed && listed->fault)
            return vs_fail(err, VS_ERR_INPUT,
                           "the charge of the framework's atom type '%s' cannot be used: %s",
                           listed->type, listed->fault);
        *any |= listed && listed->charge != 0;
        charges->of_atoms[i] = listed ? listed->charge : atom->charge;
        charges->net += charges->of_atoms[i];
    }
    return VS_OK;
}

static vs_status accept(const vs_structure *structure, const vs_charges *charges,
                        vs_warnings *warnings, vs_error *err) {
    size_t atoms = structure->atoms.count;
    for (size_t i = 0; i < atoms; i++)
        if (fabs(charges->of_atoms[i]) > VS_MAX_CHARGE)
            return vs_fail(err, VS_ERR_INPUT, "an atom has a charge of %g e, past the limit of %g",
                           charges->of_atoms[i], VS_MAX_CHARGE);
    if (fabs(charges->net) <= ROUNDING * fmax(100, (double)atoms)) return VS_OK;
    return vs_warn(warnings, "charged_cell", err,
                   "the cell is not neutral: its charges add up to %+.4g e, which a uniform "
                   "background offsets; check for missing ions or charges",
                   charges->net);
}

/* Fails with the reason why each source that was tried gave no charges. */
static vs_status refuse(const request *r, const vs_forcefield *ff, const vs_probe *probe,
                        const vs_error doubts[SOURCE_COUNT], vs_error *err) {
    vs_text text = {0};
    for (size_t i = 0; i < r->count; i++) {
        vs_charge_source source = r->sources[i];
        bool of_file = source == VS_CHARGES_FILE;
        if (i) vs_text_add(&text, "; ");
        if (source == VS_CHARGES_PREDICTED) {
            vs_text_add(&text, "none can be predicted, since %s", doubts[source].message);
            continue;
        }
        vs_text_add(&text, "%s%s", of_file ? "the structure's file" : "the force field ",
                    of_file ? "" : ff->source);
        if (doubts[source].status)
            vs_text_add(&text, " has charges that %s (--charges %s takes them all the same)",
                        doubts[source].message, option_names[source]);
        else
            vs_text_add(&text, " has none");
    }
    vs_status status =
        text.failed ? vs_no_memory(err)
        : !probe    ? vs_fail(err, VS_ERR_INPUT, "there are no charges: %s", text.at)
                    : vs_fail(err, VS_ERR_INPUT,
                              "the probe %s has charges, so the framework needs them too, but %s. "
                                 "Give a file with partial charges, or --charges none to leave "
                                 "electrostatics out",
                              probe->name, text.at);
    free(text.at);
    return status;
}

static vs_status warn_of_unused(const vs_forcefield *ff, vs_charge_source taken,
                                const vs_error doubts[SOURCE_COUNT], vs_warnings *warnings,
                                vs_error *err) {
    if (doubts[VS_CHARGES_FORCEFIELD].status)
        VS_TRY(vs_warn(warnings, "forcefield_charges_unused", err,
                       "the charges of the force field %s %s, so %s are used", ff->source,
                       doubts[VS_CHARGES_FORCEFIELD].message,
                       taken == VS_CHARGES_FILE ? "the file's" : "predicted ones"));
    if (!doubts[VS_CHARGES_FILE].status) return VS_OK;
    return vs_warn(warnings, "file_charges_unused", err,
                   "the file's charges %s, so predicted ones are used; --charges file takes them "
                   "all the same",
                   doubts[VS_CHARGES_FILE].message);
}

static bool has_charges(const vs_probe *probe) {
    for (size_t i = 0; i < probe->site_count; i++)
        if (probe->sites[i].charge != 0) return true;
    return false;
}

vs_status vs_select_charges(const char *asked, const vs_structure *structure,
                            const vs_forcefield *ff, const vs_probe *probe, vs_charges *charges,
                            vs_warnings *warnings, vs_error *err) {
    request r;
    *charges = (vs_charges){0};
    VS_TRY(parse(asked, &r, err));
    if (probe && !has_charges(probe)) return VS_OK;
    if (r.automatic && ff->uses_file_charges)
        r = (request){true, {VS_CHARGES_FILE, VS_CHARGES_PREDICTED}, 2};
    if (!(charges->of_atoms = vs_new_array(double, structure->atoms.count)))
        return vs_no_memory(err);
    vs_error doubts[SOURCE_COUNT] = {0};
    for (size_t i = 0; i < r.count; i++) {
        bool any;
        if ((charges->source = r.sources[i]) == VS_CHARGES_NONE) {
            free(charges->of_atoms);
            *charges = (vs_charges){0};
            return VS_OK;
        }
        vs_error *doubt = &doubts[charges->source];
        if (charges->source == VS_CHARGES_PREDICTED) {
            charges->net = 0;
            if (vs_predict_charges(structure, charges->of_atoms, doubt) == VS_ERR_MEMORY)
                return vs_no_memory(err);
        } else {
            VS_TRY(gather(structure, ff, charges, &any, err));
            if (!any) continue;
            if (r.automatic) check_believable(structure, charges, doubt);
        }
        if (doubt->status) continue;
        VS_TRY(warn_of_unused(ff, charges->source, doubts, warnings, err));
        return accept(structure, charges, warnings, err);
    }
    return refuse(&r, ff, probe, doubts, err);
}

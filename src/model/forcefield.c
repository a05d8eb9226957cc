#include "model/forcefield.h"

#include <ctype.h>
#include <stdio.h>
#include <strings.h>

#include "model/radii.h"

/* From hydrogen on, in K: the well depths of the Universal Force Field (Rappé et al. 1992). */
static const double uff_epsilons[] = {
    22.142,  28.180,  12.580,  42.774,  90.580,  52.838,  34.722,  30.193,  25.161,  21.135,
    15.097,  55.857,  254.126, 202.294, 153.482, 137.882, 114.231, 93.096,  17.613,  119.766,
    9.561,   8.555,   8.052,   7.548,   6.542,   6.542,   7.045,   7.548,   2.516,   62.399,
    208.836, 190.720, 155.495, 146.437, 126.308, 110.708, 20.129,  118.257, 36.232,  34.722,
    29.690,  28.180,  24.155,  28.180,  26.671,  24.155,  18.116,  114.734, 301.428, 285.325,
    225.946, 200.281, 170.591, 167.069, 22.645,  183.172, 8.555,   6.542,   5.032,   5.032,
    4.529,   4.026,   4.026,   4.529,   3.523,   3.523,   3.523,   3.523,   3.019,   114.734,
    20.632,  36.232,  40.761,  33.716,  33.212,  18.619,  36.735,  40.258,  19.626,  193.740,
    342.189, 333.635, 260.668, 163.546, 142.914, 124.798, 25.161,  203.301, 16.606,  13.084,
    11.071,  11.071,  9.561,   8.052,   7.045,   6.542,   6.542,   6.542,   6.039,   6.039,
    5.535,   5.535,   5.535};

#define KELVIN_PER_KCAL 503.2195 /* per mole */

/* Table II of Mayo, Olafson and Goddard (1990): the distance of the minimum in Å, and its depth in
 * kcal/mol. */
static const struct {
    const char *element;
    double distance, depth;
} dreiding[] = {
    {"H", 3.195, 0.0152},  {"B", 4.02, 0.095},   {"C", 3.8983, 0.0951},  {"N", 3.6621, 0.0774},
    {"O", 3.4046, 0.0957}, {"F", 3.472, 0.0725}, {"Al", 4.39, 0.31},     {"Si", 4.27, 0.31},
    {"P", 4.15, 0.32},     {"S", 4.03, 0.344},   {"Cl", 3.9503, 0.2833}, {"Ga", 4.39, 0.4},
    {"Ge", 4.27, 0.4},     {"As", 4.15, 0.41},   {"Se", 4.03, 0.43},     {"Br", 3.95, 0.37},
    {"In", 4.59, 0.55},    {"Sn", 4.47, 0.55},   {"Sb", 4.35, 0.55},     {"Te", 4.23, 0.57},
    {"I", 4.15, 0.51},     {"Na", 3.144, 0.5},   {"Ca", 3.472, 0.05},    {"Fe", 4.54, 0.055},
    {"Zn", 4.54, 0.055}};

static bool add_rule(vs_forcefield *ff, const char *type, double epsilon, double sigma) {
    vs_lj_type rule = {.well = {.epsilon = epsilon, .sigma = sigma}};
    snprintf(rule.type, sizeof rule.type, "%s", type);
    return vs_list_push(&ff->rules, rule);
}

static vs_status fill_uff(vs_forcefield *ff, vs_error *err) {
    double radii[VS_ELEMENT_COUNT];
    vs_radii_built_in("uff", radii);
    for (int element = 1; element <= (int)VS_COUNT(uff_epsilons); element++)
        if (!add_rule(ff, vs_element_symbol(element), uff_epsilons[element - 1],
                      2 * radii[element]))
            return vs_no_memory(err);
    return VS_OK;
}

/* Later rules win, so UFF's remain only for the elements that DREIDING lacks. */
static vs_status fill_dreiding(vs_forcefield *ff, vs_error *err) {
    VS_TRY(fill_uff(ff, err));
    for (size_t i = 0; i < ff->rules.count; i++) ff->rules.at[i].is_fallback = true;
    for (size_t i = 0; i < VS_COUNT(dreiding); i++)
        if (!add_rule(ff, dreiding[i].element, KELVIN_PER_KCAL * dreiding[i].depth,
                      dreiding[i].distance / pow(2, 1.0 / 6)))
            return vs_no_memory(err);
    return VS_OK;
}

/* Bai, Tsapatsis and Siepmann (2013), for all-silica zeolites. */
static vs_status fill_trappe_zeo(vs_forcefield *ff, vs_error *err) {
    bool filled = add_rule(ff, "O", 53, 3.3) && add_rule(ff, "Si", 22, 2.3) &&
                  vs_list_push(&ff->atoms, (vs_pseudo_atom){.type = "O", .charge = -0.75}) &&
                  vs_list_push(&ff->atoms, (vs_pseudo_atom){.type = "Si", .charge = 1.5});
    return filled ? VS_OK : vs_no_memory(err);
}

static vs_status fill_auto(vs_forcefield *ff, vs_error *err) {
    VS_TRY(vs_forcefield_new("trappe-zeo", &ff->for_silica, err));
    return vs_forcefield_new("uff", &ff->for_others, err);
}

static const struct {
    const char *name;
    vs_status (*fill)(vs_forcefield *, vs_error *);
} built_in[] = {{"auto", fill_auto},
                {"uff", fill_uff},
                {"dreiding", fill_dreiding},
                {"trappe-zeo", fill_trappe_zeo}};

const char *vs_built_in_forcefield(const char *name) {
    for (size_t i = 0; i < VS_COUNT(built_in); i++)
        if (strcasecmp(name, built_in[i].name) == 0) return built_in[i].name;
    return NULL;
}

vs_status vs_forcefield_new(const char *source, vs_forcefield **out, vs_error *err) {
    vs_forcefield *ff = *out = calloc(1, sizeof *ff);
    if (!ff || !(ff->source = strdup(source))) return vs_no_memory(err);
    for (size_t i = 0; i < VS_COUNT(built_in); i++)
        if ((ff->built_in = strcmp(source, built_in[i].name) == 0))
            return built_in[i].fill(ff, err);
    return VS_OK;
}

void vs_forcefield_free(vs_forcefield *ff) {
    if (!ff) return;
    free(ff->source);
    free(ff->rules.at);
    free(ff->atoms.at);
    free(ff->pairs.at);
    for (size_t i = 0; i < ff->gases.count; i++) {
        free(ff->gases.at[i].path);
        vs_probe_free(ff->gases.at[i].molecule);
    }
    free(ff->gases.at);
    vs_messages_free(&ff->faults);
    vs_messages_free(&ff->paths);
    vs_forcefield_free(ff->for_silica);
    vs_forcefield_free(ff->for_others);
    free(ff);
}

size_t vs_unnumbered_length(const char *label) {
    size_t length = strlen(label);
    while (length && isdigit((unsigned char)label[length - 1])) length--;
    return length;
}

/* As in RASPA, case does not count, and a pattern that ends in _ matches by what comes before. That
 * part must have at least `least` characters. */
static bool matches(const char *pattern, const char *type, size_t least) {
    size_t length = strlen(pattern) - 1;
    if (pattern[length] != '_') return strcasecmp(pattern, type) == 0;
    return length >= least && strncasecmp(pattern, type, length) == 0;
}

/* Whether a pattern such as Ne_ is for an element other than the atom's, which is 0 if unknown. */
static bool is_wildcard_of_other_element(const char *pattern, int element) {
    size_t length = strlen(pattern) - 1;
    if (!element || pattern[length] != '_' || length < 1 || length > 2) return false;
    int spelt = vs_element_number((char[3]){pattern[0], length == 2 ? pattern[1] : '\0'});
    return spelt && spelt <= VS_LAST_ACTINIDE && spelt != element;
}

/* Unlike in RASPA, C_ does not take in Cl or Cu, and Ne_ does not take in a nitrogen named NE1. */
static const vs_lj_type *last_rule(const vs_forcefield *ff, const char *type, int element) {
    size_t least = element ? strlen(vs_element_symbol(element)) : 0;
    for (size_t i = ff->rules.count; i-- > 0;) {
        const char *pattern = ff->rules.at[i].type;
        if (matches(pattern, type, least) && !is_wildcard_of_other_element(pattern, element))
            return &ff->rules.at[i];
    }
    return NULL;
}

/* Beside C_, which is any carbon, a plain C is a guest's: in RASPA's own files, a united atom. */
static const vs_lj_type *rule_for(const vs_forcefield *ff, const char *type, int element) {
    const vs_lj_type *rule = last_rule(ff, type, element);
    if (!rule || !element || strcasecmp(rule->type, vs_element_symbol(element)) != 0) return rule;
    char general[VS_NAME_SIZE];
    snprintf(general, sizeof general, "%s_", vs_element_symbol(element));
    const vs_lj_type *of_element = last_rule(ff, general, element);
    return of_element ? of_element : rule;
}

static const vs_pseudo_atom *pseudo_atom_for(const vs_forcefield *ff, const char *type,
                                             bool in_framework) {
    for (size_t i = 0; i < ff->atoms.count; i++) {
        const vs_pseudo_atom *atom = &ff->atoms.at[i];
        if (strcasecmp(atom->type, type) == 0 && !(in_framework && atom->guest_only)) return atom;
    }
    return NULL;
}

/* Whether the force field's type of this name belongs to another element, as Ca does for a carbon
 * that is labelled Ca1. The element column of a pseudo atom decides, or without one the spelling. A
 * type that matches the whole label is believed unless both speak against it. */
static bool is_type_of_other_element(const vs_forcefield *ff, const char *name, bool is_whole_label,
                                     int element) {
    int spelt = vs_element_number(name);
    if (!element || spelt == element) return false;
    const vs_pseudo_atom *atom = pseudo_atom_for(ff, name, false);
    if (atom && atom->element)
        return atom->element != element && (!is_whole_label || atom->element == spelt);
    const vs_lj_type *rule = last_rule(ff, name, element);
    return !is_whole_label && spelt && rule && strcmp(rule->type, vs_element_symbol(spelt)) == 0;
}

/* Pairs are matched by the type's name alone. So a nitrogen NE1 that a pair for Ne_ would take in
 * goes by the name N_ instead. */
static void avoid_pairs_of_other_element(const vs_forcefield *ff, int element, vs_typing *typing) {
    for (size_t i = 0; i < 2 * ff->pairs.count; i++) {
        const char *pattern = ff->pairs.at[i / 2].types[i % 2];
        if (matches(pattern, typing->type, 2) && is_wildcard_of_other_element(pattern, element))
            snprintf(typing->type, sizeof typing->type, "%s_", vs_element_symbol(element));
    }
}

vs_status vs_find_type(const vs_forcefield *ff, const char *label, int element, const char *whose,
                       vs_typing *typing, vs_error *err) {
    const char *symbol = element ? vs_element_symbol(element) : "";
    /* To a table of elements, a carbon called CA would be calcium. */
    if (ff->built_in && element) label = "";
    char unnumbered[VS_NAME_SIZE];
    snprintf(unnumbered, sizeof unnumbered, "%.*s", element ? (int)vs_unnumbered_length(label) : 0,
             label);
    const char *const names[] = {label, unnumbered, symbol};
    if (strcmp(unnumbered, label) == 0) *unnumbered = '\0';
    *typing = (vs_typing){0};
    for (size_t n = 0; n < VS_COUNT(names); n++) {
        if (!*names[n] || is_type_of_other_element(ff, names[n], n == 0, element)) continue;
        if (!typing->rule && (typing->rule = rule_for(ff, names[n], element)))
            snprintf(typing->type, sizeof typing->type, "%s", names[n]);
        if (!typing->pseudo_atom) typing->pseudo_atom = pseudo_atom_for(ff, names[n], element);
    }
    if (!typing->rule)
        return vs_fail(err, VS_ERR_INPUT,
                       "the force field %s has no Lennard-Jones parameters for the %s atom type "
                       "'%s'; %s",
                       ff->source, whose, *label ? label : symbol,
                       ff->built_in ? "name a --forcefield that has them"
                                    : "add them to its files");
    avoid_pairs_of_other_element(ff, element, typing);
    if (!typing->rule->fault) return VS_OK;
    return vs_fail(err, VS_ERR_INPUT, "the %s atom type '%s' needs a row that cannot be used: %s",
                   whose, typing->type, typing->rule->fault);
}

const vs_pair_rule *vs_pair_rule_for(const vs_forcefield *ff, vs_pair_aspect aspect, const char *a,
                                     const char *b) {
    for (size_t i = ff->pairs.count; *a && *b && i-- > 0;) {
        const vs_pair_rule *pair = &ff->pairs.at[i];
        for (int side = 0; side < 2 && pair->aspect == aspect; side++)
            if (matches(pair->types[side], a, 0) && matches(pair->types[!side], b, 0)) return pair;
    }
    return NULL;
}

bool vs_have_same_pairs(const vs_forcefield *ff, const char *a, const char *b) {
    for (size_t i = 0; i < 2 * ff->pairs.count; i++) {
        const char *type = ff->pairs.at[i / 2].types[i % 2];
        if (matches(type, a, 0) != matches(type, b, 0)) return false;
    }
    return true;
}

const char *vs_truncation_name(vs_truncation truncation) {
    static const char *const names[] = {[VS_TRUNCATION_AUTO] = "auto",
                                        [VS_TRUNCATION_PLAIN] = "plain",
                                        [VS_TRUNCATION_SHIFTED] = "shifted",
                                        [VS_TRUNCATION_TAIL] = "tail"};
    return names[truncation];
}

#include "potential/interactions.h"

#include "base/text.h"
#include "model/pair_rules.h"

#define FEYNMAN_HIBBS 2.021197 /* ħ² / 24k, in u Å² K */

static bool same_pairs(const vs_forcefield *ff, const vs_interactions *model, const char *a,
                       const char *b) {
    for (size_t k = 0; k < model->kind_count && ff->pairs.count; k++)
        for (vs_pair_aspect aspect = VS_PAIR_WELL; aspect <= VS_PAIR_MIXING; aspect++)
            if (vs_pair_rule_for(ff, aspect, a, model->kinds[k].site->type) !=
                vs_pair_rule_for(ff, aspect, b, model->kinds[k].site->type))
                return false;
    return true;
}

/* `like` is the last atom of the same element, or NULL. */
static vs_status type_atom(vs_interactions *model, const vs_forcefield *ff, size_t index,
                           const vs_atom *like, vs_error *err) {
    const vs_atom *atoms = model->structure->atoms.at, *atom = &atoms[index];
    /* A table of elements ignores the labels. */
    if (like && ((ff->built_in && atom->element) || strcmp(atom->label, like->label) == 0)) {
        model->types.at[model->type_of_atom[index] = model->type_of_atom[like - atoms]].count++;
        return VS_OK;
    }
    vs_atom_type found = {0};
    VS_TRY(vs_find_type(ff, atom->label, atom->element, "framework's", &found.typing, err));
    uint32_t type = 0;
    while (type < model->types.count &&
           (model->types.at[type].typing.rule != found.typing.rule ||
            !same_pairs(ff, model, model->types.at[type].typing.type, found.typing.type)))
        type++;
    if (type == model->types.count && !vs_list_push(&model->types, found)) return vs_no_memory(err);
    model->types.at[type].count++;
    model->type_of_atom[index] = type;
    return VS_OK;
}

static size_t add_kind(vs_interactions *model, const vs_site *site) {
    for (size_t k = 0; k < model->kind_count; k++) {
        const vs_site *known = model->kinds[k].site;
        if (known->epsilon == site->epsilon && known->sigma == site->sigma &&
            known->charge == site->charge && known->quantum_mass == site->quantum_mass &&
            strcmp(known->type, site->type) == 0)
            return k;
    }
    model->kinds[model->kind_count].site = site;
    return model->kind_count++;
}

vs_pair vs_pair_of(const vs_pair_rule *rule, double cutoff, double temperature) {
    vs_pair pair = {.attraction = 4 * rule->well.epsilon * pow(rule->well.sigma, 6)};
    pair.repulsion = pair.attraction * pow(rule->well.sigma, 6);
    if (rule->well.reduced_mass > 0 && pair.repulsion > 0)
        pair.quantum = FEYNMAN_HIBBS / (rule->well.reduced_mass * temperature);
    if (!rule->shifted) return pair;
    pair.shift = vs_pair_energy(&pair, cutoff * cutoff);
    return pair;
}

void vs_add_tail(vs_site_kind *kind, const vs_pair *pair, double density, double cutoff) {
    double cube = pow(cutoff, -3), repulsion = pair->repulsion * cube * cube;
    double factor = 4 * M_PI * density * cube;
    double quantum =
        factor * pair->quantum / (cutoff * cutoff) * (12 * repulsion - 6 * pair->attraction);
    kind->tail += factor * (repulsion / 9 - pair->attraction / 3) + quantum;
    kind->quantum_tail += quantum;
}

static vs_status mix_kind(vs_interactions *model, const vs_interactions_plan *plan, size_t k,
                          vs_error *err) {
    vs_site_kind *kind = &model->kinds[k];
    bool of_probe = k < model->probe_kinds;
    for (size_t t = 0; t < model->types.count; t++) {
        const vs_atom_type *type = &model->types.at[t];
        vs_pair_rule rule;
        VS_TRY(vs_settle_pair(plan->forcefield, plan->truncation, type->typing.type,
                              type->typing.rule->well, kind->site->type,
                              vs_well_of_site(kind->site), &rule, err));
        if (plan->quantum == VS_QUANTUM_NONE) rule.well.reduced_mass = 0;
        vs_pair *pair = &model->pairs[k * model->types.count + t];
        *pair =
            vs_pair_of(&rule, model->cutoff, of_probe ? plan->temperature : VS_HELIUM_TEMPERATURE);
        if (rule.tail_corrections)
            vs_add_tail(kind, pair, (double)type->count / model->structure->cell.volume,
                        model->cutoff);
        model->shifted |= rule.shifted;
        kind->has_well |= pair->repulsion > 0;
        kind->is_quantum |= pair->quantum > 0;
    }
    model->is_quantum |= of_probe && kind->is_quantum;
    return VS_OK;
}

/* A pair for O does not apply to an atom of the type O1, which its writer may not expect. */
static vs_status warn_of_missed_pairs(const vs_interactions *model, const vs_forcefield *ff,
                                      vs_warnings *warnings, vs_error *err) {
    for (size_t t = 0; t < model->types.count; t++) {
        const char *type = model->types.at[t].typing.type;
        char stem[VS_NAME_SIZE];
        snprintf(stem, sizeof stem, "%.*s", (int)vs_unnumbered_length(type), type);
        for (size_t k = 0; k < model->probe_kinds; k++) {
            const char *guest = model->kinds[k].site->type;
            if (vs_pair_rule_for(ff, VS_PAIR_WELL, stem, guest) &&
                !vs_pair_rule_for(ff, VS_PAIR_WELL, type, guest))
                return vs_warn(
                    warnings, "pairs_unused", err,
                    "as in RASPA2, the pair of %s and %s does not apply to atoms labelled "
                    "%s; write %s_ in the pair to take them in",
                    stem, guest, type, stem);
        }
    }
    return VS_OK;
}

static vs_status warn_of_fallbacks(const vs_interactions *model, const vs_forcefield *ff,
                                   vs_warnings *warnings, vs_error *err) {
    vs_text elements = {0};
    for (size_t t = 0; t < model->types.count; t++) {
        const vs_lj_type *rule = model->types.at[t].typing.rule;
        if (rule->is_fallback)
            vs_text_add(&elements, "%s%s", elements.count ? ", " : "", rule->type);
    }
    vs_status status = elements.failed ? vs_no_memory(err) : VS_OK;
    if (!status && elements.count)
        status = vs_warn(warnings, "uff_fallback", err,
                         "the force field %s has no parameters for %s, so UFF's are taken",
                         ff->source, elements.at);
    free(elements.at);
    return status;
}

static vs_status check_wells(const vs_interactions *model, const vs_interactions_plan *plan,
                             vs_warnings *warnings, vs_error *err) {
    const vs_forcefield *ff = plan->forcefield;
    bool any = false, has_pair_wells = false;
    for (size_t k = 0; k < model->probe_kinds; k++) any |= model->kinds[k].has_well;
    if (!any)
        return vs_fail(err, VS_ERR_INPUT,
                       "in the force field %s no atom of the framework repels the probe; its pairs "
                       "apply only to the types that they name, and to a probe from RASPA's files",
                       ff->source);
    for (size_t i = 0; i < ff->pairs.count; i++)
        has_pair_wells |= ff->pairs.at[i].aspect == VS_PAIR_WELL;
    if (has_pair_wells && !*plan->probe->sites->type)
        VS_TRY(vs_warn(warnings, "pairs_unused", err,
                       "the force field's pairs apply only to the types of a probe from RASPA's "
                       "files, so this one gets the mixing rules"));
    VS_TRY(warn_of_missed_pairs(model, ff, warnings, err));
    if (!plan->with_helium || model->kinds[model->probe_kinds].has_well) return VS_OK;
    return vs_warn(warnings, "no_void_fraction", err,
                   "no atom of the framework repels helium in this force field, so "
                   "there is no void fraction");
}

vs_status vs_load_helium(vs_probe **helium, vs_error *err) {
    VS_TRY(vs_probe_load(VS_BUILT_IN_PREFIX "helium", NULL, helium, err));
    strcpy((*helium)->sites->type, "He");
    (*helium)->sites->quantum_mass = 0;
    return VS_OK;
}

vs_status vs_interactions_init(vs_interactions *model, const vs_interactions_plan *plan,
                               vs_warnings *warnings, vs_error *err) {
    const vs_forcefield *ff = plan->forcefield;
    size_t atoms = plan->structure->atoms.count;
    *model = (vs_interactions){.structure = plan->structure,
                               .cutoff = plan->cutoff,
                               .general = vs_general_rule(ff, plan->truncation),
                               .charges = plan->charges,
                               .type_of_atom = vs_new_array(uint32_t, atoms)};
    if (!model->type_of_atom) return vs_no_memory(err);
    for (size_t i = 0; i < plan->probe->site_count; i++)
        model->kind_of_site[i] = add_kind(model, &plan->probe->sites[i]);
    model->probe_kinds = model->kind_count;
    if (plan->with_helium) {
        VS_TRY(vs_load_helium(&model->helium, err));
        model->kinds[model->kind_count++].site = model->helium->sites;
    }
    const vs_atom *last_of[VS_ELEMENT_COUNT] = {0};
    for (size_t i = 0; i < atoms; i++) {
        const vs_atom *atom = &plan->structure->atoms.at[i];
        VS_TRY(type_atom(model, ff, i, last_of[atom->element], err));
        last_of[atom->element] = atom;
    }
    if (!(model->pairs = vs_new_array(vs_pair, model->kind_count * model->types.count)))
        return vs_no_memory(err);
    for (size_t k = 0; k < model->kind_count; k++) VS_TRY(mix_kind(model, plan, k, err));
    VS_TRY(warn_of_fallbacks(model, ff, warnings, err));
    return check_wells(model, plan, warnings, err);
}

void vs_interactions_free(vs_interactions *model) {
    vs_probe_free(model->helium);
    free(model->types.at);
    free(model->type_of_atom);
    free(model->pairs);
}

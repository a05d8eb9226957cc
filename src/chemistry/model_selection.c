#include "chemistry/model_selection.h"

#include <assert.h>
#include <strings.h>

#include "chemistry/zeolite.h"
#include "io/scan.h"

#define DEFAULT_CUTOFF 12.0
#define NEUTRAL_PROBE 1e-3 /* e; files round their charges */

static vs_status look_up_site(vs_site *site, const vs_forcefield *ff, vs_error *err) {
    vs_typing typing;
    VS_TRY(vs_find_type(ff, site->type, *site->type ? 0 : site->element, "probe's", &typing, err));
    site->epsilon = typing.rule->well.epsilon;
    site->sigma = typing.rule->well.sigma;
    site->radius = site->sigma / 2;
    site->has_epsilon = true;
    if (site->quantum_mass == 0) site->quantum_mass = 2 * typing.rule->well.reduced_mass;
    if (!*site->type) return VS_OK;
    const vs_pseudo_atom *atom = typing.pseudo_atom;
    if (!atom)
        return vs_fail(err, VS_ERR_INPUT,
                       "the force field %s has no pseudo atom, and so no charge, for the probe's "
                       "atom type '%s'",
                       ff->source, site->type);
    if (atom->fault)
        return vs_fail(err, VS_ERR_INPUT,
                       "the charge of the probe's atom type '%s' cannot be used: %s", site->type,
                       atom->fault);
    site->charge = atom->charge;
    site->element = atom->element;
    site->mass = atom->mass;
    return VS_OK;
}

static vs_status parametrise_site(vs_site *site, size_t index, const vs_forcefield *ff,
                                  vs_error *err) {
    bool bare_charge = vs_is_bare_charge(site);
    if (!site->has_epsilon && (*site->type || (site->element && site->sigma == 0 && !bare_charge)))
        VS_TRY(look_up_site(site, ff, err));
    if (!bare_charge && (!site->has_epsilon || (site->epsilon > 0 && site->sigma == 0)))
        return vs_fail(err, VS_ERR_INPUT,
                       "for an energy, atom %zu of the probe needs \"epsilon\" and \"sigma\", or "
                       "only an \"element\"",
                       index);
    if (site->epsilon <= VS_MAX_EPSILON && site->sigma <= VS_MAX_SIGMA &&
        fabs(site->charge) <= VS_MAX_CHARGE)
        return VS_OK;
    return vs_fail(err, VS_ERR_INPUT,
                   "atom %zu of the probe is past the limits of %g K for epsilon, %g Å for sigma "
                   "and %g e for a charge",
                   index, VS_MAX_EPSILON, VS_MAX_SIGMA, VS_MAX_CHARGE);
}

/* Gives each site its parameters. Fails for a probe that has no energy. */
static vs_status parametrise(vs_probe *probe, const vs_forcefield *ff, vs_error *err) {
    if (probe->info.is_sphere && !probe->info.model)
        return vs_fail(
            err, VS_ERR_ARGUMENT,
            "a bare radius has no energy; name a probe, such as methane, or give a file");
    if (probe->joint_count)
        return vs_fail(err, VS_ERR_ARGUMENT,
                       "the probe %s is flexible, and energies are only for single sites and rigid "
                       "molecules",
                       probe->name);
    bool repels = false;
    for (size_t i = 0; i < probe->site_count; i++) {
        VS_TRY(vs_in_context(parametrise_site(&probe->sites[i], i, ff, err), probe->path, err));
        repels |= probe->sites[i].epsilon > 0 || ff->pairs.count;
    }
    if (repels) return vs_probe_finish(probe, err);
    return vs_fail(err, VS_ERR_INPUT, "%s: no atom of the probe has an epsilon above 0",
                   probe->path);
}

/* Some names of gases more often stand for a framework's atom: Co for cobalt, a bare CO or O2 for a
 * crystal's label, and a later part ar, as in C_ar, for an aromatic atom. */
static bool names_a_framework_atom(const char *type, const char *part, bool is_first) {
    if (!is_first) return strcasecmp(part, "ar") == 0;
    const char *rest = type + strlen(part);
    bool is_bare = !rest[strspn(rest, "_")];
    return strcmp(part, "Co") == 0 ||
           (is_bare && (strcasecmp(part, "co") == 0 || strcasecmp(part, "o2") == 0));
}

/* The built-in gas that a type is named after, or NULL. RASPA's types for a gas are its formula,
 * alone or beside an underscore. It comes first if the type `is_whole` molecule, as in CH4_sp3, and
 * last for one of its atoms, as in O_co2. */
static const char *gas_of_type(const char *type, bool *is_whole) {
    vs_span rest = vs_span_of(type), part;
    for (*is_whole = true; vs_next_field(&rest, "_", &part); *is_whole = false) {
        char name[VS_NAME_SIZE];
        snprintf(name, sizeof name, "%.*s", VS_SHOWN(part));
        const char *gas = vs_built_in_name(name);
        if (gas && !names_a_framework_atom(type, name, *is_whole)) return gas;
    }
    return NULL;
}

static bool is_type_of(const char *type, const char *gas) {
    const char *named = gas_of_type(type, &(bool){0});
    return named && strcmp(named, gas) == 0;
}

/* A type of the gas that has a pair of its own with something other than a gas, or NULL. */
static const char *paired_type_of(const vs_forcefield *ff, const char *gas) {
    for (size_t i = 0; i < ff->pairs.count; i++)
        for (int side = 0; side < 2; side++) {
            const vs_pair_rule *pair = &ff->pairs.at[i];
            if (is_type_of(pair->types[side], gas) && !gas_of_type(pair->types[!side], &(bool){0}))
                return pair->types[side];
        }
    return NULL;
}

/* Whether the type is a whole molecule with a row of its own. RASPA would also give CH4 the row for
 * C_, but that is no model of methane. */
static bool is_one_site_model(const vs_forcefield *ff, const char *type) {
    bool is_whole;
    const char *gas = gas_of_type(type, &is_whole);
    vs_typing typing;
    return is_whole && !vs_find_type(ff, type, 0, "", &typing, NULL) &&
           is_type_of(typing.rule->type, gas);
}

/* Puts a copy of the molecule in place of the built-in gas, if the force field has its types. */
static vs_status try_molecule(vs_model_selection *s, const vs_probe *molecule, vs_error *err) {
    vs_probe *copy = vs_probe_copy(molecule);
    if (!copy) return vs_no_memory(err);
    if (parametrise(copy, s->forcefield, NULL) != VS_OK) {
        vs_probe_free(copy);
        return VS_OK;
    }
    memcpy(copy->name, s->probe->name, sizeof copy->name);
    if (copy->critical.temperature == 0) copy->critical = s->probe->critical;
    vs_probe_free(s->probe);
    s->probe = copy;
    return vs_warn(&s->warnings, "probe_model", err,
                   "%s is the force field's own model, from %s; for the built-in one, give "
                   "--probe " VS_BUILT_IN_PREFIX "%s",
                   copy->name, copy->path, copy->name);
}

/* A force field is fitted together with its guests, so a folder's own model of a gas goes before
 * the built-in one. That model is a molecule's file or, for a gas of one site, the only type that
 * is named after it. Wherever the two could be mistaken, a warning says which was taken. */
static vs_status prefer_folders_model(vs_model_selection *s, vs_error *err) {
    const vs_forcefield *ff = s->forcefield;
    const char *gas = vs_built_in_name(s->probe->name), *file = NULL, *type = NULL;
    for (size_t i = 0; i < ff->gases.count && s->probe->info.model; i++) {
        if (strcmp(ff->gases.at[i].name, gas) != 0) continue;
        file = ff->gases.at[i].path;
        if (ff->gases.at[i].molecule) VS_TRY(try_molecule(s, ff->gases.at[i].molecule, err));
    }
    size_t types = 0;
    for (size_t i = 0; i < ff->atoms.count; i++)
        if (is_type_of(ff->atoms.at[i].type, gas) && !types++) type = ff->atoms.at[i].type;
    if (!file && types == 1 && s->probe->site_count == 1 && is_one_site_model(ff, type)) {
        vs_probe site = {.site_count = 1};
        memcpy(site.sites->type, type, VS_NAME_SIZE);
        snprintf(site.path, sizeof site.path, "%s (type %s)", ff->source, type);
        VS_TRY(try_molecule(s, &site, err));
    }
    const char *model = s->probe->info.model, *paired = paired_type_of(ff, gas);
    if (!model) return VS_OK;
    if (paired)
        return vs_fail(err, VS_ERR_INPUT,
                       "the force field %s has pairs for the type %s, which the built-in %s would "
                       "not get. Give the force field's own molecule file as --probe, or put it in "
                       "the folder; or give --probe " VS_BUILT_IN_PREFIX
                       "%s to do without the pairs",
                       ff->source, paired, gas, gas);
    if (file)
        return vs_warn(&s->warnings, "probe_model", err,
                       "%s is the built-in model (%s), since %s is not a rigid molecule of this "
                       "force field's types",
                       gas, model, file);
    if (!type) return VS_OK;
    return vs_warn(&s->warnings, "probe_model", err,
                   "%s is the built-in model (%s), not the force field's with the type %s; for "
                   "that, give its molecule's file as --probe, or put the file in the folder",
                   gas, model, type);
}

double vs_cutoff_of(const vs_options *options) {
    if (options->cutoff != 0) return options->cutoff;
    return options->forcefield && options->forcefield->cutoff > 0 ? options->forcefield->cutoff
                                                                  : DEFAULT_CUTOFF;
}

vs_status vs_select_probe(vs_model_selection *s, const vs_options *options, vs_error *err) {
    *s = (vs_model_selection){.forcefield = options->forcefield};
    VS_TRY(vs_check_charge_option(options->charges, err));
    if ((unsigned)options->truncation > VS_TRUNCATION_TAIL ||
        (unsigned)options->quantum > VS_QUANTUM_NONE)
        return vs_fail(err, VS_ERR_ARGUMENT,
                       "an option has a value that this library does not know");
    if (!s->forcefield) {
        VS_TRY(vs_forcefield_load("auto", &s->default_forcefield, err));
        s->forcefield = s->default_forcefield;
    }
    if (!options->probe)
        VS_TRY(vs_probe_load(options->probe_radius == VS_DEFAULT_PROBE_RADIUS ? "methane" : "0",
                             NULL, &s->probe, err));
    else if (!(s->probe = vs_probe_copy(options->probe)))
        return vs_no_memory(err);
    if (s->probe->info.model && !s->probe->keeps_model) VS_TRY(prefer_folders_model(s, err));
    /* A guest's atoms are not a zeolite's, so under "auto" they always take the general set. */
    const vs_forcefield *ff = s->forcefield;
    VS_TRY(parametrise(s->probe, ff->for_others ? ff->for_others : ff, err));
    for (size_t i = 0; options->quantum == VS_QUANTUM_NONE && i < s->probe->site_count; i++)
        s->probe->sites[i].quantum_mass = 0;
    double net = 0;
    for (size_t i = 0; i < s->probe->site_count; i++) net += s->probe->sites[i].charge;
    if (fabs(net) <= NEUTRAL_PROBE) return VS_OK;
    return vs_warn(&s->warnings, "charged_probe", err,
                   "the probe has a net charge of %+.4g e, so its energies count from the cell's "
                   "mean potential, and only their differences have a meaning",
                   net);
}

/* UFF's silicon and aluminium attract a guest far too strongly in a zeolite, where oxygens screen
 * them: methane's Henry coefficient in MFI comes out 270 times too high. */
static vs_status select_forcefield(vs_model_selection *s, const vs_structure *structure,
                                   vs_error *err) {
    const vs_forcefield *automatic = s->forcefield;
    vs_zeolite_kind kind;
    VS_TRY(vs_classify_zeolite(structure, &kind, err));
    s->forcefield = kind == VS_PURE_SILICA ? automatic->for_silica : automatic->for_others;
    if (kind != VS_OTHER_ZEOLITE) return VS_OK;
    int hidden = vs_hidden_element(structure);
    return vs_fail(err, VS_ERR_INPUT,
                   "no built-in force field suits a zeolite that is not pure silica (%s%s%s). Give "
                   "--forcefield with RASPA's files for one that was fitted to its kind; or "
                   "--forcefield uff, which binds guests in zeolites far too strongly; or take its "
                   "pure silica form, for trappe-zeo; or --cost hard, for geometry alone",
                   structure->formula,
                   hidden ? "; a shared site or the file's formula also has " : "",
                   hidden ? vs_element_symbol(hidden) : "");
}

vs_status vs_select_model(vs_model_selection *s, const vs_structure *structure,
                          const vs_options *options, vs_error *err) {
    VS_TRY(vs_select_probe(s, options, err));
    if (s->forcefield->for_others) VS_TRY(select_forcefield(s, structure, err));
    assert(!s->forcefield->for_others);
    return vs_select_charges(options->charges, structure, s->forcefield, s->probe, &s->charges,
                             &s->warnings, err);
}

void vs_model_selection_free(vs_model_selection *s) {
    vs_probe_free(s->probe);
    free(s->charges.of_atoms);
    vs_warnings_free(&s->warnings);
    vs_forcefield_free(s->default_forcefield);
}

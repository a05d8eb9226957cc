/* RASPA3's force_field.json and molecule files. Keys that do not bear on a guest in a rigid
 * framework are passed over. */
#include "io/raspa.h"
#include "model/gas_phase.h"

/* Empty unless the value is a string. */
static vs_span text_of(json_t *value) {
    return vs_span_of(json_is_string(value) ? json_string_value(value) : "");
}

static vs_status read_type(json_t *value, char type[VS_NAME_SIZE], vs_error *err) {
    vs_span name = text_of(value);
    if (vs_is_empty(name) || vs_length(name) >= VS_NAME_SIZE)
        return vs_bad_input(err, "an atom's type must be a name of 1 to %d characters, not '%.*s'",
                            VS_NAME_SIZE - 1, VS_SHOWN(name));
    memcpy(type, name.at, vs_length(name) + 1);
    return VS_OK;
}

static vs_status read_well(json_t *item, vs_lj_params *well, vs_error *err) {
    json_t *name = vs_json_find(item, "type");
    vs_potential_form form = name ? vs_potential_form_of(text_of(name)) : VS_FORM_LENNARD_JONES;
    if (form == VS_FORM_NONE) return VS_OK;
    if (form == VS_FORM_OTHER)
        return vs_bad_input(err,
                            "'%.*s' is a potential other than Lennard-Jones and its Feynman-Hibbs "
                            "form, which are the only ones here",
                            VS_SHOWN(text_of(name)));
    json_t *numbers = vs_json_find(item, "parameters");
    if (form == VS_FORM_FEYNMAN_HIBBS &&
        !(vs_json_is_number(json_array_get(numbers, 2), &well->reduced_mass) &&
          well->reduced_mass >= VS_MIN_MASS && well->reduced_mass <= VS_MAX_MASS))
        return vs_bad_input(
            err, "the third of the \"parameters\" must be the reduced mass, from %g to %g u",
            VS_MIN_MASS, VS_MAX_MASS);
    if (vs_json_is_number(json_array_get(numbers, 0), &well->epsilon) && well->epsilon >= 0 &&
        vs_json_is_number(json_array_get(numbers, 1), &well->sigma) && well->sigma >= 0 &&
        well->epsilon <= VS_MAX_EPSILON && well->sigma <= VS_MAX_SIGMA)
        return VS_OK;
    return vs_bad_input(err,
                        "\"parameters\" must be epsilon, from 0 to %g K, and sigma, from 0 to %g Å",
                        VS_MAX_EPSILON, VS_MAX_SIGMA);
}

static vs_status read_charge(json_t *item, double *charge, vs_error *err) {
    json_t *value = vs_json_find(item, "charge");
    if (!value || (vs_json_is_number(value, charge) && fabs(*charge) <= VS_MAX_CHARGE))
        return VS_OK;
    return vs_bad_input(err, "\"charge\" must be a number from %g to %g", -VS_MAX_CHARGE,
                        VS_MAX_CHARGE);
}

static vs_status add_pseudo_atom(vs_forcefield *ff, json_t *item, vs_error *err) {
    vs_pseudo_atom atom = {.element = vs_element_number(text_of(vs_json_find(item, "element")).at),
                           .guest_only = json_is_false(vs_json_find(item, "framework"))};
    vs_error why;
    vs_json_is_number(vs_json_find(item, "mass"), &atom.mass);
    VS_TRY(read_type(vs_json_find(item, "name"), atom.type, err));
    VS_TRY(vs_keep_fault(ff, read_charge(item, &atom.charge, &why), &why, &atom.fault, err));
    /* In RASPA3 a pseudo atom has no well until a self-interaction gives it one. */
    vs_lj_type none = {0};
    memcpy(none.type, atom.type, VS_NAME_SIZE);
    return vs_list_push(&ff->atoms, atom) && vs_list_push(&ff->rules, none) ? VS_OK
                                                                            : vs_no_memory(err);
}

static vs_status add_rule(vs_forcefield *ff, json_t *item, vs_error *err) {
    vs_lj_type rule = {0};
    vs_error why;
    VS_TRY(read_type(vs_json_find(item, "name"), rule.type, err));
    VS_TRY(vs_keep_fault(ff, read_well(item, &rule.well, &why), &why, &rule.fault, err));
    return vs_list_push(&ff->rules, rule) ? VS_OK : vs_no_memory(err);
}

static vs_status add_pair(vs_forcefield *ff, json_t *item, vs_error *err) {
    vs_pair_rule pair = {.aspect = VS_PAIR_WELL};
    vs_error why;
    for (size_t k = 0; k < 2; k++)
        VS_TRY(read_type(json_array_get(vs_json_find(item, "names"), k), pair.types[k], err));
    VS_TRY(vs_keep_fault(ff, read_well(item, &pair.well, &why), &why, &pair.fault, err));
    return vs_list_push(&ff->pairs, pair) ? VS_OK : vs_no_memory(err);
}

static vs_status read_lists(vs_forcefield *ff, json_t *document, vs_error *err) {
    static const struct {
        const char *key, *name;
        vs_status (*add)(vs_forcefield *, json_t *, vs_error *);
        bool optional;
    } lists[] = {{"pseudoatoms", "PseudoAtoms", add_pseudo_atom, false},
                 {"selfinteractions", "SelfInteractions", add_rule, false},
                 {"binaryinteractions", "BinaryInteractions", add_pair, true}};
    for (size_t n = 0; n < VS_COUNT(lists); n++) {
        json_t *list = vs_json_find(document, lists[n].key);
        if (!json_is_array(list) && (list || !lists[n].optional))
            return vs_bad_input(err, "a force field of RASPA3's has a list named \"%s\"",
                                lists[n].name);
        for (size_t i = 0; i < json_array_size(list); i++)
            VS_TRY(
                vs_in_context(lists[n].add(ff, json_array_get(list, i), err), lists[n].name, err));
    }
    return VS_OK;
}

static vs_status read_cutoff(vs_forcefield *ff, json_t *document, vs_error *err) {
    /* The more particular key wins. */
    static const char *const keys[] = {"cutoff", "cutoffvdw", "cutoffframeworkvdw"};
    for (size_t i = 0; i < VS_COUNT(keys); i++) {
        json_t *value = vs_json_find(document, keys[i]);
        if (value && !(vs_json_is_number(value, &ff->cutoff) && ff->cutoff > 0))
            return vs_bad_input(err, "the cutoff must be a length above 0, such as 12");
    }
    return VS_OK;
}

/* The defaults are RASPA3's. */
static vs_status read_general_rules(vs_forcefield *ff, json_t *document, vs_error *err) {
    json_t *mixing = vs_json_find(document, "mixingrule");
    if (mixing && !vs_is_mixing_rule(text_of(mixing), &ff->geometric_sigma))
        return vs_bad_input(err, "\"MixingRule\" must be \"Lorentz-Berthelot\" or \"Jorgensen\"");
    json_t *truncation = vs_json_find(document, "truncationmethod");
    ff->shifted = !truncation || vs_equals(text_of(truncation), "shifted");
    if (!ff->shifted && !vs_equals(text_of(truncation), "truncated"))
        return vs_bad_input(err, "\"TruncationMethod\" must be \"shifted\" or \"truncated\"");
    json_t *tail = vs_json_find(document, "tailcorrections");
    if (tail && !json_is_boolean(tail))
        return vs_bad_input(err, "\"TailCorrections\" must be true or false");
    ff->tail_corrections = json_is_true(tail);
    vs_span charges = text_of(vs_json_find(document, "usechargesfrom"));
    ff->uses_file_charges = !vs_is_empty(charges) && !vs_equals(charges, "pseudoatoms");
    return read_cutoff(ff, document, err);
}

vs_status vs_read_raspa3_forcefield(vs_forcefield *ff, vs_text_file *file, vs_error *err) {
    json_t *document;
    VS_TRY(vs_parse_json(file, &document, err));
    vs_status status = read_lists(ff, document, err);
    if (!status) status = read_general_rules(ff, document, err);
    json_decref(document);
    return status;
}

vs_status vs_read_raspa3_molecule(json_t *document, vs_probe *probe, vs_error *err) {
    json_t *atoms = vs_json_find(document, "pseudoatoms");
    size_t count = json_array_size(atoms);
    if (vs_json_find(document, "selfinteractions"))
        return vs_bad_input(err, "this is a force field; give it as --forcefield");
    if (count < 1 || count > VS_MAX_SITES)
        return vs_bad_input(err, "\"pseudoAtoms\" must be a list of 1 to %d atoms", VS_MAX_SITES);
    if (count > 1 && vs_equals(text_of(vs_json_find(document, "type")), "flexible"))
        return vs_bad_input(
            err, "the molecule is flexible, and RASPA's files serve only for a rigid one");
    vs_critical_point critical = {0};
    vs_json_is_number(vs_json_find(document, "criticaltemperature"), &critical.temperature);
    vs_json_is_number(vs_json_find(document, "criticalpressure"), &critical.pressure);
    vs_json_is_number(vs_json_find(document, "acentricfactor"), &critical.acentric_factor);
    vs_set_critical_point(probe, critical, NULL);
    probe->site_count = count;
    for (size_t i = 0; i < count; i++) {
        json_t *atom = json_array_get(atoms, i);
        vs_site *site = &probe->sites[i];
        VS_TRY(read_type(json_array_get(atom, 0), site->type, err));
        if (count > 1 && !vs_json_are_numbers(json_array_get(atom, 1), 3, site->position.at))
            return vs_bad_input(
                err, "atom %zu must be a type and a position, such as [\"O_co2\", [0, 0, 1.16]]",
                i);
    }
    return VS_OK;
}

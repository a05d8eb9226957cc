/* The definition files of RASPA2 and gRASPA: force_field_mixing_rules.def, pseudo_atoms.def,
 * force_field.def and a molecule's. */
#include "io/raspa.h"
#include "model/gas_phase.h"

#define CRITICAL_CONSTANTS 3

/* RASPA skips comments by their place, and this by their mark, so a file may have more or fewer. */
static bool next_row(vs_span *rest, vs_span *row) {
    while (vs_next_row(rest, row)) {
        vs_split_at(*row, "//", row, NULL);
        if (!vs_is_empty(*row)) return true;
    }
    return false;
}

static vs_status take_row(vs_span *rest, const char *what, vs_span *row, vs_error *err) {
    if (next_row(rest, row)) return VS_OK;
    return vs_bad_input(err, "the file ends where %s should follow", what);
}

static vs_status take_count(vs_span *rest, const char *what, size_t *count, vs_error *err) {
    vs_span row, word;
    VS_TRY(take_row(rest, what, &row, err));
    vs_next_word(&row, &word);
    if (vs_is_count(word, count)) return VS_OK;
    return vs_fail_at(word, err, "%s should stand here, not '%.*s'", what, VS_SHOWN(word));
}

static vs_status take_type(vs_span *row, char type[VS_NAME_SIZE], vs_error *err) {
    vs_span word;
    if (!vs_next_word(row, &word)) return vs_fail_at(word, err, "an atom's type is missing");
    if (vs_length(word) >= VS_NAME_SIZE)
        return vs_fail_at(word, err, "the type '%.*s' is longer than the limit of %d characters",
                          VS_SHOWN(word), VS_NAME_SIZE - 1);
    memset(type, 0, VS_NAME_SIZE);
    memcpy(type, word.at, vs_length(word));
    return VS_OK;
}

static vs_status take_bounded(vs_span *row, const char *what, double least, double most,
                              double *number, vs_error *err) {
    vs_span word;
    vs_next_word(row, &word);
    VS_TRY(vs_read_number(word, what, number, err));
    if (*number >= least && *number <= most) return VS_OK;
    return vs_fail_at(word, err, "%s is %g, but must be from %g to %g", what, *number, least, most);
}

static vs_status read_well(vs_span row, vs_lj_params *well, vs_error *err) {
    vs_span name;
    double number;
    if (!vs_next_word(&row, &name) || vs_is_number(name, &number))
        return vs_fail_at(row, err, "'lennard-jones' or 'none' should follow the type");
    vs_potential_form form = vs_potential_form_of(name);
    if (form == VS_FORM_NONE) return VS_OK;
    if (form == VS_FORM_OTHER)
        return vs_fail_at(name, err,
                          "'%.*s' is a potential other than Lennard-Jones and its Feynman-Hibbs "
                          "form, which are the only ones here",
                          VS_SHOWN(name));
    VS_TRY(take_bounded(&row, "epsilon, in K,", 0, VS_MAX_EPSILON, &well->epsilon, err));
    VS_TRY(take_bounded(&row, "sigma, which follows epsilon,", 0, VS_MAX_SIGMA, &well->sigma, err));
    if (form != VS_FORM_FEYNMAN_HIBBS) return VS_OK;
    return take_bounded(&row, "the reduced mass, which follows sigma,", VS_MIN_MASS, VS_MAX_MASS,
                        &well->reduced_mass, err);
}

/* Takes one of two words off the row. */
static vs_status take_choice(vs_span *row, const char *no, const char *yes, bool *chosen,
                             vs_error *err) {
    vs_span word;
    vs_next_word(row, &word);
    if ((*chosen = vs_equals(word, yes)) || vs_equals(word, no)) return VS_OK;
    return vs_fail_at(word, err, "'%s' or '%s' should stand here, not '%.*s'", no, yes,
                      VS_SHOWN(word));
}

static vs_status read_mixing(vs_span row, bool *geometric_sigma, vs_error *err) {
    vs_span word;
    vs_next_word(&row, &word);
    if (vs_is_mixing_rule(word, geometric_sigma)) return VS_OK;
    return vs_fail_at(word, err,
                      "'lorentz-berthelot' or 'jorgensen' should stand here, not '%.*s'%s",
                      VS_SHOWN(word), vs_count_words(row) ? "; check the count of the rows" : "");
}

vs_status vs_read_mixing_rules(vs_forcefield *ff, vs_text_file *file, vs_error *err) {
    vs_span rest = file->text, row;
    size_t count;
    VS_TRY(take_row(&rest, "'truncated' or 'shifted'", &row, err));
    VS_TRY(take_choice(&row, "truncated", "shifted", &ff->shifted, err));
    VS_TRY(take_row(&rest, "'no' or 'yes'", &row, err));
    VS_TRY(take_choice(&row, "no", "yes", &ff->tail_corrections, err));
    VS_TRY(take_count(&rest, "the number of interactions", &count, err));
    for (size_t i = 0; i < count; i++) {
        vs_lj_type rule = {0};
        vs_error why;
        VS_TRY(take_row(&rest, "an interaction", &row, err));
        if (vs_count_words(row) == 1)
            return vs_fail_at(row, err, "%zu interactions are announced, but %zu follow", count, i);
        VS_TRY(take_type(&row, rule.type, err));
        VS_TRY(vs_keep_fault(ff, read_well(row, &rule.well, &why), &why, &rule.fault, err));
        if (!vs_list_push(&ff->rules, rule)) return vs_no_memory(err);
    }
    VS_TRY(take_row(&rest, "the mixing rule", &row, err));
    return read_mixing(row, &ff->geometric_sigma, err);
}

/* What follows the type. RASPA reads no more rows than are announced. */
static vs_status read_pseudo_atom(vs_span row, bool announced, vs_pseudo_atom *atom,
                                  vs_error *err) {
    enum { PRINT, PRINT_AS, ELEMENT, OXIDATION, MASS, BEFORE_CHARGE };
    vs_span words[BEFORE_CHARGE];
    if (!announced)
        return vs_fail_at(row, err,
                          "this row is past the number of pseudo atoms that is announced");
    for (int i = 0; i < BEFORE_CHARGE; i++) vs_next_word(&row, &words[i]);
    char symbol[4];
    snprintf(symbol, sizeof symbol, "%.*s", VS_SHOWN(words[ELEMENT]));
    atom->element = vs_element_number(symbol);
    vs_is_number(words[MASS], &atom->mass);
    return take_bounded(&row, "the charge, in the seventh column,", -VS_MAX_CHARGE, VS_MAX_CHARGE,
                        &atom->charge, err);
}

vs_status vs_read_pseudo_atoms(vs_forcefield *ff, vs_text_file *file, vs_error *err) {
    vs_span rest = file->text, row;
    size_t count;
    VS_TRY(take_count(&rest, "the number of pseudo atoms", &count, err));
    while (next_row(&rest, &row)) {
        vs_pseudo_atom atom = {0};
        vs_error why;
        VS_TRY(take_type(&row, atom.type, err));
        vs_status outcome = read_pseudo_atom(row, ff->atoms.count < count, &atom, &why);
        VS_TRY(vs_keep_fault(ff, outcome, &why, &atom.fault, err));
        if (!vs_list_push(&ff->atoms, atom)) return vs_no_memory(err);
    }
    if (ff->atoms.count >= count) return VS_OK;
    return vs_bad_input(err, "%zu pseudo atoms are announced, but %zu follow", count,
                        ff->atoms.count);
}

/* What follows a pair's types. gRASPA has Lennard-Jones pairs among the mixing rules. */
static vs_status read_pair(vs_span row, vs_pair_rule *pair, vs_error *err) {
    if (pair->aspect == VS_PAIR_TRUNCATION) {
        VS_TRY(take_choice(&row, "truncated", "shifted", &pair->shifted, err));
        return take_choice(&row, "no", "yes", &pair->tail_corrections, err);
    }
    if (pair->aspect == VS_PAIR_MIXING && vs_count_words(row) <= 1)
        return read_mixing(row, &pair->geometric_sigma, err);
    pair->aspect = VS_PAIR_WELL;
    return read_well(row, &pair->well, err);
}

static vs_status read_pairs(vs_forcefield *ff, vs_span *rest, vs_pair_aspect aspect,
                            const char *what, vs_error *err) {
    size_t count;
    VS_TRY(take_count(rest, what, &count, err));
    for (size_t i = 0; i < count; i++) {
        vs_span row;
        vs_pair_rule pair = {.aspect = aspect};
        vs_error why;
        VS_TRY(take_row(rest, "a pair of types", &row, err));
        if (vs_count_words(row) == 1)
            return vs_fail_at(row, err, "%zu pairs are announced, but %zu follow", count, i);
        for (int k = 0; k < 2; k++) VS_TRY(take_type(&row, pair.types[k], err));
        VS_TRY(vs_keep_fault(ff, read_pair(row, &pair, &why), &why, &pair.fault, err));
        if (!vs_list_push(&ff->pairs, pair)) return vs_no_memory(err);
    }
    return VS_OK;
}

vs_status vs_read_pair_rules(vs_forcefield *ff, vs_text_file *file, vs_error *err) {
    vs_span rest = file->text, row;
    VS_TRY(read_pairs(ff, &rest, VS_PAIR_TRUNCATION, "the number of rules to overwrite", err));
    VS_TRY(read_pairs(ff, &rest, VS_PAIR_WELL, "the number of interactions", err));
    vs_span ahead = rest;
    if (!next_row(&ahead, &row)) return VS_OK;
    return read_pairs(ff, &rest, VS_PAIR_MIXING, "the number of mixing rules to overwrite", err);
}

static vs_status refuse_flexible(vs_span where, vs_error *err) {
    return vs_fail_at(where, err,
                      "the molecule is flexible, and a .def file serves only for a rigid one: a "
                      "single atom, or one rigid group with its positions");
}

static vs_status read_sites(vs_span rest, bool rigid, vs_probe *probe, vs_error *err) {
    for (size_t i = 0; i < probe->site_count; i++) {
        vs_span row, index;
        vs_site *site = &probe->sites[i];
        VS_TRY(take_row(&rest, "an atom", &row, err));
        vs_next_word(&row, &index);
        VS_TRY(take_type(&row, site->type, err));
        if (vs_is_digit(*site->type))
            return vs_fail_at(row, err, "%zu atoms are announced, but %zu follow",
                              probe->site_count, i);
        if (probe->site_count == 1) return VS_OK;
        if (!rigid) return refuse_flexible(row, err);
        VS_TRY(vs_take_vector(&row, "an atom's coordinate", &site->position, err));
    }
    return VS_OK;
}

vs_status vs_read_raspa2_molecule(vs_span rest, vs_probe *probe, vs_error *err) {
    vs_span row, word;
    size_t atoms, groups, in_group;
    double critical[CRITICAL_CONSTANTS];
    for (int i = 0; i < CRITICAL_CONSTANTS; i++) {
        VS_TRY(take_row(&rest, "a critical constant", &row, err));
        vs_next_word(&row, &word);
        VS_TRY(vs_read_number(word, "a molecule's critical constant", &critical[i], err));
    }
    /* People fill these with anything for a molecule that has none, which is then ideal. */
    vs_set_critical_point(probe, (vs_critical_point){critical[0], critical[1], critical[2]}, NULL);
    VS_TRY(take_count(&rest, "the number of atoms", &atoms, err));
    if (atoms < 1 || atoms > VS_MAX_SITES)
        return vs_fail_at(rest, err, "a probe has from 1 to %d atoms, not %zu", VS_MAX_SITES,
                          atoms);
    VS_TRY(take_count(&rest, "the number of groups", &groups, err));
    if (groups > 1) return refuse_flexible(rest, err);
    VS_TRY(take_row(&rest, "'rigid'", &row, err));
    vs_next_word(&row, &word);
    if (!vs_equals(word, "rigid") && !vs_equals(word, "flexible"))
        return vs_fail_at(word, err, "'rigid' should stand here, not '%.*s'", VS_SHOWN(word));
    VS_TRY(take_count(&rest, "the number of the group's atoms", &in_group, err));
    if (in_group != atoms)
        return vs_fail_at(rest, err, "the molecule has %zu atoms, but its only group %zu", atoms,
                          in_group);
    probe->site_count = atoms;
    return read_sites(rest, vs_equals(word, "rigid"), probe, err);
}

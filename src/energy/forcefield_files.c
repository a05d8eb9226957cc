/* RASPA's force_field_mixing_rules.def, pseudo_atoms.def and force_field.def. */
#include <stdio.h>
#include <unistd.h>

#include "energy/forcefield.h"
#include "formats/raspa_rows.h"
#include "formats/text_file.h"

static vs_status take_bounded(vs_span *row, const char *what, double least, double most,
                              double *number, vs_error *err) {
    vs_span word;
    vs_next_word(row, &word);
    VS_TRY(vs_read_number(word, what, number, err));
    if (*number >= least && *number <= most) return VS_OK;
    return vs_fail_at(word, err, "%s is %g, but must be from %g to %g", what, *number, least, most);
}

static vs_status take_well(vs_span *row, vs_well *well, vs_error *err) {
    vs_span form;
    double number;
    *well = (vs_well){0};
    if (!vs_next_word(row, &form) || vs_is_number(form, &number))
        return vs_fail_at(*row, err, "'lennard-jones' or 'none' should follow the type");
    if (vs_equals(form, "none") || vs_equals(form, "zero_potential")) return VS_OK;
    /* That is an error only if an atom turns out to need it. */
    if (!vs_equals(form, "lennard-jones") && !vs_equals(form, "lennard_jones"))
        return well->epsilon = well->sigma = NAN, VS_OK;
    VS_TRY(take_bounded(row, "epsilon, in K,", 0, VS_MAX_EPSILON, &well->epsilon, err));
    return take_bounded(row, "sigma, which follows epsilon,", 0, VS_MAX_SIGMA, &well->sigma, err);
}

static vs_status take_choice(vs_span *rest, const char *no, const char *yes, bool *chosen,
                             vs_error *err) {
    vs_span row, word;
    VS_TRY(vs_take_raspa_row(rest, no, &row, err));
    vs_next_word(&row, &word);
    if ((*chosen = vs_equals(word, yes)) || vs_equals(word, no)) return VS_OK;
    return vs_fail_at(word, err, "'%s' or '%s' should stand here, not '%.*s'%s", no, yes,
                      VS_SHOWN(word), vs_count_words(row) ? "; check the count of the rows" : "");
}

static vs_status read_mixing_rules(vs_forcefield *ff, vs_span rest, vs_error *err) {
    size_t count;
    VS_TRY(take_choice(&rest, "truncated", "shifted", &ff->shifted, err));
    VS_TRY(take_choice(&rest, "no", "yes", &ff->tail_corrections, err));
    VS_TRY(vs_take_raspa_count(&rest, "the number of interactions", &count, err));
    for (size_t i = 0; i < count; i++) {
        vs_span row;
        vs_rule rule;
        VS_TRY(vs_take_raspa_row(&rest, "an interaction", &row, err));
        if (vs_count_words(row) == 1)
            return vs_fail_at(row, err, "%zu interactions are announced, but %zu follow", count, i);
        VS_TRY(vs_take_raspa_type(&row, rule.type, VS_NAME_SIZE, err));
        VS_TRY(take_well(&row, &rule.well, err));
        if (!vs_list_push(&ff->rules, rule)) return vs_no_memory(err);
    }
    return take_choice(&rest, "lorentz-berthelot", "jorgensen", &ff->geometric_sigma, err);
}

static vs_status read_pseudo_atom(vs_span row, vs_pseudo_atom *atom, vs_error *err) {
    enum { PRINT, PRINT_AS, ELEMENT, OXIDATION, MASS, BEFORE_CHARGE };
    vs_span words[BEFORE_CHARGE];
    VS_TRY(vs_take_raspa_type(&row, atom->type, VS_NAME_SIZE, err));
    for (int i = 0; i < BEFORE_CHARGE; i++) vs_next_word(&row, &words[i]);
    char symbol[4];
    snprintf(symbol, sizeof symbol, "%.*s", VS_SHOWN(words[ELEMENT]));
    atom->element = vs_element_number(symbol);
    return take_bounded(&row, "the charge, in the seventh column,", -VS_MAX_CHARGE, VS_MAX_CHARGE,
                        &atom->charge, err);
}

static vs_status read_pseudo_atoms(vs_forcefield *ff, vs_span rest, vs_error *err) {
    size_t count;
    vs_span row;
    VS_TRY(vs_take_raspa_count(&rest, "the number of pseudo atoms", &count, err));
    while (vs_next_raspa_row(&rest, &row)) {
        vs_pseudo_atom atom;
        VS_TRY(read_pseudo_atom(row, &atom, err));
        if (!vs_list_push(&ff->atoms, atom)) return vs_no_memory(err);
    }
    if (ff->atoms.count == count) return VS_OK;
    return vs_fail(err, VS_ERR_INPUT, "%zu pseudo atoms are announced, but %zu follow", count,
                   ff->atoms.count);
}

static vs_status expect_none(vs_span *rest, const char *what, vs_error *err) {
    size_t count = 0;
    vs_span ahead = *rest, row;
    if (vs_next_raspa_row(&ahead, &row)) VS_TRY(vs_take_raspa_count(rest, what, &count, err));
    return count ? vs_fail_at(row, err, "%s must be 0, since such rules are not applied", what)
                 : VS_OK;
}

static vs_status read_pairs(vs_forcefield *ff, vs_span rest, vs_error *err) {
    size_t count;
    VS_TRY(expect_none(&rest, "the number of pairs with a truncation of their own", err));
    VS_TRY(vs_take_raspa_count(&rest, "the number of interactions", &count, err));
    for (size_t i = 0; i < count; i++) {
        vs_span row;
        vs_pair_rule pair;
        VS_TRY(vs_take_raspa_row(&rest, "an interaction", &row, err));
        for (int k = 0; k < 2; k++)
            VS_TRY(vs_take_raspa_type(&row, pair.types[k], VS_NAME_SIZE, err));
        VS_TRY(take_well(&row, &pair.well, err));
        if (!vs_list_push(&ff->pairs, pair)) return vs_no_memory(err);
    }
    return expect_none(&rest, "the number of pairs with a mixing rule of their own", err);
}

static const struct {
    const char *name;
    vs_status (*read)(vs_forcefield *, vs_span, vs_error *);
    bool optional;
} files[VS_FORCEFIELD_FILES] = {{"force_field_mixing_rules.def", read_mixing_rules, false},
                                {"pseudo_atoms.def", read_pseudo_atoms, false},
                                {"force_field.def", read_pairs, true}};

void vs_forcefield_file(const char *folder, size_t index, char path[PATH_MAX]) {
    snprintf(path, PATH_MAX, "%s/%s", folder, files[index].name);
}

vs_status vs_read_forcefield_folder(vs_forcefield *ff, vs_error *err) {
    for (size_t i = 0; i < VS_FORCEFIELD_FILES; i++) {
        char path[PATH_MAX];
        vs_forcefield_file(ff->source, i, path);
        if (files[i].optional && access(path, F_OK) != 0) continue;
        vs_text_file file;
        vs_status status = vs_text_file_load(path, &file, err);
        if (!status) status = files[i].read(ff, file.text, err);
        free(file.bytes);
        VS_TRY(vs_in_context(status, path, err));
    }
    return VS_OK;
}

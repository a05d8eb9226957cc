#include "support/read_support.h"

#include "base/text.h"

static VS_LIST(vs_structure *) kept;

static const vs_structure *keep(vs_structure *structure) {
    cr_assert(vs_list_push(&kept, structure));
    return structure;
}

const vs_structure *read_file(const char *path, size_t frame) {
    vs_read_options options = VS_READ_OPTIONS_INIT;
    options.frame = frame;
    options.disorder = VS_DISORDER_ALL;
    vs_structure *structure;
    MUST(vs_structure_read(path, &options, &structure, &err));
    return keep(structure);
}

const vs_structure *read_sample(const char *name) {
    return read_file(text("tests/data/%s", name), 0);
}

const char *sample_text(const char *name) { return contents_of(text("tests/data/%s", name)); }

const vs_structure *read_text(const char *name, const char *contents) {
    vs_read_options options = VS_READ_OPTIONS_INIT;
    options.disorder = VS_DISORDER_ALL;
    vs_structure *structure;
    MUST(vs_structure_read_text(name, contents, strlen(contents), &options, &structure, &err));
    return keep(structure);
}

const char *cif_text(const char *cell, const char *items, const char *atoms) {
    static const char *const tags[] = {"length_a",    "length_b",   "length_c",
                                       "angle_alpha", "angle_beta", "angle_gamma"};
    const char *head = "# A test\ndata_test";
    for (size_t k = 0; k < VS_COUNT(tags); k++) {
        int length = (int)strcspn(cell, " ");
        head = text("%s\n_cell_%s %.*s", head, tags[k], length, cell);
        cell += length + (cell[length] == ' ');
    }
    return text("%s\n%s\nloop_\n_atom_site_label\n_atom_site_fract_x\n_atom_site_fract_y\n"
                "_atom_site_fract_z\n%s\n",
                head, items, atoms);
}

const char *replaced(const char *contents, const char *old, const char *new) {
    cr_assert(strstr(contents, old), "there is no '%s'", old);
    vs_text made = {0};
    for (const char *at; (at = strstr(contents, old)); contents = at + strlen(old))
        vs_text_add(&made, "%.*s%s", (int)(at - contents), contents, new);
    const char *whole = text("%s%s", made.at, contents);
    free(made.at);
    return whole;
}

void expect_read(const vs_structure *structure, const char *formula, const char *words) {
    const char *warnings = "";
    for (size_t i = 0; i < structure->warnings.texts.count; i++)
        if (!strstr("coordination hydrogens_missing unmarked_disorder",
                    structure->warnings.codes.at[i]) ||
            strcmp(structure->warnings.codes.at[i], "disorder") == 0)
            warnings = text("%s%s\n", warnings, structure->warnings.texts.at[i]);
    cr_expect(strcmp(structure->formula, formula) == 0, "%s: %s, not %s", structure->path,
              structure->formula, formula);
    cr_expect(words ? strstr(warnings, words) != NULL : !*warnings,
              "%s: the warnings are '%s'; wanted '%s'", structure->path, warnings,
              words ? words : "");
}

void expect_refused(const char *name, const char *contents, const char *words) {
    vs_structure *structure;
    vs_error err = {0};
    vs_status status =
        vs_structure_read_text(name, contents, strlen(contents), NULL, &structure, &err);
    cr_expect(status == VS_ERR_INPUT && !structure && strstr(err.message, words) &&
                  strstr(err.message, name),
              "%s: status %d, '%s'; wanted '%s'", name, status, err.message, words);
    vs_structure_free(structure);
}

static bool has_atom(const vs_structure *structure, const vs_atom *wanted, double slack) {
    for (size_t i = 0; i < structure->atoms.count; i++) {
        vec3 apart = vec_sub(structure->atoms.at[i].position, wanted->position);
        apart = vec_sub(apart, int3_vec(int3_nearest(apart)));
        if (structure->atoms.at[i].element == wanted->element &&
            vec_length(vec_times(apart, &structure->cell.vectors)) <= slack)
            return true;
    }
    return false;
}

void expect_same_atoms(const vs_structure *got, const vs_structure *wanted, double slack) {
    for (int k = 0; k < 6; k++) EXPECT_NEAR(got->info.cell[k], wanted->info.cell[k], 1e-4);
    size_t matched = 0;
    for (size_t i = 0; i < wanted->atoms.count; i++)
        matched += has_atom(got, &wanted->atoms.at[i], slack);
    cr_expect(matched == wanted->atoms.count && matched == got->atoms.count,
              "%s: %zu of its %zu atoms match the %zu of %s", got->path, matched, got->atoms.count,
              wanted->atoms.count, wanted->path);
}

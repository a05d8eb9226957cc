#include "model/structure.h"

#include <assert.h>
#include <stdatomic.h>

#include "base/text.h"

#define AVOGADRO_PER_CUBIC_ANGSTROM 0.602214076 /* turns g/mol/Å³ into g/cm³ */

vs_status vs_structure_init(const char *name, const char *path, vs_structure **out, vs_error *err) {
    vs_structure *structure = calloc(1, sizeof *structure);
    *out = NULL;
    if (!structure || !(structure->name = strdup(name)) || !(structure->path = strdup(path))) {
        vs_structure_free(structure);
        return vs_no_memory(err);
    }
    static _Atomic uint64_t made;
    structure->serial = ++made;
    structure->frame = structure->frame_count = 1;
    *out = structure;
    return VS_OK;
}

static int by_symbol(const void *a, const void *b) {
    return strcmp(vs_element_symbol(*(const int *)a), vs_element_symbol(*(const int *)b));
}

double vs_density(const vs_structure *structure, const double masses[VS_ELEMENT_COUNT]) {
    double mass = 0;
    for (int element = 1; element < VS_ELEMENT_COUNT; element++)
        if (structure->element_counts[element])
            mass += (double)structure->element_counts[element] *
                    (masses ? masses[element] : vs_element_mass(element));
    return mass / structure->cell.volume / AVOGADRO_PER_CUBIC_ANGSTROM;
}

static vs_status describe(vs_structure *structure, vs_error *err) {
    int present[VS_ELEMENT_COUNT];
    size_t kinds = 0, atoms = 0;
    for (int element = 1; element < VS_ELEMENT_COUNT; element++)
        if (structure->element_counts[element]) present[kinds++] = element;
    qsort(present, kinds, sizeof *present, by_symbol);
    vs_text formula = {0};
    for (size_t i = 0; i < kinds; i++) {
        size_t count = structure->element_counts[present[i]];
        vs_text_add(&formula, "%s%s%zu", i ? " " : "", vs_element_symbol(present[i]), count);
        atoms += count;
    }
    structure->formula = formula.at;
    structure->info = (vs_structure_info){
        .name = structure->name,
        .path = structure->path,
        .volume = structure->cell.volume,
        .density = vs_density(structure, NULL),
        .atom_count = atoms,
        .formula = structure->formula,
        .warning_count = structure->warnings.texts.count,
        .warnings = (const char *const *)structure->warnings.texts.at,
        .warning_codes = structure->warnings.codes.at,
        .frame = structure->frame,
        .frame_count = structure->frame_count,
    };
    memcpy(structure->info.cell, structure->cell.parameters, sizeof structure->info.cell);
    return formula.failed ? vs_no_memory(err) : VS_OK;
}

vs_status vs_structure_finish(vs_structure *structure, vs_error *err) {
    if (!structure->atoms.count) return vs_fail(err, VS_ERR_INPUT, "there are no atoms");
    for (size_t i = 0; i < structure->atoms.count; i++) {
        vs_atom *atom = &structure->atoms.at[i];
        if (!isfinite(vec_square(atom->position)))
            return vs_fail(err, VS_ERR_INPUT, "the position of atom %zu is not a number", i + 1);
        assert(atom->element > 0 && atom->element < VS_ELEMENT_COUNT);
        atom->position = vec_wrap(atom->position);
        structure->element_counts[atom->element]++;
    }
    return describe(structure, err);
}

/* Hands the structure out or, after a failure, releases it. */
static vs_status free_on_failure(vs_status status, vs_structure **out) {
    if (status) {
        vs_structure_free(*out);
        *out = NULL;
    }
    return status;
}

vs_status vs_structure_copy_facts(const vs_structure *structure, vs_structure **out,
                                  vs_error *err) {
    VS_TRY(vs_structure_init(structure->name, structure->path, out, err));
    vs_structure *copy = *out;
    copy->cell = structure->cell;
    copy->origin = structure->origin;
    copy->format = structure->format;
    copy->min_occupancy = structure->min_occupancy;
    copy->frame = structure->frame;
    copy->frame_count = structure->frame_count;
    memcpy(copy->element_counts, structure->element_counts, sizeof copy->element_counts);
    vs_status status = vs_list_extend(&copy->operators, &structure->operators)
                           ? vs_warnings_append(&copy->warnings, &structure->warnings, err)
                           : vs_no_memory(err);
    return free_on_failure(status ? status : describe(copy, err), out);
}

static vs_status fill(vs_structure *structure, const double cell[6], size_t atom_count,
                      const char *const *elements, const double *positions, vs_error *err) {
    VS_TRY(vs_cell_from_parameters(cell, &structure->cell, err));
    if (atom_count > VS_MAX_ATOMS) return vs_too_many_atoms(err);
    for (size_t i = 0; i < atom_count; i++) {
        const double *at = positions + 3 * i;
        vs_atom atom = {.position = vec(at[0], at[1], at[2]),
                        .occupancy = 1,
                        .site = (uint32_t)i,
                        .element = vs_element_number(elements[i])};
        if (!atom.element)
            return vs_fail(err, VS_ERR_INPUT, "atom %zu has the unknown element '%s'", i + 1,
                           elements[i]);
        if (!vs_list_push(&structure->atoms, atom)) return vs_no_memory(err);
    }
    return vs_structure_finish(structure, err);
}

vs_status vs_structure_new(const char *name, const double cell[6], size_t atom_count,
                           const char *const *elements, const double *positions, vs_structure **out,
                           vs_error *err) {
    VS_TRY(vs_structure_init(name ? name : "", "", out, err));
    return free_on_failure(fill(*out, cell, atom_count, elements, positions, err), out);
}

void vs_structure_free(vs_structure *structure) {
    if (!structure) return;
    free(structure->name);
    free(structure->path);
    free(structure->atoms.at);
    free(structure->operators.at);
    free(structure->formula);
    vs_warnings_free(&structure->warnings);
    free(structure);
}

const vs_structure_info *vs_structure_describe(const vs_structure *structure) {
    return &structure->info;
}

const char *vs_structure_atom(const vs_structure *structure, size_t index, double position[3]) {
    if (index >= structure->atoms.count) return NULL;
    const vs_atom *atom = &structure->atoms.at[index];
    if (position) memcpy(position, atom->position.at, sizeof atom->position.at);
    return vs_element_symbol(atom->element);
}

void vs_structure_vectors(const vs_structure *structure, double vectors[3][3]) {
    for (int k = 0; k < 3; k++)
        memcpy(vectors[k], structure->cell.vectors.row[k].at, sizeof vectors[k]);
}

void vs_structure_input_vectors(const vs_structure *structure, double vectors[3][3]) {
    for (int k = 0; k < 3; k++)
        memcpy(vectors[k], structure->cell.input_vectors.row[k].at, sizeof vectors[k]);
}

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

double vs_density(const vs_structure *structure, const double masses[VS_ELEMENT_COUNT]) {
    double mass = 0;
    for (int element = 1; element < VS_ELEMENT_COUNT; element++)
        if (structure->element_counts[element])
            mass += (double)structure->element_counts[element] *
                    (masses ? masses[element] : vs_element_mass(element));
    return mass / structure->cell.volume / AVOGADRO_PER_CUBIC_ANGSTROM;
}

void vs_set_charges(vs_structure *structure, const double *charges) {
    structure->has_charges = charges;
    for (size_t i = 0; i < structure->atoms.count; i++)
        structure->atoms.at[i].charge = charges ? charges[i] : 0;
}

vs_status vs_structure_finish(vs_structure *structure, vs_error *err) {
    free(structure->formula);
    memset(structure->element_counts, 0, sizeof structure->element_counts);
    for (size_t i = 0; i < structure->atoms.count; i++)
        structure->element_counts[structure->atoms.at[i].element]++;
    vs_text formula = {0};
    vs_add_formula_text(&formula, structure->element_counts);
    structure->formula = formula.at;
    structure->info = (vs_structure_info){
        .name = structure->name,
        .path = structure->path,
        .volume = structure->cell.volume,
        .density = vs_density(structure, NULL),
        .atom_count = structure->atoms.count,
        .formula = structure->formula,
        .warning_count = structure->warnings.texts.count,
        .warnings = (const char *const *)structure->warnings.texts.at,
        .warning_codes = structure->warnings.codes.at,
        .frame = structure->frame,
        .frame_count = structure->frame_count,
        .chemistry = structure->chemistry ? &structure->chemistry->view : NULL,
    };
    memcpy(structure->info.cell, structure->cell.parameters, sizeof structure->info.cell);
    return formula.failed ? vs_no_memory(err) : VS_OK;
}

vs_status vs_wrap_atoms(vs_structure *structure, vs_error *err) {
    if (!structure->atoms.count) return vs_fail(err, VS_ERR_INPUT, "there are no atoms");
    for (size_t i = 0; i < structure->atoms.count; i++) {
        vs_atom *atom = &structure->atoms.at[i];
        if (!isfinite(vec_square(atom->position)))
            return vs_fail(err, VS_ERR_INPUT, "the position of atom %zu is not a number", i + 1);
        assert(atom->element > 0 && atom->element < VS_ELEMENT_COUNT);
        atom->position = vec_wrap(atom->position);
    }
    return VS_OK;
}

bool vs_remove_solvent(vs_atoms *atoms, vs_solvent which, size_t removed[VS_ELEMENT_COUNT]) {
    const size_t before = atoms->count;
    atoms->count = 0;
    for (const vs_atom *atom = atoms->at; atom < atoms->at + before; atom++)
        if (atom->solvent && (which == VS_SOLVENT_ALL ||
                              (which == VS_SOLVENT_FREE && atom->solvent == VS_FREE_SOLVENT)))
            removed[atom->element]++;
        else
            atoms->at[atoms->count++] = *atom;
    return atoms->count < before;
}

vs_status vs_structure_unless_failed(vs_status status, vs_structure **out) {
    if (status) {
        vs_structure_free(*out);
        *out = NULL;
    }
    return status;
}

vs_status vs_structure_copy(const vs_structure *structure, vs_structure **out, vs_error *err) {
    VS_TRY(vs_structure_init(structure->name, structure->path, out, err));
    vs_structure *copy = *out;
    copy->cell = structure->cell;
    copy->origin = structure->origin;
    copy->format = structure->format;
    copy->min_occupancy = structure->min_occupancy;
    copy->frame = structure->frame;
    copy->frame_count = structure->frame_count;
    copy->disorder = structure->disorder;
    copy->solvent = structure->solvent;
    copy->has_charges = structure->has_charges;
    copy->chemistry = vs_chemistry_share(structure->chemistry);
    memcpy(copy->hidden_elements, structure->hidden_elements, sizeof copy->hidden_elements);
    vs_status status = vs_list_extend(&copy->operators, &structure->operators) &&
                               vs_list_extend(&copy->atoms, &structure->atoms)
                           ? vs_warnings_append(&copy->warnings, &structure->warnings, err)
                           : vs_no_memory(err);
    return vs_structure_unless_failed(status ? status : vs_structure_finish(copy, err), out);
}

vs_status vs_set_atoms(vs_structure *structure, const double cell[6], size_t atom_count,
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
    return VS_OK;
}

vs_status vs_plain_structure_new(const double cell[6], size_t atom_count,
                                 const char *const *elements, const double *positions,
                                 vs_structure **out, vs_error *err) {
    VS_TRY(vs_structure_init("self-test", "", out, err));
    vs_status status = vs_set_atoms(*out, cell, atom_count, elements, positions, err);
    if (!status) status = vs_wrap_atoms(*out, err);
    return vs_structure_unless_failed(status ? status : vs_structure_finish(*out, err), out);
}

void vs_structure_free(vs_structure *structure) {
    if (!structure) return;
    free(structure->name);
    free(structure->path);
    free(structure->atoms.at);
    free(structure->operators.at);
    free(structure->listed_positions.at);
    vs_chemistry_release(structure->chemistry);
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

double vs_structure_charge(const vs_structure *structure, size_t index) {
    return structure->has_charges && index < structure->atoms.count
               ? structure->atoms.at[index].charge
               : NAN;
}

void vs_structure_vectors(const vs_structure *structure, double vectors[3][3]) {
    for (int k = 0; k < 3; k++)
        memcpy(vectors[k], structure->cell.vectors.row[k].at, sizeof vectors[k]);
}

void vs_structure_input_vectors(const vs_structure *structure, double vectors[3][3]) {
    for (int k = 0; k < 3; k++)
        memcpy(vectors[k], structure->cell.input_vectors.row[k].at, sizeof vectors[k]);
}

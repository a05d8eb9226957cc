#include "io/atom_arrays.h"

/* A program's elements are symbols or atomic numbers, so nothing is guessed from a name. */
static vs_status add_site(vs_raw_structure *raw, const char *given, size_t index, vec3 position,
                          vs_error *err) {
    const vs_span name = vs_span_of(given ? given : "");
    size_t number;
    const bool is_number = vs_is_count(name, &number) && number < VS_ELEMENT_COUNT;
    int element = vs_element_from_option(raw->options->elements, name);
    if (!element) element = is_number ? (int)number : vs_element_number(name.at);
    if (!element)
        return vs_bad_input(err, "'%.*s' is no element's symbol or number", VS_SHOWN(name));
    VS_TRY(vs_raw_add_element(raw, element, index, position, err));
    if (!is_number) vs_raw_set_label(raw, name);
    return VS_OK;
}

static vs_status read_atom(const vs_atom_arrays *atoms, size_t index, vs_raw_structure *raw,
                           vs_error *err) {
    const double *at = atoms->positions + 3 * index;
    const double charge = atoms->charges ? atoms->charges[index] : 0,
                 occupancy = atoms->occupancies ? atoms->occupancies[index] : 1;
    if (!isfinite(at[0]) || !isfinite(at[1]) || !isfinite(at[2]))
        return vs_bad_input(err, "the atom's position is not three finite numbers");
    if (!isfinite(charge)) return vs_bad_input(err, "the atom's charge is %g", charge);
    if (!isfinite(occupancy)) return vs_bad_input(err, "the atom's occupancy is %g", occupancy);
    VS_TRY(add_site(raw, atoms->elements[index], index, vec(at[0], at[1], at[2]), err));
    raw->sites.at[index].is_of_array = true;
    vs_raw_set_charge(raw, charge);
    return vs_raw_set_occupancy(raw, occupancy, err);
}

static vs_status read_cell(const vs_atom_arrays *atoms, vs_raw_structure *raw, vs_error *err) {
    mat3 vectors;
    char pbc[] = "T T T";
    for (size_t k = 0; k < 3; k++) {
        const double *edge = atoms->vectors[k];
        vectors.row[k] = vec(edge[0], edge[1], edge[2]);
        if (atoms->is_open[k]) pbc[2 * k] = 'F';
    }
    VS_TRY(vs_cell_from_vectors(&vectors, &raw->structure->cell, err));
    return vs_raw_check_periodic(raw, vs_span_of(pbc), err);
}

vs_status vs_read_atom_arrays(const vs_atom_arrays *atoms, vs_raw_structure *raw, vs_error *err) {
    if (atoms->atom_count > VS_MAX_ATOMS) return vs_too_many_atoms(err);
    if (atoms->atom_count && !(atoms->elements && atoms->positions))
        return vs_fail(err, VS_ERR_ARGUMENT, "the atoms need both elements and positions");
    VS_TRY(read_cell(atoms, raw, err));
    for (size_t i = 0; i < atoms->atom_count; i++)
        VS_TRY(vs_in_numbered(read_atom(atoms, i, raw, err), "index", i, err));
    return VS_OK;
}

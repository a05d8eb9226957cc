/* The public ways to a structure. Each ends by preparing it. */
#include "base/system.h"
#include "chemistry/bonds.h"
#include "chemistry/charges.h"
#include "chemistry/prepare.h"
#include "chemistry/zeolite.h"
#include "io/read.h"

static vs_status prepare_or_free(vs_status status, vs_structure **out, vs_error *err) {
    if (!status) status = vs_prepare_structure(*out, err);
    return vs_structure_unless_failed(status, out);
}

vs_status vs_structure_new(const char *name, const double cell[6], size_t atom_count,
                           const char *const *elements, const double *positions, vs_structure **out,
                           vs_error *err) {
    VS_TRY(vs_structure_init(name ? name : "", "", out, err));
    return prepare_or_free(vs_set_atoms(*out, cell, atom_count, elements, positions, err), out,
                           err);
}

vs_status vs_structure_from_arrays(const vs_atom_arrays *given_atoms, const vs_read_options *given,
                                   vs_structure **out, vs_error *err) {
    const double began = vs_now();
    vs_atom_arrays atoms = {.size = sizeof atoms};
    vs_read_options options = VS_READ_OPTIONS_INIT;
    *out = NULL;
    if (!given_atoms) return vs_fail(err, VS_ERR_ARGUMENT, "no arrays are given");
    VS_TRY(vs_take_options(given_atoms, &atoms, sizeof atoms, err));
    VS_TRY(vs_take_options(given, &options, sizeof options, err));
    const vs_status status = prepare_or_free(vs_read_arrays(&atoms, &options, out, err), out, err);
    if (*out) (*out)->read_time = vs_now() - began;
    return vs_in_context(status, atoms.name ? atoms.name : "", err);
}

vs_status vs_reader_frame(const vs_reader *reader, size_t frame, vs_structure **out,
                          vs_error *err) {
    const double began = vs_now();
    const vs_status status = prepare_or_free(vs_read_frame(reader, frame, out, err), out, err);
    if (*out) (*out)->read_time += vs_now() - began;
    return vs_in_frame(status, reader, frame, err);
}

static vs_status read_one(const char *path, const vs_span *text, const vs_read_options *given,
                          vs_structure **out, vs_error *err) {
    vs_read_options options = VS_READ_OPTIONS_INIT;
    vs_reader *reader;
    *out = NULL;
    VS_TRY(vs_take_options(given, &options, sizeof options, err));
    VS_TRY(vs_open_reader(path, text, &options, &reader, err));
    vs_status status = vs_reader_frame(reader, options.frame, out, err);
    vs_reader_free(reader);
    return status;
}

vs_status vs_structure_read(const char *path, const vs_read_options *options, vs_structure **out,
                            vs_error *err) {
    return read_one(path, NULL, options, out, err);
}

vs_status vs_structure_read_text(const char *name, const char *text, size_t size,
                                 const vs_read_options *options, vs_structure **out,
                                 vs_error *err) {
    return read_one(name, &(vs_span){text, size ? text + size : text, 1}, options, out, err);
}

vs_status vs_structure_bonds(const vs_structure *structure, vs_bonded_pair **out, size_t *count,
                             vs_error *err) {
    vs_bonds bonds;
    vs_status status = vs_bonds_init(&bonds, &structure->cell, &structure->atoms, err);
    *out = status ? NULL : vs_new_array(vs_bonded_pair, bonds.starts[bonds.atom_count]);
    *count = 0;
    for (size_t i = 0; i < bonds.atom_count && *out; i++)
        VS_FOR_BONDS(bond, &bonds, i) {
            if (bond->atom < i || (bond->atom == i && !vs_points_forward(vs_bond_way(bond))))
                continue;
            const int3 image = vs_bond_image(&bonds, i, bond);
            (*out)[(*count)++] = (vs_bonded_pair){
                i, bond->atom, {image.at[0], image.at[1], image.at[2]}, bond->length};
        }
    vs_bonds_free(&bonds);
    return status || *out ? status : vs_no_memory(err);
}

/* Under "auto", only pure silica has charges from a force field. */
static vs_status give_charges(vs_structure *structure, const char *asked, const vs_forcefield *ff,
                              vs_error *err) {
    vs_zeolite_kind kind;
    VS_TRY(vs_classify_zeolite(structure, &kind, err));
    if (ff->for_others) ff = kind == VS_PURE_SILICA ? ff->for_silica : ff->for_others;
    vs_charges charges;
    const vs_status status =
        vs_select_charges(asked, structure, ff, NULL, &charges, &structure->warnings, err);
    if (!status) vs_set_charges(structure, charges.of_atoms);
    free(charges.of_atoms);
    return status ? status : vs_structure_finish(structure, err);
}

vs_status vs_structure_with_charges(const vs_structure *structure, const char *charges,
                                    const vs_forcefield *forcefield, vs_structure **out,
                                    vs_error *err) {
    vs_forcefield *automatic = NULL;
    *out = NULL;
    VS_TRY(vs_check_charge_option(charges, err));
    vs_status status = forcefield ? VS_OK : vs_forcefield_load("auto", &automatic, err);
    if (!status) status = vs_structure_copy(structure, out, err);
    if (!status) status = give_charges(*out, charges, forcefield ? forcefield : automatic, err);
    vs_forcefield_free(automatic);
    return vs_structure_unless_failed(vs_in_context(status, structure->path, err), out);
}

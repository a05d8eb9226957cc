#include "io/raw_structure.h"

#include <assert.h>
#include <stdio.h>

#include "base/hash.h"

vs_status vs_raw_add_element(vs_raw_structure *raw, int element, size_t line, vec3 position,
                             vs_error *err) {
    if (raw->sites.count == VS_MAX_ATOMS) return vs_too_many_atoms(err);
    vs_listed_site site = {.atom = {.position = position,
                                    .occupancy = 1,
                                    .element = element,
                                    .site = (uint32_t)raw->sites.count},
                           .line = line};
    return vs_list_push(&raw->sites, site) ? VS_OK : vs_no_memory(err);
}

/* The element that a name shows by itself. A doubt about it is noted for later. */
static vs_status read_name(vs_raw_structure *raw, vs_span name, vs_naming naming, int *element,
                           vs_error *err) {
    vs_label label = vs_read_label(name);
    *element = label.element;
    if (!label.element)
        return vs_fail_at(name, err,
                          "the atom '%.*s' is of no known element; give its symbol in the file or "
                          "with --elements",
                          VS_SHOWN(name));
    raw->has_mixed_case |= label.mixed_case && naming == VS_LABEL;
    raw->has_force_field_types |= label.is_type && naming == VS_TYPE;
    /* A name with a charge, such as CA2+, is an ion's. */
    bool is_doubtful = label.light && naming != VS_SYMBOL && !vs_split_at(name, "+", NULL, NULL) &&
                       (label.bonds_can_tell || naming == VS_LABEL);
    if (label.guessed && !(is_doubtful && label.bonds_can_tell) && vs_is_empty(raw->guessed))
        raw->guessed = name;
    if (naming == VS_LABEL && !is_doubtful && vs_is_empty(raw->first_label[label.element]))
        raw->first_label[label.element] = name;
    vs_doubt doubt = {.site = raw->sites.count, .name = name, .label = label, .naming = naming};
    return !is_doubtful || vs_list_push(&raw->doubts, doubt) ? VS_OK : vs_no_memory(err);
}

vs_status vs_raw_add_labelled(vs_raw_structure *raw, vs_span name, vs_naming naming, vs_span label,
                              vec3 position, vs_error *err) {
    int element = vs_element_from_option(raw->options->elements, label);
    if (!element) element = vs_element_from_option(raw->options->elements, name);
    if (!element) VS_TRY(read_name(raw, name, naming, &element, err));
    VS_TRY(vs_raw_add_element(raw, element, name.line, position, err));
    vs_raw_set_label(raw, vs_is_empty(label) ? name : label);
    return VS_OK;
}

vs_status vs_raw_add(vs_raw_structure *raw, vs_span name, vs_naming naming, vec3 position,
                     vs_error *err) {
    return vs_raw_add_labelled(raw, name, naming, (vs_span){0}, position, err);
}

vs_status vs_raw_add_row(vs_raw_structure *raw, vs_span *row, vs_error *err) {
    vs_span name;
    vec3 position;
    vs_next_word(row, &name);
    VS_TRY(vs_take_vector(row, "an atom's coordinate", &position, err));
    return vs_raw_add(raw, name, VS_LABEL, position, err);
}

static vs_listed_site *last_site(vs_raw_structure *raw) {
    assert(raw->sites.count);
    return &raw->sites.at[raw->sites.count - 1];
}

void vs_raw_set_label(vs_raw_structure *raw, vs_span label) {
    char *kept = last_site(raw)->atom.label;
    if (vs_is_empty(label)) return;
    memset(kept, 0, VS_NAME_SIZE);
    memcpy(kept, label.at, VS_MIN(vs_length(label), VS_NAME_SIZE - 1));
}

/* A group is a number, whose sign only says that it lies about a symmetry element, or a letter. */
static uint32_t number_of_name(vs_span name) {
    double number;
    if (vs_is_empty(name)) return 0;
    if (vs_is_number(name, &number) && fabs(number) < 1e9) return (uint32_t)fabs(number);
    if (vs_length(name) == 1 && vs_is_letter(*name.at))
        return (uint32_t)(vs_lower(*name.at) - 'a' + 1);
    return (uint32_t)vs_hash_bytes(name.at, vs_length(name), 0) | 1u << 31;
}

void vs_raw_set_disorder(vs_raw_structure *raw, vs_span assembly, vs_span group) {
    vs_atom *atom = &last_site(raw)->atom;
    if (raw->options->disorder == VS_DISORDER_ALL) return;
    atom->disorder_group = number_of_name(group);
    /* The Cambridge Structural Database marks a minor position with a label such as C5?. */
    const size_t length = strlen(atom->label);
    if (length > 1 && atom->label[length - 1] == '?' && atom->occupancy == 1) atom->occupancy = 0;
    /* Assemblies may be told apart by their case alone. */
    if (!vs_is_empty(assembly))
        atom->disorder_assembly = (uint32_t)vs_hash_bytes(assembly.at, vs_length(assembly), 0) | 1;
}

void vs_raw_set_charge(vs_raw_structure *raw, double charge) {
    last_site(raw)->atom.charge = charge;
    raw->structure->has_charges |= charge != 0;
}

vs_status vs_raw_set_occupancy(vs_raw_structure *raw, double occupancy, vs_error *err) {
    if (occupancy < 0) return vs_bad_input(err, "the occupancy %g is below 0", occupancy);
    last_site(raw)->atom.occupancy = VS_MIN(occupancy, 1);
    return VS_OK;
}

vs_status vs_raw_read_charge(vs_raw_structure *raw, vs_span word, vs_error *err) {
    double charge;
    VS_TRY(vs_read_number(word, "the atom's charge", &charge, err));
    vs_raw_set_charge(raw, charge);
    return VS_OK;
}

vs_status vs_raw_read_occupancy(vs_raw_structure *raw, vs_span word, vs_error *err) {
    double occupancy;
    VS_TRY(vs_read_number(word, "the atom's occupancy", &occupancy, err));
    return vs_in_numbered(vs_raw_set_occupancy(raw, occupancy, err), "line", word.line, err);
}

vs_status vs_read_atom_count(vs_span word, size_t *count, vs_error *err) {
    if (!vs_is_count(word, count))
        return vs_fail_at(word, err, "the number of atoms should stand here, not '%.*s'",
                          VS_SHOWN(word));
    return *count > VS_MAX_ATOMS ? vs_too_many_atoms(err) : VS_OK;
}

vs_status vs_raw_check_count(const vs_raw_structure *raw, vs_span word, size_t count,
                             vs_error *err) {
    if (raw->sites.count == count) return VS_OK;
    return vs_fail_at(word, err, "%zu atoms are announced, but %zu follow; %s", count,
                      raw->sites.count,
                      raw->sites.count < count ? "the file is cut short, or the count is wrong"
                                               : "correct the count");
}

vs_status vs_raw_set_cell(vs_raw_structure *raw, const double parameters[6], vs_span where,
                          vs_error *err) {
    return vs_in_numbered(vs_cell_from_parameters(parameters, &raw->structure->cell, err), "line",
                          where.line, err);
}

vs_status vs_raw_set_lattice(vs_raw_structure *raw, const mat3 *vectors, vs_span where,
                             vs_error *err) {
    return vs_in_numbered(vs_cell_from_vectors(vectors, &raw->structure->cell, err), "line",
                          where.line, err);
}

vs_status vs_raw_take_cell(vs_raw_structure *raw, vs_span *row, vs_error *err) {
    vec3 lengths, angles;
    VS_TRY(vs_take_vector(row, "a cell length", &lengths, err));
    VS_TRY(vs_take_vector(row, "a cell angle", &angles, err));
    const double cell[] = {lengths.x, lengths.y, lengths.z, angles.x, angles.y, angles.z};
    return vs_raw_set_cell(raw, cell, *row, err);
}

vs_status vs_raw_check_periodic(vs_raw_structure *raw, vs_span pbc, vs_error *err) {
    if (!vs_split_at(pbc, "f", NULL, NULL) && !vs_split_at(pbc, "0", NULL, NULL)) return VS_OK;
    char place[32] = "";
    if (pbc.line) snprintf(place, sizeof place, "line %zu: ", pbc.line);
    return vs_warn(&raw->structure->warnings, "not_periodic", err,
                   "%spbc is '%.*s', but the cell is repeated along all three axes", place,
                   VS_SHOWN(pbc));
}

const double *vs_cell_option(const vs_read_options *options) {
    for (int k = 0; k < 6; k++)
        if (options->cell[k] != 0) return options->cell;
    return NULL;
}

vs_status vs_raw_cell_from_option(vs_raw_structure *raw, const char *lacks, vs_error *err) {
    const double *given = vs_cell_option(raw->options);
    if (given) return vs_cell_from_parameters(given, &raw->structure->cell, err);
    return vs_bad_input(err, "there is no cell: %s; give it with --cell a,b,c,alpha,beta,gamma",
                        lacks);
}

static void transform(vs_raw_structure *raw, mat3 matrix, vec3 shift) {
    for (size_t i = 0; i < raw->sites.count; i++) {
        vec3 *position = &raw->sites.at[i].atom.position;
        *position = vec_add(vec_times(*position, &matrix), shift);
    }
}

void vs_raw_from_cartesian(vs_raw_structure *raw, const mat3 *lattice) {
    transform(raw, mat_inverse(lattice), vec(0, 0, 0));
}

/* The cell's own vectors, turned to lie as `lattice` does. A file's matrix has fewer digits than
 * its cell, so only the directions are taken from it. */
static mat3 turned_like(const vs_cell *cell, const mat3 *lattice) {
    vec3 x = vec_unit(lattice->row[0]), z = vec_unit(vec_cross(lattice->row[0], lattice->row[1]));
    mat3 axes = {{x, vec_cross(z, x), vec_scale(z, mat_determinant(lattice) < 0 ? -1 : 1)}}, turned;
    for (int k = 0; k < 3; k++) turned.row[k] = vec_times(cell->vectors.row[k], &axes);
    return turned;
}

vs_status vs_raw_set_axes(vs_raw_structure *raw, mat3 matrix, vec3 shift, vs_span where,
                          vs_error *err) {
    vs_cell *cell = &raw->structure->cell;
    mat3 lattice = mat_inverse(&matrix), turned = turned_like(cell, &lattice);
    for (int k = 0; k < 3; k++)
        if (!(vec_distance(lattice.row[k], turned.row[k]) < 0.01 * cell->parameters[k]))
            return vs_fail_at(where, err,
                              "the matrix for Cartesian coordinates belongs to another cell; "
                              "correct or remove it");
    raw->structure->origin = vec_times(vec_scale(shift, -1), &turned);
    if (mat_determinant(&turned) < 0) return vs_raw_set_lattice(raw, &turned, where, err);
    cell->input_vectors = turned;
    return VS_OK;
}

vs_status vs_raw_from_axes(vs_raw_structure *raw, mat3 matrix, vec3 shift, vs_span where,
                           vs_error *err) {
    VS_TRY(vs_raw_set_axes(raw, matrix, shift, where, err));
    transform(raw, matrix, shift);
    return VS_OK;
}

void vs_raw_free(vs_raw_structure *raw) {
    free(raw->sites.at);
    free(raw->symmetry.listed.at);
    free(raw->doubts.at);
}

#include "output/raspa_model.h"

#include "io/scan.h"
#include "io/written_atoms.h"

#define MAX_TYPES 200
#define FRAMEWORK (-1)

static bool is_taken(const vs_raspa_model *m, const char *name) {
    for (size_t i = 0; i < m->types.count; i++)
        if (strcmp(m->types.at[i].name, name) == 0) return true;
    return false;
}

/* Gives the index of a type like this one, which is added and named if there is none. No name of
 * the framework's ends in a digit, which the codes would cut off. */
static vs_status find_type(vs_raspa_model *m, vs_raspa_type type, size_t *index, vs_error *err) {
    for (*index = 0; *index < m->types.count; ++*index) {
        const vs_raspa_type *known = &m->types.at[*index];
        if (known->gas == type.gas && known->element == type.element && known->mass == type.mass &&
            known->charge == type.charge && known->well.epsilon == type.well.epsilon &&
            known->well.sigma == type.well.sigma &&
            known->well.reduced_mass == type.well.reduced_mass &&
            strcmp(known->source, type.source) == 0)
            return VS_OK;
    }
    if (*index == MAX_TYPES)
        return vs_fail(err, VS_ERR_INPUT, "there are more types of atom than the limit of %d",
                       MAX_TYPES);
    const char *symbol = type.element ? vs_element_symbol(type.element) : "Q";
    for (int n = 0; !n || is_taken(m, type.name); n++) {
        const char variant[] = {n ? '_' : '\0', (char)('a' + n / 26), (char)('a' + n % 26), '\0'};
        snprintf(type.name, sizeof type.name, "%.2s%s%s%.11s", symbol, variant,
                 type.gas == FRAMEWORK ? "" : "_",
                 type.gas == FRAMEWORK ? "" : m->guests[type.gas].name);
    }
    return vs_list_push(&m->types, type) ? VS_OK : vs_no_memory(err);
}

static vs_status type_framework(vs_raspa_model *m, vs_error *err) {
    const vs_forcefield *ff = m->selections->forcefield;
    const vs_atoms *atoms = &m->structure->atoms;
    if (!(m->type_of_atom = vs_new_array(uint32_t, atoms->count))) return vs_no_memory(err);
    for (size_t i = 0; i < atoms->count; i++) {
        const vs_atom *atom = &atoms->at[i];
        vs_typing typing;
        VS_TRY(vs_find_type(ff, atom->label, atom->element, "framework's", &typing, err));
        vs_raspa_type type = {.element = atom->element,
                              .gas = FRAMEWORK,
                              .mass = vs_element_mass(atom->element),
                              .well = typing.rule->well};
        /* Only a pair's own rule can tell two types with one well apart. */
        for (size_t k = 0; k < m->types.count && ff->pairs.count && !*type.source; k++)
            if (m->types.at[k].element == atom->element &&
                vs_have_same_pairs(ff, m->types.at[k].source, typing.type))
                memcpy(type.source, m->types.at[k].source, sizeof type.source);
        if (ff->pairs.count && !*type.source) memcpy(type.source, typing.type, sizeof type.source);
        size_t index;
        VS_TRY(find_type(m, type, &index, err));
        m->type_of_atom[i] = (uint32_t)index;
    }
    return VS_OK;
}

/* Small letters and digits. gRASPA finds its keywords anywhere in a line, but by their capitals. */
static void name_guest(vs_raspa_model *m, size_t gas) {
    char *name = m->guests[gas].name;
    size_t length = 0;
    for (const char *c = m->gases.probes[gas]->name; *c && length < 10; c++)
        if (vs_is_letter(*c) || (length && vs_is_digit(*c))) name[length++] = vs_lower(*c);
    if (!length) length = (size_t)(stpcpy(name, "gas") - name);
    for (size_t k = 0; k < gas; k++)
        if (strcmp(name, m->guests[k].name) == 0) name[length] = (char)('a' + gas);
}

/* The site with a well that is nearest the middle goes first. */
static void order_sites(const vs_probe *probe, size_t *order) {
    double least = INFINITY;
    size_t first = 0;
    for (size_t i = 0; i < probe->site_count; i++) {
        double spread = 0;
        for (size_t k = 0; k < probe->site_count; k++)
            spread += vec_square(vec_sub(probe->sites[i].position, probe->sites[k].position));
        if (probe->sites[i].epsilon == 0 || spread >= least - 1e-9) continue;
        least = spread;
        first = i;
    }
    for (size_t i = 0; i < probe->site_count; i++) order[i] = i ? i - (i <= first) : first;
}

static vs_status add_guest(vs_raspa_model *m, size_t gas, const vs_standard_axes *axes,
                           vs_error *err) {
    const vs_probe *probe = m->gases.probes[gas];
    vs_raspa_guest *guest = &m->guests[gas];
    name_guest(m, gas);
    order_sites(probe, guest->order);
    for (size_t i = 0; i < probe->site_count; i++) {
        const vs_site *site = &probe->sites[guest->order[i]];
        vs_raspa_type type = {.element = site->element,
                              .gas = (int)gas,
                              .mass = vs_mass_of_site(site),
                              .charge = site->charge,
                              .well = vs_well_of_site(site)};
        /* No loading depends on a guest's mass, but the codes divide by it. */
        if (type.mass == 0 && site->epsilon > 0) type.mass = 1;
        memcpy(type.source, site->type, sizeof type.source);
        VS_TRY(find_type(m, type, &guest->types[i], err));
        m->has_charged_guest |= site->charge != 0;
    }
    if (m->selections[gas].charges.of_atoms) m->charges = m->selections[gas].charges.of_atoms;
    if (m->blocks_pockets && !vs_list_extend(&guest->spheres, &m->analyses[gas]->spheres))
        return vs_no_memory(err);
    for (vs_sphere *s = guest->spheres.at; s < guest->spheres.at + guest->spheres.count; s++) {
        const vs_atom place = {.position = vec(s->centre[0], s->centre[1], s->centre[2])};
        memcpy(s->centre, vs_written_position(axes, &place).at, sizeof s->centre);
    }
    return VS_OK;
}

static vs_status add_pair(vs_raspa_model *m, size_t first, size_t second, vs_error *err) {
    const vs_raspa_type *a = &m->types.at[first], *b = &m->types.at[second];
    vs_raspa_pair pair = {.first = first, .second = second};
    VS_TRY(vs_settle_pair(m->selections->forcefield, m->options->truncation, a->source, a->well,
                          b->source, b->well, &pair.rule, err));
    vs_lj_params *well = &pair.rule.well;
    if (m->options->quantum == VS_QUANTUM_NONE || well->epsilon == 0) well->reduced_mass = 0;
    pair.has_own_well = well->reduced_mass > 0 ||
                        well->epsilon != sqrt(a->well.epsilon * b->well.epsilon) ||
                        (well->epsilon > 0 && well->sigma != (a->well.sigma + b->well.sigma) / 2);
    pair.has_own_truncation = pair.rule.shifted != m->general.shifted ||
                              pair.rule.tail_corrections != m->general.tail_corrections;
    m->is_quantum |= well->reduced_mass > 0;
    m->has_pair_truncation |= pair.has_own_truncation;
    return vs_list_push(&m->pairs, pair) ? VS_OK : vs_no_memory(err);
}

vs_status vs_raspa_model_finish(vs_raspa_model *m, vs_error *err) {
    const vs_standard_axes axes = vs_written_axes(&m->structure->cell);
    const vs_energetics *e = &m->analyses[0]->energetics;
    m->general = vs_general_rule(m->selections->forcefield, m->options->truncation);
    m->cutoff = vs_cutoff_of(m->options);
    m->void_fraction = m->blocks_pockets ? e->void_fraction_accessible : e->void_fraction;
    if (isnan(m->void_fraction)) m->void_fraction = 0;
    /* The codes take only the nearest image, so the box must be twice the cutoff wide. */
    for (int k = 0; k < 3; k++)
        m->unit_cells[k] =
            (int)ceil(2 * m->cutoff / vs_cell_width(&m->structure->cell, axes.axis[k]) + 1e-9);
    VS_TRY(type_framework(m, err));
    const size_t first_guest = m->types.count;
    for (size_t gas = 0; gas < m->gases.count; gas++) VS_TRY(add_guest(m, gas, &axes, err));
    for (size_t second = first_guest; second < m->types.count; second++)
        for (size_t first = 0; first <= second; first++) VS_TRY(add_pair(m, first, second, err));
    return VS_OK;
}

void vs_raspa_model_free(vs_raspa_model *m) {
    for (size_t gas = 0; gas < VS_MAX_GASES; gas++) {
        vs_model_selection_free(&m->selections[gas]);
        vs_result_free(m->analyses[gas]);
        free(m->guests[gas].spheres.at);
    }
    free(m->types.at);
    free(m->pairs.at);
    free(m->type_of_atom);
}

vs_text *vs_add_file(vs_folder_texts *files, const char *stem, const char *extension) {
    vs_named_text *file = &files->at[files->count++];
    snprintf(file->name, sizeof file->name, "%s%s", stem, extension);
    return &file->text;
}

double vs_fugacity_coefficient(const vs_raspa_model *m, size_t gas, double pressure) {
    if (pressure == 0) return 1;
    return vs_gas_phase_at(&m->gases, m->options->temperature, pressure).fugacities[gas] /
           (m->gases.fractions[gas] * pressure);
}

void vs_raspa_framework_text(const vs_raspa_model *m, vs_text *text) {
    static const char *const tags[] = {"length_a",    "length_b",   "length_c",
                                       "angle_alpha", "angle_beta", "angle_gamma"};
    const vs_standard_axes axes = vs_written_axes(&m->structure->cell);
    vs_text_add(text, "data_framework\n");
    for (int k = 0; k < 6; k++) vs_text_add(text, "_cell_%s %.10g\n", tags[k], axes.parameters[k]);
    vs_text_add(text,
                "_symmetry_space_group_name_Hall 'P 1'\n_symmetry_space_group_name_H-M 'P 1'\n"
                "_symmetry_Int_Tables_number 1\nloop_\n_symmetry_equiv_pos_as_xyz\n'x,y,z'\n"
                "loop_\n_atom_site_label\n_atom_site_type_symbol\n_atom_site_fract_x\n"
                "_atom_site_fract_y\n_atom_site_fract_z\n_atom_site_charge\n");
    for (size_t i = 0; i < m->structure->atoms.count; i++) {
        const vs_atom *atom = &m->structure->atoms.at[i];
        const vec3 at = vs_written_position(&axes, atom);
        vs_text_add(text, "%s %s %.9f %.9f %.9f %.9f\n", m->types.at[m->type_of_atom[i]].name,
                    vs_element_symbol(atom->element), at.x, at.y, at.z,
                    m->charges ? m->charges[i] : 0);
    }
}

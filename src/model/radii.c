#include "model/radii.h"

#include <strings.h>

/* From hydrogen on: the Cambridge Crystallographic Data Centre's van der Waals radii, as Zeo++ uses
 * them. 2.00 stands where none is tabulated. */
static const double ccdc_radii[] = {
    1.09, 1.40, 1.82, 2.00, 2.00, 1.70, 1.55, 1.52, 1.47, 1.54, 2.27, 1.73, 2.00, 2.10, 1.80, 1.80,
    1.75, 1.88, 2.75, 2.00, 2.00, 2.00, 2.00, 2.00, 2.00, 2.00, 2.00, 1.63, 1.40, 1.39, 1.87, 2.00,
    1.85, 1.90, 1.85, 2.02, 2.00, 2.00, 2.00, 2.00, 2.00, 2.00, 2.00, 2.00, 2.00, 1.63, 1.72, 1.58,
    1.93, 2.17, 2.00, 2.06, 1.98, 2.16, 2.00, 2.00, 2.00, 2.00, 2.00, 2.00, 2.00, 2.00, 2.00, 2.00,
    2.00, 2.00, 2.00, 2.00, 2.00, 2.00, 2.00, 2.00, 2.00, 2.00, 2.00, 2.00, 2.00, 1.72, 1.66, 1.55,
    1.96, 2.02, 2.00, 2.00, 2.00, 2.00, 2.00, 2.00, 2.00, 2.00, 2.00, 1.86, 2.00, 2.00, 2.00, 2.00,
    2.00, 2.00, 2.00, 2.00, 2.00, 2.00, 2.00, 2.00, 2.00, 2.00, 2.00, 2.00, 2.00, 2.00};

/* From hydrogen on: Lennard-Jones sigma in the Universal Force Field (Rappé et al. 1992). */
static const double uff_sigmas[] = {
    2.5711, 2.1043, 2.1836, 2.4455, 3.6375, 3.4309, 3.2607, 3.1181, 2.9970, 2.8892, 2.6576, 2.6914,
    4.0082, 3.8264, 3.6946, 3.5948, 3.5164, 3.4460, 3.3961, 3.0282, 2.9355, 2.8286, 2.8010, 2.6932,
    2.6380, 2.5943, 2.5587, 2.5248, 3.1137, 2.4616, 3.9048, 3.8130, 3.7685, 3.7462, 3.7320, 3.6892,
    3.6652, 3.2438, 2.9801, 2.7832, 2.8197, 2.7190, 2.6709, 2.6397, 2.6094, 2.5827, 2.8045, 2.5373,
    3.9761, 3.9128, 3.9378, 3.9823, 4.0090, 3.9235, 4.0242, 3.2990, 3.1377, 3.1680, 3.2126, 3.1850,
    3.1600, 3.1360, 3.1119, 3.0005, 3.0745, 3.0540, 3.0371, 3.0210, 3.0059, 2.9890, 3.2429, 2.7983,
    2.8241, 2.7342, 2.6317, 2.7796, 2.5302, 2.4535, 2.9337, 2.4099, 3.8727, 3.8282, 3.8932, 4.1952,
    4.2318, 4.2451, 4.3654, 3.2758, 3.0985, 3.0255, 3.0504, 3.0246, 3.0504, 3.0504, 3.0121, 2.9631,
    2.9747, 2.9515, 2.9391, 2.9275, 2.9168, 2.8936, 2.8829};

static int by_name_in_any_case(const void *name, const void *row) {
    return strcasecmp(name, ((const vs_type_value *)row)->name);
}

static int by_name(const void *name, const void *row) {
    int order = by_name_in_any_case(name, row);
    return order ? order : strcmp(name, ((const vs_type_value *)row)->name);
}

static int by_name_and_line(const void *first, const void *second) {
    const vs_type_value *a = first, *b = second;
    int order = by_name(a->name, b);
    return order ? order : VS_COMPARE(a->line, b->line);
}

void vs_sort_types(vs_type_values *types) { vs_list_sort(&types->rows, by_name_and_line); }

/* Force fields tell some types apart by letter case alone, so the exact spelling comes first. */
static const vs_type_value *find(const vs_type_values *types, const char *name) {
    const vs_type_value *rows = types->rows.at;
    if (!types->rows.count) return NULL;
    const vs_type_value *row = bsearch(name, rows, types->rows.count, sizeof *rows, by_name);
    return row ? row : bsearch(name, rows, types->rows.count, sizeof *rows, by_name_in_any_case);
}

double vs_value_for(const double of[VS_ELEMENT_COUNT], const vs_type_values *types,
                    const vs_atom *atom) {
    const vs_type_value *row = find(types, atom->label);
    if (!row) return of[atom->element];
    /* A carbon that is labelled Ca or CA does not take calcium's row. Only where carbon has no row
     * of its own can that one be meant for the label. */
    int element = vs_element_number(row->name);
    bool of_element = element && strcmp(row->name, vs_element_symbol(element)) == 0;
    bool yields = of_element && (!isnan(of[atom->element]) || strcmp(row->name, atom->label) != 0);
    return yields ? of[atom->element] : row->value;
}

const vs_atom *vs_atom_without_value(const double of[VS_ELEMENT_COUNT], const vs_type_values *types,
                                     const vs_structure *structure) {
    for (size_t i = 0; i < structure->atoms.count; i++)
        if (isnan(vs_value_for(of, types, &structure->atoms.at[i]))) return &structure->atoms.at[i];
    return NULL;
}

bool vs_is_known_by_type(const vs_type_values *types, const vs_atom *atom) {
    return types->needed && *atom->label &&
           strcasecmp(atom->label, vs_element_symbol(atom->element)) != 0;
}

static bool fill(double of[VS_ELEMENT_COUNT], const double *table, size_t count, double scale) {
    for (size_t element = 0; element < VS_ELEMENT_COUNT; element++)
        of[element] = element >= 1 && element <= count ? scale * table[element - 1] : NAN;
    return true;
}

bool vs_radii_built_in(const char *name, double of[VS_ELEMENT_COUNT]) {
    if (strcasecmp(name, "ccdc") == 0) return fill(of, ccdc_radii, VS_COUNT(ccdc_radii), 1);
    if (strcasecmp(name, "uff") == 0) return fill(of, uff_sigmas, VS_COUNT(uff_sigmas), 0.5);
    return false;
}

static vs_status check_radius(const char *whose, double radius, vs_error *err) {
    if (radius >= 0 && radius <= VS_MAX_RADIUS) return VS_OK;
    return vs_fail(err, VS_ERR_ARGUMENT, "the radius of %s is %g, but must be from 0 to %g Å",
                   whose, radius, VS_MAX_RADIUS);
}

vs_status vs_radii_new(size_t count, const char *const *elements, const double *radii,
                       double others, vs_radii **out, vs_error *err) {
    vs_radii table = {0};
    *out = NULL;
    if (!isnan(others)) VS_TRY(check_radius("other elements", others, err));
    for (int element = 0; element < VS_ELEMENT_COUNT; element++) table.of[element] = others;
    for (size_t i = 0; i < count; i++) {
        int element = vs_element_number(elements[i]);
        if (!element)
            return vs_fail(err, VS_ERR_ARGUMENT, "'%s' is no element's symbol", elements[i]);
        VS_TRY(check_radius(elements[i], table.of[element] = radii[i], err));
    }
    if (!(table.source = strdup("the radii given")) || !(*out = malloc(sizeof table))) {
        free(table.source);
        return vs_no_memory(err);
    }
    **out = table;
    return VS_OK;
}

vs_status vs_radii_copy(const vs_radii *radii, vs_radii *copy, vs_error *err) {
    if (!(copy->source = strdup(radii ? radii->source : "ccdc"))) return vs_no_memory(err);
    if (!radii) {
        vs_radii_built_in("ccdc", copy->of);
        return VS_OK;
    }
    memcpy(copy->of, radii->of, sizeof copy->of);
    copy->types.needed = radii->types.needed;
    return vs_list_extend(&copy->types.rows, &radii->types.rows) ? VS_OK : vs_no_memory(err);
}

vs_status vs_radii_check(const vs_radii *radii, const vs_structure *structure, vs_error *err) {
    const vs_atom *atom = vs_atom_without_value(radii->of, &radii->types, structure);
    if (!atom) return VS_OK;
    const char *symbol = vs_element_symbol(atom->element);
    if (vs_is_known_by_type(&radii->types, atom))
        return vs_fail(err, VS_ERR_INPUT,
                       "neither the type %s nor its element %s has a radius in %s; give radii that "
                       "include one of them",
                       atom->label, symbol, radii->source);
    return vs_fail(err, VS_ERR_INPUT, "%s has no radius in %s; give radii that include it", symbol,
                   radii->source);
}

void vs_radii_clear(vs_radii *radii) {
    free(radii->source);
    free(radii->types.rows.at);
}

void vs_radii_free(vs_radii *radii) {
    if (radii) vs_radii_clear(radii);
    free(radii);
}

/* Loading a probe: a radius, a built-in gas, or a file. The file is JSON with atoms and joints,
 * XYZ, or a molecule of RASPA's. docs/molecules.md has the formats. */
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "io/labels.h"
#include "io/raspa.h"
#include "model/gas_phase.h"
#include "model/radii.h"

typedef struct {
    vs_probe *probe;
    double radii[VS_ELEMENT_COUNT];
} probe_reader;

static vs_status set_element(const probe_reader *r, vs_span label, bool needs_radius, vs_site *site,
                             vs_error *err) {
    size_t number;
    site->element = vs_is_count(label, &number) && number < VS_ELEMENT_COUNT
                        ? (int)number
                        : vs_read_label(label).element;
    if (!site->element) return vs_bad_input(err, "'%.*s' is no element's symbol", VS_SHOWN(label));
    if (needs_radius && isnan(site->radius = r->radii[site->element]))
        return vs_bad_input(err, "%s has no radius; give radii that include the probe's elements",
                            vs_element_symbol(site->element));
    return VS_OK;
}

static vs_status too_many_atoms(vs_error *err) {
    return vs_bad_input(err, "a probe may have at most %d atoms", VS_MAX_SITES);
}

static bool is_atom_row(vs_span row) {
    vs_span word;
    double number;
    bool is = vs_next_word(&row, &word) && vs_read_label(word).element;
    for (int k = 0; k < 3; k++) is = is && vs_next_word(&row, &word) && vs_is_number(word, &number);
    return is;
}

/* The count and the comment line may be left out. */
static vs_status read_xyz(const probe_reader *r, vs_span text, vs_error *err) {
    vs_probe *probe = r->probe;
    vs_span rest = text, row, word;
    size_t promised = 0;
    if (vs_next_row(&rest, &row) && vs_is_count(row, &promised)) {
        size_t comment_line = row.line + 1;
        text = rest;
        if (vs_next_row(&rest, &row) && row.line == comment_line && !is_atom_row(row)) text = rest;
    }
    while (vs_next_row(&text, &row)) {
        if (probe->site_count == VS_MAX_SITES) return too_many_atoms(err);
        if (promised && probe->site_count == promised)
            return vs_fail_at(row, err, "there is more than the %zu atoms of one molecule",
                              promised);
        if (vs_count_words(row) < 4)
            return vs_fail_at(row, err,
                              "'%.*s' is not an element and three coordinates; a probe file is "
                              "JSON or XYZ",
                              VS_SHOWN(row));
        vs_site *site = &probe->sites[probe->site_count++];
        vs_next_word(&row, &word);
        VS_TRY(vs_in_numbered(set_element(r, word, true, site, err), "line", row.line, err));
        VS_TRY(vs_take_vector(&row, "a coordinate", &site->position, err));
    }
    if (probe->site_count < promised)
        return vs_bad_input(err, "the file has %zu of its %zu atoms", probe->site_count, promised);
    return probe->site_count ? VS_OK : vs_bad_input(err, "there are no atoms");
}

/* A misspelt key must not pass for one that was left out. */
static vs_status check_keys(json_t *object, const char *known, vs_error *err) {
    if (!json_is_object(object)) return vs_bad_input(err, "this must be an object with %s", known);
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value) {
        char quoted[64];
        snprintf(quoted, sizeof quoted, "\"%s\"", key);
        if (!strstr(known, quoted) && !strstr("\"name\" \"label\" \"comment\" \"model\" \"source\" "
                                              "\"is_sphere\" \"enclosing_radius\"",
                                              quoted))
            return vs_bad_input(err, "there is no key \"%s\", only %s", key, known);
    }
    return VS_OK;
}

static vs_status read_optional(json_t *atom, const char *key, double least, double *number,
                               vs_error *err) {
    json_t *value = json_object_get(atom, key);
    if (!value || (vs_json_is_number(value, number) && *number >= least)) return VS_OK;
    return vs_bad_input(err, "\"%s\" must be a number%s", key, least == 0 ? ", 0 or more" : "");
}

static vs_status read_atom(const probe_reader *r, json_t *atom, vs_site *site, vs_error *err) {
    VS_TRY(check_keys(
        atom,
        "\"position\", \"radius\", \"element\", \"epsilon\", \"sigma\", \"charge\", \"mass\" and "
        "\"quantum_mass\"",
        err));
    if (!vs_json_are_numbers(json_object_get(atom, "position"), 3, site->position.at))
        return vs_bad_input(err, "\"position\" must be three numbers, such as [0, 1.16, 0]");
    VS_TRY(read_optional(atom, "radius", 0, &site->radius, err));
    VS_TRY(read_optional(atom, "epsilon", 0, &site->epsilon, err));
    VS_TRY(read_optional(atom, "sigma", 0, &site->sigma, err));
    VS_TRY(read_optional(atom, "charge", -INFINITY, &site->charge, err));
    VS_TRY(read_optional(atom, "quantum_mass", 0, &site->quantum_mass, err));
    VS_TRY(read_optional(atom, "mass", 0, &site->mass, err));
    if (site->mass != 0 && (site->mass < VS_MIN_MASS || site->mass > VS_MAX_MASS))
        return vs_bad_input(err, "\"mass\" must be from %g to %g u", VS_MIN_MASS, VS_MAX_MASS);
    if (site->quantum_mass != 0 &&
        (site->quantum_mass < VS_MIN_MASS || site->quantum_mass > VS_MAX_MASS))
        return vs_bad_input(err, "\"quantum_mass\" must be from %g to %g u", VS_MIN_MASS,
                            VS_MAX_MASS);
    site->has_epsilon = json_object_get(atom, "epsilon");
    bool has_sigma = json_object_get(atom, "sigma"), has_radius = json_object_get(atom, "radius");
    if (!has_radius) site->radius = site->sigma / 2;
    json_t *element = json_object_get(atom, "element");
    if (element && !json_is_string(element))
        return vs_bad_input(err, "\"element\" must be a symbol, such as \"O\"");
    if (element)
        return set_element(r, vs_span_of(json_string_value(element)), !has_radius && !has_sigma,
                           site, err);
    return has_radius || has_sigma
               ? VS_OK
               : vs_bad_input(err, "it needs a \"radius\", a \"sigma\" or an \"element\"");
}

/* Sets a bit for each, and lists them too unless `indices` is NULL. */
static vs_status read_indices(const vs_probe *probe, json_t *array, const char *key, int *indices,
                              uint64_t *bits, vs_error *err) {
    *bits = 0;
    for (size_t i = 0; i < json_array_size(array); i++) {
        double index;
        if (!vs_json_is_number(json_array_get(array, i), &index) || index != floor(index) ||
            index < 0 || index >= (double)probe->site_count)
            return vs_bad_input(err, "\"%s\" must hold numbers of atoms, which count from 0 to %zu",
                                key, probe->site_count - 1);
        if (*bits >> (int)index & 1)
            return vs_bad_input(err, "\"%s\" names atom %g twice", key, index);
        *bits |= (uint64_t)1 << (int)index;
        if (indices) indices[i] = (int)index;
    }
    return VS_OK;
}

static vs_status read_range(json_t *given, vs_joint *joint, vs_error *err) {
    double range[2] = {-180, 180};
    bool bend = joint->kind == VS_BEND;
    if ((given || bend) && (!vs_json_are_numbers(given, 2, range) || range[0] > range[1]))
        return vs_bad_input(err,
                            "\"range\" must be two angles in degrees, the lower first, such as %s",
                            bend ? "[100, 130]" : "[120, 240]");
    if (bend && (range[0] < 0 || range[1] > 180 || range[1] < 3.2))
        return vs_bad_input(
            err, "a bend's \"range\" is in degrees, from 0 up to 180 for a straight line");
    if (range[1] - range[0] > 360 || fmax(-range[0], range[1]) > 720)
        return vs_bad_input(err,
                            "a torsion's \"range\" spans at most 360 degrees, such as [-180, 180]");
    joint->low = range[0] * VS_DEGREE;
    joint->high = range[1] * VS_DEGREE;
    return VS_OK;
}

static vs_status read_joint(const vs_probe *probe, json_t *given, vs_joint *joint, vs_error *err) {
    VS_TRY(check_keys(given, "\"kind\", \"atoms\", \"range\" and \"moves\"", err));
    const char *name = json_string_value(json_object_get(given, "kind"));
    vs_span kind = vs_span_of(name ? name : "");
    bool bend = vs_equals(kind, "bend") || vs_equals(kind, "angle");
    if (!bend && !vs_equals(kind, "torsion") && !vs_equals(kind, "dihedral"))
        return vs_bad_input(err, "\"kind\" must be \"bend\" or \"torsion\"");
    joint->kind = bend ? VS_BEND : VS_TORSION;
    json_t *atoms = json_object_get(given, "atoms"), *moves = json_object_get(given, "moves");
    if (json_array_size(atoms) != (bend ? 3U : 4U))
        return vs_bad_input(err, bend ? "a bend needs three \"atoms\""
                                      : "a torsion needs four \"atoms\"");
    VS_TRY(read_indices(probe, atoms, "atoms", joint->atoms, &joint->moves, err));
    int pivot = joint->atoms[bend ? 1 : 2];
    joint->moves = UINT64_MAX >> (64 - probe->site_count) & UINT64_MAX << pivot;
    if (moves) VS_TRY(read_indices(probe, moves, "moves", NULL, &joint->moves, err));
    joint->moves &= ~((uint64_t)1 << pivot | (uint64_t)1 << joint->atoms[1]);
    return read_range(json_object_get(given, "range"), joint, err);
}

static vs_status read_document(const probe_reader *r, json_t *document, vs_error *err) {
    vs_probe *probe = r->probe;
    VS_TRY(check_keys(document,
                      "\"atoms\", \"joints\", \"critical_temperature\", \"critical_pressure\" and "
                      "\"acentric_factor\"",
                      err));
    vs_critical_point critical = {0};
    VS_TRY(read_optional(document, "critical_temperature", 0, &critical.temperature, err));
    VS_TRY(read_optional(document, "critical_pressure", 0, &critical.pressure, err));
    VS_TRY(read_optional(document, "acentric_factor", -INFINITY, &critical.acentric_factor, err));
    VS_TRY(vs_set_critical_point(probe, critical, err));
    json_t *atoms = json_object_get(document, "atoms");
    json_t *joints = json_object_get(document, "joints");
    if (!json_array_size(atoms))
        return vs_bad_input(err, "\"atoms\" must be a list of one or more");
    if (json_array_size(atoms) > VS_MAX_SITES) return too_many_atoms(err);
    if (joints && !json_is_array(joints) && !json_is_null(joints))
        return vs_bad_input(err, "\"joints\" must be a list, in square brackets");
    if (json_array_size(joints) > VS_MAX_JOINTS)
        return vs_bad_input(err, "a probe may have at most %d joints", VS_MAX_JOINTS);
    probe->site_count = json_array_size(atoms);
    probe->joint_count = json_array_size(joints);
    for (size_t i = 0; i < probe->site_count; i++)
        VS_TRY(vs_in_numbered(read_atom(r, json_array_get(atoms, i), &probe->sites[i], err), "atom",
                              i, err));
    for (size_t j = 0; j < probe->joint_count; j++)
        VS_TRY(vs_in_numbered(read_joint(probe, json_array_get(joints, j), &probe->joints[j], err),
                              "joint", j, err));
    return VS_OK;
}

static vs_status read_text(const probe_reader *r, vs_text_file *file, vs_error *err) {
    vs_span rest = file->text, row = {0};
    while (vs_next_row(&rest, &row) && vs_starts_with(row, "//")) continue;
    if (!vs_starts_with(row, "{") && !vs_starts_with(row, "[")) return read_xyz(r, file->text, err);
    json_t *document;
    VS_TRY(vs_parse_json(file, &document, err));
    vs_status status = vs_json_find(document, "pseudoatoms")
                           ? vs_read_raspa3_molecule(document, r->probe, err)
                           : read_document(r, document, err);
    json_decref(document);
    return status;
}

/* Reads the file at `path`, unless its `text` is given. Either way the probe keeps the path, which
 * tells a batch to identify it by its values. */
static vs_status read_file(const char *path, const vs_span *text, const vs_radii *radii,
                           vs_probe *probe, vs_error *err) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    snprintf(probe->path, sizeof probe->path, "%s", path);
    snprintf(probe->name, sizeof probe->name, "%.*s", (int)strcspn(name, "."), name);
    probe_reader r = {.probe = probe};
    if (radii)
        memcpy(r.radii, radii->of, sizeof r.radii);
    else
        vs_radii_built_in("ccdc", r.radii);
    vs_text_file file;
    vs_status status = text ? vs_text_file_copy(text->at, vs_length(*text), &file, err)
                            : vs_text_file_load(path, &file, err);
    if (!status)
        status = vs_has_extension(path, ".def") ? vs_read_raspa2_molecule(file.text, probe, err)
                                                : read_text(&r, &file, err);
    free(file.bytes);
    return vs_in_context(status ? status : vs_probe_finish(probe, err), path, err);
}

static vs_status fill(vs_probe *probe, const char *source, const vs_radii *radii, vs_error *err) {
    char *end;
    double radius = strtod_l(source, &end, vs_c_locale());
    if (end != source && !*end) {
        if (!(radius >= 0 && radius <= VS_MAX_RADIUS))
            return vs_fail(err, VS_ERR_ARGUMENT,
                           "the probe's radius is %g, but must be from 0 to %g Å", radius,
                           VS_MAX_RADIUS);
        strcpy(probe->name, "sphere");
        probe->sites[probe->site_count++].radius = fabs(radius);
        probe->info.is_sphere = 1;
        return vs_probe_finish(probe, err);
    }
    if (vs_probe_built_in(source, probe)) return vs_probe_finish(probe, err);
    if (!strpbrk(source, "./") && access(source, F_OK) != 0)
        return vs_fail(err, VS_ERR_ARGUMENT,
                       "the probe must be a radius such as 1.825, a file, or a name that "
                       "`voidscope probes` lists, not '%s'",
                       source);
    return read_file(source, NULL, radii, probe, err);
}

static vs_status unless_failed(vs_status status, vs_probe **out) {
    if (!status) return VS_OK;
    vs_probe_free(*out);
    *out = NULL;
    return status;
}

vs_status vs_probe_load(const char *source, const vs_radii *radii, vs_probe **out, vs_error *err) {
    if (!(*out = calloc(1, sizeof **out))) return vs_no_memory(err);
    return unless_failed(fill(*out, source, radii, err), out);
}

vs_status vs_probe_read_text(const char *name, const char *text, size_t size, const vs_radii *radii,
                             vs_probe **out, vs_error *err) {
    if (!(*out = calloc(1, sizeof **out))) return vs_no_memory(err);
    const vs_span span = {text, size ? text + size : text, 1};
    return unless_failed(read_file(name && *name ? name : "probe", &span, radii, *out, err), out);
}

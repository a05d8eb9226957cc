#include "output/json.h"

#include "base/text.h"
#include "model/elements.h"
#include "model/probe.h"
#include "model/structure.h"

json_t *vs_json_text(const char *text) {
    json_t *value = json_string(text);
    char *ascii = value ? NULL : strdup(text);
    if (!ascii) return value;
    for (char *c = ascii; *c; c++)
        if (*c & 0x80) *c = '?';
    value = json_string(ascii);
    free(ascii);
    return value;
}

static void release_if(int failed, json_t **container) {
    if (!failed) return;
    json_decref(*container);
    *container = NULL;
}

void vs_json_put(json_t **object, const char *key, json_t *value) {
    release_if(json_object_set_new(*object, key, value), object);
}

void vs_json_merge(json_t **object, json_t *other) {
    release_if(json_object_update_new(*object, other), object);
}

void vs_json_append(json_t **array, json_t *value) {
    release_if(json_array_append_new(*array, value), array);
}

json_t *vs_json_texts(const char *const *texts, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++) vs_json_append(&array, vs_json_text(texts[i]));
    return array;
}

json_t *vs_json_real_or_null(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *vs_json_reals(const double *values, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++) vs_json_append(&array, json_real(values[i]));
    return array;
}

void vs_json_put_warnings(json_t **document, const vs_warnings *warnings) {
    const size_t count = warnings->texts.count;
    vs_json_put(document, "warnings",
                vs_json_texts((const char *const *)warnings->texts.at, count));
    vs_json_put(document, "warning_codes", vs_json_texts(warnings->codes.at, count));
}

json_t *vs_json_with_reals(json_t *object, const void *record, const vs_real_field *fields,
                           size_t count) {
    for (size_t i = 0; i < count; i++)
        vs_json_put(
            &object, fields[i].key,
            vs_json_real_or_null(*(const double *)((const char *)record + fields[i].offset)));
    return object;
}

vs_status vs_json_dump(json_t *document, int indent, char **out, vs_error *err) {
    locale_t callers = uselocale(vs_c_locale());
    *out = json_dumps(document,
                      JSON_REAL_PRECISION(9) | (indent > 0 ? JSON_INDENT(indent) : JSON_COMPACT));
    uselocale(callers);
    json_decref(document);
    return *out ? VS_OK : vs_no_memory(err);
}

json_t *vs_json_of_structure(const vs_structure *structure) {
    const vs_structure_info *info = &structure->info;
    json_t *elements = json_object();
    for (int element = 1; element < VS_ELEMENT_COUNT; element++)
        if (structure->element_counts[element])
            vs_json_put(&elements, vs_element_symbol(element),
                        json_integer((json_int_t)structure->element_counts[element]));
    json_t *object = json_pack("{so so sI so so sf sf}", "name", vs_json_text(info->name), "path",
                               vs_json_text(info->path), "atoms", (json_int_t)info->atom_count,
                               "elements", elements, "cell", vs_json_reals(info->cell, 6), "volume",
                               info->volume, "density", info->density);
    if (info->frame_count > 1) {
        vs_json_put(&object, "frame", json_integer((json_int_t)info->frame));
        vs_json_put(&object, "frame_count", json_integer((json_int_t)info->frame_count));
    }
    return object;
}

vs_status vs_devices_json(const vs_device_list *list, int indent, char **out, vs_error *err) {
    json_t *devices = json_array(), *missing = json_array();
    const vs_device_info *device;
    for (size_t i = 0; (device = vs_device_at(list, i)); i++)
        vs_json_append(&devices,
                       json_pack("{ss so so ss so sI si ss*}", "id", device->id, "name",
                                 vs_json_text(device->name), "vendor", vs_json_text(device->vendor),
                                 "type", device->type, "driver", vs_json_text(device->driver),
                                 "memory", (json_int_t)device->memory, "compute_units",
                                 device->compute_units, "same_as", device->same_as));
    const char *reason;
    for (size_t i = 0; (reason = vs_missing_runtime_at(list, i)); i++)
        vs_json_append(&missing, vs_json_text(reason));
    return vs_json_dump(
        json_pack("{si so so}", "schema", VS_JSON_SCHEMA, "devices", devices, "missing", missing),
        indent, out, err);
}

static json_t *site_json(const vs_site *site) {
    json_t *object =
        json_pack("{ss* so sf}", "element", site->element ? vs_element_symbol(site->element) : NULL,
                  "position", vs_json_reals(site->position.at, 3), "radius", site->radius);
    if (*site->type) vs_json_put(&object, "label", vs_json_text(site->type));
    if (site->has_epsilon) vs_json_put(&object, "epsilon", json_real(site->epsilon));
    if (site->sigma != 0) vs_json_put(&object, "sigma", json_real(site->sigma));
    if (site->charge != 0) vs_json_put(&object, "charge", json_real(site->charge));
    if (site->quantum_mass != 0)
        vs_json_put(&object, "quantum_mass", json_real(site->quantum_mass));
    return object;
}

static json_t *joint_json(const vs_joint *joint) {
    json_t *atoms = json_array(), *moves = json_array();
    for (int k = 0; k < (joint->kind == VS_BEND ? 3 : 4); k++)
        vs_json_append(&atoms, json_integer(joint->atoms[k]));
    for (int i = 0; i < VS_MAX_SITES; i++)
        if (joint->moves >> i & 1) vs_json_append(&moves, json_integer(i));
    return json_pack("{ss so s[ff] so}", "kind", joint->kind == VS_BEND ? "bend" : "torsion",
                     "atoms", atoms, "range", joint->low / VS_DEGREE, joint->high / VS_DEGREE,
                     "moves", moves);
}

/* A probe, in the form of a probe file. */
json_t *vs_json_of_probe(const vs_probe *probe) {
    json_t *atoms = json_array(), *joints = json_array();
    for (size_t i = 0; i < probe->site_count; i++)
        vs_json_append(&atoms, site_json(&probe->sites[i]));
    for (size_t j = 0; j < probe->joint_count; j++)
        vs_json_append(&joints, joint_json(&probe->joints[j]));
    return json_pack("{so ss* sb sf so so}", "name", vs_json_text(probe->name), "model",
                     probe->info.model, "is_sphere", probe->info.is_sphere, "enclosing_radius",
                     probe->info.radius, "atoms", atoms, "joints", joints);
}

json_t *vs_json_of_gas(const vs_probe *probe) {
    json_t *gas = vs_json_of_probe(probe);
    for (size_t i = 0; i < probe->site_count && gas; i++) {
        json_t *atom = json_array_get(json_object_get(gas, "atoms"), i);
        const double mass = vs_mass_of_site(&probe->sites[i]);
        if (mass > 0) release_if(json_object_set_new(atom, "mass", json_real(mass)), &gas);
    }
    const vs_critical_point c = probe->critical;
    if (c.temperature > 0)
        vs_json_merge(&gas, json_pack("{sf sf sf}", "critical_temperature", c.temperature,
                                      "critical_pressure", c.pressure, "acentric_factor",
                                      c.acentric_factor));
    return gas;
}

vs_status vs_probes_json(int indent, char **out, vs_error *err) {
    json_t *probes = json_array();
    const char *name;
    for (size_t i = 0; (name = vs_probe_name_at(i)); i++) {
        vs_probe *probe;
        vs_probe_load(name, NULL, &probe, NULL);
        vs_json_append(&probes, probe ? vs_json_of_gas(probe) : NULL);
        vs_probe_free(probe);
    }
    return vs_json_dump(json_pack("{si so}", "schema", VS_JSON_SCHEMA, "probes", probes), indent,
                        out, err);
}

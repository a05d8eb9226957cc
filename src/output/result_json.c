/* The JSON document of a result, which docs/analysis.md and docs/energy.md describe. */
#include "api/result.h"
#include "output/json.h"

const char *const vs_measure_names[] = {"diameters", "surface",     "volume", "occupiable",
                                        "psd",       "descriptors", NULL};

/* The radii that atoms took: those of elements, and then those of types that differ from them. */
static json_t *atom_radii_json(const vs_structure *structure, const vs_radii *radii) {
    json_t *object = json_object(), *types = json_object();
    bool taken[VS_ELEMENT_COUNT] = {0};
    for (size_t i = 0; i < structure->atoms.count; i++) {
        const vs_atom *atom = &structure->atoms.at[i];
        double radius = vs_radius_of(radii, atom);
        if (radius == radii->of[atom->element]) {
            taken[atom->element] = true;
        } else if (!json_object_get(types, atom->label)) {
            json_t *name = vs_json_text(atom->label);
            vs_json_put(&types, json_string_value(name), json_real(radius));
            json_decref(name);
        }
    }
    for (int element = 1; element < VS_ELEMENT_COUNT; element++)
        if (taken[element])
            vs_json_put(&object, vs_element_symbol(element), json_real(radii->of[element]));
    vs_json_merge(&object, types);
    return object;
}

static json_t *settings_json(const vs_result *result) {

    static const char *const jit_names[] = {
        [VS_JIT_ALWAYS] = "always", [VS_JIT_NEVER] = "never", [VS_JIT_AUTO] = "auto"};
    const vs_summary *summary = &result->summary;
    json_t *measures = json_array(), *radii = atom_radii_json(result->structure, &result->radii);
    for (size_t i = 0; vs_measure_names[i]; i++)
        if (summary->measures >> i & 1) vs_json_append(&measures, json_string(vs_measure_names[i]));
    return json_pack("{ss sf so so sf so ss so ss ss ss sI}", "version", VS_VERSION, "probe",
                     summary->probe_radius, "radii", vs_json_text(result->radii.source),
                     "atom_radii", radii, "spacing", summary->spacing, "measure", measures, "cost",
                     "hard", "device", vs_json_text(result->devices_asked), "jit",
                     jit_names[result->jit], "kernel",
                     result->kernel == VS_KERNEL_CULLED ? "culled" : "all-atoms", "segment",
                     result->segment == VS_SEGMENT_FMM ? "fmm" : "flood", "threads",
                     (json_int_t)result->threads);
}

/* The probe is named as --probe takes it, and given in full. */
static void put_molecule_settings(json_t **settings, const vs_result *result) {
    const vs_probe *probe = result->molecule;
    vs_json_put(settings, "probe", vs_json_text(*probe->path ? probe->path : probe->name));
    vs_json_put(settings, "molecule", vs_json_of_probe(probe));
    if (result->angle_step > 0) vs_json_put(settings, "angle_step", json_real(result->angle_step));
}

static void put_if_known(json_t **object, const char *key, double value) {
    if (isfinite(value)) vs_json_put(object, key, json_real(value));
}

static void put_energy_settings(json_t **settings, const vs_result *result) {
    const vs_energy_settings *s = &result->energy;
    json_t *types = json_array();
    for (const vs_lj_type *rule = s->rules.at; rule < s->rules.at + s->rules.count; rule++)
        vs_json_append(&types, json_pack("{so sf sf ss*}", "type", vs_json_text(rule->type),
                                         "epsilon", rule->well.epsilon, "sigma", rule->well.sigma,
                                         "fallback", rule->is_fallback ? "uff" : NULL));
    json_t *of_energy = json_pack(
        "{ss so so sf sf sf ss sb sb ss ss so}", "cost", "energy", "forcefield",
        vs_json_text(s->forcefield), "probe_model", vs_json_text(result->energetics.probe_model),
        "temperature", result->energetics.temperature, "cutoff", s->cutoff, "barrier", s->barrier,
        "truncation", vs_truncation_name(s->truncation), "shifted", s->shifted, "tail_corrections",
        s->tail_corrections, "quantum", result->energetics.quantum, "charges",
        result->energetics.charges, "atom_types", types);
    vs_json_merge(settings, of_energy);
}

static void put_region_energies(json_t **object, const vs_region *region) {
    put_if_known(object, "lowest", region->lowest);
    put_if_known(object, "henry", region->henry);
    if (region->dimensionality) return;
    put_if_known(object, "escape_energy", region->escape_energy);
    put_if_known(object, "escape_barrier", region->escape_energy - region->lowest);
}

static void put_energetics(json_t **document, const vs_result *result) {
    const vs_energetics *e = &result->energetics;
    json_t *energy = json_pack("{sf sf}", "threshold", e->threshold, "ceiling", e->ceiling);
    put_if_known(&energy, "lowest", e->lowest);
    put_if_known(&energy, "percolation", e->percolation);
    put_if_known(&energy, "activation", e->activation);
    if (strcmp(e->charges, "none") != 0)
        put_if_known(&energy, "net_charge", result->energy.net_charge);
    vs_json_put(document, "energy", energy);
    json_t *adsorption =
        json_pack("{sf sf}", "henry", e->henry, "henry_unblocked", e->henry_unblocked);
    put_if_known(&adsorption, "heat", e->heat);
    put_if_known(&adsorption, "heat_unblocked", e->heat_unblocked);
    if (result->summary.measures & VS_MEASURE_VOLUME) {
        put_if_known(&adsorption, "void_fraction", e->void_fraction);
        put_if_known(&adsorption, "void_fraction_accessible", e->void_fraction_accessible);
    }
    vs_json_put(document, "adsorption", adsorption);
}

static json_t *grid_json(const vs_summary *s) {
    json_t *grid =
        json_pack("{s[iii] sI sI}", "shape", s->shape[0], s->shape[1], s->shape[2], "points",
                  (json_int_t)s->points, "open_points", (json_int_t)s->open_points);
    if (!s->molecule) return grid;
    vs_json_put(&grid, "orientations", json_integer((json_int_t)s->orientations));
    vs_json_put(&grid, "shapes", json_integer((json_int_t)s->shapes));
    return grid;
}

static json_t *devices_json(const vs_result *result) {
    json_t *devices = json_array();
    const vs_device_use *use;
    for (size_t i = 0; (use = vs_result_device(result, i)); i++)
        vs_json_append(&devices, json_pack("{ss so ss sI sf sf}", "id", use->id, "name",
                                           vs_json_text(use->name), "kernel",
                                           use->specialised ? "specialised" : "generic", "slabs",
                                           (json_int_t)use->slabs, "kernel_time", use->kernel_time,
                                           "transfer_time", use->transfer_time));
    return devices;
}

/* Factors from Å² or Å³ per cell to the units that papers quote. */
typedef struct {
    const char *per_gram, *per_volume;
    double to_per_volume;
} units;

static units area_units(const vs_result *result) {
    return (units){"m2_per_g", "m2_per_cm3", 1e4 / result->structure->info.volume};
}

static units volume_units(const vs_result *result) {
    return (units){"cm3_per_g", "fraction", 1 / result->structure->info.volume};
}

static void put_amount(json_t **object, const char *key, double amount, units in,
                       const vs_result *result) {
    char name[64];
    vs_json_put(object, key, json_real(amount));
    snprintf(name, sizeof name, "%s_%s", key, in.per_gram);
    vs_json_put(object, name,
                json_real(amount * in.to_per_volume / result->structure->info.density));
    snprintf(name, sizeof name, "%s_%s", key, in.per_volume);
    vs_json_put(object, name, json_real(amount * in.to_per_volume));
}

static json_t *split_json(vs_split split, units in, const vs_result *result) {
    json_t *object = json_object();
    put_amount(&object, "accessible", split.accessible, in, result);
    put_amount(&object, "inaccessible", split.inaccessible, in, result);
    return object;
}

static json_t *window_json(const vs_limiting_window *window) {
    json_t *atoms = json_array();
    for (const vs_window_atom *atom = window->atoms; atom < window->atoms + window->atom_count;
         atom++)
        vs_json_append(&atoms,
                       json_pack("{sI ss so so sf}", "index", (json_int_t)atom->index, "element",
                                 atom->element, "label", vs_json_text(atom->label), "position",
                                 vs_json_reals(atom->position, 3), "gap", atom->gap));
    return json_pack("{so sf sf so so so}", "centre", vs_json_reals(window->centre, 3), "major",
                     window->major, "minor", window->minor, "major_direction",
                     vs_json_reals(window->major_direction, 3), "normal",
                     vs_json_reals(window->normal, 3), "atoms", atoms);
}

static json_t *region_json(const vs_region *region, const vs_result *result) {
    uint64_t measures = result->summary.measures;
    json_t *object = json_object();
    if (region->dimensionality)
        vs_json_put(&object, "dimensionality", json_integer(region->dimensionality));
    vs_json_put(&object, "centre", vs_json_reals(region->centre, 3));
    if (measures & VS_MEASURE_DIAMETERS && region->dimensionality) {
        vs_json_put(&object, "included", json_real(region->included));
        vs_json_put(&object, "free", json_real(region->free));
        vs_json_put(&object, "included_along_free", json_real(region->included_along_free));
    } else if (measures & VS_MEASURE_DIAMETERS) {
        vs_json_put(&object, "diameter", json_real(region->included));
        vs_json_put(&object, "escape_diameter", json_real(region->escape_diameter));
    }
    if (region->window) vs_json_put(&object, "window", window_json(region->window));
    if (result->summary.energy) put_region_energies(&object, region);
    if (result->molecule && !region->dimensionality)
        vs_json_put(&object, "unblocked", json_real(region->unblocked));
    if (measures & VS_MEASURE_VOLUME)
        put_amount(&object, "volume", region->volume, volume_units(result), result);
    if (measures & VS_MEASURE_SURFACE)
        put_amount(&object, "surface", region->surface, area_units(result), result);
    return object;
}

static json_t *regions_json(const vs_result *result,
                            const vs_region *(*region_at)(const vs_result *, size_t)) {
    json_t *regions = json_array();
    const vs_region *region;
    for (size_t i = 0; (region = region_at(result, i)); i++)
        vs_json_append(&regions, region_json(region, result));
    return regions;
}

static json_t *spheres_json(const vs_result *result) {
    json_t *spheres = json_array();
    const vs_sphere *sphere;
    for (size_t i = 0; (sphere = vs_result_sphere(result, i)); i++)
        vs_json_append(&spheres,
                       json_pack("{so sf sI}", "centre", vs_json_reals(sphere->centre, 3), "radius",
                                 sphere->radius, "pocket", (json_int_t)sphere->pocket));
    return spheres;
}

static void put_measures(json_t **document, const vs_result *result) {
    const vs_summary *s = &result->summary;
    if (s->measures & VS_MEASURE_DIAMETERS)
        vs_json_put(document, "diameters",
                    json_pack("{sf sf sf so}", "included", s->included, "free", s->free,
                              "included_along_free", s->included_along_free, "free_along",
                              vs_json_reals(s->free_along, 3)));
    if (s->measures & VS_MEASURE_SURFACE)
        vs_json_put(document, "surface", split_json(s->surface, area_units(result), result));
    if (s->measures & VS_MEASURE_VOLUME)
        vs_json_put(document, "volume", split_json(s->volume, volume_units(result), result));
    if (s->measures & VS_MEASURE_OCCUPIABLE)
        vs_json_put(document, "occupiable",
                    split_json(s->occupiable, volume_units(result), result));
    if (s->measures & VS_MEASURE_PSD)
        vs_json_put(document, "psd",
                    json_pack("{so so so so}", "diameter",
                              vs_json_reals(s->psd_diameter, s->psd_count), "cumulative",
                              vs_json_reals(s->psd_cumulative, s->psd_count), "dv_dd",
                              vs_json_reals(s->psd_dv_dd, s->psd_count), "peaks",
                              vs_json_reals(s->psd_peaks, s->psd_peak_count)));
    if (s->pore_size_histogram)
        vs_json_put(document, "pore_size_histogram",
                    vs_json_reals(s->pore_size_histogram, VS_DESCRIPTOR_BINS));
    if (s->energy_histogram)
        vs_json_put(document, "energy_histogram",
                    vs_json_reals(s->energy_histogram, VS_DESCRIPTOR_BINS));
}

static json_t *timings_json(const vs_timings *t) {
    return json_pack("{sf sf sf sf sf sf sf sf sf sf sf sf sf sf sf sf sf}", "read", t->read,
                     "device_start", t->device_start, "compile", t->compile, "grid", t->grid,
                     "transfer", t->transfer, "flood_fill", t->flood_fill, "network", t->network,
                     "refinement", t->refinement, "ewald", t->ewald, "splines", t->splines,
                     "basins", t->basins, "barriers", t->barriers, "random_walks", t->random_walks,
                     "simulation", t->simulation, "blocking", t->blocking, "measures", t->measures,
                     "analysis", t->analysis);
}

json_t *vs_json_heading(const vs_result *result) {
    const vs_summary *s = &result->summary;
    json_t *document = json_pack("{si}", "schema", VS_JSON_SCHEMA);
    vs_json_put(&document, "structure", vs_json_of_structure(result->structure));
    vs_json_put(&document, "chemistry", vs_json_of_chemistry(result->structure->info.chemistry));
    json_t *settings = settings_json(result);
    vs_json_put(&settings, "disorder", json_string(vs_disorder_name(result->structure->disorder)));
    vs_json_put(&settings, "solvent", json_string(vs_solvent_name(result->structure->solvent)));
    if (result->structure->format)
        vs_json_put(&settings, "format", json_string(result->structure->format));
    if (result->structure->min_occupancy > 0)
        vs_json_put(&settings, "min_occupancy", json_real(result->structure->min_occupancy));
    if (s->molecule) put_molecule_settings(&settings, result);
    if (s->energy) put_energy_settings(&settings, result);
    vs_json_put(&document, "settings", settings);
    return document;
}

json_t *vs_json_of_result(const vs_result *result) {
    const vs_summary *s = &result->summary;
    json_t *document = vs_json_heading(result);
    vs_json_put(&document, "grid", grid_json(s));
    vs_json_put(&document, "devices", devices_json(result));
    vs_json_put(&document, "channels", regions_json(result, vs_result_channel));
    vs_json_put(&document, "pockets", regions_json(result, vs_result_pocket));
    vs_json_put(&document, "blocking_spheres", spheres_json(result));
    if (s->molecule) vs_json_put(&document, "unblocked", json_real(s->unblocked));
    put_measures(&document, result);
    if (s->energy) put_energetics(&document, result);
    vs_json_put(&document, "timings", timings_json(&s->timings));
    vs_json_put_warnings(&document, &result->warnings);
    return document;
}

vs_status vs_result_json(const vs_result *result, int indent, char **out, vs_error *err) {
    return vs_json_dump(vs_json_of_result(result), indent, out, err);
}

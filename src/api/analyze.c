/* Checks what is asked, and makes the result around an analysis. */
#include "api/analyze.h"

#include "api/energy_setup.h"
#include "api/molecule_analysis.h"
#include "configspace/poses.h"

/* No result depends on the spacing, so this is the one that is quickest over a database. */
#define DEFAULT_SPACING 0.7
#define WIDEST_ANGLE_STEP 60.0
#define MAX_DEFAULT_POINTS 1e9 /* a cell that is mostly vacuum gets a wider one */

vs_cost vs_cost_for(vs_cost cost, const vs_probe *probe) {
    if (cost != VS_COST_BY_PROBE) return cost;
    return probe && probe->info.has_energy ? VS_COST_ENERGY : VS_COST_HARD;
}

vs_status vs_check_analysis_options(const vs_options *options, vs_error *err) {
    if (!(options->probe_radius >= 0 && options->probe_radius <= VS_MAX_RADIUS))
        return vs_fail(err, VS_ERR_ARGUMENT, "the probe's radius is %g, but must be from 0 to %g Å",
                       options->probe_radius, VS_MAX_RADIUS);
    if (!(options->spacing >= 0 && options->spacing <= VS_MAX_CELL_LENGTH))
        return vs_fail(err, VS_ERR_ARGUMENT,
                       "the spacing is %g, but must be above 0 and at most %g Å", options->spacing,
                       VS_MAX_CELL_LENGTH);
    if (!(options->angle_step >= 0 && options->angle_step <= WIDEST_ANGLE_STEP))
        return vs_fail(err, VS_ERR_ARGUMENT,
                       "the angle step is %g, but must be above 0 and at most %g degrees",
                       options->angle_step, WIDEST_ANGLE_STEP);
    if (vs_is_molecule(options->probe) && options->segment == VS_SEGMENT_FMM)
        return vs_fail(
            err, VS_ERR_ARGUMENT,
            "fast marching segments only a sphere's grid, and the probe %s is a molecule",
            options->probe->name);
    if (options->measures > (VS_MEASURE_ALL | VS_MEASURE_DESCRIPTORS) ||
        options->keep > (VS_KEEP_TRACE | VS_KEEP_GRIDS) || (unsigned)options->jit > VS_JIT_AUTO ||
        (unsigned)options->kernel > VS_KERNEL_ALL_ATOMS ||
        (unsigned)options->segment > VS_SEGMENT_FMM || (unsigned)options->cost > VS_COST_BY_PROBE)
        return vs_fail(err, VS_ERR_ARGUMENT,
                       "an option has a value that this library does not know");
    if (vs_cost_for(options->cost, options->probe) == VS_COST_ENERGY)
        return vs_check_energy_options(options, err);
    if (!options->probe || !*options->probe->sites->type) return VS_OK;
    return vs_fail(err, VS_ERR_ARGUMENT,
                   "%s: a RASPA molecule has no radii; it serves with --cost energy and the "
                   "--forcefield that has its types",
                   options->probe->path);
}

static double default_spacing(const vs_cell *cell) {
    const double *length = cell->parameters;
    return fmax(DEFAULT_SPACING, cbrt(length[0] * length[1] * length[2] / MAX_DEFAULT_POINTS));
}

static vs_status note_settings(const vs_engine *engine, const vs_options *options,
                               vs_result *result, vs_error *err) {
    VS_TRY(vs_radii_copy(options->radii, &result->radii, err));
    result->devices_asked = strdup(engine->devices_asked);
    result->jit = options->jit;
    result->kernel = options->kernel;
    result->segment = options->segment;
    result->threads = vs_pool_threads(engine->pool);
    result->angle_step = options->angle_step;
    result->summary.probe_radius =
        options->probe ? options->probe->info.radius : options->probe_radius;
    if (vs_is_molecule(options->probe) && options->cost == VS_COST_HARD) {
        if (!(result->molecule = vs_probe_copy(options->probe))) return vs_no_memory(err);
        result->summary.molecule = &result->molecule->info;
    }
    result->summary.spacing = options->spacing;
    result->summary.measures = options->measures;
    return result->devices_asked ? VS_OK : vs_no_memory(err);
}

static vs_status keep_to_volumes(vs_result *result, bool energy, vs_error *err) {
    const uint64_t own = energy ? VS_MEASURE_DESCRIPTORS : 0,
                   asked = result->summary.measures & ~own;
    result->summary.measures &= VS_MEASURE_VOLUME | own;
    if (asked == VS_MEASURE_DEFAULT || !(asked & ~(uint64_t)VS_MEASURE_VOLUME)) return VS_OK;
    return vs_warn(&result->warnings, "measure_left_out", err,
                   "diameters, surface, occupiable volume and pore sizes are defined by a hard "
                   "sphere, and are left out for a molecule or an energy");
}

static vs_status fill(vs_engine *engine, const vs_structure *structure, vs_options *options,
                      vs_result *result, vs_error *err) {
    vs_summary *summary = &result->summary;
    bool molecule = vs_is_molecule(options->probe), energy = options->cost == VS_COST_ENERGY;
    if (options->probe && !molecule) options->probe_radius = options->probe->info.radius;
    if (options->spacing == 0)
        options->spacing = energy     ? vs_default_energy_spacing(options->probe, &structure->cell)
                           : molecule ? VS_MOLECULE_SPACING
                                      : default_spacing(&structure->cell);
    if (options->measures & VS_MEASURE_DESCRIPTORS && !molecule && !energy)
        options->measures |= VS_MEASURE_PSD;
    VS_TRY(note_settings(engine, options, result, err));
    if (options->keep & VS_KEEP_TRACE && !(result->trace = vs_trace_new()))
        return vs_no_memory(err);
    options->radii = &result->radii;
    VS_TRY(vs_radii_check(options->radii, structure, err));
    VS_TRY(vs_grid_shape(&structure->cell, options->spacing, summary->shape, err));
    summary->points = vs_grid_points(summary->shape);
    summary->timings.read = structure->read_time;
    VS_TRY(vs_structure_copy(structure, &result->structure, err));
    VS_TRY(vs_warnings_append(&result->warnings, &structure->warnings, err));
    return molecule || energy ? keep_to_volumes(result, energy, err) : VS_OK;
}

vs_status vs_result_init(vs_engine *engine, const vs_structure *structure, vs_options *options,
                         vs_result **out, vs_error *err) {
    *out = NULL;
    VS_TRY(vs_check_analysis_options(options, err));
    options->cost = vs_cost_for(options->cost, options->probe);
    if (!(*out = calloc(1, sizeof **out))) return vs_no_memory(err);
    return vs_in_context(fill(engine, structure, options, *out, err), structure->path, err);
}

void vs_result_finish(vs_result *result) {
    vs_summary *summary = &result->summary;
    summary->sphere_count = result->spheres.count;
    summary->device_count = result->devices.count;
    summary->warning_count = result->warnings.texts.count;
    summary->warnings = (const char *const *)result->warnings.texts.at;
    summary->warning_codes = result->warnings.codes.at;
}

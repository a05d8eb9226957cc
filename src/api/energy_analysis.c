#include "api/energy_analysis.h"

#include "adsorption/energy_histogram.h"
#include "adsorption/void_fraction.h"
#include "api/helium_share.h"
#include "base/system.h"
#include "blocking/molecule_blocking.h"

#define WARN_LEAK 1e-3     /* of the channels' Henry coefficient */
#define WARN_POCKET 0.01   /* of the whole cell's */
#define NEAR_THRESHOLD 1.0 /* kT */

/* What the analysis finds. Energies are in kT. */
typedef struct {
    vs_energy_setup *setup;
    const vs_potential_user *user;
    vs_molecule_flood *flood; /* the setup's */
    vs_barriers barriers;
    vs_adsorption_sums sums;
    VS_LIST(uint32_t) pockets; /* components */
    vs_void_fraction helium;
    vs_helium_share helium_share;
    bool has_helium_share;
    vs_spheres spheres;
    double *unblocked; /* the share of each pocket's weight that the spheres miss */
} energy_analysis;

static void free_findings(energy_analysis *a) {
    free(a->unblocked);
    free(a->spheres.at);
    free(a->pockets.at);
    free(a->sums.of_components);
    free(a->barriers.of_components);
}

static vs_status sum_weights(energy_analysis *a, vs_error *err) {
    const vs_work work = vs_pipeline_work(&a->setup->pipeline, "Henry coefficient", 0);
    VS_TRY(vs_sum_weights(&a->setup->graph, a->flood, a->setup->queue, work, &a->sums, err));
    if (isfinite(a->sums.of_cell.moment)) return VS_OK;
    return vs_fail(err, VS_ERR_INPUT,
                   "the energy falls to %.4g kJ/mol, which at %g K makes a Henry coefficient "
                   "too large for any number; check the charges, or raise the temperature",
                   a->barriers.lowest * a->setup->kt, a->setup->pipeline.options->temperature);
}

static vs_status measure(void *context, vs_error *err) {
    energy_analysis *a = context;
    const vs_pipeline *pipeline = &a->setup->pipeline;
    vs_result *result = pipeline->result;
    VS_TRY(sum_weights(a, err));
    if (!(result->summary.measures & VS_MEASURE_DESCRIPTORS)) return VS_OK;
    result->summary.energy_histogram = result->histogram;
    return vs_count_energies(&a->setup->land, pipeline->engine->pool, result->histogram, err);
}

/* The blocking counts the configurations that the spheres miss. Those are at a pocket's rim, where
 * a molecule hardly ever is, so this gives their share by Boltzmann weight instead. */
static vs_status weigh_leak(void *context, size_t pocket, vs_error *err) {
    (void)err;
    const energy_analysis *a = context;
    const vs_spheres *spheres = &a->spheres;
    if (a->unblocked[pocket] == 0) return VS_OK;
    size_t first = 0, count = 0;
    while (first < spheres->count && spheres->at[first].pocket < pocket) first++;
    while (first + count < spheres->count && spheres->at[first + count].pocket == pocket) count++;
    const vs_component *component = &a->flood->components.at[a->pockets.at[pocket]];
    a->unblocked[pocket] =
        count ? vs_weight_left(&a->setup->land, a->flood, component, spheres->at + first, count)
              : 1;
    return VS_OK;
}

static vs_status block_pockets(void *context, vs_error *err) {
    energy_analysis *a = context;
    const vs_work work = vs_pipeline_work(&a->setup->pipeline, "pocket", 0.05);
    for (uint32_t i = 0; i < a->flood->components.count; i++)
        if (!a->flood->components.at[i].cycles.count && !vs_list_push(&a->pockets, i))
            return vs_no_memory(err);
    if (!(a->unblocked = vs_new_array(double, a->pockets.count))) return vs_no_memory(err);
    VS_TRY(vs_block_components(a->flood, NULL, &(vs_subgrid_pockets){0}, work, &a->spheres,
                               a->unblocked, err));
    return vs_pool_run(work.pool, a->pockets.count, weigh_leak, a, err);
}

static vs_status find_regions(energy_analysis *a, vs_error *err) {
    vs_energy_setup *setup = a->setup;
    vs_pipeline *pipeline = &setup->pipeline;
    vs_timings *timings = &pipeline->result->summary.timings;
    VS_TRY(vs_find_barriers(&setup->graph, a->flood, vs_pipeline_work(pipeline, "barriers", 0.1),
                            &a->barriers, err));
    timings->barriers = vs_pipeline_end_stage(pipeline, "barriers");
    return vs_pipeline_run_both(
        pipeline, (vs_pipeline_stage){"measures", measure, &timings->measures},
        (vs_pipeline_stage){"blocking", block_pockets, &timings->blocking}, a, err);
}

/* If helium fails here, as it does for want of memory, it is tried again afterwards. */
static vs_status regions_or_helium(void *context, size_t which, vs_error *err) {
    energy_analysis *a = context;
    vs_pipeline *p = &a->setup->pipeline;
    if (which == 0) return find_regions(a, err);
    a->has_helium_share = vs_find_helium_share(p->engine, p->structure, *p->options, p->result,
                                               &p->progress, &a->helium_share, err) == VS_OK;
    return VS_OK;
}

/* All that follows the setup. Of the result, it fills only the timings. */
static vs_status analyse(void *context, vs_error *err) {
    energy_analysis *a = context;
    vs_energy_setup *setup = a->setup;
    vs_pipeline *pipeline = &setup->pipeline;
    vs_pool *pool = pipeline->engine->pool;
    vs_timings *timings = &pipeline->result->summary.timings;
    free_findings(a); /* of a device that has failed */
    *a = (energy_analysis){setup, a->user, .flood = &setup->flood};
    if (pipeline->result->summary.measures & VS_MEASURE_VOLUME)
        VS_TRY(vs_helium_void_fraction(&setup->fields, setup->queue, pool, &a->helium, err));
    timings->measures = vs_pipeline_end_stage(pipeline, "measures");
    timings->blocking = 0;
    /* The barrier search leaves the device and most threads idle, unless they have other
     * structures. */
    const bool with_helium =
        a->helium.is_doubtful && !pipeline->engine->screening && vs_pool_threads(pool) > 1;
    VS_TRY(vs_pool_run(pool, 1 + with_helium, regions_or_helium, a, err));
    pipeline->clock += fmin(a->helium_share.paused, vs_now() - pipeline->clock);
    timings->measures += vs_pipeline_end_stage(pipeline, "measures");
    if (!a->user->simulate) return VS_OK;
    VS_TRY(a->user->simulate(a->user->context, setup,
                             (vs_energy_findings){a->flood, &a->barriers, &a->sums}, err));
    timings->simulation = vs_pipeline_end_stage(pipeline, "simulation");
    return VS_OK;
}

/* K = ⟨exp(−U/kT)⟩ / (ρRT), in mol/kg/Pa. */
static double henry_of(const energy_analysis *a, vs_boltzmann_sums sums) {
    const vs_pipeline *pipeline = &a->setup->pipeline;
    double kilograms_per_cubic_metre = 1000 * pipeline->structure->info.density;
    return sums.weight / (double)pipeline->result->summary.points /
           (VS_GAS_CONSTANT * pipeline->options->temperature * kilograms_per_cubic_metre);
}

/* Q = RT − ⟨U⟩, in kJ/mol. */
static double heat_of(const energy_analysis *a, vs_boltzmann_sums sums) {
    return sums.weight > 0 ? a->setup->kt * (1 - sums.moment / sums.weight) : NAN;
}

/* Also sets the summary's `unblocked`. */
static vs_status warn_of_regions(vs_result *result, double kt, vs_error *err) {
    const vs_energetics *e = &result->energetics;
    vs_summary *s = &result->summary;
    double trapped = 0, left = 0, nearly_free = 0;
    for (size_t i = 0; i < s->pocket_count; i++) {
        const vs_region *pocket = &result->regions[s->channel_count + i];
        trapped += pocket->henry;
        left += pocket->henry * pocket->unblocked;
        if (pocket->escape_energy < e->threshold + NEAR_THRESHOLD * kt)
            nearly_free += pocket->henry;
    }
    s->unblocked = trapped > 0 ? left / trapped : 0;
    if (!s->channel_count && isfinite(e->percolation))
        return vs_warn(&result->warnings, "no_channel", err,
                       "there is no channel for this probe: a way through first opens at a "
                       "barrier of %.1f kT",
                       e->percolation / kt);
    if (!s->channel_count)
        return vs_warn(&result->warnings, "no_channel", err,
                       "there is no channel for this probe at any barrier");
    if (e->percolation > e->threshold - NEAR_THRESHOLD * kt ||
        nearly_free > WARN_POCKET * e->henry_unblocked)
        VS_TRY(vs_warn(&result->warnings, "near_threshold", err,
                       "the regions would be others with a barrier within %g kT of this one",
                       NEAR_THRESHOLD));
    double closed = e->henry_unblocked - e->henry - trapped;
    if (closed > WARN_POCKET * e->henry_unblocked)
        VS_TRY(vs_warn(&result->warnings, "low_barrier", err,
                       "the barrier is so low that %.2g %% of the weight lies above it, which the "
                       "channels' Henry coefficient leaves out and no sphere blocks",
                       100 * closed / e->henry_unblocked));
    if (left <= WARN_LEAK * e->henry) return VS_OK;
    return vs_warn(
        &result->warnings, "unblocked", err,
        "the spheres miss %.3g %% of the pockets' weight, whose sites lie too near those "
        "of free molecules; a simulation's Henry coefficient will be %.3g %% too high",
        100 * s->unblocked, 100 * left / e->henry);
}

static vs_status warn_of_narrow_wells(vs_result *result, double error, vs_error *err) {
    if (error <= VS_HENRY_ERROR) return VS_OK;
    return vs_warn(&result->warnings, "narrow_wells", err,
                   "the wells are far narrower than the steps, so the Henry coefficients may be "
                   "off by %s %.0f %%; narrow the spacing",
                   error > 1 ? "over" : "about", 100 * fmin(error, 1));
}

/* Fills the public structs, in their units, and hands the spheres over. */
static vs_status report(energy_analysis *a, vs_result *result, vs_error *err) {
    const vs_energy_setup *setup = a->setup;
    vs_summary *s = &result->summary;
    vs_energetics *e = &result->energetics;
    e->lowest = setup->kt * a->barriers.lowest;
    e->percolation = setup->kt * a->barriers.percolation;
    e->activation = setup->kt * a->barriers.activation;
    e->henry = henry_of(a, a->sums.of_channels);
    e->henry_unblocked = henry_of(a, a->sums.of_cell);
    e->heat = heat_of(a, a->sums.of_channels);
    e->heat_unblocked = heat_of(a, a->sums.of_cell);
    e->void_fraction = a->helium.whole;
    e->void_fraction_accessible = a->helium.accessible;
    result->spheres = a->spheres;
    a->spheres = (vs_spheres){0};
    s->open_points = a->flood->open;
    result->regions = vs_new_array(vs_region, a->flood->components.count);
    if (!result->regions) return vs_no_memory(err);
    vs_region *pockets = result->regions + (a->flood->components.count - a->pockets.count);
    for (size_t i = 0; i < a->flood->components.count; i++) {
        const vs_component *component = &a->flood->components.at[i];
        const vs_component_energies *energies = &a->barriers.of_components[i];
        bool is_channel = component->cycles.count;
        vs_region *region =
            is_channel ? &result->regions[s->channel_count++] : &pockets[s->pocket_count++];
        region->dimensionality = component->cycles.count;
        region->volume = (double)component->open / (double)s->points * setup->reduced.volume;
        region->lowest = setup->kt * energies->lowest;
        region->henry = henry_of(a, a->sums.of_components[i]);
        vs_reported_position(&setup->reduced, energies->minimum, region->centre);
        *(is_channel ? &s->volume.accessible : &s->volume.inaccessible) += region->volume;
        if (is_channel) continue;
        region->escape_energy = setup->kt * energies->escape;
        region->unblocked = a->unblocked[s->pocket_count - 1];
    }
    VS_TRY(warn_of_regions(result, setup->kt, err));
    VS_TRY(warn_of_narrow_wells(result, a->sums.error, err));
    if (!(setup->pipeline.options->keep & VS_KEEP_GRIDS)) return VS_OK;
    return vs_grid_of_components(a->flood, &result->region_grid, err);
}

vs_status vs_analyze_energy(vs_engine *engine, const vs_structure *structure,
                            const vs_options *options, const vs_potential_user *user,
                            vs_result *result, vs_error *err) {
    vs_energy_setup setup;
    static const vs_potential_user nobody = {0};
    if (!user) user = &nobody;
    energy_analysis a = {.setup = &setup, .user = user};
    const vs_energy_job job = {VS_FOR_REGIONS, analyse, &a, .with_fluxes = user->simulate != NULL,
                               .further_operations = user->operations};
    vs_status status = vs_energy_setup_init(&setup, engine, structure, options, result, job, err);
    if (!status) status = report(&a, result, err);
    if (!status && user->take) status = user->take(user->context, &setup, &a.sums, err);
    free_findings(&a);
    vs_energy_setup_free(&setup); /* this returns the memory, which helium's setup would wait for */
    if (status || !a.helium.is_doubtful) return status;
    if (!a.has_helium_share) {
        VS_TRY(
            vs_find_helium_share(engine, structure, *options, result, NULL, &a.helium_share, err));
        result->summary.timings.measures += a.helium_share.seconds;
        result->summary.timings.analysis += a.helium_share.seconds;
    }
    result->energetics.void_fraction_accessible = a.helium_share.share * a.helium.whole;
    return VS_OK;
}

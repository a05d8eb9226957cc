/* Fills a route by energy from the minimum-energy path: its frames and its energy profile. */
#include "api/energy_setup.h"
#include "api/route_result.h"
#include "base/system.h"
#include "route/energy_route.h"

static void give_reason(vs_route *route) {
    double ceiling = route->analysis->energetics.ceiling;
    if (route->summary.outcome == VS_WAY_CLOSED)
        vs_text_add(&route->reason, "the probe does not get %s under %.0f kJ/mol",
                    vs_route_way(route->where.kind), ceiling);
    else
        vs_text_add(&route->reason, "the energy at the %s is over %.0f kJ/mol",
                    route->summary.outcome == VS_START_CLOSED ? "start" : "end", ceiling);
}

static vs_status fill_profile(vs_route *route, const vs_string *string, double kt, vs_error *err) {
    vs_route_summary *s = &route->summary;
    double *energies = route->profile = vs_new_array(double, 2 * string->count);
    if (!energies) return vs_no_memory(err);
    double *distances = energies + string->count;
    s->energies = energies;
    s->distances = distances;
    s->lowest = s->highest = energies[0] = kt * string->at[0].energy;
    for (size_t i = 1; i < string->count; i++) {
        energies[i] = kt * string->at[i].energy;
        distances[i] = distances[i - 1] + vec_distance(string->at[i].configuration.position,
                                                       string->at[i - 1].configuration.position);
        if (energies[i] > s->highest) s->highest_after = distances[i];
        s->highest = fmax(s->highest, energies[i]);
        s->lowest = fmin(s->lowest, energies[i]);
    }
    if (s->highest < route->analysis->energetics.threshold) return VS_OK;
    return vs_warn(
        &route->analysis->warnings, "route_closed", err,
        "the route rises to %.1f kT, so an analysis with a barrier of %g kT has it closed",
        s->highest / kt, route->analysis->energy.barrier);
}

static vs_status fill_frames(vs_route *route, const vs_string *string, const vs_energy_setup *setup,
                             vs_error *err) {
    vs_route_search search = {
        .options = setup->pipeline.options, .route = route, .framework.reduced = setup->reduced};
    for (size_t i = 0; i < string->count; i++) {
        const vs_configuration *configuration = &string->at[i].configuration;
        vec3 atoms[VS_MAX_SITES];
        vs_place_atoms(&setup->poses.body, configuration, atoms, NULL);
        if (!vs_add_route_frame(&search, configuration->position, atoms)) return vs_no_memory(err);
    }
    return vs_measure_route(&search, err);
}

static vs_status fill_route(vs_route *route, vs_string *string, vs_energy_setup *setup,
                            vs_error *err) {
    vs_work work = vs_pipeline_work(&setup->pipeline, "route", 1 - VS_SHARE_OF_SETUP);
    if (!vs_add_route_atoms(route, &setup->poses.body)) return vs_no_memory(err);
    VS_TRY(vs_minimum_energy_path(&setup->graph, &route->where, work, string,
                                  &route->summary.outcome, err));
    if (route->summary.outcome == VS_ROUTE_FOUND) {
        VS_TRY(fill_profile(route, string, setup->kt, err));
        VS_TRY(fill_frames(route, string, setup, err));
    } else {
        give_reason(route);
    }
    return vs_work_advance(work, 1, err);
}

vs_status vs_route_energy(vs_engine *engine, const vs_structure *structure,
                          const vs_options *options, vs_route *route, vs_error *err) {
    vs_energy_setup setup;
    vs_string string = {0};
    vs_status status = vs_energy_setup_init(&setup, engine, structure, options, route->analysis,
                                            (vs_energy_job){.purpose = VS_FOR_ROUTE}, err);
    double began = vs_now();
    if (!status) status = fill_route(route, &string, &setup, err);
    route->summary.time = vs_now() - began;
    free(string.at);
    vs_energy_setup_free(&setup);
    return status;
}

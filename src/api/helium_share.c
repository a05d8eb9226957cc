#include "api/helium_share.h"

#include "adsorption/void_fraction.h"
#include "api/energy_setup.h"

static int is_cancelled(double share, void *progress) {
    (void)share;
    return ((vs_progress *)progress)->cancelled;
}

static vs_status find_share(vs_engine *engine, const vs_structure *structure,
                            const vs_options *options, vs_result *own, bool never_waits,
                            vs_helium_share *found, vs_error *err) {
    vs_energy_setup setup;
    const vs_energy_job job = {.purpose = VS_FOR_OPEN_BASINS, .never_waits = never_waits};
    vs_status status = vs_energy_setup_init(&setup, engine, structure, options, own, job, err);
    if (!status)
        status = vs_accessible_share(&setup.graph, vs_pipeline_work(&setup.pipeline, "helium", 0),
                                     &found->share, err);
    vs_pipeline_end_stage(&setup.pipeline, "helium");
    vs_energy_setup_free(&setup);
    found->seconds = own->summary.timings.analysis;
    found->paused = own->summary.timings.device_start + own->summary.timings.compile;
    return status;
}

vs_status vs_find_helium_share(vs_engine *engine, const vs_structure *structure, vs_options options,
                               const vs_result *result, vs_progress *beside, vs_helium_share *found,
                               vs_error *err) {
    vs_probe *helium;
    VS_TRY(vs_load_helium(&helium, err));
    options.probe = helium;
    options.temperature = VS_HELIUM_TEMPERATURE;
    options.barrier = VS_HELIUM_BARRIER;
    options.measures = options.keep = 0;
    options.progress = beside ? is_cancelled : NULL;
    options.progress_user = beside;
    vs_result *own = vs_new_array(vs_result, 1);
    if (own) {
        *own = (vs_result){.jit = result->jit, .threads = result->threads};
        memcpy(own->summary.shape, result->summary.shape, sizeof own->summary.shape);
    }
    const vs_status status =
        own ? find_share(engine, structure, &options, own, beside != NULL, found, err)
            : vs_no_memory(err);
    vs_result_free(own);
    vs_probe_free(helium);
    return status;
}

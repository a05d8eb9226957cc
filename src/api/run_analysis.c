#include "api/run_analysis.h"

#include "api/analyze.h"
#include "api/molecule_analysis.h"
#include "api/solvent_warning.h"
#include "api/sphere_analysis.h"

vs_status vs_analyze_for(vs_engine *engine, const vs_structure *structure, const vs_options *given,
                         const vs_potential_user *user, vs_result **out, vs_error *err) {
    vs_options options = VS_OPTIONS_INIT;
    *out = NULL;
    VS_TRY(vs_take_options(given, &options, sizeof options, err));
    vs_result *result;
    vs_status status = vs_result_init(engine, structure, &options, &result, err);
    if (!status) {
        status = options.cost == VS_COST_ENERGY
                     ? vs_analyze_energy(engine, structure, &options, user, result, err)
                 : vs_is_molecule(options.probe)
                     ? vs_analyze_molecule(engine, structure, &options, result, err)
                     : vs_analyze_sphere(engine, structure, &options, result, err);
        if (!status)
            status =
                vs_warn_of_solvent(engine, structure, !result->summary.channel_count, result, err);
        vs_in_context(status, structure->path, err);
    }
    if (status)
        vs_result_free(result);
    else
        vs_result_finish(*out = result);
    return status;
}

vs_status vs_analyze(vs_engine *engine, const vs_structure *structure, const vs_options *options,
                     vs_result **out, vs_error *err) {
    return vs_analyze_for(engine, structure, options, NULL, out, err);
}

#include "api/solvent_warning.h"

#include "api/analyze.h"
#include "api/sphere_analysis.h"
#include "chemistry/prepare.h"

#define NOTABLY_WIDER 0.01 /* Å */

/* The largest free sphere, after the removal. */
static vs_status find_width(vs_engine *engine, const vs_structure *structure, vs_solvent removal,
                            const vs_radii *radii, double *width, vs_error *err) {
    vs_structure *dry;
    VS_TRY(vs_structure_copy(structure, &dry, err));
    vs_remove_solvent(&dry->atoms, removal, (size_t[VS_ELEMENT_COUNT]){0});
    vs_options options = VS_OPTIONS_INIT;
    options.radii = radii;
    options.measures = 0;
    options.jit = VS_JIT_NEVER;
    vs_result *result;
    vs_status status = vs_result_init(engine, dry, &options, &result, err);
    if (!status) status = vs_analyze_sphere(engine, dry, &options, result, err);
    if (!status) *width = result->summary.free;
    vs_result_free(result);
    vs_structure_free(dry);
    return status;
}

static vs_status add_widths(vs_engine *engine, const vs_structure *structure, vs_solvent removal,
                            const vs_result *result, vs_text *text, vs_error *err) {
    double wet = result->summary.free, dry;
    if (result->molecule)
        VS_TRY(find_width(engine, structure, VS_SOLVENT_KEEP, &result->radii, &wet, err));
    VS_TRY(find_width(engine, structure, removal, &result->radii, &dry, err));
    if (dry > wet + NOTABLY_WIDER)
        vs_text_add(text, ", and narrows the largest free sphere from %.3f Å to %.3f Å", dry, wet);
    return VS_OK;
}

vs_status vs_warn_of_solvent(vs_engine *engine, const vs_structure *structure, bool is_shut_in,
                             vs_result *result, vs_error *err) {
    double masses[VS_BOUND_SOLVENT + 1] = {0};
    for (size_t i = 0; i < structure->atoms.count; i++)
        masses[structure->atoms.at[i].solvent] += vs_element_mass(structure->atoms.at[i].element);
    const bool has_free = masses[VS_FREE_SOLVENT] > 0, has_bound = masses[VS_BOUND_SOLVENT] > 0;
    if (!has_free && !has_bound) return VS_OK;
    vs_text text = {0};
    vs_add_solvent_text(&text, structure->info.chemistry, VS_FREE_SOLVENT);
    if (has_bound) vs_text_add(&text, "%son metals ", has_free ? "; " : "");
    vs_add_solvent_text(&text, structure->info.chemistry, VS_BOUND_SOLVENT);
    vs_text_add(
        &text, ") counts as framework: it takes up room in the pores, adds %.1f %% to the mass",
        100 * (masses[VS_FREE_SOLVENT] + masses[VS_BOUND_SOLVENT]) / masses[VS_NOT_SOLVENT]);
    const vs_solvent removal = has_bound ? VS_SOLVENT_ALL : VS_SOLVENT_FREE;
    vs_status status =
        is_shut_in ? add_widths(engine, structure, removal, result, &text, err) : VS_OK;
    if (!status)
        status = text.failed ? vs_no_memory(err)
                             : vs_warn(&result->warnings, "solvent", err,
                                       "solvent (%s; --solvent %s removes it", text.at,
                                       has_bound ? "all" : "free");
    free(text.at);
    return status;
}

/* The Adsorption Information Format (Evans, Bon, Senkovska and Kaskel 2021,
 * doi:10.1021/acs.langmuir.1c00122). Its readers take every row for an equilibrium value, so a
 * point that has not converged is written as a comment. */
#include "api/isotherm.h"
#include "io/output_kind.h"

#define BAR 1e5 /* Pa; pyGAPS 4.6 takes pressures for bar whatever the file says */

/* A value ends at a quote or at the end of its line, so it may hold neither. */
static void add_text(vs_text *text, const char *tag, const char *value) {
    vs_text_add(text, "%s '", tag);
    for (const char *c = value; *c; c++)
        vs_text_add(text, "%c", *c < ' ' || *c > '~' || *c == '\'' ? '_' : *c);
    vs_text_add(text, "'\n");
}

vs_status vs_isotherm_write_aif(const vs_isotherm *iso, const char *path, vs_error *err) {
    const vs_isotherm_summary *s = &iso->summary;
    const vs_result *result = iso->run.analyses[0];
    if (s->gas_count > 1)
        return vs_fail(err, VS_ERR_ARGUMENT, "an AIF file holds one gas; write a mixture as CSV");
    VS_TRY(vs_check_output_kind(path, VS_OUTPUT_AIF, err));
    vs_text text = {0};
    vs_text_add(&text, VS_AIF_OPENING "_audit_aif_version d546195\n");
    add_text(&text, "_adsnt_material_id", result->structure->name);
    add_text(&text, "_exptl_adsorptive", s->points->gases->probe);
    vs_text_add(&text, "_exptl_temperature %.15g\n", s->points->temperature);
    add_text(&text, "_exptl_method", "simulation");
    add_text(&text, "_exptl_isotherm_type", "absolute");
    add_text(&text, "_simltn_code", "voidscope " VS_VERSION);
    add_text(&text, "_simltn_sampling", "GCMC");
    add_text(&text, "_simltn_forcefield_adsorbent", result->energetics.forcefield);
    add_text(&text, "_simltn_forcefield_adsorptive", result->energetics.probe_model);
    vs_text_add(
        &text, "_units_temperature K\n_units_pressure bar\n_units_mass g\n_units_loading mmol/g\n\n"
               "loop_\n_adsorp_pressure\n_adsorp_amount\n_adsorp_amount_uncertainty\n"
               "_adsorp_amount_excess\n_adsorp_fugacity\n");
    for (const vs_isotherm_point *p = s->points; p < s->points + s->point_count; p++)
        vs_text_add(&text, "%s%.9g %.6g %.3g %.6g %.6g\n",
                    p->converged ? "" : "# not converged: ", p->pressure / BAR, p->gases->loading,
                    p->gases->error, p->gases->excess, p->gases->fugacity / BAR);
    return vs_result_save(result, path, &text, err);
}

/* A folder in which a Monte Carlo code runs our model. Nothing is written until all of it is known,
 * and no file is ever replaced. */
#include <dirent.h>
#include <errno.h>

#include "api/simulation_options.h"
#include "base/file.h"
#include "output/json.h"
#include "output/raspa_model.h"

static const struct {
    const char *key, *name, *command;
    void (*make_texts)(const vs_raspa_model *model, double pressure, vs_folder_texts *files);
} programs[] = {[VS_RASPA2] = {"raspa2", "RASPA2", "simulate -i simulation.input", vs_raspa2_texts},
                [VS_RASPA3] = {"raspa3", "RASPA3", "raspa3", vs_raspa3_texts},
                [VS_GRASPA] = {"graspa", "gRASPA", "nvc_main.x", vs_graspa_texts}};

struct vs_export {
    vs_export_summary summary;
    vs_target program;
    vs_raspa_model model; /* only its analyses outlast the call */
    vs_messages folders;
    vs_warnings warnings;
};

static vs_status check_empty(const char *folder, vs_error *err) {
    DIR *listing = opendir(folder);
    if (!listing) return errno == ENOENT && *folder ? VS_OK : vs_cannot_write(folder, errno, err);
    const struct dirent *entry;
    while ((entry = readdir(listing)) &&
           (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0))
        continue;
    const bool is_empty = !entry;
    closedir(listing);
    return is_empty
               ? VS_OK
               : vs_fail(err, VS_ERR_OUTPUT,
                         "%s: is not empty, and a simulation's files and results must not be mixed "
                         "with others; name a new folder",
                         folder);
}

static vs_status add_gas(vs_export *e, vs_engine *engine, vs_options options, double fraction,
                         vs_error *err) {
    vs_raspa_model *m = &e->model;
    const size_t gas = m->gases.count++;
    options.measures = gas ? 0 : VS_MEASURE_VOLUME;
    VS_TRY(vs_analyze(engine, m->structure, &options, &m->analyses[gas], err));
    VS_TRY(vs_select_model(&m->selections[gas], m->structure, &options, err));
    m->gases.probes[gas] = m->selections[gas].probe;
    m->gases.fractions[gas] = fraction;
    return vs_warnings_merge(&e->warnings, &m->analyses[gas]->warnings, err);
}

static vs_status check_program_suits(const vs_export *e, vs_error *err) {
    const char *name = programs[e->program].name;
    if (e->program != VS_RASPA2 && e->model.is_quantum)
        return vs_fail(err, VS_ERR_ARGUMENT,
                       "the model has Feynman-Hibbs terms, which %s would leave out; export for "
                       "RASPA2, or give --quantum none",
                       name);
    if (e->program != VS_RASPA2 && e->model.has_pair_truncation)
        return vs_fail(err, VS_ERR_ARGUMENT,
                       "some pairs of the force field have a truncation of their own, which %s "
                       "would leave out; export for RASPA2, or give --truncation",
                       name);
    return VS_OK;
}

static void add_notes(const vs_export *e, double pressure, vs_text *text) {
    const vs_raspa_model *m = &e->model;
    vs_text_add(
        text, "%s for %s, written by voidscope " VS_VERSION ". In this folder, run:\n\n    %s\n\n",
        pressure > 0 ? "Grand-canonical Monte Carlo" : "Widom insertion", programs[e->program].name,
        programs[e->program].command);
    vs_text_add(text, "Structure: %s, %s\nForce field: %s\n", m->structure->name,
                m->structure->formula, m->selections->forcefield->source);
    for (size_t gas = 0; gas < m->gases.count; gas++) {
        const vs_energetics *found = &m->analyses[gas]->energetics;
        vs_text_add(text,
                    "Guest %s: %s; framework charges: %s; %zu blocking spheres; voidscope's Henry "
                    "coefficient at %g K is %.4g mol/kg/Pa\n",
                    m->guests[gas].name, found->probe_model, found->charges,
                    m->guests[gas].spheres.count, found->temperature,
                    m->blocks_pockets ? found->henry : found->henry_unblocked);
    }
    for (size_t i = 0; i < e->warnings.texts.count; i++)
        vs_text_add(text, "Warning: %s\n", e->warnings.texts.at[i]);
}

static vs_status write_text(const char *folder, const vs_named_text *file, vs_error *err) {
    vs_text path = {0};
    vs_text_add(&path, "%s/%s", folder, file->name);
    bool taken = false;
    vs_status status = path.failed || file->text.failed
                           ? vs_no_memory(err)
                           : vs_create_file(path.at, file->text.at, file->text.count, &taken, err);
    if (!status && taken) status = vs_cannot_write(path.at, EEXIST, err);
    free(path.at);
    return status;
}

/* The input comes last, so a folder that is cut short does not run. */
static vs_status write_folder(const vs_export *e, const char *folder, double pressure,
                              vs_error *err) {
    vs_folder_texts files = {0};
    add_notes(e, pressure, vs_add_file(&files, "README", ".txt"));
    vs_raspa_framework_text(&e->model, vs_add_file(&files, "framework", ".cif"));
    programs[e->program].make_texts(&e->model, pressure, &files);
    vs_status status = vs_make_folders(folder, err);
    for (size_t i = 0; i < files.count; i++) {
        if (!status) status = write_text(folder, &files.at[i], err);
        free(files.at[i].text.at);
    }
    return status;
}

static vs_status name_folders(vs_export *e, const vs_simulation_options *s, const char *folder,
                              vs_error *err) {
    if (s->pressure_count < 2) return vs_add_message(&e->folders, err, "%s", folder);
    for (size_t i = 0; i < s->pressure_count; i++)
        VS_TRY(vs_add_message(&e->folders, err, "%s/%.12gPa", folder, s->pressures[i]));
    return VS_OK;
}

static vs_status fill(vs_export *e, vs_engine *engine, const vs_simulation_options *s,
                      const char *folder, vs_error *err) {
    vs_raspa_model *m = &e->model;
    VS_TRY(name_folders(e, s, folder, err));
    VS_TRY(check_empty(folder, err));
    for (size_t gas = 0; gas < vs_gas_count(s); gas++)
        VS_TRY(add_gas(e, engine, vs_options_of_gas(*m->options, s, gas),
                       vs_fraction_of_gas(s, gas), err));
    VS_TRY(vs_in_context(vs_raspa_model_finish(m, err), m->structure->path, err));
    VS_TRY(check_program_suits(e, err));
    VS_TRY(vs_warn_of_condensation(&m->gases, m->options->temperature, s->pressures,
                                   s->pressure_count, &e->warnings, err));
    for (size_t i = 0; i < e->folders.count; i++)
        VS_TRY(write_folder(e, e->folders.at[i], s->pressure_count ? s->pressures[i] : 0, err));
    e->summary = (vs_export_summary){programs[e->program].command,
                                     (const char *const *)e->folders.at,
                                     e->folders.count,
                                     {m->unit_cells[0], m->unit_cells[1], m->unit_cells[2]},
                                     e->warnings.texts.count,
                                     (const char *const *)e->warnings.texts.at,
                                     e->warnings.codes.at};
    return VS_OK;
}

vs_status vs_export_simulation(vs_engine *engine, const vs_structure *structure,
                               const vs_options *given, const vs_simulation_options *asked,
                               vs_target program, const char *folder, vs_export **out,
                               vs_error *err) {
    vs_options options;
    vs_simulation_options simulation;
    *out = NULL;
    VS_TRY(vs_take_simulation_options(given, asked, &options, &simulation, err));
    VS_TRY(vs_check_mixture(&simulation, err));
    if ((size_t)program >= VS_COUNT(programs))
        return vs_fail(err, VS_ERR_ARGUMENT, "this library knows no program %d", (int)program);
    vs_export *e = calloc(1, sizeof *e);
    if (!e) return vs_no_memory(err);
    e->program = program;
    e->model.structure = structure;
    e->model.options = &options;
    e->model.blocks_pockets = simulation.pockets == VS_POCKETS_BLOCKED;
    const vs_status status = fill(e, engine, &simulation, folder, err);
    e->model.options = NULL;
    if (status)
        vs_export_free(e);
    else
        *out = e;
    return status;
}

void vs_export_free(vs_export *e) {
    if (!e) return;
    vs_raspa_model_free(&e->model);
    vs_messages_free(&e->folders);
    vs_warnings_free(&e->warnings);
    free(e);
}

const vs_export_summary *vs_export_describe(const vs_export *e) { return &e->summary; }

const vs_result *vs_export_analysis(const vs_export *e, size_t gas) {
    return gas < e->model.gases.count ? e->model.analyses[gas] : NULL;
}

vs_status vs_export_json(const vs_export *e, int indent, char **out, vs_error *err) {
    const vs_export_summary *s = &e->summary;
    const vs_raspa_model *m = &e->model;
    json_t *components = json_array(), *document = vs_json_heading(m->analyses[0]);
    for (size_t gas = 0; gas < m->gases.count; gas++) {
        const vs_energetics *found = &m->analyses[gas]->energetics;
        vs_json_append(&components,
                       json_pack("{ss sf sI ss}", "name", m->guests[gas].name, "henry",
                                 m->blocks_pockets ? found->henry : found->henry_unblocked,
                                 "blocking_spheres", (json_int_t)m->guests[gas].spheres.count,
                                 "charges", found->charges));
    }
    vs_json_put(&document, "export",
                json_pack("{ss ss so s[iii] so}", "program", programs[e->program].key, "command",
                          s->command, "folders", vs_json_texts(s->folders, s->folder_count),
                          "unit_cells", s->unit_cells[0], s->unit_cells[1], s->unit_cells[2],
                          "components", components));
    vs_json_put_warnings(&document, &e->warnings);
    return vs_json_dump(document, indent, out, err);
}

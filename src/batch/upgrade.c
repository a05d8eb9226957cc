/* Resuming a results file that release 1.0.0 began.
 *
 * The same command means something else since 2.0.0, in six ways. Each has an option that brings
 * back the old meaning:
 *
 * - A named gas with block files is decided by its energy: --cost hard.
 * - The force field is chosen for each structure, and was UFF: --forcefield uff.
 * - The framework's charges were the file's, else the force field's, else none: --charges.
 * - A gas's name takes the molecule file of a force field's folder: --probe built-in:NAME.
 * - Of a disordered structure, one ordered arrangement is taken: --disorder all.
 * - Hydrogen and helium have Feynman-Hibbs terms: --quantum none.
 *
 * The first shows in a row's settings text, which resume.c checks. The others matter only for some
 * structures, so each old row is checked alone: its structure is read again, and the model that
 * this run would take is set against the one that the row records. If any differs, the run stops
 * before it changes a file.
 *
 * Some old rows are wrong under any options, and are done again: those whose file now gives other
 * atoms, or gives a structure where it gave an error, and those computed with the pairs of a
 * force_field.def, which 1.0.0 matched unlike RASPA.
 *
 * A valid row is never rewritten, so it is checked at every resumption. That costs one reading
 * of each input, on all threads. A row whose input is not in this batch is kept as it is. */
#include "batch/upgrade.h"

#include <math.h>
#include <stdatomic.h>

#include "base/hash.h"
#include "base/pool.h"
#include "base/system.h"
#include "base/text.h"
#include "chemistry/model_selection.h"

#define FILES_AT_ONCE 256
#define BYTES_AT_ONCE (64u << 20)
#define VOLUME_TOLERANCE 1e-6 /* relative; a row has nine digits, and a float keeps seven */

/* Values of --charges, the simplest first. The last is the rule of 1.0.0. */
static const char *const charge_options[] = {"file", "none", "forcefield", "file,forcefield,none"};
#define OLD_RULE (VS_COUNT(charge_options) - 1)

typedef struct {
    char *path;
    vs_stored_row *rows; /* in the order of their frames */
    size_t row_count;
} old_input;

typedef struct {
    const vs_settings *settings;
    vs_forcefield *uff;                             /* NULL unless this run's force field is auto */
    vs_probe *built_in_probes[VS_MAX_BATCH_PROBES]; /* for probes that now take a folder's model */
    VS_LIST(old_input) inputs;                      /* those to check next */

    /* The findings. */
    atomic_bool needs_uff, needs_charges, needs_classical, needs_all_sites;
    atomic_uint unfit_charge_options; /* a bit for each that would change a row */
    uint64_t needs_built_in_probe;    /* a bit for each probe */
} review;

static bool selects_uff(const vs_structure *structure, vs_options options) {
    vs_model_selection model;
    options.charges = charge_options[OLD_RULE];
    bool is_uff = !vs_select_model(&model, structure, &options, NULL) &&
                  strcmp(model.forcefield->source, "uff") == 0;
    vs_model_selection_free(&model);
    return is_uff;
}

static bool selects_charges(const vs_structure *structure, vs_options options, const char *option,
                            const vs_stored_row *row) {
    vs_model_selection model;
    options.charges = option;
    bool same = !vs_select_model(&model, structure, &options, NULL) &&
                model.charges.source == (vs_charge_source)row->old.charges;
    vs_model_selection_free(&model);
    return same;
}

static void check_model(review *r, const vs_structure *structure, vs_stored_row *row) {
    vs_options options = r->settings->analysis;
    const vs_probe *built_in_probe = r->built_in_probes[row->probe];
    options.probe = built_in_probe ? built_in_probe : r->settings->probes[row->probe].molecule;
    options.cost = VS_COST_ENERGY;
    if (options.probe && options.probe->sites->quantum_mass > 0 &&
        options.quantum != VS_QUANTUM_NONE)
        r->needs_classical = true;
    if (r->uff) {
        if (!selects_uff(structure, options)) r->needs_uff = true;
        options.forcefield = r->uff;
    }
    if (!options.forcefield->built_in && options.forcefield->pairs.count) row->superseded = true;
    for (size_t i = 0; i < OLD_RULE; i++)
        if (!selects_charges(structure, options, charge_options[i], row))
            r->unfit_charge_options |= 1u << i;
    if (selects_charges(structure, options, options.charges, row)) return;
    /* Where even the old rule gives other charges, the file has some that 1.0.0 did not read. The
     * row is done again for whoever asks for them by an option. */
    bool asked = options.charges && strcmp(options.charges, "auto") != 0;
    if (asked && !selects_charges(structure, options, charge_options[OLD_RULE], row))
        row->superseded = true;
    else
        r->needs_charges = true;
}

static vs_status check_row(review *r, const vs_structure *structure, vs_stored_row *row,
                           vs_error *err) {
    if (!structure || row->cause) {
        row->superseded = !structure != (row->cause != 0);
        return VS_OK;
    }
    json_t *described = vs_json_of_structure(structure);
    if (!described) return vs_no_memory(err);
    row->superseded = vs_composition_hash(described) != row->old.composition ||
                      fabs(row->old.volume / structure->info.volume - 1) > VOLUME_TOLERANCE;
    json_decref(described);
    if (row->superseded && *structure->info.chemistry->dropped) r->needs_all_sites = true;
    if (!row->superseded && row->old.by_energy) check_model(r, structure, row);
    return VS_OK;
}

/* That the reader refuses a file says something about its rows, but a lack of memory does not. */
static vs_status unless_refused(vs_status status) {
    return status == VS_ERR_MEMORY ? status : VS_OK;
}

static vs_status check_input(void *context, size_t index, vs_error *err) {
    review *r = context;
    const old_input *input = &r->inputs.at[index];
    VS_TRY(vs_check_cancelled(r->settings, err));
    uint64_t content = vs_hash_file(input->path);
    if (!content) return VS_OK;
    vs_reader *reader;
    VS_TRY(unless_refused(vs_reader_open(input->path, &r->settings->reading, &reader, err)));
    vs_structure *structure = NULL;
    vs_status status = VS_OK;
    for (size_t i = 0, frame = 0; i < input->row_count && !status; i++) {
        vs_stored_row *row = &input->rows[i];
        if (!row->old.is_old || row->content != content) continue;
        if (reader && vs_reader_frame_count(reader) != row->frame_count) {
            row->superseded = true;
            continue;
        }
        if (reader && frame != row->frame) {
            frame = row->frame;
            vs_structure_free(structure);
            status = unless_refused(vs_reader_frame(reader, frame, &structure, err));
        }
        if (!status) status = check_row(r, structure, row, err);
    }
    vs_structure_free(structure);
    vs_reader_free(reader);
    return status;
}

static vs_status add_input(review *r, vs_resume_state *state, const vs_job *job, vs_error *err) {
    old_input input;
    input.rows = vs_resume_rows_of(state, job->file, &input.row_count);
    /* A file may be named twice. */
    if (!input.rows || input.rows->old.queued) return VS_OK;
    input.rows->old.queued = true;
    bool any_old = false;
    for (size_t i = 0; i < input.row_count; i++) any_old |= input.rows[i].old.is_old;
    if (!any_old) return VS_OK;
    if ((input.path = strdup(job->path)) && vs_list_push(&r->inputs, input)) return VS_OK;
    free(input.path);
    return vs_no_memory(err);
}

/* The inputs are checked a few at a time, since each thread holds a whole file in memory. */
static vs_status check_inputs(review *r, vs_resume_state *state, vs_pool *pool, vs_error *err) {
    vs_status status = VS_OK;
    vs_job job;
    for (uint64_t left = state->inputs->count; left && !status;) {
        for (uint64_t bytes = 0;
             left && !status && r->inputs.count < FILES_AT_ONCE && bytes < BYTES_AT_ONCE; left--) {
            status = vs_spool_next(state->inputs->spool, &job, err);
            if (!status) status = add_input(r, state, &job, err);
            if (!status) bytes += job.size;
        }
        if (!status && r->inputs.count)
            status = vs_pool_run(pool, r->inputs.count, check_input, r, err);
        while (r->inputs.count) free(r->inputs.at[--r->inputs.count].path);
    }
    return status ? status : vs_spool_rewind(state->inputs->spool, err);
}

/* A run by energy that names no probe is for methane. */
static const char *gas_of(const vs_batch_probe *probe) {
    return probe->molecule ? probe->label : "methane";
}

static vs_status load_old_models(review *r, vs_error *err) {
    const vs_settings *settings = r->settings;
    for (size_t i = 0; i < settings->probe_count; i++) {
        if (!settings->probes[i].model) continue;
        char name[sizeof VS_BUILT_IN_PREFIX + sizeof settings->probes[i].label];
        snprintf(name, sizeof name, VS_BUILT_IN_PREFIX "%s", gas_of(&settings->probes[i]));
        VS_TRY(vs_probe_load(name, settings->analysis.radii, &r->built_in_probes[i], err));
    }
    return vs_forcefield_is_auto(settings) ? vs_forcefield_load("uff", &r->uff, err) : VS_OK;
}

static vs_status report_needed_options(const review *r, const char *results, vs_error *err) {
    vs_text options = {0};
    if (r->needs_all_sites) vs_text_add(&options, " --disorder all");
    if (r->needs_uff) vs_text_add(&options, " --forcefield uff");
    size_t simplest = 0;
    while (r->unfit_charge_options >> simplest & 1) simplest++;
    if (r->needs_charges) vs_text_add(&options, " --charges %s", charge_options[simplest]);
    if (r->needs_classical) vs_text_add(&options, " --quantum none");
    for (size_t i = 0; i < r->settings->probe_count; i++) {
        const char *gas = gas_of(&r->settings->probes[i]);
        if (r->needs_built_in_probe >> i & 1)
            vs_text_add(&options, " --probe " VS_BUILT_IN_PREFIX "%s (in place of %s)", gas, gas);
    }
    vs_status status = VS_OK;
    if (options.failed)
        status = vs_no_memory(err);
    else if (options.count)
        status = vs_fail(err, VS_ERR_OUTPUT,
                         "%s: holds rows of release 1.0.0 that this run would compute with another "
                         "model, since the defaults have changed; to continue it, give%s, or else "
                         "give the output another name",
                         results, options.at);
    free(options.at);
    return status;
}

vs_status vs_upgrade_review(vs_resume_state *state, vs_error *err) {
    review r = {.settings = state->settings};
    bool any_old = false;
    for (const vs_stored_row *row = state->rows.at; row < state->rows.at + state->rows.count;
         row++) {
        any_old |= row->old.is_old;
        if (row->old.by_energy && state->settings->probes[row->probe].model)
            r.needs_built_in_probe |= (uint64_t)1 << row->probe;
    }
    if (!any_old) return VS_OK;
    vs_engine_options engine = VS_ENGINE_OPTIONS_INIT;
    VS_TRY(vs_take_options(state->settings->options.engine, &engine, sizeof engine, err));
    vs_pool *pool = NULL;
    vs_status status = load_old_models(&r, err);
    if (!status)
        status = vs_pool_new(engine.threads ? engine.threads : vs_usable_cores(), &pool, err);
    if (!status) status = check_inputs(&r, state, pool, err);
    if (!status) status = report_needed_options(&r, state->results->path, err);
    vs_pool_free(pool);
    vs_forcefield_free(r.uff);
    for (size_t i = 0; i < state->settings->probe_count; i++) vs_probe_free(r.built_in_probes[i]);
    free(r.inputs.at);
    return status;
}

#include "batch/settings.h"

#include <inttypes.h>
#include <math.h>

#include "api/analyze.h"
#include "api/diffusion.h"
#include "api/isotherm.h"
#include "api/simulation_options.h"
#include "base/hash.h"
#include "base/text.h"
#include "batch/condition.h"
#include "chemistry/model_selection.h"
#include "io/scan.h"
#include "model/probe.h"
#include "model/radii.h"
#include "output/json.h"

/* A simulation depends on more of a probe's values than an analysis does. */
static vs_status hash_probe(const vs_settings *s, const vs_probe *probe, uint64_t *hash,
                            vs_error *err) {
    char *values;
    VS_TRY(vs_json_dump((s->options.task ? vs_json_of_gas : vs_json_of_probe)(probe), 0, &values,
                        err));
    *hash = vs_hash_text(values, 0);
    free(values);
    return VS_OK;
}

/* A probe file is identified by its values, since it may be edited. The label is safe to use in a
 * file's name. */
static vs_status label_molecule(const vs_settings *s, vs_batch_probe *probe, vs_error *err) {
    const vs_probe *molecule = probe->molecule;
    int length = snprintf(probe->label, sizeof probe->label, "%.20s", molecule->name);
    if (!*molecule->path) return VS_OK;
    for (char *c = probe->label; *c; c++)
        if (!vs_is_letter(*c) && !vs_is_digit(*c)) *c = '_';
    uint64_t hash;
    VS_TRY(hash_probe(s, molecule, &hash, err));
    snprintf(probe->label + length, sizeof probe->label - (size_t)length, "-%016" PRIx64, hash);
    return VS_OK;
}

/* A gas's name may stand for a molecule file in the force field's folder. */
static vs_status hash_folder_model(const vs_settings *s, vs_batch_probe *probe, vs_error *err) {
    vs_options options = s->analysis;
    options.probe = probe->molecule;
    options.probe_radius = probe->radius;
    if (vs_cost_for(options.cost, options.probe) != VS_COST_ENERGY ||
        (options.probe && *options.probe->path))
        return VS_OK;
    vs_model_selection selection;
    vs_status status = vs_select_probe(&selection, &options, err);
    if (!status && *selection.probe->path)
        status = hash_probe(s, selection.probe, &probe->model, err);
    vs_model_selection_free(&selection);
    return status;
}

static int compare_probes(const vs_batch_probe *a, const vs_batch_probe *b) {
    int order = strcmp(a->label, b->label);
    return order ? order : VS_COMPARE(a->radius, b->radius);
}

static vs_status add_probe(vs_settings *s, const vs_probe *given, size_t place, vs_error *err) {
    bool named =
        vs_is_molecule(given) || (given && vs_cost_for(s->analysis.cost, given) == VS_COST_ENERGY);
    double radius = named ? 0 : given ? given->info.radius : s->analysis.probe_radius;
    if (!(radius >= 0 && radius <= VS_MAX_RADIUS))
        return vs_fail(err, VS_ERR_ARGUMENT, "a probe's radius is %g, but must be from 0 to %g Å",
                       radius, VS_MAX_RADIUS);
    vs_batch_probe probe = {fabs(radius), named ? given : NULL, .given = place};
    if (probe.molecule) VS_TRY(label_molecule(s, &probe, err));
    VS_TRY(hash_folder_model(s, &probe, err));
    size_t at = 0;
    while (at < s->probe_count && compare_probes(&s->probes[at], &probe) < 0) at++;
    if (at < s->probe_count && compare_probes(&s->probes[at], &probe) == 0) {
        if (s->probes[at].model == probe.model) return VS_OK;
        return vs_fail(err, VS_ERR_ARGUMENT,
                       "two models of %s would have one name; give the force field's by its file",
                       probe.label);
    }
    if (s->probe_count == VS_MAX_BATCH_PROBES)
        return vs_fail(err, VS_ERR_ARGUMENT, "a batch takes at most %d probes",
                       VS_MAX_BATCH_PROBES);
    memmove(&s->probes[at + 1], &s->probes[at], (s->probe_count++ - at) * sizeof probe);
    s->probes[at] = probe;
    return VS_OK;
}

/* Replaces VS_COST_BY_PROBE where all probes have one cost, so equal runs get equal settings. */
static void simplify_cost(vs_settings *s) {
    size_t by_energy = 0;
    for (size_t i = 0; i < s->probe_count; i++)
        by_energy += vs_cost_for(s->analysis.cost, s->probes[i].molecule) == VS_COST_ENERGY;
    if (!by_energy) s->analysis.cost = VS_COST_HARD;
    if (by_energy == s->probe_count) s->analysis.cost = VS_COST_ENERGY;
}

/* A radii file is identified by its values, since it may be moved or edited. */
static void describe_radii(const vs_radii *radii, vs_text *text) {
    double built_in[VS_ELEMENT_COUNT];
    if (!radii || vs_radii_built_in(radii->source, built_in)) {
        vs_text_add(text, " radii=%s", radii ? radii->source : "ccdc");
        return;
    }
    vs_text values = {0};
    for (int element = 1; element < VS_ELEMENT_COUNT; element++)
        if (!isnan(radii->of[element]))
            vs_text_add(&values, "%d %.15g\n", element, radii->of[element]);
    for (size_t i = 0; radii->types.needed && i < radii->types.rows.count; i++)
        vs_text_add(&values, "type %s %.15g\n", radii->types.rows.at[i].name,
                    radii->types.rows.at[i].value);
    text->failed |= values.failed;
    vs_text_add(text, " radii=%016" PRIx64, vs_hash_text(values.count ? values.at : "", 0));
    free(values.at);
}

/* A force field's folder is likewise identified by a hash of its files. */
static void describe_energy(const vs_options *options, vs_text *text) {
    const vs_forcefield *ff = options->forcefield;
    vs_text_add(text, " cost=%s forcefield=%s",
                options->cost == VS_COST_ENERGY ? "energy" : "by-probe",
                !ff            ? "auto"
                : ff->built_in ? ff->source
                               : ff->hash);
    vs_text_add(text, " temperature=%.15g cutoff=%.15g barrier=%.15g", options->temperature,
                vs_cutoff_of(options), options->barrier);
    if (options->charges && strcmp(options->charges, "auto") != 0)
        vs_text_add(text, " charges=%s", options->charges);
    if (options->truncation != VS_TRUNCATION_AUTO)
        vs_text_add(text, " truncation=%s", vs_truncation_name(options->truncation));
    if (options->quantum == VS_QUANTUM_NONE) vs_text_add(text, " quantum=none");
}

static void describe_probe(const vs_batch_probe *probe, vs_text *text) {
    vs_text_add(text, "%s", probe->label);
    if (!probe->molecule) vs_text_add(text, "%.15g", probe->radius);
    if (probe->model) vs_text_add(text, ":%016" PRIx64, probe->model);
}

static void describe_simulation(const vs_settings *settings, vs_text *text) {
    const vs_simulation_options *s = &settings->simulation;
    const bool is_isotherm = settings->options.task == VS_TASK_ISOTHERM;
    vs_text_add(text, " task=%s precision=%.15g seed=%" PRIu64,
                is_isotherm ? "isotherm" : "diffusion", s->precision, s->seed);
    if (is_isotherm)
        vs_text_add(text, " pockets=%s", s->pockets == VS_POCKETS_OPEN ? "open" : "blocked");
    else
        vs_text_add(text, " thermostat-time=%.15g", s->thermostat_time);
    if (s->method) vs_text_add(text, " method=%s", s->method == VS_METHOD_MD ? "md" : "tst");
    for (size_t i = 0; i < s->temperature_count; i++)
        vs_text_add(text, "%s%.15g", i ? "," : " temperatures=", s->temperatures[i]);
    for (size_t i = 0; i < s->gas_count; i++) {
        vs_text_add(text, i ? "," : " mixture=");
        describe_probe(&settings->gases[i], text);
        if (is_isotherm) vs_text_add(text, "=%.15g", vs_fraction_of_gas(s, i));
    }
    for (size_t i = 0; i < s->pressure_count; i++)
        vs_text_add(text, "%s%.15g", i ? "," : " pressures=", s->pressures[i]);
    if (s->release_pressure != 0) vs_text_add(text, " release-pressure=%.15g", s->release_pressure);
    if (s->release_temperature != 0)
        vs_text_add(text, " release-temperature=%.15g", s->release_temperature);
}

/* Resuming compares this text, so a setting added later may appear only when not at its default. */
static void describe(const vs_settings *s, vs_text *text) {
    for (size_t i = 0; i < s->probe_count; i += VS_MAX(s->temperature_count, 1)) {
        vs_text_add(text, i ? "," : "probe=");
        describe_probe(&s->probes[i], text);
    }
    describe_radii(s->analysis.radii, text);
    vs_text_add(text, " measure=%s", s->analysis.measures ? "" : "none");
    for (size_t i = 0, named = 0; vs_measure_names[i]; i++)
        if (s->analysis.measures >> i & 1)
            vs_text_add(text, "%s%s", named++ ? "," : "", vs_measure_names[i]);
    if (s->analysis.cost != VS_COST_HARD) describe_energy(&s->analysis, text);
    if (s->analysis.spacing != 0) vs_text_add(text, " spacing=%.15g", s->analysis.spacing);
    if (s->analysis.angle_step != 0) vs_text_add(text, " angle-step=%.15g", s->analysis.angle_step);
    if (s->reading.format) vs_text_add(text, " format=%s", s->reading.format);
    if (s->reading.frame) vs_text_add(text, " frame=%zu", s->reading.frame);
    if (s->reading.min_occupancy != 0)
        vs_text_add(text, " min-occupancy=%.15g", s->reading.min_occupancy);
    for (size_t i = 0; i < 6 && s->reading.cell[0] != 0; i++)
        vs_text_add(text, "%s%.15g", i ? "," : " cell=", s->reading.cell[i]);
    if (s->reading.elements && *s->reading.elements)
        vs_text_add(text, " elements=%s", s->reading.elements);
    if (s->reading.disorder)
        vs_text_add(text, " disorder=%s", vs_disorder_name(s->reading.disorder));
    if (s->reading.solvent) vs_text_add(text, " solvent=%s", vs_solvent_name(s->reading.solvent));
    for (size_t i = 0; i < s->temperature_count; i++)
        vs_text_add(text, "%s%.15g", i ? "," : " temperatures=", s->temperatures[i]);
    if (s->options.geometry_probe != VS_DEFAULT_PROBE_RADIUS)
        vs_text_add(text, " geometry-probe=%.15g", s->options.geometry_probe);
    if (s->options.task) describe_simulation(s, text);
}

/* For free(); NULL without memory. */
static char *settings_text(const vs_settings *settings) {
    vs_text text = {0};
    describe(settings, &text);
    if (!text.failed) return text.at;
    free(text.at);
    return NULL;
}

bool vs_forcefield_is_auto(const vs_settings *settings) {
    return !settings->analysis.forcefield || settings->analysis.forcefield->for_others;
}

char *vs_settings_text_in_1_0(vs_settings settings) {
    vs_forcefield *uff = NULL;
    if (vs_forcefield_is_auto(&settings)) {
        if (vs_forcefield_load("uff", &uff, NULL)) return NULL;
        settings.analysis.forcefield = uff;
    }
    settings.reading.disorder = VS_DISORDER_MAJOR;
    settings.analysis.charges = NULL;
    settings.analysis.quantum = VS_QUANTUM_AUTO;
    for (size_t i = 0; i < settings.probe_count; i++) settings.probes[i].model = 0;
    char *text = settings_text(&settings);
    vs_forcefield_free(uff);
    return text;
}

/* A mixture makes one row, which goes by its first gas. */
static vs_status take_simulation(vs_settings *s, vs_error *err) {
    const vs_batch_options *options = &s->options;
    if ((unsigned)options->task > VS_TASK_DIFFUSION)
        return vs_fail(err, VS_ERR_ARGUMENT, "this library knows no task %d", (int)options->task);
    vs_options given = s->analysis;
    const vs_simulation_options asked = s->simulation;
    size_t probe = 0;
    do {
        if (options->probe_count) given.probe = options->probes[probe];
        VS_TRY((options->task == VS_TASK_ISOTHERM ? vs_take_isotherm_options
                                                  : vs_take_diffusion_options)(
            &given, &asked, &s->analysis, &s->simulation, err));
    } while (++probe < options->probe_count);

    if (!s->simulation.gas_count) return VS_OK;
    if (options->probe_count)
        return vs_fail(err, VS_ERR_ARGUMENT, "give either probes or a mixture");
    if (options->block_dir)
        return vs_fail(err, VS_ERR_ARGUMENT,
                       "each gas of a mixture has its own blocking spheres; write them in a batch "
                       "with the gases as probes");
    s->analysis.probe = s->simulation.gases[0];
    for (size_t i = 0; i < s->simulation.gas_count; i++) {
        s->gases[i].molecule = s->simulation.gases[i];
        VS_TRY(label_molecule(s, &s->gases[i], err));
        VS_TRY(hash_folder_model(s, &s->gases[i], err));
    }
    return VS_OK;
}

static vs_status multiply_by_temperatures(vs_settings *s, vs_error *err) {
    const size_t count = s->temperature_count;
    if (s->analysis.cost != VS_COST_ENERGY)
        return vs_fail(err, VS_ERR_ARGUMENT,
                       "several temperatures need every probe to go by energy");
    VS_TRY(vs_check_temperatures(s->analysis, s->temperatures, count, err));
    if (s->probe_count * count > VS_MAX_BATCH_PROBES)
        return vs_fail(err, VS_ERR_ARGUMENT, "a batch takes at most %d probes times temperatures",
                       VS_MAX_BATCH_PROBES);
    s->probe_count *= count;
    for (size_t i = s->probe_count; i-- > 0;) {
        s->probes[i] = s->probes[i / count];
        s->probes[i].temperature = s->temperatures[i % count];
    }
    return VS_OK;
}

vs_status vs_settings_init(vs_settings *s, const vs_batch_options *given, vs_error *err) {
    *s = (vs_settings){.options = VS_BATCH_OPTIONS_INIT,
                       .reading = VS_READ_OPTIONS_INIT,
                       .analysis = VS_OPTIONS_INIT,
                       .simulation = VS_SIMULATION_OPTIONS_INIT};
    vs_batch_options *options = &s->options;
    VS_TRY(vs_take_options(given, options, sizeof *options, err));
    VS_TRY(vs_take_options(options->reading, &s->reading, sizeof s->reading, err));
    VS_TRY(vs_take_options(options->analysis, &s->analysis, sizeof s->analysis, err));
    options->shard_count = VS_MAX(options->shard_count, 1);
    if (options->shard >= options->shard_count)
        return vs_fail(err, VS_ERR_ARGUMENT, "%zu shards are numbered from 0 to %zu",
                       options->shard_count, options->shard_count - 1);
    if (s->reading.frame > UINT32_MAX)
        return vs_fail(err, VS_ERR_ARGUMENT, "no file can have a frame %zu", s->reading.frame);
    if (!options->block_extension) options->block_extension = ".block";
    if (options->timeout == 0)
        options->timeout = options->task ? VS_SIMULATION_TIMEOUT : VS_ANALYSIS_TIMEOUT;
    if (!(options->timeout > 0))
        return vs_fail(err, VS_ERR_ARGUMENT, "the timeout is %g, but must be above 0 s",
                       options->timeout);
    if (!(options->geometry_probe >= 0 && options->geometry_probe <= VS_MAX_RADIUS))
        return vs_fail(err, VS_ERR_ARGUMENT,
                       "the geometry's probe is %g, but must be from 0 to %g Å",
                       options->geometry_probe, VS_MAX_RADIUS);
    if (options->where) VS_TRY(vs_check_condition(options->where, s->analysis.measures, err));
    VS_TRY(vs_take_options(options->simulation, &s->simulation, sizeof s->simulation, err));
    if (options->task != VS_TASK_DIFFUSION) { /* whose one row has all its temperatures */
        s->temperatures = s->simulation.temperatures;
        s->temperature_count = s->simulation.temperature_count;
        s->simulation.temperature_count = 0;
    }
    if (options->task) VS_TRY(take_simulation(s, err));
    if (!options->probe_count) VS_TRY(add_probe(s, s->analysis.probe, 0, err));
    for (size_t i = 0; i < options->probe_count; i++)
        VS_TRY(add_probe(s, options->probes[i], i, err));
    for (size_t i = 0; i < s->probe_count; i++) {
        vs_options one = s->analysis;
        one.probe = s->probes[i].molecule;
        one.probe_radius = s->probes[i].radius;
        VS_TRY(vs_check_analysis_options(&one, err));
    }
    simplify_cost(s);
    if (options->geometry_probe != VS_DEFAULT_PROBE_RADIUS &&
        options->geometry_probe != vs_geometry_radius(s))
        return vs_fail(
            err, VS_ERR_ARGUMENT,
            "the geometry is that of the batch's one sphere, so it takes no other radius");
    if (s->temperature_count) VS_TRY(multiply_by_temperatures(s, err));
    s->text = settings_text(s);
    return s->text ? VS_OK : vs_no_memory(err);
}

size_t vs_probe_of_row(const vs_settings *settings, const vs_row_info *info) {
    size_t best = 0;
    double least = INFINITY;
    for (size_t i = 0; i < settings->probe_count; i++) {
        const vs_batch_probe *probe = &settings->probes[i];
        const double difference =
            fabs(probe->radius - info->probe) + fabs(probe->temperature - info->temperature);
        if (strcmp(probe->label, info->molecule ? info->molecule : "") != 0 || difference >= least)
            continue;
        least = difference;
        best = i;
    }
    return best;
}

vs_status vs_check_cancelled(const vs_settings *settings, vs_error *err) {
    const vs_batch_options *options = &settings->options;
    return options->cancelled && options->cancelled(options->user)
               ? vs_fail(err, VS_ERR_CANCELLED, "interrupted")
               : VS_OK;
}

void vs_settings_warn(const vs_settings *settings, const char *format, ...) {
    vs_text text = {0};
    va_list arguments;
    va_start(arguments, format);
    vs_text_vadd(&text, format, arguments);
    va_end(arguments);
    if (settings->options.warn && !text.failed)
        settings->options.warn(text.at, settings->options.user);
    free(text.at);
}

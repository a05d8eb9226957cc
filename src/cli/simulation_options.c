/* The options that say which gases meet the crystal, and at which pressures. */
#include <stdlib.h>

#include "cli.h"

/* Returns the piece of a list up to the next comma, without the spaces around it; or NULL. */
static char *next_piece(char **rest) {
    char *piece = strsep(rest, ",");
    if (!piece) return NULL;
    piece += strspn(piece, " ");
    for (size_t length = strlen(piece); length && piece[length - 1] == ' ';) piece[--length] = '\0';
    return piece;
}

/* In Pa, unless a unit follows. */
static bool read_pressure(char *text, double *pressure) {
    static const char *const units[] = {"", "pa", "kpa", "mpa", "mbar", "bar", "atm", NULL};
    static const double pascals[] = {1, 1, 1e3, 1e6, 100, 1e5, 101325};
    char *unit = text + strspn(text, "0123456789+-.eE");
    const char *word = unit + strspn(unit, " ");
    const int which = cli_word(word, strlen(word), units);
    *unit = '\0';
    if (which < 0 || !cli_number(text, pressure)) return false;
    *pressure *= pascals[which];
    return *pressure > 0;
}

static bool take_pressures(void *target, const char *value) {
    cli_simulation *s = target;
    char *list = strdup(value), *rest = list;
    bool is_good = list;
    for (char *piece; is_good && (piece = next_piece(&rest));)
        is_good = s->options.pressure_count < VS_MAX_PRESSURES &&
                  read_pressure(piece, &s->pressures[s->options.pressure_count++]);
    free(list);
    s->options.pressures = s->pressures;
    return is_good;
}

static bool take_pockets(void *target, const char *value) {
    const int which = CLI_CHOICE(value, "blocked", "open");
    *(vs_pockets *)target = (vs_pockets)which;
    return which >= 0;
}

#define AT(field) offsetof(cli_simulation, field)

const cli_option cli_gas_options[] = {
    {"mixture", "LIST", "Gases with their mole fractions, as in co2=0.15,n2=0.85",
     "gases and their mole fractions, such as co2=0.15,n2=0.85", cli_take_text, AT(mixture)},
    {"pressures", "LIST", "Total pressures in Pa, or with a unit, as in 1e4,0.5bar,2MPa",
     "up to 200 pressures above 0, such as 1e4,1e5 or 0.1bar,1bar", take_pressures, 0},
    {"pockets", "HOW", "blocked (the default): guests are kept out of sealed pockets; or open",
     "blocked or open", take_pockets, AT(options.pockets)},
    {0},
};

/* JSON's readers keep whole numbers up to 2⁵³. */
static bool take_seed(void *seed, const char *value) {
    const size_t digits = strspn(value, "0123456789");
    *(uint64_t *)seed = strtoull(value, NULL, 10);
    return digits && digits <= 15 && !value[digits];
}

const cli_option cli_sampling_options[] = {
    {"precision", "X", "The relative standard error at which to stop (0.01; for diffusion 0.1)",
     "a share above 0, such as 0.01 for 1 %", cli_take_positive, AT(options.precision)},
    {"seed", "N", "Another seed gives other random numbers (0)",
     "a whole number of up to 15 digits", take_seed, AT(options.seed)},
    {0},
};

static bool take_pressure(void *pressure, const char *value) {
    char *copy = strdup(value);
    const bool is_good = copy && read_pressure(copy, pressure);
    free(copy);
    return is_good;
}

const cli_option cli_release_options[] = {
    {"release-pressure", "P",
     "The working capacity is from the highest pressure to this (the lowest)",
     "a pressure above 0, such as 5.8bar", take_pressure, AT(options.release_pressure)},
    {"release-temperature", "K", "And to this temperature (that of the isotherm)",
     "a temperature in K above 0", cli_take_positive, AT(options.release_temperature)},
    {0},
};

static bool take_temperatures(void *target, const char *value) {
    cli_simulation *s = target;
    char *list = strdup(value), *rest = list;
    bool is_good = list;
    for (char *piece; is_good && (piece = next_piece(&rest));)
        is_good = s->options.temperature_count < VS_MAX_TEMPERATURES &&
                  cli_take_positive(&s->temperatures[s->options.temperature_count++], piece);
    free(list);
    s->options.temperatures = s->temperatures;
    return is_good;
}

static bool take_method(void *target, const char *value) {
    const int which = CLI_CHOICE(value, "auto", "md", "tst");
    *(vs_diffusion_method *)target = (vs_diffusion_method)which;
    return which >= 0;
}

const cli_option cli_diffusion_options[] = {
    {"temperatures", "LIST",
     "Several in K, in place of --temperature; for diffusion they give an activation energy",
     "up to 16 temperatures in K, such as 300,350,400", take_temperatures, 0},
    {"thermostat-time", "PS", "For diffusion: the mean time between new velocities (10)",
     "a time in ps above 0, such as 10", cli_take_positive, AT(options.thermostat_time)},
    {"method", "HOW", "For diffusion: auto (the default), md or tst", "auto, md or tst",
     take_method, AT(options.method)},
    {0},
};

static vs_status refuse(vs_error *err, const char *message) {
    snprintf(err->message, sizeof err->message, "%s", message);
    return err->status = VS_ERR_ARGUMENT;
}

static vs_status load_gas(char *piece, const vs_radii *radii, cli_simulation *s, vs_error *err) {
    char *equals = strrchr(piece, '=');
    const size_t gas = s->options.gas_count;
    if (gas == VS_MAX_GASES) return refuse(err, "--mixture has too many gases; the limit is 8");
    if (!equals || !cli_number(equals + 1 + strspn(equals + 1, " "), &s->fractions[gas]))
        return refuse(err,
                      "--mixture must be gases and their mole fractions, such as co2=0.15,n2=0.85");
    while (equals > piece && equals[-1] == ' ') equals--;
    *equals = '\0';
    s->options.gas_count++;
    return vs_probe_load(piece, radii, &s->gases[gas], err);
}

vs_status cli_check_temperatures(cli_analysis *how, const cli_simulation *s, vs_error *err) {
    if (!s->options.temperature_count) return VS_OK;
    how->energy_option = "temperatures";
    return how->temperature_given ? refuse(err, "give either --temperature or --temperatures")
                                  : VS_OK;
}

vs_status cli_load_simulation(cli_analysis *how, cli_simulation *s, vs_error *err) {
    if (how->cost_given && how->options.cost != VS_COST_ENERGY)
        return refuse(err, "a simulation needs an energy, so --cost hard does not apply");
    if (s->mixture && how->probe) return refuse(err, "give either --probe or --mixture");
    if (cli_check_temperatures(how, s, err)) return err->status;
    how->options.cost = VS_COST_ENERGY;
    if (cli_load_inputs(how, err)) return err->status;
    s->options.gases = (const vs_probe *const *)s->gases;
    for (size_t gas = 0; gas < s->probe_count; s->options.gas_count = ++gas)
        if (vs_probe_load(s->probes[gas], how->loaded.radii, &s->gases[gas], err))
            return err->status;
    if (!s->mixture) return VS_OK;
    char *list = strdup(s->mixture), *rest = list;
    vs_status status = list ? VS_OK : (*err = CLI_NO_MEMORY).status;
    for (char *piece; !status && (piece = next_piece(&rest));)
        status = load_gas(piece, how->loaded.radii, s, err);
    free(list);
    s->options.fractions = s->fractions;
    return status;
}

void cli_free_simulation(cli_simulation *s) {
    for (size_t i = 0; i < VS_MAX_GASES; i++) vs_probe_free(s->gases[i]);
}

vs_status cli_open_job(cli_job *job, cli_analysis *how, cli_simulation *simulation,
                       const char *path, const vs_read_options *reading, vs_error *err) {
    *job = (cli_job){.how = how, .simulation = simulation};
    how->options.progress = cli_progress_begin(&job->bar);
    how->options.progress_user = &job->bar;
    if (cli_load_simulation(how, simulation, err) ||
        vs_structure_read(path, reading, &job->structure, err))
        return err->status;
    return vs_engine_new(&how->engine, &job->engine, err);
}

void cli_end_progress(cli_job *job) {
    cli_progress_end(&job->bar);
    job->how->options.progress = NULL;
    job->how->options.progress_user = NULL;
}

void cli_close_job(cli_job *job) {
    vs_engine_free(job->engine);
    vs_structure_free(job->structure);
    cli_free_simulation(job->simulation);
    cli_free_inputs(job->how);
}

/* Zeo++'s grammar: the input comes last, and each word with a dash opens a flag that takes the
 * words up to the next. */
#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "network.h"

#define MAX_SAMPLES 1e15

static const network_flag flags[] = {
    {"-res", ".res", "", "Largest included, free, and included-along-free spheres", NETWORK_FIGURES,
     VS_MEASURE_DIAMETERS, network_print_res, NULL},
    {"-resex", ".res", "", "The same, and the last two along a, b and c", NETWORK_FIGURES,
     VS_MEASURE_DIAMETERS, network_print_resex, NULL},
    {"-chan", ".chan", "P", "Channels, with dimensionality and diameters", NETWORK_FIGURES,
     VS_MEASURE_DIAMETERS, network_print_chan, NULL},
    {"-sa", ".sa", "CPN", "Surface area", NETWORK_FIGURES, VS_MEASURE_SURFACE, network_print_sa,
     NULL},
    {"-vol", ".vol", "CPN", "Volume open to the probe's centre", NETWORK_FIGURES, VS_MEASURE_VOLUME,
     network_print_vol, NULL},
    {"-volpo", ".volpo", "CPN", "Volume that the probe can occupy", NETWORK_FIGURES,
     VS_MEASURE_VOLUME | VS_MEASURE_OCCUPIABLE, network_print_volpo, NULL},
    {"-psd", ".psd_histo", "CPN", "Pore size distribution", NETWORK_FIGURES,
     VS_MEASURE_VOLUME | VS_MEASURE_PSD, network_print_psd, NULL},
    {"-ray_atom", ".ray_atom", "CPN", "Histogram of the lengths of rays between atoms",
     NETWORK_RAYS, 0, network_print_rays, NULL},
    {"-axs", ".axs", "P", "Whether each Voronoi node is accessible", NETWORK_NODES, 0,
     network_print_axs, NULL},
    {"-block", ".block", "PN", "Blocking spheres for RASPA", NETWORK_SPHERES, 0, NULL, NULL},
    {"-gridG", ".cube", "", "Distance to the nearest atom, as a cube in Å", NETWORK_GRID, 0, NULL,
     "zeopp"},
    {"-gridGBohr", ".cube", "", "The same, with its geometry in bohr", NETWORK_GRID, 0, NULL,
     "zeopp-bohr"},
    {"-strinfo", ".strinfo", "", "Frameworks, with their dimensionality, and molecules",
     NETWORK_BONDS, 0, network_print_strinfo, NULL},
    {"-oms", ".oms", "", "The number of open metal sites", NETWORK_BONDS, 0, network_print_oms,
     NULL},
    {"-cssr", ".cssr", "", "The full cell as CSSR", NETWORK_STRUCTURE, 0, NULL, "cssr"},
    {"-cif", ".cif", "", "The full cell as CIF", NETWORK_STRUCTURE, 0, network_print_cif, NULL},
    {"-v1", ".v1", "", "The full cell as V1", NETWORK_STRUCTURE, 0, NULL, "v1"},
    {"-xyz", ".xyz", "", "The atoms as XYZ", NETWORK_STRUCTURE, 0, network_print_xyz, NULL},
    {0},
};

static const char *const accuracy_levels[] = {
    "DEF", "LOW", "MED", "HI",  "OCC", "FCC", "ACC", "AQC",  "DDH",  "TIH",   "ICH",    "ICC",
    "RIH", "S4",  "S10", "S20", "S30", "S40", "S50", "S100", "S500", "S1000", "S10000", NULL};

/* A flag and what follows it. */
typedef struct {
    const char *name;
    char **words;
    size_t count;
} clause;

static bool is(clause c, const char *name) { return strcmp(c.name, name) == 0; }

static const char *name_of_number(char letter) {
    return letter == 'C' ? "CHANNEL_RADIUS" : letter == 'P' ? "PROBE_RADIUS" : "SAMPLES";
}

typedef struct {
    char text[64];
} synopsis;

static synopsis synopsis_of(const network_flag *flag) {
    synopsis s;
    size_t used = (size_t)snprintf(s.text, sizeof s.text, "%s", flag->name);
    for (const char *letter = flag->numbers; *letter; letter++)
        used +=
            (size_t)snprintf(s.text + used, sizeof s.text - used, " %s", name_of_number(*letter));
    return s;
}

static int print_help(const cli_command *command) {
    printf("%s.\n\nUsage: voidscope network [FLAG [NUMBER...] [OUTPUT]]... FILE\n"
           "       network ...    through a link of that name\n\n"
           "Without OUTPUT, the suffix takes the place of FILE's extension. Radii are in Å.\n"
           "Only -ray_atom draws SAMPLES. Elsewhere it changes no figure, but scales the counts of "
           "-psd.\n\n",
           command->summary);
    for (const network_flag *flag = flags; flag->name; flag++)
        printf("  %-45s %-10s %s\n", synopsis_of(flag).text, flag->suffix, flag->help);
    puts("\n  -r [FILE]    Atom radii from `name radius` lines, by type or element; by default "
         "CCDC's\n"
         "  -nor         Atoms are points\n"
         "  -mass FILE   Masses from `name mass` lines, likewise\n"
         "  --disorder major|all, --solvent keep|free|all\n"
         "               As for `voidscope analyze`; Zeo++ itself takes all sites\n"
         "  -ha [LEVEL], -stripatomnames, -allowAdjustCoordsAndCell\n"
         "               Accepted, with nothing to do");
    return EXIT_DONE;
}

/* The input without its extension, or its last two if it is gzipped. NULL without memory. */
static char *default_path(const char *input, const char *suffix) {
    const char *name = basename(input), *end = name + strlen(name);
    if (end - name > 3 && strcasecmp(end - 3, ".gz") == 0) end -= 3;
    const char *dot = memrchr(name, '.', (size_t)(end - name));
    char *path;
    return asprintf(&path, "%.*s%s", (int)((dot ? dot : end) - input), input, suffix) < 0 ? NULL
                                                                                          : path;
}

static bool take_number(network_job *job, char letter, const char *word) {
    double number;
    if (!cli_number(word, &number) || number < 0) return false;
    if (letter == 'C') job->channel_radius = number;
    if (letter == 'P') job->probe_radius = number;
    if (letter == 'N') job->samples = ceil(number);
    return letter != 'N' || (number > 0 && number <= MAX_SAMPLES);
}

/* A number in place of the output is probably a slip, but Zeo++ too takes it for a name. */
static void warn_of_numeric_output(const network_flag *flag, const char *output) {
    double number;
    if (!cli_number(output, &number)) return;
    char warning[200];
    snprintf(warning, sizeof warning, "%.40s is taken as the OUTPUT of `%s [OUTPUT]`", output,
             synopsis_of(flag).text);
    cli_warn(&(const char *){warning}, 1);
}

static int take_job(const cli_command *command, const network_flag *flag, clause c,
                    network_request *request) {
    size_t numbers = strlen(flag->numbers);
    if (c.count < numbers || c.count > numbers + 1)
        return cli_usage_error(
            command,
            "%s is followed by %zu word%s; write `%s [OUTPUT]`, with no negative "
            "number, and the structure file last",
            c.name, c.count, c.count == 1 ? "" : "s", synopsis_of(flag).text);
    network_job *job = &request->jobs[request->job_count++];
    job->flag = flag;
    for (size_t i = 0; i < numbers; i++)
        if (!take_number(job, flag->numbers[i], c.words[i]))
            return cli_usage_error(
                command, "the %s of %s must be %s, not '%s'", name_of_number(flag->numbers[i]),
                c.name, flag->numbers[i] == 'N' ? "a count above 0" : "0 Å or more", c.words[i]);
    if (flag->content == NETWORK_RAYS && job->samples > VS_MAX_RAY_SAMPLES)
        return cli_usage_error(command, "the SAMPLES of %s must be at most %d, not '%s'", c.name,
                               VS_MAX_RAY_SAMPLES, c.words[numbers - 1]);
    if (c.count > numbers) warn_of_numeric_output(flag, c.words[numbers]);
    job->path =
        c.count > numbers ? strdup(c.words[numbers]) : default_path(request->input, flag->suffix);
    return job->path ? CLI_PARSED : cli_fail(&CLI_NO_MEMORY);
}

static int take_modifier(const cli_command *command, clause c, network_request *request) {
    const char *word = c.count ? c.words[0] : NULL;
    size_t max = 1;
    if (is(c, "-r") || is(c, "-nor")) {
        if (word) request->radii = word; /* a bare -r turns an earlier file back on */
        request->point_atoms = is(c, "-nor");
        max = !request->point_atoms;
    } else if (is(c, "-mass")) {
        if (!word) return cli_usage_error(command, "-mass needs a file, before the structure file");
        request->masses = word;
    } else if (is(c, "--disorder") || is(c, "--solvent")) {
        const cli_option *option = cli_read_options;
        while (strcmp(option->name, c.name + 2) != 0) option++;
        if (!word || !option->take((char *)&request->reading + option->offset, word))
            return cli_usage_error(command, "%s must be %s", c.name, option->expected);
    } else if (is(c, "-ha")) {
        if (word && cli_word(word, strlen(word), accuracy_levels) < 0)
            return cli_usage_error(command, "-ha takes a level such as DEF, not '%s'", word);
    } else if (is(c, "-stripatomnames") || is(c, "-allowAdjustCoordsAndCell")) {
        max = 0;
    } else {
        return cli_usage_error(command, "network does not support the flag %s", c.name);
    }
    if (c.count <= max) return CLI_PARSED;
    return cli_usage_error(command, "'%s' is a word too many after %s", c.words[max], c.name);
}

static int take_clause(const cli_command *command, clause c, network_request *request) {
    if (is(c, "-h") || is(c, "-help") || is(c, "--help")) return print_help(command);
    if (is(c, "--version")) return cli_print_version("voidscope");
    for (const network_flag *flag = flags; flag->name; flag++)
        if (is(c, flag->name)) return take_job(command, flag, c, request);
    return take_modifier(command, c, request);
}

int network_parse(const cli_command *command, int argc, char **argv, network_request *request) {
    *request = (network_request){.reading = VS_READ_OPTIONS_INIT};
    if (!argc) return print_help(command);
    if (!(request->jobs = calloc((size_t)argc, sizeof *request->jobs)))
        return cli_fail(&CLI_NO_MEMORY);
    bool has_input = *argv[argc - 1] != '-';
    request->input = has_input ? argv[--argc] : "";
    if (argc && *argv[0] != '-')
        return cli_usage_error(command, "'%s' follows no flag; the one structure file comes last",
                               argv[0]);
    for (int at = 0; at < argc;) {
        clause c = {argv[at], argv + at + 1, 0};
        while (++at < argc && *argv[at] != '-') c.count++;
        int outcome = take_clause(command, c, request);
        if (outcome != CLI_PARSED) return outcome;
    }
    return has_input ? CLI_PARSED
                     : cli_usage_error(command, "network needs a structure file as its last word");
}

void network_request_free(network_request *request) {
    for (size_t i = 0; i < request->job_count; i++) free(request->jobs[i].path);
    free(request->jobs);
}

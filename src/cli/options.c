/* The options that several commands share: how to analyse a structure, and how to read it. */
#include <strings.h>

#include "cli.h"

#define QUOTED(number) #number
#define TEXT_OF(number) QUOTED(number)

/* Names and files are checked as they are loaded. */
bool cli_take_probe(void *text, const char *value) {
    double radius;
    bool is_number = !value[strspn(value, "0123456789+-., ")] || strcasecmp(value, "nan") == 0;
    return cli_take_text(text, value) &&
           (!is_number || (cli_number(value, &radius) && radius >= 0));
}

vs_status cli_load_inputs(cli_analysis *how, vs_error *err) {
    vs_options *options = &how->options;
    const char *probe = how->probe                        ? how->probe
                        : options->cost == VS_COST_ENERGY ? "methane"
                                                          : TEXT_OF(VS_DEFAULT_PROBE_RADIUS);
    if (vs_radii_load(how->radii, &how->loaded.radii, err) ||
        vs_forcefield_load(how->forcefield, &how->loaded.forcefield, err) ||
        vs_probe_load(probe, how->loaded.radii, &how->loaded.probe, err))
        return err->status;
    if (how->descriptors) options->measures |= VS_MEASURE_DESCRIPTORS;
    options->radii = how->loaded.radii;
    options->forcefield = how->loaded.forcefield;
    options->probe = how->loaded.probe;
    return VS_OK;
}

vs_status cli_choose_cost(cli_analysis *how, bool writes_blocks, vs_probe *const *probes,
                          size_t count, vs_error *err) {
    if (!count) return cli_choose_cost(how, writes_blocks, &how->loaded.probe, 1, err);
    size_t gases = 0;
    for (size_t i = 0; i < count; i++) gases += vs_probe_describe(probes[i])->has_energy != 0;
    if (writes_blocks && !how->cost_given && gases)
        how->options.cost = gases == count ? VS_COST_ENERGY : VS_COST_BY_PROBE;
    if (!how->energy_option || how->options.cost != VS_COST_HARD) return VS_OK;
    snprintf(err->message, sizeof err->message, "--%s needs --cost energy", how->energy_option);
    return err->status = VS_ERR_ARGUMENT;
}

void cli_free_inputs(cli_analysis *how) {
    vs_probe_free(how->loaded.probe);
    vs_forcefield_free(how->loaded.forcefield);
    vs_radii_free(how->loaded.radii);
}

static bool take_number(void *number, const char *value) { return cli_number(value, number); }

static bool take_measures(void *target, const char *value) {
    static const char *const names[] = {"diameters", "surface", "volume", "occupiable",
                                        "psd",       "all",     "none",   NULL};
    static const uint64_t flags[] = {VS_MEASURE_DIAMETERS,
                                     VS_MEASURE_SURFACE,
                                     VS_MEASURE_VOLUME,
                                     VS_MEASURE_OCCUPIABLE,
                                     VS_MEASURE_PSD,
                                     VS_MEASURE_ALL,
                                     0};
    return cli_flags(value, names, flags, target);
}

/* The words are in the order of the enumeration's values. */
#define ENUM_TAKER(name, ...)                                                                      \
    static bool choose_##name(void *target, const char *value) {                                   \
        int which = CLI_CHOICE(value, __VA_ARGS__);                                                \
        *(vs_##name *)target = (vs_##name)which;                                                   \
        return which >= 0;                                                                         \
    }
ENUM_TAKER(jit, "always", "never", "auto")
ENUM_TAKER(kernel, "culled", "all-atoms")
ENUM_TAKER(segment, "flood", "fmm")
ENUM_TAKER(truncation, "auto", "plain", "shifted", "tail")
ENUM_TAKER(quantum, "auto", "none")
ENUM_TAKER(disorder, "major", "all")
ENUM_TAKER(solvent, "keep", "free", "all")

static bool take_cost(void *target, const char *value) {
    int which = CLI_CHOICE(value, "hard", "energy");
    cli_analysis *how = target;
    how->options.cost = (vs_cost)which;
    how->cost_given = true;
    return which >= 0;
}

/* Each option of the energy records its name, so that a run with hard spheres can refuse it. */
#define ENERGY_TAKER(name, take, field)                                                            \
    static bool take_##name(void *target, const char *value) {                                     \
        cli_analysis *how = target;                                                                \
        how->energy_option = #name;                                                                \
        return take(&how->field, value);                                                           \
    }
ENERGY_TAKER(forcefield, cli_take_text, forcefield)
ENERGY_TAKER(charges, cli_take_text, options.charges)

ENERGY_TAKER(cutoff, cli_take_positive, options.cutoff)
ENERGY_TAKER(truncation, choose_truncation, options.truncation)
ENERGY_TAKER(quantum, choose_quantum, options.quantum)
ENERGY_TAKER(barrier, take_number, options.barrier)

static bool take_temperature(void *target, const char *value) {
    cli_analysis *how = target;
    how->energy_option = "temperature";
    how->temperature_given = true;
    return cli_take_positive(&how->options.temperature, value);
}

#define AT(field) offsetof(cli_analysis, field)

const cli_option cli_one_gas_options[] = {
    {"probe", "GAS", "A name from `voidscope probes`, or a file (methane)", "a name or a file",
     cli_take_probe, AT(probe)},
    {0},
};

const cli_option cli_analysis_options[] = {
    {"probe", "PROBE", "A radius in Å (1.825), a name from `voidscope probes`, or a file",
     "a radius of 0 or more, such as 1.825, a name or a file", cli_take_probe, AT(probe)},
    {"radii", "SET", "Atom radii: ccdc (the default), uff, or a file of `name radius` lines",
     "ccdc, uff or a file", cli_take_text, AT(radii)},
    {"measure", "LIST", "Any of diameters,surface,volume (the default),occupiable,psd; all; none",
     "all, none, or any of diameters, surface, volume, occupiable and psd, with commas",
     take_measures, AT(options.measures)},
    {"descriptors", NULL, "Add histograms of fixed length to the JSON: pore sizes, or energies",
     NULL, cli_take_switch, AT(descriptors)},
    {"cost", "KIND", "hard spheres, or energy (hard; energy for a gas's block files)",
     "hard or energy", take_cost, 0},
    {"forcefield", "SET",
     "For energy: auto (the default), uff, dreiding, trappe-zeo or RASPA's files",
     "auto, uff, dreiding, trappe-zeo, a folder or a force_field.json", take_forcefield, 0},
    {"charges", "FROM", "For energy: auto (the default), file, forcefield, predict or none",
     "auto, file, forcefield, predict or none", take_charges, 0},
    {"temperature", "K", "For energy: the temperature in kelvin (298)",
     "a number of kelvin above 0, such as 298", take_temperature, 0},
    {"cutoff", "R", "For energy: the range of Lennard-Jones forces in Å (the force field's, or 12)",
     "a length above 0, such as 12", take_cutoff, 0},
    {"truncation", "HOW",
     "For energy: plain, shifted or tail at the cutoff (auto: the force field's)",
     "auto, plain, shifted or tail", take_truncation, 0},
    {"quantum", "TERMS", "For energy: auto (the default; Feynman-Hibbs for h2 and helium) or none",
     "auto or none", take_quantum, 0},
    {"barrier", "N", "For energy: open is less than N kT above the gas (15)",
     "a number of kT, such as 15", take_barrier, 0},
    {"spacing", "H", "Step of the grid in Å (0.7; a molecule 0.3; one site's energy 0.2)",
     "a length above 0, such as 0.2", cli_take_positive, AT(options.spacing)},
    {"angle-step", "DEG", "Step of a molecule's turns and joints (what moves an atom by H)",
     "an angle in degrees above 0, such as 10", cli_take_positive, AT(options.angle_step)},
    {"device", "LIST", "auto (the default), gpu, all, or any of host,opencl[:N],cuda[:N]",
     "a list of devices", cli_take_text, AT(engine.devices)},
    {"jit", "WHEN", "Compile for the very structure: always, never or auto (always; a batch auto)",
     "always, never or auto", choose_jit, AT(options.jit)},
    {"kernel", "KIND", "culled (the default), or all-atoms as a slow cross-check",
     "culled or all-atoms", choose_kernel, AT(options.kernel)},
    {"segment", "HOW", "flood (the default), or fmm: a sphere's regions by fast marching",
     "flood or fmm", choose_segment, AT(options.segment)},
    {"threads", "N", "Host threads (one for each usable core)", "a whole number from 1 up",
     cli_take_count, AT(engine.threads)},
    {"memory", "SIZE", "Stay under this, such as 2G, or refuse at once (what is free)",
     "a size with its unit, such as 500M or 2G", cli_take_bytes, AT(engine.memory)},
    {0},
};

#undef AT

static bool take_format(void *format, const char *value) {
    char name[32];
    snprintf(name, sizeof name, ".%s", value);
    /* A name that ends in .lammps is as often a script's, so the library does not count it. */
    return cli_take_text(format, value) && !strpbrk(value, "./") &&
           (vs_is_structure_path(name) || strcasecmp(value, "lammps") == 0);
}

static bool take_occupancy(void *occupancy, const char *value) {
    return cli_number(value, occupancy) && *(double *)occupancy >= 0 && *(double *)occupancy <= 1;
}

static bool take_cell(void *cell, const char *value) {
    double *parameters = cell;
    for (int k = 0; k < 6; k++) {
        char number[64];
        value += strspn(value, ", ");
        int length = (int)strcspn(value, ", ");
        if (snprintf(number, sizeof number, "%.*s", length, value) >= (int)sizeof number ||
            !cli_number(number, &parameters[k]) || parameters[k] <= 0)
            return false;
        value += length;
    }
    return !value[strspn(value, " ")];
}

#define AT(field) offsetof(vs_read_options, field)

const cli_option cli_read_options[] = {
    {"format", "NAME", "cif, cssr, v1, cuc, xyz, pdb, poscar, car or lammps (by name)",
     "cif, cssr, v1, cuc, xyz, pdb, poscar, car or lammps", take_format, AT(format)},
    {"cell", "LIST", "a,b,c,alpha,beta,gamma, for a file that has no cell",
     "three lengths and three angles, such as 8.9,8.9,12,90,90,120", take_cell, AT(cell)},
    {"elements", "LIST", "What atoms' names stand for, as in ca=C,POT=K",
     "names and their elements, such as ca=C,POT=K", cli_take_text, AT(elements)},
    {"disorder", "HOW",
     "major (the default): one ordered arrangement; or all sites, as whole atoms", "major or all",
     choose_disorder, AT(disorder)},
    {"solvent", "WHAT",
     "keep (the default); or remove the free solvent, or all, with that on metals",
     "keep, free or all", choose_solvent, AT(solvent)},
    {"min-occupancy", "X", "Drop sites that are less occupied than this (0)",
     "a number from 0 to 1, such as 0.5", take_occupancy, AT(min_occupancy)},
    {0},
};

const cli_option cli_frame_options[] = {
    {"frame", "N", "Which CIF block, XYZ frame or PDB model to read (1)",
     "a whole number from 1 up", cli_take_count, AT(frame)},
    {0},
};

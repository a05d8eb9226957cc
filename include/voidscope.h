/* voidscope: where a guest molecule can go in a porous crystal.
 *
 * Lengths are in Å, angles in degrees, and positions are fractional in the cell as it was given.
 *
 * - A function that can fail returns a vs_status and, unless `err` is NULL, a sentence in *err.
 *   On failure its `out` is NULL. The library never prints and never exits.
 * - An object that a function puts in `out`, the `_free` of its type releases; that accepts NULL.
 *   Pointers into an object last as long as the object.
 * - Threads may share an engine, and all other objects but batches and workers never change.
 * - Options start from their VS_..._INIT macro, and NULL means the defaults. Structs grow only at
 *   their end, so read those that the library owns through the pointer it returns. */
#ifndef VOIDSCOPE_H
#define VOIDSCOPE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

#define VS_VERSION "2.0.0"

/** The version of the library in use, which may be later than VS_VERSION. */
const char *vs_version(void);

/* ---- Errors ---- */

typedef enum {
    VS_OK,
    VS_ERR_ARGUMENT,  /* an option or argument is out of range */
    VS_ERR_INPUT,     /* an input file is missing, malformed or past a limit */
    VS_ERR_OUTPUT,    /* an output file cannot be written */
    VS_ERR_MEMORY,    /* memory ran out, or the job exceeds the budget */
    VS_ERR_DEVICE,    /* a device is missing or failed */
    VS_ERR_CANCELLED, /* the progress callback asked to stop */
    VS_ERR_INTERNAL   /* a self-check failed; no result is better than a wrong one */
} vs_status;

typedef struct {
    vs_status status;
    char message[1020];
} vs_error;

/* ---- Structures ---- */

typedef struct vs_structure vs_structure;

/** Of partly occupied sites, MAJOR takes one ordered arrangement, and ALL every site whole. */
typedef enum { VS_DISORDER_MAJOR, VS_DISORDER_ALL } vs_disorder;
/** What is removed: nothing; unbonded solvent; or that and the solvent on metals. Ions stay. */
typedef enum { VS_SOLVENT_KEEP, VS_SOLVENT_FREE, VS_SOLVENT_ALL } vs_solvent;

typedef struct {
    size_t size;
    const char *format; /* cif, cssr, v1, cuc, xyz, pdb, poscar, car or lammps; NULL: by its name */
    size_t frame;       /* from 1; 0: the first, with a warning if there are more */
    double min_occupancy; /* sites that are less occupied are dropped */
    double cell[6]; /* a, b, c, alpha, beta, gamma, for a file that has no cell; all 0: none */
    const char *elements; /* what atoms' names stand for, as in "ca=C,POT=K"; may be NULL */
    vs_disorder disorder;
    vs_solvent solvent;
} vs_read_options;
#define VS_READ_OPTIONS_INIT                                                                       \
    {                                                                                              \
        sizeof(vs_read_options), NULL, 0, 0, {0, 0, 0, 0, 0, 0}, NULL, VS_DISORDER_MAJOR,          \
            VS_SOLVENT_KEEP                                                                        \
    }

/** A connected piece of the cell that repeats without end. Formulas are of one cell. */
typedef struct {
    const char *formula;
    size_t atom_count;
    int dimensionality;
    size_t nets; /* over 1 where lattice translations make separate copies of it */
} vs_net;

/** A HOST is what a molecular crystal is made of. */
typedef enum { VS_MOLECULE_SOLVENT, VS_MOLECULE_ION, VS_MOLECULE_HOST } vs_molecule_kind;

typedef struct {
    const char *formula;
    size_t atom_count, count;
    vs_molecule_kind kind;
} vs_molecule;

typedef struct {
    size_t index; /* in the structure, from 0 */
    const char *element;
    double position[3];
    size_t coordination;
} vs_metal_site;

/** What the bonds say of a structure, once it is ordered and its solvent is removed. */
typedef struct {
    const vs_net *frameworks; /* the highest dimensionality first */
    size_t framework_count;
    size_t interpenetration;      /* the number of 3-D nets */
    const vs_molecule *molecules; /* bonded to no framework; the largest first */
    size_t molecule_count;
    const vs_molecule *bound_solvent; /* these atoms also count in what they are bound to */
    size_t bound_solvent_count;
    const vs_metal_site *open_metal_sites;
    size_t open_metal_site_count;
    const char *dropped, *removed; /* formulas of the disorder and the solvent that are left out */
} vs_chemistry;

typedef struct {
    const char *name, *path; /* path is "" for a structure made in memory */
    double cell[6];          /* a, b, c, alpha, beta, gamma */
    double volume;           /* Å³ */
    double density;          /* g/cm³ */
    size_t atom_count;       /* in the full cell */
    const char *formula;     /* such as "O48 Si24" */
    size_t warning_count;
    const char *const *warnings;
    size_t frame, frame_count; /* which of the file's structures this is, from 1, and of how many */
    const char *const *warning_codes; /* one for each warning; these stay from release to release */
    const vs_chemistry *chemistry;
} vs_structure_info;

/** Reads a structure file, gzipped or not, applies its symmetry, and prepares it as the options
 *  say. "-" is standard input. */
vs_status vs_structure_read(const char *path, const vs_read_options *options, vs_structure **out,
                            vs_error *err);
/** The same for `size` bytes of plain text. `name` stands in for the file's. */
vs_status vs_structure_read_text(const char *name, const char *text, size_t size,
                                 const vs_read_options *options, vs_structure **out, vs_error *err);
/** Makes a structure from a full cell. `positions` holds three fractional numbers for each atom.
 *  For charges, see vs_structure_from_arrays(). */
vs_status vs_structure_new(const char *name, const double cell[6], size_t atom_count,
                           const char *const *elements, const double *positions, vs_structure **out,
                           vs_error *err);

/** A full cell as a program holds it. */
typedef struct {
    size_t size;
    const char *name;
    double vectors[3][3]; /* a, b and c, Cartesian */
    size_t atom_count;
    const char *const *elements;         /* symbols, or atomic numbers as digits */
    const double *positions;             /* three fractional numbers for each atom */
    const double *charges, *occupancies; /* either may be NULL */
    int is_open[3]; /* along each of a, b and c, the source says that it does not repeat */
    int reserved;
} vs_atom_arrays;

/** As vs_structure_read(), with the checks, warnings and preparation that a file gets. */
vs_status vs_structure_from_arrays(const vs_atom_arrays *atoms, const vs_read_options *options,
                                   vs_structure **out, vs_error *err);
void vs_structure_free(vs_structure *structure);
const vs_structure_info *vs_structure_describe(const vs_structure *structure);
/** The index-th atom's element, or NULL past the end. Sets `position` unless that is NULL. */
const char *vs_structure_atom(const vs_structure *structure, size_t index, double position[3]);
/** In e; NAN past the end, or if the structure has no charges. */
double vs_structure_charge(const vs_structure *structure, size_t index);

typedef struct {
    size_t first, second; /* atoms */
    int image[3];         /* the second is moved by this many cells */
    double length;
} vs_bonded_pair;

/** Lists each bond once. Release *out with free(). */
vs_status vs_structure_bonds(const vs_structure *structure, vs_bonded_pair **out, size_t *count,
                             vs_error *err);
/** The cell's a, b and c in Å: a along x, b in the xy plane, and c with a negative z if the cell is
 *  left-handed. */
void vs_structure_vectors(const vs_structure *structure, double vectors[3][3]);
/** The same along the file's own Cartesian axes, which written files keep. */
void vs_structure_input_vectors(const vs_structure *structure, double vectors[3][3]);
/** In g/cm³, with the masses that a file of `name mass` lines gives, by atom type or element. */
vs_status vs_structure_density(const vs_structure *structure, const char *mass_file,
                               double *density, vs_error *err);

/** Non-zero if the name alone marks a structure file. The file is not opened. */
int vs_is_structure_path(const char *path);

/** A file held in memory with an index of its frames: CIF blocks, XYZ frames or PDB models. */
typedef struct vs_reader vs_reader;

/** `options->frame` is not used. */
vs_status vs_reader_open(const char *path, const vs_read_options *options, vs_reader **out,
                         vs_error *err);
void vs_reader_free(vs_reader *reader);
size_t vs_reader_frame_count(const vs_reader *reader); /* 1 or more */
/** `frame` is as in vs_read_options. A bad frame fails alone. The structure outlasts the reader. */
vs_status vs_reader_frame(const vs_reader *reader, size_t frame, vs_structure **out, vs_error *err);

/* ---- Radii ---- */

typedef struct vs_radii vs_radii;

/** `source` is "ccdc", "uff", or the path of a file of `name radius` lines, where a name is an
 *  element or an atom's type. */
vs_status vs_radii_load(const char *source, vs_radii **out, vs_error *err);
/** `others` is the radius of every element that is not listed, or NAN for none. */
vs_status vs_radii_new(size_t count, const char *const *elements, const double *radii,
                       double others, vs_radii **out, vs_error *err);
void vs_radii_free(vs_radii *radii);

/* ---- Probes ---- */

typedef struct vs_probe vs_probe;

typedef struct {
    const char *name, *path; /* path is "" unless it came from a file */
    const char *model;       /* whose parameters a built-in probe has; else NULL */
    size_t atom_count, joint_count;
    double radius;  /* of the smallest sphere around it, in the shape given */
    int is_sphere;  /* a radius or a built-in atom; a file always holds a molecule */
    int has_energy; /* it is rigid, and its sites have Lennard-Jones parameters or RASPA's types */
} vs_probe_info;

/** `source` is a radius such as "1.825", a built-in name, or the path of a JSON or XYZ file or of a
 *  molecule of RASPA's, which serves only with a force field. `radii`, or "ccdc" if it is NULL,
 * serve for atoms that have only an element. */
vs_status vs_probe_load(const char *source, const vs_radii *radii, vs_probe **out, vs_error *err);
/** The same for `size` bytes of a probe's JSON. `name` stands in for the file's. */
vs_status vs_probe_read_text(const char *name, const char *text, size_t size, const vs_radii *radii,
                             vs_probe **out, vs_error *err);
void vs_probe_free(vs_probe *probe);
const vs_probe_info *vs_probe_describe(const vs_probe *probe);
/** The name of the index-th built-in probe, or NULL past the end. */
const char *vs_probe_name_at(size_t index);

/* ---- Force fields ---- */

typedef struct vs_forcefield vs_forcefield;

/** `source` is "auto", "uff", "dreiding", "trappe-zeo", the folder of RASPA2's definition files, or
 *  RASPA3's force_field.json or its folder. "auto" is TraPPE-zeo for pure silica and UFF for MOFs
 *  and COFs, and refuses other zeolites. A built-in gas gives way to the folder's own file for it,
 *  such as CO2.def, unless the probe was loaded as "built-in:co2". */
vs_status vs_forcefield_load(const char *source, vs_forcefield **out, vs_error *err);
/** The same for `size` bytes of RASPA3's force_field.json. `name` stands in for the file's, and
 * must not be a built-in one. */
vs_status vs_forcefield_read_text(const char *name, const char *text, size_t size,
                                  vs_forcefield **out, vs_error *err);
void vs_forcefield_free(vs_forcefield *forcefield);

/** A copy of the structure with the charges that an analysis would give it, or with none for
 *  "none". `charges` and `forcefield` are as in vs_options, and may be NULL. */
vs_status vs_structure_with_charges(const vs_structure *structure, const char *charges,
                                    const vs_forcefield *forcefield, vs_structure **out,
                                    vs_error *err);

/* ---- Devices ---- */

typedef struct vs_device_list vs_device_list;

typedef struct {
    const char *id; /* "host", "opencl:0", "cuda:0" */
    const char *name, *vendor, *driver;
    const char *type;    /* "cpu", "gpu" or "accelerator" */
    const char *same_as; /* the id under which this hardware is already listed, or NULL */
    uint64_t memory;     /* bytes */
    int compute_units;
} vs_device_info;

/** Lists CUDA devices, OpenCL devices and the host. The list is made once and is never freed.
 *  A process forked after this call, or after using a device, can use only the host. */
const vs_device_list *vs_devices(void);
/** The index-th device, or NULL past the end. */
const vs_device_info *vs_device_at(const vs_device_list *list, size_t index);
/** Why the index-th runtime that has no devices has none, or NULL past the end. */
const char *vs_missing_runtime_at(const vs_device_list *list, size_t index);

/* ---- Engines: threads, open devices and compiled kernels, kept between analyses ---- */

/** An engine also keeps the energy grids of the last four structures that it was given, in up to a
 *  quarter of its memory or of a GPU's, and drops them when an analysis needs the room. A later
 *  analysis or route by energy of the same vs_structure object, with the same spacing, cutoff and
 *  device, reuses what it can: a gas's splines at another temperature, and the grids of the charges
 *  and of helium for another gas. No bit of a result changes. A structure that is read again is
 *  another object. A structure may be freed at any time after its analyses. */
typedef struct vs_engine vs_engine;

typedef struct {
    size_t size;
    const char *devices;    /* as --device: "host", "cuda:0,opencl:1", "gpu", "all"; NULL: "auto" */
    const char *cache_dir;  /* for kernels; NULL: the user's cache folder; "": none */
    uint64_t memory;        /* bytes for all analyses in progress together; 0: what is free */
    size_t threads;         /* 0: one for each usable core */
    uint64_t keep_no_grids; /* 1 saves memory where each structure is analysed only once */
} vs_engine_options;
#define VS_ENGINE_OPTIONS_INIT                                                                     \
    { sizeof(vs_engine_options), NULL, NULL, 0, 0, 0 }

vs_status vs_engine_new(const vs_engine_options *options, vs_engine **out, vs_error *err);
/** No analysis may be running on the engine. */
void vs_engine_free(vs_engine *engine);

/* ---- Analysis ---- */

enum {
    VS_MEASURE_DIAMETERS = 1,
    VS_MEASURE_SURFACE = 2,
    VS_MEASURE_VOLUME = 4,
    VS_MEASURE_OCCUPIABLE = 8,
    VS_MEASURE_PSD = 16,
    VS_MEASURE_DEFAULT = VS_MEASURE_DIAMETERS | VS_MEASURE_SURFACE | VS_MEASURE_VOLUME,
    VS_MEASURE_ALL = 31,
    VS_MEASURE_DESCRIPTORS = 32 /* the summary's histograms; it is no part of ALL */
};

/** Pore sizes are in bins of 1 Å from 0, and the last has all wider ones. Energies are in bins of
 *  2 kJ/mol from -62, and the first and the last have all that lie beyond. */
#define VS_DESCRIPTOR_BINS 40

/** Whether the kernel is compiled for the very structure; AUTO does so where that repays. */
typedef enum { VS_JIT_ALWAYS, VS_JIT_NEVER, VS_JIT_AUTO } vs_jit;
typedef enum { VS_KERNEL_CULLED, VS_KERNEL_ALL_ATOMS } vs_kernel;
/** How a sphere's grid is divided into regions: by flood fill, or by fast marching as a check. */
typedef enum { VS_SEGMENT_FLOOD, VS_SEGMENT_FMM } vs_segment;

/** What closes a configuration: overlapping hard spheres, or a high energy. BY_PROBE is the energy
 *  for a probe that `has_energy`, and hard spheres for any other. Use it for blocking spheres,
 * since hard spheres shut a real gas out of pores that it enters. */
typedef enum { VS_COST_HARD, VS_COST_ENERGY, VS_COST_BY_PROBE } vs_cost;

/** What Lennard-Jones potentials do at the cutoff: as the force field says; or, for every pair, end
 *  there as they are, shifted to zero, or with tail corrections for the atoms beyond. */
typedef enum {
    VS_TRUNCATION_AUTO,
    VS_TRUNCATION_PLAIN,
    VS_TRUNCATION_SHIFTED,
    VS_TRUNCATION_TAIL
} vs_truncation;

/** AUTO takes the Feynman-Hibbs terms of the models that have them: the built-in hydrogen and
 *  helium, and what a probe's or a force field's files state. NONE leaves them all out. */
typedef enum { VS_QUANTUM_AUTO, VS_QUANTUM_NONE } vs_quantum;

/** Told the share of the work done, from any thread but one at a time. Non-zero cancels. */
typedef int (*vs_progress_fn)(double share, void *user);

/** What a result holds besides its figures. GRIDS: the energies, and the regions of all but a hard
 *  sphere, at each grid point, for exported grids and reports. */
enum { VS_KEEP_TRACE = 1, VS_KEEP_GRIDS = 2 };

#define VS_DEFAULT_PROBE_RADIUS 1.825

typedef struct {
    size_t size;
    double probe_radius;
    double spacing;        /* of the grid; 0: the default */
    const vs_radii *radii; /* NULL: "ccdc" */
    vs_progress_fn progress;
    void *progress_user;
    uint64_t measures; /* VS_MEASURE_ flags */
    vs_jit jit;
    vs_kernel kernel;
    uint64_t keep; /* VS_KEEP_ flags */
    vs_segment segment;
    vs_cost cost;
    const vs_probe *probe; /* NULL: a sphere of probe_radius; with VS_COST_ENERGY, methane */
    double angle_step;     /* between a molecule's orientations and shapes; 0: from the spacing */

    /* For VS_COST_ENERGY. */
    const vs_forcefield *forcefield; /* NULL: "auto" */
    double temperature;              /* K */
    double cutoff;                   /* 0: that which the force field's file states, or else 12 */
    double barrier; /* a configuration is open if it is less than so many kT above the gas */
    /* The framework's charges: "file", "forcefield", "predict" or "none", or several with commas,
     * of which the first that is to be had is taken. NULL or "auto": the force field's, else the
     * file's if they are plausible, else predicted ones. Where there are none, a probe with charges
     * is refused. */
    const char *charges;
    vs_truncation truncation;
    vs_quantum quantum;
} vs_options;
#define VS_OPTIONS_INIT                                                                            \
    {                                                                                              \
        sizeof(vs_options), VS_DEFAULT_PROBE_RADIUS, 0, NULL, NULL, NULL, VS_MEASURE_DEFAULT,      \
            VS_JIT_ALWAYS, VS_KERNEL_CULLED, 0, VS_SEGMENT_FLOOD, VS_COST_HARD, NULL, 0, NULL,     \
            298, 0, 15, NULL, VS_TRUNCATION_AUTO, VS_QUANTUM_AUTO                                  \
    }

/** An atom that bounds a window. Its position is that of the image beside the window's centre. */
typedef struct {
    size_t index;                /* in the structure, from 0 */
    const char *element, *label; /* the label is "" where the file gives none */
    double position[3];
    double gap; /* Å from its surface to the ellipse */
} vs_window_atom;

/** The narrowest place on the way of a channel's largest free sphere, as an ellipse that
 *  fits across it. Directions are unit vectors along the input's Cartesian axes. */
typedef struct {
    double centre[3];    /* of the ellipse */
    double major, minor; /* its whole axes */
    double major_direction[3], normal[3];
    size_t atom_count;
    const vs_window_atom *atoms; /* in their order round the window */
} vs_limiting_window;

/** A channel or a pocket: a connected part of the space open to the probe's centre. For a molecule
 *  it is a part of its configurations, with a volume averaged over poses and no diameters. */
typedef struct {
    int dimensionality;         /* 0 for a pocket */
    double centre[3];           /* of the largest sphere inside */
    double volume, surface;     /* Å³ and Å² per cell */
    double included;            /* diameter of the largest sphere inside */
    double free;                /* channels: of the largest sphere that travels through */
    double included_along_free; /* channels: of the largest sphere on that way */
    double escape_diameter;     /* pockets: of the largest sphere that can get into a channel */
    double unblocked; /* pockets: the share of a molecule's configurations that no sphere blocks */

    /* For VS_COST_ENERGY, in the units of vs_energetics. `centre` is where the energy is lowest,
     * and `unblocked` is a share of `henry`. */
    double lowest, henry;
    double escape_energy; /* pockets: the top of the lowest way out; INFINITY past the ceiling */

    const vs_limiting_window
        *window; /* a hard sphere's channels up to 200 Å wide, with VS_MEASURE_DIAMETERS */
} vs_region;

typedef struct {
    double centre[3], radius;
    size_t pocket;
} vs_sphere;

/** A device's part in the grid. Times are seconds, summed over its slabs. */
typedef struct {
    const char *id, *name;
    int specialised;
    size_t slabs;
    double kernel_time, transfer_time;
} vs_device_use;

/** An amount per cell, in channels and in pockets. */
typedef struct {
    double accessible, inaccessible;
} vs_split;

/** Seconds. `analysis` is wall time, less `read`, `device_start` and `compile`. `grid`,
 *  `transfer` and `flood_fill` are summed over slabs, which overlap each other and `network`.
 *  An energy's `basins` and `flood_fill` overlap too, as do its `measures` and `blocking`. */
typedef struct {
    double read, device_start, compile, grid, transfer, flood_fill, network, refinement, blocking,
        measures, analysis;
    double ewald, splines, basins, barriers; /* the stages of an energy */
    double random_walks;                     /* of a hard molecule */
    double simulation;                       /* Monte Carlo or dynamics */
} vs_timings;

/** Energies are in kJ/mol above the gas, and Henry coefficients in mol/kg/Pa. */
typedef struct {
    double temperature;
    double threshold;                /* below which a configuration is open */
    double ceiling;                  /* above which no energy is followed */
    double lowest;                   /* INFINITY if all are past the ceiling, as for the next two */
    double percolation;              /* at which a way through the crystal first opens */
    double activation;               /* from the deepest well that is in a channel by about then */
    double henry, henry_unblocked;   /* of the channels, and of the whole cell */
    double heat, heat_unblocked;     /* of adsorption at infinite dilution; NAN where henry is 0 */
    double void_fraction;            /* by helium at 298 K; with VS_MEASURE_VOLUME; may be NAN */
    double void_fraction_accessible; /* the part of it in helium's own channels */

    /* The model. */
    const char *forcefield;  /* a built-in one's name, or a path */
    const char *probe_model; /* whose parameters the probe has: a model's name, or a path */
    const char *charges;     /* the framework's: "structure", "forcefield", "predicted" or "none" */
    const char *quantum;     /* the terms that the probe got: "feynman-hibbs" or "none" */
} vs_energetics;

typedef struct {
    double probe_radius, spacing;
    uint64_t measures; /* only these hold values, but a sphere's diameters always do */
    int shape[3];
    uint64_t points, open_points;
    size_t channel_count, pocket_count, sphere_count, device_count;
    double included, free, included_along_free, free_along[3]; /* diameters */
    vs_split surface, volume, occupiable;
    size_t psd_count;
    const double *psd_diameter, *psd_cumulative; /* share in pores at least that wide */
    size_t warning_count;                        /* the structure's come first */
    const char *const *warnings;
    vs_timings timings;

    /* For a molecule, `probe_radius` encloses it, `points` and `open_points` count configurations,
     * and the only measure is the volume. */
    const vs_probe_info *molecule; /* NULL for a sphere */
    size_t orientations, shapes;
    double unblocked; /* the share of trapped configurations that no sphere blocks */

    double included_along[3]; /* diameter of the largest sphere on the way of each `free_along` */

    /* NULL unless the cost is the energy. Then every probe counts as a molecule. */
    const vs_energetics *energy;

    const char *const *warning_codes; /* one for each of the warnings */

    /* The pore size distribution over the volume that the probe's body can occupy in the channels:
     * dV/dD in cm³/g/Å, from each of `psd_diameter` to the next, and the diameters of its peaks. */
    const double *psd_dv_dd, *psd_peaks;
    size_t psd_peak_count;

    /* With VS_MEASURE_DESCRIPTORS, else NULL. A hard sphere has the first: the cm³/g of `psd_dv_dd`
     * in each bin. An energy has the second: the share of all places and orientations. */
    const double *pore_size_histogram, *energy_histogram;
} vs_summary;

typedef struct vs_result vs_result;

/** Finds channels, pockets, blocking spheres and measures. The result needs none of the
 *  arguments afterwards. */
vs_status vs_analyze(vs_engine *engine, const vs_structure *structure, const vs_options *options,
                     vs_result **out, vs_error *err);
void vs_result_free(vs_result *result);

const vs_summary *vs_result_summary(const vs_result *result);
const vs_structure_info *vs_result_structure(const vs_result *result);
/** These four return NULL past the end. Regions come in the order of their `included`, widest
 * first, or for a molecule in that of their volume. */
const vs_region *vs_result_channel(const vs_result *result, size_t index);
const vs_region *vs_result_pocket(const vs_result *result, size_t index);
const vs_sphere *vs_result_sphere(const vs_result *result, size_t index);
const vs_device_use *vs_result_device(const vs_result *result, size_t index);

/* ---- Output ---- */

/** JSON documents, on one line if `indent` is 0. Release *out with free(). */
vs_status vs_result_json(const vs_result *result, int indent, char **out, vs_error *err);
vs_status vs_structure_json(const vs_structure *structure, int indent, char **out, vs_error *err);
vs_status vs_probes_json(int indent, char **out, vs_error *err); /* the built-in ones */
vs_status vs_devices_json(const vs_device_list *list, int indent, char **out, vs_error *err);

/** Writes the blocking spheres for RASPA2 and gRASPA or, if `path` ends in .json, for RASPA3.
 *  The file appears whole or not at all, and never replaces an input. */
vs_status vs_result_write_block(const vs_result *result, const char *path, vs_error *err);
/** Writes, in the same way, a timeline in Chrome's trace format. It needs VS_KEEP_TRACE. */
vs_status vs_result_write_trace(const vs_result *result, const char *path, vs_error *err);
/** Saves the full cell without symmetry, under the same guarantees. `format` is cif, cssr, v1 or
 *  xyz; NULL: by the file's name. */
vs_status vs_structure_write(const vs_structure *structure, const char *path, const char *format,
                             vs_error *err);
/** Saves bytes as a file that appears whole or not at all. vs_check_output() guards an input. */
vs_status vs_write_output(const char *path, const void *bytes, size_t size, vs_error *err);
/** Fails now if writing `path` is bound to fail later, or would replace `input` (may be NULL). */
vs_status vs_check_output(const char *path, const char *input, vs_error *err);

typedef enum {
    VS_OUTPUT_BLOCK,
    VS_OUTPUT_TRACE,
    VS_OUTPUT_STRUCTURE,
    VS_OUTPUT_ROUTE,
    VS_OUTPUT_CSV,
    VS_OUTPUT_BENCH,
    VS_OUTPUT_ISOTHERM_CSV,
    VS_OUTPUT_AIF,
    VS_OUTPUT_DIFFUSION_CSV,
    VS_OUTPUT_STUDY_TABLE,
    VS_OUTPUT_OTHER /* replaces any file but one of these kinds, or results */
} vs_output_kind;

/** Fails if writing this kind of output to `path` would destroy a file of another kind, such as a
 *  structure or a batch's results. The library's own writers check this themselves. */
vs_status vs_check_output_kind(const char *path, vs_output_kind kind, vs_error *err);

/* ---- Grids ---- */

/** CLEARANCE: Å to the nearest atom's surface, negative inside an atom, whatever the probe.
 *  ENERGY: kJ/mol, from an analysis with VS_COST_ENERGY; for a molecule, that of its best pose.
 *  REGIONS: 0 where the probe's centre cannot be, n in the n-th channel and -n in the n-th pocket,
 *  counted from 1 in the result's order. A point that a molecule reaches in poses of several
 *  regions goes to a channel before a pocket.
 *  DENSITY: the guests' centres per Å³, from vs_isotherm_analysis().
 *  FREE_ENERGY: as ENERGY, but -RT ln of the Boltzmann factor's mean over the orientations. */
typedef enum {
    VS_GRID_CLEARANCE,
    VS_GRID_ENERGY,
    VS_GRID_REGIONS,
    VS_GRID_DENSITY,
    VS_GRID_FREE_ENERGY
} vs_grid_kind;

#define VS_DEFAULT_GRID_SPACING 0.2 /* wider if that would make over 64 million points */
#define VS_MAX_GRID_VALUES 2000000000

/** An axis gets n = ceil(length / spacing) points, at i / n. A hard sphere's grids and any
 *  clearance are exact at every spacing. Other energies and regions need VS_KEEP_GRIDS, and have
 *  the analysis's own spacing, which is then the default for the clearance too.
 *  The formats zeopp and zeopp-bohr are the cubes of Zeo++'s -gridG and -gridGBohr: they repeat the
 *  first point at the end of each axis, and their default spacing is 0.15. */
typedef struct {
    size_t size;
    vs_grid_kind kind;
    int reserved;
    double spacing;     /* 0: the default */
    const char *format; /* of a file: cube, ccp4, vtk, zeopp or zeopp-bohr; NULL: by its name */
    vs_progress_fn progress;
    void *progress_user;
} vs_grid_options;
#define VS_GRID_OPTIONS_INIT                                                                       \
    { sizeof(vs_grid_options), VS_GRID_CLEARANCE, 0, 0, NULL, NULL, NULL }

/** The points along a, b and c. */
vs_status vs_result_grid_shape(const vs_result *result, const vs_grid_options *options,
                               int shape[3], vs_error *err);
/** Puts point (i, j, k) at values[(i * shape[1] + j) * shape[2] + k]. `count` must be the number
 *  of points. Any engine will do: it lends its threads and its memory budget. */
vs_status vs_result_fill_grid(vs_engine *engine, const vs_result *result,
                              const vs_grid_options *options, float *values, size_t count,
                              vs_error *err);
/** Writes the grid a few rows at a time, with the guarantees of vs_result_write_block(). */
vs_status vs_result_write_grid(vs_engine *engine, const vs_result *result,
                               const vs_grid_options *options, const char *path, vs_error *err);
/** Before the analysis: vs_check_output(), and also fails on the format or the number of points. */
vs_status vs_check_grid_output(const char *path, const vs_structure *structure,
                               const vs_grid_options *options, vs_error *err);

/* ---- Rays and Voronoi nodes, from the analysis of a hard sphere ---- */

#define VS_MAX_RAY_SAMPLES 100000000
#define VS_MAX_RAY_LENGTH 10000.0 /* of all bins together */

typedef struct {
    size_t size;
    uint64_t samples; /* random points in the whole cell */
    double bin_width;
    vs_progress_fn progress;
    void *progress_user;
} vs_ray_options;
#define VS_RAY_OPTIONS_INIT                                                                        \
    { sizeof(vs_ray_options), 50000, 0.1, NULL, NULL }

/** Through each sample that the probe's centre can reach in a channel, draws a line in a random
 *  direction, from the surface of one atom to that of another, and counts it by its length. The
 *  bins start at 0, and the last has all longer rays too. The counts are the same on every run and
 *  with any engine. */
vs_status vs_result_ray_histogram(vs_engine *engine, const vs_result *result,
                                  const vs_ray_options *options, uint64_t *counts, size_t bin_count,
                                  vs_error *err);

/** A node of the Voronoi network at which the distance to the atoms has a local maximum. */
typedef struct {
    double position[3];
    double radius;  /* of the empty sphere there */
    int accessible; /* the probe's centre can reach it in a channel */
    int reserved;
} vs_voronoi_node;

/** Lists the nodes outside the atoms, widest first. The list is the same for any probe, but for
 *  `accessible`. Any engine will do. Release *out with free(). */
vs_status vs_result_voronoi_nodes(vs_engine *engine, const vs_result *result, vs_voronoi_node **out,
                                  size_t *count, vs_error *err);

/* ---- Reports: pages of HTML that need no other file and no network ---- */

/** Writes a 3-D view, slices, plots and figures, with the guarantees of vs_result_write_block().
 *  All but a hard sphere need VS_KEEP_GRIDS, and the pore sizes need VS_MEASURE_PSD. Any engine
 *  will do. */
vs_status vs_result_write_report(vs_engine *engine, const vs_result *result, const char *path,
                                 vs_error *err);
/** vs_check_output(), and also fails unless the name ends in .html or .htm. */
vs_status vs_check_report_output(const char *path, const char *input, vs_error *err);

/* ---- Routes ---- */

typedef struct vs_route vs_route;

/** ALONG: from any place to a periodic image of it, by a lattice step whose part along that axis is
 *  positive. BETWEEN: from `from` to whichever image of `to` has the shortest route. */
typedef enum { VS_ALONG_A, VS_ALONG_B, VS_ALONG_C, VS_BETWEEN } vs_route_kind;

typedef struct {
    size_t size;
    vs_route_kind kind;
    double from[3], to[3];
} vs_route_options;
#define VS_ROUTE_OPTIONS_INIT                                                                      \
    {                                                                                              \
        sizeof(vs_route_options), VS_ALONG_A, {0, 0, 0}, { 0, 0, 0 }                               \
    }

typedef enum { VS_ROUTE_FOUND, VS_START_CLOSED, VS_END_CLOSED, VS_WAY_CLOSED } vs_route_outcome;

typedef struct {
    vs_route_outcome outcome;
    const char *reason; /* why there is no route, as a sentence; NULL if there is one */
    double widest;      /* diameter of the largest sphere that has a route */
    double time;        /* seconds, beyond the analysis */

    /* The rest is 0 without a route. Positions run on past the cell's faces. */
    double length, distance; /* that the probe's centre travels, and straight from end to end */
    double tortuosity;       /* their ratio */
    double start[3], end[3];
    int step[3]; /* the end is the start, or `to`, moved by this many cells */
    /* The passage's narrowest cross-section: its largest sphere, and how far along the route. */
    double narrowest_diameter, narrowest_centre[3], narrowest_after;
    size_t frame_count, atom_count; /* of the probe; 1 for a sphere */

    /* With VS_COST_ENERGY the route is the one with the lowest top, and has no widths. In
     * kJ/mol: */
    const double *energies; /* of each frame; else NULL */
    double lowest, highest;
    const double *distances; /* Å along the route, of each frame */
    double highest_after;
} vs_route_summary;

/** Having no route is an outcome, not a failure. Of `options`, `measures` is not used. */
vs_status vs_find_route(vs_engine *engine, const vs_structure *structure, const vs_options *options,
                        const vs_route_options *where, vs_route **out, vs_error *err);
void vs_route_free(vs_route *route);

const vs_route_summary *vs_route_describe(const vs_route *route);
/** The settings, devices and warnings; for a sphere, its regions and diameters too. */
const vs_result *vs_route_analysis(const vs_route *route);
/** Three numbers for each of the probe's atoms, or NULL past the last frame. */
const double *vs_route_frame(const vs_route *route, size_t index);

/** Release *out with free(). */
vs_status vs_route_json(const vs_route *route, int indent, char **out, vs_error *err);
/** Writes the frames as extended XYZ, as vs_result_write_block() writes. If `framework` is not
 *  NULL, each frame has its atoms after the probe's, and the probe is wrapped into the cell. */
vs_status vs_route_write_xyz(const vs_route *route, const vs_structure *framework, const char *path,
                             vs_error *err);
/** The same in the format that the name ends in: .xyz, .extxyz or .pdb. Others are refused. */
vs_status vs_route_write(const vs_route *route, const vs_structure *framework, const char *path,
                         vs_error *err);
/** vs_check_output(), and also fails on a name that vs_route_write() would refuse. */
vs_status vs_check_route_output(const char *path, const char *input, vs_error *err);

/* ---- Simulations ---- */

#define VS_MAX_GASES 8
#define VS_MAX_PRESSURES 200
#define VS_MAX_TEMPERATURES 16

/** Whether guests are kept out of the pockets that an analysis by energy finds. */
typedef enum { VS_POCKETS_BLOCKED, VS_POCKETS_OPEN } vs_pockets;

/** Molecular dynamics, or dynamically corrected transition-state theory. AUTO takes the quicker. MD
 *  tries far longer before it too gives way to TST. */
typedef enum { VS_METHOD_AUTO, VS_METHOD_MD, VS_METHOD_TST } vs_diffusion_method;

/** These go with a vs_options, whose cost then counts as VS_COST_ENERGY. */
typedef struct {
    size_t size;
    const vs_probe *const *gases; /* of a mixture, in place of the options' probe */
    const double *fractions;      /* by moles, adding up to 1 or to 100; diffusion needs none */
    size_t gas_count;
    const double *pressures; /* Pa, of all gases together */
    size_t pressure_count;
    vs_pockets pockets;
    vs_diffusion_method method;
    double precision; /* the relative standard error at which to stop; 0: the default */
    uint64_t seed;
    /* Where a working capacity ends. 0: the lowest pressure, and the options' temperature. */
    double release_pressure, release_temperature;
    const double *temperatures; /* for diffusion, in place of the options' one */
    size_t temperature_count;
    double thermostat_time; /* ps between new velocities, in the mean; 0: the default */
} vs_simulation_options;
#define VS_SIMULATION_OPTIONS_INIT                                                                 \
    {                                                                                              \
        sizeof(vs_simulation_options), NULL, NULL, 0, NULL, 0, VS_POCKETS_BLOCKED, VS_METHOD_AUTO, \
            0, 0, 0, 0, NULL, 0, 0                                                                 \
    }

typedef struct vs_isotherm vs_isotherm;

#define VS_ISOTHERM_PRECISION 0.01

/** One gas at one point. Loadings are absolute and in mol/kg unless said otherwise. Each error is
 *  one standard error; that of `loading` is also that of `excess`. What is not known is NaN. */
typedef struct {
    const char *probe;
    double fraction, fugacity; /* in the gas; Pa */
    double loading, error, excess;
    double per_cell, per_cell_error;
    double volumetric, volumetric_error;   /* cm³(STP) in a cm³ of the crystal */
    double heat, heat_error;               /* isosteric, in kJ/mol */
    double selectivity, selectivity_error; /* over all other gases of a mixture together */
    double from_empty, from_full;          /* the loadings that the two starts came to */
} vs_uptake;

/** The figures of a point that has not converged are no equilibrium values. */
typedef struct {
    double pressure, temperature;
    int converged, starts_agree;
    int is_condensed; /* the fluid outside is a liquid */
    uint64_t steps;
    const vs_uptake *gases; /* in the order asked */
} vs_isotherm_point;

/** The difference between two loadings, in mol/kg and in cm³(STP)/cm³. */
typedef struct {
    double capacity, error, volumetric, volumetric_error;
} vs_working_capacity;

typedef struct {
    double area, error; /* m²/g */
    double constant, monolayer, saturation_pressure;
    double lowest_pressure, highest_pressure; /* of the fit */
} vs_bet_area;

typedef struct {
    size_t gas_count, point_count;
    const vs_isotherm_point *points; /* in the order asked */
    int unit_cells[3];               /* in the box, along the lattice's shortest vectors */
    double precision;
    /* From the highest pressure to the release, for each gas. All three are NULL with one point. */
    const vs_isotherm_point *adsorption, *release;
    const vs_working_capacity *capacities;
    const vs_bet_area *bet; /* of nitrogen or argon from 65 to 100 K, if a range of points fits */
} vs_isotherm_summary;

/** Grand-canonical Monte Carlo. Without pressures, they run from the Henry regime upward. With
 *  VS_KEEP_GRIDS, each gas's analysis has VS_GRID_DENSITY at the highest pressure. */
vs_status vs_simulate_isotherm(vs_engine *engine, const vs_structure *structure,
                               const vs_options *options, const vs_simulation_options *simulation,
                               vs_isotherm **out, vs_error *err);
void vs_isotherm_free(vs_isotherm *isotherm);
const vs_isotherm_summary *vs_isotherm_describe(const vs_isotherm *isotherm);
/** The analysis of the index-th gas, or NULL past the end. The first has the warnings, devices and
 *  timings of the whole simulation. */
const vs_result *vs_isotherm_analysis(const vs_isotherm *isotherm, size_t index);
/** Release *out with free(). */
vs_status vs_isotherm_json(const vs_isotherm *isotherm, int indent, char **out, vs_error *err);
/** These three have the guarantees of vs_result_write_block(). The Adsorption Information Format
 *  holds one gas, and a report needs VS_KEEP_GRIDS. */
vs_status vs_isotherm_write_csv(const vs_isotherm *isotherm, const char *path, vs_error *err);
vs_status vs_isotherm_write_aif(const vs_isotherm *isotherm, const char *path, vs_error *err);
vs_status vs_isotherm_write_report(vs_engine *engine, const vs_isotherm *isotherm, const char *path,
                                   vs_error *err);

typedef struct vs_diffusion vs_diffusion;

#define VS_DIFFUSION_PRECISION 0.1
#define VS_THERMOSTAT_TIME 10.0

typedef struct {
    double value, error; /* m²/s */
    double axis[3];      /* a unit vector */
    const char *method;  /* "none" where no channel runs */
} vs_principal_diffusivity;

/** One gas at one temperature, at infinite dilution, in the channels. Coefficients are in m²/s and
 *  along the axes of vs_structure_input_vectors(). Each error is one standard error. */
typedef struct {
    const char *probe;
    const char *method; /* "md" or "tst"; "none" without a channel, where all figures are 0 */
    double temperature;
    double coefficient, error; /* a third of the tensor's trace */
    double tensor[3][3], tensor_error[3][3];
    vs_principal_diffusivity principal[3];   /* the fastest first */
    double henry;                            /* mol/kg/Pa */
    double permeability, permeability_error; /* Barrer */
    /* The first gas's coefficient, and its permeability, over this gas's; NaN for the first gas. */
    double diffusion_selectivity, diffusion_selectivity_error;
    double membrane_selectivity, membrane_selectivity_error;
    int converged;
    double time_step; /* ps */
    uint64_t steps;
} vs_diffusivity;

/** Arrhenius's line through a gas's coefficients. NaN unless all are above 0. */
typedef struct {
    double energy, error; /* kJ/mol */
    double prefactor;     /* m²/s */
    int converged;
} vs_activation;

typedef struct {
    size_t gas_count, temperature_count;
    const vs_diffusivity *runs;       /* gas by gas, and within each in the order of temperatures */
    const vs_activation *activations; /* of each gas; NULL with one temperature */
    double precision, thermostat_time;
} vs_diffusion_summary;

/** Self-diffusion of each gas by itself. Where a way through the crystal opens near or above the
 *  options' barrier, that is raised, so that coefficients reach down to 1e-20 m²/s. */
vs_status vs_simulate_diffusion(vs_engine *engine, const vs_structure *structure,
                                const vs_options *options, const vs_simulation_options *simulation,
                                vs_diffusion **out, vs_error *err);
void vs_diffusion_free(vs_diffusion *diffusion);
const vs_diffusion_summary *vs_diffusion_describe(const vs_diffusion *diffusion);
/** The analysis of the index-th run, or NULL past the end. The first has the warnings and timings
 * of all. */
const vs_result *vs_diffusion_analysis(const vs_diffusion *diffusion, size_t index);
/** With VS_KEEP_GRIDS, the first run has its sites, hops and free energies too. Release *out with
 *  free(). */
vs_status vs_diffusion_json(const vs_diffusion *diffusion, int indent, char **out, vs_error *err);
/** These two have the guarantees of vs_result_write_block(). A report needs VS_KEEP_GRIDS. */
vs_status vs_diffusion_write_csv(const vs_diffusion *diffusion, const char *path, vs_error *err);
vs_status vs_diffusion_write_report(vs_engine *engine, const vs_diffusion *diffusion,
                                    const char *path, vs_error *err);

typedef enum { VS_RASPA2, VS_RASPA3, VS_GRASPA } vs_target;
typedef struct vs_export vs_export;

typedef struct {
    const char *command; /* that runs the job in each of the folders */
    const char *const *folders;
    size_t folder_count;
    int unit_cells[3];
    size_t warning_count;
    const char *const *warnings, *const *warning_codes;
} vs_export_summary;

/** Writes a folder in which the program runs as it is, with the same model. The job is Widom
 *  insertion if there is no pressure. Several pressures get a folder each, within `folder`, which
 *  must be new or empty. */
vs_status vs_export_simulation(vs_engine *engine, const vs_structure *structure,
                               const vs_options *options, const vs_simulation_options *simulation,
                               vs_target program, const char *folder, vs_export **out,
                               vs_error *err);
void vs_export_free(vs_export *exported);
const vs_export_summary *vs_export_describe(const vs_export *exported);
/** The analysis of the index-th gas, or NULL past the end. */
const vs_result *vs_export_analysis(const vs_export *exported, size_t index);
/** Release *out with free(). */
vs_status vs_export_json(const vs_export *exported, int indent, char **out, vs_error *err);

/* ---- Batches ---- */

/** A batch hands out the jobs that its results file lacks, and records their rows. A worker does
 *  jobs, with all its threads and devices. They may be in different processes of one build. */
typedef struct vs_batch vs_batch;
typedef struct vs_worker vs_worker;

#define VS_MAX_BATCH_PROBES 64 /* times the temperatures */
/** The seconds that one row may take by default. */
#define VS_ANALYSIS_TIMEOUT 600.0
#define VS_SIMULATION_TIMEOUT 3600.0

/** Counts rows: one for each frame, probe and temperature. */
typedef struct {
    uint64_t total;        /* grows as files turn out to hold several frames */
    uint64_t done;         /* in the results file, failures included */
    uint64_t done_earlier; /* of those, by earlier runs */
    uint64_t failed;
    uint64_t warned;  /* of this run's rows, those with warnings */
    uint64_t skipped; /* of `done`, those that failed the condition */
} vs_batch_summary;

typedef struct {
    const char *text;
    uint64_t count;
} vs_batch_count;

typedef enum { VS_TASK_ANALYZE, VS_TASK_ISOTHERM, VS_TASK_DIFFUSION } vs_task;

/** What these point to must outlast the batch and the worker. */
typedef struct {
    size_t size;
    const char *const *paths; /* files, and folders to search */
    size_t path_count;
    const char *const *lists; /* files with a path on each line; "-" is standard input */
    size_t list_count;
    const char *out;             /* JSON Lines, resumed if it exists; "-" is standard output */
    const char *csv;             /* may be NULL, as may all that follow */
    const char *block_dir;       /* is made if need be */
    const char *block_extension; /* ".json" for RASPA3; NULL: ".block" */

    const vs_read_options *reading; /* a frame of 0 means all */
    const vs_options *analysis;     /* its progress callback is not used */
    const vs_probe *const *probes;  /* in place of that of `analysis` */
    size_t probe_count;
    const vs_engine_options *engine;

    size_t shard, shard_count; /* only this part of the jobs, from 0; a count of 0: all */
    size_t worker_count;       /* with several, the frames of a large file go to all */
    /* Workers on one machine divide its GPUs and, unless `engine` says otherwise, its memory.
     * Those that may run on the same cores divide them too. A count of 0 is as 1. */
    size_t node_rank, workers_on_node, workers_on_cores;

    /* The first two are called from any thread but one at a time, and `cancelled` from many. */
    void (*progress)(const vs_batch_summary *summary, void *user);
    void (*warn)(const char *message, void *user);
    int (*cancelled)(void *user);
    void *user;

    vs_task task;
    int reserved;
    /* An analysis takes only its temperatures, each of which makes a row, as for an isotherm. */
    const vs_simulation_options *simulation;

    /* Rows by energy have the pore geometry too, for a sphere of this radius, unless the batch has
     * one sphere as its probe. A structure goes further only if its geometry meets the condition,
     * such as "free > 3.3". */
    double geometry_probe;
    const char *where;
    double timeout; /* seconds for one row; 0: the default; INFINITY: no limit */
    /* vs_batch_finish() writes these two from the results file: CSV with a line for each structure,
     * and a page of HTML. */
    const char *table, *report;
    /* Columns of the table, with commas, by whose product its lines fall. One that has a minus sign
     * in front divides. */
    const char *rank;
    /* Told of a row that is taking long, and again whenever that time has doubled; as `warn`. */
    void (*still_working)(const char *what, double seconds, void *user);
} vs_batch_options;
#define VS_BATCH_OPTIONS_INIT                                                                      \
    {                                                                                              \
        sizeof(vs_batch_options), NULL, 0, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0,   \
            NULL, 0, 0, 0, 0, 0, 0, NULL, NULL, NULL, NULL, VS_TASK_ANALYZE, 0, NULL,              \
            VS_DEFAULT_PROBE_RADIUS, NULL, 0, NULL, NULL, NULL, NULL                               \
    }

/** Finds the inputs, locks the results file, mends it and drops rows that are out of date. */
vs_status vs_batch_new(const vs_batch_options *options, vs_batch **out, vs_error *err);
/** Succeeds once every row is safely stored, even if some are error rows. Otherwise it says why
 *  not, and a new batch with the same options goes on from there. */
vs_status vs_batch_finish(vs_batch *batch, vs_error *err);
void vs_batch_free(vs_batch *batch);

/** These four are for when no worker is running. The last three return NULL past the end. */
const vs_batch_summary *vs_batch_describe(const vs_batch *batch);
/** Failures by cause, the commonest first, each with the message of one. */
const vs_batch_count *vs_batch_failure(const vs_batch *batch, size_t index);
/** This run's rows by the id of the device that computed the grid. */
const vs_batch_count *vs_batch_device(const vs_batch *batch, size_t index);
/** The warnings of this run's rows by their code, the commonest first. */
const vs_batch_count *vs_batch_warning(const vs_batch *batch, size_t index);

/** Carries a worker's message to vs_batch_receive() and, unless `reply` is NULL, brings back the
 *  reply. Called from many threads at once; a thread's messages must keep their order. */
typedef void (*vs_batch_link)(void *user, const void *message, size_t size, void *reply);
#define VS_BATCH_REPLY_SIZE 8192

/** The link to a vs_batch, `coordinator`, in this process. vs_batch_finish() reports what goes
 * wrong. */
void vs_batch_receive(void *coordinator, const void *message, size_t size, void *reply);
/** Non-zero while there are jobs to hand out, such as those that a failed worker gave back. */
int vs_batch_has_jobs(vs_batch *batch);

/** Takes the same options as the batch that it is to work for. */
vs_status vs_worker_new(const vs_batch_options *options, vs_worker **out, vs_error *err);
/** Works until the batch has no job for it. After a failure it has given its jobs back, has told
 *  the batch why, and takes no more. */
vs_status vs_worker_run(vs_worker *worker, vs_batch_link link, void *user, vs_error *err);
void vs_worker_free(vs_worker *worker);

/* ---- Benchmarks ---- */

typedef struct vs_bench vs_bench;

enum {
    VS_BENCH_CULLED = 1, /* at least one of these two kernels, the energy's or a job, */
    VS_BENCH_ALL_ATOMS = 2,
    VS_BENCH_GENERIC = 4, /* and of these two variants */
    VS_BENCH_SPECIALISED = 8,
    VS_BENCH_SWEEP = 16,  /* repeats the last culled run with 1, 2, 4... threads */
    VS_BENCH_TUNE = 32,   /* first finds each device's best sizes, and stores them in the cache */
    VS_BENCH_ENERGY = 64, /* the kernel of methane's energy with UFF */
    /* Jobs: whole analyses at default settings, run as a batch runs them. */
    VS_BENCH_JOB_SPHERE = 128,
    VS_BENCH_JOB_MEASURES = 256,
    VS_BENCH_JOB_HARD_CO2 = 512,
    VS_BENCH_JOB_METHANE = 1024,
    VS_BENCH_JOB_CO2 = 2048,
    VS_BENCH_JOBS = 3968, /* all five */
    VS_BENCH_DEFAULT = 95 | VS_BENCH_JOBS
};

typedef struct {
    size_t size;
    double probe_radius, spacing;
    const vs_radii *radii; /* NULL: "ccdc" */
    vs_progress_fn progress;
    void *progress_user;
    uint64_t parts; /* VS_BENCH_ flags */
    size_t repeats;
    double limit; /* a grid expected to take more seconds than this is timed on a part, and a job
                   * that takes five times as long is left out */
} vs_bench_options;
#define VS_BENCH_OPTIONS_INIT                                                                      \
    {                                                                                              \
        sizeof(vs_bench_options), VS_DEFAULT_PROBE_RADIUS, 0.1, NULL, NULL, NULL,                  \
            VS_BENCH_DEFAULT, 5, 0.5                                                               \
    }

/** Runs the structures, or EDI, HEU, TSC and LTN if `count` is 0, on each device of `machine` in
 *  turn; by default on every one listed. A device that fails is a fault, not an error. */
vs_status vs_bench_run(const vs_engine_options *machine, const vs_structure *const *structures,
                       size_t count, const vs_bench_options *options, vs_bench **out,
                       vs_error *err);
/** Reads what vs_bench_json() of this or any earlier release made. */
vs_status vs_bench_read(const char *path, vs_bench **out, vs_error *err);
void vs_bench_free(vs_bench *bench);

/** The index-th failure of a device or departure from the reference, or NULL past the end. */
const char *vs_bench_fault(const vs_bench *bench, size_t index);

/** Release *out with free(). The table is for people, and sets several benchmarks side by side. */
vs_status vs_bench_json(const vs_bench *bench, int indent, char **out, vs_error *err);
vs_status vs_bench_csv(const vs_bench *const *benches, size_t count, char **out, vs_error *err);
vs_status vs_bench_table(const vs_bench *const *benches, size_t count, char **out, vs_error *err);
/** Draws them in a page of HTML. The file appears whole or not at all. */
vs_status vs_bench_write_report(const vs_bench *const *benches, size_t count, const char *path,
                                vs_error *err);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif
#endif

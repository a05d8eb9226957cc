"""The part of voidscope.h that the package uses, under the header's names.

A tuple of names is an enum, in the order of its values. A test holds all this to the header.
"""

from ctypes import (
    CDLL,
    CFUNCTYPE,
    POINTER,
    Structure,
    c_char,
    c_char_p,
    c_double,
    c_int,
    c_size_t,
    c_uint64,
    c_void_p,
)
from pathlib import Path
from types import SimpleNamespace

MEASURES = {
    "diameters": 1,
    "surface": 2,
    "volume": 4,
    "occupiable": 8,
    "psd": 16,
    "all": 31,
    "descriptors": 32,
}
STATUSES = ("ok", "argument", "input", "output", "memory", "device", "cancelled", "internal")
JITS = ("always", "never", "auto")
KERNELS = ("culled", "all-atoms")
SEGMENTS = ("flood", "fmm")
COSTS = ("hard", "energy", "by-probe")
TRUNCATIONS = ("auto", "plain", "shifted", "tail")
QUANTUM_TERMS = ("auto", "none")
DISORDERS = ("major", "all")
SOLVENTS = ("keep", "free", "all")
POCKETS = ("blocked", "open")
METHODS = ("auto", "md", "tst")
TARGETS = ("raspa2", "raspa3", "graspa")
KEEP_GRIDS = 2
DEFAULT_PROBE_RADIUS = 1.825
AXES = ("a", "b", "c")
BETWEEN = 3
GRID_KINDS = ("clearance", "energy", "regions", "density", "free_energy")
TASKS = ("analyze", "isotherm", "diffusion")

vs_progress_fn = CFUNCTYPE(c_int, c_double, c_void_p)


class vs_error(Structure):
    _fields_ = (("status", c_int), ("message", c_char * 1020))


class vs_probe_info(Structure):
    _fields_ = (
        ("name", c_char_p),
        ("path", c_char_p),
        ("model", c_char_p),
        ("atom_count", c_size_t),
        ("joint_count", c_size_t),
        ("radius", c_double),
        ("is_sphere", c_int),
        ("has_energy", c_int),
    )


class Sized(Structure):
    """An options struct, which begins with its own size."""

    def __init__(self, **fields: object) -> None:
        super().__init__(size=len(bytes(self)), **fields)


class vs_read_options(Sized):
    _fields_ = (
        ("size", c_size_t),
        ("format", c_char_p),
        ("frame", c_size_t),
        ("min_occupancy", c_double),
        ("cell", c_double * 6),
        ("elements", c_char_p),
        ("disorder", c_int),
        ("solvent", c_int),
    )


class vs_atom_arrays(Sized):
    _fields_ = (
        ("size", c_size_t),
        ("name", c_char_p),
        ("vectors", c_double * 3 * 3),
        ("atom_count", c_size_t),
        ("elements", POINTER(c_char_p)),
        ("positions", POINTER(c_double)),
        ("charges", POINTER(c_double)),
        ("occupancies", POINTER(c_double)),
        ("is_open", c_int * 3),
        ("reserved", c_int),
    )


class vs_engine_options(Sized):
    _fields_ = (
        ("size", c_size_t),
        ("devices", c_char_p),
        ("cache_dir", c_char_p),
        ("memory", c_uint64),
        ("threads", c_size_t),
        ("keep_no_grids", c_uint64),
    )


class vs_options(Sized):
    _fields_ = (
        ("size", c_size_t),
        ("probe_radius", c_double),
        ("spacing", c_double),
        ("radii", c_void_p),
        ("progress", vs_progress_fn),
        ("progress_user", c_void_p),
        ("measures", c_uint64),
        ("jit", c_int),
        ("kernel", c_int),
        ("keep", c_uint64),
        ("segment", c_int),
        ("cost", c_int),
        ("probe", c_void_p),
        ("angle_step", c_double),
        ("forcefield", c_void_p),
        ("temperature", c_double),
        ("cutoff", c_double),
        ("barrier", c_double),
        ("charges", c_char_p),
        ("truncation", c_int),
        ("quantum", c_int),
    )


class vs_route_options(Sized):
    _fields_ = (
        ("size", c_size_t),
        ("kind", c_int),
        ("from", c_double * 3),
        ("to", c_double * 3),
    )


class vs_simulation_options(Sized):
    _fields_ = (
        ("size", c_size_t),
        ("gases", POINTER(c_void_p)),
        ("fractions", POINTER(c_double)),
        ("gas_count", c_size_t),
        ("pressures", POINTER(c_double)),
        ("pressure_count", c_size_t),
        ("pockets", c_int),
        ("method", c_int),
        ("precision", c_double),
        ("seed", c_uint64),
        ("release_pressure", c_double),
        ("release_temperature", c_double),
        ("temperatures", POINTER(c_double)),
        ("temperature_count", c_size_t),
        ("thermostat_time", c_double),
    )


class vs_grid_options(Sized):
    _fields_ = (
        ("size", c_size_t),
        ("kind", c_int),
        ("reserved", c_int),
        ("spacing", c_double),
        ("format", c_char_p),
        ("progress", vs_progress_fn),
        ("progress_user", c_void_p),
    )


class vs_batch_summary(Structure):
    _fields_ = (
        ("total", c_uint64),
        ("done", c_uint64),
        ("done_earlier", c_uint64),
        ("failed", c_uint64),
        ("warned", c_uint64),
        ("skipped", c_uint64),
    )


class vs_batch_count(Structure):
    _fields_ = (("text", c_char_p), ("count", c_uint64))


batch_progress_fn = CFUNCTYPE(None, POINTER(vs_batch_summary), c_void_p)
batch_warn_fn = CFUNCTYPE(None, c_char_p, c_void_p)
batch_cancelled_fn = CFUNCTYPE(c_int, c_void_p)
batch_still_working_fn = CFUNCTYPE(None, c_char_p, c_double, c_void_p)


class vs_batch_options(Sized):
    _fields_ = (
        ("size", c_size_t),
        ("paths", POINTER(c_char_p)),
        ("path_count", c_size_t),
        ("lists", POINTER(c_char_p)),
        ("list_count", c_size_t),
        ("out", c_char_p),
        ("csv", c_char_p),
        ("block_dir", c_char_p),
        ("block_extension", c_char_p),
        ("reading", POINTER(vs_read_options)),
        ("analysis", POINTER(vs_options)),
        ("probes", POINTER(c_void_p)),
        ("probe_count", c_size_t),
        ("engine", POINTER(vs_engine_options)),
        ("shard", c_size_t),
        ("shard_count", c_size_t),
        ("worker_count", c_size_t),
        ("node_rank", c_size_t),
        ("workers_on_node", c_size_t),
        ("workers_on_cores", c_size_t),
        ("progress", batch_progress_fn),
        ("warn", batch_warn_fn),
        ("cancelled", batch_cancelled_fn),
        ("user", c_void_p),
        ("task", c_int),
        ("reserved", c_int),
        ("simulation", POINTER(vs_simulation_options)),
        ("geometry_probe", c_double),
        ("where", c_char_p),
        ("timeout", c_double),
        ("table", c_char_p),
        ("report", c_char_p),
        ("rank", c_char_p),
        ("still_working", batch_still_working_fn),
    )


# The functions by the type of their result, of which c_int is a vs_status. Arguments are always
# passed as ctypes objects or bytes, so they need no types.
FUNCTIONS = {
    c_int: """
        vs_structure_read vs_structure_from_arrays vs_structure_with_charges vs_structure_json
        vs_structure_write vs_radii_load vs_radii_new vs_probe_load vs_probe_read_text
        vs_probes_json vs_forcefield_load vs_forcefield_read_text vs_devices_json vs_engine_new
        vs_analyze vs_result_json vs_result_write_block vs_result_grid_shape vs_result_fill_grid
        vs_result_write_grid vs_result_write_report vs_find_route vs_route_json vs_route_write
        vs_route_write_xyz vs_simulate_isotherm vs_isotherm_json vs_isotherm_write_csv
        vs_isotherm_write_aif vs_isotherm_write_report vs_simulate_diffusion vs_diffusion_json
        vs_diffusion_write_csv vs_diffusion_write_report vs_export_simulation vs_export_json
        vs_batch_new vs_batch_finish vs_worker_new vs_worker_run
    """,
    None: """
        vs_structure_free vs_radii_free vs_probe_free vs_forcefield_free vs_engine_free
        vs_result_free vs_route_free vs_isotherm_free vs_diffusion_free vs_export_free
        vs_batch_free vs_worker_free vs_structure_input_vectors vs_batch_receive
    """,
    c_char_p: "vs_version vs_structure_atom",
    c_double: "vs_structure_charge",
    c_void_p: "vs_devices vs_isotherm_analysis vs_route_frame",
    POINTER(vs_probe_info): "vs_probe_describe",
    POINTER(vs_batch_summary): "vs_batch_describe",
    POINTER(vs_batch_count): "vs_batch_failure",
}


def _bind() -> SimpleNamespace:
    """Only the listed functions can be called, so none has its result taken for an int."""
    shared, bound = CDLL(str(Path(__file__).with_name("libvoidscope.so"))), {}
    for result, names in FUNCTIONS.items():
        for name in names.split():
            bound[name] = shared[name]
            bound[name].restype = result
    return SimpleNamespace(**bound)


library = _bind()
free = CDLL(None).free

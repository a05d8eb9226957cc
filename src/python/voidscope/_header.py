"""The part of voidscope.h that the package uses, under the header's names."""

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

MEASURES = {"diameters": 1, "surface": 2, "volume": 4, "occupiable": 8, "psd": 16}
JITS = ("always", "never", "auto")
KERNELS = ("culled", "all-atoms")
SEGMENTS = ("flood", "fmm")
COSTS = ("hard", "energy")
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
GRID_KINDS = ("clearance", "energy", "regions", "density")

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


# Arguments are always passed as ctypes objects or bytes, so only results need their types.
library = CDLL(str(Path(__file__).with_name("libvoidscope.so")))
library.vs_version.restype = c_char_p
library.vs_probe_describe.restype = POINTER(vs_probe_info)
library.vs_structure_charge.restype = c_double
library.vs_devices.restype = c_void_p
library.vs_isotherm_analysis.restype = c_void_p
library.vs_route_frame.restype = c_void_p
free = CDLL(None).free

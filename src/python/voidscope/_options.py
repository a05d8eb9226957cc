"""Keyword arguments as the library's options."""

import os
from collections.abc import Iterable, Mapping, Sequence
from ctypes import byref, c_char_p, c_double, c_size_t
from dataclasses import dataclass
from math import nan
from typing import Literal, SupportsFloat, TypedDict

from . import _header, _structures
from ._calls import FilePath, Handle, Progress, call_watched, choice, count, make, positive, text
from ._engines import Machine, engine_for
from ._structures import Crystal, LoadedStructure
from .errors import ArgumentError

Probe = float | FilePath
Radii = FilePath | Mapping[str, float]

_OF_ENERGY = {"forcefield", "charges", "temperature", "cutoff", "truncation", "quantum", "barrier"}


class ReadOptions(TypedDict, total=False):
    """The options that say how a structure is read."""

    format: str | None
    frame: int | None
    min_occupancy: float
    cell: Sequence[float] | None
    elements: Mapping[str, str] | None
    disorder: Literal["major", "all"]
    solvent: Literal["keep", "free", "all"]


class Options(ReadOptions, total=False):
    """The command line's options, with its defaults. `memory` is in bytes."""

    radii: Radii
    cost: Literal["hard", "energy"]
    forcefield: FilePath
    charges: str
    temperature: float
    cutoff: float | None
    truncation: Literal["auto", "plain", "shifted", "tail"]
    quantum: Literal["auto", "none"]
    barrier: float
    spacing: float | None
    angle_step: float | None
    device: str
    jit: Literal["always", "never", "auto"]
    kernel: Literal["culled", "all-atoms"]
    segment: Literal["flood", "fmm"]
    threads: int | None
    memory: int | None
    progress: Progress | None


@dataclass(frozen=True)
class Job:
    machine: Machine
    structure: Handle
    options: _header.vs_options
    needed: tuple[Handle, ...]  # what the options point to
    blocks_by_energy: bool

    def analyze(self, progress: Progress | None = None, **changes: object) -> Handle:
        result, options = Handle("result"), _header.vs_options.from_buffer_copy(self.options)
        for name, value in changes.items():
            setattr(options, name, value)
        arguments = engine_for(self.machine), self.structure, byref(options), result.out
        call_watched("vs_analyze", *arguments, options=options, progress=progress)
        return result


def prepare(crystal: Crystal | LoadedStructure, probe: Probe | None, given: Options) -> Job:
    if unknown := sorted(given.keys() - Options.__optional_keys__):
        raise TypeError(f"there is no option {unknown[0]!r}")
    cost = given.get("cost", "hard")
    if cost == "hard" and (idle := sorted(given.keys() & _OF_ENERGY)):
        raise ArgumentError(f'{idle[0]} needs cost="energy"')
    forcefield = make("forcefield", "load", text(given.get("forcefield", "auto")))
    radii = _load_radii(given.get("radii", "ccdc"))
    if probe is None:
        probe = "methane" if cost == "energy" else _header.DEFAULT_PROBE_RADIUS
    molecule = load_probe(probe, radii)
    options = _header.vs_options(
        radii=radii.address,
        probe=molecule.address,
        cost=choice("cost", cost, _header.COSTS),
        forcefield=forcefield.address,
        charges=text(given.get("charges", "auto")),
        temperature=given.get("temperature", 298),
        cutoff=positive("cutoff", given.get("cutoff")),
        truncation=choice("truncation", given.get("truncation", "auto"), _header.TRUNCATIONS),
        quantum=choice("quantum", given.get("quantum", "auto"), _header.QUANTUM_TERMS),
        barrier=given.get("barrier", 15),
        spacing=positive("spacing", given.get("spacing")),
        angle_step=positive("angle_step", given.get("angle_step")),
        jit=choice("jit", given.get("jit", "always"), _header.JITS),
        kernel=choice("kernel", given.get("kernel", "culled"), _header.KERNELS),
        segment=choice("segment", given.get("segment", "flood"), _header.SEGMENTS),
    )
    structure = structure_of(crystal, given)
    machine = (given.get("device", "auto"), given.get("threads"), given.get("memory"))
    is_gas = bool(_header.library.vs_probe_describe(molecule).contents.has_energy)
    needed = radii, molecule, forcefield
    return Job(machine, structure, options, needed, is_gas and "cost" not in given)


def structure_of(crystal: Crystal | LoadedStructure, given: ReadOptions) -> Handle:
    if not isinstance(crystal, LoadedStructure):
        return _structures.load(crystal, _read_options(given))
    if late := sorted(given.keys() & ReadOptions.__optional_keys__):
        raise ArgumentError(f"the structure is read already; give {late[0]} to load()")
    return crystal._handle


def _read_options(given: ReadOptions) -> _header.vs_read_options:
    options = _header.vs_read_options(
        frame=count("frame", given.get("frame")),
        min_occupancy=given.get("min_occupancy", 0.0),
        disorder=choice("disorder", given.get("disorder", "major"), _header.DISORDERS),
        solvent=choice("solvent", given.get("solvent", "keep"), _header.SOLVENTS),
    )
    if (format := given.get("format")) is not None:
        options.format = text(format)
    if (cell := given.get("cell")) is not None:
        if len(cell) != 6:
            raise ArgumentError("cell must be six numbers: a, b, c, alpha, beta and gamma")
        options.cell = tuple(cell)
    if elements := given.get("elements"):
        options.elements = text(",".join(f"{name}={symbol}" for name, symbol in elements.items()))
    return options


def measure_flags(measure: str | Iterable[str]) -> int:
    known = {**_header.MEASURES, "all": sum(_header.MEASURES.values()), "none": 0}
    flags = 0
    for name in measure.replace(",", " ").split() if isinstance(measure, str) else measure:
        choice("measure", name, list(known))
        flags |= known[name]
    return flags


def load_probe(probe: Probe, radii: Handle) -> Handle:
    return make("probe", "load", text(_probe_source(probe)), radii)


def _probe_source(probe: Probe) -> FilePath:
    if isinstance(probe, str | os.PathLike):
        return probe
    if not isinstance(probe, SupportsFloat):
        raise TypeError(f"a probe is a radius, a name or a path, not {type(probe).__name__}")
    return repr(float(probe))


def _load_radii(radii: Radii) -> Handle:
    if not isinstance(radii, Mapping):
        return make("radii", "load", text(radii))
    elements = (c_char_p * len(radii))(*map(text, radii))
    values = (c_double * len(radii))(*radii.values())
    return make("radii", "new", c_size_t(len(radii)), elements, values, c_double(nan))

"""Keyword arguments as the library's options."""

from collections.abc import Iterable, Mapping
from ctypes import Array, byref, c_char_p, c_double, c_size_t, c_void_p
from dataclasses import dataclass
from math import nan
from typing import Literal

from . import _header
from ._calls import FilePath, Handle, Progress, call_watched, choice, make, text
from ._engines import Machine, engine_for
from ._forcefields import ForceField, load_forcefield
from ._numbers import count, number, positive
from ._probes import Probe, load_probe
from ._reading import ReadOptions, check_keywords
from .errors import ArgumentError
from .structure import Crystal, handle_of

Radii = FilePath | Mapping[str, float]

_OF_ENERGY = {"forcefield", "charges", "temperature", "cutoff", "truncation", "quantum", "barrier"}


class AnalysisOptions(ReadOptions, total=False):
    """The options that a batch shares with a single analysis."""

    radii: Radii
    cost: Literal["hard", "energy"]
    forcefield: ForceField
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


class Options(AnalysisOptions, total=False):
    """The command line's options, with its defaults. `memory` is in bytes."""

    progress: Progress | None


class Model:
    """The library's options for an analysis, with the objects that they point to."""

    def __init__(self, probe: Probe | None, given: AnalysisOptions) -> None:
        cost = given.get("cost", "hard")
        if probe is None:
            probe = "methane" if cost == "energy" else _header.DEFAULT_PROBE_RADIUS
        self.radii = _load_radii(given.get("radii", "ccdc"))
        self.forcefield = load_forcefield(given.get("forcefield", "auto"))
        self.probe = load_probe(probe, self.radii)
        self.others: list[Handle] = []
        self.machine: Machine = (
            given.get("device", "auto"),
            count("threads", given.get("threads")),
            count("memory", given.get("memory")),
        )
        self.options = _header.vs_options(
            radii=self.radii.address,
            probe=self.probe.address,
            cost=choice("cost", cost, _header.COSTS[:2]),
            forcefield=self.forcefield.address,
            charges=text(given.get("charges", "auto")),
            temperature=number("temperature", given.get("temperature", 298)),
            cutoff=positive("cutoff", given.get("cutoff")),
            truncation=choice("truncation", given.get("truncation", "auto"), _header.TRUNCATIONS),
            quantum=choice("quantum", given.get("quantum", "auto"), _header.QUANTUM_TERMS),
            barrier=number("barrier", given.get("barrier", 15)),
            spacing=positive("spacing", given.get("spacing")),
            angle_step=positive("angle_step", given.get("angle_step")),
            jit=choice("jit", given.get("jit", "always"), _header.JITS),
            kernel=choice("kernel", given.get("kernel", "culled"), _header.KERNELS),
            segment=choice("segment", given.get("segment", "flood"), _header.SEGMENTS),
        )

    def load_others(self, probes: Iterable[Probe]) -> "tuple[Array[c_void_p], int]":
        """The gases of a mixture or the probes of a batch, as an array with its length."""
        self.others = [load_probe(probe, self.radii) for probe in probes]
        addresses = [probe.address for probe in self.others]
        return (c_void_p * len(addresses))(*addresses), len(addresses)

    def check_cost(self, given: AnalysisOptions) -> None:
        """Hard spheres would ignore the options of an energy."""
        is_hard = _header.COSTS[self.options.cost] == "hard"
        if is_hard and (idle := sorted(given.keys() & _OF_ENERGY)):
            raise ArgumentError(f'{idle[0]} needs cost="energy"')


@dataclass
class Job:
    model: Model
    structure: Handle
    blocks_by_energy: bool
    owes_grids: bool = False  # if there was no room to keep them, they are made on request

    @property
    def machine(self) -> Machine:
        return self.model.machine

    @property
    def options(self) -> _header.vs_options:
        return self.model.options

    def analyze(self, progress: Progress | None = None, **changes: object) -> Handle:
        result, options = Handle("result"), _header.vs_options.from_buffer_copy(self.options)
        for name, value in changes.items():
            setattr(options, name, value)
        arguments = engine_for(self.machine), self.structure, byref(options), result.out
        call_watched("vs_analyze", *arguments, options=options, progress=progress)
        return result


def prepare(crystal: Crystal, probe: Probe | None, given: Options) -> Job:
    check_keywords(given, Options.__optional_keys__)
    model = Model(probe, given)
    model.check_cost(given)
    return Job(model, handle_of(crystal, given), is_gas(model.probe) and "cost" not in given)


def is_gas(probe: Handle) -> bool:
    return bool(_header.library.vs_probe_describe(probe).contents.has_energy)


def measure_flags(measure: str | Iterable[str], descriptors: bool) -> int:
    known = {**_header.MEASURES, "none": 0}
    flags = known["descriptors"] if descriptors else 0
    for name in measure.replace(",", " ").split() if isinstance(measure, str) else measure:
        choice("measure", name, list(known))
        flags |= known[name]
    return flags


def _load_radii(radii: Radii) -> Handle:
    if not isinstance(radii, Mapping):
        return make("vs_radii_load", text(radii))
    elements = (c_char_p * len(radii))(*map(text, radii))
    values = (c_double * len(radii))(*(number(f"the radius of {k}", radii[k]) for k in radii))
    return make("vs_radii_new", c_size_t(len(radii)), elements, values, c_double(nan))

"""Keyword arguments as the library's options."""

import os
from collections.abc import Iterable, Mapping
from ctypes import c_char_p, c_double, c_size_t
from dataclasses import dataclass
from math import nan
from typing import Literal, TypedDict

from . import _header, _structures
from ._calls import FilePath, Handle, Progress, choice, make, positive, text
from ._engines import Machine

Probe = float | FilePath
Radii = FilePath | Mapping[str, float]


class Options(TypedDict, total=False):
    """The command line's options, with its defaults. `memory` is in bytes."""

    radii: Radii
    spacing: float | None
    angle_step: float | None
    device: str
    jit: Literal["always", "never", "auto"]
    kernel: Literal["culled", "all-atoms"]
    segment: Literal["flood", "fmm"]
    threads: int | None
    memory: int | None
    format: str | None
    frame: int | None
    min_occupancy: float
    progress: Progress | None


@dataclass(frozen=True)
class Job:
    machine: Machine
    structure: Handle
    options: _header.vs_options
    needed: tuple[Handle, ...]  # what the options point to


def prepare(crystal: _structures.Crystal, probe: Probe, given: Options) -> Job:
    if unknown := sorted(given.keys() - Options.__optional_keys__):
        raise TypeError(f"there is no option {unknown[0]!r}")
    radii = _load_radii(given.get("radii", "ccdc"))
    name = probe if isinstance(probe, str | os.PathLike) else repr(float(probe))
    molecule = make("probe", "load", text(name), radii)
    options = _header.vs_options(
        radii=radii.address,
        probe=molecule.address,
        spacing=positive("spacing", given.get("spacing")),
        angle_step=positive("angle_step", given.get("angle_step")),
        jit=choice("jit", given.get("jit", "always"), _header.JITS),
        kernel=choice("kernel", given.get("kernel", "culled"), _header.KERNELS),
        segment=choice("segment", given.get("segment", "flood"), _header.SEGMENTS),
    )
    structure = _structures.load(
        crystal, given.get("format"), given.get("frame"), given.get("min_occupancy", 0.0)
    )
    machine = (given.get("device", "auto"), given.get("threads"), given.get("memory"))
    return Job(machine, structure, options, (radii, molecule))


def measure_flags(measure: str | Iterable[str]) -> int:
    known = {**_header.MEASURES, "all": sum(_header.MEASURES.values()), "none": 0}
    flags = 0
    for name in measure.replace(",", " ").split() if isinstance(measure, str) else measure:
        choice("measure", name, list(known))
        flags |= known[name]
    return flags


def _load_radii(radii: Radii) -> Handle:
    if not isinstance(radii, Mapping):
        return make("radii", "load", text(radii))
    elements = (c_char_p * len(radii))(*map(text, radii))
    values = (c_double * len(radii))(*radii.values())
    return make("radii", "new", c_size_t(len(radii)), elements, values, c_double(nan))

"""Radii, names, files, dicts and ASE molecules as the library's probes, alone or mixed."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from ._atoms import AseAtoms
from ._calls import FilePath, Handle, make, text
from ._dicts import as_text, has_key
from ._numbers import is_number
from .errors import ArgumentError

Probe = float | FilePath | Mapping[str, Any] | AseAtoms
Mixture = Mapping[Any, float] | Iterable[tuple[Probe, float]]  # gases with their mole fractions
Gases = Probe | Iterable[Probe] | Mixture


def load_probe(probe: Any, radii: Handle) -> Handle:
    if isinstance(probe, str | os.PathLike):
        return make("vs_probe_load", text(probe), radii)
    if is_number(probe):
        return make("vs_probe_load", text(repr(float(probe))), radii)
    if _is_molecule(probe):
        probe = _from_ase(probe)
    if not isinstance(probe, Mapping):
        kind = type(probe).__name__
        raise TypeError(f"a probe is a radius, a name, a path, a dict or ASE Atoms, not {kind}")
    if _is_mixture(probe):
        raise ArgumentError(
            'a probe\'s dict needs a list of "atoms"; only a simulation takes a mixture'
        )
    return make("vs_probe_read_text", *as_text(probe.get("name", "probe"), probe), radii)


def _is_molecule(probe: object) -> bool:
    return hasattr(probe, "get_chemical_symbols")


def _from_ase(molecule: Any) -> dict[str, Any]:
    """Radii and Lennard-Jones parameters follow from the elements."""
    columns = {
        "element": molecule.get_chemical_symbols(),
        "position": molecule.positions,
        "charge": molecule.get_initial_charges(),
        **({"mass": molecule.get_masses()} if molecule.has("masses") else {}),
    }
    atoms = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    return {"name": molecule.get_chemical_formula() or "probe", "atoms": atoms}


def _is_mixture(given: Mapping[Any, Any]) -> bool:
    """Every probe has a list of atoms, and a mixture has nothing but numbers."""
    names_atoms = has_key(given, "atoms") or has_key(given, "pseudoAtoms")
    return not names_atoms or all(map(is_number, given.values()))


def split(gases: Any) -> tuple[list[Probe] | None, list[float] | None]:
    """The gases, or None if this is one probe; and their fractions, if they are a mixture."""
    if isinstance(gases, Mapping):
        if not _is_mixture(gases):
            return None, None
        gases = gases.items()
    is_one = isinstance(gases, str | bytes) or is_number(gases) or _is_molecule(gases)
    if is_one or not isinstance(gases, Iterable):
        return None, None
    listed = list(gases)
    if not listed:
        raise ArgumentError("the mixture or the list of probes is empty")
    if not all(isinstance(item, tuple | list) and len(item) == 2 for item in listed):
        return listed, None
    for gas, fraction in listed:
        if not is_number(fraction):
            raise ArgumentError(
                f"a mixture needs a number as the fraction of {gas!r:.40}, "
                'and a probe\'s dict needs a list of "atoms"'
            )
    return [gas for gas, _ in listed], [float(fraction) for _, fraction in listed]

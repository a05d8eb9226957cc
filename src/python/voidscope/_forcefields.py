"""Names, files and dicts as the library's force fields."""

from collections.abc import Mapping, Sequence
from typing import Any

from ._calls import FilePath, Handle, choice, make, text
from ._dicts import as_text, has_key
from ._header import TRUNCATIONS
from ._numbers import number, positive
from .errors import ArgumentError

ForceField = FilePath | Mapping[str, Any]

_MIXING_RULES = ("lorentz-berthelot", "jorgensen")


def load_forcefield(given: ForceField) -> Handle:
    if not isinstance(given, Mapping):
        return make("vs_forcefield_load", text(given))
    raspa3 = given if has_key(given, "PseudoAtoms") else _as_raspa3(given)
    return make("vs_forcefield_read_text", *as_text(given.get("name", "forcefield"), raspa3))


def _as_raspa3(given: Mapping[str, Any]) -> dict[str, Any]:
    """The short form as a force_field.json. Its defaults are those of the built-in force fields."""
    _check_keys("a force field", given, ("atoms",), ("name", "cutoff", "truncation", "mixing"))
    if not isinstance(given["atoms"], Mapping) or not given["atoms"]:
        raise ArgumentError('a force field\'s "atoms" must map elements or types to parameters')
    truncation, mixing = given.get("truncation", "plain"), given.get("mixing", _MIXING_RULES[0])
    choice("a force field's truncation", truncation, TRUNCATIONS[1:])
    choice("a force field's mixing", mixing, _MIXING_RULES)
    wells, charges = [], []
    # Later rules win, so a pattern such as C_ goes before the types that it would take in.
    for name in sorted(given["atoms"], key=lambda name: (str(name).rstrip("_"), str(name))):
        atom = given["atoms"][name]
        _check_keys(f"the force field's {name!r}", atom, ("epsilon", "sigma"), ("charge",))
        values = {key: number(f"the {key} of {name!r}", value) for key, value in atom.items()}
        wells.append({"name": name, "parameters": [values["epsilon"], values["sigma"]]})
        if "charge" in values:  # any other atom keeps the charge that the structure gives it
            charges.append({"name": name, "charge": values["charge"]})
    cutoff = positive("a force field's cutoff", given.get("cutoff"))
    return {
        "PseudoAtoms": charges,
        "SelfInteractions": wells,
        "MixingRule": mixing,
        "TruncationMethod": "shifted" if truncation == "shifted" else "truncated",
        "TailCorrections": truncation == "tail",
        **({"CutOff": cutoff} if cutoff else {}),
    }


def _check_keys(what: str, given: object, needed: Sequence[str], others: Sequence[str]) -> None:
    """A misspelt key must not pass for one that was left out."""
    if not isinstance(given, Mapping):
        raise ArgumentError(f"{what} must be a dict with {' and '.join(needed)}")
    known = [*needed, *others]
    if unknown := [key for key in given if key not in known]:
        raise ArgumentError(f"{what} has no key {unknown[0]!r}, only {', '.join(known)}")
    if missing := [key for key in needed if key not in given]:
        raise ArgumentError(f"{what} needs {missing[0]!r}")

"""A crystal that is read once and never changes."""

import copy
import os
import warnings
from ctypes import byref, c_double, c_size_t
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from . import _atoms, _summaries, parts
from ._atoms import AseAtoms, AtomArrays, Elements, Pbc, PymatgenStructure
from ._calls import FilePath, Handle, call, document, make, text
from ._display import Shown, Summary
from ._forcefields import ForceField, load_forcefield
from ._header import library, vs_read_options
from ._numbers import Numbers, Reals
from ._reading import Preparation, ReadOptions, check_keywords, read_options
from ._records import build
from .errors import ArgumentError, InputError, ResultWarning

if TYPE_CHECKING:
    import ase
    from typing_extensions import Unpack

_Scalar = TypeVar("_Scalar", bound=np.generic)
_Charging = tuple[str, ForceField]  # where charges come from, and the force field for that


@dataclass(frozen=True)
class _File:
    """A file as it was when it was first read."""

    given: str
    absolute: str
    stamp: tuple[int, int] | None

    def read(self, options: vs_read_options) -> Handle:
        if self.stamp is None or _stamp(self.absolute) != self.stamp:
            raise InputError(
                f"{self.given} has changed or is gone since it was read; make a new Structure"
            )
        is_in_place = os.path.abspath(self.given) == self.absolute
        return _read_file(self.given if is_in_place else self.absolute, options)


def _stamp(path: str) -> tuple[int, int] | None:
    if not os.path.isfile(path):
        return None
    facts = os.stat(path)
    return facts.st_size, facts.st_mtime_ns


def _read_file(path: FilePath, options: vs_read_options) -> Handle:
    return make("vs_structure_read", text(path), byref(options))


class Structure(Shown):
    """A crystal's full cell, from a file, ASE Atoms, a pymatgen Structure or from_arrays().

    It never changes, so its analyses share their energy grids. Its arrays are read-only.
    """

    def __init__(
        self, source: FilePath | AseAtoms | PymatgenStructure, **options: "Unpack[ReadOptions]"
    ) -> None:
        check_keywords(options, ReadOptions.__optional_keys__)
        if isinstance(source, Structure):
            raise TypeError("this is a Structure already; prepared() gives another from it")
        if isinstance(source, str | os.PathLike):
            handle, path = _read_file(source, read_options(options)), os.fspath(source)
            self._adopt(_File(path, os.path.abspath(path), _stamp(path)), options, None, handle)
        else:
            self._adopt(_atoms.from_object(source, options.get("cell")), options, None)
        self._warn()

    @classmethod
    def from_arrays(
        cls,
        cell: Numbers,
        elements: Elements,
        *,
        fractional: Numbers | None = None,
        cartesian: Numbers | None = None,
        charges: Numbers | None = None,
        occupancies: Numbers | None = None,
        pbc: Pbc = True,
        name: str = "structure",
        **options: "Unpack[Preparation]",
    ) -> "Structure":
        """Makes a structure from all the atoms of a cell, with the checks that a file gets.

        `cell` is three vectors as rows, or a, b, c, alpha, beta and gamma. `elements` are symbols
        or atomic numbers. The positions are either `fractional` or `cartesian`, in Å.
        """
        check_keywords(options, Preparation.__optional_keys__)
        atoms = _atoms.from_arrays(
            name, cell, elements, fractional, cartesian, charges, occupancies, pbc
        )
        made = cls.__new__(cls)
        made._adopt(atoms, cast(ReadOptions, options), None)
        made._warn()
        return made

    def prepared(
        self,
        *,
        charges: str | None = None,
        forcefield: ForceField = "auto",
        **options: "Unpack[Preparation]",
    ) -> "Structure":
        """A copy with another `solvent`, `disorder` or `min_occupancy`, or with other `charges`.

        What is not given stays as it was. The first three start again from the source's atoms.
        """
        check_keywords(options, Preparation.__optional_keys__)
        if charges is None and forcefield != "auto":
            raise ArgumentError("forcefield serves only for charges, so give those too")
        charging = self._charging if charges is None else (charges, forcefield)
        made, uncharged = type(self).__new__(type(self)), None if options else self._uncharged
        made._adopt(self._source, {**self._options, **options}, charging, uncharged)
        made._warn(known=self.warnings)
        return made

    def _adopt(
        self,
        source: _File | AtomArrays,
        options: ReadOptions,
        charging: _Charging | None,
        read: Handle | None = None,
    ) -> None:
        """`read` is the source as the options prepare it, if that is at hand."""
        self._source = source
        self._options, self._charging = copy.deepcopy((options, charging))
        self._uncharged = read or source.read(read_options(options))
        self._handle = with_charges(self._uncharged, *charging) if charging else self._uncharged
        self._document = document("vs_structure_json", self._handle)
        self._facts: parts.Structure = build(parts.Structure, self._document["structure"])

    def _warn(self, known: list[str] | None = None) -> None:
        for message in self.warnings:
            if message not in (known or ()):
                warnings.warn(f"{self.name}: {message}", ResultWarning, stacklevel=3)

    # A pickle holds the source, which is read again. A copy would only lose the shared grids.
    def __getstate__(self) -> tuple[_File | AtomArrays, ReadOptions, _Charging | None]:
        return self._source, self._options, self._charging

    def __setstate__(self, state: tuple[_File | AtomArrays, ReadOptions, _Charging | None]) -> None:
        self._adopt(*state)

    def __copy__(self) -> "Structure":
        return self

    def __deepcopy__(self, _memo: object) -> "Structure":
        return self

    def __len__(self) -> int:
        return self._facts.atoms

    @property
    def name(self) -> str:
        return self._facts.name

    @property
    def formula(self) -> str:
        """Of the cell, such as "O48 Si24"."""
        return _summaries.formula(self._facts.elements)

    @property
    def volume(self) -> float:
        """In Å³."""
        return self._facts.volume

    @property
    def density(self) -> float:
        """In g/cm³."""
        return self._facts.density

    @property
    def chemistry(self) -> parts.Chemistry:
        """The nets, molecules and open metal sites."""
        chemistry: parts.Chemistry = build(parts.Chemistry, self._document["chemistry"])
        return chemistry

    @property
    def warnings(self) -> list[str]:
        return list(self._document["warnings"])

    @property
    def warning_codes(self) -> list[str]:
        return list(self._document["warning_codes"])

    @property
    def cell(self) -> Reals:
        """The vectors a, b and c as rows, in Å along the source's own axes."""
        vectors = (c_double * 3 * 3)()
        library.vs_structure_input_vectors(self._handle, vectors)
        return _read_only(np.array(vectors))

    @property
    def cell_parameters(self) -> Reals:
        """a, b, c, alpha, beta and gamma."""
        return _read_only(np.array(self._facts.cell, np.float64))

    @property
    def elements(self) -> NDArray[np.str_]:
        """The symbol of each atom."""
        return self._sites[0]

    @property
    def fractional(self) -> Reals:
        """The atoms' positions, moved into the cell."""
        return self._sites[1]

    @property
    def cartesian(self) -> Reals:
        """The same positions in Å."""
        return _read_only(self.fractional @ self.cell)

    @property
    def charges(self) -> Reals | None:
        """Of each atom, in e; None if the structure has none."""
        return self._sites[2]

    @cached_property
    def _sites(self) -> tuple[NDArray[np.str_], Reals, Reals | None]:
        places = (c_double * 3 * len(self))()
        symbols = [
            library.vs_structure_atom(self._handle, c_size_t(index), place).decode()
            for index, place in enumerate(places)
        ]
        charges = charges_of(self._handle, len(self))
        return (
            _read_only(np.array(symbols)),
            _read_only(np.array(places)),
            None if charges is None else _read_only(charges),
        )

    def to_ase(self) -> "ase.Atoms":
        """With the charges, if there are any, as the initial charges."""
        try:
            from ase import Atoms
        except ImportError as cause:
            raise ImportError("to_ase() needs ASE: pip install ase") from cause
        arrays: dict[str, Any] = {"positions": self.cartesian, "charges": self.charges}
        return Atoms(self.elements.tolist(), cell=self.cell, pbc=True, **arrays)

    def write(self, path: FilePath) -> None:
        """The full cell as CIF, CSSR, V1 or XYZ, by the name's ending."""
        call("vs_structure_write", self._handle, text(path), None)

    def _summary(self) -> Summary:
        return _summaries.of_structure(self._facts, self.chemistry, self.warnings)


Crystal = Structure | FilePath | AseAtoms | PymatgenStructure


def handle_of(crystal: Crystal, given: ReadOptions) -> Handle:
    """The library's structure for an argument of a command."""
    if isinstance(crystal, str | os.PathLike):
        return _read_file(crystal, read_options(given))
    if not isinstance(crystal, Structure):
        return _atoms.from_object(crystal, given.get("cell")).read(read_options(given))
    if late := sorted(given.keys() & ReadOptions.__optional_keys__):
        taker = "its prepared()" if late[0] in Preparation.__optional_keys__ else "Structure()"
        raise ArgumentError(f"the structure is read already; give {late[0]} to {taker}")
    return crystal._handle


def with_charges(structure: Handle, charges: str, forcefield: ForceField) -> Handle:
    return make("vs_structure_with_charges", structure, text(charges), load_forcefield(forcefield))


def charges_of(structure: Handle, atoms: int) -> Reals | None:
    if np.isnan(library.vs_structure_charge(structure, c_size_t(0))):
        return None
    return np.array([library.vs_structure_charge(structure, c_size_t(i)) for i in range(atoms)])


def _read_only(values: NDArray[_Scalar]) -> NDArray[_Scalar]:
    values.flags.writeable = False
    return values

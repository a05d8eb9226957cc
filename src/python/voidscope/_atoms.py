"""Arrays, ASE Atoms and pymatgen Structures as the arrays that the library reads."""

from collections.abc import Iterable, Sequence
from ctypes import POINTER, byref, c_char_p, c_double
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from ._calls import Handle, make, text
from ._header import vs_atom_arrays, vs_read_options
from ._numbers import Numbers, Reals, array
from .errors import ArgumentError, InputError

Elements = Iterable[str] | Iterable[int] | NDArray[Any]
Pbc = bool | Sequence[bool] | NDArray[np.bool_]
_Site = tuple[str, Sequence[float], float, float]  # element, position, occupancy, charge


class AseAtoms(Protocol):
    def get_scaled_positions(self) -> Any: ...


class PymatgenStructure(Protocol):
    @property
    def lattice(self) -> Any: ...


@dataclass(frozen=True, eq=False)
class AtomArrays:
    """A copy of a program's atoms, whose shapes have been checked."""

    name: str
    vectors: Reals
    elements: list[str]
    fractional: Reals
    charges: Reals | None
    occupancies: Reals | None
    pbc: tuple[bool, ...]

    def read(self, options: vs_read_options) -> Handle:
        atoms = vs_atom_arrays(
            name=text(self.name),
            vectors=tuple(map(tuple, self.vectors)),
            atom_count=len(self.elements),
            elements=(c_char_p * len(self.elements))(*map(text, self.elements)),
            positions=_pointer(self.fractional),
            charges=_pointer(self.charges),
            occupancies=_pointer(self.occupancies),
            is_open=tuple(not repeats for repeats in self.pbc),
        )
        return make("vs_structure_from_arrays", byref(atoms), byref(options))


def _pointer(values: Reals | None) -> object:
    return None if values is None else values.ctypes.data_as(POINTER(c_double))


def from_arrays(
    name: str,
    cell: Numbers,
    elements: Elements,
    fractional: Numbers | None,
    cartesian: Numbers | None,
    charges: Numbers | None,
    occupancies: Numbers | None,
    pbc: Pbc,
) -> AtomArrays:
    if isinstance(elements, str):
        raise ArgumentError("elements must be a list with a symbol or a number for each atom")
    vectors, symbols = _vectors(cell), [_symbol(element) for element in elements]
    if not symbols:
        raise InputError("there are no atoms")
    each = f"for each of the {len(symbols)} atoms"
    if fractional is not None and cartesian is None:
        places = array("fractional", fractional, f"three numbers {each}", (len(symbols), 3))
    elif cartesian is not None and fractional is None:
        places = array("cartesian", cartesian, f"three numbers {each}", (len(symbols), 3))
        places = _fractional(places, vectors)
    else:
        raise ArgumentError("give the positions as either fractional or cartesian")

    def column(keyword: str, values: Numbers | None) -> Reals | None:
        shape = (len(symbols),)
        return None if values is None else array(keyword, values, f"a number {each}", shape)

    flags = np.broadcast_to(array("pbc", pbc, "one or three truth values", (), (3,)), 3)
    columns = column("charges", charges), column("occupancies", occupancies)
    return AtomArrays(name, vectors, symbols, places, *columns, tuple(map(bool, flags)))


def _symbol(element: object) -> str:
    """The library takes atomic numbers as their digits. A table of reals has them as 14.0."""
    if isinstance(element, bytes):
        return element.decode(errors="replace")
    return f"{element:g}" if isinstance(element, float | np.floating) else str(element)


def _vectors(cell: Numbers) -> Reals:
    """From parameters, a lies along x and b in the xy plane."""
    wanted = "three vectors as rows, or a, b, c, alpha, beta and gamma"
    given = array("cell", cell, wanted, (3, 3), (6,))
    if given.ndim == 2:
        return given
    lengths, angles = given[:3], given[3:]
    if np.isfinite(given).all() and (given > 0).all() and (angles < 180).all():
        alpha, beta, gamma = np.sin(np.radians(90 - angles))  # cosines, exact for right angles
        across = np.sin(np.radians(angles[2]))
        y = (alpha - beta * gamma) / across
        if (height := 1 - beta**2 - y**2) > 0:
            directions = [[1, 0, 0], [gamma, across, 0], [beta, y, np.sqrt(height)]]
            return np.array(lengths[:, None] * directions, np.float64)
    raise InputError(f"no cell has the lengths and angles {given.tolist()}")


def _fractional(cartesian: Reals, vectors: Reals) -> Reals:
    try:
        return np.array(np.linalg.solve(vectors.T, cartesian.T).T, np.float64, order="C")
    except np.linalg.LinAlgError:
        raise InputError("the cell is flat: its three vectors lie in one plane") from None


def from_object(crystal: Any, cell: Numbers | None) -> AtomArrays:
    """`cell` is the option, which serves for Atoms that have none."""
    if hasattr(crystal, "get_scaled_positions"):
        return _from_ase(crystal, cell)
    if hasattr(crystal, "lattice"):
        return _from_pymatgen(crystal)
    raise TypeError(
        "expected a path, a voidscope.Structure, ASE Atoms or a pymatgen Structure, "
        f"not {type(crystal).__name__}"
    )


def _from_ase(atoms: Any, cell: Numbers | None) -> AtomArrays:
    if atoms.cell.rank == 3:
        vectors, pbc = atoms.cell[:], atoms.pbc
    elif cell is not None:
        vectors, pbc = _vectors(cell), True
    else:
        raise InputError("the Atoms have no cell in three dimensions; see Atoms.set_cell()")
    places = zip(
        _fractional(atoms.positions, vectors),
        _occupancies(atoms),
        atoms.get_initial_charges(),
        strict=True,
    )
    sites = [
        (element, position, occupancy, charge)
        for position, shares, charge in places
        for element, occupancy in shares.items()
    ]
    return _from_sites(atoms.get_chemical_formula(), vectors, sites, pbc)


def _occupancies(atoms: Any) -> list[dict[str, float]]:
    """For each atom, the occupancy of every element at its site.

    ASE keeps those of a CIF in a table by kind of site, which older versions and its viewer hold in
    the tags. From PDB and extended XYZ it reads one number for each atom.
    """
    symbols = atoms.get_chemical_symbols()
    table = {str(kind): shares for kind, shares in atoms.info.get("occupancy", {}).items()}
    if not table:
        numbers = atoms.arrays.get("occupancy", [1.0] * len(atoms))
        return [{symbol: number} for symbol, number in zip(symbols, numbers, strict=True)]
    kinds = atoms.arrays.get("spacegroup_kinds", atoms.get_tags())
    found = (table.get(str(kind), {}) for kind in kinds)
    # An atom that was added or replaced after the reading is not in the table, and is whole.
    return [
        shares if symbol in shares else {symbol: 1.0}
        for symbol, shares in zip(symbols, found, strict=True)
    ]


def _from_pymatgen(structure: Any) -> AtomArrays:
    sites = [
        (species.symbol, site.frac_coords, occupancy, site.properties.get("charge") or 0.0)
        for site in structure
        for species, occupancy in site.species.items()
    ]
    name, lattice = structure.formula.replace(" ", ""), structure.lattice
    return _from_sites(name, lattice.matrix, sites, getattr(lattice, "pbc", True))


def _from_sites(name: str, vectors: Reals, sites: list[_Site], pbc: Pbc) -> AtomArrays:
    elements, places, occupancies, charges = zip(*sites, strict=True) if sites else ((),) * 4
    return from_arrays(name, vectors, elements, places, None, charges, occupancies, pbc)

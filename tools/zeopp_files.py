"""One reader for the files of Zeo++'s `network` and of `voidscope network`."""

import math
import re
from dataclasses import dataclass
from pathlib import Path

Vector = list[float]
Atom = tuple[str, Vector]
NUMBER = r"(?<![\w^.])-?(?:\d+\.?\d*(?:[eE][-+]\d+)?|nan)(?![\w.])"


def numbers(text: str) -> Vector:
    return [float(word) for word in re.findall(NUMBER, text)]


def layout(path: Path) -> str:
    """The text, to the space, with # for each number and with lists of pores left out."""
    text = re.sub(NUMBER, "#", path.read_text())
    return re.sub(r"(?<=A\^[23]: )(#  )*(?=\n)|(?<=dimensionality )(# )*|Channel  #.*\n", "", text)


def keyed(path: Path) -> dict[str, Vector]:
    """The numbers after each `Key:` of a .sa, .vol or .volpo file."""
    parts = re.split(r"(\S+):", path.read_text())
    return {key: numbers(rest) for key, rest in zip(parts[1::2], parts[2::2], strict=True)}


def rows(path: Path, skip: int = 0) -> list[Vector]:
    return [numbers(line) for line in path.read_text().splitlines()[skip:]]


def dimensionalities(path: Path) -> list[int]:
    return sorted(int(number) for number in rows(path)[0][1:])


def distribution(path: Path) -> tuple[float, Vector]:
    """The count of accessible samples, and their share in each bin or above."""
    lines = rows(path)
    return lines[6][0], [row[2] for row in lines[11:]]


def rays(path: Path) -> Vector:
    """The count in each bin of a .ray_atom file."""
    return [row[0] for row in rows(path, 1)]


def accessible_nodes(path: Path) -> list[bool]:
    return [{"true": True, "false": False}[line] for line in path.read_text().splitlines()]


@dataclass
class Cube:
    shape: list[int]
    steps: Vector
    values: Vector


def cube(path: Path) -> Cube:
    lines = path.read_text().split("\n", 6)
    atoms, *axes = map(numbers, lines[2:6])
    values = lines[6].split("\n", int(atoms[0]) + 1)[-1]
    steps = [number for axis in axes for number in axis[1:]]
    return Cube([int(axis[0]) for axis in axes], steps, list(map(float, values.split())))


def vectors(path: Path) -> list[Vector]:
    """The cell of a .v1 file."""
    return rows(path)[1:4]


def cartesian(fractional: Vector, cell: list[Vector]) -> Vector:
    return [sum(fractional[i] * cell[i][k] for i in range(3)) for k in range(3)]


def atoms(path: Path, cell: list[Vector]) -> list[Atom]:
    """Elements and fractional positions, from a .cssr, .cif, .v1 or .xyz file."""
    text = path.read_text()
    if path.suffix == ".cif":
        text = text.split("_atom_site_fract_z\n")[1]
    skip, column = {".cssr": (4, 1), ".cif": (0, 1), ".v1": (5, 0), ".xyz": (2, 0)}[path.suffix]
    found = []
    for line in filter(str.strip, text.splitlines()[skip:]):
        element, *words = line.split()[column : column + 4]
        at = list(map(float, words))
        if path.suffix in (".v1", ".xyz"):
            for k in (2, 1, 0):  # the cell is triangular
                at[k] = (at[k] - sum(at[i] * cell[i][k] for i in range(k + 1, 3))) / cell[k][k]
        found.append((element, at))
    return found


def separation(a: Vector, b: Vector, cell: list[Vector]) -> float:
    """Between fractional positions, wrapped as RASPA wraps them."""
    return math.hypot(*cartesian([math.remainder(a[k] - b[k], 1) for k in range(3)], cell))

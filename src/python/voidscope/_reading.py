"""The keywords that say how a structure is read, as the library's options."""

from collections.abc import Iterable, Mapping
from typing import Literal, TypedDict

from ._calls import choice, text
from ._header import DISORDERS, SOLVENTS, vs_read_options
from ._numbers import Numbers, array, count, number


class Preparation(TypedDict, total=False):
    """The options that say which atoms are kept."""

    min_occupancy: float
    disorder: Literal["major", "all"]
    solvent: Literal["keep", "free", "all"]


class ReadOptions(Preparation, total=False):
    """The options that say how a structure is read."""

    format: str | None
    frame: int | None
    cell: Numbers | None
    elements: Mapping[str, str] | None


def check_keywords(given: Mapping[str, object], known: Iterable[str]) -> None:
    if unknown := sorted(given.keys() - known):
        raise TypeError(f"there is no option {unknown[0]!r}")


def read_options(given: ReadOptions) -> vs_read_options:
    options = vs_read_options(
        frame=count("frame", given.get("frame")),
        min_occupancy=number("min_occupancy", given.get("min_occupancy", 0)),
        disorder=choice("disorder", given.get("disorder", "major"), DISORDERS),
        solvent=choice("solvent", given.get("solvent", "keep"), SOLVENTS),
    )
    if (format := given.get("format")) is not None:
        options.format = text(format)
    if (cell := given.get("cell")) is not None:
        wanted = "six numbers: a, b, c, alpha, beta and gamma"
        options.cell = tuple(array("cell", cell, wanted, (6,)))
    if elements := given.get("elements"):
        options.elements = text(",".join(f"{name}={symbol}" for name, symbol in elements.items()))
    return options

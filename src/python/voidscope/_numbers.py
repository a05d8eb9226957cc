"""Numbers and lists of them, whether Python's or NumPy's, checked before ctypes sees them."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from ctypes import Array, c_double
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import ArgumentError

Numbers = ArrayLike | Iterable[float]
Reals = NDArray[np.float64]


def is_number(value: object) -> bool:
    if isinstance(value, np.ndarray | np.generic):
        return value.ndim == 0 and value.dtype.kind in "biuf"
    return hasattr(value, "__float__") and not isinstance(value, Iterable)


def number(name: str, value: Any) -> float:
    if not is_number(value):
        raise ArgumentError(f"{name} must be a number, not {value!r}")
    return float(value)


def positive(name: str, value: float | None) -> float:
    """The library takes 0 for the default."""
    if value is not None and not number(name, value) > 0:
        raise ArgumentError(f"{name} must be above 0, not {value}")
    return float(value or 0)


def whole(name: str, value: float, least: int = 0) -> int:
    """ctypes would wrap what is out of range."""
    if not (is_number(value) and least <= float(value) < 2**62 and value % 1 == 0):
        raise ArgumentError(f"{name} must be a whole number from {least} up, not {value!r}")
    return int(value)


def count(name: str, value: float | None) -> int:
    """The library takes 0 for the default."""
    return 0 if value is None else whole(name, value, 1)


def _copied(name: str, values: Any, wanted: str) -> Reals:
    if not isinstance(values, str | bytes | Mapping):
        with suppress(TypeError, ValueError):
            if isinstance(values, Iterable) and not hasattr(values, "__array__"):
                values = list(values)
            return np.array(values, np.float64, order="C")
    raise ArgumentError(f"{name} must be {wanted}, not {values!r:.60}")


def array(name: str, values: Numbers, wanted: str, *shapes: tuple[int, ...]) -> Reals:
    """A copy, which has one of the `shapes`. `wanted` says that in words."""
    copy = _copied(name, values, wanted)
    if copy.shape not in shapes:
        raise ArgumentError(f"{name} must be {wanted}, but has the shape {copy.shape}")
    return copy


def doubles(name: str, values: Numbers) -> "tuple[Array[c_double], int]":
    """One number or several as an array of C's, with its length."""
    wanted = "a number or a list of numbers"
    copy = _copied(name, values, wanted)
    if copy.ndim > 1:
        raise ArgumentError(f"{name} must be {wanted}, but has the shape {copy.shape}")
    if not copy.size:
        raise ArgumentError(f"the list of {name} is empty")
    return (c_double * copy.size)(*copy.flat), copy.size

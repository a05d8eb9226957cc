"""A bound on the grids that results keep unasked, so that a list of thousands fits in memory."""

import weakref
from collections.abc import Sequence
from math import prod

from ._calls import Handle

MOST_BYTES = 2 * 10**9
_BYTES_PER_POINT = 12  # an energy, a free energy and a region

_sizes: "weakref.WeakKeyDictionary[Handle, int]" = weakref.WeakKeyDictionary()


def have_room() -> bool:
    # Listing the references is one step, which other threads and the collector cannot disturb.
    living = (reference() for reference in _sizes.keyrefs())
    return sum(_sizes[result] for result in living if result) < MOST_BYTES


def note(result: Handle, shape: Sequence[int]) -> None:
    """The grids count for as long as the result lives."""
    _sizes[result] = _BYTES_PER_POINT * prod(shape)

"""A user's dicts as the JSON that the library reads."""

import json
import re
from collections.abc import Mapping
from ctypes import c_size_t
from typing import Any

import numpy as np

from ._calls import text
from .errors import ArgumentError


def has_key(given: Mapping[Any, Any], key: str) -> bool:
    """In any letter case, as RASPA3 finds it."""
    return key.lower() in (str(own).lower() for own in given)


def as_text(name: object, given: Mapping[Any, Any]) -> tuple[bytes, bytes, c_size_t]:
    """The first three arguments of a function that reads a text.

    Results record the first where a file's path would be, so it cannot pass for a file or for a
    built-in model. Keys are sorted, so that equal dicts are one model to a batch that resumes.
    """
    source = "<dict>/" + re.sub(r"[./]", "_", str(name))
    try:
        written = json.dumps(given, default=_plain, sort_keys=True, allow_nan=False).encode()
    except (TypeError, ValueError) as cause:
        raise ArgumentError(
            f"{name} must hold only finite numbers, texts, lists and dicts: {cause}"
        ) from None
    return text(source), written, c_size_t(len(written))


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"it has a {type(value).__name__}")

"""JSON objects as dataclasses."""

import dataclasses
import functools
import types
import typing
from typing import Any

_hints = functools.cache(typing.get_type_hints)


def build(kind: Any, value: Any) -> Any:
    """Gives a JSON value the type `kind`. Keys that are absent keep their default, None."""
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin in (types.UnionType, typing.Union):
        return None if value is None else build(arguments[0], value)
    if origin in (list, tuple):
        return origin(build(arguments[0], item) for item in value)
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        hints = _hints(kind)
        return kind(**{key: build(hints[key], value[key]) for key in value if key in hints})
    return value


def plain(value: Any) -> Any:
    """The reverse of build()."""
    if dataclasses.is_dataclass(value):
        fields = ((field.name, getattr(value, field.name)) for field in dataclasses.fields(value))
        optional = {field.name for field in dataclasses.fields(value) if field.default is None}
        return {key: plain(item) for key, item in fields if item is not None or key not in optional}
    return [plain(item) for item in value] if isinstance(value, list | tuple) else value

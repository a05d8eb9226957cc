"""Calling the library: errors, ownership, text and interruption."""

import json
import os
import threading
import weakref
from collections.abc import Callable, Sequence
from ctypes import Structure, byref, c_char_p, c_int, c_void_p
from numbers import Real
from typing import Any

from . import errors
from ._header import free, library, vs_error, vs_progress_fn

FilePath = str | os.PathLike[str]
Progress = Callable[[float], object]

_EXCEPTIONS = {
    1: errors.ArgumentError,
    2: errors.InputError,
    3: errors.OutputError,
    4: errors.MemoryLimitError,
    5: errors.DeviceError,
}


def call(function: str, *arguments: object) -> None:
    error = vs_error()
    if status := getattr(library, function)(*arguments, byref(error)):
        message = error.message.decode(errors="replace")
        raise _EXCEPTIONS.get(status, errors.InternalError)(message)


def call_watched(
    function: str, *arguments: object, options: Structure, progress: Progress | None = None
) -> None:
    """Calls on another thread, so that this one can hear Ctrl-C and cancel the work."""
    failures: list[BaseException] = []
    done = threading.Event()

    def tell(share: float, _user: object) -> bool:
        try:
            if progress and not failures:
                progress(share)
        except BaseException as failure:  # noqa: BLE001 - raised again by the calling thread
            failures.append(failure)
        return bool(failures)

    def work() -> None:
        try:
            call(function, *arguments)
        except BaseException as failure:  # noqa: BLE001
            failures.append(failure)
        done.set()

    options.progress = vs_progress_fn(tell)
    threading.Thread(target=work).start()
    # The arguments must outlast the call, however often the wait is interrupted.
    while not done.is_set():
        try:
            done.wait()
        except BaseException as interruption:  # noqa: BLE001
            failures.insert(0, interruption)
    if failures:
        raise failures[0]


class Handle:
    """Owns an object of the library. It is passed as a pointer, and `out` receives the object."""

    def __init__(self, kind: str) -> None:
        self._as_parameter_ = c_void_p()
        self.out = byref(self._as_parameter_)
        weakref.finalize(self, _release, kind, self._as_parameter_, os.getpid()).atexit = False

    @property
    def address(self) -> int | None:
        return self._as_parameter_.value


def _release(kind: str, pointer: c_void_p, owner: int) -> None:
    # An engine's threads stayed behind in the parent of a forked process.
    if os.getpid() == owner:
        getattr(library, f"vs_{kind}_free")(pointer)


def make(kind: str, verb: str, *arguments: object) -> Handle:
    handle = Handle(kind)
    call(f"vs_{kind}_{verb}", *arguments, handle.out)
    return handle


def document(function: str, *arguments: object) -> Any:
    written = c_char_p()
    call(function, *arguments, c_int(0), byref(written))
    try:
        return json.loads(written.value or b"")
    finally:
        free(written)


def text(value: FilePath) -> bytes:
    encoded = os.fsencode(value)
    if b"\0" in encoded:
        raise errors.ArgumentError(f"{value!r} holds a null character")
    return encoded


def choice(name: str, value: str, choices: Sequence[str]) -> int:
    if value not in choices:
        raise errors.ArgumentError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return choices.index(value)


def count(name: str, value: float | None) -> int:
    """The library takes 0 for the default, and ctypes would wrap what is out of range."""
    if value is None:
        return 0
    if not (isinstance(value, Real) and 0 < value < 2**62 and value % 1 == 0):
        raise errors.ArgumentError(f"{name} must be a whole number from 1 up, not {value!r}")
    return int(value)


def positive(name: str, value: float | None) -> float:
    if value is not None and not value > 0:
        raise errors.ArgumentError(f"{name} must be above 0, not {value}")
    return value or 0.0

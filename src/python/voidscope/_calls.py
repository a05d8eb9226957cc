"""Calling the library: errors, ownership, text and interruption."""

import json
import os
import threading
import weakref
from collections.abc import Callable, Sequence
from ctypes import Structure, byref, c_char_p, c_int, c_void_p
from typing import Any

from . import errors
from ._header import STATUSES, free, library, vs_error, vs_progress_fn

FilePath = str | os.PathLike[str]
Progress = Callable[[float], object]

_SECONDS_BETWEEN_TICKS = 0.1
_EXCEPTIONS = {
    "argument": errors.ArgumentError,
    "input": errors.InputError,
    "output": errors.OutputError,
    "memory": errors.MemoryLimitError,
    "device": errors.DeviceError,
}


def call(function: str, *arguments: object) -> None:
    error = vs_error()
    if status := getattr(library, function)(*arguments, byref(error)):
        message = error.message.decode(errors="replace")
        raise _EXCEPTIONS.get(STATUSES[status], errors.InternalError)(message)


def watch(
    work: Callable[[], object],
    failures: list[BaseException],
    tick: Callable[[], object] | None = None,
) -> None:
    """Works on another thread, so that this one can hear Ctrl-C, and `tick` meanwhile.

    The work is to stop once there are `failures`, of which the first is then raised.
    """
    done = threading.Event()

    def guarded() -> None:
        try:
            work()
        except BaseException as failure:  # noqa: BLE001 - raised again by the calling thread
            failures.append(failure)
        done.set()

    threading.Thread(target=guarded).start()
    # The arguments must outlast the call, however often the wait is interrupted.
    while not done.is_set():
        try:
            if not done.wait(_SECONDS_BETWEEN_TICKS if tick else None) and tick and not failures:
                tick()
        except BaseException as interruption:  # noqa: BLE001
            failures.insert(0, interruption)
    if failures:
        raise failures[0]


def call_watched(
    function: str, *arguments: object, options: Structure, progress: Progress | None = None
) -> None:
    """A call that Ctrl-C, or an exception from `progress`, cancels by the options' callback."""
    failures: list[BaseException] = []

    def tell(share: float, _user: object) -> bool:
        try:
            if progress and not failures:
                progress(share)
        except BaseException as failure:  # noqa: BLE001 - raised again by the calling thread
            failures.append(failure)
        return bool(failures)

    options.progress = vs_progress_fn(tell)
    watch(lambda: call(function, *arguments), failures)


class Handle:
    """Owns an object of the library. It is passed as a pointer, and `out` receives the object."""

    def __init__(self, kind: str) -> None:
        self._as_parameter_ = c_void_p()
        self.out = byref(self._as_parameter_)
        self.release = weakref.finalize(self, _release, kind, self._as_parameter_, os.getpid())
        self.release.atexit = False

    @property
    def address(self) -> int | None:
        return self._as_parameter_.value


def _release(kind: str, pointer: c_void_p, owner: int) -> None:
    # An engine's threads stayed behind in the parent of a forked process.
    if os.getpid() == owner:
        getattr(library, f"vs_{kind}_free")(pointer)


def make(function: str, *arguments: object) -> Handle:
    """Calls a function whose name begins with the type that it makes."""
    handle = Handle(function.split("_")[1])
    call(function, *arguments, handle.out)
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

"""Threads, open devices and compiled kernels, kept between calls."""

import os
from ctypes import byref

from ._calls import Handle, make, text
from ._header import vs_engine_options

Machine = tuple[str, int, int]  # device, threads and memory; 0 is the default

_open: dict[Machine, Handle] = {}


def engine_options(machine: Machine) -> vs_engine_options:
    device, threads, memory = machine
    return vs_engine_options(devices=text(device), threads=threads, memory=memory)


def engine_for(machine: Machine) -> Handle:
    if engine := _open.get(machine):
        return engine
    return _open.setdefault(machine, make("vs_engine_new", byref(engine_options(machine))))


def close() -> None:
    """Releases the threads, devices and grids that earlier calls left. Later calls start anew."""
    _open.clear()


os.register_at_fork(after_in_child=close)

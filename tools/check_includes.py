#!/usr/bin/env python3
"""Checks the layout of src: a folder includes only folders on lower lines of LAYERS, no modules
include or call each other in a circle, each header compiles both alone and beside all the others, and
the library keeps Linux's own calls to one file.

Usage: tools/check_includes.py, after a build in build/
"""

import re
import subprocess
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

LAYERS = [
    "base",
    "math",
    "model compute",
    "io",
    "pores potential configspace chemistry",
    "landscape hardbody",
    "blocking route adsorption gcmc",
    "diffusion",
    "api",
    "output",
    "batch bench",
    "cli python",
    "mpi",
]
LEVEL = {folder: level for level, line in enumerate(LAYERS) for folder in line.split()}
# These use the library through its public header alone.
PROGRAMS = {"cli", "mpi", "python"}
# This is the body of two source files, and no header in the usual sense.
INCLUDED_BODY = "bench/counting_kernel.h"
LINUX_FILE = "base/linux.c"
LINUX_ONLY = re.compile(
    r'"[^"\n]*/(proc|sys)/|<(linux/\w+|malloc|sys/(epoll|inotify|prctl|syscall|sysinfo))\.h>'
    r"|\b(sched_[gs]etaffinity|sched_getcpu|pthread_\w+_np|madvise|mremap|mallopt|malloc_trim"
    r"|gettid|syscall|getrandom|memfd_create|get_nprocs|O_TMPFILE|_SC_PHYS_PAGES)\b"
)
SOURCE = Path(__file__).resolve().parent.parent / "src"
BUILD = SOURCE.parent / "build"


def included(path: Path) -> list[Path]:
    names = re.findall(r'^#include "(.+)"', path.read_text(), re.MULTILINE)
    found = [(start / name).resolve() for name in names for start in (SOURCE, path.parent)]
    return [header for header in found if header.exists() and header.is_relative_to(SOURCE)]


def module(path: Path) -> str:
    """A header and the sources of the same name are one module."""
    return f"{path.parent.name}/{path.name.split('.')[0]}"


def calls() -> list[tuple[Path, Path]]:
    """Each source of the library, with one that defines a symbol which it uses."""
    objects = sorted(BUILD.glob("CMakeFiles/objects*.dir/src/*/*.o"))
    sources = {str(path): SOURCE / path.parent.name / path.stem for path in objects}
    listing = subprocess.check_output(["nm", "-A", "-g", "-P", *sources], text=True)
    rows = [(sources[row[0][:-1]], row[1], row[2]) for row in map(str.split, listing.splitlines())]
    rows = [row for row in rows if row[0].exists()]  # a build keeps the objects of removed files
    homes = {symbol: source for source, symbol, kind in rows if kind in "TDRB"}
    return [(source, homes[name]) for source, name, kind in rows if kind == "U" and name in homes]


def layout_faults(files: list[Path]) -> list[str]:
    faults = [f"src/{f.name} is not in LAYERS" for f in SOURCE.iterdir() if f.name not in LEVEL]
    if faults:
        return faults
    uses: dict[str, set[str]] = {}
    includes = [(path, header) for path in files for header in included(path)]
    for user, used in sorted({*includes, *calls()}):
        folder, other = user.parent.name, used.parent.name
        is_internal = folder in PROGRAMS and other not in PROGRAMS
        if is_internal or (other != folder and LEVEL[other] >= LEVEL[folder]):
            faults.append(f"src/{folder}/{user.name} may not use {other}/{used.name}")
        if module(used) != module(user):
            uses.setdefault(module(user), set()).add(module(used))
    while True:
        try:
            TopologicalSorter(uses).prepare()
            return faults
        except CycleError as error:
            circle = error.args[1]
            faults.append("these use each other in a circle: " + ", ".join(circle[1:]))
            uses[circle[1]].remove(circle[0])


def linux_faults(files: list[Path]) -> list[str]:
    faults = []
    for path in files:
        name = str(path.relative_to(SOURCE))
        if name != LINUX_FILE and path.parent.name not in PROGRAMS:
            code = re.sub(r"/\*.*?\*/", "", path.read_text(), flags=re.DOTALL)
            for found in LINUX_ONLY.finditer(code):
                faults.append(f"src/{name} uses {found[0]}, which belongs in src/{LINUX_FILE}")
    return faults


def compiles(*headers: str) -> bool:
    root = SOURCE.parent
    folders = [f"-I{folder}" for folder in (SOURCE, root / "include", BUILD / "generated")]
    command = [
        "cc",
        "-std=gnu11",
        "-D_GNU_SOURCE",
        "-Werror",
        "-fsyntax-only",
        *folders,
        "-xc",
        "-",
    ]
    text = "".join(f'#include "{header}"\n' for header in headers)
    return subprocess.run(command, input=text, text=True, check=False).returncode == 0


def header_faults(files: list[Path]) -> list[str]:
    names = [str(path.relative_to(SOURCE)) for path in files if path.suffix == ".h"]
    plain = [name for name in names if name != INCLUDED_BODY]
    faults = [f"src/{name} does not compile alone" for name in plain if not compiles(name)]
    if not (compiles(*plain) and compiles(*reversed(plain))):
        faults.append("the headers do not compile together")
    return faults


def main() -> None:
    files = sorted(path for path in SOURCE.glob("*/*") if path.suffix in (".c", ".h", ".cpp"))
    faults = layout_faults(files) + linux_faults(files) + header_faults(files)
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()

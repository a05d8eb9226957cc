#!/usr/bin/env python3
"""Analyses structures as they are and with other origins and settings, and lists those that differ.

Usage: tools/compare_origins.py [--copies N] [--seed N] FILE... -- OPTIONS OF voidscope batch

Each copy has its atoms shifted at random and its axes exchanged. Compared are the channels'
dimensionalities, the number of pockets and, for an energy, the percolation, activation and escape
energies.
"""

import argparse
import itertools
import json
import math
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

BARRIER_OFF = 0.2  # kJ/mol
SAME_WELL = 0.1  # kJ/mol; pockets whose lowest energies are so close may be the same one
EXACT_ESCAPES = 100  # kT above the threshold; the manual claims less for a higher escape energy
COMPARED = ("analysed", "channels", "pockets", "percolation", "activation", "escape")

Row = dict[str, Any]


def moved(text: str, first_axis: int, rng: random.Random) -> str:
    """An extended XYZ file with another origin, and its axes in turn from the one given."""
    count, header, *atoms = text.splitlines()
    lattice = re.findall(r'Lattice="([^"]*)"', header)[0]
    vectors = lattice.split()
    shift = [3 * rng.random() for _ in range(3)]
    cut = 3 * first_axis
    lines = [count, header.replace(lattice, " ".join(vectors[cut:] + vectors[:cut]))]
    for words in map(str.split, atoms):
        position = [f"{float(word) + by:.8f}" for word, by in zip(words[1:4], shift, strict=True)]
        lines.append(" ".join([words[0], *position, *words[4:]]))
    return "\n".join(lines) + "\n"


def analyse(program: str, folder: Path, options: list[str]) -> dict[str, Row]:
    results = folder.with_suffix(".jsonl")
    files = map(str, sorted(folder.iterdir()))
    subprocess.run([program, "batch", *files, "--out", str(results), *options], check=False)
    rows = map(json.loads, results.read_text().splitlines())
    return {Path(row["structure"]["path"]).stem: row for row in rows if "channels" in row}


def moved_escape(row: Row, other: Row) -> tuple[float, float] | None:
    """An escape energy that no pocket of the same depth has in the other row, and the nearest one.

    Pockets are told by their depth and not their place, since a symmetric one has several minima.
    """
    highest = row["energy"]["threshold"] * (1 + EXACT_ESCAPES / row["settings"]["barrier"])
    for pocket in row["pockets"]:
        escape = pocket.get("escape_energy", math.inf)
        alike = [p for p in other["pockets"] if abs(p["lowest"] - pocket["lowest"]) < SAME_WELL]
        if escape < highest and alike:
            escapes = [p.get("escape_energy", math.inf) for p in alike]
            off, nearest = min((abs(e - escape), e) for e in escapes)
            if off > BARRIER_OFF:
                return escape, nearest
    return None


def differences(first: Row | None, second: Row | None) -> dict[str, tuple[Any, Any]]:
    if first is None or second is None:
        return {} if first is second else {"analysed": (bool(first), bool(second))}
    found: dict[str, tuple[Any, Any]] = {}
    channels = [sorted(c["dimensionality"] for c in row["channels"]) for row in (first, second)]
    if channels[0] != channels[1]:
        found["channels"] = channels[0], channels[1]
    if len(first["pockets"]) != len(second["pockets"]):
        found["pockets"] = len(first["pockets"]), len(second["pockets"])
    if "energy" not in first:
        return found
    for key in ("percolation", "activation"):
        one, other = (row["energy"].get(key, math.inf) for row in (first, second))
        if abs(one - other) > BARRIER_OFF:
            found[key] = one, other
    if escapes := moved_escape(first, second) or moved_escape(second, first):
        found["escape"] = escapes
    return found


def report(runs: list[dict[str, Row]]) -> None:
    names = sorted(set[str]().union(*runs))
    same = dict.fromkeys(COMPARED, len(names))
    for name in names:
        found: dict[str, tuple[Any, Any]] = {}
        for first, second in itertools.combinations(runs, 2):
            found |= differences(first.get(name), second.get(name))
        if found:
            print(name, *(f"{key} {one} and {other}" for key, (one, other) in found.items()))
        for key in found:
            same[key] -= 1
    for key, count in same.items():
        print(f"{key}: the same in {count} of {len(names)}")


def main() -> None:
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default="build/voidscope")
    parser.add_argument("--copies", type=int, default=1, help="of each structure")
    parser.add_argument("--seed", type=int, default=1, help="of the shifts")
    parser.add_argument("files", nargs="+", type=Path)
    args = parser.parse_args(sys.argv[1:split])
    rng = random.Random(args.seed)
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, str(number)) for number in range(args.copies + 1)]
        for folder in folders:
            folder.mkdir()
        for file in args.files:
            plain, *copies = (folder / f"{file.stem}.xyz" for folder in folders)
            command = [args.program, "info", str(file), "--write", str(plain)]
            subprocess.run(command, check=True, capture_output=True)
            for number, copy in enumerate(copies, 1):
                copy.write_text(moved(plain.read_text(), number % 3, rng))
        report([analyse(args.program, folder, sys.argv[split + 1 :]) for folder in folders])


if __name__ == "__main__":
    main()

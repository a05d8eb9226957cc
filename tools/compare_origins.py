#!/usr/bin/env python3
"""Analyses structures as they are and with another origin and setting, and lists those that differ.

Usage: tools/compare_origins.py [--program build/voidscope] FILE... -- OPTIONS OF voidscope batch

The second copy has its atoms shifted at random and its axes exchanged. Compared are the channels'
dimensionalities, the number of pockets and, for an energy, the percolation and activation energies.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

BARRIER_OFF = 0.2  # kJ/mol

Row = dict[str, Any]


def moved(text: str, rng: random.Random) -> str:
    """An extended XYZ file with the axes b, c, a and another origin."""
    count, header, *atoms = text.splitlines()
    lattice = re.findall(r'Lattice="([^"]*)"', header)[0]
    vectors = lattice.split()
    shift = [3 * rng.random() for _ in range(3)]
    lines = [count, header.replace(lattice, " ".join(vectors[3:] + vectors[:3]))]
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


def differences(first: Row, second: Row) -> dict[str, tuple[Any, Any]]:
    found: dict[str, tuple[Any, Any]] = {}
    channels = [sorted(c["dimensionality"] for c in row["channels"]) for row in (first, second)]
    if channels[0] != channels[1]:
        found["channels"] = channels[0], channels[1]
    if len(first["pockets"]) != len(second["pockets"]):
        found["pockets"] = len(first["pockets"]), len(second["pockets"])
    for key in ("percolation", "activation"):
        one, other = (row.get("energy", {}).get(key, 0) for row in (first, second))
        if abs(one - other) > BARRIER_OFF:
            found[key] = one, other
    return found


def main() -> None:
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default="build/voidscope")
    parser.add_argument("files", nargs="+", type=Path)
    args = parser.parse_args(sys.argv[1:split])
    rng = random.Random(1)
    with tempfile.TemporaryDirectory() as scratch:
        folders = Path(scratch, "plain"), Path(scratch, "moved")
        for folder in folders:
            folder.mkdir()
        for file in args.files:
            plain, other = (folder / f"{file.stem}.xyz" for folder in folders)
            command = [args.program, "info", str(file), "--write", str(plain)]
            subprocess.run(command, check=True, capture_output=True)
            other.write_text(moved(plain.read_text(), rng))
        first, second = (analyse(args.program, f, sys.argv[split + 1 :]) for f in folders)
    found = {name: differences(row, second[name]) for name, row in first.items() if name in second}
    for name, differing in sorted(found.items()):
        if differing:
            print(name, *(f"{key} {one} and {other}" for key, (one, other) in differing.items()))
    for key in ("channels", "pockets", "percolation", "activation"):
        print(f"{key}: the same in {sum(key not in d for d in found.values())} of {len(found)}")


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Holds predicted charges against those in the files, and the Henry coefficients that each give CO2.

Usage: tools/compare_charges.py [--program build/voidscope] FILE...

`tools/fit_charges.py --held-out FOLDER` saves MOFs that the model has not seen.
"""

import argparse
import json
import math
import re
import statistics
import subprocess
import tempfile
from pathlib import Path


def charges_of(program: str, file: Path, source: str, folder: Path) -> list[float] | str:
    """The atoms' charges, or why there are none."""
    command = [program, "info", str(file), "--charges", source, "--write", f"{folder}/x.xyz"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        return done.stderr.strip()
    _, header, *atoms = (folder / "x.xyz").read_text().splitlines()
    columns = re.findall(r"(\w+):[SRIL]:(\d+)", header.split("initial_charges")[0])
    return [float(atom.split()[sum(int(width) for _, width in columns)]) for atom in atoms]


def henry_coefficients(program: str, files: list[Path], source: str, folder: Path) -> list[float]:
    out = folder / f"{source}.jsonl"
    model = ["--cost", "energy", "--probe", "co2", "--forcefield", "uff", "--charges", source]
    command = [program, "batch", *map(str, files), "--out", str(out), "--measure", "none", *model]
    subprocess.run(command, capture_output=True, check=True)
    rows = {row["structure"]["path"]: row for row in map(json.loads, out.read_text().splitlines())}
    return [rows[str(file)]["adsorption"]["henry_unblocked"] for file in files]


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--program", default="build/voidscope")
    parser.add_argument("files", nargs="+", type=Path)
    args = parser.parse_args()
    errors: list[float] = []
    predicted = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file in args.files:
            ours, theirs = (charges_of(args.program, file, s, folder) for s in ("predict", "file"))
            if isinstance(ours, str) or isinstance(theirs, str):
                print(ours if isinstance(ours, str) else theirs)
                continue
            errors += [abs(a - b) for a, b in zip(ours, theirs, strict=True)]
            predicted.append(file)
        print(f"{len(predicted)} of {len(args.files)}; mean error {statistics.mean(errors):.4f} e")
        wanted = henry_coefficients(args.program, predicted, "file", folder)
        for source in ("predict", "none"):
            got = henry_coefficients(args.program, predicted, source, folder)
            pairs = zip(got, wanted, strict=True)
            factors = [math.exp(abs(math.log(a / b))) for a, b in pairs if a > 0 and b > 0]
            median, ninth = (statistics.quantiles(factors, n=10)[i] for i in (4, 8))
            print(
                f"{source}: off by a factor of {median:.2f} in the median, and {ninth:.2f} at 90 %"
            )


if __name__ == "__main__":
    main()

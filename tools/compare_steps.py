#!/usr/bin/env python3
"""Holds an energy's results on the default grid against those on a finer one.

Options that it does not know, such as --probe=co2, go to `voidscope analyze`.
"""

import argparse
import json
import math
import random
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HIGHEST_BARRIER = 100  # kJ/mol; those above it are of no use, and only good to a few per cent


@dataclass
class Difference:
    henry: float  # per cent; this and the next two are 0 where there is nothing to compare
    percolation: float  # kJ/mol, as is the next
    escape: float
    same_regions: bool


def write_random_cell(seed: int, folder: Path) -> Path:
    """Atoms strewn so densely that methane's barriers are around the default threshold."""
    draw = random.Random(seed)
    lengths = [draw.uniform(7, 13) for _ in range(3)]
    angles = [draw.uniform(70, 110) for _ in range(3)]
    lines = ["Processing: random", "Unit_cell: " + " ".join(map(str, lengths + angles))]
    for _ in range(round(math.prod(lengths) / draw.uniform(25, 60))):
        lines.append(f"{draw.choice('CNO')} {draw.random()} {draw.random()} {draw.random()}")
    path = folder / f"random-{seed}.cuc"
    path.write_text("\n".join(lines) + "\n")
    return path


def analyse(command: list[str]) -> Any:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(done.stderr)
    return json.loads(done.stdout)


def regions(result: Any) -> tuple[list[int], int]:
    return sorted(c["dimensionality"] for c in result["channels"]), len(result["pockets"])


def barrier_difference(coarse: float | None, fine: float | None) -> float:
    coarse, fine = (math.inf if energy is None else energy for energy in (coarse, fine))
    return coarse - fine if min(coarse, fine) < HIGHEST_BARRIER else 0


def escapes(result: Any) -> list[float]:
    return sorted(pocket.get("escape_energy", math.inf) for pocket in result["pockets"])


def compare(coarse: Any, fine: Any) -> Difference:
    same = regions(coarse) == regions(fine)
    henry = coarse["adsorption"]["henry"], fine["adsorption"]["henry"]
    pairs = zip(escapes(coarse), escapes(fine), strict=True) if same else []
    return Difference(
        100 * (henry[0] / henry[1] - 1) if henry[1] else 0,
        barrier_difference(coarse["energy"].get("percolation"), fine["energy"].get("percolation")),
        max((barrier_difference(*pair) for pair in pairs), key=abs, default=0),
        same,
    )


def summarise(differences: list[Difference]) -> None:
    for name, unit in (("henry", "%"), ("percolation", "kJ/mol"), ("escape", "kJ/mol")):
        values = sorted(getattr(difference, name) for difference in differences)
        print(f"{name}: {values[0]:+.2f} to {values[-1]:+.2f} {unit}")
    print(f"The same regions in {sum(d.same_regions for d in differences)} of {len(differences)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("structures", nargs="*", type=Path)
    parser.add_argument("--random", type=int, default=0, metavar="N", help="add N triclinic cells")
    parser.add_argument("--fine", default="0.1", metavar="H", help="the finer spacing")
    parser.add_argument("--voidscope", default="build/voidscope")
    args, options = parser.parse_known_args()
    if not args.structures and args.random < 1:
        parser.error("name structures, or ask for random ones")
    differences = []
    print(f"{'':24} {'Henry, %':>9} {'percolation':>12} {'escape':>8}")
    with tempfile.TemporaryDirectory() as folder:
        cells = [write_random_cell(seed, Path(folder)) for seed in range(args.random)]
        for path in args.structures + cells:
            command = [args.voidscope, "analyze", str(path), "--cost=energy", "--measure=none"]
            command += ["--json", *options]
            own = compare(analyse(command), analyse([*command, "--spacing", args.fine]))
            differences.append(own)
            row = f"{path.stem:24.24} {own.henry:+9.2f} {own.percolation:+12.2f} {own.escape:+8.2f}"
            print(row if own.same_regions else row + "  other regions", flush=True)
    summarise(differences)


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Runs RASPA2's molecular dynamics on what `voidscope export` writes, and holds its self-diffusion
along x, y and z against ours.

Usage: tools/compare_raspa_md.py --raspa PREFIX [--guests N] [--collisions N] FILE [options]

RASPA2 lacks Andersen's thermostat, so it is made here: the guests, which do not see each other, run
at constant energy for an exponential time, and then start again with new velocities. The cell must
have right angles. Both programs get one thread, and errors are one standard error.
"""

import argparse
import itertools
import json
import math
import random
import re
import shutil
import statistics
import tempfile
from pathlib import Path

from compare_raspa import run

THERMOSTAT_TIME = 10.0  # ps
LAG = 8  # collisions; the slope is taken from half of it to the whole
SETTLING_CYCLES = 300
APART = """OmitAdsorbateAdsorbateVDWInteractions yes
OmitAdsorbateAdsorbateCoulombInteractions yes
Ensemble NVE
"""
Positions = list[list[float]]


def run_raspa(
    args: argparse.Namespace, folder: Path, job: str, steps: int
) -> tuple[Positions, float]:
    """Each guest's first atom at the end, and the seconds taken. The first run places the guests."""
    is_first = not (folder / "RestartInitial").exists()
    for key, value in {
        "SimulationType": "MonteCarlo" if is_first else "MolecularDynamics",
        "NumberOfCycles": steps + 1,
        "PrintEvery": max(steps, 1),  # which is also when the places are written
        "CreateNumberOfMolecules": args.guests if is_first else 0,
    }.items():
        job = re.sub(rf"{key} \S+", f"{key} {value}", job)
    job = job.replace("WidomProbability 1", "ReinsertionProbability 1\n  TranslationProbability 1")
    more = f"TimeStep {args.step}\nRandomSeed {random.randrange(1, 10**9)}\n"
    more += f"RestartFile {'no' if is_first else 'yes'}\n"
    (folder / "simulation.input").write_text(
        job.replace("Framework 0", f"{APART}{more}\nFramework 0")
    )
    _, seconds = run([f"{args.raspa}/bin/simulate", "-i", "simulation.input"], folder)
    shutil.copytree(folder / "Restart", folder / "RestartInitial", dirs_exist_ok=True)
    restart = next(folder.glob("Restart/*/*")).read_text()
    found = re.findall(r"Adsorbate-atom-position: \d+ 0 +(\S+) +(\S+) +(\S+)", restart)
    return [[float(word) for word in words] for words in found], seconds


def slope_of(path: list[float], clock: list[float]) -> float:
    """One guest's coefficient along one axis, in m²/s, from its places at the collisions."""
    half = LAG // 2
    growths = [
        (c - a) ** 2 - ((b - a) ** 2 + (c - b) ** 2) / 2
        for a, b, c in zip(path, path[half:], path[LAG:], strict=False)
    ]
    return 1e-8 * sum(growths) / sum(b - a for a, b in zip(clock, clock[LAG:], strict=False))


def measured(values: list[float]) -> tuple[float, float]:
    return statistics.mean(values), statistics.stdev(values) / math.sqrt(len(values))


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__, allow_abbrev=False)
    parser.add_argument("--program", default="build/voidscope")
    parser.add_argument("--raspa", required=True, help="the folder above its bin")
    parser.add_argument("--guests", type=int, default=100)
    parser.add_argument("--collisions", type=int, default=32)
    parser.add_argument("--step", type=float, default=0.005, help="RASPA's time step in ps")
    args, options = parser.parse_known_args()
    options += ["--device", "host", "--threads", "1", "--json"]
    random.seed(0)
    # All guests collide at once, so the times are spread evenly over their distribution.
    times = [-math.log((i + 0.5) / args.collisions) for i in range(args.collisions)]
    times = [THERMOSTAT_TIME * time / statistics.mean(times) for time in times]
    random.shuffle(times)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run([args.program, "export", "--for", "raspa2", "--out", name, *options])
        job = (folder / "simulation.input").read_text()
        frames = [run_raspa(args, folder, job, SETTLING_CYCLES)]
        _, starting = run_raspa(args, folder, job, 0)
        frames += [run_raspa(args, folder, job, round(time / args.step)) for time in times]
    their_seconds = sum(seconds - starting for _, seconds in frames[1:])
    clock = [0.0, *itertools.accumulate(times)]
    slopes = [
        [
            slope_of([places[guest][axis] for places, _ in frames], clock)
            for guest in range(args.guests)
        ]
        for axis in range(3)
    ]
    text, our_seconds = run([args.program, "diffusion", *options])
    ours = json.loads(text)["diffusion"]
    rows = {
        name: (*measured(slopes[k]), ours["tensor"][k][k], ours["tensor_error"][k][k])
        for k, name in enumerate("xyz")
    }
    means = [statistics.mean(guest) for guest in zip(*slopes, strict=True)]
    rows["mean"] = (*measured(means), ours["coefficient"], ours["error"])
    for name, row in rows.items():
        print("{}: raspa2 {:.3g} ± {:.2g}, voidscope {:.3g} ± {:.2g}".format(name, *row))
    value, error, own, own_error = rows["mean"]
    gain = their_seconds * (error / value) ** 2 / (our_seconds * (own_error / own) ** 2)
    print(f"seconds: raspa2 {their_seconds:.0f}, voidscope {our_seconds:.2f} by {ours['method']}")
    print(f"to voidscope's error, raspa2 takes {gain:.0f} times as long")


if __name__ == "__main__":
    main()

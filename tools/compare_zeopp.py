#!/usr/bin/env python3
"""Times voidscope against Zeo++, one thread each and whole processes, and compares their answers.

Zeo++'s `network` comes with conda-forge's zeopp-lsmo. Peak memory needs GNU time.
"""

import argparse
import json
import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

PROBE = "1.825"
ZEOPP_OPTIONS = f"-ha -res -sa {PROBE} {PROBE} 2000 -vol {PROBE} {PROBE} 50000 -block {PROBE} 100"


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: str | None  # None after a failure


def run(command: list[str], folder: Path) -> Run:
    # A child of this process would be charged with Python's own memory.
    measured = ["time", "-q", "-f", "%M", "-o", "peak", *command]
    began = time.perf_counter()
    done = subprocess.run(measured, cwd=folder, capture_output=True, text=True, check=False)
    seconds = time.perf_counter() - began
    kilobytes = int((folder / "peak").read_text())
    return Run(seconds, kilobytes / 1024, None if done.returncode else done.stdout)


def compare(path: Path, voidscope: str, network: str) -> tuple[Run, Run] | None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copy(path, folder / "s.cif")
        options = ["--probe", PROBE, "--threads", "1", "--block", "ours.block", "--json"]
        ours = run([voidscope, "analyze", "s.cif", *options], folder)
        theirs = run([network, *ZEOPP_OPTIONS.split(), "s.cif"], folder)
        if ours.output is None or theirs.output is None:
            print(f"{path.name}: {'voidscope' if ours.output is None else 'Zeo++'} failed")
            return None
        included, free = map(float, (folder / "s.res").read_text().split()[1:3])
    diameters = json.loads(ours.output)["diameters"]
    print(
        f"{path.name:32.32} {ours.seconds:8.4f} {theirs.seconds:8.2f} {ours.megabytes:7.1f}"
        f" {theirs.megabytes:7.0f} {included - diameters['included']:+8.3f}"
        f" {free - diameters['free']:+8.3f}",
        flush=True,
    )
    return ours, theirs


def summarise(pairs: list[tuple[Run, Run]]) -> None:
    ours, theirs = (sum(pair[i].seconds for pair in pairs) / len(pairs) for i in (0, 1))
    least = min(b.seconds / a.seconds for a, b in pairs)
    print(f"Mean time: {ours:.4f} s against {theirs:.2f} s, {theirs / ours:.0f} times", end="")
    print(f" (at least {least:.0f} on each)")
    ours, theirs = (max(pair[i].megabytes for pair in pairs) for i in (0, 1))
    least = min(b.megabytes / a.megabytes for a, b in pairs)
    print(
        f"Peak memory: {ours:.1f} MB against {theirs:.0f} MB (at least {least:.0f} times on each)"
    )


def program(name: str) -> str:
    found = shutil.which(name)
    if found is None:
        raise argparse.ArgumentTypeError(f"cannot find {name}")
    return str(Path(found).resolve())


def arguments(description: str) -> tuple[list[Path], str, str]:
    """Returns the structures, and the paths of voidscope and of Zeo++."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("list", type=Path, help="a CIF on each line, relative to this file")
    parser.add_argument("--every", type=int, default=1, metavar="K", help="take every K-th")
    parser.add_argument("--voidscope", type=program, default="build/voidscope")
    parser.add_argument("--network", type=program, default="network")
    args = parser.parse_args()
    names = [line.strip() for line in args.list.read_text().splitlines() if line.strip()]
    return [args.list.parent / name for name in names[:: args.every]], args.voidscope, args.network


def main() -> None:
    paths, voidscope, network = arguments(__doc__)
    print(f"{'':32} {'seconds':^17} {'peak MB':^15} {'Zeo++ is off, Å':^17}")
    print(f"{'':32} {'ours':>8} {'Zeo++':>8} {'ours':>7} {'Zeo++':>7} {'included':>8} {'free':>8}")
    pairs = [pair for path in paths if (pair := compare(path, voidscope, network))]
    if not pairs:
        raise SystemExit("nothing could be compared")
    summarise(pairs)


if __name__ == "__main__":
    main()

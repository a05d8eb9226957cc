#!/usr/bin/env python3
"""Runs RASPA2 or RASPA3 on what `voidscope export` writes, and holds its figures against ours.

Usage: tools/compare_raspa.py --raspa PREFIX [--for raspa3] [--cycles N] FILE [voidscope's options]

Without --pressures the Henry coefficients are compared, and with one pressure the loadings. Both
programs get one thread. RASPA's errors are the 95 % intervals that it reports.
"""

import argparse
import json
import re
import resource
import subprocess
import tempfile
from pathlib import Path

NUMBER = r"(-?[\d.]+(?:e[+-]?\d+)?)"
FIGURE = rf"{NUMBER}\s+\+/-\s+{NUMBER}"
HENRY = {
    "raspa2": rf"\] Average Henry coefficient:\s+{FIGURE}",
    "raspa3": rf"Average Henry coefficient:\s+{FIGURE} \[mol/kg/Pa\]",
}
LOADING = {
    "raspa2": rf"Average loading absolute \[mol/kg framework\]\s+{FIGURE}",
    "raspa3": rf"Abs\. loading average\s+{FIGURE} \[mol/kg",
}


def run(command: list[str], folder: Path | None = None) -> tuple[str, float]:
    """The output, and the processor seconds taken."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.check_output(command, cwd=folder, text=True, stderr=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return output, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def set_cycles(folder: Path, cycles: int) -> None:
    """A run that needs to settle first gets half as many for that."""
    path = next(folder.glob("simulation.*"))
    text = re.sub(r'(NumberOfCycles"?:? )\d+', rf"\g<1>{cycles}", path.read_text())
    path.write_text(re.sub(r'(InitializationCycles"?:? )[1-9]\d*', rf"\g<1>{cycles // 2}", text))


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__, allow_abbrev=False)
    parser.add_argument("--program", default="build/voidscope")
    parser.add_argument("--raspa", required=True, help="the folder above its bin")
    parser.add_argument("--for", dest="peer", choices=list(HENRY), default="raspa2")
    parser.add_argument("--cycles", type=int, default=20000)
    args, options = parser.parse_known_args()
    options += ["--device", "host", "--threads", "1", "--json"]
    has_pressure = any(word.startswith("--pressures") for word in options)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        text, our_seconds = run(
            [args.program, "export", "--for", args.peer, "--out", name, *options]
        )
        exported = json.loads(text)["export"]
        set_cycles(folder, args.cycles)
        _, their_seconds = run(f"{args.raspa}/bin/{exported['command']}".split(), folder)
        report = next(
            folder.glob("Output/*/*" if args.peer == "raspa2" else "output/*.txt")
        ).read_text()
    ours = [f"{gas['henry']:.4g}" for gas in exported["components"]]
    if has_pressure:
        text, our_seconds = run([args.program, "isotherm", *options])
        gases = json.loads(text)["isotherm"]["points"][0]["components"]
        ours = [
            f"{gas['loading']:.4g} ± {100 * gas['error'] / gas['loading']:.2f} %" for gas in gases
        ]
    theirs = re.findall((LOADING if has_pressure else HENRY)[args.peer], report)[-len(ours) :]
    for gas, own, (value, error) in zip(exported["components"], ours, theirs, strict=True):
        spread = 100 * float(error) / float(value)
        print(f"{gas['name']}: {args.peer} {float(value):.4g} ± {spread:.2f} %, voidscope {own}")
    print(f"seconds: {args.peer} {their_seconds:.1f}, voidscope {our_seconds:.2f}")


if __name__ == "__main__":
    main()

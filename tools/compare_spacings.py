#!/usr/bin/env python3
"""Shows how a hard molecule's results settle as the steps shrink. All atoms get one radius.

The last column is the largest such radius at which it still has a channel, by bisection to 0.01 Å.
Options that it does not know go to `voidscope analyze`.
"""

import argparse
import bisect
import tempfile
from pathlib import Path
from typing import Any

from compare_steps import analyse

TRIED = [hundredths / 100 for hundredths in range(100, 200)]


def analyse_with_radius(command: list[str], elements: list[str], radius: float) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        radii = Path(folder, "equal.rad")
        radii.write_text("".join(f"{element} {radius}\n" for element in elements))
        return analyse([*command, "--radii", str(radii)])


def largest_radius(command: list[str], elements: list[str]) -> str:
    def closes(radius: float) -> bool:
        return not analyse_with_radius(command, elements, radius)["channels"]

    first = bisect.bisect(TRIED, False, key=closes)
    if first == 0:
        return f"< {TRIED[0]:.2f}"
    return f"{'≥ ' if first == len(TRIED) else ''}{TRIED[first - 1]:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("file")
    parser.add_argument("spacings", nargs="+", type=float)
    parser.add_argument("--radius", type=float, default=1.35, help="for all but the last column")
    parser.add_argument("--voidscope", default="build/voidscope")
    args, options = parser.parse_known_args()
    elements = list(analyse([args.voidscope, "info", args.file, "--json"])["structure"]["elements"])
    print("Spacing  Configurations  Channels         Å³  Pockets         Å³  Largest radius")
    for spacing in args.spacings:
        command = [args.voidscope, "analyze", args.file, "--json", f"--spacing={spacing}", *options]
        result = analyse_with_radius(command, elements, args.radius)
        volume = result["volume"]
        print(
            f"{spacing:7} {result['grid']['points']:15.2g}"
            f" {len(result['channels']):9} {volume['accessible']:10.3f}"
            f" {len(result['pockets']):8} {volume['inaccessible']:10.3f}"
            f" {largest_radius(command, elements):>15}",
            flush=True,
        )


if __name__ == "__main__":
    main()

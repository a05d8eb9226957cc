#!/usr/bin/env python3
"""Gives Zeo++'s `network` and `voidscope network` the same flags, and compares their files.

Each gap is held against Zeo++'s own error; one that exceeds it is marked with ! and fails the run.
docs/zeopp.md explains the columns.
"""

import math
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from statistics import mean

import zeopp_files as read
from compare_zeopp import arguments

PROBE = 1.3
PER_ATOM, PER_CELL, FEW = 2000, 50000, 5000  # samples
LARGEST_ATOM = 2.75  # Å: potassium's default radius
DEVIATIONS = 4
CLUSTER_ERROR = 0.1  # Å in a diameter, from the clusters that -ha puts in place of atoms
NODE_ERROR = 0.1  # in a share: it sizes pores by spheres on Voronoi nodes, and misses wider ones
SMIRNOV = 2.23  # two samples of one distribution exceed this once in 10 000 times
RADII = f"{PROBE} {PROBE}"
# -ha's clusters would leak into Zeo++'s structures and grids.
PLAIN = "-res plain.res -cssr -v1 -xyz -cif out.cif"
GRIDS, MOST_ATOMS_FOR_GRIDS = "-gridG -gridGBohr bohr.cube", 40  # it takes minutes on more
ACCURATE = (
    f"-ha -res -resex axes.res -chan {PROBE} -sa {RADII} {PER_ATOM} -vol {RADII} {PER_CELL}"
    f" -volpo {RADII} {PER_CELL} -volpo {RADII} {FEW} few.volpo -psd {RADII} {FEW}"
    f" -block {PROBE} 100 -ray_atom {RADII} {PER_CELL} -axs {PROBE}"
)
EQUAL_RADII = f"-r equal.rad -resex equal.res -chan {PROBE} equal.chan"
REPORTS = ["s.res", "axes.res", "s.chan", "s.sa", "s.vol", "s.volpo", "s.psd_histo", "s.ray_atom"]


@dataclass
class Gap:
    """Zeo++'s figure less ours, and the range that its own error allows."""

    name: str
    value: float | None  # None if it was not compared
    least: float = -math.inf
    most: float = math.inf

    def explained(self) -> bool:
        return self.value is None or self.least <= self.value <= self.most

    def __str__(self) -> str:
        return "" if self.value is None else f"{self.value:.2g}{'' if self.explained() else '!'}"


def within(name: str, value: float | None, bound: float) -> Gap:
    return Gap(name, value, -bound, bound)


def widest(ours: read.Vector, theirs: read.Vector) -> float:
    return max((b - a for a, b in zip(ours, theirs, strict=True)), key=abs)


def run(command: list[str], structure: Path, folder: Path) -> None:
    def call(flags: str) -> None:
        words = [*command, *flags.split(), "s.cif"]
        subprocess.run(words, cwd=folder, capture_output=True, check=True)

    folder.mkdir()
    shutil.copy(structure, folder / "s.cif")
    call(PLAIN)
    elements = [
        element for element, _ in read.atoms(folder / "s.v1", read.vectors(folder / "s.v1"))
    ]
    if len(elements) <= MOST_ATOMS_FOR_GRIDS:
        call(GRIDS)
    call(ACCURATE)
    (folder / "Ray_Info.txt").unlink(missing_ok=True)  # Zeo++ leaves it unasked
    (folder / "equal.rad").write_text("".join(f"{e} 1.5\n" for e in sorted(set(elements))))
    call(EQUAL_RADII)


def stray(atoms: list[read.Atom], others: list[read.Atom], cell: list[read.Vector]) -> float:
    """The farthest that any atom is from one of its element among the others."""
    return max(
        min(
            (read.separation(a, b, cell) for kind, b in others if kind == element), default=math.inf
        )
        for element, a in atoms
    )


def files(ours: Path, theirs: Path) -> Iterator[Gap]:
    names = {path.name for path in ours.iterdir()} ^ {path.name for path in theirs.iterdir()}
    layouts = sum(read.layout(ours / name) != read.layout(theirs / name) for name in REPORTS)
    yield within("layout", len(names) + layouts, 0)
    cell, farthest = read.vectors(ours / "s.v1"), 0.0
    for name in ("s.cssr", "s.v1", "s.xyz", "out.cif"):
        a, b = (read.atoms(folder / name, cell) for folder in (ours, theirs))
        farthest = max(farthest, stray(a, b, cell), stray(b, a, cell))
    # It keeps the near copies that symmetry makes of a rounded special position, and weighs them.
    copies = len(b) - len(a)
    yield Gap("copies", copies, least=0)
    yield within("atoms", farthest, 0.01)
    mine, its = (read.keyed(folder / "s.vol")["Density"][0] for folder in (ours, theirs))
    yield Gap("density %", 100 * (its / mine - 1), -0.05, 0.05 + 100 * copies / len(a))
    gaps = []
    for path in theirs.glob("*.cube"):
        one, two = read.cube(ours / path.name), read.cube(path)
        same = one.shape == two.shape
        gaps.append(widest(one.steps + one.values, two.steps + two.values) if same else math.inf)
    yield within("cube", max(gaps, key=abs, default=None), 1e-3)


def diameters(ours: Path, theirs: Path) -> Iterator[Gap]:
    def gaps(name: str, columns: list[int]) -> read.Vector:
        a, b = (read.rows(folder / name)[-1] for folder in (ours, theirs))
        return [b[k] - a[k] for k in columns]

    whole, with_axes, along = [0, 1], [0, 1, 3, 4, 5], [2, 6, 7, 8]
    yield Gap("D plain", max(gaps("plain.res", whole), key=abs))
    accurate = gaps("s.res", whole) + gaps("s.chan", whole) + gaps("axes.res", with_axes)
    yield within("D -ha", max(accurate, key=abs), CLUSTER_ERROR)
    # Among atoms of one size it has the true Voronoi cells.
    yield within("D equal", max(gaps("equal.res", with_axes), key=abs), 0.01)
    # It looks along one path, which can miss the widest cage that the free sphere reaches.
    on_path = gaps("axes.res", along)
    yield Gap("Dif least", min(on_path))
    yield Gap("Dif most", max(on_path), most=CLUSTER_ERROR)


def pores(ours: Path, theirs: Path) -> Iterator[Gap]:
    differ = sum(
        read.dimensionalities(ours / name) != read.dimensionalities(theirs / name)
        for name in ("s.chan", "equal.chan")
    )
    yield within("channels", differ, 0)
    a, b = (read.keyed(folder / "s.vol")["Number_of_pockets"][0] for folder in (ours, theirs))
    yield Gap("pockets", b - a)
    # It centres each sphere on a sample in a pocket, and ours cover all pockets.
    cell, spheres = read.vectors(ours / "s.v1"), read.rows(ours / "s.block", 1)
    bare = sum(
        all(read.separation(centre, sphere, cell) >= sphere[3] for sphere in spheres)
        for centre in read.rows(theirs / "s.block", 1)
    )
    yield within("spheres", bare, 0)


def amounts(ours: Path, theirs: Path) -> Iterator[Gap]:
    def both(name: str, *keys: str) -> tuple[float, float]:
        a, b = (sum(read.keyed(f / name)[key][0] for key in keys) for f in (ours, theirs))
        return a, b

    def deviations(name: str, key: str, one_sample: float, whole: float = math.inf) -> Gap:
        a, b = both(name, key)
        deviation = math.sqrt(one_sample * max(one_sample, a * (1 - a / whole)))
        return within(key.split("_")[0] + " σ", (b - a) / deviation, DEVIATIONS)

    for key in ("ASA_A^2", "NASA_A^2"):
        yield deviations("s.sa", key, 4 * math.pi * (LARGEST_ATOM + PROBE) ** 2 / PER_ATOM)
    for key in ("AV_Volume_fraction", "NAV_Volume_fraction"):
        yield deviations("s.vol", key, 1 / PER_CELL, 1)
    # It counts only what the spheres around its own open samples cover, so it falls short,
    # by about half as much with ten times as many.
    least = -math.inf
    for name, samples in (("few.volpo", FEW), ("s.volpo", PER_CELL)):
        a, b = both(name, "POAV_Volume_fraction", "PONAV_Volume_fraction")
        noise = DEVIATIONS * math.sqrt(a * (1 - a) / samples)
        yield Gap(f"PO {samples}", 100 * (b - a), 100 * (least - noise), 100 * noise)
        least = min(b - a, 0) / 2


def sizes(ours: Path, theirs: Path) -> Iterator[Gap]:
    _, a = read.distribution(ours / "s.psd_histo")
    samples, b = read.distribution(theirs / "s.psd_histo")
    # Its error in a diameter can move a whole cage into the next bin.
    gaps = [b[i] - min(max(b[i], a[i + 1]), a[i - 1]) for i in range(1, len(a) - 1)]
    noise = 2 / math.sqrt(max(samples, 1))
    yield Gap("PSD", max(gaps, key=abs) if samples else None, -noise - NODE_ERROR, noise)


def rays(ours: Path, theirs: Path) -> Iterator[Gap]:
    a, b = (list(accumulate(read.rays(folder / "s.ray_atom"))) for folder in (ours, theirs))
    share = (a[-1] + b[-1]) / 2 / PER_CELL
    deviation = math.sqrt(2 * max(1, PER_CELL * share * (1 - share)))
    yield within("rays σ", (b[-1] - a[-1]) / deviation, DEVIATIONS)
    gap = None
    if a[-1] and b[-1]:
        gap = widest([n / a[-1] for n in a], [n / b[-1] for n in b])
        gap /= math.sqrt(1 / a[-1] + 1 / b[-1])
    yield within("lengths", gap, SMIRNOV)


def nodes(ours: Path, theirs: Path) -> Iterator[Gap]:
    # The two have different nodes, so all that they share is whether any is accessible.
    a, b = (any(read.accessible_nodes(folder / "s.axs")) for folder in (ours, theirs))
    yield within("nodes", b - a, 0)


def compare(structure: Path, voidscope: str, network: str) -> list[Gap]:
    with tempfile.TemporaryDirectory() as name:
        ours, theirs = Path(name, "ours"), Path(name, "theirs")
        run([voidscope, "network"], structure, ours)
        run([network], structure, theirs)
        parts = (files, diameters, pores, amounts, sizes, rays, nodes)
        return [gap for part in parts for gap in part(ours, theirs)]


def print_row(title: str, cells: list[str]) -> None:
    print(f"{title:16.16}", *(f"{cell:>9}" for cell in cells), flush=True)


def main() -> None:
    paths, voidscope, network = arguments(__doc__)
    table: list[list[Gap]] = []
    for path in paths:
        try:
            gaps = compare(path, voidscope, network)
        except subprocess.CalledProcessError as error:
            print(f"{path.name}: {error.cmd[0]} ended with status {error.returncode}")
            continue
        if not table:
            print_row("", [gap.name for gap in gaps])
        print_row(path.stem, list(map(str, gaps)))
        table.append(gaps)
    columns = [[g.value for g in gaps if g.value is not None] for gaps in zip(*table, strict=True)]
    for title, figure in (("least", min), ("mean", mean), ("most", max)):
        print_row(title, [f"{figure(column):.2g}" if column else "" for column in columns])
    passed = sum(all(gap.explained() for gap in gaps) for gaps in table)
    print(f"{passed} of {len(paths)} differ only by Zeo++'s own error")
    raise SystemExit(not paths or passed < len(paths))


if __name__ == "__main__":
    main()

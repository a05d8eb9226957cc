#!/usr/bin/env python3
"""Holds a result for hard atoms against brute force, which shares no geometry with voidscope.

The probe is a sphere or a rigid molecule. Options that it does not know go to `voidscope analyze`.
Needs NumPy and SciPy, and some minutes for a sphere.
"""

import argparse
import itertools
import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import zeopp_files as read
from numpy.typing import NDArray
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation
from scipy.stats.qmc import Sobol

Array = NDArray[np.float64]
INSERTIONS, ON_EACH_ATOM, SEARCHED = 2**22, 2**14, 2**15
SIZED = 2000  # points at which the pore size is sought
draw = np.random.default_rng(1)


class Balls:
    """A periodic set of them, with the images up to `reach` from the cell."""

    def __init__(self, cell: Array, centres: Array, radii: Array, reach: float) -> None:
        self.cell, self.inverse = cell, np.linalg.inv(cell)
        self.centres, self.radii = centres @ cell, radii
        margin = (reach + radii.max(initial=0)) * np.linalg.norm(self.inverse, axis=0)
        shifts = list(itertools.product(*(range(-int(m) - 1, int(m) + 2) for m in margin)))
        self.trees = {}
        for radius in set(radii):
            images = (centres[radii == radius, None] % 1 + shifts).reshape(-1, 3)
            self.trees[radius] = KDTree(images[(abs(images - 0.5) <= 0.5 + margin).all(1)] @ cell)

    def clearance(self, points: Array) -> Array:
        wrapped = points @ self.inverse % 1 @ self.cell
        least = np.full(points.shape[:-1], np.inf)
        for radius, tree in self.trees.items():
            least = np.minimum(least, tree.query(wrapped, workers=-1)[0] - radius)
        return least

    def spread(self, count: int) -> Array:
        return np.asarray(Sobol(3, seed=1).random(count) @ self.cell)


def largest_holding(atoms: Balls, points: Array, searches: int, steps: int) -> Array:
    """The radius of the largest empty sphere around each point that random searches find."""
    held = np.repeat(points[:, None], searches, axis=1)
    centres, radii = held.copy(), atoms.clearance(held)
    for step in np.geomspace(1.5, 0.002, steps):
        # Near a wall only short steps succeed, so the first ones must vary in length too.
        lengths = step * draw.random((*radii.shape, 1)) ** 2
        tried = centres + lengths * draw.normal(size=held.shape)
        room = atoms.clearance(tried)
        better = (room > radii) & (np.linalg.norm(tried - held, axis=-1) <= room)
        centres[better], radii[better] = tried[better], room[better]
    return np.asarray(radii.max(axis=1))


def show(name: str, ours: float, sampled: float, deviation: float = 0) -> None:
    print(f"{name:28} {ours:10.3f} {sampled:10.3f}" + (f" ± {deviation:.3f}" if deviation else ""))


def compare_volumes(result: Any, atoms: Balls, spheres: Balls) -> None:
    """An insertion counts as trapped if any of its sites is in a blocking sphere."""
    settings = result["settings"]
    ball = {"position": [0, 0, 0], "radius": settings["probe"]}
    sites = settings["molecule"]["atoms"] if "molecule" in settings else [ball]
    anchors, turns = atoms.spread(INSERTIONS), Rotation.random(INSERTIONS, random_state=1)
    places = np.stack([anchors + turns.apply(site["position"]) for site in sites], axis=1)
    for i, site in enumerate(sites):
        places = places[atoms.clearance(places[:, i]) > site["radius"]]
    trapped = int((spheres.clearance(places) < 0).any(axis=1).sum())
    each = result["structure"]["volume"] / INSERTIONS
    for key, count in (("accessible", len(places) - trapped), ("inaccessible", trapped)):
        show(f"Volume, {key}, Å³", result["volume"][key], count * each, count**0.5 * each)


def compare_surface(result: Any, atoms: Balls) -> None:
    probe, area, variance = result["settings"]["probe"], 0.0, 0.0
    for centre, grown in zip(atoms.centres, atoms.radii + probe, strict=True):
        outward = draw.normal(size=(ON_EACH_ATOM, 3))
        outward *= (grown + 1e-9) / np.linalg.norm(outward, axis=1, keepdims=True)
        count = (atoms.clearance(centre + outward) > probe).sum()
        each = 4 * np.pi * grown**2 / ON_EACH_ATOM
        area, variance = area + count * each, variance + count * each**2
    ours = result["surface"]["accessible"] + result["surface"]["inaccessible"]
    show("Surface, Å²", ours, area, variance**0.5)


def compare_searches(result: Any, atoms: Balls, spheres: Balls) -> None:
    probe, points = result["settings"]["probe"], atoms.spread(SEARCHED)
    room = atoms.clearance(points)
    shell = points[(room > 0) & (room <= probe)]
    swept = (room > probe).sum() + (
        largest_holding(atoms, shell, searches=6, steps=300) > probe
    ).sum()
    ours = sum(result["occupiable"][f"{key}_fraction"] for key in ("accessible", "inaccessible"))
    show("Occupiable, % of the cell", 100 * ours, 100 * swept / SEARCHED)
    points = atoms.spread(8 * SEARCHED)
    points = points[(atoms.clearance(points) > probe) & (spheres.clearance(points) > 0)][:SIZED]
    if len(points):
        diameters, psd = 2 * largest_holding(atoms, points, searches=32, steps=1000), result["psd"]
        shares = [float((diameters >= diameter).mean()) for diameter in psd["diameter"]]
        pairs = zip(psd["cumulative"], shares, strict=True)
        show("Pore sizes, furthest apart", *max(pairs, key=lambda pair: abs(pair[0] - pair[1])))


def read_atoms(program: str, file: str, result: Any) -> Balls:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "cell.v1")
        subprocess.check_output([program, "info", file, "--write", str(path)])
        cell = read.vectors(path)
        elements, centres = zip(*read.atoms(path, cell), strict=True)
    settings = result["settings"]
    radii = np.array([settings["atom_radii"][element] for element in elements])
    sphere = "molecule" not in settings
    reach = result["diameters"]["included"] if sphere else settings["molecule"]["enclosing_radius"]
    return Balls(np.array(cell), np.array(centres), radii, reach + 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("file")
    parser.add_argument("--voidscope", default="build/voidscope")
    args, options = parser.parse_known_args()
    command = [args.voidscope, "analyze", args.file, "--json", "--measure=all", *options]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(done.stderr)
    result = json.loads(done.stdout)
    if "energy" in result or result["settings"].get("molecule", {}).get("joints"):
        parser.error("energies and flexible molecules are not compared")
    atoms = read_atoms(args.voidscope, args.file, result)
    rows = np.array([[*s["centre"], s["radius"]] for s in result["blocking_spheres"]])
    rows = rows.reshape(-1, 4)
    spheres = Balls(atoms.cell, rows[:, :3], rows[:, 3], 0)
    print(f"{'':28} {'voidscope':>10} {'sampled':>10}")
    compare_volumes(result, atoms, spheres)
    if "surface" in result:
        compare_surface(result, atoms)
        compare_searches(result, atoms, spheres)


if __name__ == "__main__":
    main()

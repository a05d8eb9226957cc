#!/usr/bin/env python3
"""Fits the model of partial charges, and writes src/chemistry/charge_weights.inc.

Usage: tools/fit_charges.py [--held-out FOLDER] DATA.extxyz[.xz]

DATA holds MOFs with DDEC charges, each with a name that begins with its CSD code. Their bonds come
from build/libvoidscope.so, so that the fit sees what the library will. A tenth of the codes are
held out, and never fitted; --held-out saves those MOFs. It needs NumPy, SciPy and gemmi, and takes
about six minutes on one core. src/chemistry/charge_model.c describes the network.
"""

import argparse
import ctypes as c
import json
import lzma
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gemmi
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

ROOT = Path(__file__).resolve().parent.parent
WIDTH, LAYERS = 32, 6
ELEMENTS = 104
BATCH, RATE, DECAY = 16, 3e-3, 0.03
FEWEST_FOR_ELEMENT = 3  # MOFs
FAULTS = {"overlap", "unmarked_disorder", "coordination", "hydrogens_missing"}

Array = NDArray[Any]
Weights = dict[str, Array]


class Bond(c.Structure):
    _fields_ = (
        ("first", c.c_size_t),
        ("second", c.c_size_t),
        ("image", c.c_int * 3),
        ("length", c.c_double),
    )


@dataclass
class Mof:
    """Atoms that the network cannot tell apart are merged, and `counts` says how many each is."""

    elements: Array
    charges: Array
    counts: Array
    bonds: Any
    stretches: Any
    environments: set[str]


def frames(path: Path) -> Iterator[str]:
    lines = (lzma.open if path.suffix == ".xz" else open)(path, "rt").readlines()
    first = 0
    while first < len(lines):
        end = first + int(lines[first]) + 2
        yield "".join(lines[first:end])
        first = end


def environments_of(elements: Array, pairs: Array) -> set[str]:
    """As src/chemistry/charge_domain.c defines them."""
    symbols = [gemmi.Element(int(number)).name for number in range(ELEMENTS)]
    is_metal = [gemmi.Element(int(number)).is_metal for number in range(ELEMENTS)]
    around: list[list[int]] = [[] for _ in elements]
    found = set()
    for first, second in pairs:
        if not is_metal[elements[second]]:
            around[first].append(elements[second])
    for element, neighbours in zip(elements, around, strict=True):
        if is_metal[element]:
            found |= {f"{symbols[element]}:{symbols[other]}" for other in neighbours}
        else:
            found.add(f"{symbols[element]}:{''.join(symbols[n] for n in sorted(neighbours))}")
    return found


def merge_equal(elements: Array, charges: Array, pairs: Array, stretches: Array) -> Mof:
    count = len(elements)
    colours = elements
    for _ in range(LAYERS):
        marks = np.sin(colours[pairs[:, 1]] * 12.9898 + np.rint(stretches * 50) * 78.233)
        mixed = np.round(np.bincount(pairs[:, 0], marks, count) + 100.0 * colours, 7)
        _, firsts, colours = np.unique(mixed, return_index=True, return_inverse=True)
    counts = np.bincount(colours)
    kept = np.isin(pairs[:, 0], firsts)
    places, shape = (colours[pairs[kept, 0]], colours[pairs[kept, 1]]), (len(counts),) * 2
    return Mof(
        elements[firsts],
        np.bincount(colours, charges) / counts,
        counts,
        sparse.csr_array((np.ones(kept.sum()), places), shape, np.float32),
        sparse.csr_array((stretches[kept], places), shape, np.float32),
        environments_of(elements, pairs),
    )


def read_mof(library: c.CDLL, text: str) -> Mof | None:
    """None for a structure with a fault, whose charges the library would refuse to predict."""
    structure, document = c.c_void_p(), c.c_char_p()
    bonds, count = c.POINTER(Bond)(), c.c_size_t()
    data = text.encode()
    size = c.c_size_t(len(data))
    if library.vs_structure_read_text(b"mof.xyz", data, size, None, c.byref(structure), None):
        return None
    if library.vs_structure_json(structure, 0, c.byref(document), None):
        raise MemoryError
    if library.vs_structure_bonds(structure, c.byref(bonds), c.byref(count), None):
        raise MemoryError
    library.vs_structure_free(structure)
    described = json.loads(document.value or b"")
    rows = [line.split() for line in text.splitlines()[2:]]
    if FAULTS & set(described["warning_codes"]) or described["structure"]["atoms"] != len(rows):
        return None
    atoms = [gemmi.Element(row[0]) for row in rows]
    listed = bonds[: count.value]
    pairs = np.array([(b.first, b.second) for b in listed] + [(b.second, b.first) for b in listed])
    radii = np.array([atom.covalent_r for atom in atoms])
    stretches = np.array([b.length for b in listed] * 2) - radii[pairs].sum(axis=1)
    elements = np.array([atom.atomic_number for atom in atoms])
    return merge_equal(elements, np.array([float(row[4]) for row in rows]), pairs, stretches)


def periodic_table() -> Array:
    """Smooth functions of an element's place, which let rare ones learn from their neighbours."""
    numbers = np.arange(ELEMENTS)
    ends = np.array([0, 2, 10, 18, 36, 54, 86, 118])
    periods = np.searchsorted(ends, numbers)
    from_start, from_end = numbers - ends[periods - 1], ends[periods] - numbers
    is_f_block = (periods >= 6) & (from_start >= 3) & (from_end >= 15)
    groups = np.where(from_start <= 2, from_start, np.where(is_f_block, 3, 18 - from_end))
    columns = [np.exp(-((groups - group) ** 2) / 1.5) for group in range(1, 19)]
    columns += [periods == period for period in range(1, 8)]
    return np.array([*columns, is_f_block], np.float32).T


TABLE = periodic_table()


def first_weights(rng: np.random.Generator) -> Weights:
    weights = {
        "own": rng.normal(0, 0.02, (ELEMENTS, WIDTH)),
        "table": rng.normal(0, 0.3, (TABLE.shape[1], WIDTH)),
        "out": rng.normal(0, 0.02, (WIDTH + 1, 2)),
    }
    for layer in range(LAYERS):
        weights[f"layer{layer}"] = rng.normal(0, 0.05, (3 * WIDTH + 1, WIDTH))
    return {name: values.astype(np.float32) for name, values in weights.items()}


def run(weights: Weights, mofs: list[Mof]) -> tuple[Array, Array, Weights]:
    """The errors, the atoms' counts, and the gradient of the loss."""
    elements = np.concatenate([mof.elements for mof in mofs])
    counts = np.concatenate([mof.counts for mof in mofs])
    owner = np.repeat(np.arange(len(mofs)), [len(mof.counts) for mof in mofs])
    bonds = sparse.block_diag([0.4 * mof.bonds for mof in mofs], "csr", np.float32)
    stretches = sparse.block_diag([3 * mof.stretches for mof in mofs], "csr", np.float32)
    ones = np.ones((len(elements), 1), np.float32)
    state, steps = (weights["own"] + TABLE @ weights["table"])[elements], []
    for layer in range(LAYERS):
        inputs = np.hstack([state, bonds @ state, stretches @ state, ones])
        change = np.maximum(inputs @ weights[f"layer{layer}"], 0)
        steps.append((inputs, change > 0))
        state = state + change - np.roll(change, 1, axis=1) * 0.5
    last = np.hstack([state, ones])
    raw, log_doubt = (last @ weights["out"]).T
    doubt = 0.02 * np.exp(np.clip(log_doubt, -4, 4))
    portion = doubt / np.bincount(owner, counts * doubt)[owner]
    errors = raw - portion * np.bincount(owner, counts * raw)[owner]
    errors -= np.concatenate([mof.charges for mof in mofs])

    # The charges follow the mean error. The doubt follows the likelihood of a Laplace distribution.
    share = counts / np.bincount(owner, counts)[owner] / len(mofs)
    slope = share * errors / np.hypot(errors, 0.003)
    slope -= 0.8 * counts * np.bincount(owner, slope * portion)[owner]
    by_output = np.stack([slope, 0.01 * share * np.maximum(1 - abs(errors) / doubt, -10)], 1)
    gradient = {"out": last.T @ by_output.astype(np.float32)}
    back = by_output.astype(np.float32) @ weights["out"][:-1].T
    for layer, (inputs, is_active) in reversed(list(enumerate(steps))):
        by_sum = (back - np.roll(back, -1, axis=1) * 0.5) * is_active
        gradient[f"layer{layer}"] = inputs.T @ by_sum
        own, bonded, stretched = np.hsplit(by_sum @ weights[f"layer{layer}"][:-1].T, 3)
        back = back + own + bonds.T @ bonded + stretches.T @ stretched
    gradient["own"] = np.zeros_like(weights["own"])
    np.add.at(gradient["own"], elements, back)
    gradient["table"] = TABLE.T @ gradient["own"]
    return errors, counts, gradient


def mean_error(weights: Weights, mofs: list[Mof]) -> float:
    errors, counts, _ = run(weights, mofs)
    return float(np.average(abs(errors), weights=counts))


def fit(mofs: list[Mof], held_out: list[Mof], epochs: int) -> Weights:
    """Adam with decoupled weight decay (Loshchilov and Hutter 2019), from a fixed seed."""
    rng = np.random.default_rng(0)
    weights = first_weights(rng)
    means = {name: np.zeros_like(values) for name, values in weights.items()}
    squares = {name: np.zeros_like(values) for name, values in weights.items()}
    batches = len(mofs) // BATCH
    for epoch in range(epochs):
        for number, batch in enumerate(np.array_split(rng.permutation(len(mofs)), batches)):
            step = epoch * batches + number + 1
            rate = RATE * min(step / 500, 1 - step / (epochs * batches))
            for name, slope in run(weights, [mofs[i] for i in batch])[2].items():
                means[name] += 0.1 * (slope - means[name])
                squares[name] += 0.005 * (slope**2 - squares[name])
                scale = np.sqrt(squares[name] / (1 - 0.995**step)) + 1e-6
                weights[name] -= rate * (means[name] / scale + DECAY * weights[name])
        if (epoch + 1) % (epochs // 10) == 0:
            fitted, unseen = mean_error(weights, mofs), mean_error(weights, held_out)
            print(f"epoch {epoch + 1}: fitted {fitted:.4f} e, held out {unseen:.4f} e", flush=True)
    return weights


def c_array(rows: Array) -> str:
    if rows.ndim == 1:
        return "{" + ",".join(f"{round(float(x), 4):g}" for x in rows) + "}"
    return "{" + ",\n".join(c_array(row) for row in rows) + "}"


def write_model(weights: Weights, mofs: list[Mof]) -> None:
    uses = Counter(element for mof in mofs for element in set(mof.elements))
    known = [number for number in sorted(uses) if uses[number] >= FEWEST_FOR_ELEMENT]
    environments = sorted({environment for mof in mofs for environment in mof.environments})
    first = weights["own"] + TABLE @ weights["table"]
    layers = np.array([weights[f"layer{layer}"] for layer in range(LAYERS)])
    heading = (
        f"/* Written by tools/fit_charges.py, from the DDEC charges of {len(mofs)} MOFs by D. Nazarian,\n"
        " * J. S. Camp and D. S. Sholl, Chem. Mater. 28, 785 (2016). */\n"
    )
    by_element = ",\n".join(f"[{number}] = {c_array(first[number])}" for number in known)
    (ROOT / "src/chemistry/charge_weights.inc").write_text(
        f"{heading}#define WIDTH {WIDTH}\n#define LAYERS {LAYERS}\n"
        f"static const float first_states[VS_ELEMENT_COUNT][WIDTH] = {{\n{by_element}}};\n"
        f"static const float layers[LAYERS][3 * WIDTH + 1][WIDTH] =\n{c_array(layers)};\n"
        f"static const float outputs[WIDTH + 1][2] =\n{c_array(weights['out'])};\n"
    )
    symbols = " ".join(gemmi.Element(int(number)).name for number in known)
    listed = "".join(
        f'"{key}",{chr(10) if i % 8 == 7 else ""}' for i, key in enumerate(environments)
    )
    (ROOT / "src/chemistry/charge_environments.inc").write_text(
        f'{heading}static const char known_elements[] = " {symbols} ";\n'
        f"static const char *const known_environments[] = {{\n{listed}}};\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--held-out", type=Path)
    parser.add_argument("--epochs", type=int, default=200)
    arguments = parser.parse_args()
    library = c.CDLL(str(ROOT / "build/libvoidscope.so"))
    fitted: list[Mof] = []
    held_out: list[Mof] = []
    for text in frames(arguments.data):
        name = re.findall(r"name=(\S+)", text)[0]
        is_held_out = zlib.adler32(name[:6].encode()) % 10 == 0
        if is_held_out and arguments.held_out:
            (arguments.held_out / f"{Path(name).name}.xyz").write_text(text)
        if mof := read_mof(library, text):
            (held_out if is_held_out else fitted).append(mof)
    print(f"{len(fitted)} MOFs are fitted, and {len(held_out)} held out", flush=True)
    write_model(fit(fitted, held_out, arguments.epochs), fitted)


if __name__ == "__main__":
    main()

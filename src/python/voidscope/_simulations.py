"""The gases and pressures of a simulation as the library's options."""

from collections.abc import Iterable, Mapping
from ctypes import Array, c_double, c_void_p
from numbers import Real
from typing import Literal

from ._calls import Handle, choice, count, positive
from ._header import KEEP_GRIDS, POCKETS, vs_simulation_options
from ._options import Job, Options, Probe, load_probe, prepare
from ._structures import Crystal, LoadedStructure
from .errors import ArgumentError

Gas = Probe | Mapping[Probe, float]  # a mixture maps its gases to their mole fractions
Gases = list[Probe] | tuple[Probe, ...]
Pressures = float | Iterable[float]
Pockets = Literal["blocked", "open"]


def reals(name: str, values: float | Iterable[float]) -> "tuple[Array[c_double], int]":
    listed = [values] if isinstance(values, Real | float) else list(values)
    if not listed:
        raise ArgumentError(f"the list of {name} is empty")
    return (c_double * len(listed))(*listed), len(listed)


def prepare_simulation(
    crystal: Crystal | LoadedStructure,
    gas: Gas | Gases | None,
    pressures: Pressures | None,
    pockets: Pockets,
    given: Options,
) -> tuple[Job, vs_simulation_options, list[Handle]]:
    """The handles must outlast the call that takes the options."""
    if given.get("cost", "energy") != "energy":
        raise ArgumentError('a simulation needs an energy, so cost="hard" does not apply')
    several = gas if isinstance(gas, Mapping | list | tuple) else None
    one = None if isinstance(gas, Mapping | list | tuple) else gas
    job = prepare(crystal, one, {**given, "cost": "energy"})
    simulation = vs_simulation_options(pockets=choice("pockets", pockets, POCKETS))
    if several is not None and not several:
        raise ArgumentError("the mixture has no gas")
    gases = [load_probe(probe, job.needed[0]) for probe in several or ()]
    simulation.gases = (c_void_p * len(gases))(*(probe.address for probe in gases))
    simulation.gas_count = len(gases)
    if isinstance(gas, Mapping):
        simulation.fractions = (c_double * len(gas))(*gas.values())
    if pressures is not None:
        simulation.pressures, simulation.pressure_count = reals("pressures", pressures)
    return job, simulation, gases


def set_sampling(
    job: Job, simulation: vs_simulation_options, precision: float | None, seed: int, grids: bool
) -> None:
    simulation.precision = positive("precision", precision)
    simulation.seed = count("seed", seed or None)
    job.options.keep = KEEP_GRIDS if grids else 0

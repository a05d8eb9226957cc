"""The gases and pressures of a simulation as the library's options."""

from collections.abc import Iterable, Mapping
from ctypes import c_double, c_void_p
from numbers import Real
from typing import Literal

from ._calls import Handle, choice, count, positive
from ._header import KEEP_GRIDS, POCKETS, vs_simulation_options
from ._options import Job, Options, Probe, load_probe, prepare
from ._structures import Crystal, LoadedStructure
from .errors import ArgumentError

Gas = Probe | Mapping[Probe, float]  # a mixture maps its gases to their mole fractions
Pressures = float | Iterable[float]
Pockets = Literal["blocked", "open"]


def prepare_simulation(
    crystal: Crystal | LoadedStructure,
    gas: Gas | None,
    pressures: Pressures | None,
    pockets: Pockets,
    given: Options,
) -> tuple[Job, vs_simulation_options, list[Handle]]:
    """The handles must outlast the call that takes the options."""
    if given.get("cost", "energy") != "energy":
        raise ArgumentError('a simulation needs an energy, so cost="hard" does not apply')
    job = prepare(crystal, None if isinstance(gas, Mapping) else gas, {**given, "cost": "energy"})
    simulation = vs_simulation_options(pockets=choice("pockets", pockets, POCKETS))
    gases = []
    if isinstance(gas, Mapping):
        if not gas:
            raise ArgumentError("the mixture has no gas")
        gases = [load_probe(probe, job.needed[0]) for probe in gas]
        simulation.gases = (c_void_p * len(gas))(*(probe.address for probe in gases))
        simulation.fractions = (c_double * len(gas))(*gas.values())
        simulation.gas_count = len(gas)
    if pressures is not None:
        listed = [pressures] if isinstance(pressures, Real | float) else list(pressures)
        if not listed:
            raise ArgumentError("the list of pressures is empty")
        simulation.pressures = (c_double * len(listed))(*listed)
        simulation.pressure_count = len(listed)
    return job, simulation, gases


def set_sampling(
    job: Job, simulation: vs_simulation_options, precision: float | None, seed: int, grids: bool
) -> None:
    simulation.precision = positive("precision", precision)
    simulation.seed = count("seed", seed or None)
    job.options.keep = KEEP_GRIDS if grids else 0

"""The gases and conditions of a simulation as the library's options."""

from typing import Literal, cast

from ._calls import choice
from ._header import METHODS, POCKETS, vs_simulation_options
from ._numbers import Numbers, doubles, positive, whole
from ._options import AnalysisOptions, Job, Options, prepare
from ._probes import Gases, Probe, split
from .errors import ArgumentError
from .structure import Crystal

Pockets = Literal["blocked", "open"]
Method = Literal["auto", "md", "tst"]


def simulation_options(
    *,
    pressures: Numbers | None = None,
    temperatures: Numbers | None = None,
    pockets: Pockets = "blocked",
    method: Method = "auto",
    precision: float | None = None,
    seed: int = 0,
    release_pressure: float | None = None,
    release_temperature: float | None = None,
    thermostat_time: float | None = None,
) -> vs_simulation_options:
    simulation = vs_simulation_options(
        pockets=choice("pockets", pockets, POCKETS),
        method=choice("method", method, METHODS),
        precision=positive("precision", precision),
        seed=whole("seed", seed),
        release_pressure=positive("release_pressure", release_pressure),
        release_temperature=positive("release_temperature", release_temperature),
        thermostat_time=positive("thermostat_time", thermostat_time),
    )
    if pressures is not None:
        simulation.pressures, simulation.pressure_count = doubles("pressures", pressures)
    if temperatures is not None:
        listed = doubles("temperatures", temperatures)
        simulation.temperatures, simulation.temperature_count = listed
    return simulation


def check_simulation(simulation: vs_simulation_options, given: AnalysisOptions) -> None:
    if given.get("cost", "energy") != "energy":
        raise ArgumentError('a simulation needs an energy, so cost="hard" does not apply')
    check_temperatures(simulation, given)


def check_temperatures(simulation: vs_simulation_options, given: AnalysisOptions) -> None:
    if simulation.temperature_count and "temperature" in given:
        raise ArgumentError("give either temperature or temperatures")


def prepare_simulation(
    crystal: Crystal, gas: Gases | None, simulation: vs_simulation_options, given: Options
) -> Job:
    """Gives the simulation its gases, which last as long as the job."""
    check_simulation(simulation, given)
    several, fractions = split(gas)
    job = prepare(
        crystal, None if several else cast(Probe | None, gas), {**given, "cost": "energy"}
    )
    simulation.gases, simulation.gas_count = job.model.load_others(several or ())
    if fractions:
        simulation.fractions, _ = doubles("fractions", fractions)
    return job

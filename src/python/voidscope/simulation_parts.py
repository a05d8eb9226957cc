"""The parts of a simulation's result, with the JSON's names and units."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Uptake:
    """Loadings are absolute and in mol/kg, and errors are one standard error."""

    probe: str
    fraction: float
    fugacity: float
    loading: float
    error: float
    excess: float
    per_cell: float
    per_cell_error: float
    volumetric: float
    volumetric_error: float
    heat: float | None
    heat_error: float | None
    selectivity: float | None
    selectivity_error: float | None
    from_empty: float
    from_full: float


@dataclass(frozen=True, kw_only=True)
class Point:
    pressure: float
    converged: bool
    starts_agree: bool
    condensed: bool
    steps: int
    components: list[Uptake]


@dataclass(frozen=True, kw_only=True)
class Gas:
    probe: str
    probe_model: str
    charges: str
    henry: float


@dataclass(frozen=True, kw_only=True)
class Capacity:
    probe: str
    capacity: float
    error: float
    volumetric: float
    volumetric_error: float


@dataclass(frozen=True, kw_only=True)
class WorkingCapacity:
    pressure: float
    release_pressure: float
    release_temperature: float
    converged: bool
    components: list[Capacity]


@dataclass(frozen=True, kw_only=True)
class BetArea:
    area: float
    error: float
    constant: float
    monolayer: float
    saturation_pressure: float
    lowest_pressure: float
    highest_pressure: float


@dataclass(frozen=True, kw_only=True)
class Isotherm:
    temperature: float
    precision: float
    seed: int
    pockets: str
    unit_cells: tuple[int, int, int]
    gases: list[Gas]
    points: list[Point]
    working_capacity: WorkingCapacity | None = None
    bet: BetArea | None = None

"""The parts of a simulation's result, with the JSON's names and units."""

from dataclasses import dataclass

Vector = tuple[float, float, float]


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


@dataclass(frozen=True, kw_only=True)
class PrincipalValue:
    value: float
    error: float
    axis: Vector
    method: str


@dataclass(frozen=True, kw_only=True)
class Displacement:
    """In Å², after one, two and more intervals, which are in ps."""

    interval: float
    mean_square: list[float]


@dataclass(frozen=True, kw_only=True)
class Diffusivity:
    """Coefficients are in m²/s, and selectivities are the first gas's over this one's."""

    probe: str
    method: str
    converged: bool
    temperature: float
    coefficient: float
    error: float
    permeability: float
    permeability_error: float
    henry: float
    diffusion_selectivity: float | None
    diffusion_selectivity_error: float | None
    membrane_selectivity: float | None
    membrane_selectivity_error: float | None
    time_step: float
    steps: int
    energy_error: float
    barrier: float
    tensor: list[Vector]
    tensor_error: list[Vector]
    principal: list[PrincipalValue]
    displacement: Displacement


@dataclass(frozen=True, kw_only=True)
class Activation:
    probe: str
    converged: bool
    energy: float | None
    error: float | None
    prefactor: float | None


@dataclass(frozen=True, kw_only=True)
class Site:
    position: Vector
    population: float


@dataclass(frozen=True, kw_only=True)
class Hop:
    sites: tuple[int, int]
    vector: Vector
    flux: float


@dataclass(frozen=True, kw_only=True)
class Profile:
    channel: int
    direction: tuple[int, int, int]
    length: float
    free_energy: list[float | None]


@dataclass(frozen=True, kw_only=True)
class Diffusion(Diffusivity):
    """The first gas at the first temperature, with all the others in `runs`."""

    thermostat: str
    thermostat_time: float
    precision: float
    seed: int
    runs: list[Diffusivity] | None = None
    activation: list[Activation] | None = None
    sites: list[Site] | None = None
    hops: list[Hop] | None = None
    profiles: list[Profile] | None = None

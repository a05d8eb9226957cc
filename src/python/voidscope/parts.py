"""The parts of a result, with the JSON's names and units. What was not measured is None."""

from dataclasses import dataclass

Triple = tuple[float, float, float]


@dataclass(frozen=True, kw_only=True)
class Structure:
    name: str
    path: str
    atoms: int
    elements: dict[str, int]
    cell: tuple[float, float, float, float, float, float]
    volume: float
    density: float
    frame: int | None = None
    frame_count: int | None = None


@dataclass(frozen=True, kw_only=True)
class Framework:
    dimensionality: int
    nets: int
    elements: dict[str, int]


@dataclass(frozen=True, kw_only=True)
class Molecule:
    elements: dict[str, int]
    count: int
    kind: str


@dataclass(frozen=True, kw_only=True)
class MetalSite:
    element: str
    position: Triple
    index: int
    coordination: int


@dataclass(frozen=True, kw_only=True)
class Chemistry:
    frameworks: list[Framework]
    interpenetration: int
    molecules: list[Molecule]
    bound_solvent: list[Molecule]
    open_metal_sites: list[MetalSite]
    dropped: dict[str, int]
    removed: dict[str, int]


@dataclass(frozen=True, kw_only=True)
class ExportedGas:
    name: str
    henry: float
    blocking_spheres: int
    charges: str


@dataclass(frozen=True, kw_only=True)
class Export:
    program: str
    command: str
    folders: list[str]
    unit_cells: tuple[int, int, int]
    components: list[ExportedGas]


@dataclass(frozen=True, kw_only=True)
class Grid:
    shape: tuple[int, int, int]
    points: int
    open_points: int | None = None
    orientations: int | None = None
    shapes: int | None = None


@dataclass(frozen=True, kw_only=True)
class Device:
    id: str
    name: str
    vendor: str
    type: str
    driver: str
    memory: int
    compute_units: int
    same_as: str | None = None


@dataclass(frozen=True, kw_only=True)
class DeviceUse:
    id: str
    name: str
    kernel: str
    slabs: int
    kernel_time: float
    transfer_time: float


@dataclass(frozen=True, kw_only=True)
class Region:
    centre: Triple
    volume: float | None = None
    volume_cm3_per_g: float | None = None
    volume_fraction: float | None = None
    surface: float | None = None
    surface_m2_per_g: float | None = None
    surface_m2_per_cm3: float | None = None
    lowest: float | None = None
    henry: float | None = None


@dataclass(frozen=True, kw_only=True)
class WindowAtom:
    index: int
    element: str
    label: str
    position: Triple
    gap: float


@dataclass(frozen=True, kw_only=True)
class Window:
    centre: Triple
    major: float
    minor: float
    major_direction: Triple
    normal: Triple
    atoms: list[WindowAtom]


@dataclass(frozen=True, kw_only=True)
class Channel(Region):
    dimensionality: int
    included: float | None = None
    free: float | None = None
    included_along_free: float | None = None
    window: Window | None = None


@dataclass(frozen=True, kw_only=True)
class Pocket(Region):
    diameter: float | None = None
    escape_diameter: float | None = None
    escape_energy: float | None = None
    escape_barrier: float | None = None
    unblocked: float | None = None


@dataclass(frozen=True, kw_only=True)
class BlockingSphere:
    centre: Triple
    radius: float
    pocket: int


@dataclass(frozen=True, kw_only=True)
class Diameters:
    included: float
    free: float
    included_along_free: float
    free_along: Triple


@dataclass(frozen=True, kw_only=True)
class Surface:
    accessible: float
    accessible_m2_per_g: float
    accessible_m2_per_cm3: float
    inaccessible: float
    inaccessible_m2_per_g: float
    inaccessible_m2_per_cm3: float


@dataclass(frozen=True, kw_only=True)
class Volume:
    accessible: float
    accessible_cm3_per_g: float
    accessible_fraction: float
    inaccessible: float
    inaccessible_cm3_per_g: float
    inaccessible_fraction: float


@dataclass(frozen=True, kw_only=True)
class PoreSizes:
    diameter: list[float]
    cumulative: list[float]
    dv_dd: list[float]
    peaks: list[float]


@dataclass(frozen=True, kw_only=True)
class Energy:
    threshold: float
    ceiling: float
    lowest: float | None = None
    percolation: float | None = None
    activation: float | None = None
    net_charge: float | None = None


@dataclass(frozen=True, kw_only=True)
class Adsorption:
    henry: float
    henry_unblocked: float
    heat: float | None = None
    heat_unblocked: float | None = None
    void_fraction: float | None = None
    void_fraction_accessible: float | None = None


@dataclass(frozen=True, kw_only=True)
class Timings:
    read: float
    device_start: float
    compile: float
    grid: float
    transfer: float
    flood_fill: float
    network: float
    refinement: float
    ewald: float
    splines: float
    basins: float
    barriers: float
    random_walks: float
    simulation: float
    blocking: float
    measures: float
    analysis: float
    route: float | None = None


@dataclass(frozen=True, kw_only=True)
class Narrowest:
    diameter: float
    centre: Triple
    after: float


@dataclass(frozen=True, kw_only=True)
class Profile:
    after: list[float]
    energy: list[float]


@dataclass(frozen=True, kw_only=True)
class RouteEnergy:
    lowest: float
    highest: float
    barrier: float
    highest_after: float
    profile: Profile


@dataclass(frozen=True, kw_only=True)
class Route:
    found: bool
    widest: float | None = None
    closed: str | None = None
    reason: str | None = None
    length: float | None = None
    distance: float | None = None
    tortuosity: float | None = None
    start: Triple | None = None
    end: Triple | None = None
    step: tuple[int, int, int] | None = None
    narrowest: Narrowest | None = None
    energy: RouteEnergy | None = None
    frames: int | None = None

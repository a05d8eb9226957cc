"""The commands as functions."""

from collections.abc import Iterable
from ctypes import byref, c_int, c_void_p
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from . import _kept_grids
from ._calls import FilePath, Handle, call_watched, choice, document, text
from ._engines import engine_for
from ._forcefields import ForceField
from ._header import (
    AXES,
    BETWEEN,
    KEEP_GRIDS,
    TARGETS,
    library,
    vs_route_options,
    vs_simulation_options,
)
from ._numbers import Numbers, array
from ._options import Job, Options, measure_flags, prepare
from ._probes import Gases, Probe
from ._reading import ReadOptions, check_keywords
from ._records import build
from ._simulations import Method, Pockets, prepare_simulation, simulation_options
from .errors import ArgumentError, MemoryLimitError
from .parts import Device
from .results import (
    DiffusionResult,
    Document,
    ExportResult,
    Info,
    IsothermResult,
    PathResult,
    Result,
)
from .structure import Crystal, handle_of, with_charges

if TYPE_CHECKING:
    from typing_extensions import Unpack

D = TypeVar("D", bound=Document)


def info(
    structure: Crystal,
    *,
    charges: str | None = None,
    forcefield: ForceField = "auto",
    **options: "Unpack[ReadOptions]",
) -> Info:
    """The structure as it is prepared, with its nets, molecules and open metal sites.

    With `charges`, such as "predict", it gets those in place of its own.
    """
    check_keywords(options, ReadOptions.__optional_keys__)
    handle = handle_of(structure, options)
    if charges is not None:
        handle = with_charges(handle, charges, forcefield)
    return _wrap(Info, "vs_structure_json", handle)


def analyze(
    structure: Crystal,
    probe: Probe | None = None,
    *,
    measure: str | Iterable[str] = "diameters,surface,volume",
    descriptors: bool = False,
    grids: bool | None = None,
    **options: "Unpack[Options]",
) -> Result:
    """Finds channels, pockets, blocking spheres and pore measures.

    `structure` is a path, a Structure, ASE Atoms or a pymatgen Structure. `probe` is a radius, a
    built-in name, a file, a dict or an ASE molecule; without one, a sphere of 1.825 Å or, for an
    energy, methane. `descriptors` adds histograms of fixed length. voidscope.Options lists the
    other keywords.

    The result of a molecule or an energy keeps its grids, until those of all living results take
    2 GB. With `grids=True` it keeps them even then, and with `grids=False` it has none.
    """
    job = prepare(structure, probe, options)
    job.options.measures = measure_flags(measure, descriptors)
    job.owes_grids = grids is None
    keeps = _kept_grids.have_room() if grids is None else grids
    job.options.keep = KEEP_GRIDS if keeps else 0
    try:
        handle = job.analyze(options.get("progress"))
    except MemoryLimitError:
        if grids or not keeps:
            raise
        job.options.keep = 0  # the figures may fit where their grids do not
        handle = job.analyze(options.get("progress"))
    result = _wrap(Result, "vs_result_json", job, handle)
    if job.options.keep and "molecule" in result.settings:
        _kept_grids.note(handle, result.grid.shape)
    return result


def path(
    structure: Crystal,
    probe: Probe | None = None,
    *,
    along: Literal["a", "b", "c"] | None = None,
    start: Numbers | None = None,
    end: Numbers | None = None,
    **options: "Unpack[Options]",
) -> PathResult:
    """Finds a route `along` an axis, or from `start` to `end`. Having none is not an error."""
    if along is not None and start is None and end is None:
        where = vs_route_options(kind=choice("along", along, AXES))
    elif along is None and start is not None and end is not None:
        ends = {
            field: tuple(array(name, place, "three fractional numbers", (3,)))
            for field, name, place in (("from", "start", start), ("to", "end", end))
        }
        where = vs_route_options(kind=BETWEEN, **ends)
    else:
        raise ArgumentError("give either along, or start and end as three fractional numbers each")
    job, route = prepare(structure, probe, options), Handle("route")
    arguments = engine_for(job.machine), job.structure, byref(job.options), byref(where), route.out
    call_watched("vs_find_route", *arguments, options=job.options, progress=options.get("progress"))
    return _wrap(PathResult, "vs_route_json", job, route)


def isotherm(
    structure: Crystal,
    probe: Gases | None = None,
    *,
    pressures: Numbers | None = None,
    pockets: Pockets = "blocked",
    precision: float | None = None,
    seed: int = 0,
    release_pressure: float | None = None,
    release_temperature: float | None = None,
    grids: bool = False,
    **options: "Unpack[Options]",
) -> IsothermResult:
    """Simulates the loadings of a gas, or of a mixture such as {"co2": 0.15, "n2": 0.85}.

    Without `pressures`, which are in Pa, they run from the Henry regime upward. With `grids`, the
    guests' density is counted too, which takes longer, and the result can write a report.
    """
    simulation = simulation_options(
        pressures=pressures,
        pockets=pockets,
        precision=precision,
        seed=seed,
        release_pressure=release_pressure,
        release_temperature=release_temperature,
    )
    job = prepare_simulation(structure, probe, simulation, options)
    simulated = _simulate("vs_simulate_isotherm", job, simulation, grids, options)
    return _wrap(IsothermResult, "vs_isotherm_json", job, simulated)


def diffusion(
    structure: Crystal,
    probe: Gases | None = None,
    *,
    temperatures: Numbers | None = None,
    thermostat_time: float | None = None,
    method: Method = "auto",
    precision: float | None = None,
    seed: int = 0,
    grids: bool = True,
    **options: "Unpack[Options]",
) -> DiffusionResult:
    """Simulates self-diffusion at infinite dilution.

    A list of gases gives their selectivities, and several `temperatures` an activation energy.
    With `grids=False`, the result is smaller, and has no sites, hops, free energies or report.
    """
    simulation = simulation_options(
        temperatures=temperatures,
        thermostat_time=thermostat_time,
        method=method,
        precision=precision,
        seed=seed,
    )
    job = prepare_simulation(structure, probe, simulation, options)
    simulated = _simulate("vs_simulate_diffusion", job, simulation, grids, options)
    return _wrap(DiffusionResult, "vs_diffusion_json", job, simulated)


def export(
    structure: Crystal,
    probe: Gases | None = None,
    *,
    program: Literal["raspa2", "raspa3", "graspa"],
    out: FilePath,
    pressures: Numbers | None = None,
    pockets: Pockets = "blocked",
    **options: "Unpack[Options]",
) -> ExportResult:
    """Writes a new folder, `out`, in which that program runs as it is.

    `probe` may be a mixture, such as {"co2": 0.15, "n2": 0.85}. Without `pressures`, which are in
    Pa, the job is Widom insertion.
    """
    simulation = simulation_options(pressures=pressures, pockets=pockets)
    job = prepare_simulation(structure, probe, simulation, options)
    target, exported = c_int(choice("program", program, TARGETS)), Handle("export")
    call_watched(
        "vs_export_simulation",
        *(engine_for(job.machine), job.structure, byref(job.options), byref(simulation)),
        *(target, text(out), exported.out),
        options=job.options,
        progress=options.get("progress"),
    )
    return _wrap(ExportResult, "vs_export_json", exported)


def devices() -> list[Device]:
    """CUDA devices, OpenCL devices and the host."""
    listed = document("vs_devices_json", c_void_p(library.vs_devices()))["devices"]
    return [build(Device, device) for device in listed]


def probes() -> dict[str, dict[str, Any]]:
    """The built-in probes by name, each as a dict that may be changed and used as a probe."""
    return {probe["name"]: probe for probe in document("vs_probes_json")["probes"]}


def _simulate(
    function: str, job: Job, simulation: vs_simulation_options, grids: bool, options: Options
) -> Handle:
    simulated = Handle(function.removeprefix("vs_simulate_"))
    job.options.keep = KEEP_GRIDS if grids else 0
    call_watched(
        function,
        *(engine_for(job.machine), job.structure, byref(job.options), byref(simulation)),
        simulated.out,
        options=job.options,
        progress=options.get("progress"),
    )
    return simulated


def _wrap(kind: type[D], function: str, *held: Job | Handle) -> D:
    """The last of `held` is the library's object that the function describes."""
    result: D = build(kind, document(function, held[-1]))
    result._attach(*held)
    result._warn(result.warnings, stacklevel=4)
    return result

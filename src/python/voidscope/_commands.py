"""The commands as functions."""

from collections.abc import Iterable, Sequence
from ctypes import byref, c_int, c_void_p
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from ._calls import FilePath, Handle, call_watched, choice, document, make, positive, text
from ._engines import engine_for
from ._header import AXES, BETWEEN, METHODS, TARGETS, library, vs_route_options, vs_simulation_options
from ._options import Job, Options, Probe, ReadOptions, measure_flags, prepare, structure_of
from ._records import build
from ._simulations import Gas, Gases, Pockets, Pressures, prepare_simulation, reals, set_sampling
from ._structures import Crystal, LoadedStructure
from .errors import ArgumentError
from .parts import Device
from .results import DiffusionResult, Document, ExportResult, Info, IsothermResult, PathResult, Result

if TYPE_CHECKING:
    from typing_extensions import Unpack

D = TypeVar("D", bound=Document)


def load(structure: Crystal, **options: "Unpack[ReadOptions]") -> LoadedStructure:
    """Reads a structure once, so that its gases and temperatures share their energy grids."""
    if unknown := sorted(options.keys() - ReadOptions.__optional_keys__):
        raise TypeError(f"load() has no option {unknown[0]!r}")
    return LoadedStructure(structure_of(structure, options))


def info(
    structure: Crystal | LoadedStructure,
    *,
    charges: str | None = None,
    forcefield: FilePath = "auto",
    **options: "Unpack[ReadOptions]",
) -> Info:
    """The structure as it is prepared, with its nets, molecules and open metal sites.

    With `charges`, such as "predict", it gets those in place of its own.
    """
    if unknown := sorted(options.keys() - ReadOptions.__optional_keys__):
        raise TypeError(f"info() has no option {unknown[0]!r}")
    handle = structure_of(structure, options)
    if charges is not None:
        field = make("forcefield", "load", text(forcefield))
        handle = make("structure", "with_charges", handle, text(charges), field)
    return _wrap(Info, "vs_structure_json", handle)


def analyze(
    structure: Crystal | LoadedStructure,
    probe: Probe | None = None,
    *,
    measure: str | Iterable[str] = "diameters,surface,volume",
    **options: "Unpack[Options]",
) -> Result:
    """Finds channels, pockets, blocking spheres and pore measures.

    `structure` is a path, ASE Atoms, a pymatgen Structure or what load() returned. `probe` is a
    radius, a built-in name or a file; without one, a sphere of 1.825 Å or, for an energy, methane.
    voidscope.Options lists the other keywords.
    """
    job = prepare(structure, probe, options)
    job.options.measures = measure_flags(measure)
    return _wrap(Result, "vs_result_json", job, job.analyze(options.get("progress")))


def path(
    structure: Crystal | LoadedStructure,
    probe: Probe | None = None,
    *,
    along: Literal["a", "b", "c"] | None = None,
    start: Sequence[float] | None = None,
    end: Sequence[float] | None = None,
    **options: "Unpack[Options]",
) -> PathResult:
    """Finds a route `along` an axis, or from `start` to `end`. Having none is not an error."""
    if along is not None and start is None and end is None:
        where = vs_route_options(kind=choice("along", along, AXES))
    elif along is None and start is not None and end is not None and len(start) == len(end) == 3:
        where = vs_route_options(kind=BETWEEN, to=tuple(end), **{"from": tuple(start)})
    else:
        raise ArgumentError("give either along, or start and end as three fractional numbers each")
    job, route = prepare(structure, probe, options), Handle("route")
    arguments = engine_for(job.machine), job.structure, byref(job.options), byref(where), route.out
    call_watched("vs_find_route", *arguments, options=job.options, progress=options.get("progress"))
    return _wrap(PathResult, "vs_route_json", job, route)


def isotherm(
    structure: Crystal | LoadedStructure,
    probe: Gas | None = None,
    *,
    pressures: Pressures | None = None,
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
    result has the guests' density and can write a report.
    """
    job, simulation, _gases = prepare_simulation(structure, probe, pressures, pockets, options)
    set_sampling(job, simulation, precision, seed, grids)
    simulation.release_pressure = positive("release_pressure", release_pressure)
    simulation.release_temperature = positive("release_temperature", release_temperature)
    simulated = _simulate("isotherm", job, simulation, options)
    return _wrap(IsothermResult, "vs_isotherm_json", job, simulated)


def diffusion(
    structure: Crystal | LoadedStructure,
    probe: Probe | Gases | None = None,
    *,
    temperatures: Iterable[float] | None = None,
    thermostat_time: float | None = None,
    method: Literal["auto", "md", "tst"] = "auto",
    precision: float | None = None,
    seed: int = 0,
    grids: bool = False,
    **options: "Unpack[Options]",
) -> DiffusionResult:
    """Simulates self-diffusion at infinite dilution.

    A list of gases gives their selectivities, and several `temperatures` an activation energy.
    With `grids`, the result has the sites, hops and free energies, and can write a report.
    """
    job, simulation, _gases = prepare_simulation(structure, probe, None, "blocked", options)
    set_sampling(job, simulation, precision, seed, grids)
    simulation.thermostat_time = positive("thermostat_time", thermostat_time)
    simulation.method = choice("method", method, METHODS)
    if temperatures is not None:
        if "temperature" in options:
            raise ArgumentError("give either temperature or temperatures")
        simulation.temperatures, simulation.temperature_count = reals("temperatures", temperatures)
    simulated = _simulate("diffusion", job, simulation, options)
    return _wrap(DiffusionResult, "vs_diffusion_json", job, simulated)


def export(
    structure: Crystal | LoadedStructure,
    probe: Gas | None = None,
    *,
    program: Literal["raspa2", "raspa3", "graspa"],
    out: FilePath,
    pressures: Pressures | None = None,
    pockets: Pockets = "blocked",
    **options: "Unpack[Options]",
) -> ExportResult:
    """Writes a new folder, `out`, in which that program runs as it is.

    `probe` may be a mixture, such as {"co2": 0.15, "n2": 0.85}. Without `pressures`, which are in
    Pa, the job is Widom insertion.
    """
    job, simulation, _gases = prepare_simulation(structure, probe, pressures, pockets, options)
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
    """The built-in probes by name, each in the form of a probe file."""
    return {probe["name"]: probe for probe in document("vs_probes_json")["probes"]}


def _simulate(task: str, job: Job, simulation: vs_simulation_options, options: Options) -> Handle:
    simulated = Handle(task)
    call_watched(
        f"vs_simulate_{task}",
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

"""What the commands return."""

import warnings
from ctypes import byref, c_int, c_size_t, c_void_p, memmove
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _summaries, parts, simulation_parts
from ._calls import FilePath, Handle, call, call_watched, choice, document, text
from ._display import Shown, Summary
from ._engines import engine_for
from ._header import COSTS, GRID_KINDS, KEEP_GRIDS, library, vs_grid_options
from ._numbers import positive
from ._options import Job
from ._records import plain
from .errors import ArgumentError, Error, ResultWarning
from .structure import charges_of

GridKind = Literal["clearance", "energy", "free_energy", "regions"]


@dataclass(frozen=True, kw_only=True, repr=False)
class Document(Shown):
    schema: int
    structure: parts.Structure
    chemistry: parts.Chemistry
    warnings: list[str]
    warning_codes: list[str]

    def to_dict(self) -> dict[str, Any]:
        """The document that the command prints with --json."""
        return dict(plain(self))

    def _warn(self, messages: list[str], stacklevel: int) -> None:
        for message in messages:
            warnings.warn(f"{self.structure.name}: {message}", ResultWarning, stacklevel=stacklevel)

    def _attach(self, *held: Job | Handle) -> None:
        self.__dict__["_held"] = held

    def _attached(self) -> Any:
        if "_held" not in self.__dict__:
            raise Error("a copied or pickled result keeps its figures, but no grids or files")
        return self.__dict__["_held"]

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in self.__dict__.items() if name != "_held"}


@dataclass(frozen=True, kw_only=True, repr=False)
class Info(Document):
    def charges(self) -> NDArray[np.float64] | None:
        """Of each atom, in e; None if the structure has none."""
        return charges_of(self._attached()[0], self.structure.atoms)

    def write(self, path: FilePath) -> None:
        """The prepared cell as CIF, CSSR, V1 or XYZ, by the name's ending."""
        call("vs_structure_write", *self._attached(), text(path), None)

    def _summary(self) -> Summary:
        return _summaries.of_structure(self.structure, self.chemistry, self.warnings)


@dataclass(frozen=True, kw_only=True, repr=False)
class ExportResult(Document):
    settings: dict[str, Any]
    export: parts.Export

    def _summary(self) -> Summary:
        return _summaries.of_export(self)


@dataclass(frozen=True, kw_only=True, repr=False)
class Analysis(Document):
    settings: dict[str, Any]
    grid: parts.Grid
    devices: list[parts.DeviceUse]
    timings: parts.Timings

    def _native(self) -> tuple[Job, Handle]:
        job, handle = self._attached()
        return job, handle


@dataclass(frozen=True, kw_only=True, repr=False)
class Result(Analysis):
    """Point (i, j, k) of a grid lies at the fractional position (i, j, k) / its shape."""

    channels: list[parts.Channel]
    pockets: list[parts.Pocket]
    blocking_spheres: list[parts.BlockingSphere]
    unblocked: float | None = None
    diameters: parts.Diameters | None = None
    surface: parts.Surface | None = None
    volume: parts.Volume | None = None
    occupiable: parts.Volume | None = None
    psd: parts.PoreSizes | None = None
    energy: parts.Energy | None = None
    adsorption: parts.Adsorption | None = None
    pore_size_histogram: list[float] | None = None
    energy_histogram: list[float] | None = None

    def clearance_grid(self, spacing: float | None = None) -> NDArray[np.float32]:
        """Å to the nearest atom's surface, negative inside an atom."""
        return self._fill("clearance", spacing)

    def energy_grid(self) -> NDArray[np.float32]:
        """kJ/mol in the lowest pose, after an analysis with cost="energy"."""
        return self._fill("energy", None)

    def free_energy_grid(self) -> NDArray[np.float32]:
        """As energy_grid(), but -RT ln of the Boltzmann factor's mean over the orientations."""
        return self._fill("free_energy", None)

    def region_grid(self, spacing: float | None = None) -> NDArray[np.int32]:
        """0 where the probe cannot be, n in channels[n - 1] and -n in pockets[n - 1]."""
        return self._fill("regions", spacing).astype(np.int32)

    def write_block(self, path: FilePath) -> None:
        """Blocking spheres for RASPA2 and gRASPA or, if the name ends in .json, for RASPA3.

        Hard spheres shut a real gas out of pores that it enters. So for a gas that was analysed
        with no `cost` given, the spheres come from a second analysis, by energy.
        """
        job, result = self._native()
        if job.blocks_by_energy:
            result = job.analyze(cost=COSTS.index("energy"), measures=0, keep=0)
            said = document("vs_result_json", result)["warnings"]
            self._warn([message for message in said if message not in self.warnings], stacklevel=3)
        call("vs_result_write_block", result, text(path))

    def write_grid(
        self, path: FilePath, kind: GridKind = "clearance", spacing: float | None = None
    ) -> None:
        """A cube, CCP4 or VTK file, by its extension."""
        engine, result, options = self._sampling(kind, spacing)
        arguments = engine, result, byref(options), text(path)
        call_watched("vs_result_write_grid", *arguments, options=options)

    def write_report(self, path: FilePath) -> None:
        """A page of HTML. A sphere's has the pore sizes if they were measured."""
        engine = engine_for(self._native()[0].machine)
        call("vs_result_write_report", engine, self._with_grids(), text(path))

    def _with_grids(self) -> Handle:
        """A hard sphere's grids are sampled on request. Others were kept, if there was room."""
        job, result = self._native()
        if "molecule" in self.settings and not job.options.keep:
            if not job.owes_grids:
                raise ArgumentError("this result has no grids: it was made with grids=False")
            result = job.analyze(keep=KEEP_GRIDS, spacing=self.settings["spacing"])
            self._attach(job, result)
            job.options.keep = KEEP_GRIDS
        return result

    def _sampling(
        self, kind: GridKind, spacing: float | None
    ) -> tuple[Handle, Handle, vs_grid_options]:
        job, result = self._native()
        if kind != "clearance":
            result = self._with_grids()
        options = vs_grid_options(
            kind=choice("kind", kind, GRID_KINDS), spacing=positive("spacing", spacing)
        )
        return engine_for(job.machine), result, options

    def _fill(self, kind: GridKind, spacing: float | None) -> NDArray[np.float32]:
        return _grid_values(*self._sampling(kind, spacing))

    def _summary(self) -> Summary:
        return _summaries.of_analysis(self)


def _grid_values(
    engine: Handle, result: Handle | c_void_p, options: vs_grid_options
) -> NDArray[np.float32]:
    shape = (c_int * 3)()
    call("vs_result_grid_shape", result, byref(options), shape)
    values = np.empty(tuple(shape), np.float32)
    target = c_void_p(values.ctypes.data), c_size_t(values.size)
    call_watched("vs_result_fill_grid", engine, result, byref(options), *target, options=options)
    return values


@dataclass(frozen=True, kw_only=True, repr=False)
class SimulationResult(Analysis):
    """Beside the simulation, it has the analysis by energy of the first gas."""

    channels: list[parts.Channel]
    pockets: list[parts.Pocket]
    blocking_spheres: list[parts.BlockingSphere]
    unblocked: float
    volume: parts.Volume
    energy: parts.Energy
    adsorption: parts.Adsorption

    def _with_grids(self) -> tuple[Handle, Handle]:
        job, simulated = self._native()
        if not job.options.keep:
            raise ArgumentError("grids and reports of a simulation need grids=True")
        return engine_for(job.machine), simulated


@dataclass(frozen=True, kw_only=True, repr=False)
class IsothermResult(SimulationResult):
    isotherm: simulation_parts.Isotherm

    def pressures(self) -> NDArray[np.float64]:
        """In Pa."""
        return np.array([point.pressure for point in self.isotherm.points])

    def loadings(self, gas: int = 0) -> NDArray[np.float64]:
        """Of that gas of the mixture, in mol/kg; NaN where a point has not converged."""
        points = self.isotherm.points
        return np.array([p.components[gas].loading if p.converged else np.nan for p in points])

    def density_grid(self, gas: int = 0) -> NDArray[np.float32]:
        """The guests' centres per Å³, at the highest pressure."""
        engine, simulated = self._with_grids()
        index = c_size_t(range(len(self.isotherm.gases))[gas])
        analysis = c_void_p(library.vs_isotherm_analysis(simulated, index))
        return _grid_values(engine, analysis, vs_grid_options(kind=GRID_KINDS.index("density")))

    def write_csv(self, path: FilePath) -> None:
        """A line for each pressure and gas."""
        call("vs_isotherm_write_csv", self._native()[1], text(path))

    def write_aif(self, path: FilePath) -> None:
        """One gas in the Adsorption Information Format, which pyGAPS reads."""
        call("vs_isotherm_write_aif", self._native()[1], text(path))

    def write_report(self, path: FilePath) -> None:
        """A page of HTML."""
        call("vs_isotherm_write_report", *self._with_grids(), text(path))

    def _summary(self) -> Summary:
        return _summaries.of_isotherm(self)


@dataclass(frozen=True, kw_only=True, repr=False)
class DiffusionResult(SimulationResult):
    diffusion: simulation_parts.Diffusion

    def runs(self) -> list[simulation_parts.Diffusivity]:
        """Gas by gas, and within each in the order of the temperatures."""
        return self.diffusion.runs or [self.diffusion]

    def write_csv(self, path: FilePath) -> None:
        """A line for each gas and temperature."""
        call("vs_diffusion_write_csv", self._native()[1], text(path))

    def write_report(self, path: FilePath) -> None:
        """A page of HTML."""
        call("vs_diffusion_write_report", *self._with_grids(), text(path))

    def _summary(self) -> Summary:
        return _summaries.of_diffusion(self)


@dataclass(frozen=True, kw_only=True, repr=False)
class PathResult(Analysis):
    route: parts.Route

    def positions(self) -> NDArray[np.float64]:
        """Fractional, by frame, atom and axis. They run on past the cell's faces."""
        molecule = self.settings.get("molecule")
        frames = np.empty((self.route.frames or 0, len(molecule["atoms"]) if molecule else 1, 3))
        for index, frame in enumerate(frames):
            source = library.vs_route_frame(self._native()[1], c_size_t(index))
            memmove(frame.ctypes.data, source, frame.nbytes)
        return frames

    def write(self, path: FilePath, with_framework: bool = False) -> None:
        """The frames as extended XYZ or as PDB, by the name's ending, for a viewer."""
        job, route = self._native()
        call("vs_route_write", route, job.structure if with_framework else None, text(path))

    def write_xyz(self, path: FilePath, with_framework: bool = False) -> None:
        """The frames as extended XYZ, for a viewer."""
        job, route = self._native()
        call("vs_route_write_xyz", route, job.structure if with_framework else None, text(path))

    def _summary(self) -> Summary:
        return _summaries.of_route(self)

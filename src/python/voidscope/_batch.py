"""Screening many structures, as `voidscope batch` does."""

import os
import tempfile
import time
import warnings
from collections import deque
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from ctypes import Array, byref, c_char_p, c_size_t, pointer
from typing import TYPE_CHECKING, Any, Literal, cast

from . import _header
from ._calls import FilePath, Handle, Progress, call, choice, make, text, watch
from ._engines import engine_options
from ._header import library, vs_batch_options, vs_simulation_options
from ._numbers import Numbers, doubles, number, positive, whole
from ._options import AnalysisOptions, Model, is_gas, measure_flags
from ._probes import Gases, Probe, split
from ._progress import Counts, Meter, meter
from ._reading import check_keywords, read_options
from ._simulations import Method, Pockets, check_simulation, check_temperatures, simulation_options
from ._table import need_pandas, read_table
from .errors import ArgumentError, Error, ResultWarning

if TYPE_CHECKING:
    import pandas as pd
    from typing_extensions import Unpack

Paths = FilePath | Iterable[FilePath]

_BLOCK_EXTENSIONS = {"raspa2": b".block", "raspa3": b".json"}
_MOST_CAUSES = 3
_OF_SIMULATIONS = (
    *("pressures", "pockets", "method", "precision", "seed", "thermostat_time"),
    *("release_pressure", "release_temperature"),
)


def batch(
    paths: Paths = (),
    probe: Gases | None = None,
    *,
    task: Literal["analyze", "isotherm", "diffusion"] = "analyze",
    lists: Paths = (),
    out: FilePath | None = None,
    where: str | None = None,
    rank: str | Iterable[str] | None = None,
    measure: str | Iterable[str] = "diameters,surface,volume",
    descriptors: bool = False,
    geometry_probe: float = _header.DEFAULT_PROBE_RADIUS,
    temperatures: Numbers | None = None,
    pressures: Numbers | None = None,
    release_pressure: float | None = None,
    release_temperature: float | None = None,
    pockets: Pockets = "blocked",
    precision: float | None = None,
    seed: int = 0,
    method: Method = "auto",
    thermostat_time: float | None = None,
    timeout: float | None = None,
    shard: tuple[int, int] | None = None,
    table: FilePath | None = None,
    report: FilePath | None = None,
    csv: FilePath | None = None,
    block_dir: FilePath | None = None,
    block_format: Literal["raspa2", "raspa3"] = "raspa2",
    progress: bool | Progress | None = True,
    **options: "Unpack[AnalysisOptions]",
) -> "pd.DataFrame":
    """Screens files and folders of structures, and returns a table with a line for each.

    `probe` is one probe, a list of them, or a mixture such as {"co2": 0.15, "n2": 0.85}. Results
    go to `out` as they arrive, and the same call resumes from there. Only structures that meet
    `where`, such as "free > 3.3", go past their geometry. The lines fall by the product of the
    columns in `rank`. A structure that fails has the status "failed" and its `error`.

    `progress` is True for a bar, False for none, or a function of the share done.
    """
    need_pandas()
    check_keywords(options, AnalysisOptions.__optional_keys__)
    simulation = simulation_options(
        pressures=pressures,
        temperatures=temperatures,
        pockets=pockets,
        method=method,
        precision=precision,
        seed=seed,
        release_pressure=release_pressure,
        release_temperature=release_temperature,
        thermostat_time=thermostat_time,
    )
    choice("block_format", block_format, list(_BLOCK_EXTENSIONS))
    asked = vs_batch_options(
        task=choice("task", task, _header.TASKS),
        simulation=pointer(simulation),
        reading=pointer(read_options(options)),
        geometry_probe=number("geometry_probe", geometry_probe),
        timeout=positive("timeout", timeout),
        where=_optional(where),
        rank=_optional(rank if rank is None or isinstance(rank, str) else ",".join(rank) or None),
        report=_optional(report),
        csv=_optional(csv),
        block_dir=_optional(block_dir),
        block_extension=_BLOCK_EXTENSIONS[block_format],
    )
    asked.paths, asked.path_count = _texts("paths", paths)
    asked.lists, asked.list_count = _texts("lists", lists)
    if not asked.path_count + asked.list_count:
        raise ArgumentError("a batch needs files, folders or lists, and none is given")
    if shard is not None:
        asked.shard, asked.shard_count = _shard(shard)
    if table is not None and (table == "-" or os.path.exists(table) and not os.path.isfile(table)):
        raise ArgumentError(f"the table is read back, so it must be a plain file, not {table}")
    model = _set_model(asked, simulation, probe, options)
    model.options.measures = measure_flags(measure, descriptors)
    if asked.task:  # NVIDIA's driver otherwise runs only 8 of the threads' long kernels at a time
        os.environ.setdefault("CUDA_DEVICE_MAX_CONNECTIONS", "32")

    with tempfile.TemporaryDirectory(prefix="voidscope-") as scratch:
        asked.out = text(os.path.join(scratch, "results.jsonl") if out is None else out)
        table = os.path.join(scratch, "table.csv") if table is None else table
        asked.table = text(table)
        notices = _Run(asked, progress).complete()
        lines = read_table(table)
    for notice in notices:
        warnings.warn(notice, ResultWarning, stacklevel=2)
    return lines


def _optional(value: FilePath | None) -> bytes | None:
    return None if value is None else text(value)


def _texts(name: str, paths: Paths) -> "tuple[Array[c_char_p], int]":
    is_one = isinstance(paths, str | os.PathLike) or not isinstance(paths, Iterable)
    listed: list[Any] = [paths] if is_one else list(cast(Iterable[FilePath], paths))
    for path in listed:
        if not isinstance(path, str | os.PathLike):
            raise TypeError(f"a batch's {name} are files or folders, not {type(path).__name__}")
    return (c_char_p * len(listed))(*map(text, listed)), len(listed)


def _shard(shard: tuple[int, int]) -> tuple[int, int]:
    """Job arrays count from 0 or from 1, so shard N is shard 0."""
    numbers, length = doubles("shard", shard)
    if length != 2 or numbers[0] > numbers[1]:
        raise ArgumentError(f"shard must be (I, N) with I at most N, such as (3, 8), not {shard}")
    parts = whole("the number of shards", numbers[1], 1)
    return whole("the shard's index", numbers[0]) % parts, parts


def _set_model(
    asked: vs_batch_options,
    simulation: vs_simulation_options,
    probe: Gases | None,
    given: AnalysisOptions,
) -> Model:
    """Gives the batch its probes and its options for an analysis, which the model must outlast."""
    several, fractions = split(probe)
    if asked.task:
        check_simulation(simulation, given)
        given = {**given, "cost": "energy"}
    else:
        check_temperatures(simulation, given)
        idle = [name for name in _OF_SIMULATIONS if getattr(simulation, name)]
        if idle or fractions:
            what = idle[0] if idle else "a mixture"
            raise ArgumentError(f'{what} needs task="isotherm" or task="diffusion"')
    model = Model(None if several else cast(Probe | None, probe), {"jit": "auto", **given})
    if fractions:
        simulation.gases, simulation.gas_count = model.load_others(several or ())
        simulation.fractions, _ = doubles("fractions", fractions)
    else:
        asked.probes, asked.probe_count = model.load_others(several or ())
    # Hard spheres shut a real gas out of pores that it enters, so its blocks go by energy.
    gases = [is_gas(handle) for handle in model.others or [model.probe]]
    if asked.block_dir and "cost" not in given and any(gases):
        model.options.cost = _header.COSTS.index("energy" if all(gases) else "by-probe")
    model.check_cost(given)
    asked.analysis, asked.engine = pointer(model.options), pointer(engine_options(model.machine))
    return model


class _Run:
    """One run of a batch. The library's threads only leave word, and the caller's shows it."""

    def __init__(self, asked: vs_batch_options, progress: bool | Progress | None) -> None:
        self._asked, self._progress = asked, progress
        self._meter: Meter | None = None
        self._began, self._counts = time.monotonic(), Counts()
        self._slow: deque[str] = deque()
        self._notices: list[str] = []
        self._failures: list[BaseException] = []
        asked.progress = _header.batch_progress_fn(self._note_counts)
        asked.warn = _header.batch_warn_fn(self._note_warning)
        asked.still_working = _header.batch_still_working_fn(self._note_slow_row)
        asked.cancelled = _header.batch_cancelled_fn(lambda _user: bool(self._failures))

    def complete(self) -> list[str]:
        """Returns what the user is to be warned of."""
        try:
            watch(self._work, self._failures, self._show)
            self._show()
        finally:
            if self._meter:
                self._meter.end(self._counts)
        return self._notices

    def _note_counts(self, summary: Any, _user: object = None) -> None:
        now = summary.contents
        self._counts = Counts(now.total, now.done, now.done_earlier, now.failed)

    def _note_warning(self, message: bytes, _user: object) -> None:
        self._notices.append(message.decode(errors="replace"))

    def _note_slow_row(self, what: bytes, seconds: float, _user: object) -> None:
        self._slow.append(
            f"still working on {what.decode(errors='replace')}, after {seconds:.0f} s"
        )

    def _show(self) -> None:
        slow = [self._slow.popleft() for _ in range(len(self._slow))]
        if callable(self._progress):
            self._progress(self._counts.share)
        elif self._progress and self._counts.total:
            self._meter = self._meter or meter(self._began)
            self._meter.show(self._counts, slow)

    def _work(self) -> None:
        # A notebook keeps a traceback's objects, so the lock on the results must go without them.
        with ExitStack() as held:
            worker = make("vs_worker_new", byref(self._asked))
            held.callback(worker.release)
            study = make("vs_batch_new", byref(self._asked))
            held.callback(study.release)
            with suppress(Error):  # the worker has told the batch why, and that says so at its end
                call("vs_worker_run", worker, library.vs_batch_receive, study)
            self._finish(study)
            self._note_counts(library.vs_batch_describe(study))
            if self._counts.failed:
                self._notices.append(self._summary_of_failures(study))

    def _finish(self, study: Handle) -> None:
        """A ranking that cannot be made leaves a new, unranked table, which must not be lost."""
        before = _identity(self._asked.table)
        try:
            call("vs_batch_finish", study)
        except ArgumentError as refusal:
            if not self._asked.rank or _identity(self._asked.table) == before:
                raise
            self._notices.append(str(refusal))

    def _summary_of_failures(self, study: Handle) -> str:
        words = f'{self._counts.failed} of {self._counts.total} rows failed; see the column "error"'
        for index in range(_MOST_CAUSES):
            if cause := library.vs_batch_failure(study, c_size_t(index)):
                example = cause.contents.text.decode(errors="replace")
                words += f"\n  {cause.contents.count} such as {example}"
        return words


def _identity(path: bytes) -> tuple[int, int] | None:
    if not os.path.exists(path):
        return None
    facts = os.stat(path)
    return facts.st_ino, facts.st_mtime_ns

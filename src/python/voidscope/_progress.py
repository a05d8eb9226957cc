"""A batch's progress: a bar in a terminal or a notebook, and a few lines in a log."""

import importlib
import shutil
import sys
import time
from dataclasses import dataclass
from datetime import timedelta
from html import escape
from typing import Any

from ._display import printable

_BAR_WIDTH = 20
_SECONDS_BETWEEN_UPDATES = 0.5  # of a notebook, where each is a message to the browser
_SECONDS_BETWEEN_LINES = 5.0
_LINES_WHEN_TIME_DOUBLES = 10  # so that a run of days leaves a short log


@dataclass(frozen=True)
class Counts:
    total: int = 0
    done: int = 0
    done_earlier: int = 0
    failed: int = 0

    @property
    def share(self) -> float:
        return self.done / self.total if self.total else 0.0


class Meter:
    """Shows nothing. Each kind of output has its subclass."""

    def __init__(self, began: float) -> None:
        self._began = self._drawn = began

    def show(self, counts: Counts, slow: list[str]) -> None:
        """`slow` has a sentence for each row that has newly been found to take long."""

    def end(self, counts: Counts) -> None:
        """Leaves the last state standing."""

    def _is_due(self, pause: float) -> bool:
        if time.monotonic() - self._drawn < pause:
            return False
        self._drawn = time.monotonic()
        return True

    def _state(self, counts: Counts) -> str:
        words = f"{counts.done}/{counts.total}"
        if counts.done > counts.done_earlier:
            rate = (counts.done - counts.done_earlier) / (time.monotonic() - self._began)
            words += f", {rate:.2f}/s" if rate < 10 else f", {rate:.0f}/s"
            if counts.done < counts.total:
                words += f", {timedelta(seconds=round((counts.total - counts.done) / rate))} left"
        if counts.done_earlier:
            words += f", {counts.done_earlier} from earlier runs"
        return words + (f", {counts.failed} failed" if counts.failed else "")


def _write(words: str) -> None:
    print(words, end="", file=sys.stderr, flush=True)


class _Terminal(Meter):
    def show(self, counts: Counts, slow: list[str]) -> None:
        for sentence in slow:
            _write(f"\r\x1b[Kvoidscope: {printable(sentence)}\n")
        line = f"[{'#' * int(_BAR_WIDTH * counts.share):{_BAR_WIDTH}}] {self._state(counts)}"
        _write(f"\r\x1b[K{line[: shutil.get_terminal_size().columns - 1]}")

    def end(self, counts: Counts) -> None:
        self.show(counts, [])
        _write("\n")


class _Log(Meter):
    def show(self, counts: Counts, slow: list[str]) -> None:
        for sentence in slow:
            _write(f"voidscope: {printable(sentence)}\n")
        pause = (time.monotonic() - self._began) / _LINES_WHEN_TIME_DOUBLES
        if self._is_due(max(pause, _SECONDS_BETWEEN_LINES)):
            _write(f"voidscope: {self._state(counts)}\n")

    def end(self, counts: Counts) -> None:
        if self._drawn > self._began:
            _write(f"voidscope: {self._state(counts)}\n")


class _Notebook(Meter):
    def __init__(self, began: float, display: Any) -> None:
        super().__init__(began)
        self._slow = ""
        self._output = display(self._bundle(Counts()), raw=True, display_id=True)

    def show(self, counts: Counts, slow: list[str]) -> None:
        self._slow = slow[-1] if slow else self._slow
        if self._is_due(0 if slow else _SECONDS_BETWEEN_UPDATES):
            self._output.update(self._bundle(counts), raw=True)

    def end(self, counts: Counts) -> None:
        self._slow = ""
        self._output.update(self._bundle(counts), raw=True)

    def _bundle(self, counts: Counts) -> dict[str, str]:
        words = self._state(counts) + (f"; {self._slow}" if self._slow else "")
        bar = f'<progress value="{counts.done}" max="{counts.total or 1}"></progress>'
        return {"text/plain": printable(words), "text/html": f"{bar} {escape(words)}"}


def meter(began: float) -> Meter:
    """The one that suits where this program runs. IPython is used only if it is in use already."""
    ipython = sys.modules.get("IPython")
    if ipython and hasattr(ipython.get_ipython(), "kernel"):
        return _Notebook(began, importlib.import_module("IPython.display").display)
    if sys.stderr is None:
        return Meter(began)
    return _Terminal(began) if sys.stderr.isatty() else _Log(began)

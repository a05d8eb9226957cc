"""Showing an object as a line of text, or as HTML in a notebook. All text is escaped here."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape

from ._plot import Curve, isotherm_plot

_MOST_ROWS = 12
_MOST_WARNINGS = 3


@dataclass(frozen=True)
class Summary:
    title: str
    gist: str  # the few figures of a repr()
    facts: Sequence[tuple[str, str]]
    warnings: Sequence[str]
    table: Sequence[Sequence[str]] = ()  # headings, then rows
    curves: Sequence[Curve] = ()


class Shown(ABC):
    @abstractmethod
    def _summary(self) -> Summary: ...

    def __repr__(self) -> str:
        summary = self._summary()
        return f"<{type(self).__name__} {printable(summary.title)}: {printable(summary.gist)}>"

    def _repr_html_(self) -> str:
        summary = self._summary()
        facts = "".join(
            f"<tr>{_cells('th', [k])}{_cells('td', [v])}</tr>" for k, v in summary.facts
        )
        beside = f"<table>{facts}</table>{isotherm_plot(summary.curves)}{_table(summary.table)}"
        said = [f"Warning: {message}" for message in summary.warnings[:_MOST_WARNINGS]]
        if len(summary.warnings) > len(said):
            said.append(f"{len(summary.warnings) - len(said)} more are in .warnings")
        return (
            f"<div><b>{escape(summary.title)}</b>"
            '<div style="display:flex;flex-wrap:wrap;gap:0 2em;align-items:flex-start">'
            f"{beside}</div>{''.join(f'<div><small>{escape(s)}</small></div>' for s in said)}</div>"
        )


def printable(words: str) -> str:
    """A name may hold characters that would steer a terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in words)


def _cells(tag: str, texts: Iterable[str]) -> str:
    return "".join(f'<{tag} style="text-align:left">{escape(text)}</{tag}>' for text in texts)


def _table(table: Sequence[Sequence[str]]) -> str:
    if not table:
        return ""
    headings, *rows = table
    if len(rows) > _MOST_ROWS:
        rows = [*rows[: _MOST_ROWS // 2], ["…"] * len(headings), *rows[-_MOST_ROWS // 2 :]]
    body = "".join(f"<tr>{_cells('td', row)}</tr>" for row in rows)
    return f"<table><tr>{_cells('th', headings)}</tr>{body}</table>"

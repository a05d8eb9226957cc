"""A small plot of isotherms as SVG, in the colour of the text around it."""

from collections.abc import Sequence
from html import escape
from math import ceil, floor, log10
from typing import NamedTuple

_LEFT, _RIGHT, _TOP, _BOTTOM = 50, 290, 12, 160
_MOST_TICKS = 6
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8c6d31", "#888")


class Point(NamedTuple):
    pressure: float
    loading: float
    error: float
    converged: bool


class Curve(NamedTuple):
    gas: str
    points: Sequence[Point]


def isotherm_plot(curves: Sequence[Curve]) -> str:
    """Loading against log pressure. A point that has not converged is hollow, and off the line."""
    points = [point for curve in curves for point in curve.points]
    if not points:
        return ""
    low = floor(log10(min(point.pressure for point in points)))
    high = max(ceil(log10(max(point.pressure for point in points))), low + 1)
    highest = max(point.loading + point.error for point in points) or 1.0
    unit = 10.0 ** floor(log10(highest))
    top = next(k * unit for k in (1, 2, 3, 4, 6, 8, 10, 20) if k * unit >= highest)

    def x(pressure: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * (log10(pressure) - low) / (high - low), 1)

    def y(loading: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * max(loading, 0) / top, 1)

    drawn = [f'<path d="M{_LEFT} {_TOP}V{_BOTTOM}H{_RIGHT}" fill="none" stroke="currentColor"/>']
    for power in range(low, high + 1, ceil((high - low) / _MOST_TICKS)):
        drawn.append(_text(x(10.0**power), _BOTTOM + 14, f"1e{power}", "middle"))
    drawn += [_text(_LEFT - 4, y(tick) + 4, f"{tick:.3g}", "end") for tick in (0, top / 2, top)]
    drawn.append(_text((_LEFT + _RIGHT) / 2, _BOTTOM + 30, "Pressure (Pa)", "middle"))
    upright = _text(-(_TOP + _BOTTOM) / 2, 10, "Loading (mol/kg)", "middle")
    drawn.append(f'<g transform="rotate(-90)">{upright}</g>')
    for index, (gas, own) in enumerate(curves):
        colour = _COLOURS[index % len(_COLOURS)]
        line = " ".join(f"{x(p.pressure)},{y(p.loading)}" for p in sorted(own) if p.converged)
        drawn.append(
            f'<g stroke="{colour}" fill="{colour}"><polyline points="{line}" fill="none"/>'
        )
        for pressure, loading, error, converged in own:
            hollow = "" if converged else ' fill="none"'
            drawn.append(f'<path d="M{x(pressure)} {y(loading - error)}V{y(loading + error)}"/>')
            drawn.append(f'<circle cx="{x(pressure)}" cy="{y(loading)}" r="2.5"{hollow}/>')
        drawn.append(f'<g stroke="none">{_text(_LEFT + 8, _TOP + 8 + 13 * index, gas)}</g></g>')
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_RIGHT + 20}" height="{_BOTTOM + 36}" '
        f'font-size="11" fill="currentColor" role="img" aria-label="Isotherm">'
        f"{''.join(drawn)}</svg>"
    )


def _text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'

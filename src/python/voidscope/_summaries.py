"""Which of its figures each kind of result shows, as plain text."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from . import parts
from ._display import Summary
from ._plot import Curve, Point

if TYPE_CHECKING:
    from .results import Analysis, DiffusionResult, ExportResult, IsothermResult, PathResult, Result


def formula(elements: Mapping[str, int]) -> str:
    """As the command prints it."""
    return " ".join(f"{symbol}{count}" for symbol, count in sorted(elements.items()))


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _measured(value: float | None, error: float | None, converged: bool = True) -> str:
    if not converged:
        return "not converged"
    return "" if value is None else f"{value:.3g} ± {error or 0:.2g}"


def _title(result: "Analysis") -> str:
    settings = result.settings
    molecule = settings.get("molecule")
    probe = molecule["name"] if molecule else f"a sphere of radius {settings['probe']:g} Å"
    warmth = f" at {settings['temperature']:g} K" if "temperature" in settings else ""
    return f"{result.structure.name}, {probe}{warmth}"


def of_structure(
    facts: parts.Structure, chemistry: parts.Chemistry, warnings: list[str]
) -> Summary:
    lengths = " × ".join(f"{length:.3f}" for length in facts.cell[:3])
    angles = ", ".join(f"{angle:.4g}°" for angle in facts.cell[3:])
    lines = {
        "Formula": formula(facts.elements),
        "Cell": f"{lengths} Å; {angles}",
        "Volume": f"{facts.volume:.1f} Å³",
        "Density": f"{facts.density:.3f} g/cm³",
        "Frameworks": ", ".join(f"{net.dimensionality}-D" for net in chemistry.frameworks),
        "Interpenetration": f"{chemistry.interpenetration}-fold" * (chemistry.interpenetration > 1),
        "Molecules": ", ".join(f"{m.count} × {formula(m.elements)}" for m in chemistry.molecules),
        "Open metal sites": str(len(chemistry.open_metal_sites) or ""),
        "Disorder dropped": formula(chemistry.dropped),
        "Solvent removed": formula(chemistry.removed),
    }
    gist = f"{lines['Formula']}, {lines['Density']}"
    return Summary(facts.name, gist, [line for line in lines.items() if line[1]], warnings)


def of_analysis(result: "Result") -> Summary:
    gist = f"{_counted(len(result.channels), 'channel')}, {_counted(len(result.pockets), 'pocket')}"
    dimensions = sorted({channel.dimensionality for channel in result.channels}, reverse=True)
    facts = [("Regions", gist)]
    if dimensions:
        facts.append(("Channels run in", ", ".join(f"{number}-D" for number in dimensions)))
    if diameters := result.diameters:
        gist += f", free sphere {diameters.free:.3f} Å"
        facts.append(("Largest included sphere", f"{diameters.included:.3f} Å"))
        facts.append(("Largest free sphere", f"{diameters.free:.3f} Å"))
    if result.surface:
        facts.append(("Accessible surface", f"{result.surface.accessible_m2_per_g:.0f} m²/g"))
    for name, volume in ("Accessible", result.volume), ("Occupiable", result.occupiable):
        if volume:
            amount = f"{volume.accessible_cm3_per_g:.4f} cm³/g ({volume.accessible_fraction:.1%})"
            facts.append((f"{name} volume", amount))
    if adsorption := result.adsorption:
        gist += f", Henry coefficient {adsorption.henry:.3g} mol/kg/Pa"
        facts.append(("Henry coefficient", f"{adsorption.henry:.3g} mol/kg/Pa"))
        if adsorption.heat is not None:
            facts.append(("Heat of adsorption", f"{adsorption.heat:.1f} kJ/mol"))
        if adsorption.void_fraction is not None:
            facts.append(("Helium void fraction", f"{adsorption.void_fraction:.3f}"))
        facts.append(("Force field", result.settings["forcefield"]))
    return Summary(_title(result), gist, facts, result.warnings)


def of_route(result: "PathResult") -> Summary:
    route = result.route
    gist = f"a route of {route.length:.2f} Å" if route.found else "no route"
    facts = [("No route", route.reason or "")]
    if route.found:
        facts = [("Length", f"{route.length:.2f} Å")]
    if route.tortuosity is not None:
        facts.append(("Tortuosity", f"{route.tortuosity:.3f}"))
    if route.narrowest:
        facts.append(("Narrowest place", f"{route.narrowest.diameter:.3f} Å"))
    if route.energy:
        facts.append(("Barrier", f"{route.energy.barrier:.1f} kJ/mol"))
    return Summary(_title(result), gist, facts, result.warnings)


def of_isotherm(result: "IsothermResult") -> Summary:
    isotherm = result.isotherm
    highest = max(isotherm.points, key=lambda point: point.pressure)
    at, facts, curves = f"at {highest.pressure:g} Pa", [], []
    for index, gas in enumerate(highest.components):
        loading = _measured(gas.loading, gas.error, highest.converged)
        facts.append((f"{gas.probe} {at} (mol/kg)", loading))
        if gas.selectivity is not None and index == 0:
            selectivity = _measured(gas.selectivity, gas.selectivity_error, highest.converged)
            facts.append((f"Selectivity for {gas.probe}", selectivity))
        uptakes = [(point, point.components[index]) for point in isotherm.points]
        points = [Point(p.pressure, u.loading, u.error, p.converged) for p, u in uptakes]
        curves.append(Curve(gas.probe, points))
    if working := isotherm.working_capacity:
        first = working.components[0]
        capacity = _measured(first.capacity, first.error, working.converged)
        facts.append((f"Working capacity of {first.probe} (mol/kg)", capacity))
    if isotherm.bet:
        facts.append(("BET area (m²/g)", _measured(isotherm.bet.area, isotherm.bet.error)))
    gases = " + ".join(gas.probe for gas in isotherm.gases)
    loadings = " + ".join(f"{gas.loading:.3g}" for gas in highest.components)
    last = f"{loadings} mol/kg" if highest.converged else "not converged"
    title = f"{result.structure.name}, {gases} at {isotherm.temperature:g} K"
    gist = f"{_counted(len(isotherm.points), 'point')}, {last} {at}"
    return Summary(title, gist, facts, result.warnings, curves=curves)


def of_diffusion(result: "DiffusionResult") -> Summary:
    runs = result.runs()
    table = [["Gas", "T (K)", "D (m²/s)", "Permeability (Barrer)", "Method"]]
    for run in runs:
        coefficient = _measured(run.coefficient, run.error, run.converged)
        permeability = _measured(run.permeability, run.permeability_error, run.converged)
        table.append([run.probe, f"{run.temperature:g}", coefficient, permeability, run.method])
    facts = [
        (f"Activation energy of {a.probe} (kJ/mol)", _measured(a.energy, a.error, a.converged))
        for a in result.diffusion.activation or ()
        if a.energy is not None
    ]
    first = runs[0]
    gist = f"{first.coefficient:.3g} m²/s" if first.converged else "not converged"
    gist += f" for {first.probe} at {first.temperature:g} K"
    if len(runs) > 1:
        gist += f", and {_counted(len(runs) - 1, 'more run')}"
    return Summary(f"{result.structure.name}, self-diffusion", gist, facts, result.warnings, table)


def of_export(result: "ExportResult") -> Summary:
    export = result.export
    others = len(export.folders) - 1
    folders = export.folders[0] + (f" and {others} more" if others else "")
    facts = [
        ("Gases", ", ".join(gas.name for gas in export.components)),
        ("Unit cells", " × ".join(map(str, export.unit_cells))),
        ("Folders", folders),
        ("Command", export.command),
    ]
    return Summary(f"{result.structure.name} for {export.program}", folders, facts, result.warnings)

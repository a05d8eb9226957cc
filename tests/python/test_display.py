"""How structures and results show themselves."""

import dataclasses
import pickle
from xml.etree import ElementTree

import pytest
import voidscope

NAME = '<img src="x">&\x1b'
QUICK = {"spacing": 0.5, "cutoff": 7}
SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture
def crystal(lta):
    read = voidscope.Structure(lta)
    return voidscope.Structure.from_arrays(
        read.cell, read.elements, fractional=read.fractional, name=NAME, pbc=False
    )


def page_of(shown):
    return ElementTree.fromstring(shown._repr_html_().replace("\x1b", ""))


GAS = voidscope.probes()["methane"] | {"name": "<i>gas"}
SHOWN = {
    "O48 Si24": lambda s, _: s,
    "1.414 g/cm³": lambda s, _: voidscope.info(s),
    "3.814 Å": lambda s, _: voidscope.analyze(s, measure="all"),
    "1 channel": lambda s, _: voidscope.analyze(s, measure="none"),
    "mol/kg/Pa": lambda s, _: voidscope.analyze(s, GAS, cost="energy", **QUICK),
    "11.92 Å": lambda s, _: voidscope.path(s, along="a"),
    "radius 3 Å": lambda s, _: voidscope.path(s, 3, along="a"),
    "298 K": lambda s, _: voidscope.path(s, GAS, along="a", cost="energy", **QUICK),
    "100000 Pa": lambda s, _: voidscope.isotherm(s, GAS, pressures=1e5, precision=0.3, **QUICK),
    "m²/s": lambda s, _: voidscope.diffusion(
        s, GAS, temperatures=[500, 700], precision=0.5, **QUICK
    ),
    "raspa3": lambda s, out: voidscope.export(s, program="raspa3", out=out / "<i>", **QUICK),
}


@pytest.mark.parametrize("figure", SHOWN)
def test_each_shows_its_figures_briefly_with_the_users_text_escaped(crystal, tmp_path, figure):
    shown = pickle.loads(pickle.dumps(SHOWN[figure](crystal, tmp_path)))
    page, line = page_of(shown), repr(shown)
    words = "".join(page.itertext())
    assert NAME[:-1] in words and figure in words and "pbc is 'F F F'" in words
    assert not {"img", "i", f"{SVG}i"} & {element.tag for element in page.iter()}
    assert line.startswith(f"<{type(shown).__name__} ") and figure in line
    assert len(line.replace(str(tmp_path), "")) < 150 and line.isprintable()


def test_an_isotherms_plot_has_a_curve_for_each_gas_and_marks_what_has_not_converged(lta):
    mixture, pressures = {"methane": 0.5, "ar": 0.5}, [1e6, 1e4, 1e5]
    result = voidscope.isotherm(lta, mixture, pressures=pressures, precision=0.2, **QUICK)
    curves = [line.get("points").split() for line in page_of(result).iter(f"{SVG}polyline")]
    for curve in curves:
        across, down = zip(*(map(float, point.split(",")) for point in curve), strict=True)
        assert across == (50, 170, 290) and 160 >= down[0] > down[1] > down[2] >= 12
    assert len(curves) == 2

    result.isotherm.points[0] = dataclasses.replace(result.isotherm.points[0], converged=False)
    page = page_of(result)
    assert [dot.get("fill") for dot in page.iter(f"{SVG}circle")] == ["none", None, None] * 2
    assert "not converged" in "".join(page.itertext()) and "not converged" in repr(result)

import json
import sys
from pathlib import Path

import numpy as np
import pytest
import voidscope

QUICK = {"spacing": 0.4, "cutoff": 7, "device": "host"}
WORDS = ["--spacing", "0.4", "--cutoff", "7", "--device", "host", "--json"]
COMMAND = Path(sys.executable).with_name("voidscope")


def test_an_isotherm_is_the_commands(lta, run, tmp_path):
    asked = {"pressures": np.array([1e4, 1e6]), "precision": 0.05, "seed": np.int64(3), **QUICK}
    result = voidscope.isotherm(lta, {"methane": 0.9, "ar": 0.1}, **asked)
    words = ["--mixture", "methane=0.9,ar=0.1", "--pressures", "1e4,1e6", "--precision", "0.05"]
    printed = json.loads(run(COMMAND, "isotherm", lta, *words, "--seed", "3", *WORDS))
    assert result.to_dict()["isotherm"] == printed["isotherm"]
    assert result.to_dict().keys() == printed.keys()
    assert result.loadings(1)[1] == printed["isotherm"]["points"][1]["components"][1]["loading"]
    with pytest.raises(voidscope.ArgumentError, match="grids=True"):
        result.density_grid()
    with pytest.raises(voidscope.ArgumentError, match="one gas"):
        result.write_aif(tmp_path / "a.aif")


def test_the_density_is_zero_in_pockets_and_adds_up(lta):
    result = voidscope.isotherm(lta, pressures=np.float32(1e6), precision=0.05, grids=True, **QUICK)
    density, gas = result.density_grid(), result.isotherm.points[0].components[0]
    assert gas.selectivity is None
    assert density.mean() * result.structure.volume == pytest.approx(gas.per_cell, rel=1e-4)
    regions = voidscope.analyze(lta, "methane", cost="energy", **QUICK).region_grid()
    assert (regions < 0).any()
    assert not density[regions < 0].any()


def test_diffusion_is_the_commands(lta, run, tmp_path):
    asked = {"temperatures": np.array([400, 600]), "precision": 0.3, "seed": np.int64(3), **QUICK}
    result = voidscope.diffusion(
        lta, np.array(["h2", "ar"]), thermostat_time=2, grids=False, **asked
    )
    words = ["--probe", "h2", "--probe", "ar", "--temperatures", "400,600", "--precision", "0.3"]
    words += ["--thermostat-time", "2", "--seed", "3", *WORDS]
    printed = json.loads(run(COMMAND, "diffusion", lta, *words))
    assert result.to_dict()["diffusion"] == printed["diffusion"]
    assert result.runs()[2].diffusion_selectivity > 1
    with pytest.raises(voidscope.ArgumentError, match="grids=True"):
        result.write_report(tmp_path / "a.html")
    with pytest.raises(voidscope.ArgumentError, match="either"):
        voidscope.diffusion(lta, temperature=300, temperatures=[300, 400])
    kept = voidscope.diffusion(lta, "ar", precision=0.3, **QUICK).diffusion
    assert sum(site.population for site in kept.sites) == pytest.approx(1)
    assert [profile.direction for profile in kept.profiles] == [(1, 0, 0), (0, 1, 0), (0, 0, 1)]

"""Probes and force fields as dicts and ASE molecules, against their names and files."""

import json

import ase.build
import numpy as np
import pytest
import voidscope

QUICK = {"cost": "energy", "spacing": 0.5, "angle_step": 60, "measure": "none"}
SILICA = {
    "Si": {"epsilon": 22, "sigma": 2.3, "charge": 1.5},
    "O": {"epsilon": np.int64(53), "sigma": 3.3, "charge": np.float32(-0.75)},
}


def henry(structure, probe, **options):
    return voidscope.analyze(structure, probe, **QUICK | options).adsorption.henry


def test_a_probes_dict_is_that_probe_until_it_is_changed(lta):
    co2 = voidscope.probes()["co2"]
    for atom in co2["atoms"]:
        atom["position"] = np.array(atom["position"])
    result = voidscope.analyze(lta, co2, **QUICK)
    assert result.adsorption.henry == pytest.approx(henry(lta, "co2"), rel=1e-6)
    assert result.settings["probe_model"] == "<dict>/co2"
    for atom in co2["atoms"]:
        atom["charge"] = 0
    assert henry(lta, co2) < 0.9 * result.adsorption.henry


def test_an_ase_molecule_is_its_xyz_file_and_brings_its_charges(lta, tmp_path):
    molecule = ase.build.molecule("CO")
    molecule.write(tmp_path / "CO.xyz")
    expected = henry(lta, tmp_path / "CO.xyz", forcefield="uff")
    assert henry(lta, molecule, forcefield="uff") == pytest.approx(expected, rel=1e-6)
    molecule.set_initial_charges([-0.2, 0.2])
    settings = voidscope.analyze(lta, molecule, spacing=0.7).settings
    assert [atom["charge"] for atom in settings["molecule"]["atoms"]] == [-0.2, 0.2]


@pytest.mark.parametrize("truncation", ["plain", "shifted", "tail"])
def test_a_force_fields_dict_is_the_built_in_one_with_its_values(lta, truncation):
    rules = {"cutoff": 8, "truncation": truncation}
    expected = henry(lta, "n2", forcefield="trappe-zeo", **rules)
    assert henry(lta, "n2", forcefield={"atoms": SILICA, **rules}) == pytest.approx(expected)


def test_a_force_fields_dict_gives_charges_and_a_mixing_rule(lta):
    charged = voidscope.Structure(lta).prepared(charges="forcefield", forcefield={"atoms": SILICA})
    assert set(charged.charges) == {1.5, -0.75}
    usual = henry(lta, "ar", forcefield={"atoms": SILICA})
    assert usual == pytest.approx(henry(lta, "ar", forcefield="trappe-zeo"))
    assert henry(lta, "ar", forcefield={"atoms": SILICA, "mixing": "jorgensen"}) != usual


def test_raspa3s_force_field_as_a_dict_is_its_file(lta, tmp_path):
    field = {
        "PseudoAtoms": [{"name": "Si"}, {"name": "O"}],
        "SelfInteractions": [{"name": "O", "type": "lennard-jones", "parameters": [93, 3.0]}],
        "CutOff": 8,
    }
    (tmp_path / "force_field.json").write_text(json.dumps(field))
    assert henry(lta, "ar", forcefield=field) == henry(lta, "ar", forcefield=tmp_path) > 0


def test_a_simulation_tells_a_probes_dict_from_a_mixture(lta):
    def gases(probe):
        quick = {"pressures": 1e4, "precision": 0.3, "spacing": 0.5, "cutoff": 7}
        point = voidscope.isotherm(lta, probe, **quick).isotherm.points[0]
        return [(gas.probe, gas.fraction) for gas in point.components]

    mine = voidscope.probes()["methane"] | {"name": "mine"}
    assert gases(mine) == [("mine", 1)]
    assert gases({"methane": np.float32(0.75), "n2": 0.25}) == [("methane", 0.75), ("n2", 0.25)]
    assert gases([(mine, 0.75), ("n2", 0.25)]) == [("mine", 0.75), ("n2", 0.25)]
    with pytest.raises(voidscope.ArgumentError, match="fraction of 'atom'.*list of \"atoms\""):
        gases({"atom": mine["atoms"]})
    with pytest.raises(voidscope.ArgumentError, match="empty"):
        gases({})


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"probe": {"co2": 0.15, "n2": 0.85}}, "only a simulation takes a mixture"),
        ({"probe": {"atoms": []}}, "one or more"),
        ({"probe": {"atoms": [{"position": [0, 0, 0], "sigm": 3}]}}, 'no key "sigm"'),
        ({"probe": {"atoms": [{"position": [0, 0, np.nan], "sigma": 3}]}}, "finite"),
        ({"probe": {"atoms": [{"position": {0, 1, 2}, "sigma": 3}]}}, "it has a set"),
        ({"forcefield": SILICA}, "no key 'Si', only atoms"),
        ({"forcefield": {"atoms": [SILICA]}}, "must map elements"),
        ({"forcefield": {"atoms": {"O": (53, 3.3)}}}, "'O' must be a dict"),
        ({"forcefield": {"atoms": {"O": {"epsilon": 53}}}}, "'O' needs 'sigma'"),
        ({"forcefield": {"atoms": {"O": {"epsilon": "a", "sigma": 3}}}}, "epsilon of 'O'"),
        ({"forcefield": {"atoms": {"O": SILICA["O"]}}}, "no Lennard-Jones parameters .* 'T1"),
        ({"forcefield": {"atoms": SILICA | {"O": {"epsilon": -1, "sigma": 3}}}}, "epsilon, from 0"),
        ({"forcefield": {"atoms": SILICA, "truncation": "cut"}}, "plain, shifted, tail"),
        ({"forcefield": {"atoms": SILICA, "cutoff": 0}}, "cutoff must be above 0"),
    ],
)
def test_a_bad_dict_names_its_fault(lta, options, cause):
    with pytest.raises(voidscope.Error, match=cause):
        voidscope.analyze(lta, **QUICK | options)

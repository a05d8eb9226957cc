"""voidscope.Structure, and what arrays and ASE's and pymatgen's objects pass on to it."""

import copy
import pickle

import ase
import ase.io
import numpy as np
import pytest
import voidscope
from pymatgen.core import Lattice, Structure


def elements(crystal, **options):
    return voidscope.analyze(crystal, measure="none", spacing=1, **options).structure.elements


@pytest.mark.parametrize("name", ["occ_disorder.cif", "occ_shared_site.cif"])
@pytest.mark.parametrize("least", [0, 0.5, 1])
def test_occupancies_of_a_cif_come_with_the_atoms(checkout, name, least):
    file = checkout / "tests" / "data" / name
    reading = {"min_occupancy": least, "disorder": "all"}  # ASE keeps no disorder groups
    assert elements(ase.io.read(file), **reading) == elements(file, **reading)


def test_occupancies_by_tag_or_by_atom():
    atoms = ase.Atoms("SiO", positions=[(0, 0, 0), (4, 0, 0)], cell=[8, 8, 8], tags=[1, 0])
    atoms.info["occupancy"] = {0: {"O": 0.2}, 1: {"Si": 1.0}}
    assert elements(atoms, min_occupancy=0.5) == {"Si": 1}
    del atoms.info["occupancy"]
    atoms.new_array("occupancy", np.array([0.2, 1.0]))
    assert elements(atoms, min_occupancy=0.5) == {"O": 1}


@pytest.mark.parametrize("kind", ["ase", "pymatgen"])
def test_a_grid_keeps_the_axes_and_their_hand(checkout, tmp_path, kind):
    crystal = atoms = ase.io.read(checkout / "tests" / "data" / "left.xyz")
    atoms.rotate(33, (1, 2, 3), rotate_cell=True)
    if kind == "pymatgen":
        crystal = Structure(atoms.cell[:], atoms.symbols, atoms.get_scaled_positions())
    voidscope.analyze(crystal, measure="none", spacing=1).write_grid(tmp_path / "grid.cube")
    written = ase.io.read(tmp_path / "grid.cube")
    assert np.allclose(written.cell[:], atoms.cell[:], atol=1e-3)
    assert np.allclose(written.positions, atoms.positions, atol=1e-3)


def test_a_structure_gives_back_its_atoms_and_is_made_again_from_them(checkout):
    file = checkout / "tests/data/cell_very_skewed.cif"
    read, atoms = voidscope.Structure(file), ase.io.read(file)
    assert read.cell == pytest.approx(atoms.cell[:], abs=1e-9)
    assert read.cell_parameters == pytest.approx(atoms.cell.cellpar())
    assert sorted(read.elements) == sorted(atoms.symbols) and len(read) == len(atoms)
    assert read.to_ase().get_scaled_positions(wrap=False) == pytest.approx(read.fractional)
    arrays = voidscope.Structure.from_arrays
    for made in (
        arrays(read.cell, read.elements, fractional=np.asfortranarray(read.fractional)),
        arrays(read.cell_parameters, read.to_ase().numbers, cartesian=read.cartesian),
        arrays(read.cell.tolist(), read.to_ase().numbers * 1.0, cartesian=read.cartesian.tolist()),
        voidscope.Structure(read.to_ase()),
    ):
        offsets = made.fractional - read.fractional
        assert np.abs(offsets - offsets.round()).max() < 1e-9
        assert made.cell == pytest.approx(read.cell, abs=1e-9)
        assert (made.formula, made.charges) == (read.formula, None)
        assert made.density == pytest.approx(read.density)


def test_a_structure_never_changes():
    places = np.array([[0.1, 0.1, 0.1], [1.5, 0.5, 0.5]])
    made = voidscope.Structure.from_arrays(
        np.eye(3) * 8, ["Si", "O"], fractional=places, charges=[1, -1]
    )
    places[:] = 0
    assert made.prepared(disorder="all").fractional.tolist() == [[0.1] * 3, [0.5] * 3]
    assert made.to_ase().get_initial_charges().tolist() == made.charges.tolist() == [1, -1]
    with pytest.raises(ValueError, match="read-only"):
        made.fractional[0] = 0
    assert copy.deepcopy(made) is made
    assert pickle.loads(pickle.dumps(made)).charges.tolist() == [1, -1]


def test_a_cell_that_does_not_repeat_is_noticed_as_in_extended_xyz(lta, tmp_path):
    slab = ase.io.read(lta)
    assert "not_periodic" not in voidscope.Structure(slab).warning_codes
    slab.pbc = True, True, False
    ase.io.write(
        tmp_path / "slab.xyz", ase.Atoms(slab.symbols, slab.positions, cell=slab.cell, pbc=slab.pbc)
    )
    (expected,) = voidscope.Structure(tmp_path / "slab.xyz").warnings
    lattice = Lattice(slab.cell[:], pbc=(True, True, False))
    arrays = voidscope.Structure.from_arrays(
        slab.cell, slab.numbers, cartesian=slab.positions, pbc=slab.pbc
    )
    for crystal in slab, Structure(lattice, slab.symbols, slab.get_scaled_positions()), arrays:
        with pytest.warns(voidscope.ResultWarning, match="pbc is 'T T F'"):
            result = voidscope.info(crystal)
        assert result.warning_codes == ["not_periodic"]
        assert expected == f"line 2: {result.warnings[0]}"


def test_atoms_without_a_cell_take_the_option():
    made = voidscope.Structure(
        ase.Atoms("Ar", [(1, 2, 3)]), cell=np.array([10, 10, 10, 90, 90, 90])
    )
    assert made.fractional == pytest.approx(np.array([[0.1, 0.2, 0.3]]))


def test_prepared_copies_start_from_the_source_and_keep_their_charges(checkout):
    dry = ase.io.read(checkout / "structures/ZIF-8.cif")
    water = ase.Atoms("OH2", [(0, 0, 0), (0.96, 0, 0), (-0.24, 0.93, 0)])
    wet = voidscope.Structure(dry + water)
    charged = wet.prepared(solvent="all", charges="predict")
    assert (len(wet), wet.charges, len(charged)) == (len(dry) + 3, None, len(dry))
    assert charged.chemistry.removed == {"H": 2, "O": 1}
    assert charged.charges == pytest.approx(voidscope.info(dry, charges="predict").charges())
    assert len(charged.prepared(solvent="keep").charges) == len(wet)
    assert charged.prepared(charges="none").charges is None
    with pytest.raises(voidscope.ArgumentError, match=r"give solvent to its prepared\(\)"):
        voidscope.analyze(wet, solvent="all")


def test_a_file_that_has_changed_is_not_taken_for_the_structures_source(
    checkout, tmp_path, monkeypatch
):
    file = tmp_path / "disordered.cif"
    file.write_text((checkout / "tests/data/occ_disorder.cif").read_text())
    monkeypatch.chdir(tmp_path)
    ordered = voidscope.Structure(file.name)
    monkeypatch.chdir(checkout)
    assert (len(ordered), len(ordered.prepared(disorder="all"))) == (26, 30)
    file.write_text("data_other\n")
    assert len(ordered.prepared(charges="none")) == 26
    with pytest.raises(voidscope.InputError, match="has changed"):
        ordered.prepared(disorder="all")


@pytest.mark.parametrize(
    ("change", "exception", "cause"),
    [
        ({"cell": [8, 8, 8]}, ValueError, r"cell must be three vectors.*shape \(3,\)"),
        ({"cell": [8, 8, 8, 10, 10, 90]}, voidscope.InputError, "no cell has"),
        ({"cell": np.ones((3, 3))}, voidscope.InputError, "cell"),
        (
            {"cell": np.ones((3, 3)), "fractional": None, "cartesian": np.eye(2, 3)},
            voidscope.InputError,
            "flat",
        ),
        ({"elements": "SiO"}, ValueError, "for each atom"),
        ({"elements": ["Si", "Xx"]}, voidscope.InputError, "index 1: 'Xx'"),
        ({"elements": [0, 8]}, voidscope.InputError, "index 0: '0'"),
        ({"elements": []}, voidscope.InputError, "no atoms"),
        ({"fractional": np.eye(3)}, ValueError, "each of the 2 atoms"),
        ({"fractional": [[0, 0, 0], [0, 0]]}, ValueError, "fractional must be"),
        ({"fractional": [[0, 0, 0], [0, 0, np.nan]]}, voidscope.InputError, "index 1: .*finite"),
        ({"fractional": None}, ValueError, "either"),
        ({"cartesian": np.eye(2, 3)}, ValueError, "either"),
        ({"charges": [1]}, ValueError, "charges must be"),
        ({"occupancies": [1, -1]}, voidscope.InputError, "below 0"),
        ({"pbc": [True, False]}, ValueError, "pbc"),
        ({"frame": 2}, TypeError, "frame"),
    ],
)
def test_bad_arrays_name_their_fault(change, exception, cause):
    good = {"cell": np.eye(3) * 8, "elements": ["Si", "O"], "fractional": np.eye(2, 3) / 2}
    with pytest.raises(exception, match=cause):
        voidscope.Structure.from_arrays(**good | change)

"""What ASE's and pymatgen's objects pass on besides their elements and positions."""

import ase
import ase.io
import numpy as np
import pytest
import voidscope
from pymatgen.core import Structure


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

import concurrent.futures
import contextlib
import json
import multiprocessing
import os
import pickle
import shutil
import signal
import sys
import weakref
from pathlib import Path

import ase.io
import numpy as np
import pytest
import voidscope
from pymatgen.core import Lattice, Structure

COMMAND = Path(sys.executable).with_name("voidscope")
CUBE = Lattice.cubic(8)
ENERGY = {
    "cost": "energy",
    "forcefield": "trappe-zeo",
    "temperature": 400,
    "cutoff": 8,
    "truncation": "tail",
    "barrier": 9,
}


def figures(document):
    return {key: document[key] for key in document.keys() - {"timings", "devices"}}


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("analyze", {}),
        ("analyze", {"probe": 1.2, "measure": "all", "radii": "uff", "segment": "fmm"}),
        ("analyze", {"measure": "none", "kernel": "all-atoms", "jit": "never", "threads": 1}),
        ("analyze", {"probe": "n2", "spacing": 0.5, "angle_step": 40}),
        ("analyze", {"cost": "energy", "spacing": 0.4}),
        ("analyze", ENERGY | {"probe": "n2", "spacing": 0.4, "angle_step": 40}),
        ("analyze", ENERGY | {"probe": "h2", "spacing": 0.4, "quantum": "none"}),
        ("path", ENERGY | {"along": "c"}),
        ("path", {"along": "b"}),
        ("path", {"along": "a", "probe": 3}),
    ],
)
def test_a_result_is_the_commands_json(run, lta, command, options):
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    printed = json.loads(run(COMMAND, command, lta, "--json", "--device=host", *flags))
    document = getattr(voidscope, command)(lta, device="host", **options).to_dict()
    assert figures(document) == figures(printed)
    assert document["timings"].keys() == printed["timings"].keys()
    assert document["devices"][0].keys() == printed["devices"][0].keys()


def test_attributes(lta):
    result = voidscope.analyze(str(lta), probe=np.float32(1.825))
    assert result.diameters.free == pytest.approx(3.814, abs=1e-3)
    assert [pocket.centre for pocket in result.pockets] == [result.blocking_spheres[0].centre]
    assert result.psd is None
    assert "host" in [device.id for device in voidscope.devices()]
    assert len(voidscope.probes()["co2"]["atoms"]) == 3


def test_ase_and_pymatgen_agree_with_the_file(checkout):
    file = checkout / "tests/data/cell_very_skewed.cif"
    atoms = ase.io.read(file)
    atoms.rotate(33, (1, 2, 3), rotate_cell=True)
    atoms.positions += 2 * atoms.cell[0]
    structure = Structure(atoms.cell[:], atoms.symbols, atoms.positions, coords_are_cartesian=True)
    expected = voidscope.analyze(file, probe=1)
    for crystal in (atoms, structure):
        result = voidscope.analyze(crystal, probe=1)
        assert result.structure.elements == expected.structure.elements
        assert result.diameters.free_along == pytest.approx(expected.diameters.free_along)
        assert result.volume.accessible == pytest.approx(expected.volume.accessible, rel=1e-4)


def test_disorder_and_oxidation_states():
    structure = Structure(CUBE, ["Si4+", {"O2-": 0.25}], [[0, 0, 0], [0.5, 0.5, 0.5]])
    with pytest.warns(voidscope.ResultWarning, match="occup"):
        assert voidscope.analyze(structure, disorder="all").structure.elements == {"O": 1, "Si": 1}
    assert voidscope.info(structure).structure.elements == {"Si": 1}
    assert voidscope.analyze(structure, min_occupancy=0.5).structure.elements == {"Si": 1}


def test_grids_are_indexed_along_a_b_c():
    atoms = ase.Atoms("C", scaled_positions=[(0.1, 0.2, 0.3)], cell=[8, 9, 10], pbc=True)
    result = voidscope.analyze(atoms, probe=1, radii={"C": 2})
    clearance = result.clearance_grid(spacing=0.5)
    assert clearance.shape == (16, 18, 20)
    offset = np.moveaxis(np.indices(clearance.shape), 0, -1) / clearance.shape - (0.1, 0.2, 0.3)
    expected = np.linalg.norm((offset - offset.round()) * (8, 9, 10), axis=-1) - 2
    np.testing.assert_allclose(clearance, expected, atol=1e-4)
    assert np.array_equal(result.region_grid(spacing=0.5), expected > 1)


def test_region_labels_and_files(lta, tmp_path):
    result = voidscope.analyze(lta)
    labels = result.region_grid(0.1)
    assert (labels == -1).mean() == pytest.approx(result.pockets[0].volume_fraction, rel=0.1)
    result.write_block(tmp_path / "LTA.block")
    assert (tmp_path / "LTA.block").read_text().startswith("1\n")
    result.write_grid(tmp_path / "LTA.cube", spacing=1)
    written = ase.io.read(tmp_path / "LTA.cube", read_data=True, full_output=True)["data"]
    np.testing.assert_allclose(written, result.clearance_grid(1), atol=1e-3)


def test_an_energys_grid_gives_its_henry_coefficient(lta, tmp_path):
    result = voidscope.analyze(lta, **ENERGY)
    weights = np.exp(-result.energy_grid() / (8.314462618e-3 * 400)) * (result.region_grid() > 0)
    henry = weights.mean() / (8.314462618 * 400 * 1000 * result.structure.density)
    assert henry == pytest.approx(result.adsorption.henry, rel=1e-4)
    assert result.pockets[0].escape_barrier > result.energy.activation > 0
    result.write_report(tmp_path / "LTA.html")
    assert "activation" in (tmp_path / "LTA.html").read_text()


def test_charges_come_with_the_atoms(lta):
    atoms = ase.io.read(lta)
    options = ENERGY | {"probe": "n2", "spacing": 0.4, "angle_step": 40}
    expected = voidscope.analyze(atoms, **options).adsorption.henry
    atoms.set_initial_charges([1.5 if symbol == "Si" else -0.75 for symbol in atoms.symbols])
    result = voidscope.analyze(atoms, charges="file", **options)
    assert (result.settings["charges"], result.adsorption.henry) == ("structure", expected)


def test_a_routes_frames(lta, tmp_path):
    result = voidscope.path(lta, "n2", start=(0.5, 0.5, 0.5), end=(0.5, 0.5, 0.9), spacing=0.5)
    positions = result.positions()
    assert positions[-1].mean(axis=0) == pytest.approx(result.route.end, abs=1e-3)
    result.write_xyz(tmp_path / "route.xyz", with_framework=True)
    frames = ase.io.read(tmp_path / "route.xyz", ":")
    assert (len(frames), len(frames[0]) - 72, 3) == positions.shape


@pytest.mark.parametrize(
    ("options", "exception", "cause"),
    [
        ({"structure": "missing.cif"}, voidscope.InputError, "missing.cif"),
        ({"structure": "LTA.cif\0.txt"}, voidscope.ArgumentError, "null"),
        ({"structure": ase.Atoms("N2")}, voidscope.InputError, "no cell"),
        ({"structure": ase.Atoms(cell=[5, 5, 5])}, voidscope.InputError, "atom"),
        ({"structure": Structure(CUBE, ["X"], [[0, 0, 0]])}, voidscope.InputError, "X"),
        ({"structure": 3}, TypeError, "not int"),
        ({"probe": -1}, ValueError, "radius"),
        ({"probe": float("nan")}, voidscope.Error, "nan"),
        ({"measure": ["area"]}, ValueError, "area"),
        ({"probe": [1, 2]}, TypeError, "a probe is .* not list"),
        ({"temperature": "hot", "cost": "energy"}, ValueError, "temperature must be a number"),
        ({"cell": np.eye(3)}, ValueError, "cell must be six numbers"),
        ({"threads": -1}, ValueError, "threads"),
        ({"threads": 1.5}, ValueError, "threads"),
        ({"memory": "2G"}, ValueError, "memory must be"),
        ({"memory": 1e6}, MemoryError, "budget is 1.0 MB"),
        ({"spacing": 0}, ValueError, "spacing"),
        ({"temperature": 77}, ValueError, "energy"),
        ({"spcing": 1}, TypeError, "spcing"),
        ({"radii": {"Si": 2}}, voidscope.Error, r"\bO\b"),
        ({"device": "cuda:99"}, voidscope.DeviceError, "cuda:99"),
        ({"memory": 2**20, "spacing": 0.02}, MemoryError, "memory"),
    ],
)
def test_errors_name_their_cause(lta, options, exception, cause):
    with pytest.raises(exception, match=cause):
        voidscope.analyze(**{"structure": lta} | options)


def test_a_block_file_never_replaces_the_input(lta, tmp_path):
    copy = tmp_path / "LTA.cif"
    copy.write_bytes(lta.read_bytes())
    with pytest.raises(voidscope.OutputError):
        voidscope.analyze(copy).write_block(copy)
    assert copy.read_bytes() == lta.read_bytes()


def test_a_device_stays_open_with_its_kernel(lta, tmp_path, monkeypatch):
    if not any(device.id.startswith("opencl") for device in voidscope.devices()):
        pytest.skip("there is no OpenCL device")
    cache = tmp_path / "cache"
    monkeypatch.setenv("VOIDSCOPE_CACHE", str(cache))

    def compiles():
        shutil.rmtree(cache, ignore_errors=True)
        voidscope.analyze(lta, device="opencl", jit="never")
        return any(path.is_file() for path in cache.rglob("*"))

    voidscope.close()
    assert (compiles(), compiles()) == (True, False)
    voidscope.close()
    assert compiles()
    voidscope.close()


@pytest.mark.parametrize(
    ("stop", "exception"),
    [
        (lambda: 1 / 0, ZeroDivisionError),
        (lambda: os.kill(os.getpid(), signal.SIGINT), KeyboardInterrupt),
    ],
)
def test_work_can_be_interrupted(lta, stop, exception):
    shares = []
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it

    def progress(share):
        shares.append(share)
        if len(shares) == 1:
            stop()

    with pytest.raises(exception):
        voidscope.analyze(lta, spacing=0.01, device="host", progress=progress)
    assert max(shares) < 0.9
    assert voidscope.analyze(lta, device="host").pockets


def test_threads_share_an_engine(lta):
    def volume(radius):
        return voidscope.analyze(lta, radius).volume

    radii = [0.5, 1.5, 2.5, 3.5] * 4
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        assert list(pool.map(volume, radii)) == list(map(volume, radii))


def test_results_come_back_from_forked_workers(lta):
    expected = voidscope.analyze(lta)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        result = pool.apply_async(voidscope.analyze, [lta]).get(60)
    assert result.diameters == expected.diameters
    with pytest.raises(voidscope.Error, match="pickled"):
        pickle.loads(pickle.dumps(expected)).clearance_grid()


def test_the_program_of_release_1_0_0s_manual(lta, tmp_path):
    result = voidscope.analyze(lta, probe=1.825)
    assert (round(result.diameters.free, 3), len(result.pockets)) == (3.814, 1)
    clearance = result.clearance_grid(spacing=0.2)
    assert clearance[result.region_grid(spacing=0.2) < 0].max() > 1.825
    assert voidscope.path(lta, along="a").positions().shape[1:] == (1, 3)
    soft = voidscope.analyze(lta, "xenon", cost="energy", forcefield="trappe-zeo")
    soft.write_grid(tmp_path / "xenon.cube", kind="energy")
    assert soft.adsorption.henry > 0 and soft.pockets[0].escape_barrier > 0


def test_numpy_serves_wherever_a_number_or_a_list_does(lta):
    def route(real, whole, listed):
        ends = {"start": listed([0.5, 0.5, 0.5]), "end": listed([0.5, 0.5, 0.75])}
        counts = {"threads": whole(1), "frame": whole(1), "memory": whole(2**30)}
        sizes = {"spacing": real(0.5), "radii": {"Si": real(1.5), "O": real(1.25)}}
        cell = listed(voidscope.Structure(lta).cell_parameters.tolist())
        return voidscope.path(lta, real(1.5), cell=cell, **ends, **counts, **sizes).route

    expected = route(float, int, list)
    assert expected.found
    assert route(np.float32, np.int64, lambda values: np.array(values, np.float32)) == expected
    assert route(np.array, np.array, np.array) == expected
    assert route(np.float64, np.uint32, iter) == expected


@pytest.mark.parametrize("cost", ["hard", "energy"])
def test_grids_and_reports_come_without_a_second_analysis(lta, tmp_path, monkeypatch, cost):
    asked = {"cost": cost, "spacing": 0.5, "angle_step": 60}
    result, lean = (voidscope.analyze(lta, "n2", grids=grids, **asked) for grids in (None, False))
    assert figures(result.to_dict()) == figures(lean.to_dict())
    monkeypatch.delattr(voidscope._header.library, "vs_analyze")
    assert result.region_grid().max() == len(result.channels)
    result.write_report(tmp_path / "LTA.html")
    assert lean.clearance_grid(1).shape == (12, 12, 12)
    with pytest.raises(voidscope.ArgumentError, match="grids=False"):
        lean.region_grid()


def test_figures_still_come_where_memory_is_too_short_for_grids(lta):
    def analysed(megabytes, grids):
        with contextlib.suppress(voidscope.MemoryLimitError):
            asked = {"memory": megabytes << 20, "threads": 1, "device": "host", "cutoff": 5}
            return voidscope.analyze(lta, cost="energy", measure="none", grids=grids, **asked)

    least = next(size for size in range(1, 500) if analysed(size, False))
    result = analysed(least, None)
    assert result.adsorption.henry > 0 and analysed(least, True) is None
    with pytest.raises(voidscope.MemoryLimitError):
        result.energy_grid()
    voidscope.close()


def test_results_stop_keeping_grids_unasked_once_those_take_too_much(lta, monkeypatch):
    def analysed(**grids):
        return voidscope.analyze(lta, cost="energy", spacing=0.5, cutoff=7, **grids)

    def keeps(result):
        return bool(result._native()[0].options.keep)

    monkeypatch.setattr(voidscope._kept_grids, "_sizes", weakref.WeakKeyDictionary())
    monkeypatch.setattr(voidscope._kept_grids, "MOST_BYTES", 1000)
    first, second = analysed(), analysed()
    assert (keeps(first), keeps(second), keeps(analysed(grids=True))) == (True, False, True)
    assert np.array_equal(second.energy_grid(), first.energy_grid())
    del first
    assert keeps(analysed())


def test_a_molecules_free_energy_grid_gives_its_henry_coefficient(lta, tmp_path):
    result = voidscope.analyze(lta, "n2", spacing=0.4, angle_step=40, **ENERGY)
    free = result.free_energy_grid()
    weights = np.exp(-free / (8.314462618e-3 * 400))
    henry = weights.mean() / (8.314462618 * 400 * 1000 * result.structure.density)
    assert henry == pytest.approx(result.adsorption.henry_unblocked, rel=0.01)
    assert free.min() > result.energy_grid().min()
    result.write_grid(tmp_path / "free.cube", kind="free_energy")
    written = ase.io.read(tmp_path / "free.cube", read_data=True, full_output=True)["data"]
    assert written.min() == pytest.approx(free.min(), rel=1e-3)


def test_descriptors_are_the_commands_and_no_part_of_all(lta, run):
    printed = json.loads(run(COMMAND, "analyze", lta, "--json", "--device=host", "--descriptors"))
    result = voidscope.analyze(lta, descriptors=True, device="host")
    assert figures(result.to_dict()) == figures(printed) and len(result.pore_size_histogram) == 40
    assert voidscope.analyze(lta, measure="all").pore_size_histogram is None
    soft = voidscope.analyze(lta, cost="energy", spacing=0.5, measure=["descriptors"])
    assert sum(soft.energy_histogram) == pytest.approx(1)


def test_a_structure_shares_its_grids_and_a_path_does_not(lta):
    loaded = voidscope.Structure(lta)
    for turn, kelvin in enumerate((300, 400)):
        options = ENERGY | {"temperature": kelvin, "spacing": 0.4, "device": "host"}
        shared, alone = (voidscope.analyze(crystal, **options) for crystal in (loaded, lta))
        assert figures(shared.to_dict()) == figures(alone.to_dict())
        # The grid's time is exactly 0 where its kernel was not launched.
        assert alone.timings.grid > 0 and (shared.timings.grid == 0) == (turn == 1)


def test_reading_options_belong_to_the_structure(checkout):
    file = checkout / "tests/data/frames.xyz"
    second = voidscope.Structure(file, frame=2)
    assert voidscope.analyze(second).structure == voidscope.analyze(file, frame=2).structure
    with pytest.raises(voidscope.ArgumentError, match="give frame to Structure"):
        voidscope.analyze(second, frame=1)
    with pytest.raises(TypeError, match="no option 'temperature'"):
        voidscope.Structure(file, temperature=77)


def test_a_gas_is_blocked_by_its_energy_unless_a_cost_is_given(checkout, tmp_path):
    # Hard methane finds no channel in DDR, which the real gas enters. It has nine sealed cages.
    ddr, block = checkout / "structures/DDR.cif", tmp_path / "DDR.block"
    result = voidscope.analyze(ddr, "methane")
    result.write_block(block)
    assert not result.channels and block.read_text().split()[0] == "9"
    for result in voidscope.analyze(ddr, "methane", cost="hard"), voidscope.analyze(ddr):
        result.write_block(block)
        assert int(block.read_text().split()[0]) == len(result.blocking_spheres) > 9


def test_a_charged_gas_needs_charges_or_leave_to_go_without(checkout):
    zif, quick = checkout / "structures/ZIF-8.cif", {"spacing": 0.6, "angle_step": 60}
    with pytest.raises(voidscope.InputError, match="charges"):
        voidscope.analyze(zif, "co2", cost="energy", charges="file", **quick)
    assert voidscope.analyze(zif, "co2", cost="energy", **quick).settings["charges"] == "predicted"
    result = voidscope.analyze(zif, "co2", cost="energy", charges="none", **quick)
    assert (result.settings["forcefield"], result.settings["charges"]) == ("uff", "none")
    assert "coarse_grid" in result.warning_codes


def test_info_prepares_a_structure_and_predicts_its_charges(tmp_path):
    mof = voidscope.info("structures/HKUST-1.cif")
    assert len(mof.chemistry.open_metal_sites) == 48 and mof.charges() is None
    charged = voidscope.info("structures/HKUST-1.cif", charges="predict", solvent="all")
    charged.write(tmp_path / "charged.cif")
    assert voidscope.info(tmp_path / "charged.cif").charges() == pytest.approx(charged.charges())
    with pytest.warns(voidscope.ResultWarning, match="disorder"):
        assert voidscope.info("tests/data/occ_disorder.cif").chemistry.dropped == {"C": 4}
    with pytest.warns(voidscope.ResultWarning):
        assert voidscope.info("tests/data/occ_disorder.cif", disorder="all").structure.atoms == 30


def test_export_writes_a_folder_for_each_pressure(tmp_path):
    gases = {"methane": 0.9, "argon": 0.1}
    done = voidscope.export(
        "structures/LTA.cif", gases, program="raspa2", out=tmp_path, pressures=[1e4, 1e5]
    )
    assert [gas.name for gas in done.export.components] == list(gases)
    assert "MolFraction 0.1\n" in (tmp_path / "10000Pa/simulation.input").read_text()

"""voidscope.batch(), against the command and against single calls."""

import io
import json
import os
import shutil
import signal
import sys
import types
import warnings
from pathlib import Path

import numpy as np
import pytest
import voidscope

COMMAND = Path(sys.executable).with_name("voidscope")
QUICK = {"spacing": 0.5, "cutoff": 7, "angle_step": 60}
WORDS = ["--spacing=0.5", "--cutoff=7", "--angle-step=60"]


@pytest.fixture
def cifs(checkout, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "cifs").mkdir()
    for name in "LTA", "EDI", "HEU":
        shutil.copy(checkout / f"structures/{name}.cif", "cifs")
    return "cifs"


def test_the_table_has_its_types_and_failures_are_rows_with_one_warning(cifs, lta):
    for name in "123", "NA", "=1+1", "'=2+2", "'quoted, too":
        shutil.copy(lta, f"cifs/{name}.cif")
    for name in "bad", "worse":
        Path(f"cifs/{name}.cif").write_text("data_x\n")
    with pytest.warns(voidscope.ResultWarning, match="2 of 10 rows failed") as caught:
        table = voidscope.batch(cifs, rank="-free", descriptors=True).set_index("name")
    assert len(caught) == 1 and caught[0].filename == __file__
    assert {"123", "NA", "=1+1", "'=2+2", "'quoted, too", "LTA"} < set(table.index)
    assert table.free["NA"] == pytest.approx(voidscope.analyze(lta).diameters.free, rel=1e-8)
    assert table.free.dropna().is_monotonic_increasing and table["rank"].count() == 8
    failed = table[table.status == "failed"]
    assert (
        len(failed) == 2 and failed.error.str.contains(".cif").all() and failed.atoms.isna().all()
    )
    assert {str(table[name].dtype) for name in ("rank", "atoms", "channels", "frame")} == {"Int64"}
    assert {str(table[name].dtype) for name in ("alpha", "pore_size_histogram_39")} == {"float64"}
    assert {str(table[name].dtype) for name in ("status", "warning_codes")} == {"string"}
    assert sorted(os.listdir()) == ["cifs"]


def test_names_stay_text_where_all_look_like_numbers(lta, tmp_path):
    table = voidscope.batch([shutil.copy(lta, tmp_path / "007.cif")])
    assert table.name.tolist() == ["007"] and str(table.error.dtype) == "string"


def test_a_flue_gas_study_is_ranked_and_the_command_resumes_it(cifs, run, monkeypatch):
    monkeypatch.setenv("CUDA_DEVICE_MAX_CONNECTIONS", "")
    monkeypatch.delenv("CUDA_DEVICE_MAX_CONNECTIONS")
    ranks = ["co2_selectivity", "co2_working_capacity"]
    gas = {"probe": {"co2": 0.15, "n2": 0.85}, "pressures": 1e5, "release_pressure": 1e4}
    files = {"out": "flue.jsonl", "table": "flue.csv", "report": "flue.html", "csv": "rows.csv"}
    table = voidscope.batch(
        cifs,
        task="isotherm",
        where="free > 3.3",
        rank=ranks,
        precision=0.2,
        **gas,
        **files,
        **QUICK,
    )
    assert os.environ["CUDA_DEVICE_MAX_CONNECTIONS"] == "32"
    assert (table.name[0], table.status.tolist()) == ("LTA", ["ok", "skipped", "skipped"])
    assert table.score[0] == pytest.approx(table[ranks].prod(axis=1)[0])
    assert all(os.path.getsize(name) for name in files.values())
    words = ["--task=isotherm", "--mixture=co2=0.15,n2=0.85", "--pressures=1e5", "--precision=0.2"]
    words += ["--release-pressure=1e4", "--where=free > 3.3", f"--rank={','.join(ranks)}", *WORDS]
    counts = run(COMMAND, "batch", cifs, "--out=flue.jsonl", "--table=again.csv", "--json", *words)
    assert json.loads(counts)["done_earlier"] == 3
    assert Path("again.csv").read_text() == Path("flue.csv").read_text()


def test_gases_and_temperatures_stand_side_by_side(lta):
    kelvins = np.array([300, 400])
    table = voidscope.batch(lta, ["methane", "ar"], cost="energy", temperatures=kelvins, **QUICK)
    alone = voidscope.analyze(lta, "ar", cost="energy", temperature=400, **QUICK)
    assert table.argon_400K_henry[0] == pytest.approx(alone.adsorption.henry, rel=1e-6)
    assert voidscope.batch(lta, np.array([1, 3])).filter(like="_channels").values.tolist() == [
        [1, 0]
    ]


def test_diffusion_is_a_task(lta):
    asked = {"precision": 0.5, "temperature": 600, "seed": 2, **QUICK}
    table = voidscope.batch(lta, "ar", task="diffusion", **asked)
    alone = voidscope.diffusion(lta, "ar", **asked).diffusion
    assert table.argon_diffusion[0] == pytest.approx(alone.coefficient, rel=1e-6, abs=0)


def test_dicts_are_identified_by_their_values(lta, tmp_path):
    def resume(epsilon, depth, reverse=False):
        atoms = {"Si": {"epsilon": 22, "sigma": 2.3}, "O": {"epsilon": depth, "sigma": 3.3}}
        site = {"position": [0, 0, 0], "epsilon": epsilon, "sigma": 3.7}
        if reverse:
            atoms, site = dict(reversed(atoms.items())), dict(reversed(site.items()))
        models = {"probe": {"name": "mine", "atoms": [site]}, "forcefield": {"atoms": atoms}}
        return voidscope.batch(lta, cost="energy", out=tmp_path / "out.jsonl", **models, **QUICK)

    assert resume(148, 53).mine_henry[0] == resume(148, 53, reverse=True).mine_henry[0] > 0
    for changed in (149, 53), (148, 54):
        with pytest.raises(voidscope.Error, match="settings"):
            resume(*changed)


def test_shards_lists_and_block_files(cifs):
    Path("list.txt").write_text("cifs/LTA.cif\ncifs/EDI.cif\ncifs/HEU.cif\n")
    parts = [voidscope.batch(lists="list.txt", shard=(i, 2)).name for i in np.arange(1, 3)]
    assert sorted(name for part in parts for name in part) == ["EDI", "HEU", "LTA"]
    table = voidscope.batch(
        "cifs/LTA.cif", "methane", block_dir="blocks", block_format="raspa3", **QUICK
    )
    assert table.methane_henry[0] > 0 and [file.suffix for file in Path("blocks").iterdir()] == [
        ".json"
    ]


def test_a_ranking_that_cannot_be_made_loses_no_work(cifs):
    with pytest.warns(voidscope.ResultWarning, match="no column 'fre'"):
        assert len(voidscope.batch(cifs, rank="fre")) == 3


def test_a_row_that_runs_out_of_time_fails_alone(lta):
    with pytest.warns(voidscope.ResultWarning, match="1 of 1 rows failed"):
        table = voidscope.batch(lta, task="isotherm", pressures=1e6, precision=1e-4, timeout=0.2)
    assert table.status.tolist() == ["failed"]


def test_ctrl_c_stops_at_once_and_the_same_call_resumes(cifs, lta):
    for number in range(20):
        shutil.copy(lta, f"cifs/{number}.cif")
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    asked = {"out": "out.jsonl", "threads": 1, "device": "host", "spacing": 0.2}
    with pytest.raises(KeyboardInterrupt) as kept:  # as a notebook keeps the traceback
        voidscope.batch(
            cifs, progress=lambda share: share and signal.raise_signal(signal.SIGINT), **asked
        )
    before, shares = Path("out.jsonl").read_text(), []
    assert kept.tb and 0 < before.count("\n") < 23
    assert len(voidscope.batch(cifs, progress=shares.append, **asked)) == 23
    assert Path("out.jsonl").read_text().startswith(before) and shares[-1] == 1


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_a_terminal_gets_a_bar_unless_that_is_turned_off(cifs, monkeypatch):
    monkeypatch.setattr(sys, "stderr", Terminal())
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        voidscope.batch(cifs, progress=False)
    assert sys.stderr.getvalue() == ""
    voidscope.batch(cifs)
    last = sys.stderr.getvalue().split("\r")[-1]
    assert f"[{'#' * 20}] 3/3" in last and last.endswith("\n")


def test_a_notebook_gets_one_bar_that_names_a_slow_structure(lta, tmp_path, monkeypatch):
    pages = []

    def display(bundle, raw, display_id):
        assert not pages and raw and display_id
        return types.SimpleNamespace(update=lambda bundle, raw: note(bundle["text/html"]))

    def note(page):
        pages.append(page)
        if "still working" in page:
            raise KeyboardInterrupt

    shell = types.SimpleNamespace(kernel=object())
    monkeypatch.setitem(sys.modules, "IPython", types.SimpleNamespace(get_ipython=lambda: shell))
    monkeypatch.setitem(sys.modules, "IPython.display", types.SimpleNamespace(display=display))
    slow = shutil.copy(lta, tmp_path / "<b>.cif")
    with pytest.raises(KeyboardInterrupt):
        voidscope.batch(slow, task="isotherm", pressures=1e7, precision=1e-4, timeout=8, threads=1)
    assert "&lt;b&gt;" in pages[-2] and pages[-1] == '<progress value="0" max="1"></progress> 0/1'


def test_a_missing_pandas_is_reported_before_any_work(cifs, monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(ImportError, match="pip install pandas"):
        voidscope.batch(cifs, out="out.jsonl")
    assert not Path("out.jsonl").exists()


def test_the_package_imports_neither_pandas_nor_ase(run):
    code = "import sys, voidscope; print({'pandas', 'ase', 'IPython'} & sys.modules.keys())"
    assert run(sys.executable, "-c", code) == "set()\n"


@pytest.mark.parametrize(
    ("options", "exception", "cause"),
    [
        ({"paths": []}, ValueError, "needs files"),
        ({"paths": [3]}, TypeError, "files or folders, not int"),
        ({"task": "path"}, ValueError, "task must be"),
        ({"pressures": 1e5}, ValueError, 'pressures needs task="isotherm"'),
        ({"probe": {"co2": 0.5, "n2": 0.5}}, ValueError, "a mixture needs task"),
        ({"task": "isotherm", "pressures": "1bar"}, ValueError, "pressures must be a number"),
        ({"task": "isotherm", "cost": "hard"}, ValueError, "needs an energy"),
        ({"temperature": 77}, ValueError, "energy"),
        ({"temperatures": [77, 87]}, ValueError, "energy"),
        ({"where": "fre > 3"}, ValueError, "fre"),
        ({"shard": (3, 2)}, ValueError, "shard must be"),
        ({"timeout": 0}, ValueError, "timeout"),
        ({"table": "-"}, ValueError, "plain file"),
        ({"table": "cifs/LTA.cif"}, voidscope.Error, "LTA.cif"),
        ({"spcing": 1}, TypeError, "spcing"),
    ],
)
def test_errors_name_their_cause(cifs, options, exception, cause):
    with pytest.raises(exception, match=cause):
        voidscope.batch(**{"paths": cifs} | options)

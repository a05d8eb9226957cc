"""`cmake --install` and CPack, from the build in BUILD, and the wheel that is installed."""

import json
import os
import re
import shlex
import subprocess
from importlib import metadata
from pathlib import Path

import pytest

BUILD = Path(os.environ.get("BUILD", "build")).resolve()
# The part of the manylinux set that even the smallest system has: glibc.
GLIBC = re.compile(r"lib(c|m|dl|rt|pthread)\.so\.\d|ld-linux-[\w-]+\.so\.\d")


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Installed and then moved, so that nothing may depend on where it was."""
    folder = tmp_path_factory.mktemp("installed")
    subprocess.run(["cmake", "--install", BUILD, "--prefix", folder / "first"], check=True)
    return (folder / "first").rename(folder / "moved")


@pytest.fixture
def library(prefix):
    return next(prefix.rglob("libvoidscope.so"))


@pytest.fixture
def example(checkout, tmp_path):
    manual = (checkout / "docs" / "library.md").read_text()
    (tmp_path / "example.c").write_text(re.search(r"```c\n(.*?)```", manual, re.DOTALL)[1])


def test_the_main_job(prefix, run, tmp_path):
    lta = prefix / "share/voidscope/structures/LTA.cif"
    result = json.loads(run(prefix / "bin/voidscope", "analyze", lta, "--block", "b", "--json"))
    assert (len(result["channels"]), len(result["pockets"])) == (1, 1)
    assert (tmp_path / "b").read_text().split()[0] == "1"


def test_the_link_named_network(prefix, run, lta, tmp_path):
    run(prefix / "libexec/voidscope/network", "-ha", "-res", "LTA.res", lta)
    assert float((tmp_path / "LTA.res").read_text().split()[2]) == pytest.approx(3.814, abs=1e-3)


def test_the_library_exports_its_header_and_no_more(prefix, library, run):
    exported = set(run("nm", "-D", "--defined-only", "--format=just-symbols", library).split())
    header = run("cc", "-E", "-P", prefix / "include/voidscope.h")
    assert exported == set(re.findall(r"\b(vs_\w+)\((?!\*)", header))
    assert re.search(r"SONAME +libvoidscope\.so\.\d+\n", run("objdump", "-p", library))


@pytest.mark.parametrize("language", [["cc", "-std=c11"], ["c++", "-x", "c++"]])
def test_the_manuals_example_with_pkg_config(library, example, run, lta, language):
    found = {"PKG_CONFIG_PATH": str(library.parent / "pkgconfig")}
    flags = shlex.split(run("pkg-config", "--cflags", "--libs", "voidscope", **found))
    run(*language, "-Wall", "-Wextra", "-Wpedantic", "-Werror", "example.c", *flags)
    assert "free sphere 3.814" in run("./a.out", lta, LD_LIBRARY_PATH=str(library.parent))


def test_the_manuals_example_with_cmake(prefix, example, run, lta, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.18)\nproject(example C)\n"
        "find_package(voidscope 1.0 REQUIRED)\nadd_executable(example example.c)\n"
        "target_link_libraries(example voidscope::voidscope)\n"
    )
    run("cmake", "-B", "made", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", "made")
    assert "free sphere 3.814" in run("made/example", lta)


def test_the_man_page_has_every_option(prefix, run):
    page = prefix / "share/man/man1/voidscope.1"
    assert run("sh", "-c", 'groff -k -man -Tutf8 -ww -z "$0" 2>&1', page) == ""
    shown = run("groff", "-k", "-man", "-Tutf8", "-P-cbou", page)
    for command in ("analyze", "batch", "path", "bench", "network"):
        options = re.findall(r"\n  (-[\w-]+)", run(prefix / "bin/voidscope", command, "--help"))
        assert options and all(re.search(rf"\n +{option}\s", shown) for option in options)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("an", ["analyze"]),
        ("analyze --blo", ["--block"]),
        ("analyze --probe be", ["benzene"]),
        ("batch --device ho", ["host"]),
        ("info --format c", ["cif", "cssr", "cuc", "car"]),
        ("network -volp", ["-volpo"]),
        ("analyze LT", []),
    ],
)
def test_completion(prefix, run, typed, offered):
    script = """. "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        _voidscope "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
    source = prefix / "share/bash-completion/completions/voidscope"
    words = prefix / "bin/voidscope", *typed.split()
    assert run("bash", "-c", script, source, *words).split() == offered


def test_the_deb_and_the_tarball(run, lta, tmp_path):
    run("cpack", "--config", BUILD / "CPackConfig.cmake")
    (deb,) = tmp_path.glob("voidscope_*.deb")
    needs = run("dpkg-deb", "--field", deb, "Depends")
    assert "libjansson" in needs and "mpi" not in needs and "opencl" not in needs
    run("dpkg-deb", "--extract", deb, "deb")
    assert "3.814" in run("deb/usr/bin/voidscope", "analyze", lta)
    (tarball,) = tmp_path.glob("voidscope-*.tar.gz")
    run("tar", "-xf", tarball)
    assert "3.814" in run(f"{tarball.name.removesuffix('.tar.gz')}/bin/voidscope", "analyze", lta)


@pytest.fixture
def wheel_binaries():
    """By name: the program, the library, and what is bundled for it."""
    paths = [Path(file.locate()) for file in metadata.files("voidscope")]
    binaries = {path.name: path for path in paths if path.read_bytes().startswith(b"\x7fELF")}
    assert {"voidscope", "libvoidscope.so"} <= set(binaries)
    return binaries


def test_the_wheel_needs_only_the_glibc_that_its_tag_names(wheel_binaries, run):
    tags = metadata.distribution("voidscope").read_text("WHEEL")
    promised = min(int(minor) for minor in re.findall(r"Tag: py3-none-manylinux_2_(\d+)_", tags))
    for name, path in wheel_binaries.items():
        headers = run("objdump", "-p", path)
        needed = set(re.findall(r"NEEDED +(\S+)", headers)) - set(wheel_binaries)
        assert needed and all(GLIBC.fullmatch(library) for library in needed), (name, needed)
        assert max(int(minor) for minor in re.findall(r"GLIBC_2\.(\d+)", headers)) <= promised


def test_the_wheel_hides_what_it_links(wheel_binaries, run):
    def exported(name):
        return run("nm", "-D", "--defined-only", "-j", wheel_binaries[name]).split()

    assert {symbol[:3] for symbol in exported("libvoidscope.so")} == {"vs_"}
    # A program holds the copies of glibc's variables, such as stdout.
    assert [symbol for symbol in exported("voidscope") if "@GLIBC_" not in symbol] == []


@pytest.mark.parametrize(
    "part", ["gemmi", "jansson", "kissfft", "stdc++", "three", "xxhash", "zlib"]
)
def test_the_wheel_has_the_notices_of_what_it_carries(part):
    notices = [file for file in metadata.files("voidscope") if file.parent.name == "licenses"]
    (notice,) = [file for file in notices if part in file.name]
    assert "Copyright" in notice.read_text(encoding="utf-8")

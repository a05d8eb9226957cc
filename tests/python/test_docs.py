"""The README and the manual: their examples run, their links lead somewhere, and they name every
option and warning. docs/method.md has the conventions for code blocks."""

import math
import os
import re
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]
PAGES = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]
BUILD = Path(os.environ.get("BUILD", CHECKOUT / "build")).resolve()
PATH = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

# Another processor rounds sums differently, and a Henry coefficient holds a sample with an error of
# 0.2 %. There, a simulation also takes another course, and so is an independent measurement.
ROUNDING = 0.005
STANDARD_ERRORS = 4
ERROR_FACTOR = 3  # a stated error comes from few replicas, and is rough itself
DEFAULT_PRECISION = {"isotherm": 0.01, "diffusion": 0.1}
SOME_ROWS_FAILED = 4

FENCE = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
NUMBER = re.compile(r"(?<![\w.])-?\d+(?:\.\d+)?(?:e[-+]?\d+)?(?!\.?\d|[a-zA-Z_])")
OF_THE_MACHINE = re.compile(r"^\s*(Time|Devices?|Simulation|host)\s|\d m?s\b| a second\b")
# A simulated principal axis has either sign, and any direction among equal coefficients.
AXIS = re.compile(r"along \(.*?\)")
OPTION = re.compile(r"(?<![\w-])--[a-z][\w-]*")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, *languages):
    for indent, language, body in FENCE.findall(page.read_text()):
        if language in languages:
            yield language, re.sub(f"(?m)^{indent}", "", body)


def prose(page):
    return FENCE.sub("", page.read_text())


def shell(command, folder=None):
    return subprocess.run(
        ["bash", "-c", command],
        cwd=folder,
        env=os.environ | {"PATH": PATH},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )


@cache
def help_of(command):
    done = shell(f"voidscope {command} --help")
    assert done.returncode == 0, f"voidscope has no command {command}: {done.stderr}"
    return done.stdout


def last_digit(number):
    digits, _, exponent = number.partition("e")
    return 10.0 ** (int(exponent or 0) - len(digits.partition(".")[2]))


def numbers_agree(shown, real, tolerance):
    """Of two lines with the same words. `tolerance` is relative, for numbers that state no error."""
    between = [text.strip() for text in NUMBER.split(shown)]
    pairs = list(zip(NUMBER.findall(shown), NUMBER.findall(real), strict=True))
    for i, (one, other) in enumerate(pairs):
        a, b = float(one), float(other)
        is_count = one.isdigit() and other.isdigit()
        allowed = 0 if is_count else 1.001 * min(last_digit(one), last_digit(other))
        if between[i] == "±":
            allowed += (ERROR_FACTOR - 1) * min(a, b)
        elif between[i + 1] == "±":
            error = math.hypot(*map(float, pairs[i + 1]))
            is_per_cent = between[i + 2].startswith("%")
            allowed += STANDARD_ERRORS * error * (abs(a) / 100 if is_per_cent else 1)
        elif not is_count or tolerance > ROUNDING:
            allowed += tolerance * abs(a)
        if abs(a - b) > allowed:
            return False
    return True


def lines_agree(shown, real, tolerance=ROUNDING):
    def words(line):
        return NUMBER.sub(" # ", line).split()

    if OF_THE_MACHINE.search(shown):
        return words(shown)[:1] == words(real)[:1]
    shown, real = AXIS.sub("", shown), AXIS.sub("", real)
    return words(shown) == words(real) and numbers_agree(shown, real, tolerance)


def tolerance_after(command, before):
    """A simulation's precision holds for the rest of its block, which may print its files."""
    task = re.search(r"(?:voidscope|--task) (isotherm|diffusion)\b", command)
    if not task:
        return before
    asked = re.search(r"--precision[ =](\S+)", command)
    precision = float(asked[1]) if asked else DEFAULT_PRECISION[task[1]]
    return max(before, STANDARD_ERRORS * math.sqrt(2) * precision)


def check_console(body, folder):
    preamble, *parts = re.split(r"(?m)^\$ ((?:.*\\\n)*.*)\n", body)
    assert parts and not preamble, f"a console block must start with a command:\n{body}"
    tolerance = ROUNDING
    for command, shown in zip(parts[::2], parts[1::2], strict=True):
        done = shell(command, folder)
        seen = f"$ {command}\n{done.stdout[-4000:]}{done.stderr[-4000:]}"
        status = [0, SOME_ROWS_FAILED] if re.search(r"\b[1-9]\d* failed", shown) else [0]
        assert done.returncode in status, f"exit status {done.returncode} of\n{seen}"
        tolerance = tolerance_after(command, tolerance)
        # How the two streams interleave depends on buffering, so each keeps only its own order.
        streams = [done.stdout.splitlines(), done.stderr.splitlines()]
        for line in shown.splitlines():
            if line.strip() in ("", "..."):
                continue
            matches = (
                (stream, i)
                for stream in streams
                for i, real in enumerate(stream)
                if lines_agree(line, real, tolerance)
            )
            stream, i = next(matches, (None, None))
            assert stream is not None, f"the line\n{line}\nis not, in its order, in\n{seen}"
            del stream[: i + 1]


def check_c(body, folder):
    if "int main(" not in body:
        function = re.match(r"int (\w+)\(const char \*\w+\)", body)
        assert function, f"a C block must be a program, or a function of a path:\n{body}"
        body = (
            f"#include <stdio.h>\n#include <voidscope.h>\n{body}"
            f"int main(int argc, char **argv) {{ return argc < 2 || {function[1]}(argv[1]); }}\n"
        )
    (folder / "example.c").write_text(body)
    done = shell(
        f"cc -Wall -Wextra -Werror -I'{CHECKOUT}/include' example.c -o example "
        f"-L'{BUILD}' -Wl,-rpath,'{BUILD}' -lvoidscope && ./example structures/LTA.cif",
        folder,
    )
    assert done.returncode == 0, f"exit status {done.returncode}: {done.stderr}"


def check_examples(page, folder):
    (folder / "structures").symlink_to(CHECKOUT / "structures")
    namespace = {"__name__": "__main__"}
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        for language, body in blocks(page, "console", "python", "c"):
            if language == "python":
                exec(compile(body, f"a block of {page.name}", "exec"), namespace)  # noqa: S102
            else:
                (check_c if language == "c" else check_console)(body, folder)


def check_fences(page):
    text = prose(page)
    assert "```" not in text, "a code block is not closed"
    assert not re.findall(r"\n\n {4,}\S.*", text), "an indented code block escapes these tests"


def check_options(page):
    call = r"(?<![\w.-])voidscope(?:(-mpi)|[ ]+([a-z]+))[ ]([^|;&#\n]*)"
    for _, body in blocks(page, "sh"):
        for mpi, command, rest in re.findall(call, re.sub(r"#.*", "", body).replace("\\\n", " ")):
            if OPTION.search(rest):
                known = {"--help", *OPTION.findall(help_of("batch" if mpi else command))}
                unknown = set(OPTION.findall(rest)) - known
                assert not unknown, f"voidscope{mpi} {command} has no {unknown}"


def anchors(page):
    """As GitHub makes them."""
    found = []
    for title in re.findall(r"(?m)^#+ (.*)", prose(page)):
        title = re.sub(r"\]\(.*?\)", "", title)
        found.append(re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-"))
    return {*found, *(f"{name}-{found[:i].count(name)}" for i, name in enumerate(found))}


def check_links(page):
    broken = []
    for link in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        if re.match(r"[a-z]+:", link):
            continue
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert not broken, f"broken links: {' '.join(sorted(set(broken)))}"


def check_warning_codes(text):
    source = "".join(path.read_text() for path in CHECKOUT.glob("src/*/*.c"))
    codes = set(re.findall(r'vs_warn\(\s*[^,]+,\s*"(\w+)"', source))
    faults = (CHECKOUT / "src/chemistry/faults.c").read_text()
    codes |= set(re.findall(r'\] = \{"(\w+)",', faults))  # these reach vs_warn() through a table
    listed = set(re.findall(r"(?m)^\| `(\w+)` \|", text))
    assert not codes - listed, f"not in the manual: {codes - listed}"
    stale = {code for code in listed if f'"{code}"' not in source}
    assert not stale, f"not in the source: {stale}"


def check_every_option(text):
    commands = re.findall(r"(?m)^  ([a-z]+) ", help_of(""))
    assert "analyze" in commands
    mentioned = set(re.findall(r"(?<![\w-])--?[a-zA-Z][\w-]*", text))
    missing = [
        f"{command} {option}"
        for command in commands
        for option in re.findall(r"(?m)^  (-[\w-]+)", help_of(command))
        if option not in mentioned
    ]
    assert not missing, f"not in the manual: {', '.join(missing)}"


@each_page
def test_examples_run_as_shown(page, tmp_path):
    check_examples(page, tmp_path)


@each_page
def test_code_is_fenced(page):
    check_fences(page)


@each_page
def test_commands_that_are_not_run_have_real_options(page):
    check_options(page)


@each_page
def test_links_resolve(page):
    check_links(page)


def test_the_warning_codes_are_those_of_the_source():
    check_warning_codes((CHECKOUT / "docs/warnings.md").read_text())


def test_every_option_is_mentioned():
    check_every_option("".join(page.read_text() for page in PAGES))


INFO = "```console\n$ voidscope info structures/LTA.cif\n"


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (INFO + "Structure LTA: O48 Si24, 72 atoms, 1.514 g/cm³\n```", "is not, in its order"),
        (INFO + "Structure LTA: O48 Si24, 73 atoms, 1.414 g/cm³\n```", "is not, in its order"),
        (INFO + "Framework 1 3-D lattice\n```", "is not, in its order"),
        (
            INFO + "Framework 1 3-D net\nStructure LTA: O48 Si24, 72 atoms, 1.414 g/cm³\n```",
            "is not, in its order",
        ),
        ("```console\n$ voidscope info missing.cif\n```", "exit status 1"),
        ("```console\n$ voidscope batch missing.cif --out rows.jsonl\n...\n```", "exit status 4"),
        ("```python\nright = 1\n```\n```python\nassert right == 2, 'wrong'\n```", "wrong"),
        ("```c\nint main(void) { return 7; }\n```", "exit status 7"),
        ("```sh\nvoidscope analyze a.cif \\\n    --pressures 1bar\n```", "has no {'--pressures'}"),
        ("```sh\nsrun voidscope-mpi --along a\n```", "has no {'--along'}"),
        ("[a page](missing.md)", "broken links"),
        ("# Title\n[a section](#subtitle)", "broken links"),
        ("Run this:\n\n    voidscope devices", "indented"),
    ],
)
def test_a_wrong_page_is_caught(text, complaint, tmp_path):
    page = tmp_path / "wrong.md"
    page.write_text(text + "\n")
    with pytest.raises(AssertionError, match=complaint):
        check_fences(page)
        check_options(page)
        check_links(page)
        check_examples(page, tmp_path)


def test_an_omission_is_caught():
    text = (CHECKOUT / "docs/warnings.md").read_text()
    with pytest.raises(AssertionError, match="not in the manual.*hydrogens_missing"):
        check_warning_codes(text.replace("`hydrogens_missing`", ""))
    with pytest.raises(AssertionError, match="not in the source.*made_up"):
        check_warning_codes(text + "| `made_up` | |\n")
    manual = "".join(page.read_text() for page in PAGES)
    with pytest.raises(AssertionError, match="analyze --free-energy"):
        check_every_option(manual.replace("--free-energy", ""))


@pytest.mark.parametrize(
    ("shown", "real", "agree"),
    [
        ("heat 17.64 kJ/mol", "heat   17.65 kJ/mol", True),
        ("Henry 4.05e-06", "Henry 4.15e-06", False),
        ("lowest -27.40", "lowest 27.40", False),
        ("Pockets 298", "Pockets 299", False),
        ("1.269 ± 0.0088", "1.240 ± 0.012", True),
        ("1.269 ± 0.0088", "1.169 ± 0.0088", False),
        ("1.269 ± 0.0088", "1.269 ± 0.088", False),
        ("2.45 ± 1 %", "2.75 ± 1 %", False),
        ("Time 202.8 ms", "Time 1.3 s", True),
        ("Time 202.8 ms", "Grid 202.8 ms", False),
    ],
)
def test_the_tolerances(shown, real, agree):
    assert lines_agree(shown, real) == agree

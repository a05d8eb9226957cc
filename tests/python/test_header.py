"""The binding in _header.py against voidscope.h, by assertions that a C compiler checks."""

import ctypes
import re
import subprocess
from pathlib import Path

import pytest
from voidscope import _header

HEADER = Path(__file__).parents[2] / "include/voidscope.h"
PACKAGE = Path(_header.__file__).parent

# The beginning of the header's names for each of the binding's enums and constants.
PREFIXES = {
    "MEASURES": "VS_MEASURE_",
    "STATUSES": "VS_ERR_",
    "JITS": "VS_JIT_",
    "KERNELS": "VS_KERNEL_",
    "SEGMENTS": "VS_SEGMENT_",
    "COSTS": "VS_COST_",
    "TRUNCATIONS": "VS_TRUNCATION_",
    "QUANTUM_TERMS": "VS_QUANTUM_",
    "DISORDERS": "VS_DISORDER_",
    "SOLVENTS": "VS_SOLVENT_",
    "POCKETS": "VS_POCKETS_",
    "METHODS": "VS_METHOD_",
    "TARGETS": "VS_",
    "AXES": "VS_ALONG_",
    "GRID_KINDS": "VS_GRID_",
    "TASKS": "VS_TASK_",
}
SIMPLE = {
    None: "void",
    ctypes.c_char: "char",
    ctypes.c_int: "int",
    ctypes.c_double: "double",
    ctypes.c_uint64: "uint64_t",
    ctypes.c_char_p: "const char *",
    ctypes.c_void_p: "void *",
}
POINTER_CLASS = 5  # of __builtin_classify_type()


def c_type(kind):
    if kind in SIMPLE:
        return SIMPLE[kind]
    if issubclass(kind, ctypes.Structure):
        return kind.__name__
    if issubclass(kind, ctypes.Array):
        return f"__typeof__({c_type(kind._type_)})[{kind._length_}]"
    if issubclass(kind, ctypes._Pointer):
        return f"{c_type(kind._type_)} const *"
    return f"{c_type(kind._restype_)} (*)({', '.join(map(c_type, kind._argtypes_))})"


def has_type(value, kind):
    """An int may stand for an enum, and a void pointer for any other pointer."""
    if kind is ctypes.c_void_p:
        return f"__builtin_classify_type({value}) == {POINTER_CLASS}"
    if kind is ctypes.POINTER(ctypes.c_void_p):
        return has_type(f"*({value})", ctypes.c_void_p)
    names = ["int", "unsigned"] if kind is ctypes.c_int else [c_type(kind)]
    return " || ".join(f"__builtin_types_compatible_p(__typeof__({value}), {n})" for n in names)


def fields_in(header, struct):
    body = re.search(rf"{{([^{{}}]*)}} {struct};", header)[1]
    body = re.sub(r"\(\*(\w+)\)\([^)]*\)", r"\1", body)
    return re.findall(r"(\w+)(?:\[\d+\])*\s*[,;]", body)


def claims(binding, header):
    """Pairs of a name and a condition in C."""
    for name, value in binding.items():
        if isinstance(value, type) and hasattr(value, "_fields_"):
            fields = dict(value._fields_)
            yield f"the fields of {name}", int(list(fields) == fields_in(header, name))
            yield f"the size of {name}", f"sizeof({name}) == {ctypes.sizeof(value)}"
            for field, kind in fields.items():
                offset = getattr(value, field).offset
                yield f"the offset of {name}.{field}", f"offsetof({name}, {field}) == {offset}"
                yield f"the type of {name}.{field}", has_type(f"(({name} *)0)->{field}", kind)
        elif name == "FUNCTIONS":
            for kind, functions in value.items():
                for function in functions.split():
                    found = re.search(rf"^(\w[\w *]*?)\b{function}\(", header, re.MULTILINE)
                    result = f"(({found[1]} (*)(void))0)()" if found else None
                    is_status = found and (kind is not ctypes.c_int or found[1] == "vs_status ")
                    yield f"the result of {function}", has_type(result, kind) if is_status else 0
        elif name.isupper() and isinstance(value, int | float):
            yield f"VS_{name}", f"VS_{name} == {value}"
        elif name.isupper() and isinstance(value, tuple | dict):
            numbers = value if isinstance(value, dict) else {w: i for i, w in enumerate(value)}
            for word, number in numbers.items():
                constant = PREFIXES[name] + word.upper().replace("-", "_")
                yield constant, f"{constant.replace('ERR_OK', 'OK')} == {number}"


def mismatches(binding):
    def compiler(*flags, **given):
        command = ["cc", "-x", "c", "-include", HEADER, *flags, "-"]
        return subprocess.run(command, capture_output=True, text=True, check=False, **given)

    header = compiler("-E", "-P", input="").stdout
    lines = [f'_Static_assert({claim}, "{name}");' for name, claim in claims(binding, header)]
    compiled = compiler("-fsyntax-only", "-w", input="\n".join(lines))
    assert bool(compiled.returncode) == bool(compiled.stderr)
    return compiled.stderr


def test_the_binding_is_the_headers():
    assert mismatches(vars(_header)) == ""


@pytest.mark.parametrize(
    ("right", "wrong", "named"),
    [
        ('("timeout", c_double)', '("timeout", c_uint64)', "the type of vs_batch_options.timeout"),
        ('("cutoff", c_double)', '("cut_off", c_double)', "the fields of vs_options"),
        (
            '("kind", c_int),\n        ("reserved", c_int),',
            '("kind", c_int),',
            "the fields of vs_grid",
        ),
        ('("thermostat_time", c_double),', "", "the size of vs_simulation_options"),
        ("c_double * 6", "c_double * 5", "the offset of vs_read_options.elements"),
        ("None, c_char_p, c_double,", "None, c_char_p, c_int,", "still_working"),
        ('"free", "all")', '"all", "free")', "VS_SOLVENT_FREE"),
        ('"descriptors": 32', '"descriptors": 64', "VS_MEASURE_DESCRIPTORS"),
        ("= 1.825", "= 1.82", "VS_DEFAULT_PROBE_RADIUS"),
        (
            'c_double: "vs_structure_charge"',
            'c_uint64: "vs_structure_charge"',
            "vs_structure_charge",
        ),
        ("vs_batch_new ", "vs_batch_new vs_result_summary ", "the result of vs_result_summary"),
    ],
)
def test_a_planted_mismatch_is_found(right, wrong, named):
    source = Path(_header.__file__).read_text()
    assert source.count(right) == 1
    planted = {"__file__": _header.__file__}
    exec(source.replace(right, wrong), planted)  # noqa: S102 - the package's own source
    assert named in mismatches(planted)


def test_the_functions_that_the_package_names_are_those_that_it_binds():
    files = [file for file in PACKAGE.glob("*.py") if file.name != "_header.py"]
    source = "".join(file.read_text() for file in files)
    named = set(re.findall(r'(?:"|library\.)(vs_\w*[a-z])\b', source))
    kinds = re.findall(r'(?:Handle\("|make\(\s*"vs_|"vs_simulate_)([a-z]+)', source)
    assert named | {f"vs_{kind}_free" for kind in kinds} == vars(_header.library).keys()

"""A study's table as a pandas DataFrame."""

import csv
from importlib import import_module
from typing import TYPE_CHECKING

from ._calls import FilePath

if TYPE_CHECKING:
    import pandas as pd

# A name such as 123 or NA is text, and so is a column of these that happens to be empty.
_TEXTS = ("name", "status", "path", "warning_codes", "cause", "error", "forcefield")
_TEXTS_OF_A_GAS = ("_probe_model", "_charges", "_method")
_COUNTS_THAT_MAY_ALL_BE_EMPTY = ("rank", "frame")
_FORMULA_GUARD = r"^'('*[ \n]*[-=+@\t\r])"


def need_pandas() -> None:
    try:
        version = import_module("pandas").__version__
    except ImportError as cause:
        raise ImportError("voidscope.batch() returns a DataFrame: pip install pandas") from cause
    if int(version.split(".")[0]) < 2:
        raise ImportError(f"voidscope.batch() needs pandas 2.0 or later, not {version}")


def read_table(path: FilePath) -> "pd.DataFrame":
    """Texts are strings, counts are nullable integers, and all other figures are float64.

    The library writes a real number with a point or an exponent, which tells it from a count.
    """
    import pandas as pd

    with open(path, encoding="utf-8", errors="replace", newline="") as file:
        names = next(csv.reader(file))
        texts = [name for name in names if name in _TEXTS or name.endswith(_TEXTS_OF_A_GAS)]
        file.seek(0)
        table = pd.read_csv(
            file,
            dtype=dict.fromkeys(texts, "string"),
            dtype_backend="numpy_nullable",
            keep_default_na=False,
            na_values=[""],
            low_memory=False,
        )

    def typed(name: str) -> "pd.Series":
        column = table[name]
        if name in texts:
            return column.str.replace(_FORMULA_GUARD, r"\1", regex=True)
        if name in _COUNTS_THAT_MAY_ALL_BE_EMPTY:
            return column.astype("Int64")
        is_real = column.dtype == "Float64" or column.isna().all()
        return column.astype("float64") if is_real else column

    return pd.DataFrame({name: typed(name) for name in names})

"""Where a guest molecule can go in a porous crystal.

result = voidscope.analyze("LTA.cif", probe=1.825)
result.diameters.free, len(result.pockets)
"""

from ._batch import batch
from ._commands import analyze, devices, diffusion, export, info, isotherm, path, probes
from ._engines import close
from ._header import library as _library
from ._options import Options
from .errors import (
    ArgumentError,
    DeviceError,
    Error,
    InputError,
    InternalError,
    MemoryLimitError,
    OutputError,
    ResultWarning,
)
from .results import DiffusionResult, ExportResult, Info, IsothermResult, PathResult, Result
from .structure import Structure

__version__: str = _library.vs_version().decode()
__all__ = [
    "ArgumentError",
    "DeviceError",
    "DiffusionResult",
    "Error",
    "ExportResult",
    "Info",
    "InputError",
    "InternalError",
    "IsothermResult",
    "MemoryLimitError",
    "Options",
    "OutputError",
    "PathResult",
    "Result",
    "ResultWarning",
    "Structure",
    "analyze",
    "batch",
    "close",
    "devices",
    "diffusion",
    "export",
    "info",
    "isotherm",
    "path",
    "probes",
]

"""Read, check, compare and patch AMDGPU kernel descriptors.

for kernel in kdscope.read("libfoo.so", target="gfx942"):
    print(kernel.demangled, kernel.vgprs, kernel.occupancy, kernel.findings)
"""

from . import _native
from ._build import Build, read
from ._compare import Change, Comparison, compare
from ._kernel import COLUMNS, Kernel
from ._native import Error
from ._patch import patch
from ._records import Citation, Field, Finding, Instruction, Loop
from ._source import IncompleteWarning, Options, Source

__version__ = _native.VERSION
__all__ = [
    "COLUMNS",
    "Build",
    "Change",
    "Citation",
    "Comparison",
    "Error",
    "Field",
    "Finding",
    "IncompleteWarning",
    "Instruction",
    "Kernel",
    "Loop",
    "Options",
    "Source",
    "compare",
    "patch",
    "read",
]

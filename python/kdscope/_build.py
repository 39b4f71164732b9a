"""Reading a source into its kernels."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, overload

from . import _native
from ._kernel import Kernel
from ._source import Options, Source, flags, native_source, warn_incomplete

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Build(Sequence[Kernel]):
    """The kernels of a source, in the order of its files and their bytes."""

    def __init__(self, native: _native.Build, kernels: list[_native.Kernel]) -> None:
        self._native = native
        self._kernels = [Kernel(it) for it in kernels]

    @overload
    def __getitem__(self, index: int) -> Kernel: ...
    @overload
    def __getitem__(self, index: slice) -> list[Kernel]: ...
    def __getitem__(self, index: int | slice) -> Kernel | list[Kernel]:
        return self._kernels[index]

    def __len__(self) -> int:
        return len(self._kernels)

    def __repr__(self) -> str:
        return f"<kdscope.Build of {len(self)} kernel{'' if len(self) == 1 else 's'}>"

    @property
    def gaps(self) -> list[str]:
        """What could not be read or checked. A clean result proves something only if this is empty."""
        return self._native.gaps

    @property
    def messages(self) -> list[str]:
        """What the command would say on standard error: each damaged part, and all that was assumed."""
        return self._native.messages

    def rows(self) -> list[dict[str, Any]]:
        """Each kernel's columns, as `pandas.DataFrame` and `csv.DictWriter` take them."""
        return [kernel.row() for kernel in self._kernels]


def read(source: Source, **options: Unpack[Options]) -> Build:
    """Reads and checks the kernels in bytes, a file, a folder or a kdscope link.

    `kernel` and `target` select, `workgroup_size` and `dynamic_lds` give a launch, and `no_code=True` skips the
    machine code, which takes most of the time. `Options` has the rest.

    Raises `OSError` if the file cannot be opened, and `Error` if it holds no kernel or none is selected. If only a
    part is lost, it warns with `IncompleteWarning` and returns the rest.
    """
    build = Build(*_native.read(native_source(source), flags(options)))
    if build.gaps:
        warn_incomplete(build.gaps + build.messages)
    return build

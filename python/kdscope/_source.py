"""What to read, and with which options."""

from __future__ import annotations

import os
import warnings
from collections.abc import Mapping
from typing import Literal, TypedDict, Union

Source = Union[bytes, bytearray, memoryview, str, "os.PathLike[str]"]


class Options(TypedDict, total=False):
    """The command's options for selecting and reading, with `_` for `-`. None is the same as leaving one out."""

    kernel: str | None
    target: str | None
    nth: int | None
    workgroup_size: int | str | None
    dynamic_lds: int | str | None
    no_code: bool
    log: str | os.PathLike[str] | None
    layout: str | None
    wave_size: int | None
    byte_order: Literal["memory", "value"] | None
    radix: Literal["decimal", "hex"] | None
    register: str | None
    from_counts: bool


class IncompleteWarning(UserWarning):
    """Part of an input could not be read or checked, so a clean result proves nothing."""

    __module__ = "kdscope"


def native_source(source: Source) -> bytes | str:
    return bytes(source) if isinstance(source, (bytes, bytearray, memoryview)) else os.fsdecode(source)


def flags(options: Mapping[str, object]) -> list[str]:
    """Spells options as on the command line, whose parser checks their values."""
    spelt = []
    for name, value in options.items():
        if name not in Options.__annotations__:
            raise TypeError(f"there is no option {name!r}; the options are {', '.join(Options.__annotations__)}")
        flag = "--" + name.replace("_", "-")
        if value is not None and value is not False:
            spelt.append(flag if value is True else f"{flag}={value}")
    return spelt


def warn_incomplete(causes: list[str]) -> None:
    """Warns at the line that called the caller."""
    warnings.warn("\n".join(causes), IncompleteWarning, stacklevel=3)

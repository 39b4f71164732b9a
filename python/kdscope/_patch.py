"""A copy with other field values."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from . import _native
from ._source import Options, Source, flags, native_source

if TYPE_CHECKING:
    from typing_extensions import Unpack


def patch(
    source: Source,
    fields: Mapping[str, int | str],
    *,
    all: bool = False,
    descriptor_only: bool = False,
    **options: Unpack[Options],
) -> bytes:
    """Returns a copy of the source with these fields set, as `kdscope set` writes it. No file is touched.

    A value is raw, or a count with its unit: {"kernarg_size": 64, "vgprs": "40 VGPRs"}. The options must select one
    kernel, unless `all` is true. The metadata is kept in step, unless `descriptor_only` is true.

    Raises `Error` for an unknown field, a value that does not fit, or a file that has no room for the edit.
    """
    assignments = [f"{field}={int(value) if isinstance(value, bool) else value}" for field, value in fields.items()]
    return _native.patch(native_source(source), assignments, all, descriptor_only, flags(options))

"""One kernel."""

from __future__ import annotations

import html
import json
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._records import Field, Finding, Instruction, Loop, finding, members
from ._source import flags, warn_incomplete

COLUMNS: tuple[str, ...] = tuple(_native.column_ids())
_SHOWN = (
    "demangled",
    "target",
    "wave_size",
    "vgprs",
    "sgprs",
    "lds_bytes",
    "scratch_bytes",
    "vgpr_spills",
    "loop_spills",
    "occupancy",
    "errors",
    "warnings",
)


class Kernel:
    """A kernel or shader, as it was when it was read.

    Each of `COLUMNS` is an attribute. A figure that is not known is None, never 0.
    """

    file: str
    name: str
    demangled: str
    target: str | None
    wave_size: int | None
    vgprs: int | None
    used_vgprs: int | None
    sgprs: int | None
    used_sgprs: int | None
    vgpr_spills: int | None
    sgpr_spills: int | None
    lds_bytes: int | None
    scratch_bytes: int | None
    code_bytes: int | None
    occupancy: int | None
    limiter: list[str] | None
    advice: str | None
    errors: int | None
    warnings: int | None
    occupancy_is_upper_bound: bool | None
    instructions: int | None
    live_vgprs: int | None
    loop_spills: int | None

    def __init__(self, native: _native.Kernel) -> None:
        self._native = native

    # Type checkers go by the list above, and so catch a misspelt column.
    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> object:
            if name not in COLUMNS:
                raise AttributeError(f"a kernel has no attribute {name!r}")
            return self._columns[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *COLUMNS]

    @cached_property
    def _columns(self) -> dict[str, Any]:
        return dict(json.loads(self._native.columns_json()))

    @cached_property
    def _checked(self) -> dict[str, Any]:
        return dict(json.loads(self._native.check_json()))

    def row(self) -> dict[str, Any]:
        """Every column by its id."""
        return {column: self._columns[column] for column in COLUMNS}

    def to_dict(self) -> dict[str, Any]:
        """All that `kdscope show --json` gives: also the bytes, metadata, arguments and starting registers."""
        return dict(json.loads(self._native.show_json()))

    @cached_property
    def fields(self) -> dict[str, Field]:
        """Each field of the descriptor by its id."""
        return {it["id"]: Field(*members(Field._fields, it)) for it in self.to_dict()["fields"]}

    @property
    def findings(self) -> list[Finding]:
        """The errors, warnings and notes of the checks."""
        return [finding(it) for it in self._checked["findings"]]

    @property
    def verdicts(self) -> dict[str, Literal["fits", "short", "unknown"]]:
        """Whether the code fits each promise: vgprs, sgprs, kernarg, lds, scratch, inputs and wave_size."""
        return dict(self._checked["verdicts"])

    def listing(self) -> list[Instruction]:
        """The instructions that it can reach, its own first. Raises `Error` if it has no code."""
        code, omissions = self._native.code_json()
        if omissions:
            warn_incomplete(omissions)
        return [Instruction(*members(Instruction._fields, it)) for it in json.loads(code)["instructions"]]

    def loops(self) -> list[Loop]:
        """The loops of its listing. Raises `Error` if it has no code."""
        code, omissions = self._native.code_json()
        if omissions:
            warn_incomplete(omissions)
        return [Loop(*members(Loop._fields, it)) for it in json.loads(code)["loops"]]

    def with_launch(self, *, workgroup_size: int | str | None = None, dynamic_lds: int | str | None = None) -> Kernel:
        """The same kernel, with its occupancy and findings judged by a launch.

        The size may be a product, "16x16". Dynamic LDS is in bytes, on top of the kernel's fixed size.
        """
        return Kernel(self._native.with_options(flags({"workgroup_size": workgroup_size, "dynamic_lds": dynamic_lds})))

    def link(self, base_url: str | None = None) -> str:
        """Its permalink, on the page at `base_url`, or else where `kdscope link` would put it."""
        return self._native.link([] if base_url is None else [f"--base-url={base_url}"])

    def __repr__(self) -> str:
        return f"<kdscope.Kernel {self.demangled!r} on {self.target}>"

    def _repr_html_(self) -> str:
        # The classes keep MathJax from reading a name with dollar signs as a formula.
        rows = (
            f"<tr><th>{html.escape(heading)}</th><td>{html.escape(text)}</td></tr>"
            for column, heading, text in self._native.cells()
            if column in _SHOWN
        )
        return f'<table class="tex2jax_ignore mathjax_ignore">{"".join(rows)}</table>'

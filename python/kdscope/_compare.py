"""Two builds, kernel by kernel."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from . import _native
from ._build import Build
from ._records import members
from ._source import Source, native_source


class Change(NamedTuple):
    """A kernel that is not the same. `before` and `after` hold its columns, and `fields` the ids that differ."""

    name: str
    target: str | None
    verdict: str
    why: str
    cause: str | None
    before: dict[str, Any] | None
    after: dict[str, Any] | None
    fields: list[str]


class Comparison:
    """What a new build made worse, and what better. `str()` gives the totals."""

    changes: list[Change]
    """The kernels that are not the same, the worse ones first."""
    outcome: Literal["passed", "failed", "undecided"]
    """What `kdscope diff` says with the exit statuses 0, 1 and 2."""
    markdown: str
    """A comment for a pull request."""

    def __init__(self, native: _native.Comparison) -> None:
        self.changes = [Change(*members(Change._fields, json.loads(line))) for line in native.changes]
        self.outcome, self.markdown, self._summary = native.outcome, native.markdown, native.summary

    @property
    def passed(self) -> bool:
        """Whether all was compared and nothing failed. It is also the comparison's truth value."""
        return self.outcome == "passed"

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        return self._summary

    def __repr__(self) -> str:
        return f"<kdscope.Comparison {self.outcome}: {self._summary!r}>"


def compare(
    before: Build | Source, after: Build | Source, *, fail_on: str | Iterable[str] = (), where: str = ""
) -> Comparison:
    """Matches and judges the kernels of two builds, as `kdscope diff` does.

    A side is what `read` takes or returns, or a baseline. Any difference fails the comparison, unless `fail_on` names
    columns: then only a kernel that got worse in one of those does. `where` is a filter, such as "attn worse=scratch".
    """
    columns = fail_on.split(",") if isinstance(fail_on, str) else list(fail_on)
    return Comparison(_native.compare(_side(before), _side(after), columns, where))


def _side(side: Build | Source) -> _native.Build:
    return side._native if isinstance(side, Build) else _native.read_side(native_source(side))

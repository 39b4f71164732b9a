"""The parts of a kernel, each with the keys that it has in the command's JSON."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple


class Field(NamedTuple):
    """A field or a reserved range. `value` is raw, or None if it is unknown or wider than 64 bits."""

    id: str
    bit: int
    width: int
    value: int | None
    meaning: str


class Citation(NamedTuple):
    """An instruction that a finding cites, by its offset from the entry, or in assembly by its line."""

    offset: int | None
    line: int | None
    text: str


class Finding(NamedTuple):
    """What a check found. `id` names the rule."""

    id: str
    severity: Literal["error", "warning", "note"]
    message: str
    instructions: list[Citation]


class Instruction(NamedTuple):
    """One line of a listing. `bytes` is hex as stored, and `live_vgprs` is counted before it."""

    offset: int | None
    address: int | None
    bytes: str | None
    text: str
    live_vgprs: int | None
    loop_depth: int
    spill: Literal["store", "load"] | None
    file: str | None
    line: int | None


class Loop(NamedTuple):
    """A loop's figures, with those of the loops inside it. `header` is an offset, or in assembly a line."""

    header: int | None
    depth: int
    instructions: int
    spills: int | None
    reloads: int | None
    peak_vgprs: int | None


def members(names: tuple[str, ...], json: Mapping[str, Any]) -> list[Any]:
    return [json.get(name) for name in names]


def finding(json: Mapping[str, Any]) -> Finding:
    cited = [Citation(*members(Citation._fields, it)) for it in json["instructions"]]
    return Finding(json["id"], json["severity"], json["message"], cited)

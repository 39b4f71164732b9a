"""Times reading and checking a small code object in memory, beside starting each given command on it."""

from __future__ import annotations

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import kdscope

CODE_OBJECT = Path(__file__).parents[2] / "core/tests/fixtures/builds/gemm.co"
ROUNDS = 15
CALLS = 20


def in_memory(data: bytes) -> list[list[str]]:
    return [[finding.id for finding in kernel.findings] for kernel in kdscope.read(data)]


def in_subprocess(command: str) -> list[list[str]]:
    lines = subprocess.run([command, "check", "--json", CODE_OBJECT], stdout=subprocess.PIPE, check=True).stdout
    return [[finding["id"] for finding in json.loads(line)["findings"]] for line in lines.splitlines()]


def seconds(case: Callable[[], object]) -> float:
    start = time.perf_counter()
    for _ in range(CALLS):
        case()
    return (time.perf_counter() - start) / CALLS


def main(commands: list[str]) -> None:
    cases = [partial(in_memory, CODE_OBJECT.read_bytes()), *(partial(in_subprocess, it) for it in commands)]
    if any(case() != cases[0]() for case in cases):
        sys.exit("the module and the commands disagree")
    # The cases take turns, so that a slow spell of the machine falls on all alike.
    rounds = [[seconds(case) for case in cases] for _ in range(ROUNDS)]
    own, *others = (statistics.median(times) for times in zip(*rounds))
    print(f"{CODE_OBJECT.name} in memory: {own * 1e3:.3f} ms")
    for command, other in zip(commands, others):
        print(f"{command} check --json: {other * 1e3:.2f} ms, {other / own:.1f} times that")


if __name__ == "__main__":
    main(sys.argv[1:])

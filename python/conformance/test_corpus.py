"""The module's values against the command's JSON, on released libraries."""

import json
import os
import subprocess
from pathlib import Path

import pytest

import kdscope

CORPUS = Path(os.environ["KDSCOPE_CORPUS"])
LIBRARIES = ["librocrand.so", "libhsa-5.2.3.so", "bnb-rocm64.so", "bnb-rocm714.so", "bnb-rocm714.dll", "cupy40-cub.so"]


def shown(*arguments):
    with subprocess.Popen(["kdscope", "show", "--json", *arguments], stdout=subprocess.PIPE) as command:
        yield from map(json.loads, command.stdout)
    assert command.returncode == 0


@pytest.mark.parametrize("library", LIBRARIES)
def test_every_kernel(library):
    kernels = kdscope.read(CORPUS / library)
    count = 0
    for count, line in enumerate(shown(CORPUS / library), 1):
        kernel = kernels[count - 1]
        assert kernel.to_dict() == line
        assert kernel.row() == {column: line[column] for column in kdscope.COLUMNS}
        assert kernel.verdicts == line["verdicts"]
        assert [it[:3] for it in kernel.findings] == [
            (it["id"], it["severity"], it["message"]) for it in line["findings"]
        ]
        assert [it._asdict() for it in kernel.fields.values()] == [
            {key: it[key] for key in kdscope.Field._fields} for it in line["fields"]
        ]
    assert count == len(kernels) > 0


@pytest.mark.parametrize(("library", "target"), [("librocrand.so", "gfx1030"), ("bnb-rocm714.so", "gfx942")])
def test_instructions_and_launches_of_one_target(library, target):
    kernels = kdscope.read(CORPUS / library, target=target)
    lines = list(shown(CORPUS / library, "--code", f"--target={target}", "--workgroup-size=64", "--dynamic-lds=8192"))
    assert len(lines) == len(kernels) > 0
    for kernel, line in zip(kernels, lines):
        assert [it._asdict() for it in kernel.listing()] == line["instructions"]
        assert [it._asdict() for it in kernel.loops()] == line.pop("loops")
        launched = kernel.with_launch(workgroup_size=64, dynamic_lds=8192)
        assert launched.to_dict() == {**line, "instructions": len(line["instructions"])}

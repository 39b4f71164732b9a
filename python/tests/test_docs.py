"""The worked examples of the manual, as they are printed."""

import re
import runpy
import shutil

import pytest
from support import LOOPS, ROOT, built


def example(title, folder):
    manual = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    (folder / "example.py").write_text(re.search(f"## Example: {title}.*?```python\n(.*?)```", manual, re.DOTALL)[1])
    return runpy.run_path(str(folder / "example.py"))


def test_pruning_drops_what_spills_in_a_loop(tmp_path):
    candidates = {"wide": LOOPS, "narrow": built("gemm"), "with a stack": built("gemm-stack")}
    kept = example("pruning", tmp_path)["worth_timing"](
        {config: path.read_bytes() for config, path in candidates.items()}
    )
    assert kept == ["narrow", "with a stack"]


def test_the_guard_fails_once_waves_are_lost(tmp_path, monkeypatch):
    guard = example("guarding", tmp_path)["test_gemm_keeps_its_waves"]
    monkeypatch.chdir(tmp_path)
    (tmp_path / "build").mkdir()
    shutil.copy(built("gemm"), "build/gemm.hsaco")
    guard()
    shutil.copy(built("gemm-long-lds"), "build/gemm.hsaco")
    with pytest.raises(AssertionError, match=r"LDS.*#v1/"):
        guard()

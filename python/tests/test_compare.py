import shutil

import pytest
from support import built, json_lines, run

import kdscope

OLD, NEW = built("gemm"), built("gemm-stack")


def test_changes_are_the_commands():
    comparison = kdscope.compare(kdscope.read(OLD), NEW)
    assert [change._asdict() for change in comparison.changes] == json_lines("diff", OLD, NEW)
    assert comparison.markdown == run("diff", OLD, NEW, "--format=markdown").stdout.decode()
    assert (comparison.outcome, comparison.changes[0].verdict) == ("failed", "worse")
    assert kdscope.compare(OLD, OLD.read_bytes()).passed


def test_a_gate_takes_a_baseline(tmp_path):
    baseline = tmp_path / "baseline.jsonl"
    baseline.write_bytes(run("list", "--json", "--columns=all", OLD).stdout)
    failed = kdscope.compare(baseline, NEW, fail_on=["scratch_bytes"])
    assert not failed
    assert "scratch_bytes got worse in 1 kernel" in str(failed)
    assert kdscope.compare(baseline, NEW, fail_on="lds_bytes,occupancy")


def test_a_damaged_side_is_no_pass(tmp_path):
    shutil.copy(OLD, tmp_path)
    (tmp_path / "cut.co").write_bytes(built("other").read_bytes()[:200])
    comparison = kdscope.compare(OLD, tmp_path, fail_on="scratch_bytes")
    assert (comparison.outcome, comparison.passed) == ("undecided", False)


@pytest.mark.parametrize(
    ("options", "words"), [({"fail_on": "name"}, "cannot get worse"), ({"where": "vgprs>"}, "where")]
)
def test_wrong_options_raise(options, words):
    with pytest.raises(kdscope.Error, match=words):
        kdscope.compare(OLD, NEW, **options)

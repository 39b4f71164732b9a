import pytest
from support import LIBRARY, built, run

import kdscope

GEMM = built("gemm")


def test_a_copy_is_the_commands():
    copy = kdscope.patch(GEMM.read_bytes(), {"kernarg_size": 64, "vgprs": "40 VGPRs"})
    assert copy == run("set", GEMM, "kernarg_size=64", "vgprs=40 VGPRs", "-o-").stdout
    [kernel] = kdscope.read(copy)
    assert (kernel.vgprs, kernel.to_dict()["metadata"]["kernarg_bytes"]) == (40, 64)


def test_the_metadata_can_be_left_alone():
    [kernel] = kdscope.read(kdscope.patch(GEMM, {"kernarg_size": 64}, descriptor_only=True))
    assert kernel.fields["kernarg_size"].value == 64
    assert kernel.to_dict()["metadata"] == kdscope.read(GEMM)[0].to_dict()["metadata"]


def test_several_kernels_need_all():
    with pytest.raises(kdscope.Error, match="are selected"):
        kdscope.patch(LIBRARY, {"kernarg_size": 96})
    copy = kdscope.patch(LIBRARY, {"kernarg_size": 96}, all=True)
    assert {kernel.fields["kernarg_size"].value for kernel in kdscope.read(copy)} == {96}


@pytest.mark.parametrize(("fields", "words"), [({"kernarg_sise": 1}, "did you mean"), ({"vgprs": 64}, "vgprs=64")])
def test_a_wrong_edit_is_refused(fields, words):
    with pytest.raises(kdscope.Error, match=words):
        kdscope.patch(GEMM, fields)

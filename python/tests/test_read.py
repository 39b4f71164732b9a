import multiprocessing
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import pandas
import pytest
from support import BAD, FIXTURES, LIBRARY, LOOPS, built, json_lines, run

import kdscope

ASSEMBLY = FIXTURES / "binaries/loops.s"


@pytest.mark.parametrize("path", [LIBRARY, BAD, LOOPS, ASSEMBLY, FIXTURES / "builds/new.whl"], ids=os.path.basename)
def test_values_are_the_commands(path):
    kernels, shown = kdscope.read(path), json_lines("show", path)
    assert len(kernels) == len(shown)
    for kernel, line in zip(kernels, shown):
        # Of assembly, the module keeps the listing, and so has more words for people.
        words = {"summary": None} if path == ASSEMBLY else {}
        assert {**kernel.to_dict(), **words} == {**line, **words}
        assert {it: getattr(kernel, it) for it in kdscope.COLUMNS} == {it: line[it] for it in kdscope.COLUMNS}
        assert kernel.verdicts == line["verdicts"]
        assert [(it.id, it.value) for it in kernel.fields.values()] == [
            (it["id"], it["value"]) for it in line["fields"]
        ]


@pytest.mark.parametrize("kind", [bytes, bytearray, memoryview])
def test_bytes_read_as_their_file(kind):
    rows = kdscope.read(kind(LIBRARY.read_bytes())).rows()
    assert rows == [{**row, "file": "<bytes>"} for row in kdscope.read(str(LIBRARY)).rows()]


def test_a_finding_names_its_rule():
    [kernel] = kdscope.read(BAD)
    [line] = json_lines("check", BAD)
    assert [it[:3] for it in kernel.findings] == [(it["id"], it["severity"], it["message"]) for it in line["findings"]]
    assert kernel.findings[0].severity == "error"


@pytest.mark.parametrize("path", [LOOPS, ASSEMBLY], ids=os.path.basename)
def test_instructions_and_loops_are_the_commands(path):
    kernels, shown = kdscope.read(path), json_lines("show", "--code", path)
    assert [[it._asdict() for it in kernel.listing()] for kernel in kernels] == [it["instructions"] for it in shown]
    assert [[it._asdict() for it in kernel.loops()] for kernel in kernels] == [it["loops"] for it in shown]


def test_options_select_and_skip_the_code():
    [kernel] = kdscope.read(LOOPS, kernel="nested", no_code=True, target=None)
    assert (kernel.name, kernel.instructions, kernel.verdicts["kernarg"]) == ("nested", None, "unknown")
    with pytest.raises(kdscope.Error, match="no machine code"):
        kernel.listing()


def test_a_launch_changes_the_occupancy_of_a_copy():
    path = built("launch-lds")
    [kernel] = kdscope.read(path)
    launched = kernel.with_launch(workgroup_size="8x4", dynamic_lds=32768)
    assert [launched.to_dict()] == json_lines("show", path, "--workgroup-size=32", "--dynamic-lds=32768")
    assert launched.row() == kdscope.read(path, workgroup_size=32, dynamic_lds="32 KiB")[0].row()
    assert launched.occupancy < kernel.occupancy
    assert (kernel.occupancy_is_upper_bound, launched.occupancy_is_upper_bound) == (True, False)
    assert not kernel.with_launch(dynamic_lds=0).occupancy_is_upper_bound


def test_a_link_is_the_commands_and_reads_back():
    [kernel] = kdscope.read(BAD)
    assert kernel.link() == run("link", BAD, text=True).stdout.strip()
    link = kernel.link("https://example.org/k/")
    assert link.startswith("https://example.org/k/#")
    assert kdscope.read(link)[0].fields == kernel.fields


def test_a_kernel_outlives_its_file(tmp_path):
    shutil.copy(LOOPS, tmp_path / "k.hsaco")
    kernels = kdscope.read(tmp_path)
    (tmp_path / "k.hsaco").write_bytes(b"")
    assert [it.listing() for it in kernels] == [it.listing() for it in kdscope.read(LOOPS)]


def test_rows_make_a_frame():
    kernels = kdscope.read(LIBRARY)
    frame = pandas.DataFrame(kernels.rows())
    assert tuple(frame.columns) == kdscope.COLUMNS
    assert frame["vgprs"].sum() == sum(kernel.vgprs for kernel in kernels) > 0


def test_a_name_stays_text_in_a_notebook():
    [kernel] = kdscope.read(built("gemm").read_bytes().replace(b"gemm", b"<br>"))
    table = kernel._repr_html_()
    assert "&lt;br&gt;" in table
    assert set(re.findall(r"<(\w+)", table)) == {"table", "tr", "th", "td"}
    assert f"<th>VGPRs</th><td>{kernel.vgprs}</td>" in table


@pytest.mark.parametrize(
    ("source", "options", "kind", "words"),
    [
        ("nothing.so", {}, FileNotFoundError, "nothing.so"),
        ("-", {}, FileNotFoundError, "-"),
        (b"", {}, kdscope.Error, "empty"),
        (b"no kernel here", {}, ValueError, "<bytes>"),
        (7, {}, TypeError, "int"),
        (LOOPS, {"kernel": "absent"}, kdscope.Error, "absent"),
        (LOOPS, {"target": "gfx1"}, kdscope.Error, "gfx1"),
        (LOOPS, {"dynamic_lds": -1}, kdscope.Error, "-1"),
        (LOOPS, {"kernal": "nested"}, TypeError, "kernal"),
    ],
)
def test_wrong_calls_raise(source, options, kind, words):
    with pytest.raises(kind, match=words):
        kdscope.read(source, **options)


def test_a_damaged_part_warns_and_nothing_is_printed(tmp_path, capfd):
    shutil.copy(built("gemm"), tmp_path)
    (tmp_path / "cut.co").write_bytes(built("other").read_bytes()[:200])
    with pytest.warns(kdscope.IncompleteWarning, match="cut.co"):
        kernels = kdscope.read(tmp_path)
    assert (len(kernels), len(kernels.gaps)) == (1, 1)
    assert capfd.readouterr() == ("", "")


def test_reading_releases_the_gil(tmp_path):
    # The reader waits for this thread, which can only write while the reader does not hold the GIL.
    os.mkfifo(tmp_path / "pipe")
    with ThreadPoolExecutor() as threads:
        reading = threads.submit(kdscope.read, tmp_path / "pipe")
        (tmp_path / "pipe").write_bytes(LOOPS.read_bytes())
        assert len(reading.result()) == 2


def rows_of(path):
    return kdscope.read(path).rows()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_reads_after_its_parent_has(tmp_path):
    # A folder is always read on the pool.
    shutil.copy(LOOPS, tmp_path)
    rows = rows_of(tmp_path)
    with multiprocessing.get_context("fork").Pool(1) as children:
        assert children.apply_async(rows_of, [tmp_path]).get(120) == rows

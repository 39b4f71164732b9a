"""The installed wheel, and its command."""

import ast
import signal
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest
from support import BAD, COMMAND, ROOT, built, run

import kdscope
from kdscope import _native

PACKAGE = Path(kdscope.__file__).parent


def test_it_is_installed_outside_the_checkout_and_needs_nothing():
    assert ROOT not in PACKAGE.parents
    assert not metadata.requires("kdscope")
    assert "-abi3-" in metadata.distribution("kdscope").read_text("WHEEL")


def test_it_holds_the_page():
    [module] = PACKAGE.glob("page/*/page_bg.wasm")
    assert f"{module.parent.name}/start.js" in (PACKAGE / "page/index.html").read_text()


def test_the_stubs_name_what_there_is():
    assert (PACKAGE / "py.typed").exists()
    assert set(kdscope.Kernel.__annotations__) == set(kdscope.COLUMNS)
    stubs = ast.parse((PACKAGE / "_native.pyi").read_text()).body
    defined = [it for it in stubs if isinstance(it, (ast.ClassDef, ast.FunctionDef))]
    assert {it.name for it in defined} | {"VERSION"} == set(_native.__all__)
    for stub in (it for it in defined if isinstance(it, ast.ClassDef)):
        members = {name for name in vars(getattr(_native, stub.name)) if not name.startswith("_")}
        assert {it.name for it in stub.body if isinstance(it, ast.FunctionDef)} == members


@pytest.mark.parametrize(("arguments", "status"), [([built("gemm")], 0), ([BAD], 1), (["nothing.so"], 2), ([], 2)])
def test_the_command_has_its_exit_status(arguments, status):
    assert run("check", *arguments).returncode == status


def test_the_command_reads_a_pipe_and_runs_as_a_module():
    assert b"gemm" in run("list", "-", input=built("gemm").read_bytes()).stdout
    version = subprocess.check_output([sys.executable, "-m", "kdscope", "--version"], text=True)
    assert version == f"kdscope {kdscope.__version__}\n"


def test_ctrl_c_ends_the_command():
    # A test runner in the background ignores the signal, and would pass that on.
    with subprocess.Popen(["env", "--default-signal", COMMAND, "list", "-"], stdin=subprocess.PIPE) as command:
        # This is more than a pipe holds, so the command is reading by the time that it is written.
        command.stdin.write(bytes(1 << 20))
        command.stdin.flush()
        command.send_signal(signal.SIGINT)
        assert command.wait(60) == -signal.SIGINT

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "core/tests/fixtures"
LIBRARY = ROOT / "static/examples/library.so"
BAD = ROOT / "static/examples/xnack-bad.o"
LOOPS = FIXTURES / "binaries/loops.co"
COMMAND = Path(sys.executable).with_name("kdscope")


def built(name):
    return FIXTURES / f"builds/{name}.co"


def run(*arguments, **options):
    return subprocess.run([COMMAND, *arguments], capture_output=True, check=False, **options)


def json_lines(*arguments):
    lines = [json.loads(line) for line in run(*arguments, "--json").stdout.splitlines()]
    assert lines
    return lines

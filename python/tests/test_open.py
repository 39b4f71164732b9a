"""The wheel's command finds the page that came with it."""

import os
import subprocess
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from support import COMMAND, built

import kdscope


def test_open_serves_the_wheels_page():
    environment = {name: value for name, value in os.environ.items() if name != "KDSCOPE_PAGE"}
    arguments = [COMMAND, "open", "--no-browser", built("gemm")]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True, env=environment) as server:
        try:
            with build_opener(ProxyHandler({})).open(server.stdout.readline().strip()) as answer:
                assert answer.read() == (Path(kdscope.__file__).parent / "page/index.html").read_bytes()
        finally:
            server.kill()

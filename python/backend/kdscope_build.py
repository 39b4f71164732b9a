"""maturin's build backend, with the page built first, so that `pip install` of the sources gives a whole wheel."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Mapping

import maturin
from maturin import build_editable, build_sdist, get_requires_for_build_wheel

__all__ = ["build_editable", "build_sdist", "build_wheel", "get_requires_for_build_wheel"]

os.environ["MATURIN_NO_MISSING_BUILD_BACKEND_WARNING"] = "1"


def build_wheel(
    wheel_directory: str, config_settings: Mapping[str, object] | None = None, metadata_directory: str | None = None
) -> str:
    try:
        subprocess.run(["make", "wheel-page"], check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        # The module and the other commands need no WebAssembly tools.
        print(f"warning: this wheel will lack the page, which could not be built: {error}", file=sys.stderr)
    return str(maturin.build_wheel(wheel_directory, config_settings, metadata_directory))

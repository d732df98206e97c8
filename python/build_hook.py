"""Puts the caravan program and its ClickHouse engine into the wheel.

Building the wheel needs Go and npm. Installing it needs neither.
"""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class ProgramHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if shutil.which("go") is None:
            raise RuntimeError(
                "building caravan needs Go, which is not on the PATH: install it, or install a wheel from `make dist`"
            )
        self.folder = tempfile.TemporaryDirectory()
        program = Path(self.folder.name, "caravan")
        release = f"-s -X caravan/internal/base/version.release={self.metadata.version}"
        subprocess.run(
            ["go", "build", "-trimpath", "-ldflags", release, "-o", program, "./cmd/caravan"],
            cwd=self.root,
            env={**os.environ, "CGO_ENABLED": "0"},
            check=True,
        )
        # The program fetches its own engine, and checks it against its pinned checksum.
        engine = subprocess.run(
            [program, "setup", "--engine"], cwd=self.folder.name, stdout=subprocess.PIPE, text=True, check=True
        ).stdout.strip()
        build_data["force_include"] |= {str(program): "caravan/bin/caravan", engine: "caravan/bin/libchdb.so"}
        build_data["pure_python"] = False
        build_data["tag"] = (
            f"py3-none-{'macosx_12_0' if sys.platform == 'darwin' else 'manylinux2014'}_{platform.machine()}"
        )

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.folder.cleanup()

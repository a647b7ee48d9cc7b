"""Builds a wheel for every system into dist/: `uv run python native/wheels.py`."""

import os
import subprocess

from toolchain import NATIVE, TARGETS

for platform in TARGETS:
    environment = os.environ | {"BRISTLE_PLATFORM": platform}
    subprocess.run(["uv", "build", "--wheel", NATIVE.parent], env=environment, check=True)

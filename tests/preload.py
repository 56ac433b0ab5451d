"""Libraries in C that stand between endlab and the disk."""

import subprocess
import sys

import pytest

from harness import ROOT


def compiled(name, tmp_path_factory):
    """The library of `tests/NAME.c`, for LD_PRELOAD."""
    if sys.platform != "linux":
        pytest.skip("needs LD_PRELOAD")
    library = tmp_path_factory.mktemp(name) / f"{name}.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, ROOT / f"tests/{name}.c", "-ldl"], check=True)
    return library

"""The package's stubs and examples are true."""

import doctest
import importlib
import re
import subprocess
import sys

import pytest

from harness import ROOT


def test_the_stubs_match_the_modules(tmp_path):
    stubtest = [sys.executable, "-m", "mypy.stubtest", "endlab._native", "--mypy-config-file", ROOT / "pyproject.toml"]
    done = subprocess.run(stubtest, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("module", ["endlab", "endlab._questions", "endlab._table"])
def test_the_docstrings_examples(module):
    results = doctest.testmod(importlib.import_module(module))
    assert (results.failed, results.attempted > 0) == (0, True)


def test_the_manuals_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```pycon\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, "python.md", None, 0)

    results = doctest.DocTestRunner().run(examples)
    assert (results.failed, results.attempted > 10) == (0, True)

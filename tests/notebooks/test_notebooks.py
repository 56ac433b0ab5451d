"""Every notebook runs to its end, and draws something."""

import os
import subprocess
import sys

import pytest

from harness import BINARY, ROOT

NOTEBOOKS = sorted(path for path in ROOT.glob("notebooks/*.py") if path.stem != "common")


def test_every_study_has_a_notebook():
    studies = {path.stem.replace("-", "_") for path in ROOT.glob("pipelines/*.toml")}
    assert {path.stem for path in NOTEBOOKS} == studies | {"from_nothing", "lab", "model"}


@pytest.mark.parametrize("notebook", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs(studies, tmp_path, notebook):
    command = [sys.executable, "-m", "marimo", "export", "html", notebook, "--output", tmp_path / "page.html"]
    done = subprocess.run(
        command, env={**os.environ, "OUTPUT": str(studies), "ENDLAB": BINARY}, capture_output=True, text=True
    )
    assert (done.returncode, "Error" in done.stderr) == (0, False), done.stderr
    drawing = "By the square of" if notebook.stem == "lab" else "image/png"
    assert drawing in (tmp_path / "page.html").read_text()

import os

import pytest

from harness import ROOT, endlab


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["ENDLAB_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def studies(tmp_path_factory):
    """An output folder with every bundled study, as `make all` writes it."""
    folder = tmp_path_factory.mktemp("studies")
    endlab("run", *sorted(ROOT.glob("pipelines/*.toml")), "--output", folder)
    return folder

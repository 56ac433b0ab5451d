"""What users stored with a release opens in every later one. The samples in formats/ must never change."""

import json
import shutil

import pytest

from harness import ROOT, as_json, endlab

VERSIONS = sorted((ROOT / "tests/formats").iterdir())


@pytest.mark.parametrize("version", VERSIONS, ids=lambda path: path.name)
def test_a_stored_pipeline_gives_the_datasets_that_it_gave(tmp_path, version):
    endlab("run", version / "study.toml", "--output", tmp_path)
    then, now = (json.loads((folder / "manifest.json").read_text())["datasets"] for folder in [version, tmp_path])
    for name, dataset in then.items():
        assert (now[name]["outcomes"], now[name]["key"]) == (dataset["outcomes"], dataset["key"])
        assert {(c["name"], c["type"]) for c in dataset["columns"]} <= {
            (c["name"], c["type"]) for c in now[name]["columns"]
        }


@pytest.mark.parametrize("version", VERSIONS, ids=lambda path: path.name)
def test_a_stored_manifest_is_read_and_kept_whole(tmp_path, version):
    shutil.copy(version / "manifest.json", tmp_path)
    assert "data/pawn/side=white/part-0.parquet" in as_json("verify", tmp_path, status=1)["missing"]
    endlab("export", "KPvK", "--output", tmp_path)
    then, now = (json.loads((folder / "manifest.json").read_text()) for folder in [version, tmp_path])
    for section in ["studies", "datasets"]:
        assert all(entry.items() <= now[section][name].items() for name, entry in then[section].items())


@pytest.mark.parametrize("version", VERSIONS, ids=lambda path: path.name)
def test_a_stored_manifest_agrees_with_itself_and_its_study_can_be_removed(tmp_path, version):
    shutil.copy(version / "manifest.json", tmp_path)
    assert as_json("verify", tmp_path, status=1)["contradicted"] == []

    endlab("remove", *json.loads((version / "manifest.json").read_text())["studies"], "--output", tmp_path)
    assert json.loads((tmp_path / "manifest.json").read_text())["studies"] == {}
    assert as_json("verify", tmp_path)["ok"]

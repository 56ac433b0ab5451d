"""What users stored with a release opens in every later one. The samples in formats/ must never change."""

import json
import shutil
import tarfile

import pytest

from harness import ROOT, as_json, database, endlab, published

VERSIONS = sorted((ROOT / "tests/formats").iterdir())
RELEASES = ROOT / "tests/releases"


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


def unpacked(release, folder):
    with tarfile.open(RELEASES / f"{release}.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder / "output"


@pytest.fixture
def stored(tmp_path):
    """All that 3b87acb made of the sample pipeline, which lies beside it, and of one export."""
    return unpacked("3b87acb", tmp_path)


def rows_of(folder, dataset):
    with database(folder) as connection:
        return connection.sql(f"FROM {dataset} ORDER BY ALL").fetchall()


def test_a_released_folder_is_whole_and_stays_so_beside_a_new_export(stored):
    before = rows_of(stored, "pawn")
    assert as_json("verify", stored)["ok"]

    endlab("export", "5x4", "--output", stored)
    assert as_json("verify", stored)["ok"]
    assert rows_of(stored, "pawn") == before


def test_a_released_study_runs_over_its_folder_and_leaves_nothing_old(stored, tmp_path):
    before = [rows_of(stored, dataset) for dataset in ["pawn", "steps", "race"]]

    endlab("run", tmp_path / "study.toml", "--output", stored)
    assert as_json("verify", stored)["ok"]
    assert [rows_of(stored, dataset) for dataset in ["pawn", "steps", "race"]] == before

    endlab("remove", "race", "--output", stored)
    endlab("run", tmp_path / "study.toml", "--output", tmp_path / "fresh")
    assert published(stored) == published(tmp_path / "fresh")


def test_all_of_a_released_folder_can_be_removed(stored):
    endlab("remove", "sample", "race", "--output", stored)

    assert as_json("verify", stored)["ok"]
    assert set(published(stored)) <= {"manifest.json", "endlab.sql", "datapackage.json"}


def test_a_folder_of_122af48_is_verified_run_over_and_emptied(tmp_path):
    """It is as a clone has it: with the manifest of five studies, some of their reports, and no Parquet file."""
    output = unpacked("122af48", tmp_path)

    def faults():
        findings = as_json("verify", output, status=1)
        return {kind: found for kind, found in findings.items() if isinstance(found, list) and found}

    assert set(faults()) == {"missing"}
    then = json.loads((output / "manifest.json").read_text())

    endlab("run", tmp_path / "pipelines/kpk.toml", "--output", output)
    now = json.loads((output / "manifest.json").read_text())
    assert set(faults()) == {"missing"}
    assert now["studies"]["kpk"]["claims"] == then["studies"]["kpk"]["claims"]
    assert all(now["datasets"][name]["outcomes"] == each["outcomes"] for name, each in then["datasets"].items())

    endlab("remove", *(set(then["studies"]) - {"kpk"}), "--output", output)
    assert as_json("verify", output)["ok"]
    endlab("remove", "kpk", "--output", output)
    assert set(published(output)) <= {"manifest.json", "endlab.sql", "datapackage.json"}

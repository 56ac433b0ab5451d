"""What comes with the data: loaders, cards, the descriptor, and `verify`."""

import contextlib
import json
import re
import shutil
import subprocess

import duckdb
import frictionless
import pandas
import polars
import pyarrow.parquet
import pytest

from harness import ROOT, as_json, endlab

DATASETS = sorted(json.loads((ROOT / "output/manifest.json").read_text())["datasets"])
READERS = {"duckdb": duckdb, "polars": polars, "pyarrow": pyarrow, "pandas": pandas}


def as_polars(loaded, keys):
    """Partition keys become text, since each reader types them in its own way."""
    if isinstance(loaded, pandas.DataFrame):
        loaded = pyarrow.Table.from_pandas(loaded, preserve_index=False)
    if isinstance(loaded, pyarrow.Table):
        loaded = polars.from_arrow(loaded, rechunk=False)
    frame = loaded.pl() if isinstance(loaded, duckdb.DuckDBPyRelation) else loaded
    return frame.lazy().with_columns(polars.col(keys).cast(polars.String))


@pytest.mark.parametrize("name", DATASETS)
def test_the_four_one_liners_of_a_card_give_the_same_rows(studies, name):
    dataset = json.loads((studies / "manifest.json").read_text())["datasets"][name]
    loaders = re.search(r"```python\n(.*?)\n```", (studies / f"cards/{name}.md").read_text(), re.S)[1].splitlines()
    names, digests = [column["name"] for column in dataset["columns"]], []
    with contextlib.chdir(studies):
        for loader in loaders:
            frame = as_polars(eval(loader, READERS), dataset["partition_by"]).select(names)
            digest = frame.select(polars.len(), digest=(polars.struct(names).hash() // 2**32).sum())
            digests.append((frame.collect_schema(), digest.collect(engine="streaming").row(0)))
            del frame, digest
    assert digests == [digests[0]] * 4
    assert digests[0][1][0] == dataset["rows"]


def test_a_card_says_what_the_manifest_does(studies):
    for name, dataset in json.loads((studies / "manifest.json").read_text())["datasets"].items():
        card = (studies / f"cards/{name}.md").read_text()
        facts = [", ".join(dataset["key"]), "CC0", "Format version | 1", "One row for each", f"{dataset['rows']:,}"]
        facts += [file["sha256"] for file in dataset["files"]] + [
            f"`{column['name']}`" for column in dataset["columns"]
        ]
        assert [fact for fact in facts if fact not in card] == []


def test_frictionless_accepts_the_descriptor_and_the_rows(studies):
    with contextlib.chdir(studies):
        assert frictionless.Package.validate_descriptor("datapackage.json").flatten(["note"]) == []
        package = frictionless.Package("datapackage.json")
        assert sorted(resource.path for resource in package.resources) == sorted(
            str(path.relative_to(studies)) for path in studies.glob("data/**/*.parquet")
        )
        smallest = {
            resource.custom["endlab:dataset"]: resource
            for resource in sorted(package.resources, key=lambda resource: -resource.custom["endlab:bytes"])
        }
        for resource in smallest.values():
            assert resource.validate(limit_rows=500).flatten(["type", "note"]) == [], resource.name


def test_frictionless_accepts_a_whole_export_with_nulls(tmp_path):
    endlab("export", "KPvK", "--where", "wp = 8 AND wk < 9", "--columns", "dtm", "--output", tmp_path)
    with contextlib.chdir(tmp_path):
        assert frictionless.validate("datapackage.json").flatten(["type", "note"]) == []


def test_verify_names_what_is_missing_changed_or_extra(tmp_path):
    endlab("run", "kpk", "--output", tmp_path)
    assert as_json("verify", tmp_path)["ok"]
    part = next(tmp_path.glob("data/kpk/*/*.parquet"))
    part.write_bytes(part.read_bytes()[::-1])
    (tmp_path / "cards/kpk.md").rename(tmp_path / "data/kpk/notes.md")
    found = as_json("verify", tmp_path, status=1)
    assert (found["missing"], found["changed"], found["extra"]) == (
        ["cards/kpk.md"],
        [str(part.relative_to(tmp_path))],
        ["data/kpk/notes.md"],
    )


def test_one_study_run_in_a_clone_describes_only_what_is_there(tmp_path, studies):
    shutil.copytree(studies, tmp_path / "output", ignore=shutil.ignore_patterns("data", "site", ".endlab", "*.parquet"))
    endlab("run", "kpk", cwd=tmp_path)
    links = re.findall(r'href="([\w/-]+\.html)', (tmp_path / "output/site/index.html").read_text())
    assert "reports/kpk.html" in links
    assert all((tmp_path / "output/site" / link).is_file() for link in links)


def test_bash_completes_commands():
    script = (
        endlab("completions", "bash").stdout
        + 'COMP_WORDS=(endlab disc); COMP_CWORD=1; _endlab endlab disc endlab; echo "${COMPREPLY[@]}"'
    )
    assert subprocess.check_output(["bash", "-c", script], text=True) == "discover\n"

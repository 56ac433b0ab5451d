"""The bundled studies, re-checked by other programs."""

import hashlib
import json
import random
import re
import shutil

import pyarrow.dataset
import pyarrow.parquet
import pytest

from harness import IS_SAMPLE, ROOT, as_json, contents, database, endlab
from reports import TABLE_AND_QUERY, assert_queries_give_their_tables, report_of

STUDIES = sorted(path.stem for path in ROOT.glob("pipelines/*.toml"))
LARGE_ROWS = 5_000_000
QUERIES_OF_A_LARGE_DATASET = 2
SAMPLED_ROWS = 200_000


def manifest(folder):
    return json.loads((folder / "manifest.json").read_text())


def left_out_of_the_sample(report, datasets):
    """The queries that read a large dataset, but for a seeded few of each."""
    queries = [query for _, query in TABLE_AND_QUERY.findall(report)]
    slow, chosen = set(), set()
    for name, dataset in datasets.items():
        if dataset["rows"] <= LARGE_ROWS:
            continue
        readers = [query for query in queries if re.search(rf"\bFROM {name}\b", query)]
        slow.update(readers)

        # The summaries over all datasets cost as much as the rest together.
        sole_readers = [query for query in readers if set(re.findall(r"\bFROM (\w+)", query)) == {name}]
        chosen.update(random.Random(1).sample(sole_readers, min(len(sole_readers), QUERIES_OF_A_LARGE_DATASET)))
    return slow - chosen


@pytest.mark.parametrize("study", STUDIES)
def test_every_printed_query_gives_its_table(studies, study):
    report = report_of(studies, study)
    skipped = left_out_of_the_sample(report, manifest(studies)["datasets"]) if IS_SAMPLE else ()
    with database(studies) as connection:
        assert_queries_give_their_tables(report, connection, skipped)
        for queries in re.findall(r"<summary>Queries</summary>\n\n```sql\n(.*?)\n```", report, re.S):
            assert all(connection.sql(query).fetchall() for query in queries.split("\n\n"))


def rows_to_check(name, rows):
    """A query, and a count that it must exceed. On all rows of the large datasets, DuckDB would take minutes."""
    if IS_SAMPLE and rows > SAMPLED_ROWS:
        return f'FROM "{name}" USING SAMPLE {100 * SAMPLED_ROWS / rows}% (system, 1)', SAMPLED_ROWS / 2
    if rows > LARGE_ROWS:
        return f'FROM "{name}" WHERE (wk + 3 * bk) % 31 = 0', rows / 40
    return f'FROM "{name}"', rows - 1


def test_duckdb_gets_every_feature_and_verdict_from_its_sql(studies):
    with database(studies) as connection:
        for name, dataset in manifest(studies)["datasets"].items():
            derived = [column for column in dataset["columns"] if "sql" in column]
            differs = " OR ".join(f"{column['name']} IS DISTINCT FROM ({column['sql']})" for column in derived)
            rows, too_few = rows_to_check(name, dataset["rows"])
            [(checked, differing)] = connection.sql(
                f"SELECT count(*), count(*) FILTER ({differs or 'false'}) FROM ({rows})"
            ).fetchall()
            assert (checked > too_few, differing) == (True, 0), name


def test_the_manifest_has_each_files_rows_and_checksum(studies):
    for dataset in manifest(studies)["datasets"].values():
        meanings = {column["name"]: column["meaning"] for column in dataset["columns"]}
        for file in dataset["files"]:
            metadata = pyarrow.parquet.read_metadata(studies / file["path"])
            assert hashlib.sha256((studies / file["path"]).read_bytes()).hexdigest() == file["sha256"]
            assert (metadata.num_rows, metadata.created_by) == (file["rows"], "endlab")
            stored = {name: meaning for name, meaning in meanings.items() if name not in dataset["partition_by"]}
            assert json.loads(metadata.metadata[b"endlab:columns"]) == stored


def test_the_bytes_depend_on_neither_threads_nor_folder_nor_instructions(tmp_path):
    shutil.copytree(ROOT / "pipelines", tmp_path / "elsewhere")
    endlab("run", ROOT / "pipelines/kpk.toml", "--output", tmp_path / "one", "--threads", 1)
    endlab("run", "kpk.toml", "-o", "../two", "--threads", 2, "--no-cache", cwd=tmp_path / "elsewhere")
    endlab("run", "kpk", "-o", "three", "--threads", 5, "--no-cache", cwd=tmp_path, env={"ENDLAB_SIMD": "portable"})
    assert contents(tmp_path / "one") == contents(tmp_path / "two") == contents(tmp_path / "three")


def test_a_second_run_skips_what_is_current_and_mends_what_is_not(tmp_path):
    def was_current():
        return as_json("run", "kpk", "--output", tmp_path)["studies"][0]["was_current"]

    assert (was_current(), was_current()) == (False, True)
    before = contents(tmp_path)
    part = next(tmp_path.glob("data/kpk/*/*.parquet"))
    part.write_bytes(part.read_bytes()[::-1])
    assert not was_current()
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("expect = 54_394", "expect = 54_395", "Of the 165,676 positions"),
        ("67.3, 72.5", "67.3, 72.6", "R1: the square"),
    ],
)
def test_a_changed_expectation_fails_and_is_named(tmp_path, old, new, named):
    endlab("run", "kpk", "--output", tmp_path / "out")
    before = contents(tmp_path / "out")
    (tmp_path / "kpk.toml").write_text((ROOT / "pipelines/kpk.toml").read_text().replace(old, new))
    assert named in endlab("run", tmp_path / "kpk.toml", "--output", tmp_path / "out", status=1).stderr
    assert contents(tmp_path / "out") == before

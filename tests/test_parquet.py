"""What readers make of the Parquet files: partition keys, statistics and widths; and what `verify` makes of them."""

import json
import shutil

import duckdb
import polars
import pyarrow.dataset
import pyarrow.parquet
import pytest

from harness import as_json, database, endlab, published, refusal, write_pipeline

STUDY = """
[[dataset]]
name = "rows"
table = "king-race:5x6"
partition_by = "half"
features.half = "wk_file // 3"

[[rule]]
name = "ahead"
sql = "wk_rank > 3"
predicts = "white_wins"

[[claim]]
statement = "Kings are on the board."
holds = "wk_file > 0"
"""


def export_by(texts, key="k"):
    """An export whose key is the Nth text where White's king is on the Nth file, and the first on later files."""
    cases = " ".join(f"WHEN wk_file = {file} THEN '{text}'" for file, text in enumerate(texts, 1))
    sql = f"CASE WHEN outcome = 'draw' AND wk_file > 9 THEN '{texts[0]}' {cases} ELSE '{texts[0]}' END"
    return ["export", "king-race:5x5", "--name", "rows", "--feature", f"{key}={sql}", "--partition-by", key]


@pytest.mark.parametrize(
    ("key", "texts"),
    [
        ("k", ["01", "1", "1.0", "many"]),
        ("k", ["true", "2020-01-02", "inf", "0x10", "none"]),
        ("k", ["1-0", "0-1", "1/2-1/2"]),
        ("k", ["9x10", "e4"]),
        ("k", ["Draw", "draw", "DRAW", "é", "É"]),
        ("k", [" a", "a ", "%41", "a=b", "__hive_default_partition__"]),
        *[(key, ["a", "b"]) for key in ["filename", "file_row_number", "file_index", "Part"]],
    ],
)
def test_partition_keys_are_read_back_as_written(tmp_path, key, texts):
    endlab(*export_by(texts, key), "--output", tmp_path)
    folder, columns = tmp_path / "data/rows", ["wk_file", key.lower()]
    with database(tmp_path) as connection:
        view = connection.sql("FROM rows").pl()
    frames = [
        view,
        duckdb.read_parquet(f"{folder}/**/*.parquet", hive_partitioning=True).pl(),
        polars.scan_parquet(folder).collect(),
        polars.from_arrow(pyarrow.parquet.read_table(folder)),
    ]

    written = set(enumerate(texts + texts[:1] * (5 - len(texts)), 1))
    assert [set(frame.select(columns).rows()) for frame in frames] == [written] * 4
    # Also on a disk that ignores letter case.
    assert len({path.name.lower() for path in folder.iterdir()}) == len(texts)


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        *[
            (texts, "for numbers, dates or truth values")
            for texts in [
                ["01", "1"],
                ["1.0", "1e3", "-.5"],
                ["true", "False"],
                ["2020-01-02", "2020-1-2"],
                ["02/01/2020"],
                ["12:30"],
                ["0x1F", "31"],
                ["inf", "NaN"],
                ["epoch"],
            ]
        ],
        (["a", "__HIVE_DEFAULT_PARTITION__"], "for NULL"),
        (["a", "NULL"], "for NULL"),
        (["a", ""], "NULL or empty"),
        (["a", "b" * 200], "limit of 200 bytes"),
    ],
)
def test_partition_keys_that_readers_would_change_are_refused(tmp_path, texts, message):
    assert message in refusal(*export_by(texts), "--output", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_filter_may_leave_only_keys_that_readers_would_change(tmp_path):
    command = [*export_by(["01", "1", "many"]), "--where", "wk_file < 3", "--output", tmp_path]
    assert "such as '01', '1'" in refusal(*command)
    assert published(tmp_path) == {}


@pytest.mark.parametrize("key", ["_k", ".k", "a=b"])
def test_a_keys_name_that_readers_would_skip_is_refused(tmp_path, key):
    pipeline = f'[[dataset]]\nname = "rows"\ntable = "KPvK"\npartition_by = "{key}"\nfeatures."{key}" = "wk"\n'
    assert "cannot name a column" in refusal("run", write_pipeline(tmp_path, pipeline), "--output", tmp_path / "out")


@pytest.mark.parametrize(
    "flags",
    [
        [
            *["KPvK", "--where", "wp IN (8, 49) AND wk < 20", "--columns", "fen,dtm,in_check,outcome_after_pass"],
            *["--feature", "word=CASE WHEN wk < 3 THEN 'm' WHEN wk > 30 THEN 'a' WHEN wk < 9 THEN 'é' ELSE 'z' END"],
            *["--feature", "never=CASE WHEN wk > 30 THEN true END", "--feature", "wide=wk * 1000 - bk"],
            *["--feature", "side=white_to_move::INT", "--partition-by", "side"],
        ],
        ["shared-king:files=2,gap=3,spare=1", "--columns", "temperature,mean", "--partition-by", "gap1"],
    ],
    ids=["chess", "fractions"],
)
def test_every_column_has_its_least_and_greatest_value(tmp_path, flags):
    endlab("export", *flags, "--output", tmp_path)
    for path in tmp_path.glob("data/*/*/*.parquet"):
        file = pyarrow.parquet.ParquetFile(path)
        rows = polars.from_arrow(file.read())
        exact = duckdb.sql(f"SELECT min_is_exact AND max_is_exact FROM parquet_metadata('{path}')").fetchall()

        for index, column in enumerate(rows):
            statistics = file.metadata.row_group(0).column(index).statistics
            assert (statistics.min, statistics.max) == (column.min(), column.max()), column.name
            assert statistics.null_count == column.null_count()
            assert exact[index][0] or column.min() is None


@pytest.mark.parametrize(
    ("column", "absent"), [("value", "~"), ("outcome", "zzz"), ("temperature", 99.5), ("never", True)]
)
def test_readers_skip_a_row_group_by_its_statistics(tmp_path, column, absent):
    flags = ["--name", "rows", "--columns", "temperature", "--feature", "never=gap1 + gap2 = 2 AND gap1 = 2"]
    endlab("export", "shared-king:files=2,gap=3,spare=1", *flags, "--output", tmp_path)
    (path,) = tmp_path.glob("data/rows/*.parquet")

    # With its pages gone, only a reader that skips the row group gets through.
    data = path.read_bytes()
    footer = len(data) - 8 - int.from_bytes(data[-8:-4], "little")
    path.write_bytes(data[:4] + b"\xff" * (footer - 4) + data[footer:])

    assert duckdb.execute(f"FROM '{path}' WHERE {column} = ?", [absent]).fetchall() == []
    assert pyarrow.parquet.read_table(path, filters=pyarrow.dataset.field(column) == absent).num_rows == 0


@pytest.fixture(scope="module")
def output(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    endlab("run", write_pipeline(folder, STUDY), "--output", folder / "out")
    endlab("export", "KPvK", "--name", "plain", "--output", folder / "out")
    endlab("export", "king-race:4x4", "--partition-by", "outcome", "--output", folder / "out")
    return folder / "out"


def test_counts_in_summaries_have_64_bits(output):
    for name, counts in [("scores", ["rows", "fires", "wrong", "missed"]), ("matrices", ["rows"])]:
        path = output / f"summaries/study/{name}.parquet"
        assert polars.read_parquet(path, columns=counts).dtypes == [polars.Int64] * len(counts)
        assert {str(kind) for kind in pyarrow.parquet.read_table(path).to_pandas()[counts].dtypes} == {"Int64"}

        [(rows,)] = duckdb.sql(f"SELECT sum(rows) FROM '{path}'").fetchall()
        assert rows == json.loads((output / "manifest.json").read_text())["datasets"]["rows"]["rows"]


def move_a_row(outcomes):
    first, second, *_ = outcomes
    return outcomes | {first: outcomes[first] + 1, second: outcomes[second] - 1}


@pytest.mark.parametrize(
    ("keys", "edit", "entry", "field"),
    [
        ("datasets rows rows", lambda rows: rows + 1, "dataset rows", "rows"),
        ("datasets rows files 0 rows", lambda rows: 2**64 - 1, "data/rows/half=0/part-0-*.parquet", "rows"),
        ("datasets plain files 0 rows", lambda rows: None, "data/plain/part-0-*.parquet", "rows"),
        ("datasets plain outcomes", move_a_row, "dataset plain", "outcomes"),
        ("datasets king-race_4x4 outcomes", move_a_row, "dataset king-race_4x4", "outcomes"),
        ("datasets rows columns", lambda columns: columns[:-1], "dataset rows", "columns"),
        ("datasets plain columns 0 type", lambda _: "BIGINT", "dataset plain", "columns.wk.type"),
        ("datasets plain columns 0 nullable", lambda _: True, "dataset plain", "columns.wk.nullable"),
        ("datasets plain key", lambda key: [*key, "wq"], "dataset plain", "key"),
        ("datasets rows partition_by", lambda _: [], "dataset rows", "partition_by"),
        ("datasets rows study", lambda _: "other", "dataset rows", "study"),
        ("studies study claims 0 verdict", lambda _: "fails", "study study", "claims"),
        ("studies study files -1 rows", lambda rows: rows + 1, "summaries/study/matrices.parquet", "rows"),
    ],
)
def test_verify_names_an_edited_figure(tmp_path, output, keys, edit, entry, field):
    assert as_json("verify", output)["contradicted"] == []
    manifest = holder = json.loads((output / "manifest.json").read_text())
    *outer, last = [int(key) if key.lstrip("-").isdigit() else key for key in keys.split()]
    for key in outer:
        holder = holder[key]
    holder[last] = edit(holder[last])
    if "*" in entry:
        (entry,) = (str(path.relative_to(output)) for path in output.glob(entry))

    copy = shutil.copytree(output, tmp_path / "out")
    (copy / "manifest.json").write_text(json.dumps(manifest))
    found = as_json("verify", copy, status=1)
    assert [(fault["entry"], fault["field"]) for fault in found["contradicted"]] == [(entry, field)]
    assert f"`{field}` of {entry}" in endlab("verify", copy, status=1).stdout


def test_a_dictionary_holds_no_value_outside_its_statistics(tmp_path):
    """DuckDB divides by every entry, and would crash on a zero that the statistics rule out."""
    endlab("export", "KPvK", "--where", "wp = 52", "--columns", "dtm", "--output", tmp_path)
    with database(tmp_path) as connection:
        [(plain, guarded)] = connection.sql("SELECT sum(9 // dtm), sum(9 // nullif(dtm, 0)) FROM KPvK").fetchall()
    assert plain == guarded > 0

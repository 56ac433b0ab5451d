"""A table's stream has the rows and the types of its Parquet files, in every library."""

import pickle

import duckdb
import pandas
import polars
import pyarrow
import pyarrow.parquet
import pytest
from polars import col

import endlab
import harness
from endlab import _native

CASES = {
    "KPvK": ({"columns": ["dtm", "fen", "outcome50"]}, ["--columns", "dtm,fen,outcome50"]),
    "KRvKP": (
        {"where": "rank_of(bp) = 2", "features": {"gap": "dist(wk, bp)"}},
        ["--where", "rank_of(bp) = 2", "--feature", "gap=dist(wk, bp)"],
    ),
    "KRvK": ({"canonical": True}, ["--canonical"]),
    "KQvK": ({"moves": True, "where": "wk = 0"}, ["--moves", "--where", "wk = 0"]),
    "king-race:6x7": ({}, []),
}


@pytest.mark.parametrize("name", CASES)
def test_a_stream_is_its_parquet(tmp_path, name):
    keywords, flags = CASES[name]
    harness.endlab("export", name, *flags, "--name", "rows", "--output", tmp_path)
    files = sorted((tmp_path / "data/rows").iterdir(), key=lambda path: (len(path.name), path.name))
    rows = endlab.table(name, **keywords)

    expected = pyarrow.concat_tables(map(pyarrow.parquet.read_table, files))
    assert pyarrow.table(rows).equals(expected)
    assert rows.to_arrow().equals(expected)
    assert pickle.loads(pickle.dumps(rows)).schema.equals(expected.schema)

    frame = polars.read_parquet(files)
    for streamed in [polars.DataFrame(rows), rows.lazy().collect()]:
        assert (streamed.schema, streamed.equals(frame)) == (frame.schema, True)

    assert pandas.DataFrame.from_arrow(rows).equals(pandas.DataFrame.from_arrow(expected))

    in_files = duckdb.read_parquet(list(map(str, files)))
    assert duckdb.sql("FROM rows").types == in_files.types
    assert duckdb.sql("FROM rows").to_arrow_table().equals(in_files.to_arrow_table())


def test_a_filter_that_nothing_meets_leaves_the_columns():
    assert endlab.table("KBvK", where="false").to_polars().equals(endlab.table("KBvK").to_polars().clear())


def test_duckdb_joins_a_table_with_itself():
    rows = endlab.table("KPvK", columns="outcome_after_pass")
    joined = """SELECT count(*) FROM rows a JOIN rows b USING (wk, bk, wp)
        WHERE a.white_to_move <> b.white_to_move AND a.outcome_after_pass = b.outcome"""
    assert duckdb.sql(joined).fetchall() == [(rows.to_polars()["outcome_after_pass"].count(),)]


@pytest.fixture
def scans(monkeypatch):
    """What each scan asked the native module for, and how many rows it took."""
    made, read = [], _native.read

    def counted(batches, scan):
        for batch in batches:
            scan["rows"] += batch.num_rows
            yield batch

    def watched(selection, only, text_views):
        if only is None:
            return read(selection, only, text_views)
        made.append({"columns": set(only), "rows": 0})
        return counted(read(selection, only, text_views), made[-1])

    monkeypatch.setattr(_native, "read", watched)
    return made


PUSHED = [
    (col("wp") > 47) & col("white_to_move"),
    (col("outcome") == "draw") | (col("wk") < col("bk")),
    ~(col("dtm") >= 9),
    col("dtm").is_null(),
    col("gap").is_between(2, 4, closed="left"),
    col("wp").is_in([8, 9]),
    col("dtm").is_in([1, 3]).not_(),
]
KEPT_BY_POLARS = [col("wp") % 8 == 0, col("outcome") == "it's", col("outcome") < "e", col("dtm") > 2.5]


@pytest.mark.parametrize("condition", PUSHED + KEPT_BY_POLARS, ids=str)
def test_a_lazy_filter_keeps_the_rows_that_polars_would(scans, condition):
    rows = endlab.table("KPvK", where="wk <> 3 -- a comment", columns="dtm", features={"gap": "dist(wk, bk)"})
    lazily = rows.lazy().filter(condition).select("bk").collect()
    [scan] = scans

    assert scan["columns"] == {"bk", *condition.meta.root_names()}
    if any(condition is pushed for pushed in PUSHED):
        assert scan["rows"] == lazily.height
    assert lazily.equals(rows.to_polars().filter(condition).select("bk"))


QUERIES = {
    "two columns out of order": lambda frame: frame.select("wp", "wk"),
    "a filter on another column": lambda frame: frame.filter(col("wk") == 5).select("wp"),
    "a filter and columns out of order": lambda frame: frame.filter(col("dtm") < 9).select("gap", "bk", "wk"),
    "a filter that Polars keeps": lambda frame: frame.filter(col("bk") % 9 == 0).select("outcome", "wp"),
    "a count": lambda frame: frame.filter(col("wp") > 50).select(polars.len()),
    "groups": lambda frame: frame.group_by("wp").agg(col("dtm").max(), col("wk").sum()).sort("wp"),
    "a slice": lambda frame: frame.slice(70_000, 9).select("dtm", "wk"),
    "a limit after a filter": lambda frame: frame.filter(col("gap") == 7).head(9).select("bk"),
}


@pytest.mark.parametrize("engine", ["in-memory", "streaming"])
@pytest.mark.parametrize("name", QUERIES)
def test_either_engine_of_polars_gives_what_the_whole_frame_would(name, engine):
    rows = endlab.table("KPvK", columns="dtm", features={"gap": "dist(wk, bk)"})
    assert QUERIES[name](rows.lazy()).collect(engine=engine).equals(QUERIES[name](rows.to_polars()))


def test_a_row_limit_ends_the_scan(scans):
    rows = endlab.table("KBPvK")
    assert rows.lazy().head(5).collect().height == 5
    assert scans[0]["rows"] < 1_000_000

    first_draws = rows.lazy().head(5000).filter(col("outcome") == "draw").collect()
    assert first_draws.equals(rows.to_polars().head(5000).filter(col("outcome") == "draw"))


def test_a_column_that_is_not_used_is_not_solved_for(tmp_path, monkeypatch):
    monkeypatch.setenv("ENDLAB_CACHE", str(tmp_path))
    lazy = endlab.table("KPvK", columns="dtm").lazy()

    assert lazy.select(polars.len()).collect().item() == 331_352
    lazy.select("outcome").collect()
    before = set(tmp_path.rglob("*"))
    lazy.select("dtm").collect()
    assert set(tmp_path.rglob("*")) > before

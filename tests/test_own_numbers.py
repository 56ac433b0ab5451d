"""A filter on the user's own numbers keeps the rows that DuckDB keeps, or is refused."""

import decimal
import random
import subprocess

import duckdb
import pyarrow
import pyarrow.parquet
import pytest

from harness import BINARY, IS_SAMPLE, csv_rows, endlab

FEN = "k7/8/1K6/8/8/8/8/7R w - - 0 1"
ROWS = 60
FRACTIONS = [0.1, 0.3, 0.7, -0.7, 0.5, 2.5, 100.25, 16777217.0, 0.0]
UNUSUAL = [float("inf"), float("-inf"), float("nan"), -0.0, 1e30]
LITERALS = ["0", "1", "3", "-2", "10", "100", "16777217", "0.1", "0.3", "0.7", "-0.7", "2.5", "0.70000001", "7.0e-1"]


def own_columns(draw):
    def column(values, kind):
        return pyarrow.array([draw.choice([*values, None]) for _ in range(ROWS)], kind)

    columns = {f"i{bits}": column([-100, -2, 0, 1, 3, 100], f"int{bits}") for bits in [8, 16, 32, 64]}
    columns |= {f"u{bits}": column([0, 1, 3, 200], f"uint{bits}") for bits in [8, 16, 32, 64]}
    exact = [decimal.Decimal(text) for text in ["0.1", "0.3", "0.7", "-2.5", "3", "100.25"]]
    return columns | {
        "big": column([2**53 + 1, 2**53, -(2**62), 16777217, 3], "int64"),
        "huge": column([2**64 - 1, 2**63, 3], "uint64"),
        "f32": column(FRACTIONS + UNUSUAL, "float32"),
        "g32": column(FRACTIONS, "float32"),
        "f64": column(FRACTIONS + UNUSUAL, "float64"),
        "d5": column(exact, pyarrow.decimal128(5, 2)),
        "d38": column(exact, pyarrow.decimal128(38, 6)),
    }


def random_filter(draw, names):
    def number(depth):
        if depth == 0 or draw.random() < 0.45:
            return draw.choice(names if draw.random() < 0.65 else LITERALS)
        a, b, c = (number(depth - 1) for _ in range(3))
        forms = [f"({a} + {b})", f"({a} - {b})", f"({a} * {b})", f"({a} // {b})", f"abs({a})", f"sign({a})"]
        forms += [f"least({a}, {b})", f"coalesce({a}, {b}, {c})", f"({a})::DOUBLE"]
        return draw.choice([*forms, f"CASE WHEN {a} > 1 THEN {b} ELSE {c} END"])

    a, b, c = number(2), number(1), number(0)
    sign = draw.choice(["=", "<>", "<", "<=", ">", ">="])
    return draw.choice([f"{a} {sign} {b}", f"{a} {sign} {c}", f"{a} BETWEEN {b} AND {c}", f"{a} IN ({b}, {c})"])


def kept_by_endlab(path, sql):
    """The ids of the rows that are kept, or None for a refusal."""
    done = subprocess.run([BINARY, "label", path, "--where", sql], capture_output=True, encoding="utf-8")
    assert done.returncode in (0, 2), done.stderr
    return None if done.returncode else [int(row["id"]) for row in csv_rows(done.stdout)]


def kept_by_duckdb(path, sql):
    return [row[0] for row in duckdb.sql(f"SELECT id FROM '{path}' WHERE {sql} ORDER BY id").fetchall()]


@pytest.fixture(scope="module")
def numbers(tmp_path_factory):
    path = tmp_path_factory.mktemp("numbers") / "rows.parquet"
    columns = own_columns(random.Random(1))
    pyarrow.parquet.write_table(pyarrow.table({"id": range(ROWS), "fen": [FEN] * ROWS, **columns}), path)
    return path, list(columns)


def test_seeded_random_filters_keep_the_rows_that_duckdb_keeps(numbers):
    path, names = numbers
    draw = random.Random(2)
    cases = 300 if IS_SAMPLE else 1000
    compared = 0

    for sql in (random_filter(draw, names) for _ in range(cases)):
        try:
            expected = kept_by_duckdb(path, sql)
        except duckdb.Error:
            continue
        if (kept := kept_by_endlab(path, sql)) is not None:
            assert kept == expected, sql
            compared += 1
    assert compared > cases / 3


@pytest.mark.parametrize(
    "sql",
    ["f32 >= 0.7", "f32 * 10 = 7", "f64 > 1000", "d5 = 0.3", "d38 < i8", "big = 9007199254740993", "i32 > 2.5"]
    + ["i32::DOUBLE * 0.5 > 1", "CAST(d5 AS double) * 3 >= 0.3", "(i8 > 0)::DOUBLE > 0.5"],
)
def test_the_usual_filters_are_not_refused(numbers, sql):
    path, _ = numbers
    assert kept_by_endlab(path, sql) == kept_by_duckdb(path, sql)


@pytest.mark.parametrize("is_piped", [False, True])
def test_a_fraction_after_many_whole_numbers_is_kept(tmp_path, is_piped):
    text = "fen,eval\n" + f"{FEN},5\n" * 70_000 + f"{FEN},250.25\n"
    (path := tmp_path / "late.csv").write_text(text)

    done = endlab("label", "-" if is_piped else path, "--where", "eval > 200", input=text)

    assert [row["eval"] for row in csv_rows(done.stdout)] == ["250.25"]


def test_a_cell_that_is_no_number_is_null_as_one_and_still_text():
    text = "fen,Score\n" + "".join(f"{FEN},{cell}\n" for cell in ["#+2", "NA", "-310", "#-1", "20"])

    done = endlab("label", "-", "--where", "abs(score) > 200 OR score = '#-1'", input=text)

    assert [row["Score"] for row in csv_rows(done.stdout)] == ["-310", "#-1"]
    assert "row 1: `#+2`" in done.stderr


def test_a_difference_of_ratings_is_a_column():
    game = f'[WhiteElo "2100"]\n[BlackElo "2350"]\n[FEN "{FEN}"]\n\n1. Rh8# 1-0\n'
    features = ["--feature", "gap=white_elo - black_elo", "--feature", "size=abs(gap)"]

    rows = csv_rows(endlab("label", "-", *features, input=game).stdout)

    assert (rows[0]["gap"], rows[0]["size"]) == ("-250", "250")

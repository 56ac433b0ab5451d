"""What DuckDB would not run as it is written, stray characters, and what loading `endlab.sql` does."""

import contextlib
import json
import resource
from pathlib import Path

import duckdb
import pytest

from harness import as_json, database, endlab, matrix, refusal, write_pipeline


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rows")
    endlab("export", "KPvK", "--where", "wp = 20", "--columns", "dtm", "--output", folder)
    return folder


def score(*rule, **options):
    return as_json("score", "KPvK", "--where", "wp = 20", *rule, **options)


def in_duckdb(folder, rule):
    with database(folder) as connection:
        rows = connection.sql(f"SELECT ({rule}), outcome, count(*) FROM KPvK GROUP BY ALL").fetchall()
    return {(verdict, outcome): count for verdict, outcome, count in rows}


# Each with the advice that a flag gets, and a plain spelling.
MISREAD_BY_DUCKDB = [
    ("bk-9!=-2", "`!= -`", "bk <> 7"),
    ("bk%+4=3", "`% +`", "bk % 4 = 3"),
    ("abs(sign(bk-9)*-128)>0", "sign(…)::INT", "bk <> 9"),
    ("sign(bk-9)*-(100)*2>0", "sign(…)::INT", "bk < 9"),
    ("sign(bk-9)*coalesce(100)*2>0", "sign(…)::INT", "bk > 9"),
    ("-128 % sign(bk-9) = 0", "sign(…)::INT", "CASE WHEN bk <> 9 THEN true END"),
    ("bk*-2147483648<0", "::BIGINT", "bk > 0"),
    ("dtm IS NULL IN (white_to_move)", "brackets", "(dtm IS NULL) = white_to_move"),
    ("-CAST(bk AS INT)IN(-3,-4)::INT+1=2", "brackets", "bk IN (3, 4)"),
    ("bk /* a /* b */ > 9", "`/ *`", "bk > 9"),
    ("bk > 9 -- a\rAND false", "line feed", "bk > 9"),
    ("bk::/**/INT > 9", "add a space", "bk > 9"),
    ("bk\u2028> 9", "U+2028", "bk > 9"),
    ("/* Black's */ bk\u00a0> 9", "no-break space", "bk > 9"),
]


@pytest.mark.parametrize(("text", "advice", "plain"), MISREAD_BY_DUCKDB)
def test_a_flag_is_refused_and_a_pipeline_respelled(folder, tmp_path, text, advice, plain):
    assert advice in refusal("score", "KPvK", "--rule", text)

    pipeline = write_pipeline(tmp_path, f'[[rule]]\nname = "r"\nsql = {json.dumps(text)}\n')
    result = score("--file", pipeline)
    assert matrix(result) == in_duckdb(folder, result["sql"]) == in_duckdb(folder, plain)


@pytest.mark.parametrize(
    "text",
    [
        "bk-9<>-2",
        "bk//-2<-3",
        "bk=1or bk*-1=-2",
        "bk%/**/-3=1",
        "bk\u00a0>\u20099",
        "sign(bk-9)*-128::INT>0",
        "least(sign(bk-9),-128)<0",
        "bk+-2147483648<-2147483640",
        "dtm IS NULL::INT+1=2",
    ],
)
def test_odd_spellings_that_duckdb_reads_are_taken(folder, text):
    assert matrix(score("--rule", text)) == in_duckdb(folder, text)


def test_printed_sql_parts_a_division_from_a_sign():
    assert score("--rule", "1+bk//-2<0")["sql"] == "1+bk// -2<0"


def test_a_product_of_literals_does_not_wrap_round_to_one_of_them():
    # 5 * 2^62 is 2^64 + 2^62.
    assert "64 bits" in refusal("score", "KPvK", "--rule", f"{2**62} * 5 = {2**62}")


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("bk \u2212 1 > 0", "minus sign"),
        ("bk \u2013 1 > 0", "U+2013"),
        ("bk\u200b > 0", "zero-width space"),
        ("\ufeffbk > 0", "byte-order mark"),
        ("bk \u2264 9", "`<=`"),
        ("outcome = \u2018draw\u2019", "curly quote"),
        ("outcome = 'draw\u2019", "curly quote"),
        ("outcome = 'draw\u00a0'", "no-break space"),
        ("CASE WHEN true THEN 'draw\u200b' END", "zero-width space"),
        ("bk = sq('\u04301')", "U+0430"),
        ("b\u212a > 0", "U+212A"),
    ],
)
def test_a_look_alike_is_named(text, name):
    assert name in refusal("score", "KPvK", "--rule", text)


def test_loading_changes_no_function_or_type(folder):
    query = "SELECT hash(7) % 10, 7::TINYINT // 2, 7::UTINYINT % 2, 7.5 % 2, 7 / 2, 7::HUGEINT // 2"
    with duckdb.connect() as plain, database(folder) as loaded:
        assert loaded.sql(query).types == plain.sql(query).types
        assert loaded.sql(query).fetchall() == plain.sql(query).fetchall()

        names = "SELECT function_name FROM duckdb_functions()"
        built_in = {name for (name,) in plain.sql(names).fetchall()}
        added = {name for (name,) in loaded.sql(f"{names} WHERE NOT internal").fetchall()}
    assert "dist" in added
    assert not added & built_in


def test_loading_works_on_a_read_only_database(folder, tmp_path):
    path = tmp_path / "own.duckdb"
    duckdb.connect(path).close()

    with duckdb.connect(path, read_only=True) as connection:
        connection.execute(endlab("macros").stdout)
        assert connection.sql("SELECT dist(0, sq('c8')), 1 // 0, 1 % 0").fetchall() == [(7, None, None)]

    with contextlib.chdir(folder), duckdb.connect(path, read_only=True) as connection:
        connection.execute(Path("endlab.sql").read_text())
        assert connection.sql("SELECT DISTINCT rank_of(wp), wk // 0 FROM KPvK").fetchall() == [(3, None)]


def in_two_gigabytes():
    resource.setrlimit(resource.RLIMIT_AS, (2_000_000 * 1024,) * 2)


DEEPEST = {
    "sum": "bk" + "+0" * 49_990 + ">9",
    "tests": "bk>9" + " IS TRUE" * 49_990,
    "casts": "bk" + "::INT" * 49_990 + ">9",
    "calls": "abs(0+1*" * 199 + "bk" + ")" * 199 + ">9",
    "cases": "CASE WHEN false OR true AND " * 200 + "bk>9" + " THEN true ELSE false END" * 200,
    "lists": "true IN ((" * 50 + "(" * 100 + "bk>9" + ")" * 200,
}


@pytest.mark.parametrize("shape", DEEPEST)
def test_the_deepest_expressions_need_little_memory(tmp_path, shape):
    rule = tmp_path / "rule.sql"
    arguments = ["--threads", 2, "--rule", f"@{rule}"]

    rule.write_text(DEEPEST[shape])
    assert matrix(score(*arguments, preexec_fn=in_two_gigabytes)) == matrix(score("--rule", "bk > 9"))

    # A refusal walks the tree too, to find its place and to drop it.
    for slip in [" AND", " IN (1) IN (1)"]:
        rule.write_text(DEEPEST[shape] + slip)
        assert "rule.sql" in refusal("score", "KPvK", *arguments, preexec_fn=in_two_gigabytes)


def test_the_deepest_features_need_little_memory(tmp_path):
    lines = [f'features.f{level} = "{"abs(" * 9}f{level + 1}{")" * 9}"\n' for level in range(499)]
    pipeline = write_pipeline(tmp_path, "".join(lines) + 'features.f499 = "bk"\n')

    result = score("--threads", 2, "--file", pipeline, "--rule", "f0 > 9", preexec_fn=in_two_gigabytes)
    assert matrix(result) == matrix(score("--rule", "bk > 9"))

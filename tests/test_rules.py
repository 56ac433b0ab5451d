"""The rule language: its right answers, its refusals, and its agreement with DuckDB."""

import json
import random

import pytest

from harness import as_json, database, endlab, matrix, refusal, write_pipeline


@pytest.fixture(scope="module")
def kpk(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kpk")
    endlab("export", "KPvK", "--output", folder, "--columns", "dtm,dtz,outcome_after_pass,in_check,fen")
    return folder


def score(rule, *more):
    return matrix(as_json("score", "KPvK", "--rule", rule, *more))


def in_duckdb(folder, rule):
    with database(folder) as connection:
        rows = connection.sql(f"SELECT ({rule}), outcome, count(*) FROM KPvK GROUP BY ALL").fetchall()
    return {(verdict, outcome): count for verdict, outcome, count in rows}


@pytest.mark.parametrize(
    "rule",
    [
        "wk * 100 > 300",
        "wk::BIGINT * 1000000000 * 1000 > 30000000000000",
        "(wk - bk) % 3 = -1",
        "(wk - bk) // 2 = -1",
        "wk // 0 = 1",
        "wk % (bk % 2) = 0",
        "least(wk, NULL) > 30",
        "greatest(dtm, dtz, NULL) > 20",
        "wk IN (1, NULL)",
        "wk NOT BETWEEN dtm AND 40",
        "square(file_of(wk) + 1, rank_of(wk) - 1) IS NULL",
        "is_dark(wk) = (wp = sq('A2'))",
        "manhattan(wk, NULL) > 2",
        "NOT in_check IS TRUE OR dtm > 3 IS NOT FALSE",
        "fen = '4k3/8/8/8/8/8/4P3/4K3 w - -'",
        "CASE outcome_after_pass WHEN 'draw' THEN 'white_wins' WHEN 'white_wins' THEN outcome END",
    ],
)
def test_rules_mean_what_they_do_in_duckdb(kpk, rule):
    assert score(rule) == in_duckdb(kpk, rule)


def test_case_comments_and_a_semicolon_change_nothing():
    assert score("-- far away\r\nDIST(BK,\n  WP) /* two */ > 2 -- or more\n;") == score("dist(bk, wp) > 2")


def test_the_printed_sql_is_one_that_duckdb_reads(kpk):
    result = as_json("score", "KPvK", "--rule", "(wk-bk)%/**/-3<>-1 -- comment")
    assert matrix(result) == in_duckdb(kpk, result["sql"])


def test_long_rules_work():
    assert score(" OR ".join(f"wk * 64 + bk = {2 * n}" for n in range(2000))) == score("bk % 2 = 0 AND wk*64+bk < 4000")
    arms = " ".join(f"WHEN wk * 64 + bk = {n} THEN 'draw'" for n in range(1000))
    assert score(f"CASE {arms} END") == score("CASE WHEN wk * 64 + bk < 1000 THEN 'draw' END")


@pytest.mark.parametrize(
    ("rule", "column", "advice"),
    [
        ("dist(bk, wq) > 2", 10, "near names: wk, wp"),
        ("1 < wk < 30", 1, "BETWEEN"),
        ("wk > 1 t", 8, "remove it"),
        ("wk > max(bk)", 6, "greatest"),
        ("wk + 1", 1, "compare it"),
        ("wk / 8", 4, "//"),
        ("wp = 'a2'", 6, "sq('a2')"),
        ("wp = a2", 6, "sq('a2')"),
        ("outcome = 'win'", 11, "'white_wins'"),
        ("CASE WHEN wk > 1 THEN 'win' END", 23, "'white_wins'"),
        ("wk * 100000 * 100000 > 0", 1, "BIGINT"),
        ("sign(wk) * 100 + 100 > 0", 1, "::INT"),
        ("wk // 2.5 > 1", 7, "whole numbers"),
        ("wk + white_to_move > 2", 6, "::INT"),
        ("sq('i9') = wk", 4, "a1 to h8"),
        ("dist(wk) = 1", 1, "dist(a, b)"),
        ("(wk > 1", 1, "never closed"),
        ("wk > 1 AND", 8, "text ends"),
    ],
)
def test_refusals_point_at_the_place_and_say_what_to_write(rule, column, advice):
    message = refusal("score", "KPvK", "--rule", rule)
    assert f"--rule:1:{column}]" in message
    assert advice in message


@pytest.mark.parametrize(
    "rule",
    ["(" * 100_000 + "true" + ")" * 100_000, "NOT " * 100_000 + "true", "1+" * 400_000 + "1>0", " " * 100_000_000],
    ids=["brackets", "negations", "terms", "bytes"],
)
def test_limits_are_named(tmp_path, rule):
    (tmp_path / "rule.sql").write_text(rule)
    message = refusal("score", "KPvK", "--rule", f"@{tmp_path}/rule.sql")
    assert "limit" in message
    assert len(message) < 2000


@pytest.mark.parametrize("opening", ["NOT(", "CAST(", "abs(", "(CASE(", "(CASE WHEN NOT(", "(wk IN ("])
def test_a_deep_slip_does_not_make_the_parser_backtrack_for_ever(opening):
    closing = {"(CASE(": ") END)", "(CASE WHEN NOT(": ") END)", "(wk IN (": "))"}.get(opening, ")")
    assert "--rule" in refusal("score", "KPvK", "--rule", opening * 60 + "wk +" + closing * 60)


@pytest.mark.parametrize("command", [["solve"], ["score", "--rule", "true"], ["export", "--output", "out"]])
@pytest.mark.parametrize("nothing", ["wp = 0", "wk = bk"])
def test_a_filter_that_leaves_no_row_says_so(tmp_path, command, nothing):
    assert "no row" in refusal(command[0], "KPvK", *command[1:], "--where", nothing, cwd=tmp_path)


class Expressions:
    """Random expressions that cannot overflow."""

    def __init__(self, seed):
        self.random = random.Random(seed)

    def fill(self, shapes, depth):
        shape = self.random.choice(shapes)
        parts = {"N": self.number, "C": self.condition}
        return "".join(parts[part[0]](depth - 1) + part[1:] if n else part for n, part in enumerate(shape.split("$")))

    def number(self, depth):
        if depth <= 0:
            small = str(self.random.randint(-9, 9))
            return self.random.choice(["wk", "bk", "wp", "dtm", "dtz", "NULL::INT", small, small, "130", "40000"])
        arithmetic = ["($N + $N)", "($N - $N)", "$N % 1000 * ($N % 99)", "($N // $N)", "($N % $N)", "$N // 4", "(- $N)"]
        calls = ["abs($N)", "sign($N)::INT", "least($N, $N)", "greatest($N, $N, $N)", "coalesce($N, $N)", "($C)::INT"]
        chess = ["file_of($N)", "rank_of($N)", "square($N % 9, $N % 9)", "dist($N, $N)", "manhattan($N, $N)"]
        cases = ["CASE WHEN $C THEN $N END", "CASE $N WHEN $N THEN $N WHEN $N THEN $N ELSE $N END"]
        return self.fill(arithmetic + calls + chess + cases, depth - self.random.randint(0, 1))

    def condition(self, depth):
        if depth <= 0:
            return self.random.choice(["white_to_move", "in_check", "outcome_after_pass = 'draw'", "dtm > 20", "true"])
        comparisons = [f"$N {sign} $N" for sign in ["=", "<>", "<", "<=", ">", ">="]]
        tests = ["$N IN ($N, $N)", "$N NOT IN ($N, 3)", "$N BETWEEN $N AND $N", "$N IS NULL", "is_dark($N)"]
        return self.fill([*comparisons, *tests, "$C AND $C", "$C OR $C", "NOT $C", "($C) = ($C)", "($C)"], depth)


@pytest.mark.parametrize("seed", range(4))
def test_random_expressions_have_the_same_values_in_duckdb(tmp_path, seed):
    make = Expressions(seed)
    features = {f"f{n}": make.number(3) if n % 2 else make.condition(3) for n in range(150)}
    dataset = '[[dataset]]\nname = "rows"\ntable = "KPvK"\nwhere = "wp IN (9, 52)"\n[dataset.features]\n'
    lines = "".join(f"{name} = {json.dumps(sql)}\n" for name, sql in features.items())
    endlab("run", write_pipeline(tmp_path, dataset + lines), "--output", tmp_path / "out")
    with database(tmp_path / "out") as connection:
        differing = ", ".join(f"count(*) FILTER ({name} IS DISTINCT FROM ({sql}))" for name, sql in features.items())
        counts = connection.sql(f"SELECT {differing} FROM rows").fetchall()[0]
    assert [sql for sql, count in zip(features.values(), counts, strict=True) if count] == []


@pytest.mark.parametrize("seed", range(12))
def test_skipping_blocks_loses_no_row(kpk, seed):
    make = random.Random(seed)
    terms = ["wp > 30", "file_of(wp) = 2", "white_to_move", "wk < 20", "dtm > 9", "square(9 - wp % 9, 1) = 3"]
    a, b, c, d = (make.choice(["", "NOT "]) + term for term in make.sample(terms, 4))
    where = make.choice([f"({a} OR {b}) AND NOT ({c} AND {d})", f"{a} AND {b} OR NOT ({c} OR {d})"])
    with database(kpk) as connection:
        (rows,) = connection.sql(f"SELECT count(*) FROM KPvK WHERE {where}").fetchall()[0]
    assert as_json("solve", "KPvK", "--where", where)["rows"] == rows

"""A Python function is scored as the same rule in SQL is."""

import threading

import chess
import numpy
import polars
import pyarrow.compute
import pytest

import endlab
from harness import ROOT

FEATURES = {"gap": "dist(bk, wp)"}
ASKED = {"predicts": "white_wins", "features": FEATURES, "by": ["rank_of(wp)", "white_to_move"], "examples": 9}
FAR = {
    "pyarrow": lambda batch: pyarrow.compute.greater(batch["gap"], 3),
    "numpy": lambda batch: batch["gap"].to_numpy() > 3,
    "numbers": lambda batch: (batch["gap"].to_numpy() > 3).astype(numpy.int64),
    "polars": lambda batch: polars.DataFrame(batch)["gap"] > 3,
    "pandas": lambda batch: batch.to_pandas()["gap"] > 3,
    "list": lambda batch: [gap > 3 for gap in batch["gap"].to_pylist()],
}


def figures(score):
    [rule] = score.to_dict()["rules"]
    return {**rule, "sql": None}


@pytest.mark.parametrize("kind", FAR)
def test_any_kind_of_array_is_scored(kind):
    assert figures(endlab.score("KPvK", FAR[kind], **ASKED)) == figures(endlab.score("KPvK", "gap > 3", **ASKED))


@pytest.mark.parametrize("rows", [{"where": "wk < 20"}, {"canonical": True}], ids=str)
def test_any_rows_are_scored(rows):
    in_sql = endlab.score("KPvK", "gap > 3", **ASKED, **rows)
    assert figures(endlab.score("KPvK", FAR["numpy"], **ASKED, **rows)) == figures(in_sql)


def test_a_function_of_moves_is_judged_by_the_outcome_after_them():
    in_sql = endlab.score("KPvK", "gap > 3 AND move_outcome IS NOT NULL", moves=True, **ASKED)
    assert figures(endlab.score("KPvK", FAR["numpy"], moves=True, **ASKED)) == figures(in_sql)


def test_a_function_may_name_outcomes_or_abstain():
    def judge(batch):
        return [{1: "draw", 7: "white_wins"}.get(gap) for gap in batch["gap"].to_pylist()]

    sql = "CASE gap WHEN 1 THEN 'draw' WHEN 7 THEN 'white_wins' END"
    assert figures(endlab.score("KPvK", judge, features=FEATURES)) == figures(
        endlab.score("KPvK", sql, features=FEATURES)
    )


def test_a_function_is_weighted_by_games_and_mapped(tmp_path):
    games = tmp_path / "games.pgn"
    games.write_text('[FEN "7k/8/8/P7/8/8/8/7K w - - 0 1"]\n\n1. a6 Kg7 2. a7 Kf7 *\n')
    in_games = [figures(endlab.score("KPvK", rule, games=games, **ASKED)) for rule in [FAR["numpy"], "gap > 3"]]
    assert in_games[0] == in_games[1]

    asked = {"predicts": "white_wins", "features": FEATURES}
    maps = [endlab.map("7k/8/8/P7/8/8/8/7K w", "bk", rule=rule, **asked) for rule in [FAR["numpy"], "gap > 3"]]
    assert maps[0].squares == maps[1].squares


@pytest.mark.parametrize(
    ("table", "start", "moves", "turned"),
    [
        ("KPvK", "k7/8/8/6P1/8/8/8/5K2 w", "g6 Kb7 g7 Kc7", False),
        ("KPvK", "5k2/8/8/8/6p1/8/8/K7 b", "g3 Kb2 g2 Kc2", True),
        ("KRvK", "6R1/7K/8/8/2k5/8/8/8 w", "Rg5 Kd4 Kg6 Ke4", False),
    ],
)
def test_a_function_is_judged_on_the_positions_that_were_played(tmp_path, table, start, moves, turned):
    boards = [chess.Board(start)]
    for move in moves.split():
        boards.append(boards[-1].copy())
        boards[-1].push_san(move)
    played = pyarrow.array((board.mirror() if turned else board).epd() for board in boards)

    def was_played(batch):
        epds = pyarrow.compute.replace_substring_regex(batch["fen"], r" \d+ \d+$", "")
        return pyarrow.compute.is_in(epds, played)

    (tmp_path / "game.pgn").write_text(f'[FEN "{start} - - 0 1"]\n\n{moves} *\n')
    score = endlab.score(table, was_played, predicts="white_wins", columns="fen", games=tmp_path / "game.pgn")
    assert (score.fires, score.weighted.fires, score.weighted.occurrences) == (5, 5, 5)
    assert "mirror" not in repr(score)


def test_a_function_sees_every_row_on_the_callers_thread_and_may_ask_endlab():
    threads, batches = set(), []

    def cheat(batch):
        threads.add(threading.get_ident())
        batches.append(polars.DataFrame(batch))
        return endlab.label(batch["fen"]).to_arrow()["outcome"]

    asked = {"columns": "fen", "where": "wp = 12", "file": ROOT / "pipelines/kpk.toml"}
    assert endlab.score("KPvK", cheat, examples=0, **asked).accuracy == 100
    assert threads == {threading.get_ident()}
    assert polars.concat(batches).sort("fen").equals(endlab.table("KPvK", **asked).to_polars().sort("fen"))


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda batch: [True], "gave 1"),
        (lambda batch: True, "must give an array"),
        (lambda batch: numpy.zeros((batch.num_rows, 2)), "must give an array"),
        (lambda batch: numpy.full(batch.num_rows, 0.7), "0.7"),
        (lambda batch: ["won"] * batch.num_rows, "won"),
    ],
)
def test_what_is_no_verdict_is_refused(function, words):
    with pytest.raises(endlab.InputError, match=words):
        endlab.score("KPvK", function, predicts="white_wins")

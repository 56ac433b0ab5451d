"""What games count for, in scores and in datasets."""

import collections
import json

import chess

from harness import as_json, database, endlab, matrix, write_pipeline
from reports import report_of
from test_pgn import BOTH, GAME, START, read, totals


def test_a_repeated_game_counts_once(tmp_path):
    result = read(tmp_path, BOTH, GAME.replace("Club", "Again").replace("e3+", "e3 {check}"))
    assert (totals(result), result["reading"]["repeats"]) == ((3, 2, 8, []), 1)


def test_occurrences_go_to_canonical_rows_and_weigh_the_score(tmp_path):
    arguments = ["KPvK", "--rule", "white_to_move", "--predicts", "draw", "--where", "file_of(wp) <= 4"]
    score = as_json("score", *arguments, "--by", "rank_of(wp)", "--games", "-", input=BOTH)
    expected = collections.Counter()
    for moves in ["Kd2 Kd4 e3 Ke4", "Kf2 Kf4"]:
        board = chess.Board(START)
        for move in [None, *moves.split()]:
            if move:
                board.push_san(move)
            expected[board.turn, as_json("probe", board.fen())["outcome"]] += 1
    assert {cell: count for cell, count in matrix(score, "occurrences").items() if count} == expected
    weighted = score["weighted"]
    low, high = weighted["intervals"]["accuracy"]
    assert (weighted["games"], weighted["occurrences"], low <= weighted["accuracy"] <= high) == (2, 8, True)
    assert [sum(matrix(group, "occurrences").values()) for group in score["breakdowns"][0]["groups"]][:3] == [6, 2, 0]


def test_a_file_of_counts_gives_the_dataset_that_the_games_do(tmp_path):
    (tmp_path / "games.pgn").write_text(BOTH)
    (tmp_path / "counts.csv").write_text(endlab("games", "KPvK", tmp_path / "games.pgn").stdout)
    text = '[[rule]]\nname = "r"\nsql = "wk < 9"\npredicts = "draw"\n[[dataset]]\nname = "rows"\ntable = "KPvK"\n'
    endlab("run", write_pipeline(tmp_path, text), "-o", tmp_path / "a", "--games", tmp_path / "games.pgn")
    endlab("run", write_pipeline(tmp_path, text + 'occurrences = "counts.csv"\n'), "-o", tmp_path / "b")
    a, b = (json.loads((tmp_path / name / "manifest.json").read_text())["datasets"] for name in "ab")
    assert a == b
    with database(tmp_path / "a") as connection:
        assert connection.sql("SELECT sum(occurrences) FROM rows").fetchall() == [(8,)]
    assert "95% intervals" in report_of(tmp_path / "a")
    assert not as_json("run", write_pipeline(tmp_path, text), "-o", tmp_path / "a")["studies"][0]["was_current"]

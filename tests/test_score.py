"""`score` and `init` as users meet them, and the tutorial."""

import hashlib
import re

import chess
import duckdb
import pytest

from harness import ROOT, SQUARE, as_json, endlab, refusal

SCORE = ["score", "KPvK", "--rule", SQUARE, "--predicts", "white_wins", "--where", "file_of(wp) <= 4"]


def test_every_counterexample_can_be_saved(tmp_path):
    endlab(*SCORE, "--errors", tmp_path / "wrong.epd")
    endlab(*SCORE, "--errors", tmp_path / "wrong.parquet")
    from_epd = [chess.Board.from_epd(line)[0].epd() for line in (tmp_path / "wrong.epd").read_text().splitlines()]
    rows = duckdb.sql(f"SELECT fen FROM '{tmp_path}/wrong.parquet' WHERE outcome = 'draw'").fetchall()
    assert (len(set(from_epd)), from_epd) == (604, [fen for (fen,) in rows])
    assert "already exists" in refusal(*SCORE, "--errors", tmp_path / "wrong.epd")


def test_a_rules_own_filter_is_not_dropped_in_silence():
    done = endlab("score", "5x6", "--file", ROOT / "pipelines/king-race.toml", "--rule", "diagonal")
    assert "`diagonal`'s own: NOT passed" in done.stderr


@pytest.mark.parametrize("by", ["wp", "same", "square(file_of(wp), rank_of(wp))"])
def test_a_breakdown_names_squares(by):
    flags = ["--feature", "same=WP", "--by", by]
    groups = as_json(*SCORE, *flags)["breakdowns"][0]["groups"]
    assert [group["label"] for group in groups] == [chess.square_name(group["value"]) for group in groups]
    assert "\nd7 " in endlab(*SCORE, *flags).stdout


def test_commas_cross_breakdowns():
    by = "least(rank_of(wp), 4), white_to_move"
    crossed, by_turn = as_json(*SCORE, "--by", by, "--by", "white_to_move")["breakdowns"]
    assert [group["values"] for group in crossed["groups"]] == [[rank, turn] for rank in [2, 3, 4] for turn in [0, 1]]
    for turn, group in enumerate(by_turn["groups"]):
        assert sum(part["wrong"] for part in crossed["groups"][turn::2]) == group["wrong"]


def test_a_filter_that_drops_games_says_so(tmp_path):
    (tmp_path / "game.pgn").write_text('[FEN "4k3/8/8/8/8/8/6P1/4K3 w - - 0 1"]\n\n1. Kf2 *\n')
    score = ["score", "KPvK", "--rule", "true", "--predicts", "draw", "--games", tmp_path / "game.pgn"]
    assert "leaves out 1 of the 2 occurrences" in endlab(*score, "--where", "white_to_move").stderr
    assert "leaves out" not in endlab(*score, "--where", "file_of(wp) > 4").stderr
    assert "leaves out" not in endlab(*score, "--where", "file_of(wp) <= 4").stderr


def test_only_an_error_fails_a_build():
    assert "604" in endlab(*SCORE, "--fail-on-error", status=1).stderr
    endlab("score", "KPvK", "--rule", "dtm < 9", "--predicts", "white_wins", "--fail-on-error")


def test_the_rules_of_a_file_are_scored_side_by_side():
    result = as_json("score", "KPvK", "--file", ROOT / "pipelines/kpk.toml", "--where", "pawn_file <= 4")
    wrong = {rule["name"]: rule["wrong"] for rule in result["rules"]}
    assert (wrong["r1"], wrong["square_safe"]) == (14_143, 5)


@pytest.mark.parametrize("table", ["KRvKN", "king-race:5x6", "shared-king:files=3,gap=2,spare=1"])
def test_a_new_study_takes_one_file(tmp_path, table):
    endlab("init", table, "--output", tmp_path / "new.toml")
    endlab("run", "new.toml", cwd=tmp_path)
    assert "Verdict: **" in (tmp_path / "output/reports/new.md").read_text()


def test_the_tutorial_runs_and_prints_what_it_says(shell, tmp_path):
    tags = '[WhiteElo "2500"]\n[BlackElo "2100"]\n[FEN "3k4/8/3K4/3P4/8/8/8/8 w - - 0 50"]'
    (tmp_path / "games.pgn").write_text(f"{tags}\n\n50. Kc6 Kc8 51. Kc5 Kd7 *\n")
    blocks, printed = re.findall(r"```(sh|text)\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.S), ""
    assert len(blocks) > 6
    for language, block in blocks:
        if language == "sh":
            printed = shell(block)
        else:
            assert all(line.split() in map(str.split, printed.splitlines()) for line in block.splitlines()), printed

    report = (tmp_path / "output/reports/blunders.md").read_text()
    assert (
        "Tested on: the positions of `3-men`, `4-men` in `games.pgn`, with either colour, where `move` has a" in report
    )
    assert hashlib.sha256((tmp_path / "games.pgn").read_bytes()).hexdigest() in report

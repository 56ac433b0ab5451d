"""PGN as people really save it."""

import collections
import gzip
import json

import chess
import pyarrow
import pytest

from harness import as_json, database, endlab, matrix, refusal, write_pipeline

START = "8/8/8/4k3/8/8/4P3/4K3 w - - 0 1"
HEAD = f'[Event "Club"]\n[White "Réti"]\n[SetUp "1"]\n[FEN "{START}"]\n'
GAME = HEAD + "\n1. Kd2 Kd4 2. e3+ Ke4 1/2-1/2\n\n"
OTHER = HEAD + "\n1. Kf2 Kf4 *\n\n"
BOTH = GAME + OTHER


def read(tmp_path, *contents, table="KPvK"):
    paths = [tmp_path / f"{number}.pgn" for number in range(len(contents))]
    for path, content in zip(paths, contents, strict=True):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return as_json("games", table, *paths)


def totals(result):
    return result["reading"]["games"], result["games"], result["occurrences"], result["reading"]["skipped"]


def zstd(data):
    return pyarrow.compress(data, "zstd", asbytes=True)


SHAPES = {
    "clean": BOTH,
    "joined with marks": "\ufeff" + GAME.rstrip() + "\ufeff" + OTHER,
    "latin-1": BOTH.encode("latin-1"),
    "crlf": BOTH.replace("\n", "\r\n"),
    "cr": BOTH.replace("\n", "\r"),
    "utf-16": BOTH.encode("utf-16"),
    "gzip in two members": gzip.compress(GAME.encode()) + gzip.compress(OTHER.encode()),
    "zstd of utf-16": zstd(BOTH.encode("utf-16")),
    "no blank lines": BOTH.replace("\n\n", "\n"),
    "blank lines everywhere": BOTH.replace("\n", "\n\n\n").replace(" 2.", "\n\n2."),
    "no results": BOTH.replace("1/2-1/2", "").replace("*", ""),
    "tight numbers": BOTH.replace(". ", "."),
    "no SetUp": BOTH.replace('[SetUp "1"]\n', ""),
    "a title": "My games\n========\n\n" + BOTH,
    "variations": BOTH.replace("Kd4", "$1 (1. e4 Kxe4 (1... Kd4 {(} 2. e5) 1-0\n\n) 1... Kd4!? {[%clk 0:01:00]}"),
    "comments": BOTH.replace("Kd4", '{ 1-0\n\n[Event "x"]\n[Site "y"]\n\n1. e4 } Kd4 ; 0-1 { [a "b"]\n% e4\n'),
    "brackets in a tag": BOTH.replace("Club", 'a {b] \\"c\\" ; (d'),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_counts_of_the_clean_file(tmp_path, shape):
    result = read(tmp_path, SHAPES[shape])
    assert (totals(result), result["reading"]["from_fen"]) == ((2, 2, 8, []), 2)


@pytest.mark.parametrize(
    ("tags", "moves", "table", "occurrences"),
    [
        ('[FEN "4k3/8/8/8/8/8/8/4K2R w K - 0 1"]', "1.0-0 Kd7", "KRvK", 2),
        ('[FEN "r3k3/8/8/8/8/8/8/4K3 b q - 0 1"]', "1...0-0-0 2.Ke2", "KRvK", 2),
        ('[Variant "Chess960"]\n[FEN "4k3/8/8/8/8/8/8/1K4R1 w G - 0 1"]', "1. O-O Kd7", "KRvK", 2),
        ('[FEN "8/4P3/8/8/8/k7/8/K7 w - - 0 1"]', "1. e8Q Kb3", "KQvK", 2),
        ('[FEN "3r4/4P3/8/8/8/8/8/K2k4 w - - 0 1"]', "1. exd8Q+ Kc2", "KQvK", 2),
        ('[FEN "8/4P3/8/8/8/k7/8/K7 w - - 0 1"]', "1. e7-e8/r Kb3", "KRvK", 2),
        (f'[FEN "{START}"]', "1. Kd2 -- 2. Kd3 Kd5", "KPvK", 2),
        (f'[FEN "{START}"]', "1. Kd2 Kd4 2. Z0 Ke4", "KPvK", 3),
        (f'[FEN "{START}"]', "1. Kd2 Kd4 2. Ke1 Ke5", "KvKP", 5),
        ('[FEN "4k3/8/8/8/3p4/8/4P3/4K3 w - - 0 1"]', "1. e4 Kd7", "KPvKP", 2),
    ],
)
def test_unusual_moves_and_starts_are_played(tmp_path, tags, moves, table, occurrences):
    assert totals(read(tmp_path, f"{tags}\n\n{moves} *\n", table=table)) == (1, 1, occurrences, [])


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        ('[Variant "Atomic"]\n' + OTHER.replace('[Event "Club"]\n', ""), "variant"),
        ('[Event "x"]\n\n1. e4 e5 2. N@h5 *\n\n', "variant"),
        (OTHER.replace("Kf4", "Kf3"), "illegal"),
        (OTHER.replace("Kf4", "Kj9"), "unreadable"),
        (OTHER.replace("4k3", "9"), "FEN"),
        (OTHER.replace("Kf4", "{ lost Kf4"), "unclosed"),
        (OTHER.replace("Kf4", "( Kf4"), "unclosed"),
    ],
)
def test_a_bad_game_is_named_and_ends_nothing(tmp_path, bad, reason):
    *counts, (skipped,) = totals(read(tmp_path, GAME + bad + OTHER.replace("Kf4", "{fine} Kf4")))
    assert (counts, reason in skipped["reason"]) == ([3, 2, 8], True)
    assert skipped["first"] == [{"file": str(tmp_path / "0.pgn"), "game": 2}]


def test_games_with_no_tags_or_no_moves_are_one_each(tmp_path):
    text = '1. e4 e5 1-0 1. d4 *\n1. c4\n\n1. f4\n[Event "a"]\n[Event "b"]\n'
    assert totals(read(tmp_path, text)) == (6, 0, 0, [])


def test_a_repeated_game_counts_once(tmp_path):
    result = read(tmp_path, BOTH, GAME.replace("Club", "Again").replace("e3+", "e3 {check}"))
    assert (totals(result), result["reading"]["repeats"]) == ((3, 2, 8, []), 1)


def test_games_that_straddle_the_reading_buffer_are_whole(tmp_path):
    assert totals(read(tmp_path, BOTH.replace("Kd4", "{ [x] } Kd4") * 30_000)) == (60_000, 2, 8, [])


@pytest.mark.parametrize("compress", [gzip.compress, zstd])
def test_a_cut_archive_is_an_error_that_names_it(tmp_path, compress):
    (tmp_path / "cut.pgn").write_bytes(compress(BOTH.encode())[:-9])
    assert "cut.pgn" in refusal("score", "KPvK", "--rule", "true", "--games", tmp_path / "cut.pgn")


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
    assert "95% intervals" in (tmp_path / "a/reports/study.md").read_text()
    assert not as_json("run", write_pipeline(tmp_path, text), "-o", tmp_path / "a")["studies"][0]["was_current"]

"""`find` and `map`, and the how-tos that use them."""

import collections
import re

import chess
import chess.pgn
import duckdb
import polars
import pytest

from harness import ROOT, as_json, csv_rows, endlab, found, refusal

ZUGZWANG = "white_to_move AND outcome = 'draw' AND outcome_after_pass = 'white_wins'"
PAWN_RACE = "7k/8/8/P7/8/8/8/7K w"


def test_a_list_counts_all_that_match_and_shows_twenty():
    answer = as_json("find", "KPvK", "--canonical", "--where", ZUGZWANG)

    assert (answer["rows"], len(answer["positions"])) == (80, 20)
    assert "20 of 80 rows" in endlab("find", "KPvK", "--canonical", "--where", ZUGZWANG).stdout


@pytest.mark.parametrize("amount", ["--limit", "--sample"])
def test_the_moves_of_a_large_table_are_counted_only_on_request(amount):
    question = ["KRvKB", "--moves", "--where", "wk < 16"]

    assert as_json("find", *question, amount, 2)["rows"] is None
    assert (
        as_json("find", *question, amount, 2, "--count")["rows"]
        == as_json("score", *question, "--rule", "true")["rows"]
    )


def test_an_order_runs_across_tables():
    longest = as_json("find", "KQvK", "KRvK", "--order-by", "dtm", "--descending", "--columns", "dtm", "--limit", 1)

    assert [(row["table"], row["dtm"]) for row in longest["positions"]] == [("KRvK", 32)]


def test_a_sample_follows_its_seed_alone(tmp_path):
    def sample(*flags):
        return [row["fen"] for row in found(tmp_path, "KRvKP", "--sample", 500, *flags)]

    fens = sample("--seed", 1)

    assert len(set(fens)) == 500
    assert fens == sample("--seed", 1, "--threads", 1)
    assert fens != sample("--seed", 2)


@pytest.mark.parametrize("table", ["KPvK", "KPPvK"], ids=["scanned", "drawn"])
def test_a_sample_has_the_shares_of_its_table(tmp_path, table):
    size = 20_000
    solved = as_json("solve", table)

    sample = collections.Counter(
        (it["white_to_move"], it["outcome"]) for it in found(tmp_path, table, "--sample", size)
    )

    for count in solved["counts"]:
        expected = size * count["rows"] / solved["rows"]
        assert abs(sample[count["white_to_move"], count["outcome"]] - expected) <= 4 * expected**0.5


def test_a_table_has_the_same_rows_alone_and_among_others(tmp_path):
    together = found(tmp_path, "KRvK", "KQRvK", "KvKP", "--sample", 50)

    assert together == [row for table in ["KRvK", "KQRvK", "KvKP"] for row in found(tmp_path, table, "--sample", 50)]


def test_a_million_rows_of_all_four_men_are_one_frame(tmp_path):
    endlab("find", "4-men", "--sample", 33_334, "--output", tmp_path / "sample.parquet")

    frame = polars.read_parquet(tmp_path / "sample.parquet")

    assert frame.columns == ["table", "fen", "white_to_move", "outcome"]
    assert (frame["table"].n_unique(), frame["fen"].n_unique()) == (30, 1_000_020)


def test_every_format_has_the_same_positions(tmp_path):
    flags = ["KPvK", "--where", "good_moves = 1", "--sample", 5]
    fens = [row["fen"] for row in found(tmp_path, *flags)]
    for ending in ["epd", "pgn", "csv"]:
        endlab("find", *flags, "--output", tmp_path / f"a.{ending}")

    assert [row["fen"] for row in csv_rows((tmp_path / "a.csv").read_text())] == fens
    assert [chess.Board.from_epd(line)[0].epd() for line in (tmp_path / "a.epd").read_text().splitlines()] == fens
    with (tmp_path / "a.pgn").open() as games:
        assert [chess.pgn.read_game(games).board().epd() for _ in fens] == fens


def test_a_map_has_the_outcome_of_each_square():
    squares = as_json("map", PAWN_RACE, "--man", "bk")["squares"]

    boards = {name: chess.Board(PAWN_RACE) for name in chess.SQUARE_NAMES if name not in ("a5", "h1")}
    for name, board in boards.items():
        board.remove_piece_at(chess.H8)
        board.set_piece_at(chess.parse_square(name), chess.Piece.from_symbol("k"))
    legal = {name: board.fen() for name, board in boards.items() if board.is_valid()}
    outcomes = [row["outcome"] for row in as_json("label", "-", input="\n".join(legal.values()))]

    assert squares == dict.fromkeys(chess.SQUARE_NAMES) | dict(zip(legal, outcomes, strict=True))


def test_a_map_follows_a_twin_past_the_other():
    squares = as_json("map", "7k/8/8/8/8/3P4/P7/K7 w", "--man", "a2", "--value", "wp1 + wp2")["squares"]

    assert [squares[name] for name in ["a2", "b6", "d3", "b8"]] == [
        chess.A2 + chess.D3,
        chess.B6 + chess.D3,
        None,
        None,
    ]


def test_a_map_judges_a_rule():
    rule = ["--rule", "file_of(bk) > 5", "--predicts", "white_wins"]

    squares = as_json("map", PAWN_RACE, "--man", "bk", *rule)["squares"]

    assert [squares[name] for name in ["h8", "e8", "b8"]] == ["found", "missed", "rejected"]


def test_a_map_is_drawn_in_a_new_file(tmp_path):
    for name in ["map.svg", "map.png"]:
        endlab("map", PAWN_RACE, "--man", "wp", "--output", tmp_path / name)

    assert (tmp_path / "map.svg").read_text().startswith("<svg")
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")
    assert "exists" in refusal("map", PAWN_RACE, "--man", "wp", "--output", tmp_path / "map.svg")
    assert "wp" in refusal("map", PAWN_RACE, "--man", "wq")


def test_the_how_tos_run(tmp_path, shell):
    drawn = "k7/8/8/8/8/8/P7/K7 w - - 0 1"
    (tmp_path / "engine.csv").write_text(f"fen,eval\n{drawn},310\n{drawn},15\n")
    (tmp_path / "evals.csv").write_text("fen,eval\n8/8/8/8/8/2k5/p7/2K4R w - - 0 1,310\n")
    (tmp_path / "puzzles.csv").write_text(f"PuzzleId,FEN,Moves\n00a,{drawn},a2a4 a8a7\n")
    (tmp_path / "club.pgn").write_text('[FEN "k7/8/1K6/8/8/8/8/7R w - - 0 1"]\n\n1. Rh7 Kb8 2. Rb7+ Kc8 3. Rd7 *\n')
    (tmp_path / "games.pgn").write_text((tmp_path / "club.pgn").read_text())

    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/positions.md").read_text(), re.S)
    _, engine, lesson, _ = map(shell, blocks[:4])

    assert (tmp_path / "suite.epd").read_text().count(" sm ") == 100
    assert [line.split(",")[1] for line in engine.splitlines() if drawn in line] == ["310"]
    assert "KRvK,6,1" in lesson
    assert all("Rd7 $4" in (tmp_path / name).read_text() for name in ["blunders.pgn", "marked.pgn"])
    assert "The game went Rd7" in (tmp_path / "blunders.html").read_text()
    assert (tmp_path / "zugzwangs.pgn").read_text().count("[FEN") == 80
    both = duckdb.read_parquet([str(tmp_path / "train.parquet"), str(tmp_path / "test.parquet")], union_by_name=True)
    assert both.aggregate("count(good_moves), count(after_good_moves)").fetchall() == [(35_000, 1)]

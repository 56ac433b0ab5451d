"""`probe` under the half-move clock, replayed in python-chess."""

import io
import json
import random

import chess
import chess.pgn
import pytest

from harness import as_json, endlab

RESULTS = {"white_wins": "1-0", "black_wins": "0-1", "draw": "1/2-1/2"}


def probe_all(fens):
    return json.loads(endlab("probe", "--file", "-", "--json", input="\n".join(fens)).stdout)


def random_position(generator, men):
    while True:
        board = chess.Board(None)
        for letter, square in zip(men, generator.sample(chess.SQUARES, len(men)), strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(letter))
        board.turn = generator.choice(chess.COLORS)
        if board.is_valid():
            return board


def worth(outcome, mover):
    return 0 if outcome == "draw" else 1 if (outcome == "white_wins") == mover else -1


def check_moves(probe):
    board = chess.Board(probe["position"])
    worths = [(worth(move["outcome50"], board.turn), worth(move["outcome"], board.turn)) for move in probe["moves"]]
    assert worths == sorted(worths, reverse=True)

    if worths and board.halfmove_clock < 100:
        assert probe["moves"][0]["outcome50"] == probe["outcome50"]


def check_game(probe):
    """Replays the PGN, and gives the positions on the way."""
    game = chess.pgn.read_game(io.StringIO(probe["pgn"]))
    assert game.errors == []
    assert game.headers["Result"] == RESULTS[probe["outcome50"]]
    assert [node.san() for node in game.mainline()] == probe["line"]

    boards = [game.board(), *(node.board() for node in game.mainline())]
    assert all(board.halfmove_clock < 100 and not board.is_repetition(3) for board in boards[:-1])

    end = boards[-1]
    if probe["outcome50"] != "draw":
        assert end.is_checkmate()
        assert end.result() == game.headers["Result"]
    elif probe["outcome"] != "draw":
        assert end.is_fifty_moves()
        assert "fifty-move rule" in " ".join(probe["pgn"].split())
    return [board.fen() for board in boards]


@pytest.mark.parametrize("men", ["KQk", "Kkr", "KPk", "Kkp", "KRkn", "KBNk", "KPkp"])
def test_best_play_holds_at_the_edge_of_the_clock(men):
    generator = random.Random(men)
    fresh = probe_all(random_position(generator, men).fen() for _ in range(25))

    fens = []
    for probe in fresh:
        edge = 100 - (probe["dtz"] or 0)
        for clock in [edge - 2, edge, edge + 1, 100, generator.randrange(100)]:
            fens.append(f"{chess.Board(probe['position']).epd()} {clock} 70")

    probes = probe_all(fens)
    assert {probe["outcome50"] == probe["outcome"] for probe in probes} == {True, False}
    for probe in probes:
        check_moves(probe)
        check_game(probe)

    # No move of a line gives anything away, so each position on it has the result of the first.
    for probe in generator.sample(probes, 6):
        assert {later["outcome50"] for later in probe_all(check_game(probe))} == {probe["outcome50"]}


def test_a_pawn_move_comes_before_a_faster_mate_that_is_too_late():
    epd = "8/1p6/8/2k5/4K3/8/8/8 b - -"
    assert as_json("probe", f"{epd} 0 1")["moves"][0]["san"] == "Kc4"

    late = as_json("probe", f"{epd} 98 60")
    assert late["moves"][0]["san"] == late["line"][0]
    assert late["line"][0] in ["b6", "b5"]
    assert f"best is {late['line'][0]}" in endlab("probe", "--file", "-", input=f"{epd} 98 60").stdout


@pytest.mark.parametrize(("clock", "outcome50"), [(99, "white_wins"), (100, "draw"), (2**32 - 1, "draw")])
def test_mate_may_come_on_the_hundredth_ply(clock, outcome50):
    probe = as_json("probe", f"6k1/8/6K1/8/8/8/8/R7 w - - {clock} {2**32 - 1}")
    assert (probe["outcome50"], probe["moves"][0]["san"]) == (outcome50, "Ra8#")
    check_game(probe)


def test_a_win_that_is_cursed_from_a_fresh_clock_is_played_to_a_draw():
    probe = as_json("probe", "8/8/8/8/8/8/8/3knKBB b - - 0 1")
    assert (probe["outcome"], probe["outcome50"], probe["dtz"]) == ("white_wins", "draw", None)
    check_moves(probe)
    check_game(probe)

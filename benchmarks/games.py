"""Reading PGN, against python-chess. GAMES names the files; without it, games are made by seeded random play."""

import glob
import io
import os
import random
import time
from pathlib import Path

import chess
import chess.pgn
import pyarrow

from benchmarks.measure import REPEATS, endlab, print_head, print_row


def given_files() -> list[Path]:
    return [Path(name) for pattern in os.environ.get("GAMES", "").split() for name in sorted(glob.glob(pattern))]


def random_games(path: Path, count: int) -> Path:
    choose = random.Random(1).choice
    with path.open("w") as file:
        for _ in range(count):
            board = chess.Board()
            while board.ply() < 120 and (moves := list(board.legal_moves)):
                board.push(choose(moves))
            print(chess.pgn.Game.from_board(board), end="\n\n", file=file)
    return path


class FewMen(chess.pgn.BaseVisitor[int]):
    """python-chess at its quickest: it plays the main line, and builds no tree."""

    def __init__(self) -> None:
        self.positions = 0

    def begin_variation(self) -> chess.pgn.SkipType:
        return chess.pgn.SKIP

    def visit_board(self, board: chess.Board) -> None:
        self.positions += board.occupied.bit_count() == 3

    def handle_error(self, error: Exception) -> None:
        pass

    def result(self) -> int:
        return self.positions


def against_python_chess(scratch: Path) -> None:
    files = given_files() or [random_games(scratch / "random.pgn", 3000)]
    start = time.perf_counter()
    for path in files:
        text = io.StringIO(pyarrow.input_stream(path).read().decode("latin-1"))
        while chess.pgn.read_game(text, Visitor=FewMen) is not None:
            pass
    theirs = time.perf_counter() - start
    print_head("Reading", "Games", "endlab, s", "python-chess, s", "Ratio", "Peak MB")
    for label, copies, threads in [("One thread", 1, 1), ("Two threads", 1, 2), ("Ten times the input", 10, 2)]:
        runs = [endlab("games", "KPvK", *files * copies, "--threads", threads) for _ in range(REPEATS)]
        ours = min(runs, key=lambda run: run.seconds)
        peer = (theirs, theirs / ours.seconds) if copies == 1 else ("", "")
        print_row(label, ours.json()["reading"]["games"], ours.seconds, *peer, ours.peak_megabytes)

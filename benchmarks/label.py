"""Labelling FENs from a full cache, against two readers of the Syzygy files in ORACLES."""

import io
import os
import random
import time
from pathlib import Path

import chess
import chess.syzygy
import polars

from benchmarks.measure import BINARY, REPEATS, Run, endlab, print_head, print_row, run

ROWS = 1_000_000
# The endings of three and four men.
TABLES = 35
# python-chess would take minutes over all the rows, so its time is scaled up from these.
PYTHON_ROWS = 50_000


def with_colours_swapped(fen: str) -> str:
    board, side, *rest = fen.split()
    ranks = reversed(board.swapcase().split("/"))
    return " ".join(["/".join(ranks), "b" if side == "w" else "w", *rest])


def mixed_fens(scratch: Path) -> list[str]:
    """Seeded positions of every ending of three and four men, in both colours and in no order."""
    sample = scratch / "sample.parquet"
    endlab("find", "3-men", "4-men", "--sample", ROWS // TABLES + 1, "--output", sample)

    chance = random.Random(1)
    fens = [chance.choice([fen, with_colours_swapped(fen)]) for fen in polars.read_parquet(sample)["fen"]]
    chance.shuffle(fens)
    return fens[:ROWS]


def quickest(*command: object) -> Run:
    return min((run(*command) for _ in range(REPEATS)), key=lambda done: done.cpu_seconds)


def outcomes(done: Run) -> polars.Series:
    return polars.read_csv(io.StringIO(done.output))["outcome"]


def python_chess_seconds(folder: Path, fens: list[str]) -> float:
    with chess.syzygy.open_tablebase(str(folder)) as syzygy:
        start = time.process_time()
        for fen in fens[:PYTHON_ROWS]:
            syzygy.probe_wdl(chess.Board(fen))
        return (time.process_time() - start) * len(fens) / PYTHON_ROWS


def against_syzygy_readers(scratch: Path) -> None:
    fens = mixed_fens(scratch)
    text = "\n".join(fens) + "\n"
    path = scratch / "fens.txt"
    path.write_text(text)

    compare_with_peers(path, fens)
    print()

    print_head("Million rows, to Parquet", "Seconds", "Peak MB")
    for copies in (1, 10):
        path.write_text(text * copies)
        done = endlab("label", path, "--output", scratch / f"{copies}.parquet")
        print_row(copies, done.seconds, done.peak_megabytes)


def compare_with_peers(path: Path, fens: list[str]) -> None:
    ours = quickest(BINARY, "label", path, "--quiet", "--threads", 1)
    print_head("A million FENs, one thread", "CPU seconds", "Ratio")
    print_row("endlab", ours.cpu_seconds, "")

    folder = Path(os.environ.get("ORACLES", ""), "syzygy")
    if not folder.is_dir():
        print_row("The peers", "set ORACLES", "")
        return

    shakmaty = quickest(os.environ["READ_SYZYGY"], folder, path)
    if not outcomes(shakmaty).equals(outcomes(ours)):
        raise SystemExit("endlab and shakmaty-syzygy give different outcomes")

    peers = {"shakmaty-syzygy": shakmaty.cpu_seconds, "python-chess": python_chess_seconds(folder, fens)}
    for name, seconds in peers.items():
        print_row(name, seconds, seconds / ours.cpu_seconds)

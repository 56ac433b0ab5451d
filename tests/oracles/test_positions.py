"""`label`, `find` and the counts of moves, against python-chess reading Syzygy."""

import csv
import os
import random
from pathlib import Path

import chess
import chess.syzygy
import pytest

from chess_reference import holding_moves, men_of, plain_columns, syzygy_outcome
from harness import IS_SAMPLE, as_json, database, endlab, found

ORACLES = Path(os.environ["ORACLES"]).resolve()
TABLES = sorted(path.stem for path in ORACLES.glob("syzygy/*.rtbw"))
with (ORACLES / "mutual-zugzwangs.csv").open() as file:
    ZUGZWANGS = {row["table"]: row for row in csv.DictReader(file) if row["table"] in TABLES}


def test_label_agrees_on_mixed_endings_in_both_colours(tmp_path, syzygy):
    chance = random.Random(1)
    sample = found(tmp_path, *TABLES, "--sample", 600 if IS_SAMPLE else 28_572)
    fens = [chess.Board(row["fen"]).mirror().epd() if chance.random() < 0.5 else row["fen"] for row in sample]
    chance.shuffle(fens)

    rows = as_json("label", "-", input="\n".join(fens))

    assert [row["fen"] for row in rows] == fens
    assert [row["outcome"] for row in rows] == [syzygy_outcome(syzygy, chess.Board(fen)) for fen in fens]


@pytest.mark.parametrize("table", TABLES)
def test_counts_of_moves_and_attacks_agree(tmp_path, syzygy, table):
    names = [column["name"] for column in as_json("columns", table)["columns"]]
    men = [name for name in names if name[0] in "wb" and len(name) <= 3]
    scatter = " + ".join(f"{man} * {weight}" for man, weight in zip(men, [7919, 3571, 1013, 389], strict=False))
    wanted = [*plain_columns(chess.Board(), dict.fromkeys(men)), "good_moves"]
    where = f"({scatter}) % {61 if len(men) == 3 else 2003} = 17"
    endlab("export", table, "--columns", ",".join(["fen", *wanted]), "--where", where, "--output", tmp_path)

    with database(tmp_path) as connection:
        sample = f"USING SAMPLE reservoir({60 if IS_SAMPLE else 1000}) REPEATABLE (1)"
        rows = connection.sql(f"SELECT fen, {', '.join(wanted)} FROM {table} {sample}").fetchall()

    assert len(rows) >= 60
    for fen, *values in rows:
        board = chess.Board(fen)
        expected = plain_columns(board, men_of(board)) | {"good_moves": len(holding_moves(syzygy, board))}
        assert dict(zip(wanted, values, strict=True)) == expected, fen


@pytest.mark.parametrize("table", ZUGZWANGS)
def test_the_mutual_zugzwangs_are_as_many_as_published(table):
    def count(with_white_to_move, with_black_to_move):
        where = f"white_to_move AND outcome = '{with_white_to_move}' AND outcome_after_pass = '{with_black_to_move}'"
        return as_json("find", table, "--canonical", "--where", where)["rows"]

    ours = [count("draw", "white_wins"), count("black_wins", "draw"), count("black_wins", "white_wins")]
    # Where whoever moves loses, a position is published together with its colour-swapped twin.
    ours[-1] /= 2

    assert ours == [int(number) for number in list(ZUGZWANGS[table].values())[2:]]


def test_the_only_moves_of_king_and_pawn(tmp_path, syzygy):
    one_square = "wp = sq('b4')" if IS_SAMPLE else "true"

    ours = {row["fen"] for row in found(tmp_path, "KPvK", "--where", f"good_moves = 1 AND {one_square}")}

    every = [row["fen"] for row in found(tmp_path, "KPvK", "--where", one_square)]
    assert ours == {fen for fen in every if len(holding_moves(syzygy, chess.Board(fen))) == 1}
    assert ours

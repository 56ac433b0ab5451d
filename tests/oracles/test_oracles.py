"""Every table of three and four men against other people's. ORACLES names their folder."""

import csv
import os
import shutil
from pathlib import Path

import chess
import chess.gaviota
import pytest

from harness import as_json, database, endlab

ORACLES = Path(os.environ["ORACLES"]).resolve()
TABLES = sorted(path.stem for path in ORACLES.glob("syzygy/*.rtbw"))


def test_every_position_agrees_with_syzygy():
    tables = as_json("verify", "--syzygy", ORACLES / "syzygy")["tables"]
    assert [(table["dtz"], table["differing"], table["positions"] > 0) for table in tables] == [(True, 0, True)] * 35


def test_a_wrong_syzygy_file_is_noticed(tmp_path):
    shutil.copy(ORACLES / "syzygy/KRvK.rtbw", tmp_path)
    shutil.copy(ORACLES / "syzygy/KRvK.rtbz", tmp_path)
    data = bytearray((tmp_path / "KRvK.rtbz").read_bytes())
    data[len(data) // 2] ^= 0x55
    (tmp_path / "KRvK.rtbz").unlink()
    (tmp_path / "KRvK.rtbz").write_bytes(data)
    assert "Syzygy" in endlab("verify", "--syzygy", tmp_path, status=1).stderr


@pytest.mark.parametrize("table", TABLES)
def test_depths_to_mate_agree_with_gaviota(tmp_path, table):
    men = [column["name"] for column in as_json("columns", table)["columns"] if "square" in column["meaning"]]
    scatter = " + ".join(f"{man} * {weight}" for man, weight in zip(men, [7919, 3571, 1013, 389], strict=False))
    where = f"({scatter} + white_to_move::INT) % {61 if len(men) == 3 else 2003} = 17"
    endlab("export", table, "--columns", "fen,dtm", "--where", where, "--output", tmp_path)
    with database(tmp_path) as connection:
        # Gaviota is quick on neighbouring positions, so the seeded sample is read in order.
        sample = f"FROM {table} USING SAMPLE reservoir(2500) REPEATABLE (1)"
        rows = connection.sql(f"SELECT fen, outcome, dtm FROM ({sample}) ORDER BY white_to_move, wk, bk").fetchall()
    assert len(rows) >= 2000
    with chess.gaviota.PythonTablebase() as gaviota:
        gaviota.add_directory(str(ORACLES / "gaviota"))
        for fen, outcome, dtm in rows:
            board = chess.Board(fen)
            sign = 1 if (outcome == "white_wins") == board.turn else -1
            assert (gaviota.probe_dtm(board), dtm == 0) == (sign * (dtm or 0), board.is_checkmate()), fen


def test_canonical_rook_endings_are_the_uci_set(tmp_path):
    endlab("export", "KRvK", "--canonical", "--where", "NOT white_to_move", "--columns", "dtm", "--output", tmp_path)
    with database(tmp_path) as connection:
        ours = connection.sql("SELECT wk, wr, bk, dtm // 2 FROM KRvK").fetchall()
    words = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
    moves = {word: number for number, word in enumerate(words.split())} | {"draw": None}
    with (ORACLES / "uci/krkopt.data").open() as file:
        theirs = [
            (*(chess.parse_square(r[n] + r[n + 1]) for n in (0, 2, 4)), moves[r[6]]) for r in csv.reader(file) if r
        ]
    assert (len(ours), set(ours)) == (28_056, set(theirs))

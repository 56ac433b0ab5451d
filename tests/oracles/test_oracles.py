"""Every table of three and four men against other people's. ORACLES names their folder."""

import csv
import os
import shutil
from pathlib import Path
from typing import NamedTuple

import chess
import chess.gaviota
import chess.syzygy
import pytest

from harness import IS_SAMPLE, as_json, database, endlab

ORACLES = Path(os.environ["ORACLES"]).resolve()
TABLES = sorted(path.stem for path in ORACLES.glob("syzygy/*.rtbw"))
# The endings of three men, and two of four whose files are quick to read: one with twins, and one with a man a side.
QUICK_TABLES = ["KBvK", "KNvK", "KPvK", "KQvK", "KRvK", "KNNvK", "KBvKN"]
POSITIONS_OF_EACH = 150 if IS_SAMPLE else 2500


class Position(NamedTuple):
    board: chess.Board
    outcome: str
    dtm: int | None
    dtz: int | None

    @property
    def sign(self):
        """1 if the side to move wins, -1 if it loses, and 0 for a draw."""
        if self.outcome == "draw":
            return 0
        return 1 if (self.outcome == "white_wins") == self.board.turn else -1


def test_every_position_agrees_with_syzygy():
    flags = ["--table", ",".join(QUICK_TABLES)] if IS_SAMPLE else []
    count = len(QUICK_TABLES) if IS_SAMPLE else 35
    tables = as_json("verify", "--syzygy", ORACLES / "syzygy", *flags)["tables"]
    assert [(table["dtz"], table["differing"], table["positions"] > 0) for table in tables] == [(True, 0, True)] * count
    assert len(TABLES) == 35


def test_a_wrong_syzygy_file_is_noticed(tmp_path):
    shutil.copy(ORACLES / "syzygy/KRvK.rtbw", tmp_path)
    shutil.copy(ORACLES / "syzygy/KRvK.rtbz", tmp_path)
    data = bytearray((tmp_path / "KRvK.rtbz").read_bytes())
    data[len(data) // 2] ^= 0x55
    (tmp_path / "KRvK.rtbz").unlink()
    (tmp_path / "KRvK.rtbz").write_bytes(data)
    assert "Syzygy" in endlab("verify", "--syzygy", tmp_path, status=1).stderr


@pytest.fixture(scope="module", params=TABLES)
def positions(request, tmp_path_factory):
    """A seeded sample of one table."""
    table = request.param
    folder = tmp_path_factory.mktemp(table)
    men = [
        column["name"] for column in as_json("columns", table)["columns"] if column["meaning"].startswith("The square")
    ]
    scatter = " + ".join(f"{man} * {weight}" for man, weight in zip(men, [7919, 3571, 1013, 389], strict=False))
    where = f"({scatter} + white_to_move::INT) % {61 if len(men) == 3 else 2003} = 17"
    endlab("export", table, "--columns", "fen,dtm,dtz", "--where", where, "--output", folder)

    with database(folder) as connection:
        # Gaviota is quick on neighbouring positions, so the seeded sample is read in order.
        sample = f"FROM {table} USING SAMPLE reservoir({POSITIONS_OF_EACH}) REPEATABLE (1)"
        query = f"SELECT fen, outcome, dtm, dtz FROM ({sample}) ORDER BY white_to_move, wk, bk"
        rows = connection.sql(query).fetchall()
    assert len(rows) >= 0.8 * POSITIONS_OF_EACH
    return [Position(chess.Board(fen), outcome, dtm, dtz) for fen, outcome, dtm, dtz in rows]


def test_depths_to_mate_agree_with_gaviota(positions):
    with chess.gaviota.PythonTablebase() as gaviota:
        gaviota.add_directory(str(ORACLES / "gaviota"))
        for position in positions:
            assert gaviota.probe_dtm(position.board) == position.sign * (position.dtm or 0), position
            assert (position.dtm == 0) == position.board.is_checkmate(), position


@pytest.mark.skipif(not IS_SAMPLE, reason="every position is compared")
def test_a_sample_of_each_table_agrees_with_syzygy(positions):
    with chess.syzygy.open_tablebase(str(ORACLES / "syzygy")) as syzygy:
        for position in positions:
            # With four men, the fifty-move rule takes no win away.
            assert syzygy.probe_wdl(position.board) == 2 * position.sign, position
            if position.dtz:
                # A file that stores moves may read one ply too low.
                assert position.dtz - abs(syzygy.probe_dtz(position.board)) in (0, 1), position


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

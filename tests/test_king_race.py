"""The king race, against Fairy-Stockfish and against its own symmetries."""

import collections
import itertools
import random

import pyffish
import pytest

from harness import IS_SAMPLE, ROOT, as_json, database, endlab, refusal, write_pipeline

VARIANT = """
[kingrace:chess]
flyingGeneral = true
stalemateValue = loss
flagPiece = k
flagRegionWhite = *8
flagRegionBlack = *1
castling = false
"""


def fen(wk_file, wk_rank, bk_file, bk_rank, white_to_move):
    def rank(number):
        kings = {(wk_file, wk_rank): "K", (bk_file, bk_rank): "k"}
        file, letter = next(((file, letter) for (file, at), letter in kings.items() if at == number), (0, ""))
        return f"{file - 1 or ''}{letter}{8 - file or ''}" if letter else "8"

    return "/".join(map(rank, range(8, 0, -1))) + f" {'w' if white_to_move else 'b'} - - 0 1"


def test_moves_agree_with_fairy_stockfish_on_every_position(tmp_path):
    dataset = '[[dataset]]\nname = "{}"\ntable = "king-race:8x8"\nmoves = {}\n'
    text = dataset.format("positions", "false") + dataset.format("moves", "true")
    endlab("run", write_pipeline(tmp_path, text), "--output", tmp_path / "out")
    key = "wk_file, wk_rank, bk_file, bk_rank, white_to_move"
    with database(tmp_path / "out") as connection:
        positions = connection.sql(f"SELECT {key} FROM positions").fetchall()
        ours = collections.defaultdict(set)
        for *position, move in connection.sql(f"SELECT {key}, move FROM moves").fetchall():
            ours[tuple(position)].add(move[1:3])
    pyffish.load_variant_config(VARIANT)
    assert len(positions) == 4480
    for position in positions:
        assert ours[position] == {move[2:4] for move in pyffish.legal_moves("kingrace", fen(*position), [])}, position


@pytest.mark.parametrize("name", ["king-race:8x8", "King-Race:8X8", "king_race:8×8", "8x8", "8×8"])
def test_a_board_has_several_spellings(name):
    assert as_json("columns", name)["table"] == "king-race:8x8"


@pytest.mark.parametrize("size", ["2x8", "8x65", "99999999999999x8"])
def test_a_board_past_the_limit_is_refused(size):
    assert "from 3 to 64" in refusal("solve", f"king-race:{size}")


@pytest.mark.parametrize("position", ["king-race:8x8 d1 e8 w", "8x8 Kd1 Ke8 W", "king-race:8x8 4k3/8/8/8/8/8/8/3K4 w"])
def test_a_probe_plays_the_chase_to_its_end(position):
    probe = as_json("probe", position)
    assert (probe["outcome"], probe["dtm"], len(probe["line"])) == ("white_wins", 21, 21)
    assert probe["moves"][0]["san"] == probe["line"][0]


@pytest.mark.parametrize(
    ("kings", "cause"),
    [("e1 e8 w", "face"), ("e4 d5 w", "touch"), ("e8 d2 b", "over"), ("j1 d8 w", "`j1`"), ("e1", "e1")],
)
def test_a_bad_position_is_refused(kings, cause):
    assert cause in refusal("probe", f"king-race:8x8 {kings}")


def oblong_boards(sides):
    """All, or a sample that has every side as a width and as a height."""
    if not IS_SAMPLE:
        return list(itertools.permutations(sides, 2))
    shuffled = random.Random(1).sample(sides, len(sides))
    return list(itertools.pairwise([*shuffled, shuffled[0]]))


def test_the_band_rule_is_exact_on_every_oblong_board_up_to_24():
    for files, ranks in oblong_boards(range(3, 25)):
        flags = ["--file", ROOT / "pipelines/king-race.toml", "--rule", "band", "--where", "NOT passed"]
        score = as_json("score", f"{files}x{ranks}", *flags, "--examples", 0)
        assert (score["wrong"], score["missed"]) == (0, 0), (files, ranks)

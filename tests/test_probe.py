"""`probe`, and the cache that it reads."""

import concurrent.futures
import io
import json

import chess.pgn
import pytest

from harness import as_json, endlab, refusal

ROOK_ONLY = "8/1P6/k7/8/K7/8/8/8 w - - 0 1"


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_double_step_fails_to_en_passant(mirrored):
    board = chess.Board("3K4/8/3k4/8/4p3/4B3/5P2/8 w - - 0 5")
    win = "black_wins" if mirrored else "white_wins"
    # The blocked slice alone is solved: depths to mate would need every promotion.
    pawns = "bp = sq('f7') AND wp = sq('e5')" if mirrored else "wp = sq('f2') AND bp = sq('e4')"
    board = board.mirror() if mirrored else board
    where = f"{pawns} AND fen = '{board.epd()}'"
    (count,) = as_json("solve", "KPvKBP" if mirrored else "KBPvKP", "--where", where, "--columns", "dtz")["counts"]
    assert (count["outcome"], count["longest"]) == (win, {"dtz": 15})


@pytest.mark.parametrize("fen", [ROOK_ONLY, "K7/8/8/8/Pp6/8/8/7k b - a3 0 31"])
def test_the_best_line_is_pgn_that_ends_in_mate(fen):
    probe = as_json("probe", fen)
    game = chess.pgn.read_game(io.StringIO(endlab("probe", fen, "--pgn").stdout))
    assert (game.errors, game.end().board().is_checkmate()) == ([], True)
    assert [node.san() for node in game.mainline()] == probe["line"]
    assert len(probe["line"]) == probe["dtm"]
    assert {move["uci"] for move in probe["moves"]} == {move.uci() for move in chess.Board(fen).legal_moves}


def test_moves_are_grouped_by_result():
    text = endlab("probe", *ROOK_ONLY.split()).stdout
    assert text.index("Winning moves") < text.index("b8=R") < text.index("Drawing moves") < text.index("b8=Q")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
def test_a_bad_line_is_named_and_the_rest_are_kept(tmp_path, encoding):
    lines = [ROOK_ONLY, "", "# a comment", "8/8/8/8/8/8/8/Kk6 w", '8/8/2k5/2p5/8/2K5/8/8 b - - id "Réti";']
    (tmp_path / "list.epd").write_bytes("\r\n".join(lines).encode(encoding))
    done = endlab("probe", "--file", tmp_path / "list.epd", "--json", status=2)
    assert "list.epd, line 4: the kings touch" in done.stderr
    found = [(entry["line_number"], entry.get("outcome")) for entry in json.loads(done.stdout)]
    assert found == [(1, "white_wins"), (4, None), (5, "draw")]


def test_standard_input_is_a_file():
    assert "White wins" in endlab("probe", "--file", "-", input=ROOK_ONLY).stdout


def test_six_men_are_refused():
    assert "limit is 5" in refusal("probe", "8/8/8/8/8/8/PPPP4/K6k w")


def solved(table, cache, **options):
    done = endlab("solve", table, "--columns", "dtz", "--json", env={"ENDLAB_CACHE": cache, **options})
    result = json.loads(done.stdout)
    return result["counts"], [entry["table"] for entry in result["solved"]], done.stderr


@pytest.mark.parametrize("damage", [lambda data: data[: len(data) // 2], lambda data: data[:99] + b"?!" + data[101:]])
def test_a_damaged_entry_is_solved_again_with_a_warning(tmp_path, damage):
    counts, _, _ = solved("KRvKN", tmp_path)
    assert solved("KRvKN", tmp_path) == (counts, [], "")
    (pack,) = tmp_path.glob("*/KRvKN.*")
    pack.write_bytes(damage(pack.read_bytes()))
    again, tables, warnings = solved("KRvKN", tmp_path)
    assert (again, tables, "damaged" in warnings) == (counts, ["KRvKN"], True)


def test_two_processes_share_a_cache_within_its_limit(tmp_path):
    with concurrent.futures.ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda _: solved("KRvKP", tmp_path, ENDLAB_CACHE_LIMIT="1M"), range(4)))
    assert all((counts, warnings) == (runs[0][0], "") for counts, _, warnings in runs)
    (tmp_path / "v1" / "mine.txt").write_text("mine")
    assert 0 < as_json("cache", env={"ENDLAB_CACHE": tmp_path})["bytes"] <= 1 << 20
    endlab("cache", "clear", env={"ENDLAB_CACHE": tmp_path})
    assert [path.name for path in tmp_path.glob("*/*")] == ["mine.txt"]

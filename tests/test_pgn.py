"""PGN as people really write and save it."""

import bz2
import gzip
import io
import lzma
import random
import struct
import subprocess
import tarfile
import zipfile

import chess
import pyarrow
import pytest

from harness import BINARY, as_json, endlab, refusal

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


SHAPES = {
    "clean": BOTH,
    "joined with marks": "\ufeff" + GAME.rstrip() + "\ufeff" + OTHER,
    "latin-1": BOTH.encode("latin-1"),
    "crlf": BOTH.replace("\n", "\r\n"),
    "cr": BOTH.replace("\n", "\r"),
    "utf-16": BOTH.encode("utf-16"),
    "no blank lines": BOTH.replace("\n\n", "\n"),
    "blank lines everywhere": BOTH.replace("\n", "\n\n\n").replace(" 2.", "\n\n2."),
    "no results": BOTH.replace("1/2-1/2", "").replace("*", ""),
    "tight numbers": BOTH.replace(". ", "."),
    "no SetUp": BOTH.replace('[SetUp "1"]\n', ""),
    "a title": "My games\n========\n\n" + BOTH,
    "variations": BOTH.replace("Kd4", "$1 (1. e4 Kxe4 (1... Kd4 {(} 2. e5) 1-0\n\n) 1... Kd4!? {[%clk 0:01:00]}"),
    "comments": BOTH.replace("Kd4", '{ 1-0\n\n[Event "x"]\n[Site "y"]\n\n1. e4 } Kd4 ; 0-1 { [a "b"]\n% e4\n'),
    "brackets in a tag": BOTH.replace("Club", 'a {b] \\"c\\" ; (d'),
    "bare quotes in a tag": BOTH.replace("Club", 'The "e4"] 1. d4 cup'),
    "a tag that lost its end": BOTH.replace('Club"]', "Club"),
    "a tag that lost its start": BOTH.replace("[FEN", "FEN"),
    "words after a tag": BOTH.replace('"Réti"]', '"Réti"] board two (1. round'),
    "tags over lines": BOTH.replace(' "', '\n"').replace('"]', '"\n]'),
    "values over lines": BOTH.replace("Club", "Club [A]\n1. e4 night").replace(" w ", "\nw "),
    "tags on one line": BOTH.replace("]\n", "] "),
    "typeset quotes": BOTH.replace(' "', " “").replace('"]', "”]"),
    "no quotes": BOTH.replace('"', ""),
    "a doubled tag": BOTH.replace('[SetUp "1"]\n', '[SetUp "1"]\n' * 2),
    "two annotators": BOTH.replace("[SetUp", '[Annotator "A"]\n[Annotator "B"]\n[SetUp'),
    "spaces of no width": BOTH.replace(" K", " \u200bK"),
    "no-break spaces in latin-1": BOTH.replace(" ", "\xa0").encode("latin-1"),
    "wide spaces": BOTH.replace(" ", "\u2003"),
    "a variation after a blank line": BOTH.replace("Kd2", "Kd2 (\n\n1. Kd1 Kd5\n\n2. e4+ (\n\n1. Kf1)) 1…"),
    "a comment after a blank line": BOTH.replace("Kd2", "Kd2\n\n{ Or\n\n1. Kd1 }\n\n1. ..."),
    "a long comment": BOTH.replace("Kd4", "{" + "so " * 1_000_000 + "} Kd4"),
    "remarks that hide no move": BOTH.replace("Kd4", "Kd4 Diagram [White's turn]").replace("Kf4", "Kf4 White resigns"),
    "typeset results": BOTH.replace("1/2-1/2", "½–½").replace("*", "1—0"),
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


def at(number, side, move):
    return {"move": move, "move_number": number, "side": side}


@pytest.mark.parametrize(
    ("bad", "reason", "place"),
    [
        ('[Variant "Atomic"]\n' + OTHER.replace('[Event "Club"]\n', ""), "variant", {"detail": "Atomic"}),
        ('[Event "x"]\n\n1. e4 e5 2. N@h5 *\n\n', "variant", at(2, "white", "N@h5")),
        (OTHER.replace("4k3", "9"), "FEN", {"detail": "rank 5 has 9 squares, not 8"}),
        (OTHER.replace("Kf4", "Kf3 2. Kg2"), "illegal", at(1, "black", "Kf3")),
        (OTHER.replace("1. Kf2 Kf4", "41. Kf2 Kf4 Rg2 Ke4"), "illegal", at(42, "white", "Rg2")),
        (OTHER.replace("Kf4", "Kj9 2. Kg2"), "unreadable", at(1, "black", "Kj9")),
        (OTHER.replace("Kf4", "{ lost Kf4"), "unclosed", at(1, "white", "Kf2")),
        (OTHER.replace("Kf4", "( Kf4"), "unclosed", at(1, "white", "Kf2")),
        (OTHER.replace("Kf4", "{ lost Kf4 2. Kg2 {fine} 2... Ke4"), "unclosed", at(1, "white", "Kf2")),
    ],
)
def test_a_bad_game_is_named_and_ends_nothing(tmp_path, bad, reason, place):
    *counts, (skipped,) = totals(read(tmp_path, GAME + bad + OTHER.replace("Kf4", "{fine} Kf4")))
    assert (counts, reason in skipped["reason"]) == ([3, 2, 8], True)
    assert skipped["first"] == [{"file": str(tmp_path / "0.pgn"), "game": 2, **place}]


def test_games_with_no_tags_or_no_moves_are_one_each(tmp_path):
    text = '1. e4 e5 1-0 1. d4 *\n1. c4\n\n1. f4\n[Event "a"]\n[Event "b"]\n'
    assert totals(read(tmp_path, text)) == (6, 0, 0, [])


def test_games_that_straddle_the_reading_buffer_are_whole(tmp_path):
    assert totals(read(tmp_path, BOTH.replace("Kd4", "{ [x] } Kd4") * 30_000)) == (60_000, 2, 8, [])


# En passant, castling and a promotion, and then two more moves in KRRvK.
RICH = '[FEN "8/3p2k1/8/4P3/8/8/8/4K2R b K - 0 1"]\n\n'
STRICT = "1... d5 2. exd6 Kg6 3. O-O Kg5 4. d7 Kg4 5. d8=R Kg3 6. Rd3+ *"


@pytest.mark.parametrize(
    "moves",
    [
        "1... d7d5 2. e5d6 g7g6 3. e1g1 g6g5 4. d6d7 g5g4 5. d7d8r g4g3 6. d8d3",
        "1... d7-d5 2. e5xd6 g7–g6 3. e1-h1 g6—g5 4. d6‑d7 g5−g4 5. d7-d8=R g4-g3 6. d8-d3+",
        "1... D7-D5 2. E5:D6 G7G6 3. E1G1 G6G5 4. D6D7 G5G4 5. D7D8R G4G3 6. D8D3",
        "1... d7-d5 2. e5×d6 Kg7-g6 3. Ke1-g1 Kg6-g5 4. d6-d7 Kg5-g4 5. d7-d8R Kg4-g3 6. Rd8-d3+",
        "1… ♟\ufe0fd5 2. ♙exd6 ♚g6 3. 0–0 ♔g5 4. ♙d7 ♚g4 5. d8=♖ ♚g3 6. ♜d3†",
        "1. … ♟ d5 2. ♙ exd6 ♚ g6 3. OO ♚\u00a0g5 4. d7 ♚ g4 5. d8 ♖ ♚\ng3 6. ♖ d3+",
        "1. — d5 2. exd6e.p. K g6 3. o-o K g5 4. d7 K g4 5. d8 = R K g3 6. R d3",
        "1. . . d5 2. exd6 e.p. Kg6 3. O-O N Kg5 4. d7 Kg4 5. d8(R) Kg3 6. Rd3 +-",
        "1...d5 2.ed6ep Kg6?! 3.O-O!Kg5 4.d7± Kg4 ⩲ 5.d8♖ Kg3$2 6.Rd3+!!",
        "1 d5 2 exd6 ep Kg6, 3 O-O Kg5, 4d7 Kg4 5 d8/R Kg3 6 Rd3 ch",
        "d5 exd6 e. p. Kg6 O-O Kg5 d7 Kg4 d8=R Kg3 Rd3",
    ],
)
def test_every_spelling_is_the_same_game(tmp_path, moves):
    result = read(tmp_path, RICH + STRICT, RICH + moves, table="KRRvK")
    assert (totals(result), result["reading"]["repeats"]) == ((2, 1, 3, []), 1)


def test_whole_games_in_coordinates_and_figurines_are_the_same_games(tmp_path):
    figurines = str.maketrans({letter: chess.UNICODE_PIECE_SYMBOLS[letter] + " " for letter in "KQRBN"})
    choose = random.Random(7).choice
    spellings = {"san": "", "uci": "", "figurines": ""}
    for _ in range(20):
        board = chess.Board()
        while board.occupied.bit_count() > 2 and board.ply() < 600 and (moves := list(board.legal_moves)):
            board.push(choose([move for move in moves if board.is_capture(move)] or moves))
        san = chess.Board().variation_san(board.move_stack)
        spellings["san"] += f"{san} *\n"
        spellings["uci"] += " ".join(move.uci() for move in board.move_stack) + "\n\n*\n"
        spellings["figurines"] += f"{san.translate(figurines)} *\n"

    _, games, occurrences, _ = totals(read(tmp_path, spellings["san"]))
    result = read(tmp_path, *spellings.values())
    assert games > 0
    assert (totals(result), result["reading"]["repeats"]) == ((60, games, occurrences, []), 2 * games)


@pytest.mark.parametrize(
    ("moves", "place"),
    [
        # Without the odd word, each of these is a legal game.
        ("1. König e3", at(1, "white", "König")),
        ("1. S e3", at(1, "white", "S")),
        ("1. ?e3 Kd5", at(1, "white", "?e3")),
        ("1. ? e3", at(1, "white", "?")),
        ("1. \ue024 e3", at(1, "white", "\ue024")),
        ("1. Kd1 pass 2. Kd4", at(1, "black", "pass")),
        ("1. Kd1 — 2. Kd4", at(1, "black", "—")),
        ("1. Kd1 ... 2. Kd4", at(1, "black", "...")),
        ("1. Kd1 [Kd5] 2. Kd4", at(1, "black", "[Kd5]")),
        ("1. 5253 5545", at(1, "white", "5253")),
    ],
)
def test_a_word_that_may_be_a_move_is_never_dropped(tmp_path, moves, place):
    *counts, (skipped,) = totals(read(tmp_path, f"{GAME}{HEAD}\n{moves} *\n"))
    assert (counts, skipped["reason"]) == ([2, 1, 5], "an unreadable move")
    assert skipped["first"] == [{"file": str(tmp_path / "0.pgn"), "game": 2, **place}]


@pytest.mark.parametrize("move", ["Kd", "♔", "Kd3", "e8"])
def test_a_bad_last_move_costs_only_itself_and_is_named(tmp_path, move):
    result = read(tmp_path, f"{HEAD}\n1. Kd1 Kd4 2. {move} 1-0\n")

    assert totals(result) == (1, 1, 3, [])
    assert result["reading"]["bad_last_moves"][0]["first"][0]["move"] == move
    assert f"game 1 at 2. {move}" in endlab("games", "KPvK", tmp_path / "0.pgn", "--quiet").stderr


@pytest.mark.parametrize(
    "game",
    [
        '[Variant "wild/0"]\n' + GAME,
        '[Variant "wild/fr"]\n' + GAME,
        GAME.replace("0 1", "0 1;"),
        GAME.replace("- 0", "-0"),
    ],
)
def test_a_start_is_read_as_servers_and_people_write_it(tmp_path, game):
    assert totals(read(tmp_path, game)) == (1, 1, 5, [])


def test_a_bare_square_is_no_capture(tmp_path):
    *_, (skipped,) = totals(read(tmp_path, GAME + '[Event "x"]\n\n1. e4 d5 2. d5 e6 *'))
    assert skipped["first"][0]["move"] == "d5"


def test_the_warning_gives_the_move_and_its_number(tmp_path):
    (tmp_path / "a.pgn").write_text(GAME + OTHER.replace("Kf4", "Rf4 2. Kg2"))
    assert "a.pgn game 2 at 1... Rf4" in endlab("games", "KPvK", tmp_path / "a.pgn", "--quiet").stderr


@pytest.mark.parametrize(
    "tags",
    [
        '[Variant "Atomic"]\n[Site "The "Old"] Inn 2"]',
        '[Variant "Atomic"]\n[Site "The "Old"] e4]',
        '[Variant "Atomic"]\n[Site "Inn\n1. Liga',
        '[Variant "Atomic"]\n[Site "Inn"] e4',
        '[Variant "Atomic"]\n[Round "1"] 1-0',
        '[Variant "Atomic"]\nSite Inn',
        '[Variant "Atomic"]\n[Site Inn]',
        '[Variant "Atomic"]\n{ lost',
        '[Variant "Atomic"]\n[Opening "A [variant]"]',
        '[Site "Inn\n[Variant "Atomic"]',
        '[Site "Inn] [Variant "Atomic"]',
        '[Site "Inn\nVariant "Atomic"]',
        '[Variant "Atomic]',
        '[Variant "Atomic',
        '[Variant "\nAtomic',
        '[Variant\n"Atomic"]',
        "[Variant Atomic]",
        "[variant: 'Atomic']",
        '[Variant "Атомные"]',
        'Variant "Atomic"',
    ],
)
def test_a_broken_tag_never_makes_chess_of_a_variant(tmp_path, tags):
    *counts, (skipped,) = totals(read(tmp_path, GAME + OTHER.replace("[White", tags + "\n[White")))
    assert (counts, skipped["games"]) == ([2, 1, 5], 1)


@pytest.mark.parametrize(
    "tags",
    [
        '[White "X"]\n[Variant "Atomic"]\n\n',
        '[Event "X"]\n[Variant "Atomic"]\n',
        '[Variant "Atomic"]\n[FEN "8/8/8/8/8/8/8/8 w - - 0 1"]\n\n',
    ],
)
def test_a_tag_that_comes_again_starts_the_next_game(tmp_path, tags):
    *counts, (skipped,) = totals(read(tmp_path, tags + GAME))
    assert (counts, skipped["reason"], skipped["first"][0]["game"]) == ([2, 1, 5], "another variant", 1)


@pytest.mark.parametrize("after", ["", OTHER * 2000], ids=["last", "first"])
def test_a_game_may_be_as_long_as_the_limit_and_no_longer(tmp_path, after):
    longest = GAME.replace("Kd4", "{" + "x" * (2**24 - len(GAME.strip().encode()) - 2) + "}Kd4")
    assert totals(read(tmp_path, OTHER + longest + after))[1:] == (2, 8, [])

    (tmp_path / "long.pgn").write_text(OTHER + longest.replace("{", "{x") + after)
    assert "game 2 is longer than the limit of 16 MiB" in message(tmp_path / "long.pgn")


def message(path):
    return " ".join(refusal("games", "KPvK", path).split())


def zstd(data):
    return pyarrow.compress(data, "zstd", asbytes=True)


def zstd_with_longest_window(data):
    """One raw block, in a frame that asks for the window of `--long=31`."""
    return bytes.fromhex("28b52ffd00a8") + (len(data) << 3 | 1).to_bytes(3, "little") + data


def pzstd(data):
    return struct.pack("<III", 0x184D2A50, 4, len(zstd(data))) + zstd(data)


def zipped(members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def tarred(members):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


COMPRESSORS = [gzip.compress, bz2.compress, lzma.compress, zstd, pzstd, zstd_with_longest_window]
NOISE = random.Random(1).randbytes(300_000)


@pytest.mark.parametrize("compress", COMPRESSORS, ids=lambda compress: f"{compress.__module__}.{compress.__name__}")
def test_joined_streams_are_read_whole_and_cut_ones_refused(tmp_path, compress):
    joined = compress(GAME.encode("utf-16")) + compress(OTHER.encode("utf-16-le"))
    assert totals(read(tmp_path, joined)) == (2, 2, 8, [])

    (tmp_path / "cut.pgn").write_bytes(joined[:-9])
    assert "cut.pgn: the archive is cut off" in message(tmp_path / "cut.pgn")


def test_a_zip_gives_the_games_of_all_its_members(tmp_path):
    members = {"a/": "", "a/1.pgn": GAME, "__MACOSX/a/._1.pgn": NOISE, "2.PGN.gz": gzip.compress(OTHER.encode())}
    archive = zipped({**members, "README": "Have fun.", "logo": NOISE})
    assert totals(read(tmp_path, archive)) == (2, 2, 8, [])

    piped = subprocess.run([BINARY, "games", "KPvK", "-"], input=archive, capture_output=True, check=True)
    assert b"# games: 2\n" in piped.stdout
    assert [name in piped.stderr for name in (b"README", b"logo", b"MACOSX")] == [True, True, False]

    (tmp_path / "cut.zip").write_bytes(archive[:-30])
    assert "cut off" in message(tmp_path / "cut.zip")


def test_a_file_may_be_shorter_than_any_signature(tmp_path):
    assert totals(read(tmp_path, "e4")) == (1, 0, 0, [])


UNPLAYABLE = {
    "is empty": b"",
    "it is empty": gzip.compress(b"\xef\xbb\xbf\r\n"),
    "archive is empty": zipped({}),
    "tar archive": tarred({"a.pgn.gz": gzip.compress(BOTH.encode()), "b.pgn.gz": gzip.compress(NOISE)}),
    "binary data": NOISE,
    "is binary": bytes(20 << 20),
    "UTF-16": BOTH.encode("utf-16-le"),
    ".7z data": b"7z\xbc\xaf\x27\x1c" + NOISE,
    ".gz data": gzip.compress(gzip.compress(BOTH.encode())),
    "neither the tags nor the moves": f"My positions\n{START}\n".encode(),
    "another language": BOTH.replace(" K", " R").encode(),
    "game 2 at 1. Rf2": BOTH.replace(" K", " R").encode(),
    "another variant": zipped({"notes": "None.", "a.pgn": '[Variant "Horde"]\n' + GAME}),
}


@pytest.mark.parametrize("cause", UNPLAYABLE)
def test_a_file_with_no_playable_game_is_refused_with_the_cause(tmp_path, cause):
    (tmp_path / "games").write_bytes(UNPLAYABLE[cause])
    assert cause in message(tmp_path / "games")

"""Positions as people write them: each is read whole, or refused with its cause."""

import json

import pytest

from harness import as_json, endlab, refusal

BOARD = "8/8/8/2k5/8/8/1P6/1K6"
EPD = f"{BOARD} w - -"
JOINED = EPD.replace(" ", "_")
AFTER_B4 = "8/8/8/2k5/1P6/8/8/1K6 b - - 0 1"
LICHESS = "https://lichess.org"


@pytest.mark.parametrize(
    ("text", "position"),
    [
        (f"{EPD} 0 1 moves b2b4", AFTER_B4),
        (f"position fen {EPD} 0 1 moves b2b4", AFTER_B4),
        (f"{BOARD} w moves b4+", AFTER_B4),
        (f"{EPD} bm b3; moves b2b4", AFTER_B4),
        (f"{LICHESS}/analysis/{JOINED}?color=white moves b2b4", AFTER_B4),
        (f"https://example.org/board?fen={EPD.replace(' ', '+')}&moves=b2b4", AFTER_B4),
        (f"position fen {EPD} 7 9 moves", f"{EPD} 7 9"),
        (f"{EPD} 7 9 moves b1a1 c5c6", "8/8/2k5/8/8/8/1P6/K7 w - - 9 10"),
        ("3k4/8/8/8/8/8/8/4K2R w K - 0 1 moves e1g1", "3k4/8/8/8/8/8/8/5RK1 b - - 1 1"),
        (
            "7k/8/8/8/8/8/rr6/RRK5 w - - 0 1 moves b1b2 a2a1 b2b1 a1b1 c1b1",
            "7k/8/8/8/8/8/8/1K6 b - - 0 3",
        ),
        (f'{EPD} c0 "was hmvc 98; fmvn 4";', f"{EPD} 0 1"),
        (f'{EPD} c0 "a \\" hmvc 98"; hmvc 3; fmvn 8;', f"{EPD} 3 8"),
        (f'"{EPD} id "x; y"; hmvc 3;"', f"{EPD} 3 1"),
        (f'{EPD} id "no semicolon"', f"{EPD} 0 1"),
        (f"{EPD} c0 in 1'20\"; hmvc 3;", f"{EPD} 3 1"),
        (f"{EPD}5 6", f"{EPD} 5 6"),
        (f"{EPD} noop;", f"{EPD} 0 1"),
        (f"{EPD} mine; last_hmvc 98;", f"{EPD} 0 1"),
        (f"{EPD}\thmvc 12;", f"{EPD} 12 1"),
        (f"{BOARD} w ce 98;", f"{EPD} 0 1"),
        (f"{EPD} 5 6 bm b3; hmvc 5;", f"{EPD} 5 6"),
        (f"{EPD} 5 6 ;D1 6 ;D2 40", f"{EPD} 5 6"),
        (f"{EPD} 5 6 # moves b2b4", f"{EPD} 5 6"),
        *[(f"{EPD}{separator}96", f"{EPD} 0 1") for separator in ["\t", " \t ", ",", ";", " | "]],
        (f"{EPD} 5\t96", f"{EPD} 5 1"),
        (f'"{EPD}","96"', f"{EPD} 0 1"),
        (f"{LICHESS}/analysis/{JOINED}\t96", f"{EPD} 0 1"),
        (f"{EPD} 5 6".replace(" ", "\t"), f"{EPD} 5 6"),
        (f"{EPD} 5 6".replace(" ", "\u00a0"), f"{EPD} 5 6"),
        (f"FEN: {EPD} 5 6", f"{EPD} 5 6"),
        (f"{LICHESS}/analysis/chess960/{JOINED}_5_6", f"{EPD} 5 6"),
        (f"{LICHESS}/editor/{JOINED}_5_6?variant=standard&color=black", f"{EPD} 5 6"),
        (f"{LICHESS}/editor?fen={JOINED.replace('/', '%2F')}%205%206&color=black", f"{EPD} 5 6"),
    ],
)
def test_a_position_is_read_whole(text, position):
    assert as_json("probe", text)["position"] == position


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *[(f"3k4/8/8/8/8/8/8/2K2R2 w {rights} - 0 1", "castling rights") for rights in ["F", "K", "KQkqF", "-F"]],
        *[(f"1r3k2/8/8/8/8/8/8/3K4 w {rights}", "castling rights") for rights in ["b", "q", "Bb"]],
        ("3k4/8/8/8/8/8/8/4K2R b K - 0 1 moves d8d7", "castling rights"),
        (f"{BOARD} w KQx - 98 1", "`KQx`"),
        (f"{BOARD} w - e9 98 1", "`e9`"),
        ("K7/8/8/8/2Pp4/8/8/7k b - c4 0 1", "en passant square c4"),
        ("K7/8/8/8/2Pp4/8/8/7k b - c6 0 1", "en passant square c6"),
        *[(f"{BOARD}{pocket} w - - 0 1", "crazyhouse") for pocket in ["[Qn]", "[]", "/Qn", " [Q]"]],
        ("8/8/8/2k5/8/8/1Q~6/1K6 w", "crazyhouse"),
        *[(f"{EPD} {counters}", "three-check") for counters in ["3+2 0 1", "0 1 +1+0"]],
        (f'{EPD} variant "atomic";', "`atomic`"),
        (f"{EPD} 0 1 7", "`7` is no field"),
        (f"{EPD} 0 1 b2b4", "write `moves`"),
        (f"{EPD} O 1", "`O 1` is no field"),
        (f"{EPD} 0 1x", "move number `1x`"),
        (f"{EPD} {2**32} 1", "past the limit"),
        (f"{EPD} 0 {2**64}", "past the limit"),
        (f"{EPD} 4 1 hmvc 98;", "both 4 and 98"),
        (f"{EPD} hmvc;", "not a count"),
        (f"{EPD} bm b3 hmvc 98;", "put `;` before it"),
        (f'{EPD} c0 "open; hmvc 98;', "not closed"),
        (f"{EPD} moves b2b4 b4b5", "move 2 of the list, `b4b5`, is illegal"),
        (f"{EPD} moves 0000", "`0000`, is illegal"),
        (f"{EPD} moves b2-", "`b2-`, is unreadable"),
        ("position startpos moves e2e4", "too many men"),
        (f"{LICHESS}/editor/{JOINED}?color=white&variant=antichess", "`antichess`"),
        (f"{LICHESS}/editor?variant=horde&fen={JOINED}", "`horde`"),
        (f"{LICHESS}/analysis/kingOfTheHill/{JOINED}", "`kingOfTheHill`"),
        (f"{LICHESS}/analysis/newGame/{JOINED}", "`newGame`"),
        (f"https://example.org/atomic?fen={JOINED}", "`atomic`"),
        (f"https://example.org/analysis?fen={JOINED}&pgn=1.b4", "PGN"),
        (f"{LICHESS}/AbCd1234", "holds no FEN"),
        (f"17. {EPD}", "`17.` stands before the board"),
        ("king-race:3x4 2k/3/3/K2 w - - 0 1 moves a1a2", "`moves`"),
    ],
)
def test_what_cannot_be_honoured_is_refused(text, cause):
    assert cause in refusal("probe", text)


@pytest.mark.parametrize(
    ("text", "note"),
    [(f"{BOARD} w KQkq -", "castling right"), (f"{BOARD} w - g6", "en passant"), (f"{EPD}\t96", "columns")],
)
def test_what_has_no_bearing_is_named_in_a_note(text, note):
    assert note in endlab("probe", text).stderr

    [line] = endlab("probe", "--file", "-", input=f"{EPD}\n{text}\n{text}").stderr.splitlines()
    assert "line 2 and 1 more" in line


@pytest.mark.parametrize(
    "text",
    [
        f"name,Fen,elo\na,{EPD},1\nb,{EPD},2",
        f'My puzzles\n\n"fen";"elo"\n"{EPD}";1',
        f"1\t{EPD}\n2\t{EPD}",
    ],
)
def test_a_file_of_columns_gives_its_positions_by_their_lines(text):
    last = as_json("probe", "--file", "-", input=text)[-1]
    assert (last["position"], last["line_number"]) == (f"{EPD} 0 1", len(text.splitlines()))


def test_a_spreadsheet_of_one_column_is_a_list():
    done = endlab("probe", "--file", "-", "--json", input=f'FEN,\n"{EPD} 5 6",\n,\n{EPD},\n')
    assert [entry["position"] for entry in json.loads(done.stdout)] == [f"{EPD} 5 6", f"{EPD} 0 1"]

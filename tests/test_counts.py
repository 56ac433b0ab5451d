"""Files of counts, as people join and edit them and as spreadsheets save them."""

import re

import pytest

from harness import database, endlab, refusal, write_pipeline
from reports import report_of

A = "8/8/8/8/2k5/8/1P6/K7 w - -"
B = "8/8/8/3k4/8/8/2P5/1K6 b - -"
NOTES = "# format: 1\n# games: 3\n# source: Club, town\n"
HEADER = "fen,occurrences\n"
ROWS = f"{A},1200\n{B},5\n"
CLEAN = NOTES + HEADER + ROWS
PIPELINE = """
[[dataset]]
name = "rows"
table = "KPvK"
where = "wk < 2 AND rank_of(wp) = 2"
occurrences = "counts.csv"

[[rule]]
name = "near"
sql = "wk = 0"
predicts = "draw"
"""


def arguments(tmp_path, text):
    (tmp_path / "counts.csv").write_text(text)
    return "run", write_pipeline(tmp_path, PIPELINE), "-o", tmp_path / "out"


def counts(tmp_path, text):
    endlab(*arguments(tmp_path, text))
    with database(tmp_path / "out") as connection:
        rows = connection.sql("SELECT occurrences FROM rows WHERE occurrences > 0 ORDER BY wk").fetchall()
    return [count for (count,) in rows]


def report(tmp_path):
    return report_of(tmp_path / "out")


SHAPES = {
    "clean": CLEAN,
    "no header": NOTES + ROWS,
    "a title": "Our counts\n12/11/2021,https://example.org/a/b\n\n" + CLEAN,
    "semicolons": NOTES + (HEADER + ROWS).replace(",", ";"),
    "tabs": NOTES + (HEADER + ROWS).replace(",", "\t"),
    "letter case": CLEAN.replace("games", "Games").replace(HEADER, "FEN, Occurrences\n"),
    "another order": f"{NOTES}occurrences,fen\n1200,{A}\n5,{B}\n",
    "another order and no header": f"{NOTES}1200;{A}\n5;{B}\n",
    "extra columns": f'{NOTES},fen,year,occurrences,note\n0,{A},1999,1200,"a, b\nc"\n1,{B},2001,5,\n',
    "quotes": f'{NOTES}"fen","occurrences"\n"{A}","1200"\n"{B}", "5"\n',
    "a line in each cell": "".join(f'"{line}"\n' for line in CLEAN.splitlines()),
    "notes in cells": '"# format: 1",""\n# games: 3,\n"# source: Club"," town"\n,\n' + HEADER + ROWS + ",\n",
    "a quote in a note": '# command: a,"b\n' + CLEAN,
    "thousands by comma": CLEAN.replace("1200", '"1,200"'),
    "thousands by space": CLEAN.replace("1200", "1\u202f200"),
    "zero fractions": CLEAN.replace("1200", "1200.0").replace(",5", ",5.00"),
    "joined": f"{NOTES.replace('3', '1')}{HEADER}{A},200\n\ufeff{NOTES.replace('3', '2')}"
    f"occurrences;fen\n1000;{A}\n5;{B}",
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_counts_of_the_clean_file(tmp_path, shape):
    assert counts(tmp_path, SHAPES[shape]) == [1200, 5]
    assert re.search("`KPvK`: 3[.] .* Source: Club, town\n", report(tmp_path))


def test_counts_have_64_bits(tmp_path):
    assert counts(tmp_path, f"{CLEAN}{A},{2**40}\n{B},{2**32}\n") == [2**40 + 1200, 2**32 + 5]


def test_games_that_never_reach_the_ending_give_a_file_that_is_read(tmp_path):
    assert counts(tmp_path, endlab("games", "KPvK", "-", input="1. e4 *").stdout) == []


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (NOTES + HEADER, 4, "no rows"),
        ("", 1, "no rows"),
        (CLEAN.replace("1200", "1,200"), 5, "more cells than the header"),
        (CLEAN.replace("1200", "1.200"), 5, "thousands separator or a decimal sign"),
        (CLEAN.replace("1200", "2.5"), 5, "not a count"),
        (CLEAN.replace("1200", "-2"), 5, "not a count"),
        (CLEAN.replace(",5", ""), 6, "no count"),
        (CLEAN.replace("1200", str(2**63 - 1)), 6, "limit"),
        (CLEAN.replace("1200", str(2**64)), 5, "limit"),
        (CLEAN.replace("1200", '1200,"open'), 5, "quote"),
        (CLEAN.replace(",5", ";1,005"), 6, "separator"),
        (CLEAN + "\n# sum\nTotal,1205\n", 9, "no position"),
        (CLEAN.replace("2P5", "2Q5"), 6, "no position of KPvK"),
        (CLEAN.replace(HEADER, "fen,white,black\n"), 4, "no column named occurrences"),
        (f"{NOTES}{A},1999,1200\n", 4, "several numbers"),
        (CLEAN.replace("games: 3", "games: few"), 2, "number of games"),
        (CLEAN + "# format: 2\n", 7, "format 2"),
    ],
)
def test_a_fault_is_named_with_its_line(tmp_path, text, line, cause):
    message = " ".join(refusal(*arguments(tmp_path, text)).split())
    assert cause in message
    assert f"counts.csv:{line}:" in message

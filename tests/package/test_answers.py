"""Each function answers as its command does."""

import pickle
import subprocess
import sys

import chess
import chess.variant
import pandas
import polars
import pyarrow
import pyarrow.parquet
import pytest

import endlab
import harness
from harness import ROOT, SQUARE, as_json, published

FEN = "7k/8/8/P7/8/8/8/7K w"
STRATEGIES = ROOT / "pipelines/strategies.toml"
QUESTIONS = {
    "score": (
        lambda: endlab.score("KPvK", [SQUARE, "gap > 3"], predicts="white_wins", features={"gap": "dist(wk, bk)"}),
        ["score", "KPvK", "--rule", SQUARE, "--rule", "gap > 3", "--predicts", "white_wins"]
        + ["--feature", "gap=dist(wk, bk)"],
    ),
    "score by": (
        lambda: endlab.score("KRvKN", "dist(bk, bn) = 1", predicts=["draw"], by="white_to_move", canonical=True),
        ["score", "KRvKN", "--rule", "dist(bk, bn) = 1", "--predicts", "draw", "--by", "white_to_move", "--canonical"],
    ),
    "score a file": (
        lambda: endlab.score("KPvK", "key_squares", file=ROOT / "pipelines/kpk.toml", examples=7),
        ["score", "KPvK", "--rule", "key_squares", "--file", ROOT / "pipelines/kpk.toml", "--examples", 7],
    ),
    "probe": (lambda: endlab.probe(chess.Board(FEN)), ["probe", FEN]),
    "discover a strategy": (
        lambda: endlab.discover("KvKQ", strategy=True, side="black", max_rules=3, budget=1),
        ["discover", "KvKQ", "--strategy", "--side", "black", "--max-rules", 3, "--budget", 1],
    ),
    "probe the outcome": (lambda: endlab.probe(FEN, outcome_only=True), ["probe", FEN, "--outcome"]),
    "probe the race": (lambda: endlab.probe("king-race:9x10 e1 d10 w"), ["probe", "king-race:9x10 e1 d10 w"]),
    "find": (
        lambda: endlab.find("KQvK", order_by="dtm", descending=True, limit=5),
        ["find", "KQvK", "--order-by", "dtm", "--descending", "--limit", 5],
    ),
    "find a sample": (
        lambda: endlab.find(["KPvK", "KRvK"], sample=4, seed=3, columns="dtz"),
        ["find", "KPvK", "KRvK", "--sample", 4, "--seed", 3, "--columns", "dtz"],
    ),
    "map": (lambda: endlab.map(chess.Board(FEN), "bk", value="dtm"), ["map", FEN, "--man", "bk", "--value", "dtm"]),
    "map a rule": (
        lambda: endlab.map(FEN, "h8", rule=SQUARE, predicts="white_wins"),
        ["map", FEN, "--man", "h8", "--rule", SQUARE, "--predicts", "white_wins"],
    ),
    "prove": (
        lambda: endlab.prove("KRvK", "move_outcome = outcome"),
        ["prove", "KRvK", "--step", "move_outcome = outcome"],
    ),
    "prove a file": (
        lambda: endlab.prove("KRvK", file=STRATEGIES, strategy="bratko"),
        ["prove", "KRvK", "--file", STRATEGIES, "--strategy", "bratko"],
    ),
    "discover": (
        lambda: endlab.discover("KPvK", predicts="white_wins", max_rules=2, budget=1),
        ["discover", "KPvK", "--predicts", "white_wins", "--max-rules", 2, "--budget", 1],
    ),
    "columns": (lambda: endlab.columns("KPvK"), ["columns", "KPvK"]),
}


@pytest.mark.parametrize("name", QUESTIONS)
def test_the_fields_are_the_commands(name):
    ask, command = QUESTIONS[name]
    answer, expected = ask(), as_json(*command)

    assert answer.to_dict() == expected
    assert {field: getattr(answer, field) for field in expected} == expected
    assert set(expected) <= {*type(answer).__annotations__, *vars(type(answer))}
    assert repr(answer).strip()


@pytest.mark.parametrize("name", ["score", "probe", "find", "map", "prove", "discover"])
def test_an_answer_draws_its_boards(name):
    assert "<svg" in QUESTIONS[name][0]()._repr_html_()


def test_users_text_stays_text_in_a_drawing():
    rules = {"<script>": "'<img src=x>' <> ''", "other": "true"}
    page = endlab.score("KPvK", rules, predicts="draw")._repr_html_()
    assert ["<script>" in page, "<img" in page, "&lt;img" in page] == [False, False, True]


@pytest.mark.parametrize("where", ["false", "wk = 0 AND bk = 63 AND wp = 8", "wk = 0 AND bk = 63", "wk < 5"])
def test_find_has_all_the_rows_and_shows_the_first(where):
    asked = endlab.find("KPvK", where=where, columns="dtm")
    command = ["find", "KPvK", "--where", where, "--columns", "dtm"]
    expected = as_json(*command, "--limit", 100_000)
    fens = [position["fen"] for position in expected["positions"]]

    for found in [asked, pickle.loads(pickle.dumps(asked))]:
        assert polars.DataFrame(found)["fen"].to_list() == fens
        assert found.to_dict() == expected
        assert found.positions == found["positions"] == expected["positions"]
        assert [position.fen for position in found.positions[::-997]] == fens[::-997]
        assert repr(found).strip() == harness.endlab(*command).stdout.strip()


def test_a_long_list_is_pickled_whole():
    found = endlab.find("KRvK", sample=25_000)
    copy = pickle.loads(pickle.dumps(found))
    assert (copy.positions == found.positions, copy.to_arrow().equals(found.to_arrow())) == (True, True)


def test_the_first_of_many_rows_need_no_memory_for_the_others():
    endlab.configure(memory="300M")
    found = endlab.find("KRvKN", order_by="dtm", descending=True)

    assert (found.positions[0].dtm, len(found.positions)) == (80, found.rows)
    with pytest.raises(endlab.Error, match="memory"):
        found.to_arrow()
    with pytest.raises(endlab.InputError, match="limit="):
        found.to_dict()


def test_rows_that_went_to_a_file_are_not_in_the_answer(tmp_path):
    found = endlab.find("KPvK", where="wk = 0 AND bk = 63", output=tmp_path / "rows.parquet")

    assert found.to_dict()["written"] == pyarrow.parquet.read_table(found.path).num_rows > 20
    assert not hasattr(found, "positions")
    with pytest.raises(endlab.InputError, match="output="):
        found.to_arrow()


def test_a_study_has_the_bytes_of_the_commands(tmp_path):
    [study] = endlab.run("kpk", output=tmp_path / "function").studies
    harness.endlab("run", "kpk", "--output", tmp_path / "command")

    assert study.name == "kpk"
    assert published(tmp_path / "function") == published(tmp_path / "command")


def test_the_command_is_in_the_package():
    def packaged(*arguments):
        return subprocess.run([sys.executable, "-m", "endlab", *arguments], capture_output=True, encoding="utf-8")

    assert packaged("probe", FEN).stdout == harness.endlab("probe", FEN).stdout
    assert packaged("--version").stdout == f"endlab {endlab.__version__}\n"

    refused = packaged("solve", "KXvK")
    assert (refused.returncode, refused.stderr) == (2, harness.refusal("solve", "KXvK"))


FENS = [FEN, "8/8/8/8/8/k7/p7/K7 b", "7k/8/6K1/8/8/8/8/R7 w"]
FRAME = {"id": ["007", "008", "009"], "fen": FENS, "score": [0.5, None, 2.0]}


@pytest.mark.parametrize("kind", [dict, pyarrow.table, polars.DataFrame, pandas.DataFrame])
def test_a_frame_is_labelled_as_its_file_is(tmp_path, kind):
    pyarrow.parquet.write_table(pyarrow.table(FRAME), tmp_path / "in.parquet")
    harness.endlab("label", tmp_path / "in.parquet", "--columns", "dtz", "--output", tmp_path / "out.parquet")
    expected = pyarrow.parquet.read_table(tmp_path / "out.parquet")

    labelled = endlab.label(kind(FRAME), columns=["dtz"])
    assert pyarrow.table(labelled).to_pylist() == expected.to_pylist()
    assert endlab.label(tmp_path / "in.parquet", columns=["dtz"]).to_arrow().equals(expected)


@pytest.mark.parametrize(
    "positions",
    [FENS, iter(FENS), list(map(chess.Board, FENS)), polars.Series(FENS), pandas.Series(FENS), pyarrow.array(FENS)],
    ids=lambda positions: type(positions).__name__,
)
def test_bare_positions_are_labelled(positions):
    assert endlab.label(positions).to_polars()["outcome"].to_list() == [endlab.probe(fen).outcome for fen in FENS]


@pytest.mark.parametrize(
    "rows",
    [[FEN, pandas.NA], pandas.Series([FEN, None], dtype="string"), {"fen": [FEN, pandas.NA]}],
    ids=lambda rows: type(rows).__name__,
)
def test_a_missing_position_is_a_bad_row(rows):
    with pytest.warns(endlab.EndlabWarning):
        errors = endlab.label(rows).to_arrow()["label_error"].to_pylist()
    assert [error is None for error in errors] == [True, False]


def test_a_column_of_nulls_is_kept():
    frame = polars.DataFrame({"fen": [FEN], "nothing": [None]})
    assert endlab.label(frame).to_polars().select("fen", "nothing").equals(frame)


def test_a_list_of_names_is_a_list_of_files(tmp_path):
    (tmp_path / "a.txt").write_text(FEN)
    name = str(tmp_path / "a.txt")

    assert endlab.label([name, name]).to_arrow()["fen"].to_pylist() == [FEN, FEN]
    with pytest.raises(endlab.InputError, match="cannot read"):
        endlab.label(["misspelt.csv", name])


@pytest.mark.parametrize("variant", chess.variant.VARIANTS[1:], ids=lambda variant: variant.uci_variant)
def test_a_board_of_a_variant_is_refused_by_name(variant):
    board = variant(FEN)
    boards = [chess.Board(FEN), board]
    questions = [
        lambda: endlab.probe(board),
        lambda: endlab.map(board, "bk"),
        lambda: endlab.label(board),
        lambda: endlab.label(boards),
        lambda: endlab.label(pandas.Series(boards)),
    ]
    for ask in questions:
        with pytest.raises(endlab.InputError, match=variant.aliases[0]):
            ask()


def test_a_board_of_chess960_is_ordinary_chess():
    assert endlab.probe(chess.Board(FEN, chess960=True)).dtm == endlab.probe(FEN).dtm


def test_a_bad_row_is_warned_of_and_loses_no_other():
    with pytest.warns(endlab.EndlabWarning, match="row 2"):
        labelled = endlab.label([FEN, "8/8 w", FEN])

    rows = labelled.to_polars()
    assert (labelled.labelled, labelled.refused) == (2, 1)
    assert rows["outcome"].to_list() == ["white_wins", None, "white_wins"]
    assert rows["label_error"].is_null().to_list() == [True, False, True]


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        (lambda: endlab.table("KXvK"), "KXvK"),
        (lambda: endlab.table("KQRBvKQR"), "the limit is 6"),
        (lambda: endlab.table("KPvK", where="rank_of(wq) = 2"), "wq"),
        (lambda: endlab.table("KPvK", features=["gap"]), "features must map names to SQL"),
        (lambda: endlab.table(7), "table must be a text"),
        (lambda: endlab.score("KPvK", "dist(wk", predicts="draw"), "dist(wk"),
        (lambda: endlab.score("KPvK", "true", predicts="drawn"), "drawn"),
        (lambda: endlab.score("KPvK", "true", examples=-1), "examples must be from 0 to 100"),
        (lambda: endlab.score("KPvK"), "give a rule"),
        (lambda: endlab.probe(chess.Board()), "32"),
        (lambda: endlab.probe(None), "a position must be"),
        (lambda: endlab.label({"board": [1]}), "fen_column="),
        (lambda: endlab.find("KPvK", sample=3, limit=3), "not both"),
        (lambda: endlab.map(FEN, "wq"), "wq"),
        (lambda: endlab.prove("KRvK", "true", side="red"), "side must be"),
        (lambda: endlab.discover("KRvK", side="black"), "strategy=True"),
        (lambda: endlab.run("no-such-study"), "no-such-study"),
        (lambda: endlab.configure(memory="lots"), "lots"),
    ],
)
def test_bad_input_is_a_value_error_that_names_the_cause(ask, words):
    with pytest.raises(endlab.InputError) as caught:
        ask()
    assert isinstance(caught.value, ValueError)
    assert words in str(caught.value)
    assert " --" not in str(caught.value)


def test_outcomes_are_the_same_from_an_empty_cache_a_full_one_and_one_that_was_cleared(tmp_path, monkeypatch):
    monkeypatch.setenv("ENDLAB_CACHE", str(tmp_path))
    endlab.configure()
    fens = [FEN, "k7/8/8/8/8/8/P7/K7 w", "8/8/8/8/8/2k5/1r6/7K w", "8/8/8/8/8/2k5/1r6/7K w - - 99 80"]
    answers = {fen: as_json("probe", fen, "--outcome", "--no-cache") for fen in fens}
    assert [answer["outcome50"] for answer in answers.values()] == ["white_wins", "draw", "black_wins", "draw"]

    for _ in range(2):
        for _ in range(2):
            assert {fen: endlab.probe(fen, outcome_only=True).to_dict() for fen in fens} == answers
        harness.endlab("cache", "clear", env={"ENDLAB_CACHE": str(tmp_path)})


def test_a_frame_of_ones_own_takes_the_place_of_a_table():
    won, twin = "3k4/8/3K4/3P4/8/8/8/8 w - - 0 50", "8/8/8/8/3p4/3k4/8/3K4 b - - 0 50"
    rows = {"board": [won, twin, "k7/8/8/8/8/8/P7/K7 w"], "eval": [300, -300, 250], "best": ["Kc6", "Kc3", "a4"]}
    own = {"rows": rows, "fen_column": "board", "either_colour": True}

    table = endlab.table("KPvK", columns=["blunder"], move_column="best", **own)
    by_function = endlab.score("KPvK", lambda batch: batch["eval"].to_numpy() > 200, predicts="white_wins", **own)
    by_sql = endlab.score(["KPvK", "KRvK"], "eval > 200", predicts="white_wins", **own)

    assert table.to_arrow()["turned"].to_pylist() == [False, True, False]
    assert table.to_arrow()["blunder"].to_pylist() == [False, False, False]
    assert (by_function.wrong, by_function.missed) == (by_sql.wrong, by_sql.missed) == (1, 1)
    assert endlab.find("KPvK", where="outcome = 'draw'", **own).to_arrow()["eval"].to_pylist() == [250]
    assert endlab.score("KPvK", "true", predicts="draw", sample=50, seed=1).rows == 50

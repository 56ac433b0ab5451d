"""`label`: a user's rows come back whole, with their answers."""

import datetime
import decimal
import gzip
import subprocess

import pyarrow
import pyarrow.parquet
import pytest

from harness import BINARY, as_json, csv_rows, endlab, refusal

WON = "k7/8/1K6/8/8/8/8/7R w - - 0 1"
LOST = "K7/8/1k6/8/8/8/8/7r w - - 0 1"
DRAWN = "k7/8/8/8/8/8/P7/K7 w - - 0 1"
START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
CLEAN = f'id,FEN,note\n007,{WON},"a, ""b""\nc"\n010,{LOST},=1+1\n'
GAME = f"""[White "=cmd()"]
[Black "Black"]
[WhiteElo "2100"]
[FEN "{WON}"]
[Result "1/2-1/2"]

1. Rh7 Kb8 2. Ra7 Kc8 3. Rd7 Kxd7 1/2-1/2
"""


@pytest.fixture
def saved(tmp_path):
    def save(content, name="rows.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


def labelled(*arguments, **options):
    return csv_rows(endlab("label", *arguments, **options).stdout)


def test_cells_come_back_unchanged_and_in_order(saved):
    rows = labelled(saved(CLEAN), "--columns", "dtm")

    assert list(rows[0]) == ["id", "FEN", "note", "table", "outcome", "dtm", "label_error"]
    assert [list(row.values()) for row in rows] == [
        ["007", WON, 'a, "b"\nc', "KRvK", "white_wins", "1", ""],
        ["010", LOST, "=1+1", "KvKR", "black_wins", "2", ""],
    ]


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + CLEAN,
        f'id;FEN;note\r\n007;{WON};"a, ""b""\nc"\r\n010;{LOST};=1+1\r\n',
        "My puzzles,,\n,,\n\n" + CLEAN + ",,\n\n",
        CLEAN.encode("utf-16"),
        gzip.compress(CLEAN.encode()),
    ],
    ids=["bom", "semicolons", "title", "utf-16", "gzip"],
)
def test_a_csv_as_people_save_it_gives_the_clean_result(saved, content):
    assert as_json("label", saved(content)) == as_json("label", saved(CLEAN))


def test_parquet_keeps_its_types(tmp_path):
    own = pyarrow.table(
        {
            "small": pyarrow.array([1, None], pyarrow.uint8()),
            "board": pyarrow.array([WON, DRAWN]).dictionary_encode(),
            "when": pyarrow.array([datetime.datetime(2020, 1, 2), None], pyarrow.timestamp("ms", "UTC")),
            "price": [decimal.Decimal("1.50"), decimal.Decimal("0.25")],
            "tags": [["a", "b"], []],
            "outcome": [0.5, 1.0],
        }
    )
    pyarrow.parquet.write_table(own, tmp_path / "in.parquet")

    endlab("label", tmp_path / "in.parquet", "--fen-column", "board", "--output", tmp_path / "out.parquet")

    out = pyarrow.parquet.read_table(tmp_path / "out.parquet")
    assert out.select(own.column_names).equals(pyarrow.parquet.read_table(tmp_path / "in.parquet"))
    assert out["endlab_outcome"].to_pylist() == ["white_wins", "draw"]


def test_a_bad_row_loses_no_other(saved):
    touching_kings = "kK6/8/8/8/8/8/8/7R w"
    path = saved("\n".join([WON, "nonsense", touching_kings, START, DRAWN]), "fens.txt")

    done = endlab("label", path, status=2)

    rows = csv_rows(done.stdout)
    assert [row["outcome"] for row in rows] == ["white_wins", "", "", "", "draw"]
    assert [bool(row["label_error"]) for row in rows] == [False, True, True, False, False]
    assert "row 2" in done.stderr


def test_too_many_men_are_counted_and_no_error(saved):
    done = endlab("label", saved(f"{START}\n{WON}\n", "fens.txt"))

    assert [row["outcome"] for row in csv_rows(done.stdout)] == ["", "white_wins"]
    assert "1 of the 2 rows" in done.stderr


def test_en_passant_and_the_clock_count_as_in_a_probe(saved):
    fens = [
        "8/8/8/8/pP6/8/8/K6k b - b3 0 1",
        "8/8/8/8/pP6/8/8/K6k b - - 0 1",
        "8/8/8/4k3/8/8/8/R3K3 w - - 0 1",
        "8/8/8/4k3/8/8/8/R3K3 w - - 95 80",
    ]
    columns = ["outcome", "outcome50", "dtm", "dtz"]

    rows = as_json("label", saved("\n".join(fens), "fens.txt"), "--columns", ",".join(columns[1:]))

    probes = [as_json("probe", fen) for fen in fens]
    assert [[row[name] for name in columns] for row in rows] == [[row[name] for name in columns] for row in probes]
    assert rows[0]["outcome"] != rows[1]["outcome"]
    assert [row["outcome50"] for row in rows[2:]] == ["white_wins", "draw"]


def test_features_and_filters_see_both_the_answers_and_the_users_columns(saved):
    path = saved(f"fen,rating\n{WON},900\n{WON},1500\n{DRAWN},1500\n")

    rows = labelled(path, "--feature", "gap=dist(wk, bk)", "--where", "rating > 1000 AND \"table\" = 'KRvK'")

    assert [(row["rating"], row["gap"]) for row in rows] == [("1500", "2")]


def test_a_game_gives_its_blunder_with_the_moves_that_held(saved):
    (blunder,) = labelled(saved(GAME, "club.pgn"), "--where", "move_outcome <> outcome")

    assert (blunder["ply"], blunder["move"], blunder["move_outcome"]) == ("4", "Rd7", "draw")
    assert (blunder["white"], blunder["white_elo"]) == ("'=cmd()", "2100")
    assert "Rh7" in blunder["holding_moves"].split()


def test_a_census_counts_rows_and_games(saved):
    assert labelled(saved(GAME, "club.pgn"), "--by", "table") == [
        {"table": "KRvK", "rows": "6", "games": "1"},
        {"table": "KvK", "rows": "1", "games": "1"},
    ]


def test_the_output_never_replaces_a_file(saved):
    path = saved(CLEAN)

    assert "exists" in refusal("label", path, "--output", path)
    assert path.read_bytes() == CLEAN.encode()


def test_a_run_that_fails_part_way_leaves_no_file(saved, tmp_path):
    whole = gzip.compress("".join(f"{WON[:-1]}{number}\n" for number in range(1, 200_000)).encode())
    path = saved(whole[: len(whole) // 2], "cut.txt.gz")

    assert "cut.txt.gz" in refusal("label", path, "--output", tmp_path / "out.csv")
    assert list(tmp_path.iterdir()) == [path]


def test_a_csv_with_no_column_of_positions_names_the_flag(saved):
    assert "--fen-column" in refusal("label", saved(f"id,board\n1,{WON}\n"))


def test_a_closed_pipe_ends_it_quietly(saved):
    path = saved(f"{WON}\n" * 200_000, "fens.txt")

    script = 'set -o pipefail; "$0" label "$1" | head -1'
    done = subprocess.run(["bash", "-c", script, BINARY, path], capture_output=True, text=True)

    assert (done.returncode, done.stdout) == (0, "fen,table,outcome,label_error\n")

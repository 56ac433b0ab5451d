"""Counts of moves, attacks, and rows of moves, against python-chess and against each other."""

import chess
import pytest

from chess_reference import after, men_after, men_of, plain_columns
from harness import as_json, database, endlab, found, matrix, write_pipeline
from reports import report_of

# Twins, en passant, promotions with a capture, and a stronger side that is Black.
TABLES = ["KPvKP", "KRvKP", "KNNvK", "KvKPP", "KQvKR", "KRPvKR"]


def columns_of(table):
    """Those that python-chess can work out."""
    names = [column["name"] for column in as_json("columns", table)["columns"]]
    men = [name for name in names if name[0] in "wb" and len(name) <= 3]
    return list(plain_columns(chess.Board(), dict.fromkeys(men)))


def scattered(table):
    """A filter that keeps a few thousand rows, and that only a scan can serve."""
    men = [name for name in columns_of(table) if len(name) <= 3]
    scatter = " + ".join(f"{man} * {weight}" for man, weight in zip(men, [7919, 3571, 1013, 389, 101], strict=False))
    return f"({scatter}) % 9973 = 17" + (" AND wp = sq('b7')" if len(men) == 5 else "")


@pytest.mark.parametrize("table", TABLES)
def test_a_scan_agrees_with_python_chess_and_with_lone_positions(tmp_path, table):
    names = [*columns_of(table), "good_moves"]

    rows = found(tmp_path, table, "--where", scattered(table), "--columns", ",".join(names))

    assert len(rows) > 300
    lone = as_json("label", "-", "--columns", ",".join(names), input="\n".join(row["fen"] for row in rows))
    for row, labelled in zip(rows, lone, strict=True):
        board = chess.Board(row["fen"])
        expected = plain_columns(board, men_of(board)) | {"good_moves": labelled["good_moves"]}
        assert {name: row[name] for name in names} == expected, row["fen"]
        assert {name: labelled[name] for name in names} == expected, row["fen"]


@pytest.mark.parametrize("table", TABLES[:-1])
def test_the_columns_after_a_move_are_those_of_the_position_that_it_leads_to(tmp_path, table):
    names = columns_of(table)
    answers = ["outcome", "dtm", "dtz", "good_moves"]
    wanted = ",".join(f"after_{name}" for name in [*names, *answers])

    rows = found(tmp_path, table, "--moves", "--where", scattered(table), "--columns", wanted, "--limit", 6000)

    fens = []
    for row in rows:
        board = chess.Board(row["fen"])
        move = board.parse_san(row["move"])
        later = after(board, move)
        assert {name: row[f"after_{name}"] for name in names} == plain_columns(later, men_after(board, move)), row
        fens.append(later.epd())

    lone = as_json("label", "-", "--columns", ",".join(answers[1:]), input="\n".join(fens))
    assert [[row[f"after_{name}"] for name in answers] for row in rows] == [[it[n] for n in answers] for it in lone]


@pytest.mark.parametrize(("table", "name"), [("KPvK", "KPvK"), ("king-race:6x7", "king-race_6x7")])
def test_the_counts_of_moves_are_those_of_the_rows_of_moves(tmp_path, table, name):
    endlab("export", table, "--moves", "--columns", "legal_moves,good_moves", "--output", tmp_path)

    mover_loses = "outcome = CASE WHEN white_to_move THEN 'black_wins' ELSE 'white_wins' END"
    counts = f"""
        SELECT COLUMNS('^(wk|bk|wp|white_to_move)'), legal_moves, good_moves, count(*) AS moves,
            count_if(move_outcome = outcome AND NOT {mover_loses}) AS holding
        FROM "{name}" GROUP BY ALL"""
    with database(tmp_path) as connection:
        query = f"SELECT count(*) > 1000, bool_and(legal_moves = moves AND good_moves = holding) FROM ({counts})"
        assert connection.sql(query).fetchall() == [(True, True)]


def test_a_rule_about_the_move_is_judged_by_its_outcome():
    flags = ["KRvK", "--moves", "--where", "white_to_move", "--predicts", "draw"]
    hangs = ["--feature", "hangs=wr_attacked AND NOT wr_defended"]

    of_the_move = as_json("score", *flags, *hangs, "--rule", "after_hangs")
    of_the_position = as_json("score", *flags, *hangs, "--rule", "hangs")

    assert (of_the_move["precision"], of_the_position["precision"]) == (100, 0)
    assert matrix(of_the_move)[True, "draw"] == of_the_move["fires"] > 0


def test_a_stored_pipeline_keeps_its_own_meaning_of_a_new_name(tmp_path):
    study = """
        features = { good_moves = "7", wr_attacked = "wk = 0", after_wk = "1" }
        dataset = [{ name = "rook", table = "KRvK", where = "bk = 63 AND wr = 20", moves = true }]
        claim = [{ statement = "Ours", holds = "good_moves = 7 AND after_wk = 1 AND wr_attacked = (wk = 0)" }]
    """

    endlab("run", write_pipeline(tmp_path, study), "--output", tmp_path / "out")

    assert "**holds**" in report_of(tmp_path / "out")

"""The rows of chess tables, against python-chess and against each other."""

import collections

import chess
import polars
import pytest

from harness import as_json, database, endlab, refusal

SYMMETRIES = [chess.flip_horizontal, chess.flip_vertical, chess.flip_diagonal]


@pytest.mark.parametrize(
    ("name", "table"),
    [*((name, "KPvK") for name in ["kpvk", "KPK", "kpk", "KP-K"]), ("KPBvK", "KBPvK"), ("KvKP", "KvKP")],
)
def test_a_table_has_several_spellings(name, table):
    assert as_json("columns", name)["table"] == table


@pytest.mark.parametrize(
    ("name", "cause"), [("KQRvKRBN", "limit is 6"), ("KPv", "king"), ("KXvK", "`x`"), ("KKvK", "kings"), ("go", "KPvK")]
)
def test_a_bad_name_is_refused(name, cause):
    assert cause in refusal("solve", name)


@pytest.mark.parametrize("table", ["KvK", "KRvK", "KvKP", "KNNvK", "KRvKB", "KPPvK", "KPvKP", "KNvKP"])
def test_counts_agree_however_they_are_made(tmp_path, table):
    solved = as_json("solve", table, "--columns", "dtm,dtz")["counts"]
    assert as_json("solve", table, "--columns", "dtm,dtz", "--where", "wk + bk > 0")["counts"] == solved
    endlab("export", table, "--canonical", "--output", tmp_path)
    with database(tmp_path) as connection:
        weights = connection.sql(f"SELECT white_to_move, outcome, sum(weight) FROM {table} GROUP BY ALL").fetchall()
    assert sorted(weights) == sorted((count["white_to_move"], count["outcome"], count["rows"]) for count in solved)


def images(board):
    boards = [board]
    for symmetry in SYMMETRIES[: 1 if board.pawns else 3]:
        boards += [image.transform(symmetry) for image in boards]
    return {image.epd() for image in boards}


@pytest.mark.parametrize("table", ["KQvK", "KBBvK", "KRvKN", "KPvKP", "KvKPP", "KPvKR"])
def test_rows_describe_their_positions(tmp_path, table):
    columns = "fen,in_check,can_capture,can_promote,quiet,outcome_after_pass,dtm"
    endlab("export", table, "--canonical", "--columns", columns, "--output", tmp_path)
    with database(tmp_path) as connection:
        rare = f"FROM {table} WHERE weight = 4 OR dtm = 0 LIMIT 300"
        sample = connection.sql(f"({rare}) UNION ALL (FROM {table} USING SAMPLE reservoir(1500) REPEATABLE (1))").pl()
    for row in sample.iter_rows(named=True):
        board = chess.Board(row["fen"])
        men = collections.defaultdict(list)
        for name, square in row.items():
            if name[0] in "wb" and len(name) <= 3:
                men[name[1].upper() if name[0] == "w" else name[1]].append(square)
        assert men == {
            piece.symbol(): list(board.pieces(piece.piece_type, piece.color)) for piece in board.piece_map().values()
        }
        assert not board.was_into_check()
        assert (row["white_to_move"], row["in_check"]) == (board.turn, board.is_check())
        assert row["can_capture"] == any(board.generate_legal_captures())
        assert row["can_promote"] == any(move.promotion for move in board.legal_moves)
        assert row["quiet"] == (not (row["in_check"] or row["can_capture"] or row["can_promote"]))
        assert (row["outcome_after_pass"] is None, row["dtm"] == 0) == (board.is_check(), board.is_checkmate())
        assert row["weight"] == len(images(board))
        pawns = men["P"] + men["p"]
        assert pawns[0] % 8 < 4 if pawns else row["wk"] // 8 <= row["wk"] % 8 < 4


@pytest.mark.parametrize(
    ("table", "where"),
    [
        ("KPvKQ", "wp = sq('g7') AND bq IN (sq('h8'), sq('g8'), sq('a7'), sq('g1'))"),
        ("KRvKP", "bp = sq('a2') AND wr IN (sq('b1'), sq('a1'), sq('h2'), sq('a8'))"),
        ("KBvKP", "bp = sq('d2') AND wb IN (sq('c1'), sq('e1'), sq('h6'))"),
        ("KPPvK", "wp2 = sq('f7') AND wp1 IN (sq('b7'), sq('f6'))"),
    ],
)
def test_a_promotion_counts_only_if_it_is_legal(tmp_path, table, where):
    """Blocked, pinned, in check, by a capture, and shielded by the other king."""
    endlab("export", table, "--columns", "fen,can_promote", "--where", where, "--output", tmp_path)
    with database(tmp_path) as connection:
        rows = connection.sql(f"SELECT fen, can_promote FROM {table}").fetchall()
    assert {can_promote for _, can_promote in rows} == {True, False}
    for fen, can_promote in rows:
        moves = chess.Board(fen).generate_legal_moves(chess.BB_RANK_2 | chess.BB_RANK_7, chess.BB_BACKRANKS)
        assert can_promote == any(move.promotion for move in moves), fen


def test_a_pass_gives_the_outcome_of_the_other_side_to_move(tmp_path):
    endlab("export", "KPvKP", "--columns", "outcome_after_pass", "--where", "wp < 24", "--output", tmp_path)
    with database(tmp_path) as connection:
        join = "(a.wk, a.bk, a.wp, a.bp, a.white_to_move) = (b.wk, b.bk, b.wp, b.bp, NOT b.white_to_move)"
        differing = f"FROM KPvKP a LEFT JOIN KPvKP b ON {join} WHERE a.outcome_after_pass IS DISTINCT FROM b.outcome"
        assert connection.sql(f"SELECT count(*) {differing}").fetchall()[0] == (0,)


def box_of_bare_king(board):
    """The squares that Black's king could walk to, and those of them that it can step to."""
    king = board.king(chess.BLACK)
    board = board.copy()
    board.remove_piece_at(king)

    def steps_from(square):
        near = chess.SquareSet(chess.BB_KING_ATTACKS[square])
        return {other for other in near if not board.is_attacked_by(chess.WHITE, other)}

    box = set() if board.is_attacked_by(chess.WHITE, king) else {king}
    waiting = steps_from(king)
    while waiting:
        box |= waiting
        waiting = set().union(*map(steps_from, waiting)) - box
    return box, steps_from(king)


@pytest.mark.parametrize("table", ["KRvK", "KQvK", "KBBvK", "KBNvK"])
def test_a_kings_box_is_where_it_could_walk(tmp_path, table):
    endlab("find", table, "--sample", 400, "--columns", "bk_box,bk_reach,bk_flight", "--output", tmp_path / "rows.csv")

    for row in polars.read_csv(tmp_path / "rows.csv").iter_rows(named=True):
        board = chess.Board(row["fen"])
        corners = chess.SquareSet(chess.BB_CORNERS)
        if table == "KBNvK":
            corners &= chess.BB_DARK_SQUARES if board.bishops & chess.BB_DARK_SQUARES else chess.BB_LIGHT_SQUARES

        def farthest(squares, corners=corners):
            walks = (min(chess.square_manhattan_distance(it, corner) for corner in corners) for it in squares)
            return max(walks, default=0)

        box, steps = box_of_bare_king(board)
        assert (row["bk_box"], row["bk_reach"], row["bk_flight"]) == (len(box), farthest(box), farthest(steps)), row

"""What python-chess says of a position, under the names of endlab's columns."""

import chess


def men_of(board):
    """Each man's square, by its column."""
    squares = {}
    for colour, side in [(chess.WHITE, "w"), (chess.BLACK, "b")]:
        for kind in chess.PIECE_TYPES:
            twins = sorted(board.pieces(kind, colour))
            for number, square in enumerate(twins, start=1):
                squares[f"{side}{chess.piece_symbol(kind)}{number if len(twins) > 1 else ''}"] = square
    return squares


def men_after(board, move):
    """Twins keep their names, and a man that is captured or promoted has no square."""
    captured = move.to_square
    if board.is_en_passant(move):
        captured = chess.square(chess.square_file(move.to_square), chess.square_rank(move.from_square))

    moved = {captured: None, move.from_square: None if move.promotion else move.to_square}
    return {name: moved.get(square, square) for name, square in men_of(board).items()}


def plain_columns(board, men):
    """Those that need no solving."""
    moves = list(board.legal_moves)
    columns = {
        "legal_moves": len(moves),
        "in_check": board.is_check(),
        "can_capture": any(map(board.is_capture, moves)),
        "can_promote": any(move.promotion for move in moves),
    }

    for name, square in men.items():
        columns[name] = square
        if name[1] != "k":
            own = name[0] == "w"
            columns[f"{name}_attacked"] = None if square is None else board.is_attacked_by(not own, square)
            columns[f"{name}_defended"] = None if square is None else board.is_attacked_by(own, square)
    return columns


def after(board, move):
    later = board.copy(stack=False)
    later.push(move)
    return later


def syzygy_outcome(syzygy, board):
    """With no fifty-move rule."""
    for_the_mover = syzygy.probe_wdl(board)
    if for_the_mover == 0:
        return "draw"
    return "white_wins" if (for_the_mover > 0) == board.turn else "black_wins"


def holding_moves(syzygy, board):
    """The moves that keep the outcome. A lost position has none."""
    if syzygy.probe_wdl(board) < 0:
        return []
    outcome = syzygy_outcome(syzygy, board)
    return [move for move in board.legal_moves if syzygy_outcome(syzygy, after(board, move)) == outcome]

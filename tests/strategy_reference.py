"""A plain checker of strategies, which shares nothing with endlab's: it repeats a sweep until nothing changes."""

from dataclasses import dataclass


@dataclass
class Move:
    # The position that it leads to, or None if it leaves the table.
    target: str | None
    outcome: str
    # For each step, whether it fits, and the value of its preference.
    fits: list
    costs: list


@dataclass
class Position:
    white_to_move: bool
    outcome: str
    moves: list


def deciding_step(position):
    fitting = [step for move in position.moves for step, fits in enumerate(move.fits) if fits]
    return min(fitting, default=None)


def allowed_moves(position, side):
    """None if no step fits."""
    if position.white_to_move != (side == "white") or not position.moves:
        return position.moves

    step = deciding_step(position)
    if step is None:
        return None

    def cost(move):
        return float("inf") if move.costs[step] is None else move.costs[step]

    fitting = [move for move in position.moves if move.fits[step]]
    return [move for move in fitting if cost(move) == min(map(cost, fitting))]


def sound_positions(positions, side, wanted):
    """The allowed moves of each position in which the very next move cannot go wrong."""
    allowed = {key: allowed_moves(it, side) for key, it in positions.items() if it.outcome in wanted}
    return {
        key: moves for key, moves in allowed.items() if moves is not None and all(it.outcome in wanted for it in moves)
    }


def plies_to_win(positions, side):
    """The longest game from each position in which the strategy must win."""
    waiting = sound_positions(positions, side, {f"{side}_wins"})
    plies = {None: 0}

    while ready := [key for key, moves in waiting.items() if all(move.target in plies for move in moves)]:
        for key in ready:
            plies[key] = max((1 + plies[move.target] for move in waiting.pop(key)), default=0)
    del plies[None]
    return plies


def held_positions(positions, side):
    held = sound_positions(positions, side, {f"{side}_wins", "draw"})

    def can_fail(moves):
        return any(move.target is not None and move.target not in held for move in moves)

    while failing := [key for key, moves in held.items() if can_fail(moves)]:
        for key in failing:
            del held[key]
    return set(held)

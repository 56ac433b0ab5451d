"""The lab's board: a map of outcomes on which the men can be moved."""

import re
from pathlib import Path
from typing import Any

import anywidget
import traitlets

import endlab

FOLDER = Path(__file__).parent
CANDIDATES = 12
OTHER_SIDE = {"w": "b", "b": "w"}
SIDE_TO_MOVE = re.compile(r"(?<= )[wb]\b")


def first_position(table_or_position: str) -> str:
    """The position itself, or one of the table's in which the square of Black's king matters much."""
    if "/" in table_or_position or " " in table_or_position:
        return table_or_position

    def lesser_squares(position: str) -> int:
        outcomes = [outcome for outcome in endlab.map(position, "bk").squares.values() if outcome]
        return len(outcomes) - max(map(outcomes.count, outcomes))

    candidates = endlab.find(table_or_position, sample=CANDIDATES).positions
    return max((str(found.position) for found in candidates), key=lesser_squares)


class Board(anywidget.AnyWidget):
    """The page says what the user did, in `request`, and draws the `view` that comes back."""

    _esm = FOLDER / "board.js"
    _css = FOLDER / "board.css"

    request = traitlets.Dict().tag(sync=True)
    view = traitlets.Dict().tag(sync=True)

    def __init__(self, position: str) -> None:
        super().__init__()
        self._show(endlab.map(position, "bk"))
        self.observe(self._answer, "request")

    def _show(self, mapped: endlab.Map) -> None:
        self.map = mapped
        self.view = {
            "svg": mapped.svg(with_man=True),
            "position": mapped.position,
            "man": mapped.man,
            "men": dict(mapped.men),
            "squares": dict(mapped.squares),
            "problem": "",
        }

    def _answer(self, change: Any) -> None:
        try:
            self._show(self._changed(change["new"]))
        except endlab.Error as error:
            self.view = {**self.view, "problem": str(error)}

    def _changed(self, request: dict[str, Any]) -> endlab.Map:
        position = self.map.position
        if request["action"] == "pass":
            return endlab.map(SIDE_TO_MOVE.sub(lambda side: OTHER_SIDE[side[0]], position, count=1), self.map.man)

        lifted = endlab.map(position, request["man"])
        if request["action"] == "lift":
            return lifted

        square = request["square"]
        if (moved := lifted.positions[square]) is None:
            raise endlab.InputError(f"with {lifted.man} on {square}, the position is illegal")
        # Like men are named in the order of their squares, so a move may change this one's name.
        return endlab.map(moved, square)

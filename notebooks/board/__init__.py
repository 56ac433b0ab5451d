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
    """The page says what the user did, in `gestures`, and draws the `view` that comes back.

    `gestures` is a list that grows, since a busy marimo passes on only the last change of a trait.
    """

    _esm = FOLDER / "board.js"
    _css = FOLDER / "board.css"

    gestures: traitlets.List[dict[str, str]] = traitlets.List().tag(sync=True)
    view = traitlets.Dict().tag(sync=True)

    def __init__(self, position: str) -> None:
        super().__init__()
        self._show(endlab.map(position, "bk"))
        self.observe(self._answer, "gestures")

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
        for gesture in change["new"][len(change["old"]) :]:
            try:
                self._show(self._after(gesture))
            except endlab.Error as error:
                self.view = {**self.view, "problem": str(error)}

    def _after(self, gesture: dict[str, str]) -> endlab.Map:
        position = self.map.position
        if gesture["action"] == "pass":
            return endlab.map(SIDE_TO_MOVE.sub(lambda side: OTHER_SIDE[side[0]], position, count=1), self.map.man)

        # A gesture that starts on an empty square is about the mapped man.
        touched = next((man for man, square in self.map.men.items() if square == gesture["from"]), self.map.man)
        lifted = endlab.map(position, touched)
        square = gesture["to"]
        if square == lifted.men[touched]:
            return lifted

        if (moved := lifted.positions[square]) is None:
            raise endlab.InputError(f"with {lifted.man} on {square}, the position is illegal")
        # Like men are named in the order of their squares, so a move may change this one's name.
        return endlab.map(moved, square)

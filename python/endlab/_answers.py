"""Answers. Their attributes are the JSON fields of their commands, which docs/cli.md lists."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Self

from ._cached import cached_property
from ._errors import InputError
from ._positions import PAGE_LENGTH, Pages
from ._rows import Rows
from ._snapshot import Native, Snapshot

if TYPE_CHECKING:
    from . import _native

# So many take about a gigabyte.
MOST_PLAIN_POSITIONS = 1_000_000


class Record(dict[str, Any]):
    """A part of an answer: a dict whose keys are attributes too."""

    def __getattribute__(self, name: str) -> Any:
        # A field comes before a method, since a group of a breakdown has `values`.
        return self[name] if name in self else super().__getattribute__(name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]

    def __reduce__(self) -> tuple[type[Record], tuple[dict[str, Any]]]:
        return Record, (dict(dict.items(self)),)


# `json.loads` would make a decoder for every answer.
RECORDS = json.JSONDecoder(object_hook=Record)


class Answer:
    """What a question gives. It prints as its command's text, and draws itself in a notebook."""

    def __init__(self, native: Native) -> None:
        self._native = native

    @cached_property
    def _fields(self) -> Record:
        fields: Record = RECORDS.decode(self._native.json())
        return fields

    def to_dict(self) -> dict[str, Any]:
        """What the command prints with `--json`, as plain dicts and lists."""
        fields: dict[str, Any] = json.loads(self._native.json())
        return fields

    def __reduce__(self) -> tuple[type[Self], tuple[Any, ...]]:
        return type(self), (Snapshot.of(self._native),)

    def __getitem__(self, name: str) -> Any:
        return self._fields[name]

    # A type checker is to know only the fields that each class declares.
    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if name.startswith("_") or name not in self._fields:
                raise AttributeError(f"{type(self).__name__} has no field {name!r}", name=name, obj=self)
            return self._fields[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._fields]

    def __repr__(self) -> str:
        return self._native.text()

    def _repr_html_(self) -> str:
        return self._native.html()


class AnswerWithRows(Answer, Rows):
    """An answer that is an Arrow stream too."""

    def _stream(self) -> _native.Stream:
        return stream_of(self._native)


def stream_of(answer: Native) -> _native.Stream:
    if (stream := answer.stream()) is None:
        raise InputError("the rows went to the file that output= names")
    return stream


class Score(Answer):
    """How some rules fare. The first rule's fields are its own too. Shares are percentages.

    A condition that predicts nothing has only `matrix`, and no score.
    """

    table: str
    rules: list[Record]
    name: str
    sql: str
    predicts: list[str]
    rows: int
    unsettled: int
    matrix: list[Record]
    fires: int
    wrong: int
    missed: int
    accuracy: float | None
    baseline: float | None
    precision: float | None
    coverage: float | None
    breakdowns: list[Record]
    counterexamples: list[Record]
    games: int
    occurrences: int
    reading: Record
    weighted: Record


class Probe(Answer):
    """A position's result, its moves from the best down, and best play."""

    position: str
    outcome: str | None
    outcome_at_least: str
    outcome_at_most: str
    outcome50: str | None
    dtm: int | None
    dtz: int | None
    moves: list[Record]
    line: list[str]
    pgn: str
    link: str | None


class Found(AnswerWithRows):
    """Some positions: as `positions`, and as an Arrow stream. `rows` counts all that match, if they were counted."""

    rows: int | None
    unsettled: int
    written: int
    path: str

    def __init__(self, native: Native, list_all: Callable[[], Native] | None = None) -> None:
        """With `list_all`, `native` has only the rows to show, and the others are listed when they are read."""
        super().__init__(native)
        self._list_all = list_all if list_all and native.listed() < self["rows"] else None

    @cached_property
    def _whole(self) -> Native:
        return self._list_all() if self._list_all else self._native

    def _stream(self) -> _native.Stream:
        return stream_of(self._whole)

    def _heading(self) -> _native.Stream:
        return stream_of(self._native)

    @cached_property
    def positions(self) -> Sequence[Record]:
        """A record for each row: a list, or for more than 10,000 a sequence that makes them as they are read."""
        if "path" in self._fields:
            raise AttributeError

        length = self["rows"] if self._list_all else self._native.listed()
        if length <= PAGE_LENGTH:
            return page_of(self._whole, 0)
        return Pages(length, page_of(self._native, 0), lambda start: page_of(self._whole, start))

    def __getitem__(self, name: str) -> Any:
        return self.positions if name == "positions" else super().__getitem__(name)

    def to_dict(self) -> dict[str, Any]:
        fields = super().to_dict()
        if "path" in fields:
            return fields

        if len(self.positions) > MOST_PLAIN_POSITIONS:
            raise InputError(
                f"{len(self.positions):,} positions are too many for plain dicts; the limit is "
                f"{MOST_PLAIN_POSITIONS:,}\nhelp: add limit=, or read them with to_arrow() or to_polars()"
            )
        return fields | {"positions": [dict(dict.items(position)) for position in self.positions]}

    def __reduce__(self) -> tuple[type[Self], tuple[Any, ...]]:
        return type(self), (Snapshot.of(self._native), self._list_all)


def page_of(answer: Native, start: int) -> list[Record]:
    page: list[Record] = RECORDS.decode(answer.positions(start, PAGE_LENGTH))
    return page


class Labelled(AnswerWithRows):
    """The user's rows and their answers, as an Arrow stream, and the counts of what became of them."""

    rows: int
    labelled: int
    too_many_men: int
    refused: int
    written: int
    without_task: int
    marked: int
    reading: Record


class Map(Answer):
    """What happens with one man on each square. An illegal square has None.

    A plain diagram has only `position` and `link`.
    """

    table: str
    position: str
    link: str | None
    man: str
    squares: dict[str, Any]
    illegal: list[str]
    unsettled: dict[str, Record]
    shown: str
    drawn_by_clock: int
    men: dict[str, str]
    positions: dict[str, str | None]

    def svg(self, *, colour: bool = True, with_man: bool = False) -> str:
        """The board and its legend, as a picture. `with_man` puts the lifted man back on its square."""
        return self._native.svg(colour, with_man) or ""


class Proof(Answer):
    """How a strategy fares against every defence."""

    table: str
    side: str
    goal: str
    positions: int
    proved: int
    longest: int | None
    steps: list[Record]
    counterexamples: list[Record]
    game: Record | None


class Discovery(Answer):
    """A list of rules, as SQL, English, C and Rust, and its score on all the rows.

    A strategy has only `table`, `terms`, `pipeline`, and the attributes of a `Proof`.
    """

    table: str
    domain: Any
    sql: str
    english: str
    each_rule: list[Record]
    terms: list[str]
    mirrored: bool
    c: str
    rust: str
    rules: int
    conditions: int
    predicts: list[str]
    rows: int
    unsettled: int
    matrix: list[Record]
    abstained: int
    fires: int
    wrong: int
    missed: int
    accuracy: float | None
    baseline: float | None
    precision: float | None
    coverage: float | None
    before: Record | None
    pipeline: str
    side: str
    goal: str
    positions: int
    proved: int
    longest: int | None
    steps: list[Record]
    counterexamples: list[Record]
    game: Record | None


class Columns(Answer):
    """What expressions on a table may use."""

    table: str
    columns: list[Record]
    functions: list[Record]


class Runs(Answer):
    """The studies that were run, each with the path of its report."""

    studies: list[Record]

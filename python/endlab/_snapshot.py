"""An answer in a form that can be pickled, such as on its way back from a worker."""

from __future__ import annotations

import zlib
from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING, TypeAlias

from . import _native
from ._positions import PAGE_LENGTH

if TYPE_CHECKING:
    import pyarrow


@dataclass(frozen=True)
class Snapshot:
    """All that a native answer can give, behind the same methods."""

    fields: str
    printed: str
    drawn: str
    pictures: dict[tuple[bool, bool], str | None]
    rows: pyarrow.Table | None
    position_count: int
    pages: dict[int, bytes]
    """The compressed JSON of each page of positions, by its start."""

    @classmethod
    def of(cls, answer: Native) -> Snapshot:
        if isinstance(answer, Snapshot):
            return answer

        styles = product([False, True], [False, True])
        pictures = {style: answer.svg(*style) for style in styles}
        starts = range(0, answer.listed(), PAGE_LENGTH)
        pages = {start: zlib.compress(answer.positions(start, PAGE_LENGTH).encode(), level=1) for start in starts}
        return cls(answer.json(), answer.text(), answer.html(), pictures, rows_of(answer), answer.listed(), pages)

    def json(self) -> str:
        return self.fields

    def text(self) -> str:
        return self.printed

    def html(self) -> str:
        return self.drawn

    def svg(self, in_colour: bool, with_man: bool) -> str | None:
        return self.pictures[in_colour, with_man]

    def listed(self) -> int:
        return self.position_count

    def positions(self, start: int, count: int) -> str:
        return zlib.decompress(self.pages[start]).decode() if self.pages else "[]"

    def stream(self) -> _native.Stream | None:
        return None if self.rows is None else _native.Stream(self.rows)


Native: TypeAlias = _native.Answer | Snapshot


def rows_of(answer: _native.Answer) -> pyarrow.Table | None:
    if (stream := answer.stream()) is None:
        return None

    import pyarrow

    return pyarrow.table(stream)

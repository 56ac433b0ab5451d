"""The positions of a long list. Each takes a kilobyte as a record, so only one page is spelt out at a time."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar, overload

Item = TypeVar("Item")

PAGE_LENGTH = 10_000


class Pages(Sequence[Item]):
    """A list that cannot be changed, whose items are made when they are read."""

    def __init__(self, length: int, first: list[Item], page_at: Callable[[int], list[Item]]) -> None:
        """`first` has the items that are at hand, and `page_at` gives the page that starts at an index."""
        self._length = length
        self._page_at = page_at
        self._start = 0
        self._page = first

    def __len__(self) -> int:
        return self._length

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> list[Item]: ...
    def __getitem__(self, index: int | slice) -> Item | list[Item]:
        if isinstance(index, slice):
            return [self[each] for each in range(self._length)[index]]

        index = range(self._length)[index]
        start, page = self._start, self._page
        if not start <= index < start + len(page):
            start = index - index % PAGE_LENGTH
            page = self._page_at(start)
            self._start, self._page = start, page
        return page[index - start]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sequence):
            return NotImplemented
        return len(self) == len(other) and all(mine == theirs for mine, theirs in zip(self, other, strict=True))

    def __reduce__(self) -> tuple[type[list[Item]], tuple[list[Item]]]:
        return list, (self[:],)

    def __repr__(self) -> str:
        return f"<{self._length:,} positions>"

"""What all sources of rows share: the Arrow stream, and the ways into each library."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas
    import polars
    import pyarrow

    from ._native import Stream


class Rows(ABC):
    """Rows that Polars, pyarrow, pandas and DuckDB take as an Arrow stream, any number of times."""

    @abstractmethod
    def _stream(self) -> Stream:
        """A new stream of the rows."""

    def _heading(self) -> Stream:
        """A stream with their columns, which costs no solving."""
        return self._stream()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._stream().__arrow_c_stream__()

    def __arrow_c_schema__(self) -> object:
        return self._heading().schema_capsule()

    @property
    def schema(self) -> pyarrow.Schema:
        """The columns and their types."""
        import pyarrow

        return pyarrow.schema(self)

    def batches(self) -> Iterator[pyarrow.RecordBatch]:
        """The rows in order, a batch at a time."""
        return self._stream()

    def to_arrow(self) -> pyarrow.Table:
        """All the rows, as a table of pyarrow."""
        import pyarrow

        return pyarrow.Table.from_batches(self.batches(), self.schema)

    def to_polars(self) -> polars.DataFrame:
        """All the rows, as a frame of Polars."""
        import polars

        return polars.DataFrame(self)

    def to_pandas(self) -> pandas.DataFrame:
        """All the rows, as a frame of pandas."""
        return self.to_arrow().to_pandas()

"""The one type of result."""

from collections.abc import Iterator, Sequence
from io import StringIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from corpusdb.errors import unknown
from corpusdb.export import formats

if TYPE_CHECKING:
    import pandas
    import polars

SHOWN_ROWS = 30


class Table:
    """Rows in memory, free of their database. Iterating gives a dict for each row, and `table["f"]` a column.

    `brief` names the columns that the formats for reading (table, md, latex) show; the others hold them all.
    """

    def __init__(self, data: pa.Table, brief: Sequence[str] | None = None) -> None:
        self._data, self._brief = data, brief

    @property
    def columns(self) -> list[str]:
        return self._data.column_names

    def __len__(self) -> int:
        return self._data.num_rows

    def __iter__(self) -> Iterator[dict[str, Any]]:
        for batch in self._data.to_batches(10_000):
            yield from batch.to_pylist()

    def __getitem__(self, key: int | str) -> Any:
        if isinstance(key, str):
            return self.select([key])._data.column(0).to_pylist()
        return self._data.slice(range(len(self))[key], 1).to_pylist()[0]

    def __repr__(self) -> str:
        more = f"... {len(self):,} rows in all" if len(self) > SHOWN_ROWS else ""
        return (Table(self._data.slice(0, SHOWN_ROWS), self._brief).to_text() + more).rstrip()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._data.__arrow_c_stream__(requested_schema)

    def select(self, columns: Sequence[str]) -> "Table":
        """Just these columns, in every format."""
        for name in columns:
            if name not in self.columns:
                raise unknown("column", name, self.columns)
        return Table(self._data.select(list(columns)))

    def to_arrow(self) -> pa.Table:
        return self._data

    def to_pandas(self) -> "pandas.DataFrame":
        return self._data.to_pandas()

    def to_polars(self) -> "polars.DataFrame":
        import polars

        return polars.DataFrame(self._data)

    def to_text(self, format: str = "table") -> str:
        self.print(buffer := StringIO(), format)
        return buffer.getvalue()

    def print(self, stream: Any, format: str = "table") -> None:
        formats.print_to(stream, self._for(format), format)

    def write(self, path: str | Path, format: str | None = None) -> None:
        """Save as the extension says, unless a format is given. The file appears whole or not at all."""
        format = formats.for_file(Path(path), format)
        formats.save(Path(path), self._for(format), format)

    def _for(self, format: str) -> pa.Table:
        return self._data.select(list(self._brief)) if self._brief and formats.get(format).brief else self._data

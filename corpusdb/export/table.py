"""The one type of result."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from io import StringIO
from itertools import chain, takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pyarrow as pa

from corpusdb import columns
from corpusdb.errors import CorpusError, unknown
from corpusdb.export import formats
from corpusdb.spelling import normalise

if TYPE_CHECKING:
    import pandas
    import polars

SHOWN_ROWS = 30
_NO_LINES = "This table's rows do not count hits, so they have no lines."


class Lines(NamedTuple):
    """The arguments of `Corpus.kwic` that give the lines behind a row."""

    pattern: str
    where: str | None


class Table:
    """Rows in memory, free of their database. Iterating gives a dict for each row, and `table["f"]` a column.

    `brief` names the columns that the formats for reading (table, md, latex) show; the others hold them all.
    `total` is the number of hits behind a concordance or a frequency list.
    """

    def __init__(
        self,
        data: pa.Table,
        brief: Sequence[str] | None = None,
        *,
        lines: Callable[[dict[str, Any]], Lines] | None = None,
        total: int | None = None,
    ) -> None:
        self._data, self._brief, self._lines, self.total = data, brief, lines, total

    @property
    def columns(self) -> list[str]:
        return self._data.column_names

    def __len__(self) -> int:
        return self._data.num_rows

    def __iter__(self) -> Iterator[dict[str, Any]]:
        for batch in self._data.to_batches(10_000):
            yield from batch.to_pylist()

    def __getitem__(self, key: int | str | slice) -> Any:
        if isinstance(key, slice):
            rows = columns.numbers(np.arange(len(self))[key])
            return Table(self._data.take(rows), self._brief, lines=self._lines, total=self.total)
        if isinstance(key, str):
            return self.select([key])._data.column(0).to_pylist()
        return self._data.slice(range(len(self))[key], 1).to_pylist()[0]

    def __repr__(self) -> str:
        more = f"... {len(self):,} rows in all" if len(self) > SHOWN_ROWS else ""
        return (self.head(SHOWN_ROWS).to_text() + more).rstrip()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._data.__arrow_c_stream__(requested_schema)

    def head(self, rows: int) -> "Table":
        return Table(self._data.slice(0, rows), self._brief, lines=self._lines, total=self.total)

    def select(self, names: str | Sequence[str]) -> "Table":
        """Just these columns, in every format."""
        names = [names] if isinstance(names, str) else names
        for name in names:
            if name not in self.columns:
                raise unknown("column", name, self.columns)
        return Table(self._data.select(list(names)))

    def lines(self, row: int | str) -> Lines:
        """What finds the lines behind a row, given by its index or by a word in it."""
        if not self._lines:
            raise CorpusError(_NO_LINES)
        if isinstance(row, str):
            whole = (cells for cells in self if {row, normalise(row)} & set(map(str, _names(cells))))
            within = (cells for cells in self if any(row in str(cell).split() for cell in _names(cells)))
            found = next(chain(whole, within), None)
        else:
            found = self[row] if -len(self) <= row < len(self) else None
        if found is None:
            raise CorpusError(f"The table's {len(self):,} rows hold no such row. Give a row's number, or a word in it.")
        return self._lines(found)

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
        path = Path(os.path.expanduser(path))
        format = formats.for_file(path, format)
        formats.save(path, self._for(format), format)

    def _for(self, format: str) -> formats.Parts:
        brief = self._brief and formats.get(format).brief
        return {"": self._data.select(list(self._brief or ())) if brief else self._data}


def _names(row: dict[str, Any]) -> Iterator[Any]:
    """The cells that say what a row counts, which come before its counts."""
    names = takewhile(lambda name: name != "f" or "section" in row, row)
    return (row[name] for name in names if name != "rank" and ("section" not in row or isinstance(row[name], str)))


class Summarised(Table):
    """A paper's table. JSON gives its `summary` instead."""

    def __init__(self, data: pa.Table, summary: pa.Table) -> None:
        super().__init__(data)
        self.summary, self.detail = Table(summary), Table(data)

    def _for(self, format: str) -> formats.Parts:
        return (self.summary if format == "json" else self.detail)._for(format)


class Report(Table):
    """Several tables as one, with a first column `section`. The formats for reading show each under its name.

    `shown` cuts a section there to its first rows.
    """

    def __init__(self, sections: Mapping[str, Table], shown: Mapping[str, int], total: int | None = None) -> None:
        self.sections, self._shown = dict(sections), shown
        named = (
            table.to_arrow().add_column(0, "section", columns.strings([name] * len(table)))
            for name, table in sections.items()
        )
        super().__init__(pa.concat_tables(named, promote_options="default"), lines=self._lines_of, total=total)

    def __repr__(self) -> str:
        return "\n\n".join(f"{name}\n{table!r}" for name, table in self._for_reading().items())

    def section(self, name: str) -> Table:
        if name not in self.sections:
            raise unknown("section", name, self.sections)
        return self.sections[name]

    def _lines_of(self, row: dict[str, Any]) -> Lines:
        find = self.sections[row["section"]]._lines
        if not find:
            raise CorpusError(_NO_LINES)
        return find(row)

    def _for_reading(self) -> dict[str, Table]:
        return {name: table.head(self._shown.get(name, len(table))) for name, table in self.sections.items()}

    def _for(self, format: str) -> formats.Parts:
        if not formats.get(format).brief:
            return super()._for(format)
        return {name: table._for(format)[""] for name, table in self._for_reading().items()}

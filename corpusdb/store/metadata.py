"""Keeping the user's metadata beside the documents."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa

from corpusdb.read.metadata import Known, read_metadata
from corpusdb.store import views
from corpusdb.store.database import Connection

RESERVED = ("document_id", "document", "name", "words", "tokens", "sentences", "source")


def attach(connection: Connection, tables: Sequence[Path]) -> tuple[int, list[str]]:
    """A table's values replace those that its documents had in its columns, and the rest stay.

    Gives the number of documents described, and the rows that name none.
    """
    documents = list(
        map(
            Known._make,
            connection.execute("SELECT DISTINCT source, name FROM stored_documents ORDER BY ALL").fetchall(),
        )
    )
    stored = connection.sql("FROM stored_metadata").to_arrow_table()
    rows = {Known(row["source"], row["name"]): row for row in stored.to_pylist()}
    described, unmatched = set[Known](), []
    for table in tables:
        found = read_metadata(table, documents, RESERVED)
        for document, values in found.values.items():
            rows.setdefault(document, document._asdict()).update(values)
        described.update(found.values)
        unmatched += found.unmatched
    names = dict.fromkeys(name for row in rows.values() for name in row)
    merged = pa.table({name: _column([row.get(name) for row in rows.values()]) for name in names})
    connection.execute("DROP TABLE stored_metadata")
    connection.from_arrow(merged).create("stored_metadata")
    views.install(connection)
    return len(described), unmatched


def _column(values: list[Any]) -> pa.Array:
    """Where two tables disagree about a column's type, it is text."""
    kinds = {type(value) for value in values if value is not None}
    if len(kinds) == 1 or kinds == {int, float}:
        return pa.array(values)
    return pa.array([None if value is None else str(value) for value in values], pa.string())

"""Putting columns into a table."""

import pyarrow as pa

from corpusdb.store.database import Connection

ROW_GROUP = 122_880  # DuckDB's


def insert(connection: Connection, table: str, **columns: object) -> None:
    """Not through `register`, which would hold the data in memory until the transaction ends."""
    connection.from_arrow(pa.table(columns).select(connection.table(table).columns)).insert_into(table)


class Appender:
    """Inserts whole row groups until it is closed. A part of one is written twice, and leaves a hole in the file."""

    def __init__(self, connection: Connection, table: str) -> None:
        self._connection, self._table = connection, table
        self._held: list[pa.Table] = []

    def add(self, **columns: object) -> None:
        self._held.append(pa.table(columns))
        self._write(ROW_GROUP)

    def close(self) -> None:
        self._write(1)

    def _write(self, step: int) -> None:
        if whole := sum(map(len, self._held)) // step * step:
            rows = pa.concat_tables(self._held).combine_chunks()
            [(threads,)] = self._connection.execute("SELECT current_setting('threads')").fetchall()
            self._connection.execute("SET threads = 1")  # each thread would leave a block of its own partly empty
            insert(self._connection, self._table, **dict(zip(rows.column_names, rows[:whole].columns, strict=True)))
            self._connection.execute(f"SET threads = {threads}")
            self._held = [rows[whole:]]

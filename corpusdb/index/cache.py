"""The index's file. It may be deleted at any time, and is used only while the database is the one it was made from."""

import os
from contextlib import suppress
from dataclasses import fields
from pathlib import Path

import numpy as np
import pyarrow as pa

from corpusdb import columns
from corpusdb.index.layout import LAYOUT, Index
from corpusdb.store.database import Connection
from corpusdb.store.transaction import new_draft

_NAMES = [field.name for field in fields(Index)]


def load(path: Path, connection: Connection) -> Index | None:
    with suppress(OSError, pa.ArrowException):
        reader = pa.ipc.open_file(pa.memory_map(str(_file_of(path))))
        if reader.schema.metadata == _stamp(path, connection):
            batch = reader.get_batch(0)
            return Index(*(columns.to_numpy(batch[name].values) for name in _NAMES))
    return None


def load_or_build(path: Path, connection: Connection) -> Index:
    if index := load(path, connection):
        return index
    from corpusdb.index.build import build

    index = build(connection)
    keep(path, connection, index)
    return index


def keep(path: Path, connection: Connection, index: Index) -> None:
    """Save an index as true of the database as it stands."""
    with suppress(OSError):  # in a read-only folder it serves from memory
        _save(index, _file_of(path), _stamp(path, connection))


def state(connection: Connection) -> object:
    """Differs after any change to the documents or their analysis."""
    return connection.execute("""
        SELECT (SELECT bit_xor(hash(document)) FROM stored_documents AS document),
               (SELECT bit_xor(hash(correction)) FROM stored_corrections AS correction)
    """).fetchall()


def _file_of(path: Path) -> Path:
    return path.with_name(path.name + ".index")


def _stamp(path: Path, connection: Connection) -> dict[bytes, bytes]:
    files = [file.stat() for file in (path, path.with_name(path.name + ".wal")) if file.exists()]
    return {b"stamp": repr((LAYOUT, [(file.st_size, file.st_mtime_ns) for file in files], state(connection))).encode()}


def _save(index: Index, file: Path, stamp: dict[bytes, bytes]) -> None:
    """An Arrow file of one row, with a list for each array."""
    arrays = (columns.numbers(getattr(index, name)) for name in _NAMES)
    lists = [pa.LargeListArray.from_arrays(columns.numbers(np.array([0, len(array)])), array) for array in arrays]
    batch = pa.RecordBatch.from_arrays(lists, _NAMES, metadata=stamp)
    draft = new_draft(file)
    try:
        with draft.open("wb") as sink:
            with pa.ipc.new_file(sink, batch.schema) as writer:
                writer.write_batch(batch)
            sink.flush()
            os.fsync(sink.fileno())
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)

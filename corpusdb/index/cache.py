"""The index's file. It may be deleted at any time, and is used only while the database is the one it was made from."""

import json
import mmap
import os
from contextlib import suppress
from dataclasses import fields
from pathlib import Path

import numpy as np

from corpusdb.index.layout import LAYOUT, Array, Index
from corpusdb.store import sharing
from corpusdb.store.database import Connection
from corpusdb.store.transaction import new_draft

HEADER, WRITTEN_AT_ONCE = 4096, 1 << 24
_NAMES = [field.name for field in fields(Index)]


def load(path: Path, connection: Connection) -> Index | None:
    """The file is a line of JSON that says where each array is, and then the arrays."""
    with suppress(OSError, ValueError, TypeError), _file_of(path).open("rb") as file:
        stamp, places = json.loads(file.readline(HEADER))
        if stamp == _stamp(path, connection):
            data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            return Index(*(np.frombuffer(data, *place) for place in places))
    return None


def load_or_build(path: Path, connection: Connection) -> Index:
    if index := load(path, connection):
        return index
    from corpusdb.index.build import build

    index = build(connection)
    keep(path, connection, index)
    return load(path, connection) or index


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


def _stamp(path: Path, connection: Connection) -> str:
    return repr((LAYOUT, sharing.stamp(path), state(connection)))


def _save(index: Index, file: Path, stamp: str) -> None:
    draft, places = new_draft(file), []
    try:
        with draft.open("wb") as sink:
            sink.seek(HEADER)
            for array in (getattr(index, name) for name in _NAMES):
                sink.write(bytes(-sink.tell() % 64))
                places.append((array.dtype.str, len(array), sink.tell()))
                for start in range(0, len(array), WRITTEN_AT_ONCE):
                    sink.write(np.ascontiguousarray(array[start : start + WRITTEN_AT_ONCE]).data)
                    _let_go(array)
            sink.seek(0)
            sink.write(json.dumps([stamp, places]).encode() + b"\n")
            sink.flush()
            os.fsync(sink.fileno())
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def _let_go(array: Array) -> None:
    """The pages of a mapped file count as this process's memory from the moment they are read."""
    if isinstance(mapping := getattr(array.base, "obj", None), mmap.mmap) and hasattr(mmap, "MADV_DONTNEED"):
        mapping.madvise(mmap.MADV_DONTNEED)

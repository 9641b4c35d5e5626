"""All or nothing: a change to a database either lands whole or leaves no trace."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import duckdb

from corpusdb.errors import CorpusError
from corpusdb.store import views
from corpusdb.store.database import Connection, connect, open_file


@contextmanager
def changing(path: Path) -> Iterator[Connection]:
    """One transaction on a database. A new one is built under another name, and takes its own when it is whole."""
    if path.exists():
        with closing(connect(path, write=True)) as connection, _transaction(connection, path):
            yield connection
        return
    if not path.parent.is_dir():
        raise CorpusError(f"The folder {path.parent} does not exist. Create it, or choose another path.")
    from corpusdb.store.migrate import upgrade  # SQLAlchemy is slow to import, and most runs need none of it

    draft = path.with_name(f".{path.name}.draft")
    if draft.exists():
        _claim(draft)
    try:
        open_file(draft, write=True).close()
        upgrade(draft)
        with closing(open_file(draft, write=True)) as connection, _transaction(connection, path):
            views.install(connection, longest_stored_ngram=2)
            yield connection
        draft.rename(path)
    finally:
        _discard(draft)


@contextmanager
def _transaction(connection: Connection, path: Path) -> Iterator[None]:
    """Closing the connection rolls back whatever was not committed."""
    try:
        connection.execute("SET enable_progress_bar = false; BEGIN")
        yield
        connection.execute("COMMIT; CHECKPOINT")
    except (
        duckdb.IOException,
        duckdb.TransactionException,
        duckdb.FatalException,
        duckdb.OutOfMemoryException,
    ) as error:
        raise CorpusError(
            f"{path} could not be written. Free some disk space or memory, and run again. {error}"
        ) from None


def _claim(draft: Path) -> None:
    """Clear away what a killed run left, unless that run is alive and holds the lock."""
    try:
        open_file(draft, write=True).close()
    except CorpusError as error:
        if "in use" in str(error):
            raise
    _discard(draft)


def _discard(draft: Path) -> None:
    for leftover in (draft, draft.with_name(draft.name + ".wal")):
        leftover.unlink(missing_ok=True)

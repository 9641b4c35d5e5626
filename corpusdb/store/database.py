"""Opening a database file, with a plain message for each way in which that fails."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from corpusdb.errors import CorpusError, InUse
from corpusdb.store import sharing

Connection = duckdb.DuckDBPyConnection

FORMAT = "0002"  # the newest revision in migrations/
# Files stay readable by older DuckDB clients, and nothing is ever downloaded.
SETTINGS: dict[str, str | bool | int | float | list[str]] = {
    "storage_compatibility_version": "v1.0.0",
    "autoinstall_known_extensions": False,
}


def is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(12)[8:] == b"DUCK"


def connect(path: Path, *, write: bool = False) -> Connection:
    """Open a corpusdb database of the current format."""
    connection, version = connect_to_any(path, write=write)
    if version != FORMAT:
        connection.close()
        raise CorpusError(f"{path} has an older format, {version}. Upgrade it, losing nothing: corpusdb migrate {path}")
    return connection


def connect_to_any(path: Path, *, write: bool = False) -> tuple[Connection, str]:
    """Open a corpusdb database of this format or an older one, and tell which."""
    if not path.exists():
        raise CorpusError(f"{path} does not exist. Check the path, or build it: corpusdb ingest {path} FOLDER")
    if not is_database(path):
        raise CorpusError(f"{path} is not a corpusdb database. The database comes first: corpusdb ingest DB FOLDER")
    connection = open_file(path, write=write)
    try:
        [(version,)] = connection.execute(
            "SELECT version_num FROM alembic_version, stored_provenance LIMIT 1"
        ).fetchall()
    except (duckdb.CatalogException, ValueError):
        connection.close()
        raise CorpusError(f"{path} is a DuckDB file, but not a corpusdb database. Choose another path.") from None
    if version > FORMAT:
        connection.close()
        raise CorpusError(f"{path} was written by a newer corpusdb (format {version}). Upgrade corpusdb to use it.")
    return connection, version


def open_file(path: Path, *, write: bool) -> Connection:
    """A writer waits a little, and meanwhile asks any workbench to let go."""
    deadline, asked = time.monotonic() + sharing.PATIENCE * write, False
    try:
        while True:
            try:
                return _open_now(path, write)
            except InUse:
                if time.monotonic() >= deadline:
                    raise
            asked = True
            sharing.ask_for(path)
            time.sleep(0.05)
    finally:
        if asked:
            sharing.stop_asking(path)


def confine(connection: Connection, settings: str = "") -> None:
    """From here on, no statement reaches a file or the network, or changes a setting."""
    connection.execute(
        f"{settings} SET python_enable_replacements = false; SET autoload_known_extensions = false; "
        "SET enable_external_access = false; SET lock_configuration = true"
    )


def _open_now(path: Path, write: bool) -> Connection:
    if re.search("[\udc80-\udcff]", str(path.absolute())):
        raise CorpusError(f"DuckDB needs a path in UTF-8, and {str(path)!a} is not. Rename it.")
    try:
        return duckdb.connect(str(path.absolute()), read_only=not write, config=SETTINGS)
    except (duckdb.ConnectionException, duckdb.ResourceInUseException):
        raise CorpusError(f"{path} is already open in this program. Close that Corpus or connection first.") from None
    except duckdb.Error as error:
        if re.search(r"\block\b(?!\S)|used by another process|already open in", str(error), re.IGNORECASE):
            raise InUse(
                f"{path} is in use by another program, such as an open notebook. Close it there and try again."
            ) from None
        raise CorpusError(f"{path} cannot be opened: {error}") from None


@contextmanager
def interruptible() -> Iterator[None]:
    """DuckDB turns Ctrl-C into errors of its own."""
    try:
        yield
    except (duckdb.InterruptException, RuntimeError) as error:
        if "interrupt" in str(error).lower():
            raise KeyboardInterrupt from None
        raise


def folder_of(connection: Connection) -> Path:
    """Large temporary files go beside the database: the system's own folder for them may be in memory."""
    [(path,)] = connection.execute(
        "SELECT path FROM duckdb_databases() WHERE database_name = current_database()"
    ).fetchall()
    return Path(path).parent


def literal(text: str) -> str:
    """A string as SQL, for the statements that take no parameters."""
    return "'" + text.replace("'", "''") + "'"


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'

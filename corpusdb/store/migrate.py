"""Building the tables and bringing them up to date, through Alembic."""

from importlib.resources import files
from pathlib import Path

from alembic import command
from alembic.config import Config
from duckdb_sqlalchemy import ConnectionWrapper
from sqlalchemy import Engine, NullPool, create_engine, inspect

from corpusdb.store import views
from corpusdb.store.database import FORMAT, connect_to_any, open_file


def engine_for(path: Path, *, write: bool) -> Engine:
    """It holds no lock between uses. A connection that the dialect made would clash with ours in its settings."""
    return create_engine(
        "duckdb://", poolclass=NullPool, creator=lambda: ConnectionWrapper(open_file(path, write=write))
    )


def upgrade(path: Path) -> None:
    """Bring a file's tables and views to the current format in one transaction; a missing file is created."""
    with engine_for(path, write=True).begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(files("corpusdb.migrations")).replace("%", "%%"))
        is_new = not inspect(connection).has_table("stored_documents")
        command.upgrade(config, "head")
        views.install(connection.connection.driver_connection, 2 if is_new else None)  # type: ignore[arg-type]


def migrate(path: Path) -> str:
    """Gives the format that the file had."""
    connection, version = connect_to_any(path)
    connection.close()
    if version != FORMAT:
        upgrade(path)
    return version

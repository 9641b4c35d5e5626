"""Building the tables and bringing them up to date, through Alembic."""

from importlib.resources import files
from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy import URL, Engine, NullPool, create_engine, inspect

from corpusdb.store import views
from corpusdb.store.database import FORMAT, SETTINGS, connect_to_any, open_file


def engine_for(path: Path, *, write: bool) -> Engine:
    """It keeps no connection open between uses, and so no lock."""
    url = URL.create("duckdb", database=str(path.absolute()))
    return create_engine(url, poolclass=NullPool, connect_args={"read_only": not write, "config": dict(SETTINGS)})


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
        open_file(path, write=True).close()  # for the plain message, if another program holds it
        upgrade(path)
    return version

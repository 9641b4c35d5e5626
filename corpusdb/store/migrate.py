"""Building the tables, through Alembic."""

from importlib.resources import files
from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy import URL, NullPool, create_engine

from corpusdb.store.database import SETTINGS


def upgrade(path: Path) -> None:
    """Bring a file's tables to the current format in one transaction; a file that is not there is created."""
    url = URL.create("duckdb", database=str(path.absolute()))
    with create_engine(url, poolclass=NullPool, connect_args={"config": dict(SETTINGS)}).begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(files("corpusdb.migrations")).replace("%", "%%"))
        command.upgrade(config, "head")

import duckdb
from alembic.script import ScriptDirectory
from corpusdb.schema.tables import metadata
from sqlalchemy import NullPool, create_engine

from corpusdb import migrations
from corpusdb.store.database import FORMAT
from corpusdb.store.migrate import upgrade


def definitions(path):
    with duckdb.connect(path) as connection:
        tables = "SELECT table_name, sql FROM duckdb_tables() WHERE table_name != 'alembic_version'"
        return dict(connection.sql(f"{tables} UNION ALL SELECT index_name, sql FROM duckdb_indexes()").fetchall())


def test_migrations_build_what_the_schema_describes(tmp_path):
    upgrade(tmp_path / "migrated.duckdb")
    metadata.create_all(create_engine(f"duckdb:///{tmp_path}/described.duckdb", poolclass=NullPool))
    assert definitions(tmp_path / "migrated.duckdb") == definitions(tmp_path / "described.duckdb")
    assert definitions(tmp_path / "migrated.duckdb").keys() == metadata.tables.keys()


def test_the_format_is_the_newest_revision():
    assert ScriptDirectory(migrations.__path__[0]).get_current_head() == FORMAT

"""The DuckDB file: opening it, migrating it, writing tokens and counts."""

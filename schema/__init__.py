"""What a database holds: tables in tables.py, macros and views in the .sql files."""

"""Alembic revisions, one for each format version."""

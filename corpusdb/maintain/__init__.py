"""Looking after a database: removing documents, checking it, and dumping it."""

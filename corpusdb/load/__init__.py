"""The ingest pipeline, which joins the stages from files to the database."""

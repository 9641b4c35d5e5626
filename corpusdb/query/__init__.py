"""Questions to an open database."""

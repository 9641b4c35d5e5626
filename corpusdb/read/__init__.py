"""Files to pieces of text, or of annotated tokens."""

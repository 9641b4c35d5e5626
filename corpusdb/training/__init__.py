"""Training the tagger: `python -m corpusdb.training`."""

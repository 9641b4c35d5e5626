"""Named SQL recipes for `corpusdb query`."""

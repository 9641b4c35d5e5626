"""Plain text."""

import re
from collections.abc import Iterator

from corpusdb.errors import CorpusError
from corpusdb.read.pieces import PIECE_CHARACTERS, Document, Piece

# Where to cut a long text, best first: a blank line, a sure end of a sentence, a line break, a space.
_CUTS = tuple(map(re.compile, (r"\n[^\S\n]*\n", r"[а-яё]{7}[.!?]\s+(?=[А-ЯЁ])", r"(?<!-)\n", r"\s")))


def read(document: Document, blocks: Iterator[str]) -> Iterator[Piece]:
    text, line = "", 1
    for block in blocks:
        text += block
        while len(text) > PIECE_CHARACTERS:
            cut = next(
                filter(None, (rule.search(text, PIECE_CHARACTERS // 2, PIECE_CHARACTERS) for rule in _CUTS)), None
            )
            line += text.count("\n", 0, cut.end() if cut else PIECE_CHARACTERS // 2)
            if not cut:
                raise CorpusError(
                    f"{document.source}, line {line}: over {PIECE_CHARACTERS // 2:,} characters without a space. "
                    "This is not running text: take it out."
                )
            yield Piece(document, text[: cut.end()])
            text = text[cut.end() :]
    yield Piece(document, text)

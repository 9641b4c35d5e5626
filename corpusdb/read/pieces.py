"""What readers yield: a document comes as one or more pieces, each of whole sentences and of bounded size."""

from dataclasses import dataclass
from typing import NamedTuple

PIECE_CHARACTERS = 1_000_000
TOKEN_CHARACTERS = 20  # what a token that comes ready cut counts as

Analysis = tuple[str, str, str, str]  # a token's FORM, LEMMA, UPOS and FEATS, as CoNLL-U has them


@dataclass(eq=False)
class Document:
    name: str
    source: str
    digest: str
    encoding: str


class Sentence(NamedTuple):
    tokens: list[Analysis]
    gaps: list[str]  # the white space before each token

    @property
    def is_annotated(self) -> bool:
        return any(token[2] != "_" for token in self.tokens)


class Piece(NamedTuple):
    document: Document
    content: str | list[Sentence]  # the sentences are all annotated, or none is

    @property
    def characters(self) -> int:
        """A measure of the work and memory that it takes."""
        return (
            len(self.content)
            if isinstance(self.content, str)
            else TOKEN_CHARACTERS * sum(len(s.tokens) for s in self.content)
        )

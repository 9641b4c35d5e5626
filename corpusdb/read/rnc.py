"""The Russian National Corpus's XHTML: sentences of words with their analyses, and punctuation between them."""

import re
from collections.abc import Iterator
from functools import lru_cache

from corpusdb.errors import CorpusError
from corpusdb.read.books import html_metadata
from corpusdb.read.file import File
from corpusdb.read.markup import Element, parse_html
from corpusdb.read.pieces import Analysis, Piece, Sentence, of_sentences
from corpusdb.read.tagsets import from_rnc

_BETWEEN = re.compile(r"(\s*)(\w+(?:[-.,]\w+)*|\.{2,}|-{2,}|[?!]+|\S)")
_ENDED = re.compile(r"</(body|html)\s*>", re.IGNORECASE)
_CLOSING, _OPENING = ".,;:!?…)]»", "([«"
_STRESS = str.maketrans("", "", "`")


def read(file: File) -> Iterator[Piece]:
    if not _ENDED.search((text := file.text())[-1000:]):
        raise CorpusError(f"{file} is cut short: it does not end with </body> or </html>.")
    root = parse_html(file, text)
    tags = {tag.get("name"): tag.get("content") for tag in root.iter("meta") if tag.get("name")}
    document = file.document(tags | html_metadata(root))
    # Words outside any sentence, as in a heading, make one with their neighbours.
    for word in root.xpath("//w[not(ancestor::se)]"):
        word.getparent().tag = "se"
    elements = root.iter("se")
    return of_sentences((document, _add_contents(element, Sentence([], [], {}))) for element in elements)


def _add_contents(element: Element, sentence: Sentence) -> Sentence:
    """The files put each word on a line, so the spacing is that of ordinary print."""
    tokens, gaps, rivals = sentence

    def add(analysis: Analysis) -> None:
        gaps.append("" if analysis[0][0] in _CLOSING or (tokens and tokens[-1][0] in _OPENING) else " ")
        tokens.append(analysis)

    def add_between(text: str | None) -> None:
        for _, token in _BETWEEN.findall(text) if text and not text.isspace() else ():
            add((token, token, "NUM" if token[0].isdigit() else "X" if token[0].isalpha() else "PUNCT", "_"))

    add_between(element.text)
    for child in element:
        if child.tag not in ("w", "se"):
            _add_contents(child, sentence)
        elif child.tag == "w" and (text := "".join(child.itertext()).strip().translate(_STRESS)):
            found = [one for ana in child.iter("ana") for one in _analyses(text, ana.get("lex"), ana.get("gr", ""))]
            if len(found) > 1:
                rivals[len(tokens)] = found
            add(found[0] if found else (text, "_", "X", "_"))
        add_between(child.tail)
    return sentence


@lru_cache(1 << 18)
def _analyses(text: str, lemma: str | None, tag: str) -> list[Analysis]:
    lemma = (lemma or "_").translate(_STRESS).rstrip("?") or "_"
    return [(text, lemma, *tagged) for tagged in from_rnc(tag, lemma)]

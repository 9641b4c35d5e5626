"""CoNLL-U: tokens with their own analysis, spelt our way."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

from corpusdb.errors import CorpusError
from corpusdb.morphology.words import COORDINATING
from corpusdb.read.decoding import split_lines
from corpusdb.read.pieces import PIECE_CHARACTERS, TOKEN_CHARACTERS, Analysis, Document, Piece, Sentence
from corpusdb.spelling import normalise, normalise_lemma
from corpusdb.tags import FEATURES, PARTS_OF_SPEECH, Reading, Tag

_OTHER_ID = re.compile(r"\d+(?:-(\d+)|\.\d+)")
_OPENING = re.compile(r"(?:[^\S\n]*\n|#.*\n)*+\d+(?:-\d+)?(?:\t[^\t\n]*){9}$", re.MULTILINE)
_COMMENT = re.compile(r"#\s*(newdoc)\b(?:\s+id)?\s*(?:=\s*(.*))?")
_OLD_NAMES = {"CONJ": "CCONJ", "H": "ADV", "PNCT": "PUNCT"}
_KNOWN_POS = {*PARTS_OF_SPEECH, *_OLD_NAMES, "_"}
_ESCAPES = {"\\s": " ", "\\t": "\t", "\\n": " ", "\\r": ""}


def recognises(beginning: str) -> bool:
    """Whether the first line that is no comment is a word of CoNLL-U."""
    return bool(_OPENING.match(beginning))


def read(document: Document, blocks: Iterator[str]) -> Iterator[Piece]:
    """Each `# newdoc` begins a document, named by its id."""
    file, documents = document, 0
    sentences: list[Sentence] = []
    size = 0
    for sentence, comments in read_sentences(split_lines(blocks), file.source):
        changes = "newdoc" in comments or (sentences and sentence.is_annotated != sentences[0].is_annotated)
        if sentences and (changes or TOKEN_CHARACTERS * size > PIECE_CHARACTERS):
            yield Piece(document, sentences)
            sentences, size = [], 0
        if "newdoc" in comments:
            documents += 1
            document = replace(file, name=comments["newdoc"] or f"{file.name}#{documents}")
        sentences.append(sentence)
        size += len(sentence.tokens)
    if sentences:
        yield Piece(document, sentences)


def read_sentences(lines: Iterable[str], name: str) -> Iterator[tuple[Sentence, dict[str, str]]]:
    """Each sentence with its comments. Ranges such as 1-2 and empty nodes such as 1.1 are no words."""
    tokens: list[Analysis] = []
    gaps: list[str] = []
    comments: dict[str, str] = {}
    gap, range_end, gap_after_range = "", "", ""
    coming: dict[str, str] = {}  # the comments since the last word
    last = 0
    for number, line in enumerate(lines, 1):
        fields = line.lstrip("\ufeff").rstrip("\n").split("\t")
        if len(fields) == 10 and fields[0].isdecimal():
            # The numbers tell where a sentence begins, even where blank lines are missing or doubled.
            if (word := int(fields[0])) <= last:
                yield Sentence(tokens, gaps), comments
                tokens, gaps, comments, gap = [], [], {}, ""
            if coming:
                comments, coming = comments | coming, {}
            if fields[3] not in _KNOWN_POS:
                fields[3] = _check_pos(fields[3], f"{name}, line {number}")
            if not fields[1]:
                raise CorpusError(f"{name}, line {number}: the word's FORM is empty.")
            tokens.append((fields[1], fields[2], fields[3], fields[5]))
            gaps.append(gap)
            gap, last = _gap_after(fields[9]) if "Space" in fields[9] else " ", word
            if fields[0] == range_end:
                gap, range_end = gap_after_range, ""
        elif fields[0].startswith("#"):
            if comment := _COMMENT.fullmatch(fields[0].strip()):
                coming[comment[1]] = comment[2] or ""
        elif len(fields) == 10 and (other := _OTHER_ID.fullmatch(fields[0])):
            if other[1]:
                range_end, gap_after_range = other[1], _gap_after(fields[9])
        elif line.strip("\ufeff \t\n"):
            found = f"the ID {fields[0]!r}" if len(fields) == 10 else f"{len(fields)}"
            raise CorpusError(
                f"{name}, line {number}: a CoNLL-U word has a number and 10 tab-separated columns; found {found}."
            )
    if tokens:
        yield Sentence(tokens, gaps), comments


def _check_pos(pos: str, where: str) -> str:
    if pos.strip().upper() not in _KNOWN_POS:
        raise CorpusError(f"{where}: {pos!r} is not a Universal Dependencies part of speech (column 4, UPOS).")
    return pos.strip().upper()


def _gap_after(misc: str) -> str:
    for item in misc.strip().split("|"):
        if item.startswith("SpacesAfter="):
            return re.sub(r"\\.", lambda escape: _ESCAPES.get(escape[0], ""), item.partition("=")[2])
        if item == "SpaceAfter=No":
            return ""
    return " "


def to_reading(analysis: Analysis) -> Reading:
    text, lemma, pos, features = analysis
    form = normalise(text)
    lemma = normalise_lemma(text if lemma in ("_", "") else lemma, pos)
    if pos == "CONJ" and lemma not in COORDINATING.split():
        pos = "SCONJ"
    if pos == "_":
        pos = "X" if any(map(str.isalnum, text)) else "PUNCT"
    return Reading(text, form, lemma, _tag(pos, features))


@cache
def _tag(pos: str, features: str) -> Tag:
    given = {name.strip().lower(): value.strip() for name, _, value in (f.partition("=") for f in features.split("|"))}
    tag = Tag(_OLD_NAMES.get(pos, pos), *(given.get(name.lower(), "").title() or None for name, _ in FEATURES.values()))
    if tag.tense == "Notpast":
        return tag._replace(tense="Fut" if tag.aspect == "Perf" else "Pres")
    return tag

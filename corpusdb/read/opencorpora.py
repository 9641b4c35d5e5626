"""OpenCorpora's XML, read as a stream: its dumps run to gigabytes."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from html import unescape

from lxml import etree

from corpusdb.morphology import codes
from corpusdb.morphology.dictionary import Dictionary
from corpusdb.read.file import File
from corpusdb.read.markup import XML, Element, not_xml
from corpusdb.read.pieces import Analysis, Document, Piece, Sentence, of_sentences
from corpusdb.read.tagsets import from_opencorpora
from corpusdb.spelling import normalise, normalise_with_yo
from corpusdb.tags import features_of

# Its lemma for these is a form of the same kind: учу for учит, and сделан for сделана.
_OWN_LEXEMES = {"VERB", "PRTF", "PRTS", "GRND", "ADJS", "COMP"}
_FIELDS = {"автор": "author", "год": "year", "тема": "topic", "тип": "type", "дата": "day"}
# Over a sentence as lxml writes it, which is regular whatever the file's own spelling; walking it takes thrice as long.
_TOKEN = re.compile(r'<token\b[^>]*? text="([^"]*)"[^>]*(?:/>|>(?:\s*<tfr\b[^>]*>)?((?:[^<]++|<(?!/token>))*+))')
_VARIANT = re.compile(r'<l\b[^>]*? t="([^"]*)"[^>]*>((?:\s*<g [^>]*>)*)')
_GRAMMEME = re.compile(r' v="([^"]*)"')


def read(file: File) -> Iterator[Piece]:
    return of_sentences(_sentences(file))


def _sentences(file: File) -> Iterator[tuple[Document, Sentence]]:
    parser, text, document = etree.XMLPullParser(("end",), tag=("sentence", "text"), **XML), None, None
    try:
        for block in file.blocks():
            parser.feed(block.encode())
            for _, element in parser.read_events():
                if element.tag == "sentence":
                    owner = next(element.iterancestors("text"), element)
                    if document is None or owner is not text:
                        text, document = owner, file.document(_metadata(owner), part=owner.get("id"))
                    yield document, _sentence(element)
                element.clear()
        parser.close()
    except etree.XMLSyntaxError as error:
        raise not_xml(file, error) from None


def _metadata(text: Element) -> dict[str, str]:
    found: dict[str, str] = {}
    for tag in text.iterfind("tags/tag"):
        name, _, value = (tag.text or "").partition(":")
        name = _FIELDS.get(name.lower(), name)
        found[name] = f"{found[name]}; {value}" if name in found else value
    return {"title": text.get("name")} | found


def _sentence(element: Element) -> Sentence:
    source, place, sentence = element.findtext("source") or "", 0, Sentence([], [], {})
    for token in _TOKEN.findall(etree.tostring(element, encoding="unicode")):
        if not (analyses := _analyses(*token))[0][0]:
            continue
        if len(analyses) > 1:
            sentence.rivals[len(sentence.tokens)] = analyses
        touches = source.startswith(analyses[0][0], place)
        place = source.find(analyses[0][0], place) + len(analyses[0][0])
        sentence.tokens.append(analyses[0])
        sentence.gaps.append("" if touches else " ")
    return sentence


@lru_cache(1 << 19)
def _analyses(text: str, variants: str) -> list[Analysis]:
    text, found = unescape(text), []
    for lemma, tags in _VARIANT.findall(variants):
        lemma, grammemes = unescape(lemma), _grammemes(tags)
        pos, features = from_opencorpora(grammemes, lemma)
        lemmas = _likeliest_headwords(text, lemma, pos, features) if grammemes & _OWN_LEXEMES else [lemma]
        found += [(text, headword, pos, features) for headword in lemmas]
    return list(dict.fromkeys(found)) or [(text, "_", "X" if any(map(str.isalnum, text)) else "PUNCT", "_")]


@cache
def _grammemes(tags: str) -> frozenset[str]:
    return frozenset(_GRAMMEME.findall(tags))


def _likeliest_headwords(text: str, lemma: str, pos: str, features: str) -> list[str]:
    """The infinitives or full adjectives with both the word and the file's lemma among their forms: стою has two."""
    own, theirs = _headwords(text, pos), _headwords(lemma, pos)
    merits = {word: (word in theirs, features in own.get(word, ())) for word in own or theirs or [lemma]}
    return [word for word, merit in merits.items() if merit == max(merits.values())]


@lru_cache(1 << 16)
def _headwords(word: str, pos: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for place in _dictionary().places(normalise_with_yo(word)):
        for code, rule, _, _ in _dictionary().parses(place):
            if (tag := codes.decode(code)).pos == pos:
                found.setdefault(rule.apply(normalise(word)), []).append(features_of(tag))
    return found


@cache
def _dictionary() -> Dictionary:
    return Dictionary()

"""Which files under the given paths are texts, and which reader takes each."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from corpusdb.errors import CorpusError
from corpusdb.read import conllu, plain
from corpusdb.read.decoding import COMPRESSED, read_blocks
from corpusdb.read.pieces import Document, Piece

READERS = {".txt": plain.read, ".text": plain.read, ".conllu": conllu.read, ".conll": conllu.read}
_ABOUT_THE_CORPUS = re.compile(r"(read_?me|licen[cs]e|copying|changelog|metadata)([\W_].*)?", re.IGNORECASE)
# Text that is not running text. Any other file that is named outright is read as plain text.
_OTHER_FORMATS = re.compile(r"\.(csv|tsv|jsonl?|x?html?|xml|fb2|rtf|pdf|docx?|xlsx?|odt|epub|vert|vrt|zip|tar|duckdb)")


class Source(NamedTuple):
    path: Path  # absolute, without links
    name: str
    size: int

    def digest(self) -> str:
        with self.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()


class LeftOut(NamedTuple):
    name: str
    reason: str


def find_sources(paths: Iterable[Path]) -> tuple[list[Source], list[LeftOut]]:
    """The files to read, each once and in a fixed order, and the others."""
    sources: dict[Path, Source] = {}
    left_out = []
    for given in paths:
        if not given.exists():
            raise CorpusError(f"{given} does not exist. Check the path.")
        in_folder = given.is_dir()
        for path, name in _walk(given, "", set()) if in_folder else [(given, given.name)]:
            name = printable(name)
            if reason := _why_not(path, in_folder):
                left_out.append(LeftOut(name, reason))
            else:
                real = path.resolve()
                sources.setdefault(real, Source(real, name, real.stat().st_size))
    return list(sources.values()), left_out


def read(source: Source, file: Document) -> Iterator[Piece]:
    blocks = read_blocks(source.path, file.encoding)
    first = next(blocks)
    reader = conllu.read if conllu.recognises(first) else READERS.get(_suffix(source.path), plain.read)
    return reader(file, chain([first], blocks))


def printable(name: str | Path) -> str:
    """A file name as text that can be stored, even if its bytes are not UTF-8."""
    return os.fsencode(name).decode("utf-8", "backslashreplace")


def _walk(folder: Path, prefix: str, above: set[Path]) -> Iterator[tuple[Path, str]]:
    if (real := folder.resolve()) in above:
        return
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.is_dir() and not _is_hidden(entry.name):
            yield from _walk(Path(entry.path), f"{prefix}{entry.name}/", above | {real})
        else:
            yield Path(entry.path), prefix + entry.name


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name == "__MACOSX"


def _why_not(path: Path, in_folder: bool) -> str | None:
    if in_folder and _is_hidden(path.name):
        return "hidden"
    if not path.is_file():
        return "not a file"
    if in_folder and _ABOUT_THE_CORPUS.fullmatch(path.name):
        return "about the corpus, not part of it"
    suffix = _suffix(path)
    if suffix not in READERS and (in_folder or _OTHER_FORMATS.fullmatch(suffix)):
        return "not a .txt or .conllu file"
    return None


def _suffix(path: Path) -> str:
    suffix = path.suffix.lower()
    return _suffix(path.with_suffix("")) if suffix in COMPRESSED else suffix

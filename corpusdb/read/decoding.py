"""Bytes to text, in the encodings that Russian texts come in."""

import bz2
import codecs
import gzip
import io
import lzma
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import chardet

from corpusdb.errors import CorpusError

COMPRESSED: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1251", "koi8-r", "cp866",
             "mac-cyrillic", "iso8859-5")  # fmt: skip
BLOCK = 1 << 20
# Damaged UTF-8 gets some other name at a confidence near zero. Read as UTF-8, it fails at the damaged line.
_LEAST_CONFIDENCE = 0.02


class NotText(CorpusError):
    """The file is a picture, an archive or the like."""


def read_blocks(path: Path, encoding: str | None = None) -> Iterator[str]:
    """A file's text, a block at a time, with every line ending as \\n."""
    line, decoder = 1, None
    try:
        with COMPRESSED.get(path.suffix.lower(), open)(path, "rb") as file:
            while True:
                block = file.read(BLOCK)
                if decoder is None:
                    encoding = encoding or detect(block, path)
                    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), translate=True)
                text = decoder.decode(block, final=not block)
                yield text.removeprefix("\ufeff") if line == 1 else text
                line += text.count("\n")
                if not block:
                    return
    except UnicodeDecodeError as error:
        line += error.object[: error.start].decode(encoding or "utf-8", "replace").count("\n")
        raise CorpusError(
            f"{path}, line {line}: bytes that are not valid {encoding}. The file is damaged or mixes encodings: "
            "mend that line, or name the encoding with --encoding."
        ) from None
    except (OSError, EOFError, UnicodeError, lzma.LZMAError) as error:
        raise CorpusError(f"{path} cannot be read: {getattr(error, 'strerror', None) or error}.") from None


def detect(data: bytes, path: Path) -> str:
    found = chardet.detect(data, include_encodings=ENCODINGS, compat_names=False, no_match_encoding="utf-8")
    if found["encoding"] is None:
        raise NotText(f"{path} is not text.")
    return found["encoding"] if found["confidence"] >= _LEAST_CONFIDENCE else "utf-8"


def split_lines(blocks: Iterator[str]) -> Iterator[str]:
    rest = ""
    for block in blocks:
        *lines, rest = (rest + block).split("\n")
        yield from lines
    yield rest

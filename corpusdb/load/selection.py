"""Which files an ingest reads: the new and the changed, and each content once."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from corpusdb.read import sources
from corpusdb.read.decoding import NotText, encoding_of
from corpusdb.read.pieces import Document, Piece
from corpusdb.read.sources import LeftOut, Source, printable
from corpusdb.store.database import Connection


class _Loaded(NamedTuple):
    """A file that the database has."""

    source: str
    digest: str
    encoding: str
    name: str
    document_ids: list[int]


class Selection:
    def __init__(
        self, connection: Connection, found: Sequence[Source], encoding: str | None, keep_copies: bool
    ) -> None:
        self._encoding, self._keep_copies = encoding, keep_copies
        files = "SELECT source, digest, encoding, min(name), list(document_id) FROM stored_documents GROUP BY 1, 2, 3"
        stored = {row[0]: _Loaded(*row) for row in connection.execute(f"{files} ORDER BY source").fetchall()}
        self.to_read: list[Source] = []
        self.outdated: list[int] = []  # documents whose file has changed
        self.moved: dict[str, str] = {}  # the new path of each file that is gone from its old one
        self.unchanged = self.bytes_read = 0
        self.left_out: list[LeftOut] = []
        self.encodings: Counter[str] = Counter()
        for source in found:
            loaded = stored.get(printable(source.path))
            if loaded and self._is_unchanged(source, loaded):
                self.unchanged += 1
            else:
                self.to_read.append(source)
                self.outdated += stored.pop(loaded.source).document_ids if loaded else []
        self._by_content = {loaded.digest: (loaded.source, loaded.name) for loaded in stored.values()}

    def pieces(self) -> Iterator[Piece]:
        for source in self.to_read:
            digest, done = source.digest(), self.bytes_read + source.size
            path, name = self._by_content.get(digest, (None, None))
            if path is None or self._keep_copies:
                yield from self._read(source, digest, done)
            elif path not in self.moved and not os.path.exists(path):
                self.moved[path] = printable(source.path)
                self.left_out.append(LeftOut(source.name, f"loaded already, before it moved from {path}"))
            else:
                self.left_out.append(
                    LeftOut(source.name, f"the same content as {path if name == source.name else name}")
                )
            self.bytes_read = done

    def _is_unchanged(self, source: Source, loaded: _Loaded) -> bool:
        """Naming another encoding reads a file again."""
        same = loaded.digest == source.digest()
        return same and (not self._encoding or encoding_of(source.path, self._encoding) == loaded.encoding)

    def _read(self, source: Source, digest: str, done: int) -> Iterator[Piece]:
        try:
            file = Document(source.name, printable(source.path), digest, encoding_of(source.path, self._encoding))
        except NotText:
            self.left_out.append(LeftOut(source.name, "not text"))
            return
        has_text = False
        for piece in sources.read(source, file):
            has_text = has_text or not isinstance(piece.content, str) or any(map(str.isalnum, piece.content))
            if has_text:
                self.bytes_read = min(done, self.bytes_read + piece.characters)
                yield piece
        if has_text:
            self._by_content.setdefault(digest, (file.source, file.name))
            self.encodings[file.encoding] += 1
        else:
            self.left_out.append(LeftOut(source.name, "empty"))

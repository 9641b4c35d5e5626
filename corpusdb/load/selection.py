"""Which files an ingest reads: the new and the changed, and each content once."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from corpusdb.read import sources
from corpusdb.read.decoding import NotText
from corpusdb.read.pieces import Piece
from corpusdb.read.sources import LeftOut, Source, printable
from corpusdb.store.database import Connection


class Selection:
    def __init__(self, connection: Connection, found: Sequence[Source], keep_copies: bool) -> None:
        self._keep_copies = keep_copies
        stored = defaultdict(list)
        for source, *row in connection.execute(
            "SELECT source, digest, document_id, name FROM stored_documents"
        ).fetchall():
            stored[source].append(row)
        self.to_read: list[Source] = []
        self.outdated: list[int] = []  # documents whose file has changed
        self.unchanged = 0
        self.left_out: list[LeftOut] = []
        self.bytes_read = 0
        for source in found:
            documents = stored.get(printable(source.path))
            if documents and documents[0][0] == source.digest():
                self.unchanged += 1
                continue
            self.to_read.append(source)
            self.outdated += [document_id for _, document_id, _ in stored.pop(printable(source.path), [])]
        self._loaded = {digest: name for documents in stored.values() for digest, _, name in documents}

    def pieces(self, encoding: str | None) -> Iterator[Piece]:
        for source in self.to_read:
            digest, done = source.digest(), self.bytes_read + source.size
            if digest in self._loaded and not self._keep_copies:
                self.left_out.append(LeftOut(source.name, f"the same content as {self._loaded[digest]}"))
            else:
                yield from self._read(source, digest, encoding, done)
            self.bytes_read = done

    def _read(self, source: Source, digest: str, encoding: str | None, done: int) -> Iterator[Piece]:
        reason: str | None = "empty"
        try:
            for piece in sources.read(source, digest, encoding):
                if not isinstance(piece.content, str) or any(map(str.isalnum, piece.content)) or not reason:
                    reason = None
                    self.bytes_read = min(done, self.bytes_read + piece.characters)
                    yield piece
        except NotText:
            reason = "not text"
        if reason:
            self.left_out.append(LeftOut(source.name, reason))
        else:
            self._loaded.setdefault(digest, source.name)

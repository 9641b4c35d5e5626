"""Which files an ingest reads: the new and the changed, and each content once."""

import json
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from corpusdb.errors import CorpusError
from corpusdb.read.archives import unpacked
from corpusdb.read.decoding import NotText, encoding_of, explained
from corpusdb.read.file import BINARY, Options
from corpusdb.read.formats import might_be_read
from corpusdb.read.sources import LeftOut, Source, still_exists
from corpusdb.store.database import Connection
from corpusdb.store.writer import PARTIAL


class _Loaded(NamedTuple):
    """A file that the database has."""

    source: str
    digest: str
    encoding: str
    options: str | None
    name: str
    document_ids: list[int]


class Outcome(NamedTuple):
    """What came of reading a file: its encoding, or why it was left out, or its error."""

    path: str
    name: str
    encoding: str | None = None
    reason: str | None = None
    error: str | None = None
    remark: str | None = None  # on a part that was left out


class Selection:
    def __init__(
        self, connection: Connection, found: Sequence[Source], options: Options, keep_copies: bool, skip_errors: bool
    ) -> None:
        self._options, self._keep_copies, self._skip_errors = options, keep_copies, skip_errors
        files = (
            "SELECT source, digest, encoding, options, min(name), list(document_id) FROM stored_documents GROUP BY ALL"
        )
        self._stored = {row[0]: _Loaded(*row) for row in connection.execute(f"{files} ORDER BY source").fetchall()}
        self._paths = sorted(self._stored)
        self._outdated: dict[str, list[int]] = {}  # the documents of each file that has changed
        self._unchanged: set[str] = set()
        self._spared: set[str] = set()  # changed files that could not be read
        self.moved: dict[str, str] = {}  # the new path of each file that is gone from its old one
        self.left_out: list[LeftOut] = []
        self.failed: list[str] = []
        self.encodings: Counter[str] = Counter()
        self.bytes_read = 0
        self.to_read = [source for source in found if self._has_news(source)]
        kept = (loaded for loaded in self._stored.values() if loaded.source not in self._outdated)
        self._by_content = {loaded.digest.removesuffix(PARTIAL): (loaded.source, loaded.name) for loaded in kept}

    @property
    def unchanged(self) -> int:
        return len(self._unchanged)

    @property
    def outdated(self) -> list[int]:
        """A file that could not be read keeps its old text, unless that has come in under another name."""
        kept = {
            path for path in self._spared & self._outdated.keys() if self._stored[path].digest not in self._by_content
        }
        return [document for path, documents in self._outdated.items() if path not in kept for document in documents]

    def sources(self) -> Iterator[Source]:
        """Each has to be read, or to be in memory, before the next is asked for."""
        for file in self.to_read:
            with self._noting_errors(file):
                for source in unpacked(replace(file)):
                    if isinstance(source, LeftOut):
                        self.left_out.append(source)
                    elif source.path not in self._unchanged and self._is_wanted(source):
                        yield source
            self.bytes_read += file.size

    def note(self, outcome: Outcome) -> None:
        if outcome.error and not self._skip_errors:
            raise CorpusError(f"{outcome.error}\nNothing was changed. --skip-errors loads the other files.")
        if outcome.error:
            self.failed.append(outcome.error)
            self._spared.add(outcome.path)
        elif outcome.reason:
            self.left_out.append(LeftOut(outcome.name, outcome.reason))
            if outcome.reason != "empty":
                self._spared.add(outcome.path)
        elif outcome.encoding:
            self.encodings[outcome.encoding] += 1
            self.left_out += [LeftOut(outcome.name, outcome.remark)] if outcome.remark else []

    @contextmanager
    def _noting_errors(self, file: Source) -> Iterator[None]:
        try:
            with explained(file):
                yield
        except CorpusError as error:
            self.note(Outcome(file.path, file.name, error=str(error)))

    def _has_news(self, file: Source) -> bool:
        """Changes are found before anything is read, since a file's old content no longer makes another a copy."""
        inside = self._paths[slice(*(bisect_left(self._paths, file.path + end) for end in "/0"))]
        if not (gone := {*inside, file.path} & self._stored.keys() if inside or file.path in self._stored else set()):
            return True
        news, changed = False, list[str]()
        with self._noting_errors(file):
            for source in unpacked(replace(file)):
                if isinstance(source, Source):
                    gone.discard(source.path)
                    if (loaded := self._stored.get(source.path)) and self._is_unchanged(source, loaded):
                        self._unchanged.add(source.path)
                    else:
                        news = True
                        changed += [source.path] * bool(loaded)
            self._outdated |= {path: self._stored[path].document_ids for path in (*changed, *gone)}
            return news
        return False

    def _is_unchanged(self, source: Source, loaded: _Loaded) -> bool:
        """An option that would read the file otherwise counts as a change. Leaving one out does not."""
        used, options = json.loads(loaded.options or "{}"), self._options
        if loaded.digest != source.digest or any(getattr(options, key) not in (None, False, used[key]) for key in used):
            return False
        try:
            return (
                not options.encoding
                or used.get("format") in BINARY
                or encoding_of(source, options.encoding) == loaded.encoding
            )
        except NotText:
            return True

    def _is_wanted(self, source: Source) -> bool:
        if not (source.named or self._options.format or might_be_read(source.suffix)):
            self.left_out.append(LeftOut(source.name, "not a format that corpusdb reads"))
            return False
        path, name = (
            self._by_content.setdefault(source.digest, (source.path, source.name)) if source.size else (source.path, "")
        )
        if path == source.path or self._keep_copies or (source.path in self._outdated and self._was_a_copy(source)):
            return True
        if path in self._stored and path not in self.moved and not still_exists(path):
            if not self._is_unchanged(source, self._stored[path]):
                self._outdated[path] = self._stored[path].document_ids
                self._by_content[source.digest] = source.path, source.name
                return True
            self.moved[path] = source.path
            self.left_out.append(LeftOut(source.name, f"loaded already, before it moved from {path}"))
        else:
            self.left_out.append(LeftOut(source.name, f"the same content as {path if name == source.name else name}"))
        return False

    def _was_a_copy(self, source: Source) -> bool:
        """One that the user chose to keep, and that is only being read in another way."""
        return self._stored[source.path].digest.removesuffix(PARTIAL) == source.digest

"""Adding documents to a database and taking them out, with every count kept true."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpusdb.read.pieces import Document
from corpusdb.store import views
from corpusdb.store.database import Connection
from corpusdb.store.pairs import Stretch, count_pairs
from corpusdb.store.vocabulary import ReadingSource, Vocabulary, insert


class Batch(NamedTuple):
    """Annotated tokens of consecutive pieces. Each piece begins a sentence."""

    documents: Sequence[Document]  # of each piece
    sizes: Sequence[int]  # of each piece, in tokens
    source: ReadingSource
    readings: NDArray[np.integer]
    first: NDArray[np.bool_]  # whether a token begins a sentence
    gaps: NDArray[np.int32]  # the white space before a token, as an index into gap_texts
    gap_texts: Sequence[str]


@dataclass
class Extent:
    document_id: int
    first_position: int
    tokens: int = 0
    sentences: int = 0
    words: int = 0


class Writer:
    """Works inside its caller's transaction. Nothing is consistent until `finish`."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._vocabulary = Vocabulary(connection)
        [(self._document, self._start)] = connection.execute(
            "SELECT coalesce(max(document_id), 0), coalesce(max(first_position + tokens), 0) FROM stored_documents"
        ).fetchall()
        [(self._sentence,)] = connection.execute(
            "SELECT coalesce(max(sentence_id), 0) FROM stored_tokens WHERE position = ?", [self._start - 1]
        ).fetchall()
        self._position = self._start
        self._removed: list[int] = []
        self.added: dict[Document, Extent] = {}

    def append(self, batch: Batch) -> None:
        entries, is_word = self._vocabulary.entry_ids(batch.source, batch.readings)
        document_ids, start = np.empty(len(entries), np.int32), 0
        for document, size in zip(batch.documents, batch.sizes, strict=True):
            if size and document not in self.added:
                self._document += 1
                self.added[document] = Extent(self._document, self._position + start)
            if size:
                extent, piece = self.added[document], slice(start, start + size)
                document_ids[piece] = extent.document_id
                extent.tokens += size
                extent.sentences += int(np.count_nonzero(batch.first[piece]))
                extent.words += int(np.count_nonzero(is_word[piece]))
                start += size
        insert(
            self._connection,
            "stored_tokens",
            position=np.arange(self._position, self._position + len(entries)),
            document_id=document_ids,
            sentence_id=np.cumsum(batch.first, dtype=np.int32) + self._sentence,
            entry_id=entries,
            gap_id=self._vocabulary.gap_ids(batch.gap_texts)[batch.gaps] * ~batch.first,
        )
        self._position += len(entries)
        self._sentence += int(np.count_nonzero(batch.first))

    def remove(self, document_ids: Sequence[int]) -> None:
        self._removed += document_ids

    def finish(self, pool: Executor, longest_ngram: int | None = None) -> None:
        execute = self._connection.execute
        [(stored_ngram,)] = execute("SELECT longest_stored_ngram()").fetchall()
        if self.added or self._removed:
            self._apply(pool)
        elif longest_ngram in (None, stored_ngram):
            return
        execute("DELETE FROM stored_ngrams WHERE n > 2")
        for length in range(3, (longest_ngram or stored_ngram) + 1):
            execute(f"INSERT INTO stored_ngrams FROM count_ngrams({length}) ORDER BY ALL")
        if longest_ngram not in (None, stored_ngram):
            views.install(self._connection, longest_ngram or stored_ngram)

    def relocate(self, moved: Mapping[str, str]) -> None:
        """Follow files to their new paths."""
        for table in ("stored_documents", "stored_metadata") if moved else ():
            self._connection.execute(
                f"UPDATE {table} SET source = new FROM (SELECT unnest(?) AS old, unnest(?) AS new) WHERE source = old",
                [list(moved), list(moved.values())],
            )

    def record(self, versions: Mapping[str, str]) -> None:
        """A file that several releases have added to names them all."""
        self._connection.execute(
            "INSERT INTO stored_provenance SELECT unnest(?), unnest(?) EXCEPT FROM stored_provenance",
            [list(versions), list(versions.values())],
        )

    def _apply(self, pool: Executor) -> None:
        execute = self._connection.execute
        going = execute(
            "SELECT first_position, first_position + tokens, -1 FROM stored_documents WHERE document_id = ANY(?)",
            [self._removed],
        ).fetchall()
        removed = f"document_id IN ({', '.join(map(str, self._removed))})" if self._removed else "false"
        execute(f"""
            CREATE TEMP TABLE entry_changes AS
            SELECT entry_id, sum(f) AS f FROM (
                SELECT entry_id, count(*) AS f FROM stored_tokens WHERE position >= {self._start} GROUP BY entry_id
                UNION ALL
                SELECT entry_id, -count(*) FROM stored_tokens WHERE {removed} GROUP BY entry_id
            ) GROUP BY entry_id
        """)
        self._vocabulary.merge()
        count_pairs(self._connection, [Stretch(self._start, self._position, 1), *map(Stretch._make, going)], pool)
        execute("UPDATE stored_vector_settings SET value = 'true' WHERE setting = 'outdated'")
        execute(f"DELETE FROM stored_tokens WHERE {removed}; DELETE FROM stored_documents WHERE {removed}")
        if self.added:
            rows = [vars(document) | vars(extent) for document, extent in self.added.items()]
            insert(
                self._connection, "stored_documents", **{column: [row[column] for row in rows] for column in rows[0]}
            )

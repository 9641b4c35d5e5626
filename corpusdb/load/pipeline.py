"""Ingest: this thread reads and writes, while a pool of threads segments and tags in compiled code."""

import gc
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

from corpusdb.errors import CorpusError
from corpusdb.index.cache import load_or_build
from corpusdb.load.annotate import Annotator, kind_of
from corpusdb.load.report import IngestReport
from corpusdb.load.selection import Selection
from corpusdb.read.pieces import Piece
from corpusdb.read.sources import find_sources
from corpusdb.read.tables import read_sheets
from corpusdb.search.scope import CORES
from corpusdb.store.database import connect
from corpusdb.store.metadata import attach
from corpusdb.store.transaction import changing
from corpusdb.store.writer import Batch, Writer
from corpusdb.tagger.model import versions

BATCH_CHARACTERS = 3_000_000
MEMORY = "1GB"  # DuckDB's share; past it, sorts and counts go to disk

Progress = Callable[[str, int, int], None]  # a stage, and the bytes done out of how many


def run(
    database: Path,
    paths: Sequence[Path],
    *,
    metadata: Sequence[Path],
    workers: int | None,
    ngrams: int | None,
    encoding: str | None,
    keep_copies: bool,
    progress: Progress,
) -> IngestReport:
    started = time.perf_counter()
    found, left_out = find_sources(paths)
    workers = workers or CORES
    for table in metadata:
        read_sheets(table)  # a mistyped or damaged table should not wait for the texts
    left_out = [file for file in left_out if Path(file.name).name not in {table.name for table in metadata}]
    with _pool(workers) as pool, changing(database) as connection:
        connection.execute(f"SET threads = {workers}; SET memory_limit = '{MEMORY}'")
        writer, selection = Writer(connection), Selection(connection, found, encoding, keep_copies)
        writer.remove(selection.outdated)
        total = sum(source.size for source in selection.to_read)
        progress("Reading", 0, total)
        for batch in _annotated(_batches(selection.pieces()), pool, ahead=workers + 1):
            writer.append(batch)
            del batch  # the last one would keep the lexicon in memory through the counting
            progress("Reading", selection.bytes_read, total)
        left_out += selection.left_out
        if not writer.added and not connection.execute("FROM stored_documents LIMIT 1").fetchall():
            why = "".join(f"\n  {name}: {reason}" for name, reason in left_out[:10])
            raise CorpusError(f"No text to load in {', '.join(map(str, paths))}. Give .txt or .conllu files.{why}")
        progress("Counting", total, total)
        writer.finish(pool, ngrams)
        writer.relocate(selection.moved)
        if writer.added:
            writer.record(versions())
        described, unmatched = attach(connection, metadata) if metadata else (0, [])
        [(all_tokens,)] = connection.execute("SELECT sum(tokens) FROM stored_documents").fetchall()
    extents = writer.added.values()
    # After a small addition the index waits for the first search, so that adding stays quick.
    if 2 * sum(extent.tokens for extent in extents) > (all_tokens or 0):
        progress("Indexing", total, total)
        with closing(connect(database)) as connection:
            load_or_build(database, connection)
    return IngestReport(
        documents=len(extents),
        sentences=sum(extent.sentences for extent in extents),
        tokens=sum(extent.tokens for extent in extents),
        words=sum(extent.words for extent in extents),
        replaced=len(selection.outdated),
        unchanged=selection.unchanged,
        left_out=left_out,
        encodings=selection.encodings,
        described=described,
        unmatched=unmatched,
        seconds=time.perf_counter() - started,
    )


def _batches(pieces: Iterable[Piece]) -> Iterator[list[Piece]]:
    batch: list[Piece] = []
    size = 0
    for piece in pieces:
        if batch and (size >= BATCH_CHARACTERS or kind_of(piece) != kind_of(batch[0])):
            yield batch
            batch, size = [], 0
        batch.append(piece)
        size += piece.characters
    if batch:
        yield batch


def _annotated(batches: Iterable[list[Piece]], pool: Executor, ahead: int) -> Iterator[Batch]:
    """The batches in their order, with only so many in memory at once."""
    annotator = Annotator()
    pending: deque[Future[Batch]] = deque()
    for batch in batches:
        pending.append(pool.submit(annotator.annotate, batch))
        if len(pending) > ahead:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


@contextmanager
def _pool(workers: int) -> Iterator[Executor]:
    """Threads, in an interpreter tuned for them until they are done.

    A thread that leaves compiled code waits a whole switch interval for the interpreter lock, and the cycle
    collector would walk a million words again and again to find nothing.
    """
    pool, interval, collecting = ThreadPoolExecutor(workers), sys.getswitchinterval(), gc.isenabled()
    sys.setswitchinterval(0.0005)
    gc.disable()
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
        sys.setswitchinterval(interval)
        if collecting:
            gc.enable()

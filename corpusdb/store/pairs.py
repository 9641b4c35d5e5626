"""Counting adjacent words in stretches of the stored tokens, and applying the change to the stored counts."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpusdb.store.database import Connection
from corpusdb.store.vocabulary import insert

SLAB = 4_000_000  # tokens read at once
RUN = 24_000_000  # pairs held before they are counted and handed to DuckDB, which can spill to disk


class Stretch(NamedTuple):
    """Whole documents' positions; `sign` is 1 where they come and -1 where they go."""

    start: int
    end: int
    sign: int


class _Kind(NamedTuple):
    table: str
    first: str  # columns of changed_entries
    second: str
    columns: tuple[str, str]
    fixed: str = ""  # the n of the rows that this kind owns in its table


_KINDS = (
    _Kind("stored_bigrams", "lemma_id", "analysis_id", ("lemma_id", "analysis_id")),
    _Kind("stored_ngrams", "form_id", "form_id", ("form_1", "form_2"), "2"),
)


def count_pairs(connection: Connection, stretches: Sequence[Stretch], pool: Executor) -> None:
    """The temporary table changed_entries must cover the stretches' tokens."""
    changed = connection.execute("FROM changed_entries WHERE is_word").fetchnumpy()
    [(size,)] = connection.execute("SELECT coalesce(max(entry_id), 0) + 1 FROM changed_entries").fetchall()
    ids = {column: np.zeros(size, np.int32) for column in ("lemma_id", "analysis_id", "form_id")}
    for column, by_entry in ids.items():
        by_entry[changed["entry_id"]] = changed[column]
    for kind in _KINDS:
        connection.execute(f"CREATE TEMP TABLE {kind.table}_changes (a INTEGER, b INTEGER, f BIGINT)")

    runs = 0
    for sign in (1, -1):
        chosen = [stretch for stretch in stretches if stretch.sign == sign]
        for run in _runs(connection, chosen, ids["form_id"] > 0):
            counting = [pool.submit(_count, run, ids[kind.first], ids[kind.second]) for kind in _KINDS]
            for kind in _KINDS:
                a, b, f = counting.pop(0).result()
                insert(connection, f"{kind.table}_changes", a=a, b=b, f=sign * f)
            runs += 1
    for kind in _KINDS:
        _merge(connection, kind, runs)


Run = list[tuple[NDArray[np.int32], NDArray[np.bool_]]]  # slabs of entries, and where a pair starts in each


def _runs(connection: Connection, stretches: Sequence[Stretch], is_word: NDArray[np.bool_]) -> Iterator[Run]:
    run: Run = []
    pairs = 0
    for start, end, _ in stretches:
        for first in range(start, end, SLAB):
            slab = connection.execute(
                "SELECT entry_id, sentence_id FROM stored_tokens WHERE position BETWEEN ? AND ?",
                [first, min(first + SLAB, end - 1)],
            ).fetchnumpy()
            entries, sentences = np.asarray(slab["entry_id"]), np.asarray(slab["sentence_id"])
            words = is_word[entries]
            run.append((entries, words[:-1] & words[1:] & (sentences[:-1] == sentences[1:])))
            pairs += int(np.count_nonzero(run[-1][1]))
            if pairs >= RUN:
                yield run
                run, pairs = [], 0
    if run:
        yield run


def _count(run: Run, first: NDArray[np.int32], second: NDArray[np.int32]) -> tuple[NDArray[np.int32], ...]:
    """The distinct pairs in order, with their counts."""
    keys, filled = np.empty(sum(np.count_nonzero(starts) for _, starts in run), np.int64), 0
    for entries, starts in run:
        places = np.flatnonzero(starts)
        keys[filled : filled + len(places)] = (
            first[entries[places]].astype(np.int64) << 32 | second[entries[1:][places]]
        )
        filled += len(places)
    keys.sort()
    ends = np.flatnonzero(np.append(keys[1:] != keys[:-1], len(keys) > 0))
    keys = keys[ends]
    return (keys >> 32).astype(np.int32), keys.astype(np.int32), np.diff(ends, prepend=-1).astype(np.int32)


def _merge(connection: Connection, kind: _Kind, runs: int) -> None:
    table, changes, (a, b) = kind.table, f"{kind.table}_changes", kind.columns
    ours, n = (f"n = {kind.fixed}", f"{kind.fixed} AS n, ") if kind.fixed else ("true", "")
    if runs > 1:
        summed = f"SELECT a, b, sum(f)::BIGINT AS f FROM {changes} GROUP BY a, b HAVING sum(f) != 0 ORDER BY a, b"
        connection.execute(f"CREATE OR REPLACE TEMP TABLE {changes} AS {summed}")
    if connection.execute(f"FROM {table} LIMIT 1").fetchall():
        same = f"{ours} AND old.{a} = changes.a AND old.{b} = changes.b"
        connection.execute(f"""
            UPDATE {table} AS old SET f = old.f + changes.f FROM {changes} AS changes WHERE {same};
            DELETE FROM {changes} AS changes USING {table} AS old WHERE {same};
            DELETE FROM {table} WHERE f = 0;
        """)
    connection.execute(
        f"INSERT INTO {table} BY NAME SELECT {n}a AS {a}, b AS {b}, f FROM {changes}; DROP TABLE {changes}"
    )

"""Which types meet a condition."""

import re
from collections.abc import Callable
from functools import cached_property, reduce

import numpy as np
import pyarrow as pa

from corpusdb import columns
from corpusdb.columns import Mask
from corpusdb.index.layout import Array, Index
from corpusdb.patterns.tree import ANY_WORD, All, AnyOf, Comparison, Condition, Equals, Matches, Not, comparisons
from corpusdb.query.database import Database
from corpusdb.tags import Tag

STRINGS = ("text", "form", "lemma")
_LITERAL_START = re.compile(r"[^\W]*(?![*?{])")


class Attributes:
    """Each attribute of each type as a number. Numbers follow the alphabet, and 0 is no value."""

    def __init__(self, index: Index, database: Database) -> None:
        self._index, self._database = index, database
        tags = [database.tags.get(number, Tag("")) for number in index.tag_ids.tolist()]
        self.names: dict[str, list[str]] = {}
        self.by_tag: dict[str, Array] = {}
        self._by_type: dict[str, Array] = {}
        for column, values in zip(Tag._fields, zip(*tags, strict=True), strict=True):
            self.names[column] = sorted({"", *filter(None, values)})
            self.by_tag[column] = np.array([self.names[column].index(value or "") for value in values], np.int32)
        self._pools = {column: columns.pool_of(names) for column, names in self.names.items()}
        self.band_pos = self.by_tag["pos"][index.tag[index.band_starts[:-1]]]

    def of(self, column: str, types: Array) -> Array:
        if column in STRINGS:
            return getattr(self._index, column).take(types)
        return self.by_tag[column].take(self._index.tag.take(types))

    def of_all(self, column: str) -> Array:
        """For every type."""
        if column in STRINGS:
            return getattr(self._index, column)
        if column not in self._by_type:
            self._by_type[column] = self.by_tag[column].take(self._index.tag)
        return self._by_type[column]

    def bound(self, column: str) -> int:
        """One more than an attribute's greatest number."""
        return len(self._index.pool_offsets) if column in STRINGS else len(self.names[column])

    def labels(self, column: str, numbers: Array) -> pa.Array:
        if column in STRINGS:
            return self._index.strings(numbers)
        return columns.take_strings(*self._pools[column], numbers)

    @cached_property
    def is_word(self) -> Mask:
        words = self.mask(ANY_WORD)
        words[0] = False
        return words

    def mask(self, condition: Condition) -> Mask:
        """A new array over the types. The boundary counts as a token with no values."""
        index, used = self._index, {test.column for test in comparisons(condition)}
        if used <= set(Tag._fields):
            tags = _evaluate(
                condition, len(index.tag_ids), lambda part: self._tags(part) if isinstance(part, Comparison) else None
            )
            if used <= {"pos"}:
                return np.repeat(tags[index.tag[index.band_starts[:-1]]], np.diff(index.band_starts))
            return tags.take(index.tag)
        if isinstance(condition, Comparison):
            return self._strings(condition)
        return _evaluate(condition, len(index.f), lambda part: None if part is condition else self.mask(part))

    def _tags(self, test: Comparison) -> Mask:
        names = self.names[test.column]
        if isinstance(test, Matches):
            return (self._matching(columns.strings(names), test.regex) & (np.arange(len(names)) > 0))[
                self.by_tag[test.column]
            ]
        return self.by_tag[test.column] == (names.index(test.value) if test.value in names else -1)

    def _strings(self, test: Comparison) -> Mask:
        index = self._index
        numbers = index.lemma_name if test.column == "lemma" else getattr(index, test.column)
        if isinstance(test, Equals):
            found = numbers == index.number_of(test.value)
        else:
            assert isinstance(test, Matches)
            found = self._pool_matching(test.regex).take(numbers)
        if test.column != "lemma":
            return found
        lemmas, types = np.flatnonzero(found), np.zeros(len(index.f), np.bool_)
        starts = index.lemma_starts[lemmas]
        types[columns.runs(starts, index.lemma_starts[lemmas + 1] - starts)] = True
        return types

    def _pool_matching(self, regex: str) -> Mask:
        """Only the strings that begin as the expression does are tried."""
        index, start = self._index, None if "|" in regex else _LITERAL_START.match(regex)
        prefix = start[0].encode() if start else b""
        first, end = max(index.first_from(prefix), 1), index.first_from(prefix + b"\xff")
        found = np.zeros(len(index.pool_offsets), np.bool_)
        pool = columns.packed_strings(index.pool_offsets, index.pool)
        found[first:end] = self._matching(pool.slice(first, max(end - first, 0)), regex)
        return found

    def _matching(self, strings: pa.Array, regex: str) -> Mask:
        """By DuckDB's RE2, so that no expression takes more than linear time, and SQL users get the same matches."""
        sql = "SELECT regexp_full_match(string, $regex)::UTINYINT AS found FROM strings"
        found = self._database.table(sql, {"regex": regex}, strings=columns.table(string=strings))
        return columns.to_numpy(found["found"]) != 0


def _evaluate(condition: Condition, size: int, known: Callable[[Condition], Mask | None]) -> Mask:
    """Combine the masks that `known` gives for the parts of a condition."""
    if (mask := known(condition)) is not None:
        return mask
    if isinstance(condition, Not):
        return ~_evaluate(condition.condition, size, known)
    assert isinstance(condition, All | AnyOf)
    parts = (_evaluate(part, size, known) for part in condition.conditions)
    return reduce(
        np.logical_and if isinstance(condition, All) else np.logical_or,
        parts,
        np.full(size, isinstance(condition, All)),
    )

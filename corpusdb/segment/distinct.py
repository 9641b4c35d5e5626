"""From spans of a text to integers, so that Python sees each distinct string once."""

from collections.abc import Hashable, Iterable
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from corpusdb.compiled import kernel, step
from corpusdb.segment.characters import Text

T = TypeVar("T", bound=Hashable)
Ints = NDArray[np.int32]
_SEPARATOR = 0xD800  # a surrogate, which decoded text never holds


def distinct_strings(text: Text, starts: Ints, ends: Ints) -> tuple[Ints, list[str]]:
    """For each span its index among the distinct strings, and those strings in the order they first appear."""
    indexes, joined = _number_spans(text, starts, ends)
    return indexes, joined.tobytes().decode("utf-32-le", "surrogatepass").split(chr(_SEPARATOR))[:-1]


def distinct_gaps(text: Text, starts: Ints, ends: Ints) -> tuple[Ints, list[str]]:
    """The same for the white space before each token. Nearly all of it is nothing or one space."""
    gap_starts = np.concatenate((starts[:1], ends[:-1]))
    indexes = starts - gap_starts
    unusual = np.flatnonzero((indexes > 1) | ((indexes == 1) & (text[starts - 1] != 32)))
    others, texts = distinct_strings(text, gap_starts[unusual], starts[unusual])
    indexes[unusual] = others + 2
    return indexes, ["", " ", *texts]


def numbered(items: Iterable[T]) -> tuple[Ints, list[T]]:
    """The same for items that are Python objects already."""
    numbers: dict[T, int] = {}
    return np.array([numbers.setdefault(item, len(numbers)) for item in items], np.int32), list(numbers)


@kernel
def _number_spans(text: Text, starts: Ints, ends: Ints) -> tuple[Ints, Text]:
    indexes = np.empty(len(starts), np.int32)
    joined = np.empty(len(text) + len(starts), np.uint32)  # the distinct strings, a separator after each
    offsets = np.empty(len(starts) + 1, np.int32)
    size = 16
    while size < len(starts) + 1:
        size *= 2
    slots = np.zeros(size, np.int32)  # open addressing: an index plus one
    offsets[0] = count = 0
    for i in range(len(starts)):
        start, end = starts[i], ends[i]
        slot = _hash(text, start, end) & (size - 1)
        while slots[slot] and not _stands_at(joined, offsets[slots[slot] - 1], text, start, end):
            slot = (slot + 1) & (size - 1)
        if not slots[slot]:
            shift = offsets[count] - start
            for place in range(start, end):
                joined[place + shift] = text[place]
            joined[end + shift] = _SEPARATOR
            count += 1
            slots[slot], offsets[count] = count, end + shift + 1
        indexes[i] = slots[slot] - 1
    return indexes, joined[: offsets[count]]


@step
def _hash(text: Text, start: int, end: int) -> int:
    value = 0
    for place in range(start, end):
        value = (value + np.int64(text[place])) * 0x2545F4914F6CDD1D  # type: ignore[assignment]
    return value >> 32


@step
def _stands_at(joined: Text, offset: int, text: Text, start: int, end: int) -> bool:
    for place in range(start, end):
        if joined[offset + place - start] != text[place]:
            return False
    return joined[offset + end - start] == _SEPARATOR

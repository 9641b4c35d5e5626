"""From spans of a text to integers, so that Python sees each distinct string once."""

import numpy as np
from numpy.typing import NDArray

from corpusdb.compiled import kernel, step
from corpusdb.segment.characters import Text

Ints = NDArray[np.int32]
_SEPARATOR = 0xD800  # a surrogate, which decoded text never holds


def distinct_strings(text: Text, starts: Ints, ends: Ints) -> tuple[Ints, list[str]]:
    """For each span its index among the distinct strings, and those strings in the order they first appear."""
    indexes, joined = _number_spans(text, starts, ends)
    return indexes, joined.tobytes().decode("utf-32-le", "surrogatepass").split(chr(_SEPARATOR))[:-1]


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

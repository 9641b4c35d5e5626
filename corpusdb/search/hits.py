"""Hits, the tokens at places in and around them, and windows."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from corpusdb.columns import Ints, Mask, runs
from corpusdb.index.layout import Index
from corpusdb.patterns.tree import Place


class Hits(NamedTuple):
    """Spans of the stream, in order of their starts."""

    starts: Ints
    ends: Ints

    @classmethod
    def joined(cls, parts: Iterable["Hits"]) -> "Hits":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def take(self, rows: Ints | Mask | slice) -> "Hits":
        return Hits(self.starts[rows], self.ends[rows])

    def types_at(self, index: Index, place: Place) -> Ints:
        """The boundary stands for a place that the match, or its sentence, does not have."""
        if place.side == "L":
            positions = self.starts - place.number
            return index.types_at(positions) * (reach(index, self.starts, -place.number) == positions)
        if place.side == "R":
            positions = self.ends - 1 + place.number
            return index.types_at(positions) * (reach(index, self.ends - 1, place.number) == positions)
        positions = self.starts + (place.number - 1) if place.number > 0 else self.ends + place.number
        types = index.types_at(positions)
        return types if abs(place.number) == 1 else types * (self.ends - self.starts >= abs(place.number))

    def covered(self) -> "Hits":
        """Spans that cover the same positions, each once."""
        ends = np.maximum.accumulate(self.ends)
        return Hits(np.maximum(self.starts, np.concatenate(([0], ends[:-1]))[: len(ends)]), ends)

    def positions(self) -> Ints:
        starts, ends = self.covered()
        return runs(starts, ends - starts)


class Windows(NamedTuple):
    """The tokens around hits, each once, clipped at the sentence and without the hits themselves."""

    positions: Ints
    is_left: Mask  # of some hit; a token between two hits is on both sides
    is_right: Mask
    in_hits: Ints

    @classmethod
    def around(cls, index: Index, hits: Hits, left: int, right: int) -> "Windows":
        firsts, lasts = reach(index, hits.starts, -left), reach(index, hits.ends - 1, right)
        positions = Hits(firsts, lasts + 1).positions()
        order = np.argsort(hits.ends, kind="stable")

        def covered_by(starts: Ints, ends: Ints) -> Mask:
            marks = np.zeros(len(positions), np.bool_)
            marks[Hits(np.searchsorted(positions, starts), np.searchsorted(positions, ends)).positions()] = True
            return marks

        inside = covered_by(*hits)
        sides = covered_by(firsts, hits.starts), covered_by(hits.ends[order], lasts[order] + 1)
        return cls(positions[~inside], sides[0][~inside], sides[1][~inside], positions[inside])


def reach(index: Index, positions: Ints, steps: int) -> Ints:
    """Go so many tokens on, or back, but not out of the sentence."""
    direction = 1 if steps > 0 else -1
    for _ in range(abs(steps)):
        going = index.bands_at(positions + direction) != 0
        if not going.any():
            break
        positions = positions + going if steps > 0 else positions - going
    return positions

"""Where the tokens of some types stand."""

from functools import cached_property

import numpy as np

from corpusdb import columns
from corpusdb.columns import Ints, Mask
from corpusdb.index.layout import Index

BLOCK = 1 << 18  # positions scanned at once, so that the work stays in the processor's cache
FEW_TYPES, FEW_RANGES = 20_000, 6
SCAN_COST = 0.03  # of passing over a position, where looking at a token costs 1


class Finder:
    def __init__(self, index: Index, types: Mask) -> None:
        self._index, self.types = index, types
        types[0] = False
        self._bands = np.logical_or.reduceat(types, index.band_starts[:-1])
        self._count = np.count_nonzero(types)
        self._whole_bands = self._count == np.diff(index.band_starts)[self._bands].sum()
        self.candidates = int(index.band_f[self._bands].sum())

    @cached_property
    def f(self) -> int:
        return self.candidates if self._whole_bands else int(self._index.f[self.types].sum())

    @property
    def scan_cost(self) -> float:
        return SCAN_COST * len(self._index.band) if self.listed is None else 0

    @property
    def cost(self) -> float:
        return self.scan_cost + (self.candidates if self.listed is None else len(self.listed))

    @cached_property
    def listed(self) -> Ints | None:
        """All the positions, if the index lists them for every lemma concerned."""
        index = self._index
        if self._count > FEW_TYPES:
            return None
        lemmas = np.unique(
            np.searchsorted(index.lemma_starts, np.flatnonzero(self.types).astype(np.int32), "right") - 1
        )
        starts = index.posting_starts[lemmas]
        lengths = index.posting_starts[lemmas + 1] - starts
        if not lengths.all():
            return None
        return self.keep(np.sort(index.postings[columns.runs(starts, lengths)]).astype(np.int64))

    def find(self, start: int, end: int) -> Ints:
        if self.listed is not None:
            return self.listed[slice(*np.searchsorted(self.listed, (start, end)))]
        found = [self._scan(at, min(at + BLOCK, end)) for at in range(start, end, BLOCK)]
        positions = np.concatenate(found) if found else np.zeros(0, np.int64)
        return positions if self._whole_bands else positions[self.types.take(self._index.types_at(positions))]

    def keep(self, positions: Ints, offset: int = 0) -> Ints:
        """Those positions that have such a token this far after them."""
        positions = positions.compress(self._bands.take(self._index.bands_at(positions + offset)))
        return (
            positions
            if self._whole_bands
            else positions.compress(self.types.take(self._index.types_at(positions + offset)))
        )

    @cached_property
    def _ranges(self) -> list[list[int]]:
        return np.flatnonzero(np.diff(self._bands, prepend=False, append=False)).reshape(-1, 2).tolist()

    def _scan(self, start: int, end: int) -> Ints:
        block = self._index.band[start:end]
        if len(self._ranges) > FEW_RANGES:
            found = self._bands.take(block)
        else:
            # Unsigned subtraction wraps around, so one comparison tests both ends of a range.
            found, *others = (
                block == low if high == low + 1 else block - low < high - low for low, high in self._ranges
            )
            for other in others:
                found |= other
        positions = found.nonzero()[0]
        positions += start
        return positions

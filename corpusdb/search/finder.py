"""Where the tokens of some types stand."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from corpusdb.columns import Ints, Mask, tally
from corpusdb.index.layout import Array, Index
from corpusdb.index.postings import blocks_of

BLOCK = 1 << 20  # positions scanned at once, so that the work stays in the processor's cache
FEW_TYPES, FEW_LEMMAS, FEW_RANGES = 20_000, 40, 6
SCAN_COST = 0.03  # of passing over a position, where looking at a token costs 1
_NONE = np.zeros(0, np.int64)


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
        if self._whole_bands:
            return self.candidates
        return int(self._index.f[self.types if self._few is None else self._few].sum())

    @property
    def scan_cost(self) -> float:
        return SCAN_COST * len(self._index.band) if self._posted is None else 0

    @property
    def cost(self) -> float:
        return self.scan_cost + (self.candidates if self._posted is None else self.f)

    def find(self, start: int, end: int) -> Ints:
        if self._posted is None:
            found = [
                self._in_bands(self._index.band[at : min(at + BLOCK, end)]) + at for at in range(start, end, BLOCK)
            ]
            return self._checked(np.concatenate([*found, _NONE]))
        found = [positions for posted in self._posted for positions in self._in_blocks(*posted, start, end)]
        positions = tally(self._checked(np.concatenate([*found, _NONE])))[0]
        return positions[slice(*np.searchsorted(positions, (start, end)))]

    @cached_property
    def _few(self) -> Ints | None:
        """The types, if they are few."""
        return np.flatnonzero(self.types).astype(np.int32) if self._count <= FEW_TYPES else None

    @cached_property
    def _posted(self) -> list[tuple[int, Ints]] | None:
        """The block shift and the blocks of each lemma concerned, if they are few and all have postings."""
        if self._few is None:
            return None
        index = self._index
        lemmas = tally(np.searchsorted(index.lemma_starts, self._few, "right") - 1)[0]
        if len(lemmas) > FEW_LEMMAS or (index.block_shifts[lemmas] < 0).any():
            return None
        return [(int(index.block_shifts[lemma]), blocks_of(index, lemma)) for lemma in lemmas.tolist()]

    def _in_blocks(self, shift: int, blocks: Ints, start: int, end: int) -> Iterator[Ints]:
        band = self._index.band
        whole = len(band) >> shift << shift  # the last block is short
        if end > whole and blocks[-1] << shift == whole:
            yield self._in_bands(band[whole:]) + whole
        blocks = blocks[slice(*np.searchsorted(blocks, (start >> shift, (min(end, whole) - 1 >> shift) + 1)))]
        places = self._in_bands(band[:whole].reshape(-1, 1 << shift).take(blocks, axis=0).ravel())
        yield blocks.take(places >> shift) << shift | places & (1 << shift) - 1

    def _checked(self, positions: Ints, offset: int = 0) -> Ints:
        """Of positions that have a token of the right bands."""
        if self._whole_bands:
            return positions
        return positions.compress(self.types.take(self._index.types_at(positions + offset)))

    def keep(self, positions: Ints, offset: int = 0) -> Ints:
        """Those positions that have such a token this far after them."""
        return self._checked(positions.compress(self._bands.take(self._index.bands_at(positions + offset))), offset)

    @cached_property
    def _ranges(self) -> list[list[int]]:
        return np.flatnonzero(np.diff(self._bands, prepend=False, append=False)).reshape(-1, 2).tolist()

    def _in_bands(self, block: Array) -> Ints:
        if len(self._ranges) > FEW_RANGES:
            found = self._bands.take(block)
        else:
            # Unsigned subtraction wraps around, so one comparison tests both ends of a range.
            found, *others = (
                block == low if high == low + 1 else block - low < high - low for low, high in self._ranges
            )
            for other in others:
                found |= other
        return found.nonzero()[0]

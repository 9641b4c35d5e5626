"""The inverted index: for each lemma, the blocks of the stream that hold it, at about a byte an occurrence.

A lemma's blocks are as large as it is rare, so that the step from one to the next mostly fits a byte. A longer step is
cut into several. The blocks that this adds do no harm, since every block is searched anyway.
"""

import numpy as np

from corpusdb.columns import Ints
from corpusdb.index.layout import Array, Index

POSTED_SHARE = 0.5  # of the tokens, the rarest first: as many as keep a database with its index under 10 bytes a token
USUAL_STEP, LONGEST_STEP = 12, 255
FEWEST_BLOCKS = 1024  # costs the rarest lemmas a few bytes, and saves them a long scan
BLOCK_BITS = 36


def block_shifts(lemma_f: Array, positions: int) -> Array:
    """log2 of each lemma's block size, or -1 for one so frequent that a scan of its band will do."""
    ascending = np.sort(lemma_f)
    fitting = np.searchsorted(np.cumsum(ascending), POSTED_SHARE * ascending.sum())
    shifts = np.log2(np.clip(positions / (USUAL_STEP * lemma_f), 1, max(1, positions // FEWEST_BLOCKS))).astype(np.int8)
    return np.where(lemma_f < ascending[fitting : fitting + 1].sum(), shifts, -1).astype(np.int8)


def encode(parts: list[Ints], lemmas: int) -> tuple[Array, Array]:
    """From keys `lemma << BLOCK_BITS | block`, which are used up, to the start of each lemma's steps, and the steps."""
    keys = np.concatenate(parts)
    parts.clear()
    keys.sort()
    cuts = np.searchsorted(keys, keys[::1_000_000] >> BLOCK_BITS << BLOCK_BITS)  # between lemmas
    sizes, steps = np.zeros(lemmas + 1, np.int64), []
    for part in np.split(keys, cuts):
        lemma, block = np.divmod(part[np.diff(part, prepend=-1) != 0], 1 << BLOCK_BITS)
        step = np.where(np.diff(lemma, prepend=-1) != 0, block, np.diff(block, prepend=0))
        lengths = step // LONGEST_STEP + 1
        steps.append(np.full(lengths.sum(), LONGEST_STEP, np.uint8))
        steps[-1][np.cumsum(lengths) - 1] = step % LONGEST_STEP
        sizes += np.bincount(lemma + 1, lengths, lemmas + 1).astype(np.int64)
    return np.cumsum(sizes).astype(np.min_scalar_type(sizes.sum())), np.concatenate(steps)


def blocks_of(index: Index, lemma: int) -> Ints:
    """In order; one may come twice."""
    return np.cumsum(index.postings[index.posting_starts[lemma] : index.posting_starts[lemma + 1]], dtype=np.int64)

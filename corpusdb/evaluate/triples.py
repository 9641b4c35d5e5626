"""The items of pseudo-disambiguation, and the sentences that must go before anything is counted or trained."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from corpusdb.columns import Ints
from corpusdb.errors import CorpusError
from corpusdb.vectors.text import Text


class Triples(NamedTuple):
    """Lemmas by their numbers in the index."""

    nouns: Ints
    attested: Ints
    confounders: Ints
    f: Ints  # of the attested pair
    held_out: Ints  # sentences


def draw(text: Text, count: int, floor: int, seed: int, *, remove_both: bool = True) -> Triples:
    """Up to `count` triples with different nouns, of words seen in pairs `floor` times or more."""
    random, size = np.random.default_rng(seed), len(text.f)
    adjectives, nouns, f = text.pairs()
    frequent = np.bincount(np.append(adjectives, nouns), np.tile(f, 2), size) >= max(floor, 1)
    rows = random.permutation(np.flatnonzero(frequent[adjectives] & frequent[nouns]))
    rows = random.permutation(rows[np.unique(nouns[rows], return_index=True)[1]])  # a random pair of each noun
    partners = _matrix(nouns, adjectives, size, size)
    candidates = np.unique(adjectives[frequent[adjectives]])
    rows = rows[partners[nouns[rows]][:, candidates].count_nonzero(axis=1) < len(candidates)][:count]
    if not len(rows):
        raise CorpusError(
            f"The corpus has no triple of words seen {floor} times in adjective-noun pairs. Lower --min-freq."
        )
    nouns, attested = nouns[rows], adjectives[rows]
    where = sentences_of(text, np.append(nouns, candidates))
    removed = shared_sentences(where, nouns, attested).indices

    # Frequencies are matched as they will stand: without those sentences, and without the confounder's own.
    token_adjectives, _, token_sentences = text.pair_tokens
    staying = ~np.isin(token_sentences, removed)
    in_pairs = _matrix(token_sentences[staying], token_adjectives[staying], len(text.kept), size)
    left = in_pairs.sum(axis=0)
    losses = (where[nouns] @ in_pairs[:, candidates]) * remove_both
    taken = partners[nouns][:, candidates]
    confounders = np.zeros_like(attested)
    for row, adjective in enumerate(attested):
        distance = np.abs(left[candidates] - losses[[row]].toarray()[0] - left[adjective]).astype(np.float64)
        distance[taken[[row]].indices] = np.inf
        confounders[row] = random.choice(candidates[distance == distance.min()])
    if remove_both:
        removed = np.append(removed, shared_sentences(where, nouns, confounders).indices)
    return Triples(nouns, attested, confounders, f[rows], np.unique(removed))


def sentences_of(text: Text, lemmas: Ints) -> sparse.csr_array:
    """A row for every lemma; those of these have a 1 for each sentence that holds them."""
    found = text.occurrences(np.isin(np.arange(len(text.f)), lemmas))
    return _matrix(found.lemmas, found.sentences, len(text.f), len(text.kept)).minimum(1)


def shared_sentences(where: sparse.csr_array, nouns: Ints, adjectives: Ints) -> sparse.csr_array:
    return where[nouns].multiply(where[adjectives])


def _matrix(rows: Ints, columns: Ints, *shape: int) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows), np.int32), (rows, columns)), shape=shape)

"""Ranked bigrams that the views do not hold: in a subcorpus, or with a first word narrower than its lemma."""

import numpy as np

from corpusdb.analyses.scoring import Counts, corpus_counts, scored, with_labels
from corpusdb.columns import Ints, tally
from corpusdb.export.table import Table
from corpusdb.query.bigrams import Request
from corpusdb.search.engine import Engine
from corpusdb.search.hits import Hits


def bigrams(engine: Engine, request: Request) -> Table:
    """`f_pattern` counts the first lemma wherever it meets the first word's condition."""
    index, attributes, unit = engine.index, engine.attributes, request.ranking.unit
    engine.check_lemmas(request.pattern)
    matcher = engine.matcher(request.pattern, request.where)
    first_of = (engine.examples("lemma")[index.lemma_of] * attributes.is_word).astype(np.int64)
    second_of = engine.examples(unit)[engine.groups(unit)] * attributes.is_word

    def count(hits: Hits) -> tuple[Ints, Ints]:
        first, second = first_of.take(index.types_at(hits.starts)), second_of.take(index.types_at(hits.starts + 1))
        return tally((first << 32 | second).compress((first > 0) & (second > 0)))

    keys, f = Counts.summed(matcher.map(count))
    first, second = keys >> 32, keys & 0xFFFFFFFF
    f_pattern = np.bincount(first_of, matcher.scope.f * attributes.mask(request.conditions[0])).astype(np.int64)
    order = attributes.of("lemma", first).astype(np.int64) << 8 | attributes.of("pos", first)
    counts = {"first": first, "first_order": order, "f": f, "f_pattern": f_pattern[first]}
    counts |= corpus_counts(engine, matcher.scope, unit, second)
    rows = scored(engine, request.ranking, second, counts, ["first_order"] * request.per_pattern, ["first_order"])
    rows = rows.drop_columns(["first", "first_order"]).add_column(1, "first", rows["first"])
    return request.table(with_labels(engine, "lemma", rows, "first", "first_"))

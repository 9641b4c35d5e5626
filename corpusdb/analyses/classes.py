"""The semantic classes of a slot's fillers."""

import math
from typing import Any, NamedTuple

import numpy as np

from corpusdb import columns
from corpusdb.analyses import clustering
from corpusdb.analyses.profile import slot_of
from corpusdb.columns import Floats, Ints
from corpusdb.errors import CorpusError
from corpusdb.export.charts import Bars
from corpusdb.export.table import Lines, Table
from corpusdb.query.ranking import Ranking, check_count
from corpusdb.query.units import any_of, requiring
from corpusdb.search.engine import Engine
from corpusdb.store.views import measure_columns
from corpusdb.vectors.geometry import unit
from corpusdb.vectors.words import Vectors

GROUPS = 28
COVERAGE = 0.7  # of the fillers get a class
MOST_FILLERS, TYPICAL = 3000, 6
COMMON_WORDS, NEIGHBOURS = 12_000, 20

_ANALYSES = "(SELECT word, analysis_id, tag_id, a.f FROM words JOIN stored_analyses AS a USING (lemma, pos))"
# A word's habits: its counts by some key, and how much they weigh beside its vector.
_HABITS = (
    (f"SELECT word, hash(animacy), sum(f) FROM {_ANALYSES} JOIN stored_tags USING (tag_id)", 1.0),
    (f"SELECT word, hash(gram_case, number, verb_form), sum(f) FROM {_ANALYSES} JOIN stored_tags USING (tag_id)", 0.15),
    (f"SELECT word, lemma_id, sum(b.f) FROM {_ANALYSES} JOIN stored_bigrams AS b USING (analysis_id)", 1.0),
)


class Fillers(NamedTuple):
    rows: dict[str, Any]  # the columns of `profile`, for the best fillers that have vectors
    asked: int  # the best fillers, with or without
    total: int  # the hits of the pattern
    vectors: Floats
    points: Floats

    @property
    def wanted(self) -> int:
        return math.ceil(COVERAGE * self.asked - 1e-9)


def fillers(engine: Engine, vectors: Vectors, text: str, ranking: Ranking, where: str | None) -> Fillers:
    slot = slot_of(engine, text, where)
    best = slot.ranked(ranking)
    if len(best) > MOST_FILLERS:
        raise CorpusError(f"{MOST_FILLERS:,} fillers can be grouped at most. Lower --top.")
    rows = vectors.rows(best["lemma"].to_pylist(), best["pos"].to_pylist())
    found, own = columns.named(best.take(columns.numbers(np.flatnonzero(rows >= 0)))), vectors.at(rows[rows >= 0])
    points = _points(engine, vectors, found, own) if len(own) else own
    return Fillers(found, len(best), int(slot.fillers.f.sum()), own, points)


def classes(
    engine: Engine, vectors: Vectors, text: str, ranking: Ranking, groups: int, members: bool, where: str | None
) -> Table:
    found, pattern = fillers(engine, vectors, text, ranking, where), engine.parse(text)
    labels = clustering.classes(found.points, check_count("groups", groups, 1), found.wanted)
    grouped, place = np.flatnonzero(labels >= 0), pattern.place_of(pattern.slot or 0)
    counts = {name: columns.to_numpy(found.rows[name]) for name in ("f", "f_word", "f_pattern")}
    f, f_word = (np.bincount(labels[grouped], counts[name][grouped]).astype(np.int64) for name in ("f", "f_word"))
    order = np.argsort(-f, kind="stable")
    lemmas, pos = (found.rows[name].to_pylist() for name in ("lemma", "pos"))
    classed = [_most_typical_first(np.flatnonzero(labels == label), found.vectors, counts["f"]) for label in order]
    if members:
        words = np.concatenate([*classed, np.flatnonzero(labels < 0)])
        numbers = np.ma.masked_equal(np.append(np.argsort(order) + 1, 0)[labels[words]], 0)
        rows = columns.table(**found.rows).take(columns.numbers(words)).add_column(0, "class", columns.numbers(numbers))
        shown = list(dict.fromkeys(("class", "lemma", "pos", "f", "f_word", ranking.by)))
        return Table(rows, shown, lines=lambda row: Lines(text + requiring(place, row, ("lemma", "pos")), where))

    def lines(row: dict[str, Any]) -> Lines:
        words = classed[row["class"] - 1]
        tests = any_of("lemma", (lemmas[word] for word in words)), any_of("pos", (pos[word] for word in words))
        return Lines(text + "".join(f" & {place}.{test}" for test in tests), where)

    scores = engine.database.score(
        f"SELECT f, f / {max(found.total, 1)} AS share, f_pattern, f_word, {measure_columns()} FROM counts",
        f=f[order], f_word=f_word[order], f_pattern=counts["f_pattern"][: len(f)],
        n=np.full(len(f), engine.scope(where, pattern).words),
    )  # fmt: skip
    rows = columns.table(
        **{"class": np.arange(1, len(f) + 1)},
        typical=[", ".join(lemmas[word] for word in words[:TYPICAL]) for words in classed],
        size=np.array(list(map(len, classed)), np.int64),
        **columns.named(scores),
        members=[", ".join(lemmas[word] for word in words) for words in classed],
    )
    return Table(
        rows,
        ["class", "typical", "size", "f", "share", "mi", "log_likelihood"],
        lines=lines,
        total=found.total,
        chart=Bars(["typical"], "share", percent=True),
    )


def _most_typical_first(words: Ints, vectors: Floats, f: Ints) -> Ints:
    """Near the middle of the class, and well attested in the slot."""
    closeness = vectors[words] @ unit(vectors[words].mean(axis=0, keepdims=True))[0]
    return words[np.argsort(-closeness - 0.04 * np.log(f[words]), kind="stable")]


def _points(engine: Engine, vectors: Vectors, rows: dict[str, Any], own: Floats) -> Floats:
    """A vector knows a word's topic. Its grammar, the words before it and its neighbours' endings tell its kind."""
    lemmas, kinds = rows["lemma"].to_pylist(), {None, *rows["pos"].to_pylist()}
    peers = np.flatnonzero([pos in kinds for pos in vectors.pos])
    mean, common = vectors.matrix[peers].mean(axis=0), peers[:COMMON_WORDS]
    meaning = unit(own - mean)
    count = min(NEIGHBOURS, len(common))
    nearest = np.argpartition(-meaning @ unit(vectors.matrix[common] - mean).T, count - 1)[:, :count]
    endings = [vectors.lemmas[row][-3:] for row in common[nearest].ravel()]
    words = np.arange(len(own))
    parts = [
        meaning,
        _apart(_shares(np.repeat(words, count), np.array(endings), 1, len(own))),
        _shares(words, np.array([lemma[-2:] for lemma in lemmas]), 1, len(own)) * 0.15**0.5,
    ]
    named = columns.table(word=words, lemma=rows["lemma"], pos=rows["pos"])
    for number, (sql, weight) in enumerate(_HABITS):
        found = engine.database.table(f"SELECT a, b, c::DOUBLE FROM ({sql} GROUP BY ALL) AS t(a, b, c)", words=named)
        owners, keys, f = map(columns.to_numpy, found.columns)
        shares = _shares(owners, keys, f, len(own))
        parts.append((_apart(shares) if number else shares) * weight**0.5)
    return np.hstack(parts, dtype=np.float32)


def _shares(words: Ints, keys: Any, f: Any, size: int) -> Floats:
    """The roots of each word's shares, so that a product of two rows is the overlap of two distributions."""
    distinct, numbers = np.unique(keys, return_inverse=True)
    counts = np.zeros((size, len(distinct)), np.float32)
    np.add.at(counts, (words, numbers), f)
    return unit(np.sqrt(counts))


def _apart(rows: Floats) -> Floats:
    return unit(rows - rows.mean(axis=0))

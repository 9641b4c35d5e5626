"""What holds a slot: a part of speech, a grammatical category, or particular words."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from corpusdb import columns
from corpusdb.analyses.scoring import Counts, corpus_counts, scored
from corpusdb.columns import Ints, tally
from corpusdb.errors import CorpusError
from corpusdb.export.charts import Bars, Scatter
from corpusdb.export.table import Lines, Report, Table
from corpusdb.patterns.tree import ANY_WORD, Agreement, Near, Pattern, Place, Requirement, Series, Token, length_range
from corpusdb.query.ranking import Ranking, check_choice
from corpusdb.query.units import UNITS, exactly, requiring, telling_columns, word_lines
from corpusdb.search.engine import Engine
from corpusdb.search.scope import Scope
from corpusdb.tags import CATEGORIES

MAIN_SHARE = 0.05  # the formats for reading show categories only for the parts of speech that fill this much

_DIVERGENCE = "SELECT row, kl(p, q) AS kl, nkl(kl(p, q), unevenness(q)) AS nkl FROM shares GROUP BY row"
_CATEGORIES = """
SELECT pos, category, f, kl, nkl FROM names JOIN divergences USING (row)
ORDER BY pos_rank, is_lexical, {} DESC NULLS LAST, row
"""
_VALUES = """
SELECT pos, category, value, f, p AS share, q AS baseline, ratio(p, q) AS ratio, ratio > 1 AS preferred,
       f_clear, governed(p, q, f, f_clear) AS governed
FROM found JOIN divergences USING (row) ORDER BY pos_rank, kl DESC, row, ratio DESC, value
"""


class Slot(NamedTuple):
    engine: Engine
    place: Place
    scope: Scope
    fillers: Counts
    f_pattern: int

    def ranked(self, ranking: Ranking) -> pa.Table:
        types, f = self.fillers.by(self.engine, ranking.unit)
        counts = {"f": f, "f_pattern": np.full(len(f), self.f_pattern)}
        return scored(self.engine, ranking, types, counts | corpus_counts(self.engine, self.scope, ranking.unit, types))


def slot_of(engine: Engine, text: str, where: str | None) -> Slot:
    """The last one is kept, since its classes are often asked for after its profile."""
    if not engine.last_slot or engine.last_slot[0] != (text, where):
        engine.last_slot = (text, where), _counted(engine, text, where)
    return Slot(engine, *engine.last_slot[1])


def _counted(engine: Engine, text: str, where: str | None) -> tuple[Place, Scope, Counts, int]:
    pattern = engine.parse(text)
    if pattern.slot is None:
        raise CorpusError(f"Mark the slot with a question mark, as in 'без ?NOUN' or 'читать ?'; {text!r} has none.")
    place, matcher = pattern.place_of(pattern.slot), engine.matcher(pattern, where)
    types = Counts.summed(matcher.map(lambda hits: tally(hits.types_at(engine.index, place))))
    return place, matcher.scope, types.where(engine.attributes.is_word), _f_pattern(engine, pattern, where)


def profile(engine: Engine, text: str, ranking: Ranking, categories_by: str, where: str | None) -> Report:
    categories_by, slot = check_choice("order", categories_by, ("kl", "nkl")), slot_of(engine, text, where)
    place, fillers, best = slot.place, slot.fillers, slot.ranked(ranking)

    def lines(filters: Callable[[dict[str, Any]], str]) -> Callable[[dict[str, Any]], Lines]:
        return lambda row: Lines(text + filters(row), where)

    def of_pos(row: dict[str, Any]) -> str:
        return requiring(place, row, ["pos"])

    parts, categories, values = _grammar(engine, slot.scope, fillers, categories_by)
    shown = ("rank", *telling_columns(ranking.unit, best), "f", "f_word", ranking.by)
    sections = {
        "pos": Table(parts, lines=lines(of_pos), total=int(fillers.f.sum())),
        "categories": Table(
            categories,
            lines=lines(lambda row: f'{of_pos(row)} & {place}.{row["category"]}!=""'),
            chart=Bars(["category"], categories_by, only_first="pos", apart=("lemma", "form")),
        ),
        "values": Table(
            values,
            lines=lines(lambda row: f"{of_pos(row)} & {place}.{exactly(row['category'], row['value'])}"),
            chart=Bars(["category", "value"], "share", "baseline", only_first="pos", percent=True),
        ),
        "fillers": Table(
            best,
            list(dict.fromkeys(shown)),
            lines={
                "f": lines(lambda row: requiring(place, row, UNITS[ranking.unit]) + f' & {place}.pos!="PUNCT|SYM"'),
                "f_word": word_lines(UNITS[ranking.unit], engine.parse(text), where),
            },
            chart=Scatter(UNITS[ranking.unit][:1], ranking.by),
        ),
    }
    main = {row["pos"] for row in sections["pos"] if row["share"] >= MAIN_SHARE}
    cuts = {name: sum(pos in main for pos in sections[name]["pos"]) for name in ("categories", "values")}
    return Report(sections, cuts, int(fillers.f.sum()))


def _f_pattern(engine: Engine, pattern: Pattern, where: str | None) -> int:
    """The matches with the slot's constraints lifted, filters on it included; a slot at either end is dropped."""
    parts, slot = list(pattern.parts), pattern.slot or 0
    least, most = length_range(Series(pattern.parts))
    place, at_start, at_end = pattern.place_of(slot), slot == 0, slot == len(parts) - 1
    parts[slot : slot + 1] = [] if at_start or at_end else [Token(ANY_WORD)]
    if not length_range(Series(tuple(parts)))[0]:
        return engine.scope(where, pattern).words

    def moved(other: Place) -> Place | None:
        """Where a filter's token stands in the lifted pattern; None if it is the slot."""
        mirrored = place.number + (least + 1) * (1 if place.number < 0 else -1) if least == most else 0
        if not other.side and (other.number in (place.number, mirrored) or (at_end and other.number == -1)):
            return None
        if other.side:
            return Place(other.number + (at_start if other.side == "L" else at_end), other.side)
        return Place(other.number - at_start if other.number > 0 else other.number + at_end)

    filters: list[Requirement | Agreement | Near] = []
    for test in pattern.filters:
        if isinstance(test, Requirement) and (one := moved(test.place)):
            filters.append(replace(test, place=one))
        elif isinstance(test, Agreement) and (one := moved(test.one)) and (other := moved(test.other)):
            filters.append(replace(test, one=one, other=other))
        elif isinstance(test, Near):
            filters.append(test)
    return engine.matcher(replace(pattern, parts=tuple(parts), filters=tuple(filters)), where).count()


def _grammar(engine: Engine, scope: Scope, fillers: Counts, order: str) -> tuple[pa.Table, pa.Table, pa.Table]:
    attributes = engine.attributes
    pos, f = tally(attributes.of("pos", fillers.types), fillers.f)
    ranks = np.argsort(-f, kind="stable")
    pos, f = pos[ranks], f[ranks]
    parts = columns.table(pos=attributes.labels("pos", pos), f=f, share=f / max(f.sum(), 1))

    names: list[tuple[int, str, str, int]] = []
    shares, values = [np.zeros((3, 0))], []
    for rank, number in enumerate(pos.tolist()):
        pos_name = attributes.names["pos"][number]
        for category, in_slot, everywhere, clear in _distributions(engine, scope, fillers, number):
            seen = np.flatnonzero(everywhere)
            p, q = in_slot[seen] / in_slot.sum(), everywhere[seen] / everywhere.sum()
            shares.append(np.stack((np.full(len(seen), len(names)), p, q)))
            if category in CATEGORIES:
                for value, *rest in zip(seen.tolist(), in_slot[seen].tolist(), p, q, clear[seen].tolist(), strict=True):
                    values += [(len(names), rank, pos_name, category, attributes.names[category][value], *rest)] * bool(
                        rest[0]
                    )
            names.append((rank, pos_name, category, int(in_slot.sum())))
    row, p, q = np.concatenate(shares, axis=1)
    divergences = engine.database.table(_DIVERGENCE, shares=columns.table(row=row.astype(np.int64), p=p, q=q))
    named = columns.from_rows(
        [(i, *name, name[2] not in CATEGORIES) for i, name in enumerate(names)],
        row=int, pos_rank=int, pos=str, category=str, f=int, is_lexical=int,
    )  # fmt: skip
    found = columns.from_rows(
        values, row=int, pos_rank=int, pos=str, category=str, value=str, f=int, p=float, q=float, f_clear=int
    )
    return (
        parts,
        engine.database.table(_CATEGORIES.format(order), names=named, divergences=divergences),
        engine.database.table(_VALUES, found=found, divergences=divergences),
    )


def _distributions(engine: Engine, scope: Scope, fillers: Counts, pos: int) -> Iterator[tuple[str, Ints, Ints, Ints]]:
    """For each category in the slot: its values' counts there, over the whole part of speech, and on clear forms."""
    index, attributes = engine.index, engine.attributes
    bands = np.flatnonzero(attributes.band_pos == pos)
    types = slice(index.band_starts[bands[0]], index.band_starts[bands[-1] + 1])
    here = Counts(*(column[slice(*np.searchsorted(fillers.types, (types.start, types.stop)))] for column in fillers))
    tags = len(index.tag_ids)
    by_tag = np.bincount(index.tag[here.types], here.f, tags), np.bincount(index.tag[types], scope.f[types], tags)
    in_use = np.zeros(attributes.bound("form"), np.bool_)
    in_use[index.form[here.types]] = True
    namesakes = types.start + np.flatnonzero(in_use.take(index.form[types]) & (scope.f[types] > 0))
    for category in CATEGORIES:
        in_slot, everywhere = (np.bincount(attributes.by_tag[category], f) for f in by_tag)
        in_slot[0] = everywhere[0] = 0  # words without a value are left out of both
        if in_slot.any():
            preferred = (in_slot * everywhere.sum() > everywhere * in_slot.sum())[attributes.by_tag[category]]
            doubtful = np.zeros(attributes.bound("form"), np.bool_)
            doubtful[index.form[namesakes[preferred[index.tag[namesakes]]]]] = True
            clear = here.f * ~doubtful[index.form[here.types]]
            yield category, in_slot, everywhere, np.bincount(attributes.of(category, here.types), clear, len(in_slot))
    lemmas = index.lemma_of[types] - index.lemma_of[types.start]
    forms = (
        index.form[types] if len(lemmas) > len(index.f) // 20 else np.unique(index.form[types], return_inverse=True)[1]
    )
    for category, numbers in (("lemma", lemmas), ("form", forms)):
        everywhere = np.bincount(numbers, scope.f[types])
        yield (
            category,
            np.bincount(numbers[here.types - types.start], here.f, len(everywhere)),
            everywhere,
            everywhere[:0],
        )

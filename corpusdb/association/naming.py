"""From words as typed to lemmas, and what is wrong with those that have none."""

from collections.abc import Sequence
from typing import NamedTuple

from corpusdb import columns
from corpusdb.association.lexicon import SIDES
from corpusdb.query.database import Database
from corpusdb.spelling import normalise

NAMES = ("adjective", "noun")

# A word is a lemma or a form of one, and a lemma counts for more; or else it is a key of imported vectors.
_MEANINGS = """
WITH forms AS MATERIALIZED (
    SELECT word, asked.pos, a.pos AS own_pos, lemma, f, number, gender
    FROM asked JOIN stored_analyses AS a ON form = word JOIN stored_tags USING (tag_id)
), meanings AS (
    SELECT word, pos, lemma, 8 * f AS weight FROM asked JOIN stored_lemmas USING (pos) WHERE lemma = word
    UNION ALL SELECT word, pos, lemma, sum(f) FROM forms WHERE own_pos = pos GROUP BY ALL
    UNION ALL SELECT word, pos, word, 0 FROM asked
), uses AS (
    SELECT word, pos, arg_max(own_pos, f) AS usual_pos,
           list(DISTINCT CASE number WHEN 'Plur' THEN number ELSE gender END) FILTER (own_pos = pos) AS shapes
    FROM forms GROUP BY ALL
)
SELECT word, m.pos, m.lemma, vector_id, weight > 0 AS in_corpus, usual_pos, shapes
FROM meanings AS m LEFT JOIN uses USING (word, pos)
LEFT JOIN stored_vectors AS v ON v.lemma = m.lemma AND coalesce(v.pos, m.pos) = m.pos
QUALIFY row_number() OVER (PARTITION BY word, m.pos ORDER BY weight DESC, m.lemma, v.pos) = 1
"""


class Meaning(NamedTuple):
    word: str
    pos: str
    lemma: str
    vector_id: int | None
    in_corpus: bool
    usual_pos: str | None
    shapes: list[str | None] | None  # the genders, or the plural, that the corpus has this form in

    @property
    def problem(self) -> str | None:
        name = NAMES[SIDES.index(self.pos)]
        if self.vector_id is not None:
            return None
        if self.in_corpus:
            return f"the {name} {self.lemma} has no vector"
        return f"unknown {name} {self.word}" + f" (the corpus has it as {self.usual_pos})" * bool(self.usual_pos)


def meanings(database: Database, *sides: Sequence[str]) -> list[list[Meaning]]:
    typed = [[normalise(word.strip().strip(".,;:!?")) for word in side] for side in sides]
    asked = sorted({(word, pos) for pos, words in zip(SIDES, typed, strict=True) for word in words})
    rows = database.table(_MEANINGS, asked=columns.from_rows(asked, word=str, pos=str)).to_pylist()
    found = {(row["word"], row["pos"]): Meaning(**row) for row in rows}
    return [[found[word, pos] for word in words] for pos, words in zip(SIDES, typed, strict=True)]


def note(adjective: Meaning, noun: Meaning) -> str | None:
    """Two lemmas need not agree."""
    shapes = [set(word.shapes or [None]) for word in (adjective, noun)]
    clash = adjective.word != adjective.lemma and None not in shapes[0] | shapes[1] and not shapes[0] & shapes[1]
    notes = adjective.problem, noun.problem, "the forms do not agree in gender or number" * clash
    return "; ".join(filter(None, notes)) or None

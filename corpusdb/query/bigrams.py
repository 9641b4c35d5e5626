"""Ranked pairs of adjacent words, from the score views."""

from corpusdb.errors import CorpusError, unknown
from corpusdb.export.table import Table
from corpusdb.patterns.sql import to_sql
from corpusdb.patterns.tree import Token, comparisons
from corpusdb.query.database import Database
from corpusdb.query.ranking import check_count, check_measure, ranked
from corpusdb.tags import CATEGORIES

# For each unit: its view, and the columns that name the second word.
UNITS = {
    "form": ("bigram_scores", ("form", "lemma", "pos", *CATEGORIES)),
    "lemma": ("lemma_bigram_scores", ("lemma", "pos")),
}


def bigrams(
    database: Database, text: str, by: str, top: int, unit: str, min_freq: int, min_word_freq: int, per_pattern: bool
) -> Table:
    if unit not in UNITS:
        raise unknown("unit", unit, UNITS)
    view, names = UNITS[unit]
    by, pattern = check_measure(by, "fr"), database.parse(text)
    first, second = pattern.parts[0], pattern.parts[-1]
    if len(pattern.parts) != 2 or not isinstance(first, Token) or not isinstance(second, Token):
        raise CorpusError(f"bigrams takes a pattern of two words, such as 'без NOUN', not {text!r}.")
    for token, columns in ((first, ("lemma", "pos")), (second, names)):
        if pattern.within or any(test.column not in columns for test in comparisons(token.condition)):
            raise CorpusError(f"In bigrams by {unit}, that word may name only its {', '.join(columns)}.")
    for lemma in pattern.lemmas:
        database.check_lemma(lemma)
    rows = f"""
        FROM {view}
        WHERE {to_sql(first.condition, "first_")} AND {to_sql(second.condition)}
              AND f >= {check_count("min_freq", min_freq)} AND f_word >= {check_count("min_word_freq", min_word_freq)}
    """
    apart = ("first_lemma", "first_pos") if per_pattern else ()
    result = database.table(ranked(rows, by, ("first_lemma", *names, "first_pos"), top, apart))
    telling = [name for name in names[:5] if name == "lemma" or result[name].null_count < len(result)]
    return Table(result, list(dict.fromkeys(("rank", "first_lemma", *telling, "f", "f_word", by))))

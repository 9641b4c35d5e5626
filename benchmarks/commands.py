"""The views in plain SQL, and each analysis with the corpus open and as a whole process."""

import os
import statistics
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import duckdb

import corpusdb
from benchmarks.timing import COMMONEST, CORPUSDB, command_seconds, milliseconds, show, watch

PREPOSITIONS = """
    без в для до за из из-за из-под к кроме между на над о от перед по под при про ради с у через
""".split()  # noqa: SIM905
WHERES = ("author = 'Максим Горький'", "author < 'И'")  # a twelfth of the corpus, and about a third
COMMANDS = [
    ("bigrams", "без NOUN"), ("bigrams", "ADP NOUN"), ("profile", "без ?NOUN"), ("profile", "в ?"),
    ("profile", "читать ?"), ("profile", '? "внимание" на'), ("profile", "?ADJ NOUN"), ("sketch", "рука"),
    ("sketch", "быть"), ("sketch", "в"), ("sketch", "горячий", "жаркий"), ("kwic", "ADJ рука"),
    ("kwic", "ADP []{0,2} NOUN"), ("freq", "ADP NOUN"), ("freq", "NOUN"), ("collocates", "рука"), ("collocates", "и"),
    ("ngrams", 2), ("ngrams", 3), ("ngrams", 4), ("keywords",),
]  # fmt: skip


def _afresh(corpus: corpusdb.Corpus, call: Callable[[], object]) -> float:
    """In ms, without the slot that the engine keeps from the run before."""

    def run() -> None:
        corpus._engine.last_slot = None
        call()

    return milliseconds(run, runs=3)


def views(database: Path) -> None:
    rows = []
    with duckdb.connect(database, read_only=True) as bare:

        def top(columns: str, condition: str) -> float:
            sql = f"SELECT {columns} FROM bigram_scores WHERE {condition} AND pos = 'NOUN' ORDER BY wfr DESC LIMIT 100"
            return milliseconds(lambda: bare.execute(sql).fetchall())

        for columns in ("*", "first_lemma, form, f, wfr"):
            each = {word: top(columns, f"first_lemma = '{word}' AND first_pos = 'ADP'") for word in PREPOSITIONS}
            rows.append({
                "columns": columns, "без": each["без"], "median of 24": statistics.median(each.values()),
                "slowest of 24": max(each.values()), "all prepositions": top(columns, "first_pos = 'ADP'"),
            })  # fmt: skip
        [(first,)] = bare.execute(
            """SELECT count(*) FILTER (best = 'gram_case') FROM (
                SELECT arg_max(category, kl) AS best FROM category_stability
                WHERE first_lemma = ANY(?) AND first_pos = 'ADP' AND pos = 'NOUN' AND category NOT IN ('lemma', 'form')
                GROUP BY first_lemma)""",
            [PREPOSITIONS],
        ).fetchall()
    show(f"bigram_scores, top 100, ms; case is the most stable category for {first} of 24 prepositions", rows)


def analyses(database: Path) -> None:
    rows = []
    for name, *arguments in COMMANDS:
        row: dict[str, Any] = {"command": " ".join(map(str, (name, *arguments)))}
        for label, where in zip(("", ", 1/12", ", 1/3"), (None, *WHERES), strict=True):
            if name == "keywords" and not where:
                row |= {"open, ms": None, "process, s": None}
                continue
            with corpusdb.open(database) as corpus:
                call: Callable[..., Any] = getattr(corpus, str(name))
                row[f"open{label}, ms"] = round(_afresh(corpus, partial(call, *arguments, where=where)))
            given = ("-n", *arguments) if name == "ngrams" else arguments
            row[f"process{label}, s"] = command_seconds(name, database, *given, *(("--where", where) if where else ()))
        rows.append(row)
    show("Analyses on classics, whole and in two subcorpora", rows)


def sizes(databases: list[Path], seed: int) -> None:
    """The same commands from a tiny corpus to a large one, each with words of its own drawn at random."""
    random, rows = Random(seed), dict[str, dict[str, str]]()
    with TemporaryDirectory() as folder:
        os.environ["NUMBA_CACHE_DIR"] = folder  # as after installation
        first = watch(
            CORPUSDB, "ingest", tiny := Path(folder, "tiny.duckdb"), Path(__file__).parents[1] / "examples/texts"
        )
        del os.environ["NUMBA_CACHE_DIR"]
        for database in (tiny, *databases):
            with corpusdb.open(database) as corpus:
                noun, verb, preposition = (
                    random.choice(corpus.sql(COMMONEST, kind)["lemma"])
                    for kind in (("NOUN", 300), ("VERB", 300), ("ADP", 15))
                )
                asked = {
                    "bigrams": f"{preposition} NOUN", "profile": f"{verb} ?", "kwic": f"ADJ {noun}",
                    "freq": f"{verb} NOUN", "collocates": noun, "sketch": verb, "keywords": "document_id % 3 = 0",
                    "ngrams": 3,
                    "sql": f"FROM category_stability WHERE first_lemma = '{preposition}'",
                }  # fmt: skip
                for name, argument in asked.items():
                    opened = _afresh(corpus, partial(getattr(corpus, name), argument))
                    given = (*{"keywords": ["--where"], "ngrams": ["-n"]}.get(name, ()), argument)
                    rows.setdefault(name, {"command": name})[database.stem] = (
                        f"{opened:.0f} / {1000 * command_seconds(name, database, *given):.0f}"
                    )
    show(
        f"Corpus open / whole process, ms; the first ingest after installation takes {first.seconds:.0f} s",
        list(rows.values()),
    )

"""Ingest, from text to a finished database and index, beside annotators that store nothing."""

import sys
from importlib.util import find_spec
from pathlib import Path

import corpusdb
from benchmarks.timing import CORPUSDB, show, watch

NATASHA_CHARACTERS = 2000  # of each file; the whole corpus would take it half an hour


def run(texts: Path, database: Path) -> None:
    database.unlink(missing_ok=True)
    corpusdb.open(Path(__file__).parents[1] / "examples/texts").close()  # the kernels compile once, on first use
    ours = watch(CORPUSDB, "ingest", database, texts, "--metadata", texts / "metadata.csv")
    with corpusdb.open(database) as corpus:
        [tokens] = corpus.sql("SELECT sum(tokens)::BIGINT AS tokens FROM documents")["tokens"]
    size = database.stat().st_size + database.with_suffix(".duckdb.index").stat().st_size
    rows = [_row("corpusdb", tokens, ours.seconds, ours.peak_bytes, tokens / ours.seconds)]
    for peer, limit in (("razdel", ()), ("natasha", (NATASHA_CHARACTERS,))):
        if not find_spec(peer):
            print(f"Not installed: {peer}")
            continue
        theirs = watch(sys.executable, "-m", "benchmarks.annotators", peer, texts, *limit)
        count, seconds = theirs.output.split()
        rows.append(_row(peer, int(count), float(seconds), theirs.peak_bytes, tokens / ours.seconds))
    show(f"Ingest of {texts.name}: {size / tokens:.2f} bytes a token with the index", rows)


def _row(tool: str, tokens: int, seconds: float, peak: int, our_rate: float) -> dict[str, object]:
    rate = tokens / seconds
    return {
        "tool": tool,
        "tokens": tokens,
        "seconds": seconds,
        "tokens/s": round(rate),
        "peak GB": peak / 1e9,
        "our rate over theirs": our_rate / rate,
    }

"""Commands that build a database."""

from pathlib import Path
from typing import Annotated

import typer

from corpusdb import corpus
from corpusdb.cli.options import progress_bar, say

app = typer.Typer()


@app.command()
def ingest(
    database: Annotated[Path, typer.Argument(metavar="DB", help="The database, new or existing.")],
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Text or CoNLL-U files, and folders of them.")],
    metadata: Annotated[list[Path] | None, typer.Option(help="A CSV or XLSX table with a row for each file.")] = None,
    workers: Annotated[int | None, typer.Option(min=1, help="How many cores to use; all by default.")] = None,
    ngrams: Annotated[
        int | None, typer.Option(min=2, max=4, help="Also store n-gram counts up to this length.")
    ] = None,
    encoding: Annotated[str | None, typer.Option(help="The encoding of the files that are not in Unicode.")] = None,
    keep_copies: Annotated[
        bool, typer.Option("--keep-copies", help="Load files whose content is loaded already.")
    ] = False,
) -> None:
    """Load texts: segment, tag and count them.

    Example: corpusdb ingest my.duckdb texts/
    """
    with progress_bar() as progress:
        report = corpus.ingest(
            database,
            paths,
            metadata=metadata or (),
            workers=workers,
            ngrams=ngrams,
            encoding=encoding,
            keep_copies=keep_copies,
            progress=progress,
        )
    say(report)

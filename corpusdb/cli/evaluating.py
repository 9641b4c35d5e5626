"""Commands that score against gold data."""

from pathlib import Path
from typing import Annotated

import typer

from corpusdb.cli.options import gives_table
from corpusdb.export.table import Table

app = typer.Typer(no_args_is_help=True, help="Score against gold data.")


@app.command()
@gives_table
def tagger(files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Gold CoNLL-U files.")]) -> Table:
    """Score the tagger and the segmenter, in percent.

    Example: corpusdb evaluate tagger ru_taiga-ud-test.conllu
    """
    from corpusdb.evaluate.tagger import evaluate_tagger

    return evaluate_tagger(files)

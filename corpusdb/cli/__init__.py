"""The command line. Data goes to stdout; progress and messages go to stderr."""

import gc
import io
import sys
from typing import Annotated

import typer

from corpusdb.cli import associating, building, evaluating, querying, searching, serving
from corpusdb.errors import CorpusError
from corpusdb.version import VERSION

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.add_typer(building.app)
app.add_typer(querying.app)
app.add_typer(searching.app)
app.add_typer(associating.app)
app.add_typer(serving.app)
app.add_typer(evaluating.app, name="evaluate")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"corpusdb {VERSION}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Load Russian texts into one DuckDB file, and ask which words go together."""


def main() -> None:
    gc.freeze()  # spares a walk through every imported object now and at exit
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", write_through=False)
    try:
        app(prog_name="corpusdb")
    except CorpusError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {error.filename or 'a file'}: {error.strerror or error}.")

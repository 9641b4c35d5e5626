"""What commands share: the corpus argument, the output options and the progress bar."""

import inspect
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from corpusdb.corpus import Corpus
from corpusdb.errors import CorpusError
from corpusdb.export import formats
from corpusdb.export.table import Table

CorpusPath = Annotated[
    Path, typer.Argument(metavar="CORPUS", help="A database, or a text file or folder for a one-off run.")
]
Top = Annotated[int, typer.Option(min=0, help="How many rows; 0 for all.")]
MinFreq = Annotated[int, typer.Option(min=0, help="The floor on f.")]


def _output(
    format: Annotated[
        str | None, typer.Option(help=" | ".join(name for name, kind in formats.FORMATS.items() if kind.encoding))
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Save to a file; its extension, such as .xlsx, picks the format."),
    ] = None,
    columns: Annotated[
        str | None, typer.Option(help="The columns to show, with commas between them, or 'all'.")
    ] = None,
) -> None:
    """The options of every command that gives a table."""


def gives_table(command: Callable[..., Table]) -> Callable[..., None]:
    """Add the output options to a command, and render what it returns."""

    @wraps(command)
    def run(format: str | None, output: Path | None, columns: str | None, **arguments: Any) -> None:
        if output:
            formats.for_file(output, format)
            _check_not_an_input(output, arguments)
        else:
            formats.get(format or "table")
        table = command(**arguments)
        if columns:
            table = table.select(table.columns if columns == "all" else [name.strip() for name in columns.split(",")])
        if output:
            table.write(output, format)
            say(f"Wrote {len(table):,} rows to {output}.")
        elif table.columns:
            table.print(sys.stdout, format or "table")
            sys.stdout.flush()

    parameters = (*inspect.signature(command).parameters.values(), *inspect.signature(_output).parameters.values())
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = command.__annotations__ | _output.__annotations__
    return run


def _check_not_an_input(output: Path, arguments: dict[str, Any]) -> None:
    given = [item for value in arguments.values() for item in (value if isinstance(value, list) else [value])]
    if output.exists() and any(
        isinstance(path, Path) and output.resolve().is_relative_to(path.resolve()) for path in given
    ):
        raise CorpusError(f"{output} is among this command's inputs. Choose another name for the table.")


def say(message: object) -> None:
    print(message, file=sys.stderr)


@contextmanager
def opened(path: Path, write: bool = False) -> Iterator[Corpus]:
    with progress_bar() as progress:
        corpus = Corpus(path, write=write, progress=progress)
    with corpus:
        if corpus.report:
            say(corpus.report)
        yield corpus


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    """Drawn on a terminal, from the first report on."""
    with ExitStack() as stack:
        bars: list[Any] = []

        def report(stage: str, done: int, total: int) -> None:
            if not sys.stderr.isatty():
                return
            if not bars:
                from rich.console import Console
                from rich.progress import Progress

                bars.append(stack.enter_context(Progress(console=Console(stderr=True), transient=True)))
                bars[0].add_task(stage)
            bars[0].update(bars[0].task_ids[0], description=stage, completed=done, total=total)

        yield report

"""The front door. The command line parses, calls a method of the same name, and renders."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from types import TracebackType
from typing import TYPE_CHECKING, Any, Self

from corpusdb.errors import CorpusError
from corpusdb.export.table import Table
from corpusdb.load.report import IngestReport
from corpusdb.query import bigrams, recipes, summary
from corpusdb.query.database import Database, Parameters
from corpusdb.query.ranking import check_count
from corpusdb.store.database import connect, is_database

if TYPE_CHECKING:
    from corpusdb.load.pipeline import Progress

PathLike = str | Path


def ingest(
    database: PathLike,
    paths: PathLike | Iterable[PathLike],
    *,
    workers: int | None = None,
    ngrams: int | None = None,
    encoding: str | None = None,
    keep_copies: bool = False,
    progress: "Progress | None" = None,
) -> IngestReport:
    """Load files and folders into a database, new or existing. After an error it is as it was."""
    if ngrams not in (None, 2, 3, 4):
        raise CorpusError(f"ngrams is 2, 3 or 4, not {ngrams!r}.")
    if workers is not None:
        check_count("workers", workers, 1)
    try:
        "".encode(encoding or "utf-8")
    except LookupError:
        raise CorpusError(f"Unknown encoding {encoding!r}. Try utf-8, cp1251, koi8-r or cp866.") from None
    from corpusdb.load import pipeline  # Numba is slow to import, and readers need none of it

    return pipeline.run(
        Path(database).expanduser(),
        [Path(path).expanduser() for path in ([paths] if isinstance(paths, PathLike) else paths)],
        workers=workers,
        ngrams=ngrams,
        encoding=encoding,
        keep_copies=keep_copies,
        progress=progress or (lambda *_: None),
    )


class Corpus:
    """An open database. A text file or folder is first loaded into a temporary one, and `report` tells how."""

    def __init__(self, path: PathLike, *, write: bool = False, progress: "Progress | None" = None) -> None:
        self.path = Path(path).expanduser()
        self.report: IngestReport | None = None
        self._scratch: TemporaryDirectory[str] | None = None
        if self.path.exists() and not is_database(self.path) and self.path.suffix not in (".duckdb", ".db"):
            if write:
                raise CorpusError(f"{path} is not a database, so a change would be lost. Run corpusdb ingest first.")
            self._scratch = TemporaryDirectory(prefix="corpusdb-")
            texts, self.path = self.path, Path(self._scratch.name, "corpus.duckdb")
            self.report = ingest(self.path, texts, progress=progress)
        self._database = Database(connect(self.path, write=write))

    def close(self) -> None:
        """Let go of the file, so that another program may write to it."""
        self._database.connection.close()
        if self._scratch:
            self._scratch.cleanup()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Corpus({str(self.path)!r})"

    def info(self) -> Table:
        """The corpus's size, and the versions that made it."""
        return summary.info(self._database, self.path)

    def sql(self, statement: str, parameters: Parameters = None) -> Table:
        """Run SQL, with values for its `?` or `$name` parameters."""
        return Table(self._database.table(statement, parameters))

    def query(self, name: str | None = None, /, **parameters: Any) -> Table:
        """Run a recipe, or without a name list them."""
        return recipes.run(self._database, name, parameters) if name else recipes.listing()

    def bigrams(
        self,
        pattern: str,
        *,
        by: str = "wfr",
        top: int = 100,
        unit: str = "form",
        min_freq: int = 1,
        min_word_freq: int = 6,
        per_pattern: bool = False,
    ) -> Table:
        """Rank the pairs that match a two-word pattern. `top=0` gives them all."""
        return bigrams.bigrams(self._database, pattern, by, top, unit, min_freq, min_word_freq, per_pattern)


def open(path: PathLike, *, write: bool = False) -> Corpus:
    """Open a database, read-only unless `write`; or a text file or folder, for a one-off run."""
    return Corpus(path, write=write)

"""python -m benchmarks [ingest] [views] [analyses] [queries]"""

import os
import tarfile
from pathlib import Path
from typing import Annotated

import typer

import corpusdb
from benchmarks import commands, ingest, queries

PARTS = ("ingest", "views", "analyses", "queries")


def main(
    parts: Annotated[list[str] | None, typer.Argument(help=f"Some of {', '.join(PARTS)}; all by default.")] = None,
    work: Annotated[Path, typer.Option(help="Where the corpora and every tool's index are kept.")] = Path(
        "build/bench"
    ),
    seed: Annotated[int, typer.Option(help="For the queries drawn at random.")] = 0,
) -> None:
    """Time corpusdb and its peers on the corpora in the folder that CORPUSDB_DATA names."""
    parts, work = parts or list(PARTS), work.resolve()
    if unknown := set(parts) - set(PARTS):
        raise typer.BadParameter(f"no such part: {', '.join(unknown)}")
    for name in ("classics", "ruslit"):
        if not (work / name).exists():
            with tarfile.open(Path(os.environ.get("CORPUSDB_DATA", "../shared/data"), f"{name}.tar.xz")) as archive:
                archive.extractall(work, filter="data")
    classics, ruslit = work / "classics.duckdb", work / "ruslit.duckdb"
    if "ingest" in parts:
        ingest.run(work / "classics", classics)
    if not classics.exists():
        corpusdb.ingest(classics, work / "classics", metadata=work / "classics/metadata.csv")
    if "views" in parts:
        commands.views(classics)
    if "analyses" in parts:
        commands.analyses(classics)
    if "queries" in parts:
        corpusdb.ingest(ruslit, work / "ruslit")
        for database in (ruslit, classics):
            queries.run(database, seed)


typer.run(main)

"""python -m benchmarks [PART...]"""

import os
import tarfile
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

import corpusdb
from benchmarks import cluster, commands, ingest, queries, readers, scale, vectors, workbench


def main(
    parts: Annotated[
        list[str] | None, typer.Argument(help="As docs/performance.md names them; all by default.")
    ] = None,
    work: Annotated[Path, typer.Option(help="Where the corpora and every tool's index are kept.")] = Path(
        "build/bench"
    ),
    seed: Annotated[int, typer.Option(help="For the words drawn at random.")] = 0,
) -> None:
    """Time corpusdb and its peers on the corpora in the folder that CORPUSDB_DATA names."""
    work = work.resolve()
    classics, ruslit, large = (work / f"{name}.duckdb" for name in ("classics", "ruslit", "150M"))
    # In an order in which each finds what it needs.
    steps: dict[str, Callable[[], object]] = {
        "ingest": lambda: ingest.run(work / "classics", classics),
        "readers": lambda: readers.run(work),
        "upkeep": lambda: readers.upkeep(work),
        "cluster": lambda: cluster.run(work / "classics", work / "cluster.duckdb"),
        "views": lambda: commands.views(classics),
        "analyses": lambda: commands.analyses(classics),
        "queries": lambda: list(map(queries.run, (ruslit, classics), (seed, seed))),
        "embed": lambda: vectors.embed(classics),
        "vectors": lambda: vectors.uses(classics),
        "workbench": lambda: workbench.run(classics, seed),
        "scale": lambda: scale.run(work, [150, 400]),
        "large": lambda: queries.run(large, seed, with_conc=False),
        "sizes": lambda: commands.sizes([ruslit, classics, large], seed),
    }
    if unknown := set(parts or ()) - set(steps):
        raise typer.BadParameter(f"no such part: {', '.join(unknown)}. Choose from {', '.join(steps)}")
    for database in (classics, ruslit):
        if not (texts := database.with_suffix("")).exists():
            with tarfile.open(
                Path(os.environ.get("CORPUSDB_DATA", "../shared/data"), f"{texts.name}.tar.xz")
            ) as archive:
                archive.extractall(work, filter="data")
        if not database.exists():
            corpusdb.ingest(database, texts, metadata=texts.glob("metadata.csv"))
    for name, step in steps.items():
        if not parts or name in parts:
            step()


typer.run(main)

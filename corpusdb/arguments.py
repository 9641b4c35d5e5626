"""The loose forms in which the public methods take paths and names."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from corpusdb.errors import CorpusError

PathLike = str | Path
Names = str | Sequence[str]  # several may come as one string, with commas


def as_path(path: PathLike) -> Path:
    if path == "":
        raise CorpusError("A path is empty. Write . for the current folder.")
    return Path(os.path.expanduser(path))


def as_paths(paths: PathLike | Iterable[PathLike]) -> list[Path]:
    return [as_path(path) for path in ([paths] if isinstance(paths, PathLike) else paths)]


def as_names(names: Names) -> list[str]:
    return [name.strip() for name in names.split(",") if name.strip()] if isinstance(names, str) else list(names)

"""The output formats. A new one is a writer and a row in FORMATS."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, TextIO

import pyarrow as pa

from corpusdb.errors import CorpusError, unknown
from corpusdb.export import binary, data, reading
from corpusdb.store.database import is_database


class Format(NamedTuple):
    write: Callable[[pa.Table, Any], None]  # to a text stream, or to a path where there is no encoding
    extension: str
    encoding: str | None = "utf-8"
    brief: bool = False


# Excel reads a delimited file as UTF-8 only if it begins with a byte-order mark.
FORMATS = {
    "table": Format(reading.write_table, ".txt", brief=True),
    "csv": Format(data.write_csv, ".csv", "utf-8-sig"),
    "tsv": Format(data.write_tsv, ".tsv", "utf-8-sig"),
    "json": Format(data.write_json, ".json"),
    "md": Format(reading.write_markdown, ".md", brief=True),
    "latex": Format(reading.write_latex, ".tex", brief=True),
    "xlsx": Format(binary.write_xlsx, ".xlsx", None),
    "parquet": Format(binary.write_parquet, ".parquet", None),
}


def get(name: str) -> Format:
    if name not in FORMATS:
        raise unknown("format", name, FORMATS)
    return FORMATS[name]


def for_file(path: Path, name: str | None) -> str:
    """The format to save in, once it is clear that the file can be written."""
    by_extension = {format.extension: name for name, format in FORMATS.items()}
    implied = by_extension.get(path.suffix.lower())
    if path.is_dir() or is_database(path):
        raise CorpusError(
            f"{path} is a {'folder' if path.is_dir() else 'database'}. Choose another name for the table."
        )
    if not path.parent.is_dir():
        raise CorpusError(f"The folder {path.parent} does not exist. Create it, or choose another path.")
    if name and implied not in (None, "table", name):
        raise CorpusError(f"{path} ends as {implied} does, but the format asked for is {name}. Drop one of the two.")
    if not (name := name or implied):
        raise unknown("extension", path.suffix, by_extension)
    get(name)
    return name


def print_to(stream: TextIO, table: pa.Table, name: str) -> None:
    if not get(name).encoding:
        raise CorpusError(f"{name} goes to a file. Use -o FILE{get(name).extension}")
    get(name).write(table, stream)


def save(path: Path, table: pa.Table, name: str) -> None:
    format, target = get(name), path.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}")
    if target.exists() and not target.is_file():
        raise CorpusError(f"{path} is not an ordinary file. Leave out -o to print the table.")
    try:
        if format.encoding:
            with draft.open("w", encoding=format.encoding, newline="") as stream:
                format.write(table, stream)
        else:
            format.write(table, draft)
        draft.replace(target)
    except OSError as error:
        raise CorpusError(f"{path} cannot be written: {error.strerror or error}.") from None
    finally:
        draft.unlink(missing_ok=True)

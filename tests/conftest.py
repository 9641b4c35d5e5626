import itertools
import os
import subprocess
import sys
from pathlib import Path

import pytest

import corpusdb

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("CORPUSDB_DATA", ROOT.parent / "shared/data"))
    if not folder.is_dir():
        pytest.skip("needs the corpora: set CORPUSDB_DATA")
    return folder


@pytest.fixture(scope="session")
def example_path(tmp_path_factory):
    path = tmp_path_factory.mktemp("example") / "example.duckdb"
    corpusdb.ingest(path, ROOT / "examples/texts")
    return path


@pytest.fixture
def example(example_path):
    with corpusdb.open(example_path) as corpus:
        yield corpus


@pytest.fixture
def load(tmp_path):
    """An open corpus of the given texts, each a file."""
    opened, numbers = [], itertools.count()

    def build(*texts, suffix=".txt", **options):
        folder = tmp_path / f"texts{next(numbers)}"
        folder.mkdir()
        for number, text in enumerate(texts):
            (folder / f"{number:03}{suffix}").write_bytes(text.encode() if isinstance(text, str) else text)
        corpusdb.ingest(folder.with_suffix(".duckdb"), folder, **options)
        opened.append(corpusdb.open(folder.with_suffix(".duckdb")))
        return opened[-1]

    yield build
    for corpus in opened:
        corpus.close()


@pytest.fixture
def cli(tmp_path):
    def run(*arguments):
        command = [sys.executable, "-m", "corpusdb", *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")

    return run

"""Russian texts in, one DuckDB file out: `ingest(db, folder)`, then `open(db).bigrams("без NOUN")`."""

from corpusdb.corpus import Corpus, ingest, migrate, open
from corpusdb.errors import CorpusError
from corpusdb.export.table import Table
from corpusdb.load.report import IngestReport
from corpusdb.version import VERSION

__version__ = VERSION
__all__ = ["Corpus", "CorpusError", "IngestReport", "Table", "ingest", "migrate", "open"]

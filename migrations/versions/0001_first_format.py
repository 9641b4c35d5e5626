"""Documents, tokens, the vocabulary and its counts."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

INT, BIG, SMALL, TEXT = sa.Integer, sa.BigInteger, sa.SmallInteger, sa.String
CATEGORIES = (
    "gram_case", "number", "gender", "animacy", "aspect", "tense", "mood", "person", "verb_form", "voice", "degree",
)  # fmt: skip
TABLES: dict[str, dict[str, type]] = {
    "provenance": {"component": TEXT, "version": TEXT},
    "documents": {
        "document_id": INT, "name": TEXT, "source": TEXT, "digest": TEXT, "encoding": TEXT,
        "first_position": BIG, "tokens": BIG, "sentences": BIG, "words": BIG,
    },
    "metadata": {"source": TEXT, "name": TEXT},
    "tokens": {"position": BIG, "document_id": INT, "sentence_id": INT, "entry_id": INT, "gap_id": INT},
    "gaps": {"gap_id": INT, "gap": TEXT},
    "entries": {"entry_id": INT, "analysis_id": INT, "text": TEXT},
    "analyses": {
        "analysis_id": INT, "form_id": INT, "lemma_id": INT, "tag_id": INT,
        "form": TEXT, "lemma": TEXT, "pos": TEXT, "f": BIG, "f_form": BIG,
    },
    "lemmas": {"lemma_id": INT, "lemma": TEXT, "pos": TEXT, "f": BIG},
    "tags": {"tag_id": INT, "pos": TEXT, **dict.fromkeys(CATEGORIES, TEXT)},
    "bigrams": {"lemma_id": INT, "analysis_id": INT, "f": BIG},
    "ngrams": {"n": SMALL, "form_1": INT, "form_2": INT, "form_3": INT, "form_4": INT, "f": BIG},
}  # fmt: skip
OPTIONAL = {"text", "form_3", "form_4", *CATEGORIES}


def upgrade() -> None:
    for table, columns in TABLES.items():
        op.create_table(
            f"stored_{table}", *(sa.Column(name, kind, nullable=name in OPTIONAL) for name, kind in columns.items())
        )

"""How every ranked table is ordered and cut."""

from collections.abc import Sequence

from corpusdb.errors import CorpusError, unknown
from corpusdb.store import views


def check_measure(by: str, *others: str) -> str:
    known = ["f", *others, *views.measures()]
    if by.lower() not in known:
        raise unknown("measure", by, known)
    return by.lower()


def check_count(name: str, value: int, least: int = 0) -> int:
    if not isinstance(value, int) or not least <= value < 1 << 62:
        raise CorpusError(f"{name} is a whole number, {least} or more, not {value!r}.")
    return value


def ranked(rows: str, by: str, names: Sequence[str], top: int, apart: Sequence[str] = ()) -> str:
    """A query's best rows with their rank. Ties go by f, then by `names`; each group of `apart` is ranked alone."""
    check_count("top", top)
    order = ", ".join((f"{by} DESC NULLS LAST", "f DESC", *(f"{name} NULLS LAST" for name in names)))
    if not apart:
        best = f"FROM ({rows}) ORDER BY {order} LIMIT {top}" if top else rows
        return f"SELECT row_number() OVER (ORDER BY {order}) AS rank, * FROM ({best}) ORDER BY rank"
    groups = ", ".join(apart)
    return f"""
        SELECT row_number() OVER (PARTITION BY {groups} ORDER BY {order}) AS rank, *
        FROM ({rows}) QUALIFY {f"rank <= {top}" if top else "true"} ORDER BY {groups}, rank
    """

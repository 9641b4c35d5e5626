"""A condition as SQL."""

from corpusdb.patterns.tree import All, AnyOf, Compares, Condition, Equals, Matches, Not
from corpusdb.store.database import literal, quoted


def to_sql(condition: Condition, prefix: str = "") -> str:
    """A token without a value in some category equals nothing there, and so passes every `!=`."""
    match condition:
        case Equals(column, ""):
            return f"{quoted(prefix + column)} IS NULL"
        case Equals(column, value):
            return f"{quoted(prefix + column)} = {literal(value)}"
        case Matches(column, regex):
            return f"regexp_full_match({quoted(prefix + column)}::VARCHAR, {literal(regex)})"
        case Compares(column, operator, value):
            return f"{quoted(prefix + column)} {operator} {literal(value)}"
        case Not(inner):
            return f"NOT coalesce({to_sql(inner, prefix)}, false)"
        case All(parts):
            return f"({' AND '.join(to_sql(part, prefix) for part in parts) or 'true'})"
        case AnyOf(parts):
            return f"({' OR '.join(to_sql(part, prefix) for part in parts)})"

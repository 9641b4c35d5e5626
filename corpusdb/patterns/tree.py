"""A parsed pattern."""

from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Equals:
    """A column of `tokens`, or of `documents`, has this value."""

    column: str
    value: str


@dataclass(frozen=True)
class Matches:
    """A column matches a regular expression as a whole."""

    column: str
    regex: str


@dataclass(frozen=True)
class Compares:
    """A column of `documents` is below or above a value."""

    column: str
    operator: str
    value: str


@dataclass(frozen=True)
class Not:
    condition: "Condition"


@dataclass(frozen=True)
class All:
    conditions: tuple["Condition", ...]


@dataclass(frozen=True)
class AnyOf:
    conditions: tuple["Condition", ...]


Comparison = Equals | Matches | Compares
Condition = Comparison | Not | All | AnyOf

ANY_TOKEN = All(())
ANY_WORD = Not(AnyOf((Equals("pos", "PUNCT"), Equals("pos", "SYM"))))


@dataclass(frozen=True)
class Token:
    condition: Condition
    is_slot: bool = False


@dataclass(frozen=True)
class Repeat:
    part: "Node"
    least: int
    most: int | None


@dataclass(frozen=True)
class Series:
    parts: tuple["Node", ...]


@dataclass(frozen=True)
class Choice:
    parts: tuple["Node", ...]


Node = Token | Repeat | Series | Choice


@dataclass(frozen=True)
class Pattern:
    """`lemmas` are the words given in the short form, which a corpus may want to comment on."""

    text: str
    parts: tuple[Node, ...]
    within: Condition | None = None
    lemmas: tuple[str, ...] = ()


def comparisons(condition: Condition) -> Iterator[Comparison]:
    if isinstance(condition, Not):
        yield from comparisons(condition.condition)
    elif isinstance(condition, All | AnyOf):
        for part in condition.conditions:
            yield from comparisons(part)
    else:
        yield condition


def tokens_of(node: Node) -> Iterator[Token]:
    if isinstance(node, Token):
        yield node
    else:
        for part in (node.part,) if isinstance(node, Repeat) else node.parts:
            yield from tokens_of(part)

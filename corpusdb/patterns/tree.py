"""A parsed pattern."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from corpusdb.errors import CorpusError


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
    label: int | None = field(default=None, compare=False)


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
class Place:
    """A token of a hit, from 1 at its start or -1 at its end; or, with the side L or R, a token beside it."""

    number: int
    side: str = ""

    def __str__(self) -> str:
        return f"{self.side}{self.number}"


@dataclass(frozen=True)
class Requirement:
    place: Place
    condition: Condition


@dataclass(frozen=True)
class Agreement:
    """Two tokens agree unless both have a value and the values differ."""

    column: str
    one: Place
    other: Place
    agrees: bool


@dataclass(frozen=True)
class Near:
    """A hit begins in the window of another pattern's hits."""

    node: "Pattern"
    left: int
    right: int


Filter = Requirement | Agreement | Near


@dataclass(frozen=True)
class Pattern:
    """`lemmas` are the lemmas that it asks for, which a corpus may want to comment on."""

    text: str
    parts: tuple[Node, ...]
    within: Condition | None = None
    filters: tuple[Filter, ...] = ()
    lemmas: tuple[str, ...] = ()

    @property
    def slot(self) -> int | None:
        """Which of the parts it is."""
        return next((i for i, part in enumerate(self.parts) if isinstance(part, Token) and part.is_slot), None)

    def place_of(self, part: int) -> Place:
        (least_before, most_before), (least, most) = (
            length_range(Series(side)) for side in (self.parts[:part], self.parts[part:])
        )
        if least_before != most_before and least != most:
            raise CorpusError("With a varying length on both sides of it, the slot has no one place. Fix one side.")
        return Place(least_before + 1 if least_before == most_before else -least)


def length_range(node: Node) -> tuple[int, int | None]:
    """The fewest and most tokens that it matches; None for no limit."""
    if isinstance(node, Token):
        return 1, 1
    if isinstance(node, Repeat):
        least, most = length_range(node.part)
        return least * node.least, None if most is None or node.most is None else most * node.most
    ranges = [length_range(part) for part in node.parts]
    leasts, mosts = [least for least, _ in ranges], [most for _, most in ranges if most is not None]
    if isinstance(node, Series):
        return sum(leasts), sum(mosts) if len(mosts) == len(ranges) else None
    return min(leasts), max(mosts) if len(mosts) == len(ranges) else None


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

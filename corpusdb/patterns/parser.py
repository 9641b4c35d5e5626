"""From the text of a pattern to its tree. Every error points at its place."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from importlib.resources import files
from typing import Any

import lark

from corpusdb.errors import CorpusError
from corpusdb.patterns import conditions
from corpusdb.patterns.conditions import USUAL_VALUES, Values
from corpusdb.patterns.tree import (
    ANY_TOKEN,
    ANY_WORD,
    Agreement,
    All,
    AnyOf,
    Choice,
    Compares,
    Condition,
    Equals,
    Filter,
    Matches,
    Near,
    Node,
    Not,
    Pattern,
    Repeat,
    Requirement,
    Series,
    Token,
    length_range,
    tokens_of,
)

LONGEST_PATTERN, DEEPEST_NESTING, MOST_REPEATS = 20_000, 30, 1000

_EXPECTED = {
    "SHORT": "a word", "STRING": "a value in double quotes", "LSQB": "[", "RSQB": "]", "RPAR": ")",
    "NAME": "an attribute such as lemma", "OPERATOR": "= or !=", "AMPERSAND": "&", "_END_TAG": "/>",
    "COMMA": "a comma", "NUMBER": "a number",
}  # fmt: skip


def parse(text: str, values: Values = USUAL_VALUES) -> Pattern:
    if len(text) > LONGEST_PATTERN:
        raise CorpusError(f"The pattern is longer than {LONGEST_PATTERN:,} characters. Split it into several.")
    try:
        tree = _parser().parse(text)
    except lark.UnexpectedInput as error:
        ended = isinstance(error, lark.UnexpectedToken) and error.token.type == "$END"
        allowed = getattr(error, "accepts", None) or getattr(error, "allowed", None) or ()
        expected = " or ".join(name for terminal, name in _EXPECTED.items() if terminal in allowed)
        place = len(text.rstrip()) if ended else error.pos_in_stream or 0
        found = "The pattern ends too soon" if ended else f"Unexpected {text[place]!r} in the pattern"
        raise _pointing(text, place, f"{found}; expected {expected or 'a word, or punctuation in quotes'}.") from None
    return _Builder(text, values).pattern(tree)


def check_window(left: int, right: int) -> tuple[int, int]:
    if not (0 <= left <= MOST_REPEATS and 0 <= right <= MOST_REPEATS and left + right):
        raise CorpusError(f"A window reaches from 0 to {MOST_REPEATS:,} tokens each way, and is not empty.")
    return left, right


@cache
def _parser() -> lark.Lark:
    return lark.Lark((files("corpusdb.patterns") / "grammar.lark").read_text(encoding="utf-8"), parser="lalr")


def _pointing(text: str, place: int, message: str) -> CorpusError:
    return CorpusError(f"{message}\n  {' '.join(text.splitlines())}\n  {' ' * place}^")


class _Builder:
    def __init__(self, text: str, values: Values) -> None:
        self._text, self._values = text, values
        self._lemmas: list[str] = []
        self._labels: list[lark.Token] = []

    def pattern(self, tree: Any, depth: int = 0) -> Pattern:
        body, *clauses = tree.children
        node = self._node(body, depth)
        within = tuple(found for clause in clauses if clause.data == "within" and (found := self._within(clause)))
        filters = tuple(self._filter(clause, depth) for clause in clauses if clause.data != "within")
        parts = node.parts if isinstance(node, Series) else (node,)
        slots = sum(token.is_slot for token in tokens_of(node))
        if slots > 1 or slots > sum(isinstance(part, Token) and part.is_slot for part in parts):
            raise CorpusError("A pattern takes one slot, outside any repetition or choice. Keep one ? or @.")
        pattern = Pattern(self._text, parts, All(within) if within else None, filters, tuple(self._lemmas))
        if not depth:
            self._check_labels(pattern)
        return pattern

    def _node(self, tree: Any, depth: int) -> Node:
        _check_depth(depth)
        children = tree.children
        match tree.data:
            case "choice":
                options = [self._node(child, depth + 1) for child in children]
                if len(options) > 1 and all(isinstance(option, Token) and not option.is_slot for option in options):
                    return Token(AnyOf(tuple(token.condition for option in options for token in tokens_of(option))))
                return options[0] if len(options) == 1 else Choice(tuple(options))
            case "sequence":
                nodes = [self._node(child, depth) for child in children]
                parts = tuple(part for node in nodes for part in (node.parts if isinstance(node, Series) else (node,)))
                return parts[0] if len(parts) == 1 else Series(parts)
            case "repeated":
                return self._repeated(children, depth)
            case "open_slot":
                return Token(ANY_WORD, is_slot=True)
            case "slot":
                if not isinstance(filler := self._node(children[1], depth + 1), Token):
                    raise _pointing(self._text, children[0].start_pos, "A slot holds one token.")
                return replace(filler, is_slot=True)
            case "brackets":
                return Token(self._condition(children[0], depth, of_token=True) if children else ANY_TOKEN)
        with self._at(children[0]):
            if tree.data == "quoted":
                return Token(conditions.quoted(_unquoted(children[0]), self._values))
            condition, lemma = conditions.short(str(children[0]), self._values)
        self._lemmas += [lemma] if lemma else []
        return Token(condition)

    def _repeated(self, children: list[Any], depth: int) -> Node:
        label = children.pop(0) if isinstance(children[0], lark.Token) else None
        atom, *quantifier = children
        if label:
            self._labels.append(label)
        if quantifier and atom.data == "short" and atom.children[0].endswith("."):
            raise _pointing(self._text, atom.children[0].start_pos, 'Put a regular expression in quotes: "рук.*".')
        part = self._node(atom, depth)
        part = self._repeat(part, quantifier[0]) if quantifier else part
        return replace(part, label=int(label[:-1])) if label and isinstance(part, Token) else part

    def _check_labels(self, pattern: Pattern) -> None:
        """Filters go by places, so Sketch Engine's labels are accepted where they say the same."""
        placed = {
            part.label
            for i, part in enumerate(pattern.parts)
            if isinstance(part, Token)
            and part.label
            and length_range(Series(pattern.parts[:i])) == (part.label - 1,) * 2
        }
        for label in self._labels:
            if int(label[:-1]) not in placed:
                message = (
                    "Drop the labels, and name tokens by place: 1 is a hit's first, 2 its second, and -1 its last."
                )
                raise _pointing(self._text, label.start_pos or 0, message)

    def _repeat(self, part: Node, quantifier: lark.Token) -> Node:
        bounds = {"?": "0,1", "*": "0,", "+": "1,"}.get(quantifier, quantifier.strip("{}")).replace(" ", "").split(",")
        least, most = int(bounds[0][:9] or 0), int(bounds[-1][:9]) if bounds[-1] else None
        if most is not None and most < max(least, 1):
            raise _pointing(self._text, quantifier.start_pos or 0, "A repetition is {least,most}, with most above 0.")
        if max(least, most or 0) > MOST_REPEATS:
            message = f"A repetition counts up to {MOST_REPEATS:,}. Write * or + for no limit."
            raise _pointing(self._text, quantifier.start_pos or 0, message)
        if least == most and least <= 8 and isinstance(part, Token):
            return Series((part,) * least) if least > 1 else part
        return Repeat(part, least, most)

    def _condition(self, tree: Any, depth: int, of_token: bool) -> Condition:
        _check_depth(depth)
        if tree.data == "comparison":
            return self._comparison(*tree.children, of_token=of_token)
        parts = tuple(self._condition(child, depth + (tree.data != "all"), of_token) for child in tree.children)
        if tree.data == "negation":
            return Not(parts[0])
        return parts[0] if len(parts) == 1 else All(parts) if tree.data == "all" else AnyOf(parts)

    def _comparison(
        self, name: lark.Token, operator: lark.Token, string: lark.Token, *flags: str, of_token: bool
    ) -> Condition:
        with self._at(name):
            column = conditions.attribute(name) if of_token else str(name)
        values, value = self._values if of_token else {}, _unquoted(string)
        if operator[0] in "<>":
            if of_token:
                raise _pointing(self._text, operator.start_pos or 0, "A token's attribute takes = or !=.")
            return Compares(column, str(operator), value)
        with self._at(string):
            if flags and column not in ("form", "lemma"):
                condition: Condition = Matches(column, f"(?i){value}")
            elif operator.endswith("==") and column not in values:
                condition = Equals(column, re.sub(r"\\(.)", r"\1", string[1:-1]))
            else:
                condition = (conditions.literal if operator.endswith("==") else conditions.compare)(
                    column, value, values
                )
        if of_token and operator == "=" and isinstance(condition, Equals) and column == "lemma" and condition.value:
            self._lemmas.append(condition.value)
        return Not(condition) if operator[0] == "!" else condition

    def _filter(self, tree: Any, depth: int) -> Filter:
        if tree.data == "near":
            node, left, right = tree.children
            with self._at(right):
                return Near(self.pattern(node, depth + 5), *check_window(int(left), int(right)))
        name, operator, value, *flags = tree.children
        with self._at(name):
            place, column = conditions.attribute_at(name.lstrip("& \t\n"))
        if value.type == "STRING":
            return Requirement(
                place, self._comparison(name.update(value=column), operator, value, *flags, of_token=True)
            )
        with self._at(value):
            other, other_column = conditions.attribute_at(value)
            if other_column != column or operator[0] in "<>":
                raise CorpusError("Compare the same attribute of two tokens, with = or !=: & 1.case = 2.case")
        return Agreement(column, place, other, operator[0] != "!")

    def _within(self, tree: Any) -> Condition | None:
        """A match never leaves its sentence, so `within s` says nothing new."""
        if isinstance(tree.children[-1], lark.Tree):
            return self._condition(tree.children[-1], 0, of_token=False)
        if tree.children[0] not in ("s", "p", "doc", "text"):
            raise _pointing(self._text, tree.children[0].start_pos, 'Name a subcorpus so: within author="Гоголь".')
        return None

    @contextmanager
    def _at(self, token: lark.Token) -> Iterator[None]:
        try:
            yield
        except CorpusError as error:
            raise _pointing(self._text, token.start_pos or 0, str(error)) from None


def _unquoted(string: str) -> str:
    return string[1:-1].replace("\\" + string[0], string[0])


def _check_depth(depth: int) -> None:
    if depth > DEEPEST_NESTING:
        raise CorpusError(f"The pattern nests deeper than {DEEPEST_NESTING} levels. Simplify it.")

"""What the words of a pattern mean: names, values and regular expressions become conditions on a token."""

import re
from collections.abc import Collection, Mapping

from corpusdb.errors import CorpusError, unknown
from corpusdb.patterns.tree import ANY_WORD, All, AnyOf, Condition, Equals, Matches, Place
from corpusdb.spelling import PREPOSITION_VARIANTS, normalise
from corpusdb.tags import CATEGORIES, FEATURES, PARTS_OF_SPEECH

Values = Mapping[str, Collection[str]]  # of pos and of each category

USUAL_VALUES: Values = {"pos": PARTS_OF_SPEECH} | {category: values for category, (_, values) in FEATURES.items()}
ATTRIBUTES = {
    "word": "form", "lc": "form", "form": "form",
    "lemma": "lemma", "text": "text", "pos": "pos", "upos": "pos", "case": "gram_case",
    "verbform": "verb_form", **{category: category for category in CATEGORIES},
}  # fmt: skip

_SPECIAL = re.compile(r"[.*+?|()\[\]{}^$\\]")
_ESCAPE = re.compile(r"\\[pP](?:\{[^}]*\}|.)|\\x\{?\w\w+\}?|\\.|\(\?\w+[):]", re.DOTALL)
_IN_CLASS_OR_NOT = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]")
_CAPITALS, _SMALL_LETTERS = (
    re.compile(r"А-Я|A-Z|\\p\{Lu\}"),
    re.compile(r"\[[^\]]*(?:а-[яё]|a-z)[^\]]*(?:А-Я|A-Z)|(?:А-Я|A-Z)[^\]]*(?:а-[яё]|a-z)"),
)
_WORD_CHARACTERS = r"\pL\pN_"


def attribute(name: str) -> str:
    if name.lower() not in ATTRIBUTES:
        if name.lower() == "tag":
            raise CorpusError('There is no attribute tag. Write its parts: [pos="NOUN" & case="Gen"], or NOUN.Gen.')
        raise unknown("attribute", str(name), ATTRIBUTES)
    return ATTRIBUTES[name.lower()]


def attribute_at(text: str) -> tuple[Place, str]:
    """`2.lemma`, `-1.case`, `L1.pos`."""
    found = re.fullmatch(r"(?:([LR])|(-))?0*([1-9]\d{0,2})\.(\w+)", text)
    if not found:
        raise CorpusError(
            f"{text!r} names no token. Write 1.lemma for a hit's first, -1.lemma for its last, or L1.lemma."
        )
    return Place(int((found[2] or "") + found[3]), found[1] or ""), attribute(found[4])


def short(text: str, values: Values) -> tuple[Condition, str | None]:
    """`_`, `рука`, `NOUN.Gen.Plur` or `рука.Plur`; and the lemma, if there is one."""
    head, *tail = text.split(".") if re.search(r"\.[A-Za-z123]", text) and not text[0].isdigit() else [text]
    lemma = None
    if head == "_":
        first: Condition = ANY_WORD
    elif re.fullmatch("[A-Z]+", head) and not re.fullmatch("[IVXL]{2,}|[IVL]", head):
        first = literal("pos", head, values)
    else:
        lemma = normalise(head)
        first = literal("lemma", head, values)
    return (All((first, *(_value(name, values) for name in tail))) if tail else first), lemma


def quoted(text: str, values: Values) -> Condition:
    """A form in quotes. It is a regular expression only where it can be nothing else: "рук.*", but not "г."."""
    is_regex = (
        len(text) > 1
        and re.search(r"[*+|\[\\{]|\w\.*\?|\)\?|\w\.\w", text)
        and not re.fullmatch(r"[\d.]+|[\w.]+\.[a-z]+", text)
    )
    return compare("form", text, values) if is_regex else literal("form", text, values)


def compare(column: str, regex: str, values: Values) -> Condition:
    """CQL's `=`, whose value is a regular expression."""
    choices = re.split(r"(?<!\\)\|", regex)
    if not any(_SPECIAL.search(re.sub(r"\\\W", "", choice)) for choice in choices):
        equal = tuple(literal(column, re.sub(r"\\(\W)", r"\1", choice), values) for choice in choices)
        return equal[0] if len(equal) == 1 else AnyOf(equal)
    if column in ("form", "lemma"):
        if _CAPITALS.search(regex) and not _SMALL_LETTERS.search(regex):
            raise CorpusError(
                f'Every {column} is in lower case. For capitals, use the token as written: [text="{regex}"].'
            )
        letters, escapes = _ESCAPE.split(regex), [*_ESCAPE.findall(regex), ""]
        regex = "".join(_normalise_letters(part) + escape for part, escape in zip(letters, escapes, strict=True))
    return Matches(column, _IN_CLASS_OR_NOT.sub(_with_all_alphabets, regex))


def literal(column: str, value: str, values: Values) -> Condition:
    if column in values and value:
        spelt = {known.lower(): known for known in values[column]}
        if value.lower() not in spelt:
            raise unknown("part of speech" if column == "pos" else f"value of {column}", value, values[column])
        return Equals(column, spelt[value.lower()])
    if column not in ("form", "lemma"):
        return Equals(column, value)
    word = normalise(value)
    if column == "lemma" and word in PREPOSITION_VARIANTS and word != "надо":
        return AnyOf((Equals(column, word), Equals(column, PREPOSITION_VARIANTS[word])))
    return Equals(column, word)


def _value(name: str, values: Values) -> Condition:
    """A value after a dot. It names its own category, unless two share it: VERB.Mood=Imp."""
    if "=" in name:
        category, _, value = name.partition("=")
        return literal(attribute(category), value, values)
    columns = [column for column in values if name in values[column]]
    columns = columns or [column for column in values if name.lower() in map(str.lower, values[column])]
    if len(columns) > 1:
        raise CorpusError(f"{name} is ambiguous. Write {' or '.join(f'{column}={name}' for column in columns)}.")
    if not columns:
        raise unknown("value", name, [value for category in CATEGORIES for value in values[category]])
    return literal(columns[0], name, values)


def _normalise_letters(part: str) -> str:
    """A last letter that the expression goes on from is no word's end, so a hard sign there stays."""
    part = re.sub("(?<=[аА]-)[ёЁ]", "я", part)  # as a range's end, ё comes after я
    return re.sub(r"[^\W\d_][\w\u0300-\u036f]*", lambda run: normalise(run[0] + "0")[:-1], part)


def _with_all_alphabets(match: re.Match[str]) -> str:
    """In DuckDB's expressions \\w knows only Latin letters."""
    if without := re.fullmatch(r"\[\^(?=.*\\W)(?:\\W|\\d|_)+\]", match[0]):
        return "[\\pL" + "\\pN" * ("d" not in without[0]) + "_" * ("_" not in without[0]) + "]"
    if match[0] in (r"\b", r"\B") or (match[0].startswith("[") and r"\W" in match[0]):
        raise CorpusError(
            f"{match[0]} knows only Latin letters. An expression matches a whole token; \\pL is any letter."
        )
    if match[0].startswith("["):
        return re.sub(r"\\.", lambda escape: _WORD_CHARACTERS if escape[0] == r"\w" else escape[0], match[0])
    return {r"\w": f"[{_WORD_CHARACTERS}]", r"\W": f"[^{_WORD_CHARACTERS}]"}.get(match[0], match[0])

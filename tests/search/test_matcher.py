import pytest
from naive_matcher import random_pattern

from corpusdb import CorpusError
from corpusdb.search import automaton


def test_hits_equal_a_naive_matchers(known):
    for number in range(120):
        pattern, where = random_pattern(known.random), known.WHERE if number % 3 == 0 else None
        expected, position = [], 0
        for document, author in zip(known.documents, "АББАБ", strict=True):
            for sentence in document:
                if not where or author == "Б":
                    expected += [
                        (position + a, [word.form for word in sentence[a:b]]) for a, b in pattern.hits(sentence)
                    ]
                position += len(sentence)
        lines = known.corpus.kwic(pattern.text, where, top=0)
        assert [(line["position"], line["match"].lower().split()) for line in lines] == expected, pattern.text
        assert known.corpus.count(pattern.text, where) == lines.total == len(expected), pattern.text


def test_filters_apply_to_the_shortest_match(known):
    def at(sentence, place):
        return sentence[place] if 0 <= place < len(sentence) else None

    filters = {
        '& -1.pos="NOUN"': lambda s, a, b: s[b - 1].pos == "NOUN",
        '& 2.lemma!="рука"': lambda s, a, b: b - a < 2 or s[a + 1].lemma != "рука",
        '& L2.pos=""': lambda s, a, b: a < 2,
        '& R1.case="Gen"': lambda s, a, b: at(s, b) and s[b].gram_case == "Gen",
        "& 1.case=-1.case": lambda s, a, b: len({s[a].gram_case, s[b - 1].gram_case} - {None}) < 2,
        "near(без, 1, 2)": lambda s, a, b: (
            s[a].lemma != "без" and any(w.lemma == "без" for w in s[max(a - 2, 0) : a + 2])
        ),
    }
    for text, passes in list(filters.items()) * 10:
        pattern = random_pattern(known.random)
        expected = sum(bool(passes(sentence, *hit)) for sentence in known.sentences() for hit in pattern.hits(sentence))
        assert known.corpus.count(f"{pattern.text} {text}") == expected, (pattern.text, text)


def test_within_is_where(known):
    expected = known.corpus.count("NOUN", "author = 'Б' AND year > 1881")
    assert 0 < expected < known.corpus.count("NOUN", "author = 'Б'")
    assert known.corpus.count('NOUN within author="Б" & year>"1881"') == expected
    assert known.corpus.count('NOUN within <doc year="188[24]"/>', "author = 'Б'") == expected


def test_text_is_the_token_as_written(load):
    corpus = load("Всё прошло. Все ушли, и всё.")
    assert [corpus.count(pattern) for pattern in ('"всё"', '[text="всё"]', '[text="всё"%c]', '[text="Вс."]')] == [
        3,
        1,
        2,
        2,
    ]


@pytest.mark.parametrize(("pattern", "where", "message"), [
    ("руки", None, "form of рука"),
    ('[word="(а"]', None, "missing"),
    ("((_{0,900}){0,900}){0,900}", None, "too many combinations"),
    ("рука", "autor = 'X'", "The columns are"),
    ("рука", "words < 0", "No document"),
    ('рука within name="Мост"', None, "Did you mean 'Мост.txt'"),
    ('[lemma="руки"]', None, "form of рука"),
    ("рука", "true); SELECT (1", "more than one"),
])  # fmt: skip
def test_mistakes(example, pattern, where, message):
    with pytest.raises(CorpusError, match=message):
        example.count(pattern, where)


def test_a_pattern_that_runs_too_far_is_refused(load, monkeypatch):
    corpus = load("дом и " * 1000 + "сад")
    assert (corpus.count("[]* сад"), corpus.count("[]{1000}"), corpus.count("[]*")) == (2001, 1002, 2001)
    monkeypatch.setattr(automaton, "MOST_STEPS", 1_000_000)
    with pytest.raises(CorpusError, match="runs too far"):
        corpus.count("[]* сад")

"""Every row of every ranked table leads to as many lines as its f."""

import pytest

TABLES = {
    "bigrams": lambda c, where: c.bigrams("_ _", top=15, where=where),
    "bigrams of a form": lambda c, where: c.bigrams('"во" NOUN.Sing', unit="lemma", min_word_freq=1, where=where),
    "profile": lambda c, where: c.profile("ADP []{0,2} ?[]", top=8, unit="word", where=where),
    "freq": lambda c, where: c.freq("_ ADJ* NOUN", by="case", top=15, where=where),
    "freq by metadata": lambda c, where: c.freq("NOUN", by="year,author,R1.lemma", top=15, where=where),
    "ngrams": lambda c, where: c.ngrams(3, top=10, where=where),
    "collocates": lambda c, where: c.collocates("ADP _{0,1} NOUN", left=1, right=3, unit="form", where=where),
    "sketch": lambda c, where: c.sketch("рука", min_freq=1, where=where),
    "keywords": lambda c, where: c.keywords(where or "year < 1882", unit="word"),
}


@pytest.mark.parametrize("where", [None, "author = 'Б'"])
def test_lines_number_f(known, where):
    for name, make in TABLES.items():
        table = make(known.corpus, where)
        assert len(table) or name == "bigrams of a form"
        assert [known.corpus.count(*table.lines(row)) for row in range(len(table))] == table["f"], name


def test_awkward_words(load):
    corpus = load('Он сказал "да" \\ и д\'Арк, =1+1 &amp;amp; сомне-\nния.')
    table = corpus.freq("[]", by="text")
    assert [len(corpus.kwic(*table.lines(row))) for row in range(len(table))] == table["f"]
    assert corpus.kwic(*table.lines("сказал"))["match"] == ["сказал"]


def test_a_row_is_found_by_any_word_of_its_name(known):
    assert known.corpus.freq("_", by="year").lines("1882").where == "\"year\" = '1882'"
    assert known.corpus.profile("в ?").lines("Gen").pattern.endswith('gram_case=="Gen"')


def test_metadata_without_a_hit_can_have_its_row(load):
    corpus = load("Кот спит.", "Дом стоит.", "Кот и кот.")
    table = corpus.freq("кот", by="document", min_freq=0)
    assert [(row["document"], row["f"], row["ipm"]) for row in table][1:] == [
        ("000.txt", 1, 500_000),
        ("001.txt", 0, 0),
    ]
    assert corpus.count(*table.lines(2)) == 0

import pytest

from corpusdb import CorpusError
from corpusdb.patterns.parser import parse


@pytest.mark.parametrize(("short", "cql"), [
    ("Рука", '[lemma="рука"]'),
    ('"Ёлки"', '[word="елки"]'),
    ("«ёлки»", "[word='елки']"),
    ('"г."', r'[word="г\."]'),
    ('"?"', '[word=="?"]'),
    ('"Рук.*"', '[word="рук.*"]'),
    ("NOUN.Gen.Plur", '[pos="NOUN" & case="Gen" & number="Plur"]'),
    ("VERB.Mood=Imp", '[pos="verb" & mood="imp"]'),
    ("_", '[pos!="PUNCT|SYM"]'),
    ("без ?NOUN", 'без @[pos="NOUN"]'),
    ('? "внимание" на', '@_ "внимание" на'),
    ("(рука | нога)", '[lemma="рука|нога"]'),
    ("[]? из-за", '[]{0,1} [lemma="из-за"]'),
    ("ADJ? дом", '[pos="ADJ"]{0,1} [lemma="дом"];'),
    ('"рук.?" "р.ка" "3.14"', r'[lc="рук.?"] [word="р.ка"%cd] [word="3\.14"]'),
    ("ADJ NOUN", '1:[pos="ADJ"] 2:[pos="NOUN"]'),
    (r'[word="[^\W\d_]+[а-ё]"]', r'[word="[\pL]+[а-я]"]'),
    ("ADJ+ (_ _)*", "ADJ{1,} (_{2}){0,}"),
    ('дом within author="Гоголь"', 'дом within <doc author="Гоголь"/> within s'),
])  # fmt: skip
def test_the_two_notations_agree(short, cql):
    assert (parse(short).parts, parse(short).within) == (parse(cql).parts, parse(cql).within)


@pytest.mark.parametrize(("pattern", "message", "place"), [
    ("без NUON", "Did you mean NOUN", 4),
    ("без NOUN.Gne", "Did you mean Gen", 4),
    ("VERB.Imp", "aspect=Imp or mood=Imp", 0),
    ('[lema="дом"]', "Did you mean lemma", 1),
    ('[case="Genitive"]', "Did you mean Gen", 6),
    ('[lemma="дом"', "ends too soon", 12),
    ("[lemma=дом]", "in double quotes", 7),
    ("дом ) сад", "Unexpected", 4),
    ("[]{3,1}", "least,most", 2),
    ("[]{0,99999999999999}", "up to 1,000", 2),
    ("без рук.*", "in quotes", 4),
    ('[word="[А-Я].*"]', "lower case", 6),
    (r'[word="дом\b"]', "only Latin", 6),
    ('[tag="N.*"]', "Write its parts", 1),
    ("1:[] []? 2:[]", "Drop the labels", 9),
    ("", "ends too soon", 0),
])  # fmt: skip
def test_an_error_points_at_its_place(pattern, message, place):
    with pytest.raises(CorpusError, match=message) as error:
        parse(pattern)
    assert str(error.value).endswith(f"\n  {pattern}\n  {' ' * place}^")


@pytest.mark.parametrize(
    "pattern", ["? ?", "(?NOUN)+", "(" * 3000 + "дом" + ")" * 3000, "[" + "!" * 3000 + 'pos="X"]', "а " * 20_000]
)
def test_refusals(pattern):
    with pytest.raises(CorpusError, match=r"one slot|deeper|longer"):
        parse(pattern)

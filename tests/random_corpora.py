"""Small seeded corpora, with so few words that everything meets everything."""

from brute_force import FEATURES, Word


def _word(form, lemma, pos, **values):
    return Word(form, lemma, pos, *(values.get(category) for category in FEATURES))


WORDS = [
    _word("без", "без", "ADP"),
    _word("в", "в", "ADP"),
    _word("во", "в", "ADP"),
    _word("рука", "рука", "NOUN", gram_case="Nom", number="Sing", gender="Fem"),
    _word("руки", "рука", "NOUN", gram_case="Gen", number="Sing", gender="Fem"),
    _word("руки", "рука", "NOUN", gram_case="Nom", number="Plur", gender="Fem"),
    _word("стали", "сталь", "NOUN", gram_case="Gen", number="Sing", gender="Fem"),
    _word("дом", "дом", "NOUN", gram_case="Acc", number="Sing", gender="Masc"),
    _word("стали", "стать", "VERB", number="Plur", tense="Past", verb_form="Fin"),
    _word("печь", "печь", "VERB", verb_form="Inf"),
    _word("печь", "печь", "NOUN", gram_case="Nom", number="Sing"),
    _word("новая", "новый", "ADJ", gram_case="Nom", number="Sing", gender="Fem", degree="Pos"),
    _word("новой", "новый", "ADJ", gram_case="Gen", number="Sing", gender="Fem", degree="Pos"),
    _word("и", "и", "CCONJ"),
    _word(",", ",", "PUNCT"),
    _word("%", "%", "SYM"),
    _word("%", "процент", "NOUN"),
]


def random_sentences(random, count):
    weights = [random.random() ** 2 for _ in WORDS]
    return [random.choices(WORDS, weights, k=random.randint(1, 9)) for _ in range(count)]


THEMES, WORDS_A_THEME = "абвгде", 14


def themed_sentences(random, count):
    """A word's first letter is its theme. Now and then an adjective fails to agree with its noun."""

    def pick(theme, kind, pos, **values):
        name = f"{theme}{kind}{'клмнпрстфхцчшщ'[min(random.randrange(WORDS_A_THEME), random.randrange(WORDS_A_THEME * 2))]}"
        return _word(name + "у" * (values.get("gram_case") == "Gen"), name, pos, **values)

    sentences = []
    for _ in range(count):
        theme, case = random.choice(THEMES), random.choice(["Nom", "Gen"])
        adjective = pick(theme, "а", "ADJ", gram_case=case if random.random() < 0.9 else "Dat", number="Sing")
        noun = pick(theme, "о", "NOUN", gram_case=case, number="Sing")
        opening = [WORDS[0]] * (case == "Gen") + [adjective] * (random.random() < 0.15)
        sentences.append([*opening, noun, pick(theme, "и", "VERB"), pick(theme, "е", "ADV"), WORDS[14]])
        sentences += [[pick(theme, "а", "ADJ"), pick(theme, "и", "VERB"), pick(theme, "е", "ADV")]] * (
            random.random() < 0.5
        )
    return sentences


def to_conllu(sentences):
    def line(number, word):
        features = "|".join(f"{name}={getattr(word, key)}" for key, name in FEATURES.items() if getattr(word, key))
        text = word.form.title() if number == 1 else word.form
        return f"{number}\t{text}\t{word.lemma}\t{word.pos}\t_\t{features or '_'}\t_\t_\t_\t_\n"

    return "".join("".join(line(*pair) for pair in enumerate(sentence, 1)) + "\n" for sentence in sentences)

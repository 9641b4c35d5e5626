"""Every count and score, recounted from tokens with plain loops. It shares no code with the product."""

from collections import Counter, defaultdict, namedtuple
from math import isclose, log, log2, sqrt

FEATURES = {
    "gram_case": "Case", "number": "Number", "gender": "Gender", "animacy": "Animacy", "aspect": "Aspect",
    "tense": "Tense", "mood": "Mood", "person": "Person", "verb_form": "VerbForm", "voice": "Voice", "degree": "Degree",
}  # fmt: skip
Word = namedtuple("Word", ["form", "lemma", "pos", *FEATURES])
MEASURES = [
    "rfr", "wfr", "mi", "dice", "t_score", "log_dice", "log_likelihood", "mi3", "npmi", "min_sensitivity", "delta_p",
    "delta_p_reverse", "log_ratio",
]  # fmt: skip


def is_word(token):
    return token.pos not in ("PUNCT", "SYM")


def parse_conllu(text, normalise):
    sentences = []
    for block in text.split("\n\n"):
        rows = [line.split("\t") for line in block.split("\n") if line.split("\t")[0].isdigit()]
        if rows:
            sentences.append([_word(row, normalise) for row in rows])
    return sentences


def _word(row, normalise):
    features = dict(feature.split("=") for feature in row[5].split("|") if "=" in feature)
    lemma = normalise(row[1] if row[2] == "_" else row[2])
    if row[3] == "ADP":
        full = {"во": "в", "со": "с", "ко": "к", "об": "о", "обо": "о", "изо": "из", "ото": "от", "безо": "без"}
        lemma = (full | {"надо": "над", "подо": "под", "передо": "перед", "предо": "пред"}).get(lemma, lemma)
    return Word(normalise(row[1]), lemma, row[3], *(features.get(name) for name in FEATURES.values()))


def scores(f, f_pattern, f_word, n):
    formulas = [
        lambda: f / f_word,
        lambda: f / f_word * log(f_word),
        lambda: log2(f / (f_pattern * f_word / n)),
        lambda: 2 * f / (f_pattern + f_word),
        lambda: (f - f_pattern * f_word / n) / sqrt(f),
        lambda: 14 + log2(2 * f / (f_pattern + f_word)),
        lambda: log_likelihood(f, f_pattern, f_word, n),
        lambda: log2(f**3 / (f_pattern * f_word / n)),
        lambda: log2(f / (f_pattern * f_word / n)) / log2(n / f),
        lambda: min(f / f_pattern, f / f_word),
        lambda: f / f_pattern - (f_word - f) / (n - f_pattern),
        lambda: f / f_word - (f_pattern - f) / (n - f_word),
        lambda: log2((f or 0.5) / f_pattern / ((f_word - f or 0.5) / (n - f_pattern))),
    ]
    return [_or_none(formula) for formula in formulas]


def _or_none(formula):
    try:
        return formula()
    except (ZeroDivisionError, ValueError):
        return None


def log_likelihood(f, f_pattern, f_word, n):
    table = [[f, f_pattern - f], [f_word - f, n - f_pattern - f_word + f]]
    if min(map(min, table)) < 0:
        return None
    cells = [(table[i][j], sum(table[i]) * (table[0][j] + table[1][j]) / n) for i in (0, 1) for j in (0, 1)]
    return (-2 if f * n < f_pattern * f_word else 2) * sum(o * log(o / e) for o, e in cells if o)


def runs_of_words(sentences, length):
    windows = (sentence[i : i + length] for sentence in sentences for i in range(len(sentence) - length + 1))
    return [window for window in windows if all(map(is_word, window))]


def distributions(words):
    """For each part of speech and category, the count of each value."""
    found = defaultdict(Counter)
    for word in words:
        for category in ("lemma", "form", *FEATURES):
            if getattr(word, category) is not None:
                found[word.pos, category][getattr(word, category)] += 1
    return found


def stability(in_slot, everywhere):
    """f, kl and nkl; and each value's f and ratio."""
    f, total = in_slot.total(), everywhere.total()
    ratios = {value: (count, count / f / (everywhere[value] / total)) for value, count in in_slot.items()}
    kl = sum(count / f * log(ratio) for count, ratio in ratios.values())
    return [f, kl], ratios


def divisor(counts):
    total = counts.total()
    return log(len(counts)) + sum(count / total * log(count / total) for count in counts.values())


def views(sentences):
    """For each view: its key columns, its value columns, and its rows."""
    words = [token for sentence in sentences for token in sentence if is_word(token)]
    n, analysed = len(words), Counter(words)
    lemmas, forms = Counter(word[1:3] for word in words), Counter(word.form for word in words)
    pairs = runs_of_words(sentences, 2)
    ngrams = Counter((k, " ".join(word.form for word in run)) for k in (2, 3, 4) for run in runs_of_words(sentences, k))
    by_form = {
        (*a, *b): [f, lemmas[a], analysed[b], f / forms[b.form], *scores(f, lemmas[a], analysed[b], n)]
        for (a, b), f in Counter((a[1:3], b) for a, b in pairs).items()
    }
    by_lemma = {
        (*a, *b): [f, lemmas[a], lemmas[b], f / lemmas[b], *scores(f, lemmas[a], lemmas[b], n)]
        for (a, b), f in Counter((a[1:3], b[1:3]) for a, b in pairs).items()
    }
    slots = defaultdict(list)
    for a, b in pairs:
        slots[a[1:3]].append(b)
    baselines, stable, values = distributions(words), {}, {}
    divisors = {key: divisor(counts) for key, counts in baselines.items()}
    for first, fillers in slots.items():
        for key, counts in distributions(fillers).items():
            (f, kl), ratios = stability(counts, baselines[key])
            stable[*first, *key] = [f, kl, kl / divisors[key] if divisors[key] >= 1e-9 else None]
            values |= {(*first, *key, value): list(row) for value, row in ratios.items()}
    first, scored = ["first_lemma", "first_pos"], ["f", "f_pattern", "f_word", "fr", *MEASURES]
    return {
        "word_frequencies": (Word._fields, ["f", "ipm"], {word: [f, 1e6 * f / n] for word, f in analysed.items()}),
        "lemma_frequencies": (["lemma", "pos"], ["f", "ipm"], {key: [f, 1e6 * f / n] for key, f in lemmas.items()}),
        "ngrams": (["n", "ngram"], ["f"], {key: [f] for key, f in ngrams.items()}),
        "bigram_scores": ([*first, *Word._fields], scored, by_form),
        "lemma_bigram_scores": ([*first, "lemma", "pos"], scored, by_lemma),
        "category_stability": ([*first, "pos", "category"], ["f", "kl", "nkl"], stable),
        "category_values": ([*first, "pos", "category", "value"], ["f", "ratio"], values),
    }


def assert_rows_equal(table, keys, values, expected):
    found = dict(
        zip(zip(*(table[key] for key in keys), strict=True), zip(*(table[v] for v in values), strict=True), strict=True)
    )
    assert len(found) == len(table)
    assert found.keys() == expected.keys()
    for key, row in expected.items():
        for column, ours, theirs in zip(values, found[key], row, strict=True):
            same = ours == theirs if None in (ours, theirs) else isclose(ours, theirs, rel_tol=1e-9, abs_tol=1e-9)
            assert same, (key, column, ours, theirs)


def assert_views_equal(corpus, sentences):
    for view, (keys, values, expected) in views(sentences).items():
        assert_rows_equal(corpus.sql(f"FROM {view}"), keys, values, expected)


def stored_sentences(corpus):
    sentences = defaultdict(list)
    for row in corpus.sql("FROM tokens ORDER BY position"):
        sentences[row["sentence_id"]].append(Word(*(row[column] for column in Word._fields)))
    return list(sentences.values())

"""Words that take a full stop of their own."""

import numpy as np

from corpusdb.compiled import step
from corpusdb.segment.characters import Text

NONE, LEADING, TRAILING, DOUBTFUL = range(4)

_WORDS = {
    # Stand before a name or a number, and so end no sentence, unless they follow a number (1905 г.).
    LEADING: """
        акад арх архиеп бр букв вып г гг гл гр губ д дер доц еп бывш дж зам ил илл итал к кв кн корп л лл м
        митр напр наб о оз ок пер пл пос преп прп пресв просп проф р ред реж с св свв свящ см ср ст стр т табл тов
        тт ул ч чл англ греч лат франц фр рус укр польск mr mrs dr st
    """,
    # May end a sentence.
    TRAILING: """
        авг апр в вв вкл вступ гос дек долл др е ед зач изд коп куб мес млн млрд мн н наст неизв нов нояб обл окт оп
        опубл отд отв п печ подгот пп пр прим примеч проч руб сб сент собр сокр соч тетр тыс ф фев февр хр ц чел шт
        э экз янв etc
    """,
    # Also whole words, so abbreviations only before a small letter or a number.
    DOUBTFUL: "б ж вел ген гор зав им исп лит макс мин муж нем род рис сек тел указ ум час",
}
LONGEST = 6


def _key(word: str) -> int:
    return sum((ord(letter) & 0x3FF | 0x200 * (letter > "z")) << 10 * i for i, letter in enumerate(word))


_KINDS = dict(sorted({_key(word): kind for kind, words in _WORDS.items() for word in words.split()}.items()))
_KEYS, _VALUES = np.array(list(_KINDS), np.int64), np.array(list(_KINDS.values()), np.int64)


@step
def abbreviation_kind(text: Text, start: int, end: int) -> int:
    """Look a word up, whatever its case, by its letters packed into one integer."""
    if end - start > LONGEST:
        return NONE
    key = 0
    for i in range(start, end):
        char = np.int64(text[i])
        if 0x41 <= char <= 0x5A or 0x410 <= char <= 0x42F:
            char += 0x20
        key |= (char & 0x3FF | 0x200 * (char > 0x7A)) << 10 * (i - start)  # type: ignore[assignment]
    low, high = 0, len(_KEYS) - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if _KEYS[middle] < key else (low, middle)
    return _VALUES[low] if _KEYS[low] == key else NONE

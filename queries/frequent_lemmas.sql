-- Which are the commonest words of a part of speech?
-- $pos pos = NOUN: the part of speech
-- $top number = 30: how many rows
SELECT lemma, f, ipm
FROM lemma_frequencies
WHERE pos = $pos
ORDER BY f DESC, lemma
LIMIT $top;

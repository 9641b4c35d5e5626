-- Which words occur only once, and where?
-- $pos pos = NOUN: the part of speech
-- $top number = 100: how many rows
WITH once AS (
    SELECT lemma FROM lemma_frequencies WHERE pos = $pos AND f = 1 ORDER BY lemma LIMIT $top
)
SELECT lemma, text, name AS document, sentence_id
FROM tokens
JOIN once USING (lemma)
JOIN documents USING (document_id)
WHERE pos = $pos
ORDER BY lemma;

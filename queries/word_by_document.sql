-- In which documents is a word most at home?
-- $word lemma = рука: the lemma
-- $top number = 30: how many rows
WITH hits AS (
    SELECT document_id, count(*) AS f FROM tokens WHERE lemma = $word AND is_word(pos) GROUP BY document_id
)
SELECT name AS document, f, words, ipm(f, words) AS ipm
FROM hits
JOIN documents USING (document_id)
ORDER BY ipm DESC, f DESC, document
LIMIT $top;

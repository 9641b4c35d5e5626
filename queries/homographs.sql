-- Which forms are shared by several words, with the rarer reading still frequent?
-- $top number = 30: how many rows
WITH readings AS (
    SELECT form, lemma, pos, sum(f)::BIGINT AS f FROM word_frequencies GROUP BY form, lemma, pos
)
SELECT form, sum(f)::BIGINT AS f_form, (sum(f) - max(f))::BIGINT AS f_rarer,
       string_agg(lemma || ' ' || pos || ' ' || f, ', ' ORDER BY f DESC, lemma, pos) AS readings
FROM readings
GROUP BY form
HAVING min(lemma) != max(lemma)
ORDER BY f_rarer DESC, form
LIMIT $top;

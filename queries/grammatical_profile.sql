-- How does a word's use of each category differ from that of its part of speech?
-- $word lemma = говорить: a verb, or any word that inflects
WITH counts AS (
    SELECT pos, category, value, sum(f)::BIGINT AS f
    FROM (SELECT * EXCLUDE (form, lemma, ipm) FROM word_frequencies WHERE lemma = $word)
    UNPIVOT (value FOR category IN (COLUMNS(* EXCLUDE (pos, f))))
    GROUP BY ALL
), shares AS (
    SELECT *, f / sum(f) OVER (PARTITION BY pos, category) AS share FROM counts
)
SELECT pos, category, value, shares.f, share, baseline, ratio(share, baseline) AS ratio
FROM shares
JOIN category_baselines USING (pos, category, value)
WHERE category NOT IN ('lemma', 'form')
ORDER BY pos, category, shares.f DESC, value;

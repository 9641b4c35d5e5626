-- Which cases does a preposition govern?
-- $preposition lemma = за: the preposition
-- A ratio above 1 means that the case is commoner after the preposition than among nouns at large.
SELECT value AS gram_case, f, share, baseline, ratio
FROM category_values
WHERE first_lemma = $preposition AND first_pos = 'ADP' AND pos = 'NOUN' AND category = 'gram_case'
ORDER BY ratio DESC, gram_case;

-- Which prepositions come right after a verb?
-- $verb lemma = смотреть: the verb
SELECT lemma AS preposition, f, f / f_pattern AS share_of_verb, log_likelihood
FROM lemma_bigram_scores
WHERE first_lemma = $verb AND first_pos = 'VERB' AND pos = 'ADP'
ORDER BY log_likelihood DESC, f DESC, preposition;

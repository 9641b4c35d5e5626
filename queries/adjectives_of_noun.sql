-- Which adjectives stand right before a noun?
-- $noun lemma = рука: the noun
-- $top number = 30: how many rows
SELECT first_lemma AS adjective, f, f_pattern AS f_adjective, log_dice, mi, log_likelihood
FROM lemma_bigram_scores
WHERE first_pos = 'ADJ' AND lemma = $noun AND pos = 'NOUN'
ORDER BY log_dice DESC, f DESC, adjective
LIMIT $top;

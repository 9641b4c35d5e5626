-- Which nouns come right after an adjective?
-- $adjective lemma = старый: the adjective
-- $top number = 30: how many rows
SELECT lemma AS noun, f, f_word AS f_noun, log_dice, mi, log_likelihood
FROM lemma_bigram_scores
WHERE first_lemma = $adjective AND first_pos = 'ADJ' AND pos = 'NOUN'
ORDER BY log_dice DESC, f DESC, noun
LIMIT $top;

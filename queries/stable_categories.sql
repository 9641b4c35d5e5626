-- Which grammatical category does a word fix in the word after it?
-- $word lemma = без: the first word
-- $pos pos = NOUN: the part of speech that follows
SELECT first_pos, category, f, kl, nkl
FROM category_stability
WHERE first_lemma = $word AND pos = $pos AND category NOT IN ('lemma', 'form')
ORDER BY kl DESC, first_pos, category;

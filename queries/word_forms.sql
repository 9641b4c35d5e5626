-- In which forms does a lemma occur?
-- $word lemma = рука: the lemma
SELECT form, pos,
       concat_ws('.', verb_form, mood, tense, person, gram_case, number, gender, degree) AS analysis,
       sum(f)::BIGINT AS f, ipm(sum(f), corpus_words()) AS ipm
FROM word_frequencies
WHERE lemma = $word
GROUP BY form, pos, analysis
ORDER BY f DESC, form, pos, analysis;

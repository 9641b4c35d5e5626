-- Positional search in plain SQL. The commands give the same numbers from an index, and faster.
-- A subcorpus is a list of document ids: (SELECT list(document_id) FROM documents WHERE author = 'Гоголь').

CREATE MACRO concordance(node, width := 7) AS TABLE
WITH hits AS (
    SELECT position AS hit, document_id, sentence_id, text FROM tokens WHERE lemma = node
), context AS (
    SELECT hit, position, text,
           CASE WHEN space_before != '' OR tokens.sentence_id != lag(tokens.sentence_id) OVER (PARTITION BY hit ORDER BY position)
                THEN ' ' ELSE '' END AS space
    FROM (SELECT hit, document_id, unnest(range(hit - width, hit + width + 1)) AS position FROM hits)
    JOIN tokens USING (position, document_id)
), sides AS (
    SELECT hit, string_agg(space || text, '' ORDER BY position) FILTER (position < hit) AS before,
           string_agg(space || text, '' ORDER BY position) FILTER (position > hit) AS after
    FROM context GROUP BY hit
)
SELECT name AS document, trim(coalesce(before, '')) AS "left", text AS match, trim(coalesce(after, '')) AS "right",
       document_id, sentence_id, hit AS position
FROM hits JOIN sides USING (hit) JOIN stored_documents USING (document_id)
ORDER BY hit;
COMMENT ON MACRO TABLE concordance IS 'A line for each occurrence of a lemma, with `width` tokens on each side.';

CREATE MACRO window_collocates(node, before := 5, after := 5) AS TABLE
WITH hits AS (
    SELECT position AS hit, sentence_id, is_word(pos) AS is_word FROM tokens WHERE lemma = node
), around AS (
    SELECT lemma, pos
    FROM (SELECT DISTINCT sentence_id, unnest(range(hit - before, hit + after + 1)) AS position FROM hits)
    JOIN tokens USING (position, sentence_id)
    WHERE is_word(pos) AND lemma != node
), counts AS (
    SELECT lemma, pos, count(*) AS f, (SELECT count(*) FROM around) AS f_pattern, any_value(l.f) AS f_word,
           corpus_words() - (SELECT count(*) FROM hits WHERE is_word) AS n
    FROM around JOIN stored_lemmas AS l USING (lemma, pos)
    GROUP BY lemma, pos
)
SELECT lemma, pos, f, f_pattern, f_word, fr(f, f_word) AS fr, $measures FROM counts;
COMMENT ON MACRO TABLE window_collocates IS 'The lemmas within so many tokens before and after a lemma, with every measure.';

CREATE MACRO keywords(focus, reference) AS TABLE
WITH sides AS (
    SELECT document_id, words, document_id IN (SELECT unnest(focus)) AS in_focus,
           document_id IN (SELECT unnest(reference)) AS in_reference
    FROM stored_documents
), sizes AS (
    SELECT sum(words) FILTER (in_focus)::BIGINT AS n, sum(words) FILTER (in_reference)::BIGINT AS n_reference FROM sides
), counts AS (
    SELECT lemma, pos, count(*) FILTER (in_focus) AS f, count(*) FILTER (in_reference) AS f_reference
    FROM tokens JOIN sides USING (document_id)
    WHERE is_word(pos)
    GROUP BY lemma, pos
)
SELECT lemma, pos, f, f_reference, ipm(f, n) AS ipm, ipm(f_reference, n_reference) AS ipm_reference,
       simple_maths(f, n, f_reference, n_reference) AS simple_maths,
       log_likelihood(f, n, f + f_reference, n + n_reference) AS log_likelihood,
       log_ratio(f, n, f + f_reference, n + n_reference) AS log_ratio
FROM counts, sizes
WHERE f > 0;
COMMENT ON MACRO TABLE keywords IS 'The lemmas of one list of documents, with their keyness against another.';

CREATE MACRO subcorpus_bigram_scores(document_ids) AS TABLE
WITH words AS MATERIALIZED (
    SELECT position, sentence_id, analysis_id, lemma_id, form_id
    FROM stored_tokens JOIN stored_entries USING (entry_id) JOIN stored_analyses USING (analysis_id)
    WHERE document_id IN (SELECT unnest(document_ids)) AND is_word(pos)
), pairs AS (
    SELECT a.lemma_id AS first_id, b.analysis_id, count(*) AS f
    FROM words AS a JOIN words AS b ON b.position = a.position + 1 AND b.sentence_id = a.sentence_id
    GROUP BY ALL
), counts AS (
    SELECT first.lemma AS first_lemma, first.pos AS first_pos, second.form, second.lemma, second.pos, second.tag_id,
           pairs.f, by_lemma.f AS f_pattern, by_analysis.f AS f_word, by_form.f AS f_form, (SELECT count(*) FROM words) AS n
    FROM pairs
    JOIN stored_lemmas AS first ON first.lemma_id = first_id
    JOIN stored_analyses AS second USING (analysis_id)
    JOIN (SELECT lemma_id, count(*) AS f FROM words GROUP BY ALL) AS by_lemma ON by_lemma.lemma_id = first_id
    JOIN (SELECT analysis_id, count(*) AS f FROM words GROUP BY ALL) AS by_analysis USING (analysis_id)
    JOIN (SELECT form_id, count(*) AS f FROM words GROUP BY ALL) AS by_form USING (form_id)
)
SELECT first_lemma, first_pos, form, lemma, counts.pos, $categories, f, f_pattern, f_word, fr(f, f_form) AS fr, $measures
FROM counts
JOIN stored_tags USING (tag_id);
COMMENT ON MACRO TABLE subcorpus_bigram_scores IS 'bigram_scores, with every frequency and N counted in a list of documents.';

-- How does a model do on each country's most frequent entities, and how many of them are polysemous (Figures 5, 16 and 17)?
-- One row per model, prompt set, corpus, type, culture, country and language. Every language has the entities that the corpus ranks.
-- Of the country's top_spellings, probed_spellings were scored, and polysemous_share is an exact percentage of those, in the corpus's language.
-- family is from language_families. Parameters: score, rule, normalization, polysemy, top.
WITH
    frequent AS
    (
        SELECT
            benchmark, entity_id, corpus, corpus_complete, country AS ranked_country, rank, polysemous,
            max(rank) OVER (PARTITION BY benchmark, corpus, type, culture, country) AS last_rank
        FROM frequent_entities(rule = {rule:String}, normalization = {normalization:String}, polysemy = {polysemy:String}, top = {top:UInt32})
        WHERE is_own_language AND country != ''
        -- A corpus that holds several languages ranks by the benchmark's first.
        QUALIFY (benchmark, lang) IN (SELECT benchmark, arrayJoin(arraySlice(languages, 1, 1)) FROM benchmarks)
            OR uniqExact(lang) OVER (PARTITION BY benchmark, corpus) = 1
    ),
    by_spelling AS
    (
        SELECT
            model, prompt_set, benchmark, unanswered, corpus, corpus_complete, type, culture, ranked_country, lang, spelling_id,
            max(last_rank) AS ranked_spellings, groupArray(rank) AS ranks, groupArrayIf(rank, ifNull(polysemous, 0)) AS polysemous_ranks,
            max(polysemous IS NOT NULL) AS has_lexicon,
            count() AS entities, sum(s.n) AS n, sum(s.hits) AS hits, sum(s.trials) AS trials,
            sumForEach(s.rival_hits) AS rival_hits, sumForEach(s.rival_trials) AS rival_trials
        FROM (SELECT * FROM entity_scores WHERE score = caravan_score({score:String})) AS s
        INNER JOIN frequent USING (benchmark, entity_id)
        GROUP BY ALL
    ),
    countries AS
    (
        SELECT
            model, prompt_set, benchmark, unanswered, corpus, corpus_complete, type, culture, ranked_country AS country, lang,
            max(ranked_spellings) AS top_spellings, uniqExactArray(ranks) AS probed_spellings,
            if(max(has_lexicon), 100 * uniqExactArray(polysemous_ranks) / uniqExactArray(ranks), NULL) AS polysemous_share,
            sum(s.entities) AS entities, count() AS spellings, sum(s.n) AS n, caravan_sample_with_rivals(hits, trials, rival_hits, rival_trials) AS sample
        FROM by_spelling AS s
        GROUP BY ALL
    )
SELECT
    model, prompt_set, benchmark, corpus, type, culture, family, country, lang, top_spellings, probed_spellings, polysemous_share, entities, spellings, n,
    caravan_value(sample) AS value, caravan_low(sample) AS low, caravan_high(sample) AS high, caravan_thin(spellings) AS thin,
    corpus_complete, unanswered
FROM countries
LEFT JOIN (SELECT country, family FROM language_families FINAL) AS families USING (country)

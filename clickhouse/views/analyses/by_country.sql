-- How does a model do on each country's most frequent entities, and how many of them are polysemous (Figures 5, 16 and 17)?
-- A row per model, prompt set, corpus, type, culture, country and language: both languages have the entities that the corpus ranks.
-- Of the country's top_spellings, probed_spellings were scored; polysemous_share is an exact percentage of those, in the corpus's language.
-- family is from language_families. Parameters: score, rule, normalization, polysemy, top.
SELECT
    model, prompt_set, benchmark, corpus, type, culture, family, country, lang, top_spellings, probed_spellings, polysemous_share,
    cell.entities AS entities, cell.spellings AS spellings, cell.n AS n, cell.value AS value, cell.low AS low, cell.high AS high, cell.thin AS thin,
    corpus_complete, unanswered
FROM
(
    SELECT
        model, prompt_set, benchmark, corpus, type, culture, country, lang, corpus_complete, max(ranks) AS top_spellings,
        uniqExactArray(ranked) AS probed_spellings, if(max(judged), 100 * uniqExactArray(flagged) / probed_spellings, NULL) AS polysemous_share,
        caravan_cell(size, asked, h, t, by_rival, of_rival) AS cell
    FROM
    (
        SELECT
            model, prompt_set, benchmark, corpus, s.type AS type, s.culture AS culture, top.country AS country, lang, corpus_complete,
            max(last_rank) AS ranks, groupArray(rank) AS ranked, groupArrayIf(rank, ifNull(polysemous, 0)) AS flagged, max(polysemous IS NOT NULL) AS judged,
            count() AS size, sum(hits) AS h, sum(trials) AS t, sum(n) AS asked, sumForEach(rival_hits) AS by_rival, sumForEach(rival_trials) AS of_rival
        FROM entity_scores(score = {score:String}) AS s
        INNER JOIN
        (
            SELECT benchmark, entity_id, corpus, country, rank, polysemous, corpus_complete, max(rank) OVER (PARTITION BY benchmark, corpus, type, culture, country) AS last_rank
            FROM top_entities(rule = {rule:String}, normalization = {normalization:String}, polysemy = {polysemy:String}, top = {top:UInt32})
            WHERE country != ''
            -- A corpus that holds both languages ranks by the benchmark's first.
            QUALIFY (benchmark, corpus_lang) IN (SELECT benchmark, languages[1] FROM benchmarks)
                OR uniqExact(corpus_lang) OVER (PARTITION BY benchmark, corpus) = 1
        ) AS top USING (benchmark, entity_id)
        GROUP BY model, prompt_set, benchmark, corpus, type, culture, country, lang, corpus_complete, spelling_id
    )
    GROUP BY model, prompt_set, benchmark, corpus, type, culture, country, lang, corpus_complete
) AS cells
INNER JOIN (SELECT model, prompt_set, unanswered FROM probes) AS sets USING (model, prompt_set)
LEFT JOIN (SELECT country, family FROM language_families FINAL) AS families USING (country)

-- A unit is one run: a model's answers to one prompt set. It is built from those answers, its task's scores, its languages' rules and its benchmark's extra columns.
-- A tagger's run is also built from its labels, and from the entities that it saw in fine-tuning. One that is judged by countries' names is also built from their aliases.
{{if exists "answers" -}}
SELECT
    sipHash64(model, prompt_set) AS unit, benchmark, task AS name, answered AS size,
    sipHash64(
        answered, checksum, prompts, grading, groups, reference_culture, latest_extras,
        arrayMap(lang -> caravan_language_digest(lang), languages),
        if(ask = 'tag', tagger_checksum, 0),
        if(caravan_names_countries(task), assumeNotNull((SELECT sum(sipHash64(alias, country)) FROM country_aliases FINAL)), 0)) AS inputs,
    model, prompt_set, task, wording, treatment, untreated_set, prompts, answered, not_treated,
    version, groups, reference_culture, JSONHas(selection, 'samples') AS has_sampled_sentences
FROM
(
    SELECT model, prompt_set, count() AS answered, countIf(finish_reason = 'untreated') AS not_treated, sum(intHash64(precedence)) AS checksum
    FROM answers FINAL
    WHERE empty(error)
    GROUP BY model, prompt_set
) AS totals
INNER JOIN (SELECT * FROM prompt_set_rows FINAL) AS sets USING (prompt_set)
INNER JOIN (SELECT benchmark, version, languages, groups, reference_culture, extras AS latest_extras FROM benchmark_loads FINAL) AS versions USING (benchmark, version)
INNER JOIN (SELECT task, ask, grading FROM tasks) AS known USING (task)
LEFT JOIN
(
    SELECT model, sum(row_hash) AS tagger_checksum
    FROM
    (
        SELECT model, sipHash64(type, label) AS row_hash FROM ner_labels FINAL
        UNION ALL
        SELECT model, sipHash64(text) FROM seen_entities FINAL
    )
    GROUP BY model
) AS taggers USING (model)
WHERE (model, prompt_set) IN (SELECT model, prompt_set FROM subscriptions)
{{end}}

-- What is each CBS, with the contexts taken as fixed? It is cbs without the crossed interval, and quicker.
SELECT
    model, prompt_set, benchmark, type, lang, aggregate, method, cell.entities AS entities, cell.spellings AS spellings, cell.n AS n,
    cell.value AS cbs, cell.low AS low, cell.high AS high, caravan_thin(least(cell.spellings, cell.rivals)) AS thin, unanswered
FROM
(
    SELECT
        model, prompt_set, benchmark, type, lang, aggregate, any(how) AS method, caravan_cell(size, trials, hits, trials, by_rival, of_rival) AS cell
    FROM
    (
        SELECT
            model, prompt_set, benchmark, type, lang, aggregate, any(method) AS how, count() AS size, sum(preferred) AS hits, sum(n) AS trials,
            sumForEach(rival_hits) AS by_rival, sumForEach(rival_trials) AS of_rival
        FROM rankings
        GROUP BY model, prompt_set, benchmark, type, lang, aggregate, spelling_id
    )
    GROUP BY model, prompt_set, benchmark, type, lang, aggregate
) AS cells
INNER JOIN (SELECT model, prompt_set, unanswered FROM probes) AS sets USING (model, prompt_set)

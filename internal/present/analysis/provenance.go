package analysis

import (
	"cmp"
	"fmt"
	"strings"

	"caravan/clickhouse"
	"caravan/internal/base/version"
)

// Provenance is what it takes to get the same numbers again. A server's address is not part of that, and may hold a secret.
func (s *Study) Provenance() []*Section {
	const models = "(SELECT model FROM " + askedSets + ")"
	var rules []string
	settings := [][2]string{
		{"caravan", version.String()}, {"built with", version.Libraries()}, {"benchmark", s.Name}, {"benchmark hash", s.Version},
		{"QA score", s.Score}, {"infilling aggregate", s.Aggregate}, {"counting rule", s.Rule}, {"normalization", s.Normalization},
		{"normalization of other languages", s.OverlapNormalization}, {"polysemy rule", s.Polysemy}, {"most frequent", fmt.Sprint(s.Top)},
		{"types pooled by frequency", fmt.Sprint(s.Pool)}, {"reference", cmp.Or(s.Reference, "all the other cultures")},
	}
	if len(s.Factors) > 0 {
		settings = append(settings, [2]string{"columns as factors", strings.Join(s.Factors, ", ")})
	}
	for _, lang := range s.Languages {
		settings = append(settings, [2]string{"corpus for " + lang, s.corpus[lang]},
			[2]string{"the rules of " + lang, cmp.Or(s.rules.For(lang).File, "plain")})
	}
	for _, t := range s.tasks {
		if len(s.models[t.Name]) > 0 {
			settings = append(settings, [2]string{"the task " + t.Name, t.File})
		}
	}
	for _, rule := range settings {
		rules = append(rules, "("+clickhouse.Literal(rule[0])+", "+clickhouse.Literal(rule[1])+")")
	}
	return []*Section{
		{ID: "rules", Title: "Versions and rules", template: "SELECT rule.1 AS setting, rule.2 AS value FROM system.one ARRAY JOIN [('ClickHouse', version()), " + strings.Join(rules, ", ") + "] AS rule"},
		{ID: "corpora", Title: "Corpora", template: `SELECT corpus, corpus_lang, lang, normalization, shards_done, shards_expected, documents, words, unit, bytes, shard_digest AS content_hash,
    if(empty(imported), 'counted by caravan', concat('imported, as ', arrayStringConcat(imported, ' and '), ' counts')) AS counts
FROM corpora
LEFT JOIN (SELECT corpus, benchmark, lang, normalization, shard_digest FROM current_totals) AS totals USING (corpus, benchmark, lang, normalization)
WHERE benchmark = $benchmark ORDER BY ALL`},
		{ID: "lexicons", Title: "Lexicons", template: `SELECT lang, source, entries, version AS content_hash
FROM lexicons WHERE lang IN (SELECT lang FROM entities WHERE benchmark = $benchmark) ORDER BY ALL`},
		{ID: "models", Title: "Models", template: "SELECT model, served_as, root, revision, kind, caravan_without_secrets(decoding) AS decoding, precision, libraries FROM model_bindings FINAL WHERE model IN " + models + " ORDER BY ALL"},
		{ID: "finetunes", Title: "Fine-tuning", template: `SELECT folder, base, task, data, train_sentences, validation_f1, test_f1, recipe
FROM finetunes WHERE folder IN (SELECT arrayJoin([root, served_as]) FROM model_bindings FINAL WHERE model IN ` + models + ") ORDER BY ALL"},
		{ID: "prompt-sets", Title: "Prompt sets", template: `SELECT model, task, treatment, prompt_set, version AS benchmark_hash, selection, seed, prompts, answered, failed, prompts - answered - failed AS pending, shown_as
FROM (SELECT DISTINCT model, prompt_set FROM subscriptions) AS asked
INNER JOIN prompt_set_rows FINAL USING (prompt_set)
LEFT JOIN
(
    SELECT model, prompt_set, countIf(error = '') AS answered, countIf(error != '') AS failed FROM answers FINAL
    WHERE (model, prompt_set) IN (SELECT model, prompt_set FROM subscriptions EXCEPT SELECT model, prompt_set FROM runs WHERE unanswered = 0)
    GROUP BY model, prompt_set
    UNION ALL
    SELECT model, prompt_set, answered, 0 FROM runs WHERE unanswered = 0 -- A finished run's answers need not be counted again.
) AS progress USING (model, prompt_set)
LEFT JOIN (SELECT model, prompt_set, arraySort(groupUniqArray(purpose)) AS shown_as FROM main_sets GROUP BY ALL) AS shown USING (model, prompt_set)
WHERE benchmark = $benchmark AND $models ORDER BY model, task, prompt_set`},
	}
}

package clickhouse

import (
	"cmp"
	"strings"
)

// record says how a table of records goes into a bundle, and from there into another store.
type record struct {
	table string

	// What a bundle has of the table.
	leftOut string // Columns that mean something only in their own store. They get their defaults in the other.
	cleaned string // Columns as a bundle has them, with no path and no secret.
	current string // A condition on the rows that stand.
	wanted  string // A condition on those that are exported. It may read exported_benchmarks, exported_sets, exported_models and exported_corpora.

	// How it is imported.
	key      string // A row is added unless the store holds one with the same key.
	held     string // A query for the rows that the store holds, if those are not the table's own.
	conflict conflict
}

// conflict is what a bundle and a store must agree on, if both have it.
type conflict struct {
	key, value string
	words      string // A format for the key's values.
}

const (
	exportedBenchmark = "benchmark IN exported_benchmarks"
	exportedVersion   = exportedBenchmark + " AND (benchmark, version) IN (SELECT benchmark, version FROM benchmark_loads)"
	exportedScope     = "(" + exportedBenchmark + " OR (search != '' AND corpus IN exported_corpora))"
	exportedModel     = "model IN exported_models"
	exportedSample    = "(sample IN (SELECT arrayJoin(JSONExtract(selection, 'samples', 'Array(String)')) FROM prompt_set_rows WHERE prompt_set IN exported_sets)" +
		" OR ($passages AND sample IN (SELECT sample FROM sample_rows WHERE " + exportedBenchmark + ")))"

	sinceLastDrop = "caravan_is_current(corpus, generation)"
	scopeKey      = "corpus, benchmark, search, lang, normalization"
	answerKey     = "model, prompt_set, entity_id, lang, context_id"

	// A row that makes others count is written after them. So a store that has it holds them all, and a bundle can add none to them.
	loadedVersions = "SELECT benchmark, version FROM benchmark_loads"
)

// withoutFolders cleans the columns that may be paths.
func withoutFolders(columns ...string) string {
	return strings.Join(column(columns, func(name string) string { return "caravan_without_folders(" + name + ") AS " + name }), ", ")
}

// editable is a table that users may change. In a store with no benchmark, the bundle's rows replace those that it began with.
func editable(table, key, value string) record {
	return record{
		table: table, leftOut: "set_at", key: key,
		held:     "SELECT * FROM " + table + " FINAL WHERE (SELECT count() FROM benchmark_loads) > 0 OR (" + key + ", " + value + ") IN (SELECT " + key + ", " + value + " FROM bundled_" + table + ")",
		conflict: conflict{key, value, "the row for %q in " + table},
	}
}

// bundled lists the tables that a bundle has, in the order in which they are imported. A bundle is stored data: what is listed here can never be taken back.
var bundled = []record{
	{
		table: "language_rows", leftOut: "saved_at", current: "file != ''", key: "code",
		held: "SELECT code, max(file) AS file FROM (SELECT code, file FROM language_rows FINAL WHERE file != '' " +
			"UNION ALL SELECT arrayJoin(languages), '' FROM benchmark_loads) GROUP BY code",
		conflict: conflict{"code", "file", "the rules of the language %q"},
	},
	{
		// A task that is asked as it is built in has no row, or an empty one.
		table: "task_rows", leftOut: "saved_at", current: "file != ''", wanted: "task IN (SELECT task FROM prompt_set_rows WHERE prompt_set IN exported_sets)", key: "task",
		held: "SELECT task, max(file) AS file FROM (SELECT task, file FROM task_rows FINAL WHERE file != '' " +
			"UNION ALL SELECT task, '' FROM prompt_set_rows WHERE prompt_set IN (SELECT prompt_set FROM subscriptions)) GROUP BY task",
		conflict: conflict{"task", "file", "the file of the task %q"},
	},
	editable("country_aliases", "alias", "country"),
	editable("language_families", "country", "family"),
	editable("type_pools", "type", "pool"),
	{table: "lexicon_rows", wanted: "lang IN (SELECT arrayJoin(languages) FROM benchmark_loads WHERE " + exportedBenchmark + ")", key: "lang, version, word, pos, sense"},
	{
		table: "lexicon_loads", wanted: "lang IN (SELECT arrayJoin(languages) FROM benchmark_loads WHERE " + exportedBenchmark + ")", key: "lang",
		conflict: conflict{"lang", "version", "the word list of the language %q"},
	},

	{table: "entity_rows", wanted: exportedVersion, key: "benchmark, version", held: loadedVersions},
	{table: "context_rows", wanted: exportedVersion, key: "benchmark, version", held: loadedVersions},
	{table: "article_rows", wanted: exportedVersion, key: "benchmark, version", held: loadedVersions},
	{table: "extra_rows", wanted: exportedVersion, key: "benchmark, version, extras, id"},
	{
		table: "benchmark_loads", wanted: exportedBenchmark, key: "benchmark, version",
		conflict: conflict{"benchmark", "argMax((version, extras, groups, reference_culture, factors), loaded_at) OVER (PARTITION BY benchmark)", "the version, groups or columns of the benchmark %q"},
	},

	{table: "pairings", wanted: exportedBenchmark + " OR pairing IN (SELECT pairing FROM corpus_totals WHERE " + exportedScope + ")", key: "pairing"},
	{table: "jobs", wanted: "job IN (SELECT job FROM source_events WHERE " + sinceLastDrop + " AND " + exportedScope + ")", key: "job"},
	{table: "alias_terms", wanted: exportedBenchmark, key: "benchmark, dictionary, checksum, text, term"},
	{
		table: "shard_counts", leftOut: "generation", current: sinceLastDrop, key: "corpus, job, content_hash",
		wanted: "(corpus, job) IN (SELECT corpus, job FROM source_events WHERE " + exportedScope + ")",
	},
	{table: "shard_ties", leftOut: "generation", current: sinceLastDrop, wanted: "corpus IN exported_corpora", key: "corpus, search, is_pair, text, content_hash, job"},
	{table: "shard_passages", leftOut: "generation", current: sinceLastDrop, wanted: "$passages AND corpus IN exported_corpora", key: "corpus, search, text, rank, content_hash, job"},
	{table: "search_rows", leftOut: "generation", current: sinceLastDrop, wanted: "corpus IN exported_corpora", key: "corpus, search"},
	{
		table: "source_events", leftOut: "generation, edition", current: sinceLastDrop, wanted: exportedScope, key: scopeKey,
		cleaned: withoutFolders("source") + ", caravan_without_cause(error) AS error",
	},
	{
		table: "corpus_totals", leftOut: "generation, edition", wanted: exportedScope, key: scopeKey,
		current:  "(" + scopeKey + ", generation, edition) IN (SELECT " + scopeKey + ", generation, edition FROM current_totals)",
		conflict: conflict{"corpus, benchmark, search, lang, normalization", "shard_digest", "the counts of the corpus %[1]q in %[4]s"},
	},
	{table: "sentence_rows", cleaned: withoutFolders("source"), wanted: exportedSample, key: "sample", held: "SELECT sample FROM sample_rows"},
	{table: "sample_rows", wanted: exportedSample, key: "sample"},

	{table: "prompt_rows", wanted: "prompt_set IN exported_sets", key: "prompt_set", held: "SELECT prompt_set FROM prompt_set_rows"},
	{table: "prompt_set_rows", wanted: "prompt_set IN exported_sets", key: "prompt_set"},
	{table: "task_wordings", leftOut: "saved_at", wanted: exportedBenchmark, key: "task, benchmark", conflict: conflict{"task, benchmark", "wording", "the wording of the task %q on %q"}},

	{
		// A name with no answers is free for any model.
		table: "model_bindings", leftOut: "bound_at, url", current: "model IN (SELECT model FROM subscriptions)", wanted: exportedModel, key: "model",
		cleaned:  withoutFolders("model", "served_as", "root") + ", caravan_without_secrets(decoding) AS decoding",
		conflict: conflict{"model", "(if(root = '', served_as, root), revision, precision, kind, decoding)", "the model or the settings that the name %q stands for"},
	},
	{
		table: "reply_origins", leftOut: "withdrawn, began_at", current: "NOT withdrawn", wanted: exportedModel, key: "model, root, revision, reply_model, is_alias, decoding",
		cleaned:  withoutFolders("model", "root", "reply_model") + ", 'another store' AS url, caravan_without_secrets(decoding) AS decoding",
		conflict: conflict{"model", "arraySort(groupUniqArrayIf(basename(reply_model), NOT is_alias) OVER (PARTITION BY model))", "the model that has replied under the name %q"},
	},
	{
		table: "ner_labels", leftOut: "set_at", cleaned: withoutFolders("model"), wanted: exportedModel, key: "model, type",
		conflict: conflict{"model, type", "label", "the label of the model %q for %q"},
	},
	{table: "seen_entities", cleaned: withoutFolders("model"), wanted: exportedModel, key: "model, text"},
	{table: "model_sizes", leftOut: "set_at", cleaned: withoutFolders("model"), wanted: exportedModel, key: "model", conflict: conflict{"model", "parameters", "the size of the model %q"}},
	{table: "vocabulary_rows", cleaned: withoutFolders("model"), wanted: exportedModel, key: "model"},
	{
		table: "finetune_rows", key: "folder",
		cleaned: withoutFolders("folder", "base") + ", replaceRegexpAll(data, '(^|, )~?/[^,]*/', '\\\\1.../') AS data, caravan_without_secrets(recipe) AS recipe",
	},
	{
		// A reply is added over a failure, and a failure over nothing.
		table: "answers", leftOut: "began_at", wanted: "prompt_set IN exported_sets AND (model, prompt_set) IN (SELECT model, prompt_set FROM subscriptions)",
		cleaned: withoutFolders("model", "reply_model") + ", caravan_without_cause(error) AS error",
		key:     answerKey + ", error = ''",
		held: "SELECT " + withoutFolders("model") + ", prompt_set, entity_id, lang, context_id, reply, arrayJoin(if(a.error = '', ['', 'any'], ['any'])) AS error " +
			"FROM (SELECT * FROM answers FINAL WHERE prompt_set IN (SELECT DISTINCT prompt_set FROM bundled_answers)) AS a",
		conflict: conflict{answerKey, "if(error = '', reply, NULL)", "a reply of the model %[1]q in the prompt set %[2]s"},
	},
	{
		table: "subscriptions", leftOut: "renewed_at", cleaned: withoutFolders("model") + ", 'closed' AS state", wanted: "prompt_set IN exported_sets", key: "model, prompt_set",
	},
}

// rows returns the query for the table's rows that stand and meet a condition, as a bundle has them.
func (r record) rows(condition string) string {
	columns := "*"
	if r.leftOut != "" {
		columns += " EXCEPT (" + r.leftOut + ")"
	}
	if r.cleaned != "" {
		columns += " REPLACE (" + r.cleaned + ")"
	}
	return "SELECT " + columns + " FROM (SELECT * FROM " + r.table + " FINAL WHERE (" + cmp.Or(r.current, "true") + ") AND (" + cmp.Or(condition, "true") + "))"
}

// BundledTables lists the tables that a bundle has.
func BundledTables() []string { return column(bundled, func(r record) string { return r.table }) }

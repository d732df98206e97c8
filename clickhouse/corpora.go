package clickhouse

import (
	"context"
	"fmt"
	"math"

	ch "github.com/ClickHouse/clickhouse-go/v2"
)

// Corpora holds the manifests and the counts of the corpora. A count writes to them through a Tally.
type Corpora struct{ store *Store }

// Scope is what a corpus is counted for: a benchmark's spellings or a search's phrases, in one language, folded or not.
// Each scope has a manifest and totals of its own.
type Scope struct {
	Corpus        string `ch:"corpus"`
	Benchmark     string `ch:"benchmark"` // Empty for a search.
	Search        string `ch:"search"`    // A Search's ID. Empty for a benchmark.
	Lang          string `ch:"lang"`      // The language of the spellings.
	Normalization string `ch:"normalization"`
	CorpusLang    string `ch:"corpus_lang"` // The language of the text.
}

// IsSearch reports whether the corpus is counted for a search, and not for a benchmark.
func (s Scope) IsSearch() bool { return s.Search != "" }

// currentEvents is what has happened to each source since its corpus was last dropped.
const currentEvents = "(SELECT * FROM source_events WHERE caravan_is_current(corpus, generation))"

// Conditions that take Scope.args.
const (
	inBenchmarkScope = "corpus = @corpus AND benchmark = @benchmark AND lang = @lang AND normalization = @normalization" // For views that have no searches.
	inScope          = inBenchmarkScope + " AND search = @search"
)

func (s Scope) args(more ...any) []any {
	return append(more, ch.Named("corpus", s.Corpus), ch.Named("benchmark", s.Benchmark), ch.Named("search", s.Search),
		ch.Named("lang", s.Lang), ch.Named("normalization", s.Normalization))
}

// Source is a line of a manifest. ContentHash is empty until it has been counted.
type Source struct {
	Name        string `ch:"source"`
	Dictionary  string `ch:"dictionary"`
	Job         string `ch:"job"`
	Fingerprint string `ch:"fingerprint"` // Changes whenever the content may have.
	ContentHash string `ch:"content_hash"`
	BadLines    uint64 `ch:"bad_lines"`
	Error       string `ch:"error"` // Of the latest read.
}

// Event is what can happen to a Source.
type Event string

// The events.
const (
	Listed  Event = "listed"
	Counted Event = "counted"
	Failed  Event = "failed"
	Removed Event = "removed"
)

// Manifest returns the sources of a scope, by name.
func (r Corpora) Manifest(ctx context.Context, scope Scope) ([]Source, error) {
	return selectAll[Source](ctx, r.store,
		"SELECT source, dictionary, job, fingerprint, content_hash, bad_lines, error FROM source_states WHERE "+inScope+" ORDER BY source", scope.args()...)
}

// LostSources returns those that were counted, but whose shards are no longer stored.
func (r Corpora) LostSources(ctx context.Context, scope Scope) ([]Source, error) {
	return selectAll[Source](ctx, r.store, "SELECT source, dictionary, job, bad_lines FROM source_states WHERE lost AND "+inScope+" ORDER BY source", scope.args()...)
}

// HasDocuments reports whether a scope has been counted with its documents.
func (r Corpora) HasDocuments(ctx context.Context, scope Scope) (bool, error) {
	return selectValue[bool](ctx, r.store,
		"SELECT toBool(count()) FROM "+currentEvents+" WHERE event = 'counted' AND job IN (SELECT job FROM jobs WHERE documents) AND "+inScope, scope.args()...)
}

// Scopes returns all that a corpus has been counted or searched for. There is none if the store has no such corpus.
func (r Corpora) Scopes(ctx context.Context, corpus string) ([]Scope, error) {
	return selectAll[Scope](ctx, r.store, `
		SELECT corpus, benchmark, search, lang, normalization, corpus_lang FROM `+currentEvents+` WHERE corpus = $1
		UNION DISTINCT
		SELECT corpus, '', search, lang, normalization, lang FROM search_rows WHERE corpus = $1 AND caravan_is_current(corpus, generation)`, corpus)
}

// CheckLanguage refuses a scope whose corpus holds text of another language for the same spellings, which entity_counts could not tell apart.
func (r Corpora) CheckLanguage(ctx context.Context, scope Scope) error {
	scopes, err := r.Scopes(ctx, scope.Corpus)
	for _, other := range scopes {
		if other.Benchmark == scope.Benchmark && other.Lang == scope.Lang && other.CorpusLang != scope.CorpusLang {
			return fmt.Errorf("the corpus %q already holds %s text counted for the %s spellings; give the %s text a name of its own, such as %[1]s-%[4]s",
				scope.Corpus, other.CorpusLang, other.Lang, scope.CorpusLang)
		}
	}
	return err
}

// Coverage is a row of the corpora view.
type Coverage struct {
	Done         uint64 `ch:"shards_done"`
	Failed       uint64 `ch:"shards_failed"`
	Expected     uint64 `ch:"shards_expected"`
	Documents    uint64 `ch:"documents"`
	Words        uint64 `ch:"words"`
	Unit         string `ch:"unit"` // What Words is of.
	Bytes        uint64 `ch:"bytes"`
	BadLines     uint64 `ch:"bad_lines"`
	InvalidBytes uint64 `ch:"invalid_bytes"`
	LostRecords  uint64 `ch:"lost_records"` // Of its topics.
	OldRules     bool   `ch:"is_old"`
}

// Coverage says how much of a scope its totals cover.
func (r Corpora) Coverage(ctx context.Context, scope Scope) (Coverage, error) {
	c, err := selectOne[Coverage](ctx, r.store,
		"SELECT shards_done, shards_failed, shards_expected, documents, words, toString(unit) AS unit, bytes, bad_lines, invalid_bytes, lost_records, "+
			"toBool(old_rules) AS is_old FROM corpora WHERE "+inBenchmarkScope, scope.args()...)
	if c == nil {
		return Coverage{}, err
	}
	return *c, nil
}

// Drop removes a corpus at one stroke, by starting its next generation, and then frees its rows.
func (r Corpora) Drop(ctx context.Context, corpus string) error {
	generation, err := r.generation(ctx, corpus)
	if err != nil {
		return err
	}
	if err := insertOne(ctx, r.store, "corpus_generations", corpus, generation+1); err != nil {
		return err
	}
	return r.sweep(ctx, corpus, generation+1)
}

// generation is how many times a corpus has been dropped.
func (r Corpora) generation(ctx context.Context, corpus string) (uint64, error) {
	return selectValue[uint64](ctx, r.store, "SELECT max(generation) FROM corpus_generations WHERE corpus = ?", corpus)
}

// sweep frees the rows of earlier generations. Dropping the partitions would also take those of a count that has begun since.
func (r Corpora) sweep(ctx context.Context, corpus string, generation uint64) error {
	for _, table := range []string{"search_rows", "corpus_totals", "source_events", "shard_counts", "shard_ties", "shard_passages"} {
		if err := r.store.exec(ctx, "ALTER TABLE "+table+" DELETE IN PARTITION ? WHERE generation < ? SETTINGS mutations_sync = 1", corpus, generation); err != nil {
			return err
		}
	}
	return nil
}

// Frequencies returns each entity's count in a scope under a counting rule, by entity id. One that was not looked for is absent.
func (r Corpora) Frequencies(ctx context.Context, scope Scope, rule string) (map[string]uint64, error) {
	return refreshedValue[map[string]uint64](ctx, r.store, `
		SELECT CAST(groupArray((entity_id, occurrences)), 'Map(String, UInt64)')
		FROM (SELECT entity_id, caravan_count_key(@rule, caravan_spelling_id(benchmark, lang, text), type, culture) AS count_key FROM entities) AS e
		INNER JOIN (SELECT count_key, occurrences FROM frequencies WHERE rule = caravan_rule(@rule) AND `+inBenchmarkScope+`) AS f USING (count_key)`,
		scope.args(ch.Named("rule", rule))...)
}

// MostFrequent returns the ids of the entities that top_entities would list for a scope.
func (r Corpora) MostFrequent(ctx context.Context, scope Scope, rule string, top int) (map[string]bool, error) {
	return refreshedValue[map[string]bool](ctx, r.store, `
		SELECT CAST(groupArray((entity_id, true)), 'Map(String, Bool)')
		FROM frequent_entities(rule = @rule, normalization = @normalization, polysemy = 'default', top = @top)
		WHERE corpus = @corpus AND benchmark = @benchmark AND lang = @lang`, scope.args(ch.Named("rule", rule), ch.Named("top", min(top, math.MaxInt32)))...)
}

// DropAllOf drops the corpora that are counted for a benchmark and for no other, with their searches, and returns their names.
func (r Corpora) DropAllOf(ctx context.Context, benchmark string) ([]string, error) {
	names, err := selectValue[[]string](ctx, r.store,
		"SELECT arraySort(groupArray(corpus)) FROM (SELECT corpus FROM "+currentEvents+" WHERE search = '' GROUP BY corpus HAVING min(benchmark = ?))", benchmark)
	for _, name := range names {
		if err := r.Drop(ctx, name); err != nil {
			return nil, err
		}
	}
	return names, err
}

// CountedSource is a source of a corpus, as it was last counted for any benchmark. ContentHash is empty if it has not been.
type CountedSource struct {
	Name        string `ch:"source"`
	Lang        string `ch:"corpus_lang"`
	Spellings   string `ch:"lang"` // Their language.
	ContentHash string `ch:"content_hash"`
	Options     string `ch:"options"`
	Documents   uint64 `ch:"documents"`
	BadLines    uint64 `ch:"bad_lines"`
}

// CountedSources returns them by name, for all of a corpus's languages. Imported counts have none, which is an error.
func (r Corpora) CountedSources(ctx context.Context, corpus string) ([]CountedSource, error) {
	if err := r.RefuseImported(ctx, corpus); err != nil {
		return nil, err
	}
	return selectAll[CountedSource](ctx, r.store, `
		SELECT source, corpus_lang, lang, c.content_hash AS content_hash, options, documents, bad_lines
		FROM (SELECT * FROM source_states WHERE corpus = $1 AND search = '' ORDER BY counted_at DESC LIMIT 1 BY source, corpus_lang) AS c
		LEFT ANY JOIN (SELECT job, options FROM jobs) AS j ON j.job = c.job
		LEFT ANY JOIN (SELECT job, content_hash, documents FROM shard_counts WHERE corpus = $1) AS sealed ON sealed.job = c.job AND sealed.content_hash = c.content_hash
		ORDER BY source`, corpus)
}

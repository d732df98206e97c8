package clickhouse

import (
	"context"
	"fmt"

	ch "github.com/ClickHouse/clickhouse-go/v2"
)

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
func (s *Store) Manifest(ctx context.Context, scope Scope) ([]Source, error) {
	return selectAll[Source](ctx, s,
		"SELECT source, dictionary, job, fingerprint, content_hash, bad_lines, error FROM source_states WHERE "+inScope+" ORDER BY source", scope.args()...)
}

// LostSources returns those that were counted, but whose shards are no longer stored.
func (s *Store) LostSources(ctx context.Context, scope Scope) ([]Source, error) {
	return selectAll[Source](ctx, s, "SELECT source, dictionary, job, bad_lines FROM source_states WHERE lost AND "+inScope+" ORDER BY source", scope.args()...)
}

// HasDocuments reports whether a scope has been counted with its documents.
func (s *Store) HasDocuments(ctx context.Context, scope Scope) (bool, error) {
	return selectValue[bool](ctx, s,
		"SELECT toBool(count()) FROM "+currentEvents+" WHERE event = 'counted' AND job IN (SELECT job FROM jobs WHERE documents) AND "+inScope, scope.args()...)
}

// Scopes returns all that a corpus has been counted or searched for. There is none if the store has no such corpus.
func (s *Store) Scopes(ctx context.Context, corpus string) ([]Scope, error) {
	return selectAll[Scope](ctx, s, `
		SELECT corpus, benchmark, search, lang, normalization, corpus_lang FROM `+currentEvents+` WHERE corpus = $1
		UNION DISTINCT
		SELECT corpus, '', search, lang, normalization, lang FROM search_rows WHERE corpus = $1 AND caravan_is_current(corpus, generation)`, corpus)
}

// CheckLanguage refuses a scope whose corpus holds text of another language for the same spellings, which entity_counts could not tell apart.
func (s *Store) CheckLanguage(ctx context.Context, scope Scope) error {
	scopes, err := s.Scopes(ctx, scope.Corpus)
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
func (s *Store) Coverage(ctx context.Context, scope Scope) (Coverage, error) {
	c, err := selectOne[Coverage](ctx, s,
		"SELECT shards_done, shards_failed, shards_expected, documents, words, toString(unit) AS unit, bytes, bad_lines, invalid_bytes, lost_records, "+
			"toBool(old_rules) AS is_old FROM corpora WHERE "+inBenchmarkScope, scope.args()...)
	if c == nil {
		return Coverage{}, err
	}
	return *c, nil
}

// DropCorpus removes a corpus at one stroke, by starting its next generation, and then frees its rows.
func (s *Store) DropCorpus(ctx context.Context, corpus string) error {
	generation, err := s.generation(ctx, corpus)
	if err != nil {
		return err
	}
	if err := insertOne(ctx, s, "corpus_generations", corpus, generation+1); err != nil {
		return err
	}
	return s.sweep(ctx, corpus, generation+1)
}

// generation is how many times a corpus has been dropped.
func (s *Store) generation(ctx context.Context, corpus string) (uint64, error) {
	return selectValue[uint64](ctx, s, "SELECT max(generation) FROM corpus_generations WHERE corpus = ?", corpus)
}

// sweep frees the rows of earlier generations. Dropping the partitions would also take those of a count that has begun since.
func (s *Store) sweep(ctx context.Context, corpus string, generation uint64) error {
	for _, table := range []string{"search_rows", "corpus_totals", "source_events", "shard_counts", "shard_ties", "shard_passages"} {
		if err := s.exec(ctx, "ALTER TABLE "+table+" DELETE IN PARTITION ? WHERE generation < ? SETTINGS mutations_sync = 1", corpus, generation); err != nil {
			return err
		}
	}
	return nil
}

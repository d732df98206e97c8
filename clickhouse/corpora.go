package clickhouse

import (
	"context"
	"maps"
	"slices"

	ch "github.com/ClickHouse/clickhouse-go/v2"

	"caravan/internal/base/digest"
)

// Scope is one corpus as counted for one benchmark's spellings in one language,
// folded or not. It has a manifest and totals of its own.
type Scope struct {
	Corpus        string `ch:"corpus"`
	Benchmark     string `ch:"benchmark"`
	Lang          string `ch:"lang"` // Of the spellings.
	Normalization string `ch:"normalization"`
	CorpusLang    string `ch:"corpus_lang"`
}

const inScope = "corpus = @corpus AND benchmark = @benchmark AND lang = @lang AND normalization = @normalization"

func (s Scope) args(more ...any) []any {
	return append(more, ch.Named("corpus", s.Corpus), ch.Named("benchmark", s.Benchmark), ch.Named("lang", s.Lang), ch.Named("normalization", s.Normalization))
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

// Record notes an event for each of the sources.
func (s *Store) Record(ctx context.Context, scope Scope, event Event, sources []Source) error {
	return insert(ctx, s,
		"source_events (corpus, benchmark, lang, normalization, corpus_lang, event, source, dictionary, job, fingerprint, content_hash, bad_lines, error)",
		sources, func(src Source) []any {
			return []any{
				scope.Corpus, scope.Benchmark, scope.Lang, scope.Normalization, scope.CorpusLang, string(event),
				src.Name, src.Dictionary, src.Job, src.Fingerprint, src.ContentHash, src.BadLines, src.Error,
			}
		})
}

// Manifest returns the sources of a scope, by name.
func (s *Store) Manifest(ctx context.Context, scope Scope) ([]Source, error) {
	return selectAll[Source](ctx, s,
		"SELECT source, dictionary, job, fingerprint, content_hash, bad_lines, error FROM manifest WHERE "+inScope+" ORDER BY source", scope.args()...)
}

// IsListed reports whether a source has been recorded since its corpus was last dropped.
func (s *Store) IsListed(ctx context.Context, scope Scope, source string) (bool, error) {
	n, err := selectValue[uint64](ctx, s, "SELECT count() FROM source_events WHERE source = @source AND "+inScope, scope.args(ch.Named("source", source))...)
	return n > 0, err
}

// Scopes returns the ways in which a corpus has been counted: none, if there is no such corpus.
func (s *Store) Scopes(ctx context.Context, corpus string) ([]Scope, error) {
	return selectAll[Scope](ctx, s, "SELECT DISTINCT corpus, benchmark, lang, normalization, corpus_lang FROM source_events WHERE corpus = ?", corpus)
}

// Coverage is a row of the corpora view.
type Coverage struct {
	Done         uint64 `ch:"shards_done"`
	Failed       uint64 `ch:"shards_failed"`
	Expected     uint64 `ch:"shards_expected"`
	Documents    uint64 `ch:"documents"`
	Words        uint64 `ch:"words"`
	Bytes        uint64 `ch:"bytes"`
	BadLines     uint64 `ch:"bad_lines"`
	InvalidBytes uint64 `ch:"invalid_bytes"`
}

// Coverage says how much of a scope its totals cover.
func (s *Store) Coverage(ctx context.Context, scope Scope) (Coverage, error) {
	c, err := selectOne[Coverage](ctx, s,
		"SELECT shards_done, shards_failed, shards_expected, documents, words, bytes, bad_lines, invalid_bytes FROM corpora WHERE "+inScope, scope.args()...)
	if c == nil {
		return Coverage{}, err
	}
	return *c, nil
}

// DropCorpus removes a corpus. Totals go first and the manifest before the shards,
// so a drop that is cut short leaves nothing that claims counts it does not have.
func (s *Store) DropCorpus(ctx context.Context, corpus string) error {
	for _, table := range []string{"corpus_totals", "source_events", "shard_counts"} {
		if err := s.exec(ctx, "ALTER TABLE "+table+" DROP PARTITION ?", corpus); err != nil {
			return err
		}
	}
	return nil
}

const publishQuery = `
INSERT INTO corpus_totals (corpus, benchmark, lang, normalization, dictionary, shard_digest,
	shards, documents, lines, words, bytes, bad_lines, invalid_bytes, text, n_substring, n_word, n_clitic)
WITH
	sealed AS (SELECT * FROM shard_counts WHERE corpus = @corpus AND concat(job, content_hash) IN @shards LIMIT 1 BY content_hash),
	(SELECT (count(), sum(documents), sum(lines), sum(words), sum(bytes), sum(bad_lines), sum(invalid_bytes)) FROM sealed) AS size
SELECT
	@corpus, @benchmark, @lang, @normalization, @dictionary, @digest,
	size.1 + throwIf(size.1 != @count, 'the manifest names a shard that is not stored: drop the corpus and count it again'),
	size.2, size.3, size.4, size.5, size.6, size.7, totals.1, totals.2, totals.3, totals.4
FROM (
	SELECT arraySort(total -> total.1, groupArray((spelled, substring, word, clitic))) AS totals
	FROM (
		SELECT spelled, place FROM (SELECT spellings FROM jobs WHERE dictionary = @dictionary LIMIT 1)
		ARRAY JOIN spellings AS spelled, arrayEnumerate(spellings) AS place) AS dictionary
	LEFT JOIN (
		SELECT place, sum(s) AS substring, sum(w) AS word, sum(c) AS clitic
		FROM sealed ARRAY JOIN spelling AS place, n_substring AS s, n_word AS w, n_clitic AS c
		GROUP BY place) AS sums USING (place))
SETTINGS max_block_size = 1024`

// Publish recomputes a scope's totals from the shards in its manifest that were
// counted with dictionary, or, given "", with that of the totals so far. It
// writes nothing if they are up to date.
//
// Two producers may publish at once, and the staler totals may land last. So each
// looks again after writing, and the last one to finish leaves the right ones.
func (s *Store) Publish(ctx context.Context, scope Scope, dictionary string) error {
	type published struct {
		Dictionary string `ch:"dictionary"`
		Digest     string `ch:"shard_digest"`
	}
	for written := false; ; written = true {
		totals, err := selectOne[published](ctx, s, "SELECT dictionary, shard_digest FROM corpus_totals FINAL WHERE "+inScope, scope.args()...)
		if err != nil {
			return err
		}
		if dictionary == "" && totals != nil {
			dictionary = totals.Dictionary
		}
		shards, err := s.shardsOf(ctx, scope, dictionary)
		if err != nil {
			return err
		}
		want := published{dictionary, digest.Of(shards...)}
		// With no shard yet, there is nothing to put in the place of another dictionary's totals.
		if len(shards) == 0 && (totals == nil || totals.Dictionary != dictionary) {
			return nil
		}
		// Having written once, it gives way to a producer with another dictionary.
		if totals != nil && (*totals == want || (written && totals.Dictionary != dictionary)) {
			return nil
		}
		// The list of shards is part of the query: about a megabyte for all of mC4.
		long := ch.Context(ctx, ch.WithSettings(ch.Settings{"max_query_size": 1 << 30}))
		err = s.exec(long, publishQuery, scope.args(ch.Named("dictionary", dictionary), ch.Named("digest", want.Digest),
			ch.Named("shards", append(shards, "")), ch.Named("count", len(shards)))...)
		if err != nil {
			return err
		}
	}
}

// shardsOf returns the job and content hash of each distinct content in a manifest.
func (s *Store) shardsOf(ctx context.Context, scope Scope, dictionary string) ([]string, error) {
	sources, err := s.Manifest(ctx, scope)
	byContent := map[string]string{}
	for _, source := range sources {
		if source.ContentHash != "" && source.Dictionary == dictionary {
			byContent[source.ContentHash] = source.Job + source.ContentHash
		}
	}
	return slices.Sorted(maps.Values(byContent)), err
}

package clickhouse

import (
	"context"
	"strconv"
)

// Samples holds the sentences that have been drawn from corpora for a benchmark's entities.
type Samples struct{ store *Store }

// Sample is a draw of sentences from a corpus for some entities.
type Sample struct {
	ID, Corpus, Benchmark, Version, Lang string

	Documents            uint64
	Size                 uint32 // Sentences per entity, at most.
	Seed                 int64
	EntityIDs, Spellings []string // Parallel.
}

// SaveSentences stores the passages of a finished search as a sample's sentences. Doing it again writes the same rows.
func (r Samples) SaveSentences(ctx context.Context, sample Sample, q Search) error {
	return r.store.exec(ctx, `INSERT INTO sentence_rows (sample, text, rank, sentence, source, document, url)
		SELECT ?, * FROM (
			SELECT text, rank, concat(before, match, after), source, document, url FROM `+sharedQuery("search_passages")+`
			WHERE corpus = ? AND search = ? ORDER BY text, rank, source LIMIT 1 BY text, rank)
		ORDER BY text, rank LIMIT ? BY text`, sample.ID, q.Corpus, q.ID, sample.Size)
}

// Save makes a sealed sample the latest of its corpus and language.
func (r Samples) Save(ctx context.Context, p Sample) error {
	return insertOne(ctx, r.store, "sample_rows (sample, corpus, benchmark, version, lang, documents, size, seed, entity_ids, spellings)",
		p.ID, p.Corpus, p.Benchmark, p.Version, p.Lang, p.Documents, p.Size, p.Seed, p.EntityIDs, p.Spellings)
}

// Has reports whether a sample has been saved.
func (r Samples) Has(ctx context.Context, id string) (bool, error) {
	n, err := selectValue[uint64](ctx, r.store, "SELECT count() FROM sample_rows WHERE sample = ?", id)
	return n > 0, err
}

// Latest returns the latest sample in each language for a benchmark's version, from one corpus or, given "", from any.
func (r Samples) Latest(ctx context.Context, b BenchmarkInfo, corpus string) ([]string, error) {
	return selectValue[[]string](ctx, r.store, `SELECT arraySort(groupArray(latest)) FROM (
		SELECT argMax(sample, chosen_at) AS latest FROM sample_rows WHERE benchmark = $1 AND version = $2 AND has(['', corpus], $3) GROUP BY lang)`,
		b.Name, b.Version, corpus)
}

// Sentence is one of a sample's.
type Sentence struct {
	EntityID string `ch:"entity_id"`
	Lang     string `ch:"lang"`
	Text     string `ch:"sentence"`
}

// Sentences returns the first so many of each entity in the samples, or with 0 all.
func (r Samples) Sentences(ctx context.Context, samples []string, each int) ([]Sentence, error) {
	query := "SELECT entity_id, lang, sentence FROM sampled_sentences WHERE has(?, sample) ORDER BY lang, entity_id, rank"
	if each > 0 {
		query += " LIMIT " + strconv.Itoa(each) + " BY lang, entity_id"
	}
	return selectAll[Sentence](ctx, r.store, query, samples)
}

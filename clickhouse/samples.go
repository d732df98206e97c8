package clickhouse

import (
	"context"
	"strconv"
)

// Sample is a draw of sentences from a corpus for some entities.
type Sample struct {
	ID, Corpus, Benchmark, Version, Lang string

	Documents            uint64
	Size                 uint32 // Sentences per entity, at most.
	Seed                 int64
	EntityIDs, Spellings []string // Parallel.
}

// Candidate is a sentence that holds a spelling, with its place in the seeded order.
type Candidate struct {
	Batch    uint64
	Spelling string
	Rank     uint64
	Sentence string
}

// SaveCandidates stores sentences that may belong to a sample.
func (s *Store) SaveCandidates(ctx context.Context, candidates []Candidate) error {
	return insert(ctx, s, "sentence_candidates (batch, text, rank, sentence)", candidates,
		func(c Candidate) []any { return []any{c.Batch, c.Spelling, c.Rank, c.Sentence} })
}

// SealSample keeps the lowest ranks among a finished pass's candidates. Doing it again writes the same rows.
func (s *Store) SealSample(ctx context.Context, sample Sample, batch uint64) error {
	return s.exec(ctx, `INSERT INTO sentence_rows (sample, text, rank, sentence)
		SELECT ?, text, rank, sentence FROM sentence_candidates FINAL WHERE batch = ? ORDER BY text, rank, sentence LIMIT ? BY text`,
		sample.ID, batch, sample.Size)
}

// DropCandidates frees a pass's candidates, and those that a killed pass left over a day ago.
func (s *Store) DropCandidates(ctx context.Context, batch uint64) error {
	old, err := selectValue[[]uint64](ctx, s, `SELECT groupArray(batch) FROM (
		SELECT batch FROM sentence_candidates WHERE batch NOT IN (SELECT batch FROM block_counts) GROUP BY batch HAVING max(stored_at) < now() - INTERVAL 1 DAY)`)
	for _, batch := range append(old, batch) {
		if err == nil {
			err = s.exec(ctx, "ALTER TABLE sentence_candidates DROP PARTITION ?", batch)
		}
	}
	return err
}

// SaveSample makes a sealed sample the latest of its corpus and language.
func (s *Store) SaveSample(ctx context.Context, p Sample) error {
	return insertOne(ctx, s, "sample_rows (sample, corpus, benchmark, version, lang, documents, size, seed, entity_ids, spellings)",
		p.ID, p.Corpus, p.Benchmark, p.Version, p.Lang, p.Documents, p.Size, p.Seed, p.EntityIDs, p.Spellings)
}

// HasSample reports whether a sample has been saved.
func (s *Store) HasSample(ctx context.Context, id string) (bool, error) {
	n, err := selectValue[uint64](ctx, s, "SELECT count() FROM sample_rows WHERE sample = ?", id)
	return n > 0, err
}

// LatestSamples returns the latest sample in each language for a benchmark's version, from one corpus or, given "", from any.
func (s *Store) LatestSamples(ctx context.Context, b BenchmarkInfo, corpus string) ([]string, error) {
	return selectValue[[]string](ctx, s, `SELECT arraySort(groupArray(latest)) FROM (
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
func (s *Store) Sentences(ctx context.Context, samples []string, each int) ([]Sentence, error) {
	query := "SELECT entity_id, lang, sentence FROM sampled_sentences WHERE has(?, sample) ORDER BY lang, entity_id, rank"
	if each > 0 {
		query += " LIMIT " + strconv.Itoa(each) + " BY lang, entity_id"
	}
	return selectAll[Sentence](ctx, s, query, samples)
}

// ShardDocuments returns how many documents each sealed shard of a corpus has, by job and content hash joined.
func (s *Store) ShardDocuments(ctx context.Context, corpus string) (map[string]uint64, error) {
	return selectValue[map[string]uint64](ctx, s,
		"SELECT CAST(groupArray((concat(job, content_hash), documents)), 'Map(String, UInt64)') FROM shard_counts WHERE corpus = ?", corpus)
}

// SampleOptions is the Options of a pass's Job, as JSON.
type SampleOptions struct {
	Seed int64 `json:"seed"`
	Size int   `json:"size"`
	// Batch makes each pass a job of its own, so that workers forget what they stored for another.
	Batch uint64 `json:"batch"`
}

// CountBlocks returns how many distinct blocks of a batch have their row.
func (s *Store) CountBlocks(ctx context.Context, batch uint64) (uint64, error) {
	return selectValue[uint64](ctx, s, "SELECT uniqExact(attempt, block) FROM block_counts WHERE batch = ?", batch)
}

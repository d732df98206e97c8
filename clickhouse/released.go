package clickhouse

import (
	"context"

	ch "github.com/ClickHouse/clickhouse-go/v2"
)

// These keep released names working. The first three are each a Tally of one write.

// Record is Tally.Record.
func (s *Store) Record(ctx context.Context, scope Scope, event Event, sources []Source) error {
	if len(sources) == 0 {
		return nil
	}
	t, err := s.Tally(ctx, scope, "", sources[0].Dictionary)
	if err != nil {
		return err
	}
	return t.Record(ctx, event, sources)
}

// Seal is Tally.Seal.
func (s *Store) Seal(ctx context.Context, corpus, job string, shards []Shard) ([]Sealed, error) {
	t, err := s.Tally(ctx, Scope{Corpus: corpus}, "", "")
	if err != nil {
		return nil, err
	}
	return t.Seal(ctx, Job{ID: job}, shards)
}

// Publish is Tally.Publish.
func (s *Store) Publish(ctx context.Context, scope Scope, dictionary string) error {
	t, err := s.Tally(ctx, scope, "", dictionary)
	if err != nil {
		return err
	}
	return t.Publish(ctx)
}

// IsListed reports whether a source has been recorded since its corpus was last dropped.
func (s *Store) IsListed(ctx context.Context, scope Scope, source string) (bool, error) {
	n, err := selectValue[uint64](ctx, s, "SELECT count() FROM "+currentEvents+" WHERE source = @source AND "+inScope, scope.args(ch.Named("source", source))...)
	return n > 0, err
}

// The rest served the sampling of format 1, whose producers may still be running.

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

package clickhouse

import (
	"cmp"
	"context"
	"encoding/hex"
	"fmt"
	"strconv"

	ch "github.com/ClickHouse/clickhouse-go/v2"

	"caravan/internal/base/digest"
	"caravan/internal/language"
)

// Job is everything that decides the counts of a shard.
type Job struct {
	ID            string   `ch:"job"`
	Dictionary    string   `ch:"dictionary"` // Identifies all but Options: shards that share it can be summed.
	Normalization string   `ch:"normalization"`
	RuleVersion   uint32   `ch:"rule_version"`
	Options       string   `ch:"options"` // How the shards are read.
	Spellings     []string `ch:"spellings"`
	Rules         string   `ch:"rules"` // The language's, if RuleVersion is 2.
	Unit          string   `ch:"unit"`  // What its count of words is of.
}

// The normalizations.
const (
	Unfolded = "none"
	Folded   = "fold"
)

// A job's RuleVersion. Add one when a change to the matcher can change a count.
const (
	releasedRules = 1 // Those of Arabic and English, which the job does not hold.
	ownRules      = 2
)

// NewJob derives a job's ids under the counting rules of Arabic and English.
func NewJob(spellings []string, normalization, options string) Job {
	return NewJobIn(language.Released(), spellings, normalization, options)
}

// NewJobIn derives a job's ids under a language's rules.
func NewJobIn(rules *language.Rules, spellings []string, normalization, options string) Job {
	job := Job{Normalization: normalization, RuleVersion: releasedRules, Options: options, Spellings: spellings, Unit: rules.Unit}
	if own := rules.Encode(normalization == Folded); own != language.Released().Encode(normalization == Folded) {
		job.RuleVersion, job.Rules = ownRules, own
	}
	job.Dictionary = digest.Of(strconv.Itoa(int(job.RuleVersion))+job.Rules, normalization, digest.Of(spellings...))
	job.ID = digest.Of(job.Dictionary, options)
	return job
}

// Language returns the rules that a job is counted by.
func (j Job) Language() (*language.Rules, error) {
	switch j.RuleVersion {
	case releasedRules:
		return language.Released(), nil
	case ownRules:
		return language.Decode(j.Rules)
	}
	return nil, fmt.Errorf("the job needs version %d of the counting rules, and this worker has %d", j.RuleVersion, ownRules)
}

const jobColumns = "job, dictionary, normalization, rule_version, options, spellings, rules, unit"

// SaveJob stores a job where workers will look for it.
func (s *Store) SaveJob(ctx context.Context, job Job) error {
	if n, err := selectValue[uint64](ctx, s, "SELECT count() FROM jobs WHERE job = ?", job.ID); n > 0 || err != nil {
		return err
	}
	return insertOne(ctx, s, "jobs ("+jobColumns+")", job.ID, job.Dictionary, job.Normalization, job.RuleVersion, job.Options, job.Spellings, job.Rules, cmp.Or(job.Unit, "words"))
}

// Job returns a saved job, or nil.
func (s *Store) Job(ctx context.Context, id string) (*Job, error) {
	return selectOne[Job](ctx, s, "SELECT "+jobColumns+" FROM jobs WHERE job = ? LIMIT 1", id)
}

// BlockID identifies a block, however often and wherever Kafka delivers it.
type BlockID struct {
	Batch   uint64 `ch:"batch"` // The partition that holds its row.
	Attempt uint64 `ch:"attempt"`
	Number  uint32 `ch:"block"`
}

// BlockCounts is what a block holds. The four slices are parallel.
type BlockCounts struct {
	BlockID
	Job                     string
	Words, InvalidBytes     uint32
	Spelling                []uint32 // Places in the job's spellings, from 1.
	Substring, Word, Clitic []uint32
}

// SaveBlocks stores a row per block.
func (s *Store) SaveBlocks(ctx context.Context, blocks []BlockCounts) error {
	err := insert(ctx, s, "block_counts (batch, attempt, block, job, words, invalid_bytes, spelling, n_substring, n_word, n_clitic)",
		blocks, func(b BlockCounts) []any {
			return []any{b.Batch, b.Attempt, b.Number, b.Job, b.Words, b.InvalidBytes, b.Spelling, b.Substring, b.Word, b.Clitic}
		})
	if err == nil && len(blocks) > 0 {
		s.news.tell(column(blocks, func(b BlockCounts) BlockID { return b.BlockID }))
	}
	return err
}

// StoredBlocks returns those of the blocks whose counts are stored.
func (s *Store) StoredBlocks(ctx context.Context, blocks []BlockID) ([]BlockID, error) {
	batches, keys := map[uint64]bool{}, make([]any, len(blocks))
	var inBatches []any
	for i, b := range blocks {
		if !batches[b.Batch] {
			batches[b.Batch], inBatches = true, append(inBatches, b.Batch)
		}
		keys[i] = ch.GroupSet{Value: []any{b.Attempt, b.Number}}
	}
	return selectAll[BlockID](ctx, s,
		"SELECT batch, attempt, block FROM block_counts WHERE batch IN ? AND (attempt, block) IN ? SETTINGS max_threads = 1",
		ch.GroupSet{Value: inBatches}, ch.GroupSet{Value: keys})
}

// DropBatch frees the block rows of a batch.
func (s *Store) DropBatch(ctx context.Context, batch uint64) error {
	return s.exec(ctx, "ALTER TABLE block_counts DROP PARTITION ?", batch)
}

// DropIdleBatches frees what killed producers and late duplicates left. If it
// takes the batch of a producer that was only stalled, that one reads its shards again.
func (s *Store) DropIdleBatches(ctx context.Context) error {
	idle, err := selectValue[[]uint64](ctx, s,
		"SELECT groupArray(batch) FROM (SELECT batch FROM block_counts GROUP BY batch HAVING max(stored_at) < now() - INTERVAL 1 HOUR)")
	for _, batch := range idle {
		if err := s.DropBatch(ctx, batch); err != nil {
			return err
		}
	}
	return err
}

// Rejection is a Kafka record that a worker could not use.
type Rejection struct {
	Topic     string
	Partition int32
	Offset    int64
	Cause     string
	Value     []byte
}

// SaveRejections puts records on record, so that their partitions can move on.
func (s *Store) SaveRejections(ctx context.Context, rejections []Rejection) error {
	return insert(ctx, s, "rejections (topic, partition, offset, cause, head)", rejections, func(r Rejection) []any {
		return []any{r.Topic, r.Partition, r.Offset, r.Cause, hex.EncodeToString(r.Value[:min(len(r.Value), 64)])}
	})
}

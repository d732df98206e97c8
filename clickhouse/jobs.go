package clickhouse

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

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
	Rules         string   `ch:"rules"`     // The language's, if RuleVersion is 2.
	Unit          string   `ch:"unit"`      // What its count of words is of.
	Documents     bool     `ch:"documents"` // It counts those too.
	Search        string   `ch:"search"`    // In JSON, if it is one.
}

// WithDocuments returns the job that also counts documents. Their shards can be summed together.
func (j Job) WithDocuments() Job {
	j.ID, j.Documents = digest.Of(j.Dictionary, j.Options, "documents"), true
	return j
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

const jobColumns = "job, dictionary, normalization, rule_version, options, spellings, rules, unit, documents, search"

// SaveJob stores a job where workers will look for it.
func (s *Store) SaveJob(ctx context.Context, job Job) error {
	if n, err := selectValue[uint64](ctx, s, "SELECT count() FROM jobs WHERE job = ?", job.ID); n > 0 || err != nil {
		return err
	}
	return insertOne(ctx, s, "jobs ("+jobColumns+")", job.ID, job.Dictionary, job.Normalization, job.RuleVersion, job.Options, job.Spellings, job.Rules, cmp.Or(job.Unit, "words"), job.Documents, job.Search)
}

// Job returns a saved job, or nil.
func (s *Store) Job(ctx context.Context, id string) (*Job, error) {
	return selectOne[Job](ctx, s, "SELECT "+jobColumns+" FROM jobs WHERE job = ? LIMIT 1", id)
}

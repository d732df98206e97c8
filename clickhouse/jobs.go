package clickhouse

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"caravan/internal/base/digest"
	"caravan/internal/language"
)

// Jobs holds the jobs that blocks name, so that any worker can look one up.
type Jobs struct{ store *Store }

// Job is everything that decides the counts of a shard.
type Job struct {
	ID            string   `ch:"job"`
	Dictionary    string   `ch:"dictionary"` // Identifies all but Options: shards that share it can be summed.
	Normalization string   `ch:"normalization"`
	RuleVersion   uint32   `ch:"rule_version"`
	Options       string   `ch:"options"` // How the shards are read.
	Spellings     []string `ch:"spellings"`
	Rules         string   `ch:"rules"`     // The language's.
	Unit          string   `ch:"unit"`      // What its count of words is of.
	Documents     bool     `ch:"documents"` // It counts those too.
	Search        string   `ch:"search"`    // In JSON, if it is one.
	PairingID     string   `ch:"pairing"`   // Empty if it counts no pairs.

	Pairing    *Pairing    `ch:"-"`
	AliasTerms []AliasTerm `ch:"-"` // They change no count, so they are stored apart.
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

// RuleVersion is that of the counting rules. Add one when a change to the matcher or the readers can change a count, here and in the corpora view.
// Versions 1 and 2 matched exact bytes.
const RuleVersion = 3

// NewJob derives a job's ids under a language's rules.
func NewJob(rules *language.Rules, spellings []string, normalization, options string) Job {
	job := Job{
		Normalization: normalization, RuleVersion: RuleVersion, Rules: rules.Encode(normalization == Folded), Unit: rules.Unit,
		Options: options, Spellings: spellings,
	}
	job.Dictionary = digest.Of(strconv.Itoa(int(job.RuleVersion))+job.Rules, normalization, digest.Of(spellings...))
	job.ID = digest.Of(job.Dictionary, options)
	return job
}

// Language returns the rules that a job is counted by.
func (j Job) Language() (*language.Rules, error) {
	if j.RuleVersion != RuleVersion {
		return nil, fmt.Errorf("the job needs version %d of the counting rules, and this worker has %d: run one version of caravan everywhere", j.RuleVersion, RuleVersion)
	}
	return language.Decode(j.Rules)
}

const jobColumns = "job, dictionary, normalization, rule_version, options, spellings, rules, unit, documents, search, pairing"

// Save stores a job where workers will look for it.
func (r Jobs) Save(ctx context.Context, job Job) error {
	if job.Pairing != nil {
		if err := r.savePairing(ctx, job.Pairing); err != nil {
			return err
		}
	}
	if n, err := selectValue[uint64](ctx, r.store, "SELECT count() FROM jobs WHERE job = ?", job.ID); n > 0 || err != nil {
		return err
	}
	return insertOne(ctx, r.store, "jobs ("+jobColumns+")", job.ID, job.Dictionary, job.Normalization, job.RuleVersion, job.Options, job.Spellings, job.Rules, cmp.Or(job.Unit, "words"), job.Documents, job.Search, job.PairingID)
}

// Get returns a saved job, or nil.
func (r Jobs) Get(ctx context.Context, id string) (*Job, error) {
	job, err := selectOne[Job](ctx, r.store, "SELECT "+jobColumns+" FROM jobs WHERE job = ? LIMIT 1", id)
	if job == nil || job.PairingID == "" {
		return job, err
	}
	job.Pairing, err = selectOne[Pairing](ctx, r.store, "SELECT "+pairingColumns+" FROM pairings WHERE pairing = ? LIMIT 1", job.PairingID)
	if job.Pairing == nil { // Its benchmark has been dropped.
		return nil, err
	}
	return job, nil
}

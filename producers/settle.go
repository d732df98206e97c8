package producers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"caravan/clickhouse"
	"caravan/internal/base/digest"
)

const (
	sealsAtOnce = 200
	maxRereads  = 3
)

// settle seals, or records the failure of, each attempt that has no block left
// in the outbox. It returns the others.
func (r *run) settle(ctx context.Context, ended []*attempt) (waiting []*attempt, err error) {
	var settled []*attempt
	for _, a := range ended {
		switch {
		case len(a.parts) == 0 && a.counted:
			r.summary.Counted++
		case len(a.parts) == 0:
			r.summary.Unchanged++
		case a.unstored.Load() > 0:
			waiting = append(waiting, a)
		default:
			if hash := r.Expected[a.source.Name]; a.err == nil && hash != "" && hash != a.contentHash {
				a.err = ErrChanged
			}
			settled = append(settled, a)
		}
	}
	if len(settled) == 0 {
		return waiting, nil
	}
	var checking errgroup.Group
	checking.Go(func() error { return r.eachTally(ctx, (*clickhouse.Tally).Check) })
	// The shard goes first: the manifest must never name counts that are not there.
	for _, t := range r.targets {
		whole := slices.DeleteFunc(slices.Clone(settled), func(a *attempt) bool { return a.err != nil || a.partFor(t) == nil })
		for some := range slices.Chunk(whole, sealsAtOnce) {
			if err == nil {
				err = t.seal(ctx, r.store, some)
			}
		}
	}
	if err := cmp.Or(checking.Wait(), err); err != nil {
		return nil, err
	}
	if err := r.record(ctx, settled); err != nil {
		return nil, err
	}
	return waiting, r.batches.drop(ctx, r.store, false)
}

func (a *attempt) partFor(t *target) *part {
	if i := slices.IndexFunc(a.parts, func(p part) bool { return p.target == t }); i >= 0 {
		return &a.parts[i]
	}
	return nil
}

// ErrChanged is the failure of a source that is not as it was when it was read before.
var ErrChanged = errors.New("it has changed since it was counted; count it again first")

var errBlocksLost = errors.New("ClickHouse lost some of its blocks before it was sealed")

// seal sets the error of each attempt that must not be counted.
func (t *target) seal(ctx context.Context, store *clickhouse.Store, attempts []*attempt) error {
	shards := make([]clickhouse.Shard, len(attempts))
	for i, a := range attempts {
		p := a.partFor(t)
		shards[i] = clickhouse.Shard{
			Batch: a.batch, Attempt: p.id, Blocks: p.blocks, ContentHash: a.hashOf(p), Base: p.base,
			Documents: a.size.Documents, Lines: a.size.Lines, Bytes: a.size.Bytes, BadLines: a.size.BadLines,
		}
	}
	if t.Job.Pairing != nil {
		if err := t.pairPieces(ctx, store.Blocks, shards); err != nil {
			return err
		}
	}
	sealed, err := t.tally.Seal(ctx, t.Job, shards)
	if err != nil {
		return err
	}
	for i, a := range attempts {
		if !slices.ContainsFunc(sealed, func(s clickhouse.Sealed) bool { return s.ContentHash == shards[i].ContentHash }) {
			a.fail(errBlocksLost)
		}
	}
	return nil
}

// hashOf returns the hash under which a part's shard is stored. Files with equal content share one shard.
// A topic's rounds never do, since two equal records are still two documents.
func (a *attempt) hashOf(p *part) string {
	if a.source.Topic != "" {
		return digest.Of(a.fingerprint, fmt.Sprint(p.id))
	}
	return a.contentHash
}

func (r *run) record(ctx context.Context, attempts []*attempt) error {
	var final []*attempt
	for _, a := range attempts {
		if a.batch != 0 {
			r.batches.leave(a.batch)
		}
		switch name := a.source.Name; {
		case a.settled != nil:
			defer close(a.settled)
			if a.err == nil {
				final = append(final, a)
			}
		case errors.Is(a.err, errBlocksLost) && !a.source.Stream && a.source.Topic == "" && r.rereads[name] < maxRereads:
			r.rereads[name]++
			r.queue <- a.source
		case a.err != nil:
			r.summary.Failures, final = append(r.summary.Failures, a.failure()), append(final, a)
		default:
			r.summary.Counted, final = r.summary.Counted+1, append(final, a)
		}
	}
	defer r.dirty.Store(true)
	for _, t := range r.targets {
		if err := t.record(ctx, final); err != nil {
			return err
		}
	}
	return nil
}

func (t *target) record(ctx context.Context, attempts []*attempt) error {
	var counted, failed []clickhouse.Source
	t.mu.Lock() // A shard must not be freed before the manifest names it.
	defer t.mu.Unlock()
	for _, a := range attempts {
		switch name, p := a.source.Name, a.partFor(t); {
		case p == nil:
		case a.err != nil:
			if !a.source.Stream && (t.manifest[name].Error != a.err.Error() || a.counted) {
				failed = append(failed, clickhouse.Source{Name: name, Job: t.Job.ID, Error: a.err.Error()})
			}
		default:
			if a.source.Stream {
				name = "stream:" + a.contentHash[:16]
			} else if a.source.Topic != "" {
				t.chain = append(t.chain, a.hashOf(p), cmp.Or(p.base, a.hashOf(p)))
			}
			source := clickhouse.Source{
				Name: name, Dictionary: t.Job.Dictionary, Job: t.Job.ID,
				Fingerprint: a.fingerprint, ContentHash: a.hashOf(p), BadLines: a.size.BadLines,
			}
			if source != t.manifest[name] {
				counted = append(counted, source)
			}
		}
	}
	return errors.Join(t.tally.Record(ctx, clickhouse.Counted, counted), t.tally.Record(ctx, clickhouse.Failed, failed))
}

package producers

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"caravan/clickhouse"
)

const (
	sealsAtOnce = 200
	maxRereads  = 3
)

// settle seals, or records the failure of, each attempt that has no block left
// in the outbox. It returns the others.
func (r *run) settle(ctx context.Context, ended []*attempt) (waiting []*attempt, err error) {
	var settled, whole []*attempt
	for _, a := range ended {
		switch {
		case a.unchanged:
			r.outcome.Unchanged++
		case a.unstored.Load() > 0:
			waiting = append(waiting, a)
		case a.err == nil:
			whole = append(whole, a)
			fallthrough
		default:
			settled = append(settled, a)
		}
	}
	if len(settled) == 0 {
		return waiting, nil
	}
	if err := r.tally.Check(ctx); err != nil {
		return nil, err
	}
	// The shard goes first: the manifest must never name counts that are not there.
	for some := range slices.Chunk(whole, sealsAtOnce) {
		if err := r.seal(ctx, some); err != nil {
			return nil, err
		}
	}
	if err := r.record(ctx, settled); err != nil {
		return nil, err
	}
	return waiting, r.batches.drop(ctx, r.store, false)
}

var errBlocksLost = errors.New("ClickHouse lost some of its blocks before it was sealed")

// seal sets the error of each attempt that must not be counted.
func (r *run) seal(ctx context.Context, attempts []*attempt) error {
	shards := make([]clickhouse.Shard, len(attempts))
	for i, a := range attempts {
		shards[i] = a.Shard
	}
	sealed, err := r.tally.Seal(ctx, r.Job.ID, shards)
	if err != nil {
		return err
	}
	for _, a := range attempts {
		i := slices.IndexFunc(sealed, func(s clickhouse.Sealed) bool { return s.ContentHash == a.ContentHash })
		if i < 0 {
			a.fail(errBlocksLost)
		} else if invalid := sealed[i].InvalidBytes; invalid >= 32 && invalid > a.Bytes/5 {
			// Stray bytes are common in crawls. This many mean another encoding, where every count would be zero.
			a.fail(fmt.Errorf("%d of its %d bytes of text are not UTF-8; convert it, with iconv for example", invalid, a.Bytes))
		}
	}
	return nil
}

func (r *run) record(ctx context.Context, attempts []*attempt) error {
	var counted, failed []clickhouse.Source
	for _, a := range attempts {
		r.batches.leave(a.Batch)
		name := a.source.Name
		switch {
		case errors.Is(a.err, errBlocksLost) && !a.source.Stream && r.rereads[name] < maxRereads:
			r.rereads[name]++
			r.queue <- a.source
		case a.err != nil:
			r.outcome.Failures = append(r.outcome.Failures, a.failure())
			if !a.source.Stream && r.manifest[name].Error != a.err.Error() {
				failed = append(failed, clickhouse.Source{Name: name, Job: r.Job.ID, Error: a.err.Error()})
			}
		default:
			r.outcome.Counted++
			if a.source.Stream {
				name = "stream:" + a.ContentHash[:16]
			}
			source := clickhouse.Source{
				Name: name, Dictionary: r.Job.Dictionary, Job: r.Job.ID,
				Fingerprint: a.fingerprint, ContentHash: a.ContentHash, BadLines: a.BadLines,
			}
			if source != r.manifest[name] {
				counted = append(counted, source)
			}
		}
	}
	defer r.dirty.Store(true)
	return errors.Join(r.tally.Record(ctx, clickhouse.Counted, counted), r.tally.Record(ctx, clickhouse.Failed, failed))
}

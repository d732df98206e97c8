// Package producers turns corpus shards into blocks and a benchmark into
// prompts, publishes them, and sees that ClickHouse ends up with every result.
package producers

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"caravan/clickhouse"
	"caravan/internal/base/wait"
	"caravan/internal/corpus"
	"caravan/internal/language"
	"caravan/topics"
)

// Corpus is one producer's share of a count.
type Corpus struct {
	Scope   clickhouse.Scope
	Job     clickhouse.Job
	Version string          // Of the benchmark that the job's spellings are from; "" for the one that is loaded now.
	Listed  []corpus.Source // All that the corpus is expected to hold.
	Sources []corpus.Source // Those to read now.
	Options corpus.Options
	Flow
}

// Outcome is what became of the sources.
type Outcome struct {
	Counted, Unchanged int
	Failures           []error // Each names its source.
}

// attempt is one reading of one source.
type attempt struct {
	clickhouse.Shard
	source      corpus.Source
	fingerprint string
	unchanged   bool
	err         error
	unstored    atomic.Int64 // Its blocks in the outbox.
}

// run is a Corpus being counted. Readers turn sources into blocks, and one loop
// reconciles them with ClickHouse and settles the attempts that have ended.
type run struct {
	Corpus
	store    *clickhouse.Store
	tally    *clickhouse.Tally
	outbox   *outbox
	meter    *meter
	batches  batches
	folding  *language.Rules              // nil if the job does not fold.
	manifest map[string]clickhouse.Source // As it was at the start.
	queue    chan corpus.Source
	ended    chan *attempt

	outcome Outcome
	rereads map[string]int
	dirty   atomic.Bool // The totals lag the manifest.
}

const reconcileInterval = 100 * time.Millisecond

// Count reads the sources that are new or changed, waits until each is sealed or
// has failed, and publishes the totals. If it is stopped, sealed shards stay.
func Count(ctx context.Context, store *clickhouse.Store, cluster *topics.Cluster, c Corpus) (Outcome, error) {
	tally, err := store.Tally(ctx, c.Scope, c.Version, c.Job.Dictionary)
	if err != nil {
		return Outcome{}, err
	}
	out, err := openOutbox(ctx, store, cluster, cluster.Blocks(), c.Flow)
	if err != nil {
		return Outcome{}, err
	}
	defer out.close()
	r := &run{
		Corpus: c, store: store, tally: tally, outbox: out, rereads: map[string]int{},
		queue: make(chan corpus.Source, len(c.Sources)), ended: make(chan *attempt, len(c.Sources)),
	}
	if c.Job.Normalization == clickhouse.Folded {
		if r.folding, err = c.Job.Language(); err != nil {
			return Outcome{}, err
		}
	}
	if err := r.register(ctx); err != nil {
		return Outcome{}, err
	}
	err = r.work(ctx)

	if ctx.Err() != nil { // Interrupted: tidy up if that is quick. If not, the next count does.
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
		defer cancel()
	} else if err != nil && !errors.Is(err, clickhouse.ErrOvertaken) {
		return r.outcome, err
	}
	tidyErr := errors.Join(tally.Publish(ctx), tally.Check(ctx), r.batches.drop(ctx, store, true), store.DropIdleBatches(ctx))
	if err == nil {
		err = tidyErr
	}
	return r.outcome, err
}

// register stores the job, and lists the sources that the manifest lacks.
func (r *run) register(ctx context.Context) error {
	known, err := r.store.Manifest(ctx, r.Scope)
	if err != nil {
		return err
	}
	r.manifest = map[string]clickhouse.Source{}
	for _, source := range known {
		r.manifest[source.Name] = source
	}
	var added []clickhouse.Source
	for _, source := range r.Listed {
		if _, ok := r.manifest[source.Name]; !ok && !source.Stream {
			added = append(added, clickhouse.Source{Name: source.Name})
		}
	}
	if err := r.store.SaveJob(ctx, r.Job); err != nil {
		return err
	}
	return r.tally.Record(ctx, clickhouse.Listed, added)
}

func (r *run) work(ctx context.Context) error {
	r.meter = newMeter("counting "+r.Scope.Corpus, r.Sources)
	defer r.meter.Stop()
	var publishing sync.WaitGroup
	defer publishing.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	for _, source := range r.Sources {
		r.queue <- source
	}
	// Readers are not waited for: one may be stuck on standard input.
	for range min(r.Readers, len(r.Sources)) {
		go r.readSources(ctx)
	}
	publishing.Go(func() { r.publishNowAndThen(ctx) })

	var ended []*attempt
	for r.outcome.Counted+r.outcome.Unchanged+len(r.outcome.Failures) < len(r.Sources) {
		if err := wait.Sleep(ctx, reconcileInterval); err != nil {
			return err
		}
		for range len(r.ended) {
			ended = append(ended, <-r.ended)
		}
		if err := r.outbox.reconcile(ctx); err != nil {
			return err
		}
		var err error
		if ended, err = r.settle(ctx, ended); err != nil {
			return err
		}
	}
	return nil
}

// publishNowAndThen lets users query a long count, at a twentieth of ClickHouse's time at most.
func (r *run) publishNowAndThen(ctx context.Context) {
	for pause := 10 * time.Second; wait.Sleep(ctx, pause) == nil; {
		if started := time.Now(); r.dirty.Swap(false) {
			if err := r.tally.Publish(ctx); err != nil && ctx.Err() == nil {
				slog.Warn("could not publish the totals so far", "cause", err)
			}
			pause = max(pause, 20*time.Since(started))
		}
	}
}

func (r *run) readSources(ctx context.Context) {
	blocks := &cutter{size: topics.MaxBlockText, fold: r.folding}
	for {
		select {
		case <-ctx.Done():
			return
		case source := <-r.queue:
			a := &attempt{source: source, unchanged: r.IsUnchanged(ctx, source, r.manifest[source.Name])}
			if a.unchanged {
				r.meter.skip(source)
			} else if err := r.read(ctx, a, blocks); ctx.Err() != nil {
				return
			} else if err != nil {
				a.fail(err)
			}
			r.ended <- a
		}
	}
}

func (a *attempt) fail(err error) {
	a.err = err
	slog.Warn(a.failure().Error())
}

func (a *attempt) failure() error {
	if a.source.Name == corpus.Stdin {
		return fmt.Errorf("standard input: %w", a.err)
	}
	return fmt.Errorf("%s: %w", a.source.Name, a.err)
}

// IsUnchanged reports whether reading a source would give the counts that its line of the manifest has.
func (c Corpus) IsUnchanged(ctx context.Context, source corpus.Source, known clickhouse.Source) bool {
	return known.ContentHash != "" && known.Job == c.Job.ID && known.Error == "" &&
		(known.BadLines == 0 || c.Options.SkipBadLines) &&
		known.Fingerprint != "" && known.Fingerprint == source.Fingerprint(ctx)
}

func (r *run) read(ctx context.Context, a *attempt, blocks *cutter) error {
	a.Batch, a.Attempt = r.batches.join(), rand.Uint64()
	var shown int64
	defer func() { r.meter.finish(a.source, shown) }()
	reader, err := corpus.Open(ctx, a.source, r.Options)
	if err != nil {
		return err
	}
	defer reader.Close()
	err = blocks.cut(reader.Append, func(text []byte, from, to int) error {
		r.meter.Done.Add(reader.Position() - shown)
		shown = reader.Position()
		r.batches.grow(len(text))
		a.Blocks++
		return r.outbox.send(ctx, a, topics.Block{
			Job: r.Job.ID, Batch: a.Batch, Attempt: a.Attempt, Number: a.Blocks - 1, From: from, To: to, Text: text,
		})
	})
	a.fingerprint, a.ContentHash = reader.Fingerprint, reader.ContentHash()
	a.Documents, a.Lines, a.Bytes, a.BadLines = reader.Documents, reader.Lines, reader.Bytes, reader.BadLines
	return err
}

// Package producers turns corpus shards into blocks and a benchmark into
// prompts, publishes them, and sees that ClickHouse ends up with every result.
package producers

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"caravan/clickhouse"
	"caravan/internal/base/wait"
	"caravan/internal/corpus"
	"caravan/internal/evidence"
	"caravan/internal/language"
	"caravan/topics"
)

// Corpus is one producer's share of a count.
type Corpus struct {
	Scope   clickhouse.Scope
	Job     clickhouse.Job
	Also    []Target        // What else the same reading is for.
	Version string          // Of the benchmark that the job's spellings are from; "" for the one that is loaded now.
	Listed  []corpus.Source // All that the corpus is expected to hold.
	Sources []corpus.Source // Those to read now.
	Options corpus.Options
	Direct  bool // The counters read the sources.
	Follow  bool // Topics are read for as long as the context lasts.
	Flow

	Expected  map[string]string // By source, the content hash that it must have, if any.
	Published func()            // Optional: called whenever the totals so far are.
}

// Target is a scope, and the job that counts for it.
type Target struct {
	Scope clickhouse.Scope
	Job   clickhouse.Job
}

// Targets returns the corpus's own, and then the others.
func (c Corpus) Targets() []Target { return append([]Target{{c.Scope, c.Job}}, c.Also...) }

// Summary is what became of the sources.
type Summary struct {
	Counted, Unchanged int
	Failures           []error // Each names its source.
}

// run is a Corpus being counted. Readers turn sources into blocks or tickets, and one loop
// reconciles those with ClickHouse and settles the attempts that have ended.
type run struct {
	Corpus
	store   *clickhouse.Store
	cluster *topics.Cluster
	search  clickhouse.Search
	targets []*target
	outbox  *outbox  // nil if it is direct,
	tickets *tickets // and otherwise this is.
	meter   *meter
	batches batches
	queue   chan corpus.Source
	ended   chan *attempt

	unsettled     []*attempt // Those that have ended, but are not yet sealed or recorded as failed.
	gatheredSince time.Time  // When the first of those ended.

	summary Summary
	rereads map[string]int
	dirty   atomic.Bool // The totals lag the manifest.
}

// target is a Target being counted.
type target struct {
	Target
	tally    *clickhouse.Tally
	folding  *language.Rules              // nil if the job does not fold.
	manifest map[string]clickhouse.Source // As it was at the start.
	pairs    func() *evidence.Pairs       // Only a long document needs them here.

	mu    sync.Mutex
	chain []string // The shards of earlier rounds of topics. They are deleted once a later round has replaced them.
}

const (
	reconcileInterval = 100 * time.Millisecond
	sealWait          = time.Second
)

// Count reads the sources that are new or changed, waits until each is sealed or
// has failed, and publishes the totals. If it is stopped, sealed shards stay.
func Count(ctx context.Context, store *clickhouse.Store, cluster *topics.Cluster, c Corpus) (_ Summary, err error) {
	r := &run{
		Corpus: c, store: store, cluster: cluster, rereads: map[string]int{},
		queue: make(chan corpus.Source, len(c.Sources)), ended: make(chan *attempt, len(c.Sources)),
	}
	if r.search, err = c.Job.Sought(); err != nil {
		return Summary{}, err
	}
	if c.Direct {
		r.tickets, err = openTickets(ctx, r)
		defer r.tickets.close()
	} else {
		r.outbox, err = openOutbox(ctx, store, cluster, r.topic(), c.Flow)
		defer r.outbox.close()
	}
	for _, t := range c.Targets() {
		if err == nil {
			err = r.register(ctx, &target{Target: t})
		}
	}
	if err != nil {
		return Summary{}, err
	}
	err = r.work(ctx)

	if ctx.Err() != nil { // Interrupted: tidy up if that is quick. If not, the next count does.
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
		defer cancel()
	} else if err != nil && !errors.Is(err, clickhouse.ErrOvertaken) {
		return r.summary, err
	}
	var tidying errgroup.Group
	tidying.Go(func() error { return errors.Join(r.batches.drop(ctx, store, true), store.Blocks.DropIdleBatches(ctx)) })
	tidyErr := errors.Join(r.eachTally(ctx, (*clickhouse.Tally).Publish), r.eachTally(ctx, (*clickhouse.Tally).Check), r.compact(ctx), tidying.Wait())
	return r.summary, cmp.Or(err, tidyErr)
}

func (r *run) topic() topics.Topic {
	if r.search.Sentences {
		return r.cluster.SampleBlocks()
	}
	return r.cluster.Blocks()
}

func (r *run) eachTally(ctx context.Context, do func(*clickhouse.Tally, context.Context) error) (err error) {
	for _, t := range r.targets {
		err = cmp.Or(err, do(t.tally, ctx))
	}
	return err
}

// register stores a target's job, and lists the sources that its manifest lacks.
func (r *run) register(ctx context.Context, t *target) (err error) {
	if t.tally, err = r.store.Corpora.Tally(ctx, t.Scope, r.Version, t.Job.Dictionary); err != nil {
		return err
	}
	if t.Job.Normalization == clickhouse.Folded {
		if t.folding, err = t.Job.Language(); err != nil {
			return err
		}
	}
	t.pairs = sync.OnceValue(func() *evidence.Pairs { return evidence.CompilePairs(t.Job) })
	if t.manifest, err = Manifest(ctx, r.store, t.Scope); err != nil {
		return err
	}
	var added []clickhouse.Source
	for _, source := range r.Listed {
		if _, ok := t.manifest[source.Name]; !ok && !source.Stream {
			added = append(added, clickhouse.Source{Name: source.Name})
		}
	}
	if err := r.store.Jobs.Save(ctx, t.Job); err != nil {
		return err
	}
	r.targets = append(r.targets, t)
	return t.tally.Record(ctx, clickhouse.Listed, added)
}

// Manifest returns a scope's sources by name.
func Manifest(ctx context.Context, store *clickhouse.Store, scope clickhouse.Scope) (map[string]clickhouse.Source, error) {
	known, err := store.Corpora.Manifest(ctx, scope)
	byName := map[string]clickhouse.Source{}
	for _, source := range known {
		byName[source.Name] = source
	}
	return byName, err
}

func (r *run) work(ctx context.Context) error {
	r.meter = newMeter(map[bool]string{false: "counting ", true: "searching "}[r.Scope.IsSearch()]+r.Scope.Corpus, r.Sources)
	defer r.meter.Stop()
	var publishing sync.WaitGroup
	defer publishing.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// Readers are not waited for: one may be stuck on standard input.
	for _, source := range r.Sources {
		if source.Topic != "" {
			go (&topicReader{run: r, source: source}).readAll(ctx)
		} else {
			r.queue <- source
		}
	}
	for range min(r.Readers, len(r.queue)) {
		go r.readSources(ctx)
	}
	publishing.Go(func() { r.publishNowAndThen(ctx) })

	news := r.store.Blocks.News()
	defer news.Close()
	reconcile := func(ctx context.Context) error { return r.outbox.reconcile(ctx, news.Blocks()) }
	if r.Direct {
		reconcile = func(ctx context.Context) error {
			news.Blocks() // The reports say more.
			return r.tickets.reconcile(ctx)
		}
	}
	for pause := reconcileInterval / 10; r.left() > 0; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-news.Arrived:
		case <-time.After(pause):
		}
		err := topics.Retry(ctx, r.Patience, func() error {
			reconcileErr := reconcile(ctx)
			if reconcileErr != nil && !topics.IsOutage(reconcileErr) {
				return reconcileErr
			}
			// Sealing needs only ClickHouse, so it goes on while Kafka is away.
			if err := r.settleWhenDue(ctx); err != nil {
				return err
			}
			if r.left() == 0 {
				return nil
			}
			return reconcileErr
		})
		if err != nil {
			return err
		}
		pause = min(2*pause, reconcileInterval)
		// Each check takes some of ClickHouse's time from the counters. Once every ticket is out, no counter is waiting for the result.
		if r.Direct && len(r.tickets.waiting) == 0 && len(r.tickets.out) > 0 {
			pause = 3 * reconcileInterval
		}
	}
	return nil
}

// settleWhenDue gathers the attempts that have ended, and settles them together. Sealing many shards costs little more
// than sealing one, so an attempt waits up to sealWait for others, unless no other is left or a topic's reader is waiting for it.
func (r *run) settleWhenDue(ctx context.Context) (err error) {
	if len(r.unsettled) == 0 {
		r.gatheredSince = time.Now()
	}
	for range len(r.ended) {
		r.unsettled = append(r.unsettled, <-r.ended)
	}
	isAwaited := slices.ContainsFunc(r.unsettled, func(a *attempt) bool { return a.settled != nil })
	if isAwaited || len(r.unsettled) == r.left() || time.Since(r.gatheredSince) > sealWait {
		r.unsettled, err = r.settle(ctx, r.unsettled)
	}
	return err
}

func (r *run) left() int {
	return len(r.Sources) - r.summary.Counted - r.summary.Unchanged - len(r.summary.Failures)
}

// publishNowAndThen publishes partial totals, so that users can query a long count. It pauses in between, so that
// publishing takes at most a twentieth of the time, or a quarter when following a topic.
func (r *run) publishNowAndThen(ctx context.Context) {
	least, rest := 10*time.Second, time.Duration(20)
	if r.Follow {
		least, rest = reconcileInterval, 3
	} else if r.Published != nil {
		least = 5 * time.Second
	}
	compacted := time.Now()
	for pause := least; wait.Sleep(ctx, pause) == nil; {
		started := time.Now()
		if pause = least; !r.dirty.Swap(false) {
			continue
		}
		err := r.eachTally(ctx, (*clickhouse.Tally).Publish)
		if err == nil && r.Published != nil {
			r.Published()
		}
		if pause = max(least, rest*time.Since(started)); err == nil && time.Since(compacted) > time.Minute {
			compacted, err = time.Now(), r.compact(ctx)
		}
		if err != nil && ctx.Err() == nil {
			slog.Warn("could not publish the totals so far", "cause", err)
			r.dirty.Store(true)
		}
	}
}

// compact frees what the later readings of each topic have replaced.
func (r *run) compact(ctx context.Context) (err error) {
	for _, t := range r.targets {
		t.mu.Lock()
		if len(t.chain) > 0 && err == nil {
			t.chain, err = t.tally.Free(ctx, t.chain)
		}
		t.mu.Unlock()
	}
	return err
}

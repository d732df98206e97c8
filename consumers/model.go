package consumers

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"caravan/clickhouse"
	"caravan/internal/model"
	"caravan/internal/probe"
	"caravan/topics"
)

// Model is a member of one model's group.
type Model struct {
	Name        string
	Client      *model.Client
	Decoding    probe.Decoding
	Concurrency int           // Calls in flight.
	Set         *probe.Set    // The one set to answer; nil for all that are asked of the model.
	Drain       time.Duration // How long calls in flight may go on once it is told to stop.
}

const (
	promptsPerPoll = 1000
	tickInterval   = 200 * time.Millisecond
	flushInterval  = 2 * time.Second // While calls are under way. A crash loses the replies of that long.
	flushGrace     = 5 * time.Second

	// revokeGrace is how long calls in flight may hold up a rebalance, so that their new
	// owner need not make them again. It is well inside the group's 60 s limit.
	revokeGrace = 10 * time.Second
)

// Answer answers prompts until ctx ends. If the model is dropped, it returns that clickhouse.Drop.
func Answer(ctx context.Context, store *clickhouse.Store, cluster *topics.Cluster, m Model) error {
	library := newLibrary(store, m.Set)
	life, err := store.Drops.Watch(ctx)
	if ctx.Err() != nil {
		return nil
	} else if err != nil {
		return err
	}
	return runSessions(ctx, cluster, m.topics(store, cluster, life), func(ctx context.Context, subscribe <-chan string) error {
		watch, err := store.Drops.Watch(ctx)
		if ctx.Err() != nil {
			return nil
		} else if err != nil {
			return err
		}
		size := max(4*promptsPerPoll, 8*m.Concurrency)
		w := &modelWorker{
			Model: m, store: store, cluster: cluster, library: library, watch: watch, size: size, ledger: ledger{}, calls: map[string]*call{},
			trials: map[string]*trial{}, claims: &probe.Claims{Store: store, Name: m.Name, Decoding: m.Decoding, Watch: watch},
			polled: make(chan []*kgo.Record), room: make(chan struct{}, 1), revoked: make(chan *revocation),
			queue: newCallQueue(), results: make(chan *call, size+promptsPerPoll), stopped: make(chan struct{}),
		}
		return w.outliveDrops(ctx, w.stay(ctx, subscribe))
	})
}

// checkDrops returns any drop that may concern this worker's model, and that came after the worker joined its group.
func (w *modelWorker) checkDrops(ctx context.Context) error {
	drops, err := w.store.Drops.Since(ctx, w.watch, w.Name)
	if len(drops) > 0 {
		return drops[0]
	}
	return err
}

// outliveDrops deletes the answers that the worker stored after a drop, and then lets it join its group again. Prompts that are still wanted are asked again.
func (w *modelWorker) outliveDrops(ctx context.Context, cause error) error {
	if cause == nil {
		return nil
	}
	ctx, stop := withGrace(ctx, flushGrace)
	defer stop()
	if _, dropped := errors.AsType[clickhouse.Drop](w.checkDrops(ctx)); !dropped {
		return cause
	}
	return w.store.Drops.EraseLate(ctx, w.Name)
}

// modelWorker is one stay in the group. Polling and calling have goroutines of their
// own, so no call is too slow for the group. All the state belongs to the one in loop.
type modelWorker struct {
	Model
	store   *clickhouse.Store
	cluster *topics.Cluster
	library *library
	watch   clickhouse.Watch
	client  *kgo.Client
	size    int // The most records taken but not yet stored.

	polled  chan []*kgo.Record
	room    chan struct{} // Lets the poller poll once.
	revoked chan *revocation
	queue   *callQueue
	results chan *call
	stopped chan struct{}

	ledger   ledger
	open     int               // Records taken and not yet stored. Those that only wait to be committed take no room.
	calls    map[string]*call  // By request, from its first prompt until its reply is stored.
	trials   map[string]*trial // By set.
	claims   *probe.Claims
	finished []*call
	ready    []*entry  // Prompts with an answer to store.
	storedAt time.Time // When a flush last had anything to store.
}

// revocation is partitions that the group is taking away. It waits until done is closed.
type revocation struct {
	partitions map[string][]int32
	deadline   time.Time
	done       chan struct{}
}

func (w *modelWorker) stay(ctx context.Context, subscribe <-chan string) error {
	client, leave, err := join(ctx, w.cluster, w.cluster.ModelGroup(w.Name), subscribe,
		// One partition can fill a fetch, so that a context's prompts come in one run, and a server need not go back to it.
		kgo.FetchMaxPartitionBytes(4<<20), kgo.FetchMaxBytes(4<<20), kgo.FetchMaxWait(500*time.Millisecond),
		kgo.OnPartitionsRevoked(w.onRevoke(revokeGrace)), kgo.OnPartitionsLost(w.onRevoke(0)))
	if err != nil {
		return err
	}
	w.client = client
	defer leave()

	calling, stopCalls := withGrace(ctx, w.Drain)
	storing, stopStoring := withGrace(ctx, w.Drain+flushGrace)
	defer stopStoring()
	ctx, stop := context.WithCancel(ctx)
	var background sync.WaitGroup
	var pollErr error
	background.Go(func() { pollErr = w.poll(ctx); stop() })
	for range w.Concurrency {
		background.Go(func() { w.makeCalls(ctx, calling) })
	}

	err = w.loop(ctx, storing)
	close(w.stopped)
	if stop(); err != nil {
		stopCalls()
	}
	background.Wait()
	stopCalls()
	for range len(w.results) {
		_ = w.collect(<-w.results) // A call that was cut off is made again by whoever comes next.
	}
	if errors.Is(err, probe.ErrSwapped) {
		return err // What was still in flight is no more to be trusted.
	}
	return errors.Join(err, pollErr, w.flush(storing))
}

func (w *modelWorker) onRevoke(grace time.Duration) func(context.Context, *kgo.Client, map[string][]int32) {
	return func(_ context.Context, _ *kgo.Client, partitions map[string][]int32) {
		if len(partitions) == 0 {
			return
		}
		r := &revocation{partitions, time.Now().Add(grace), make(chan struct{})}
		select {
		case w.revoked <- r:
		case <-w.stopped:
		}
		select {
		case <-r.done:
		case <-w.stopped:
		}
	}
}

func (w *modelWorker) poll(ctx context.Context) error {
	for {
		select {
		case <-w.room:
		case <-ctx.Done():
			return nil
		}
		fetches := w.client.PollRecords(ctx, promptsPerPoll)
		if err := refusal(fetches); err != nil {
			return fmt.Errorf("Kafka refuses the worker: %w", err)
		}
		select {
		case w.polled <- fetches.Records():
		case <-ctx.Done():
		}
		// Only now, so that loop has seen every record of a partition before it hears of its loss.
		w.client.AllowRebalance()
	}
}

func (w *modelWorker) makeCalls(taking, calling context.Context) {
	for {
		calls := w.queue.take(taking, w.Client)
		if calls == nil {
			return
		}
		requests := make([]probe.Request, len(calls))
		for i, c := range calls {
			requests[i] = c.request
		}
		traced, origins := model.Trace(calling)
		for i, result := range probe.Ask(traced, w.Client, requests...) {
			calls[i].reply, calls[i].err, calls[i].origins = result.Reply, result.Err, *origins
			w.results <- calls[i]
		}
	}
}

// isIdle reports whether every call that has been asked for has ended.
func (w *modelWorker) isIdle() bool { return len(w.finished) == len(w.calls) }

func (w *modelWorker) loop(ctx, storing context.Context) error {
	var revoking *revocation
	ticks := time.Tick(tickInterval)
	for polling := false; ; {
		if !polling && revoking == nil && w.open+promptsPerPoll <= w.size {
			polling = true
			w.room <- struct{}{}
		}
		var err error
		select {
		case <-ctx.Done():
			return nil
		case records := <-w.polled:
			polling = false
			err = w.admit(storing, records)
		case c := <-w.results:
			err = w.collect(c)
			// When no call is left there is nothing to wait for, unless a quick server would then cause a stream of tiny writes.
			isDue := (w.isIdle() && time.Since(w.storedAt) >= tickInterval) || len(w.finished) >= promptsPerPoll
			if err == nil && isDue {
				err = w.flush(storing)
			}
		case revoking = <-w.revoked:
			w.withdraw(revoking.partitions)
		case <-ticks:
			err = w.conclude(storing)
			if err == nil && (revoking != nil || w.isIdle() || len(w.ready) >= promptsPerPoll || time.Since(w.storedAt) >= flushInterval) {
				err = w.flush(storing)
			}
			if revoking != nil && (!w.ledger.busy(revoking.partitions) || time.Now().After(revoking.deadline)) {
				w.ledger.forget(revoking.partitions)
				close(revoking.done)
				revoking = nil
			}
		}
		if err != nil && (ctx.Err() == nil || errors.Is(err, probe.ErrSwapped)) {
			return err
		}
	}
}

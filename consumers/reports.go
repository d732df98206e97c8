package consumers

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"caravan/clickhouse"
)

const reportInterval = time.Second

// reports gathers what a member's threads have to say of their shards, so that it takes few inserts.
type reports struct {
	store *clickhouse.Store
	news  chan struct{} // Something is to be stored at once. It is closed when all readings have ended.
	rows  chan []clickhouse.BlockCounts

	mu     sync.Mutex
	latest map[uint64]clickhouse.Reading // By attempt.
}

func newReports(store *clickhouse.Store, threads int) *reports {
	return &reports{store: store, news: make(chan struct{}, 1), rows: make(chan []clickhouse.BlockCounts, 2*threads), latest: map[uint64]clickhouse.Reading{}}
}

func (r *reports) put(report clickhouse.Reading) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.latest[report.Attempt] = report; report.State != clickhouse.ReadingOn {
		r.hurry()
	}
}

// add waits if the store has fallen behind.
func (r *reports) add(ctx context.Context, rows []clickhouse.BlockCounts) error {
	if len(r.rows) >= cap(r.rows)/2 {
		r.hurry()
	}
	select {
	case r.rows <- rows:
	case <-ctx.Done():
	}
	return ctx.Err()
}

func (r *reports) hurry() {
	select {
	case r.news <- struct{}{}:
	default:
	}
}

func (r *reports) end() { close(r.news) }

// save stores a reading that has ended at once, after its rows, and the others every second, to show that they go on.
func (r *reports) save(ctx context.Context) error {
	ticks := time.Tick(reportInterval)
	for more := true; more; {
		select {
		case <-ctx.Done():
			return nil
		case <-ticks:
		case _, more = <-r.news:
		}
		r.mu.Lock()
		readings := slices.Collect(maps.Values(r.latest))
		maps.DeleteFunc(r.latest, func(_ uint64, reading clickhouse.Reading) bool { return reading.State != clickhouse.ReadingOn })
		r.mu.Unlock()
		var rows []clickhouse.BlockCounts
		for range len(r.rows) {
			rows = append(rows, <-r.rows...)
		}
		if err := r.store.Blocks.Save(ctx, rows); err != nil {
			return err
		}
		if err := r.store.Tickets.SaveReports(ctx, readings); err != nil {
			return err
		}
	}
	return nil
}

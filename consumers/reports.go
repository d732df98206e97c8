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
	news  chan struct{} // A reading has ended. It is closed once all have.

	mu     sync.Mutex
	latest map[uint64]clickhouse.Reading // By attempt.
	rows   []clickhouse.BlockCounts
}

func newReports(store *clickhouse.Store) *reports {
	return &reports{store: store, news: make(chan struct{}, 1), latest: map[uint64]clickhouse.Reading{}}
}

func (r *reports) put(report clickhouse.Reading, rows []clickhouse.BlockCounts) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.latest[report.Attempt], r.rows = report, append(r.rows, rows...); report.State != clickhouse.ReadingOn {
		select {
		case r.news <- struct{}{}:
		default:
		}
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
		rows, readings := r.rows, slices.Collect(maps.Values(r.latest))
		r.rows = nil
		maps.DeleteFunc(r.latest, func(_ uint64, reading clickhouse.Reading) bool { return reading.State != clickhouse.ReadingOn })
		r.mu.Unlock()
		if err := r.store.SaveBlocks(ctx, rows); err != nil {
			return err
		}
		if err := r.store.SaveReadings(ctx, readings); err != nil {
			return err
		}
	}
	return nil
}

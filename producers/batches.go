package producers

import (
	"context"
	"math/rand/v2"
	"sync"

	"caravan/clickhouse"
)

// batchWeight is how much text shares a partition of block rows before new attempts start another.
const batchWeight = 1 << 30

// batches tracks which partitions of block rows still have attempts to seal.
type batches struct {
	mu      sync.Mutex
	current uint64
	weight  int
	open    map[uint64]int
}

func (b *batches) join() uint64 {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.open == nil {
		b.open, b.weight = map[uint64]int{}, batchWeight
	}
	if b.weight >= batchWeight {
		b.current, b.weight = rand.Uint64()|1, 0
	}
	b.open[b.current]++
	return b.current
}

func (b *batches) grow(text int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.weight += max(text, minimumWeight)
}

func (b *batches) leave(batch uint64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.open[batch]--
}

// drop frees the batches that are over, or all of them.
func (b *batches) drop(ctx context.Context, store *clickhouse.Store, all bool) error {
	var over []uint64
	b.mu.Lock()
	for batch, attempts := range b.open {
		if all || (attempts == 0 && batch != b.current) {
			over = append(over, batch)
			delete(b.open, batch)
		}
	}
	b.mu.Unlock()
	for _, batch := range over {
		if err := store.Blocks.DropBatch(ctx, batch); err != nil {
			return err
		}
	}
	return nil
}

package clickhouse

import "sync"

// News is what counters have stored through the same Store. A producer beside them hears of it at once, and need not ask.
type News struct {
	Arrived chan struct{}

	blocks []BlockID
	from   *newsroom
}

type newsroom struct {
	mu      sync.Mutex
	readers map[*News]bool
}

// News starts gathering, until Close.
func (r Blocks) News() *News {
	n := &News{Arrived: make(chan struct{}, 1), from: r.store.news}
	r.store.news.mu.Lock()
	defer r.store.news.mu.Unlock()
	r.store.news.readers[n] = true
	return n
}

// Blocks returns those that have been stored since the last call.
func (n *News) Blocks() (blocks []BlockID) {
	n.from.mu.Lock()
	defer n.from.mu.Unlock()
	blocks, n.blocks = n.blocks, nil
	return blocks
}

// Close stops gathering.
func (n *News) Close() {
	n.from.mu.Lock()
	defer n.from.mu.Unlock()
	delete(n.from.readers, n)
}

func (r *newsroom) tell(blocks []BlockID) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for n := range r.readers {
		n.blocks = append(n.blocks, blocks...)
		select {
		case n.Arrived <- struct{}{}:
		default:
		}
	}
}

package evidence

import (
	"math"
	"slices"
	"sync"

	"caravan/clickhouse"
)

// keptAttempts bounds the memory of a counter's ranks. Forgetting an attempt's ranks only means that more of its passages are stored.
const keptAttempts = 16

// ranks holds, for each spelling and then each pair, the lowest ranks seen in one attempt. The passages that are finally drawn are those of
// the lowest ranks, so a passage need not be stored once enough lower ones have been seen, whoever stores those.
type ranks struct {
	attempt uint64
	size    int

	sync.Mutex
	bars   []uint64 // By spelling: the highest rank that can still be drawn.
	lowest map[uint32][]uint64
}

// meet takes a rank that is not over the bar. One that it has met before, as in a block that is delivered twice, changes nothing.
func (r *ranks) meet(spelling uint32, rank uint64) {
	lowest := r.lowest[spelling]
	at, known := slices.BinarySearch(lowest, rank)
	if known {
		return
	}
	if lowest = slices.Insert(lowest, at, rank); len(lowest) >= r.size {
		lowest = lowest[:r.size]
		r.bars[spelling] = lowest[r.size-1]
	}
	r.lowest[spelling] = lowest
}

// admits meets a rank if it is not over the bar, and reports whether it was.
func (r *ranks) admits(spelling uint32, rank uint64) bool {
	r.Lock()
	defer r.Unlock()
	if rank > r.bars[spelling] {
		return false
	}
	r.meet(spelling, rank)
	return true
}

// attempts holds the ranks of the last few.
type attempts struct {
	size int

	mu     sync.Mutex
	bars   []uint64 // From the shards that are sealed.
	recent []*ranks // The latest used is last.
}

func newAttempts(spellings, size int) *attempts {
	return &attempts{size: size, bars: slices.Repeat([]uint64{math.MaxUint64}, spellings)}
}

func (a *attempts) of(attempt uint64) (r *ranks) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if i := slices.IndexFunc(a.recent, func(r *ranks) bool { return r.attempt == attempt }); i >= 0 {
		r = a.recent[i]
		a.recent = slices.Delete(a.recent, i, i+1)
	} else {
		r = &ranks{attempt: attempt, size: a.size, bars: slices.Clone(a.bars), lowest: map[uint32][]uint64{}}
		a.recent = slices.Delete(a.recent, 0, max(0, len(a.recent)-keptAttempts+1))
	}
	a.recent = append(a.recent, r)
	return r
}

// Lower tells later attempts the highest rank that can still be drawn for each spelling and pair, given the shards that are sealed.
func (j *Job) Lower(bars map[clickhouse.Drawn]uint64) {
	a := j.draw.attempts
	a.mu.Lock()
	defer a.mu.Unlock()
	for i := range a.bars {
		var drawn clickhouse.Drawn
		if pair := i - len(j.Spellings); pair < 0 {
			drawn.Text = j.Spellings[i]
		} else {
			drawn = j.Pairing.Pair(pair)
		}
		if bar, ok := bars[drawn]; ok {
			a.bars[i] = min(a.bars[i], bar)
		}
	}
}

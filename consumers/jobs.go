package consumers

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"caravan/clickhouse"
	"caravan/internal/evidence"
)

// keptJobs bounds memory: an automaton takes about 100 MB for CAMeL-2.
const keptJobs = 3

// jobs holds the last few. It is safe for concurrent use.
type jobs struct {
	store *clickhouse.Store

	mu     sync.Mutex
	recent []*job // The latest used is last.
}

type job struct {
	*evidence.Job
	lowerAt time.Time // When next to ask which ranks can still be drawn.
}

func newJobs(store *clickhouse.Store, member Blocks) *jobs {
	j := &jobs{store: store}
	if member.Coming != nil {
		j.mu.Lock()
		go func() {
			defer j.mu.Unlock()
			_, _ = j.compile(*member.Coming) // If it fails, so will get.
		}()
	}
	return j
}

func (j *jobs) get(ctx context.Context, id string) (found *job, err error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if i := slices.IndexFunc(j.recent, func(each *job) bool { return each.ID == id }); i >= 0 {
		found = j.recent[i]
		j.recent = append(slices.Delete(j.recent, i, i+1), found)
	} else if stored, err := j.store.Jobs.Get(ctx, id); err != nil {
		return nil, err
	} else if stored == nil {
		return nil, unusable{fmt.Errorf("the job %.40q is not in this store", id)}
	} else if found, err = j.compile(*stored); err != nil {
		return nil, err
	}
	if found.Search.Passages == 0 || time.Now().Before(found.lowerAt) {
		return found, nil
	}
	asked := time.Now()
	bars, err := j.store.Searches.Bars(ctx, found.Search)
	found.Lower(bars)
	found.lowerAt = time.Now().Add(max(2*time.Second, 20*time.Since(asked)))
	return found, err
}

func (j *jobs) compile(stored clickhouse.Job) (*job, error) {
	rules, err := stored.Language()
	if err != nil {
		return nil, unusable{err}
	}
	search, err := stored.Sought()
	if err != nil {
		return nil, unusable{err}
	}
	compiled, err := evidence.Compile(stored, rules, search)
	if err != nil {
		return nil, err
	}
	j.recent = append(slices.Delete(j.recent, 0, max(0, len(j.recent)-keptJobs+1)), &job{Job: compiled})
	return j.recent[len(j.recent)-1], nil
}

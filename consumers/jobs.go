package consumers

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"caravan/clickhouse"
	"caravan/internal/language"
)

// keptJobs bounds memory: an automaton takes about 100 MB for CAMeL-2.
const keptJobs = 3

// jobs holds what has been prepared for the last few jobs. It is safe for concurrent use.
type jobs[T any] struct {
	store   *clickhouse.Store
	prepare func(*clickhouse.Job, *language.Rules) (T, error)

	mu     sync.Mutex
	recent []preparedJob[T] // The latest used is last.
}

type preparedJob[T any] struct {
	id       string
	prepared T
}

func (j *jobs[T]) get(ctx context.Context, id string) (prepared T, err error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if i := slices.IndexFunc(j.recent, func(p preparedJob[T]) bool { return p.id == id }); i >= 0 {
		job := j.recent[i]
		j.recent = append(slices.Delete(j.recent, i, i+1), job)
		return job.prepared, nil
	}
	stored, err := j.store.Job(ctx, id)
	switch {
	case err != nil:
		return prepared, err
	case stored == nil:
		return prepared, unusable{fmt.Errorf("the job %.40q is not in this store", id)}
	}
	rules, err := stored.Language()
	if err != nil {
		return prepared, unusable{err}
	}
	if prepared, err = j.prepare(stored, rules); err == nil {
		j.recent = append(slices.Delete(j.recent, 0, max(0, len(j.recent)-keptJobs+1)), preparedJob[T]{id, prepared})
	}
	return prepared, err
}

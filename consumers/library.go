package consumers

import (
	"context"
	"fmt"

	"caravan/clickhouse"
	"caravan/internal/benchmark"
	"caravan/internal/task/probe"
	"caravan/topics"
)

// unusable is why a record can never be answered.
type unusable struct{ error }

// library finds what a prompt refers to, reading each benchmark version once.
type library struct {
	store      *clickhouse.Store
	sets       map[string]*clickhouse.PromptSet
	benchmarks map[[3]string]*benchmark.Benchmark
}

func newLibrary(store *clickhouse.Store) *library {
	return &library{store, map[string]*clickhouse.PromptSet{}, map[[3]string]*benchmark.Benchmark{}}
}

// question decodes a record, and fills in all of answer but the reply.
func (l *library) question(ctx context.Context, value []byte, answer *clickhouse.Answer) (probe.Question, error) {
	record, err := topics.DecodePrompt(value)
	if err != nil {
		return probe.Question{}, unusable{err}
	}
	set := l.sets[record.Set]
	if set == nil {
		if set, err = l.store.PromptSet(ctx, record.Set); err != nil {
			return probe.Question{}, err
		} else if set == nil {
			return probe.Question{}, unusable{fmt.Errorf("the prompt set %.40q is not in this store", record.Set)}
		}
		l.sets[record.Set] = set
	}
	version := [3]string{set.Benchmark, set.Version}
	if set.Task == probe.POS { // Its sentences are added to the benchmark's contexts.
		version[2] = set.ID
	}
	if l.benchmarks[version] == nil {
		if l.benchmarks[version], err = probe.Source(ctx, l.store, *set); err != nil {
			return probe.Question{}, err
		}
	}
	prompt := clickhouse.Prompt{EntityID: record.EntityID, Lang: record.Lang, ContextID: record.ContextID}
	q, err := probe.Resolve(l.benchmarks[version], set.Task, prompt)
	if err != nil {
		return probe.Question{}, unusable{err}
	}
	*answer = clickhouse.Answer{
		Prompt: prompt, Set: set.ID, Task: set.Task, Benchmark: set.Benchmark,
		Type: q.Entity.Type, Culture: q.Entity.Culture, Country: q.Entity.Country, TypeWord: q.TypeWord, Spelling: q.Spelling,
	}
	return q, nil
}

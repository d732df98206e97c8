package consumers

import (
	"context"
	"errors"
	"fmt"

	"caravan/clickhouse"
	"caravan/internal/benchmark"
	"caravan/internal/probe"
	"caravan/topics"
)

// unusable is why a record can never be answered.
type unusable struct{ error }

// library finds what a prompt refers to, reading each benchmark version once.
type library struct {
	store      *clickhouse.Store
	sets       map[string]openSet
	benchmarks map[[3]string]*benchmark.Benchmark
}

type openSet struct {
	*clickhouse.PromptSet
	source *probe.Source
}

// These bound the memory of a long-lived worker.
const mostOpenSets, mostOpenBenchmarks = 64, 4

// newLibrary starts with the benchmark of a set that this process has drawn, if any.
func newLibrary(store *clickhouse.Store, drawn *probe.Set) *library {
	l := &library{store, map[string]openSet{}, map[[3]string]*benchmark.Benchmark{}}
	if drawn != nil {
		l.benchmarks[[3]string{drawn.Benchmark, drawn.Version, drawn.Extras}] = drawn.DrawnFrom()
	}
	return l
}

func (l *library) open(ctx context.Context, id string) (set openSet, err error) {
	if set, ok := l.sets[id]; ok {
		return set, nil
	}
	if set.PromptSet, err = l.store.Sets.Get(ctx, id); err != nil {
		return set, err
	} else if set.PromptSet == nil {
		return set, unusable{fmt.Errorf("the prompt set %.40q is not in this store", id)}
	}
	key := [3]string{set.Benchmark, set.Version, set.Extras}
	if len(l.sets) >= mostOpenSets {
		clear(l.sets)
	}
	if l.benchmarks[key] == nil {
		b, err := l.store.Benchmarks.GetWithExtras(ctx, set.Benchmark, set.Version, set.Extras)
		if err != nil {
			return set, err
		}
		if len(l.benchmarks) >= mostOpenBenchmarks {
			clear(l.benchmarks)
		}
		l.benchmarks[key] = b
	}
	if set.source, err = probe.OpenSource(ctx, l.store, *set.PromptSet, l.benchmarks[key]); err == nil {
		l.sets[id] = set
	} else if errors.Is(err, probe.ErrOtherRules) {
		err = unusable{err}
	}
	return set, err
}

// pose decodes a record, and renders its prompt for a kind of model.
func (l *library) pose(ctx context.Context, value []byte, decoding probe.Decoding, kind string) (probe.Posed, error) {
	record, err := topics.DecodePrompt(value)
	if err != nil {
		return probe.Posed{}, unusable{err}
	}
	set, err := l.open(ctx, record.Set)
	if err != nil {
		return probe.Posed{}, err
	}
	posed, err := decoding.Pose(set.source, set.PromptSet, clickhouse.Prompt{EntityID: record.EntityID, Lang: record.Lang, ContextID: record.ContextID}, kind)
	if err != nil {
		return posed, unusable{err}
	}
	return posed, nil
}

package probing

import (
	"cmp"
	"context"

	"caravan/clickhouse"
	"caravan/internal/benchmark"
	"caravan/internal/probe"
)

// Asked renders again what a model read in a set. spelling is the entity as its answer has it.
type Asked func(p clickhouse.Prompt, spelling string) (string, error)

// Recall returns that for a model, given the benchmark as the set has it.
func Recall(ctx context.Context, store *clickhouse.Store, name string, set clickhouse.PromptSet, b *benchmark.Benchmark) (Asked, error) {
	source, err := probe.OpenSource(ctx, store, set, b)
	if err != nil {
		return nil, err
	}
	bound, err := store.Models.Get(ctx, name)
	if err != nil {
		return nil, err
	}
	bound = cmp.Or(bound, &clickhouse.Model{})
	decoding, err := probe.ParseDecoding(bound.Decoding)
	if err != nil {
		return nil, err
	}
	return func(p clickhouse.Prompt, spelling string) (string, error) {
		question, err := source.Resolve(p)
		if err != nil {
			return "", err
		}
		return decoding.Render(question.Spelt(spelling), bound.Kind).Text, nil
	}, nil
}

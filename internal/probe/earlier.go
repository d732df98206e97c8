package probe

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"caravan/clickhouse"
	"caravan/internal/benchmark"
)

// RenderEarlier gives the answers of earlier releases their prompts. A prompt is stored only if it gives the very request that was answered.
func RenderEarlier(ctx context.Context, store *clickhouse.Store) error {
	notice := time.AfterFunc(5*time.Second, func() { slog.Info("rendering the prompts of earlier answers, once") })
	defer notice.Stop()
	loaded := map[[3]string]*benchmark.Benchmark{} // Most runs are of the same one, which is slow to read.
	return store.Answers.EachUnrendered(ctx, func(run clickhouse.Subscription) error {
		set, err := store.Sets.Get(ctx, run.Set)
		if set == nil {
			return err
		}
		key := [3]string{set.Benchmark, set.Version, set.Extras}
		if loaded[key] == nil {
			if loaded[key], err = store.Benchmarks.GetWithExtras(ctx, set.Benchmark, set.Version, set.Extras); err != nil {
				return err
			}
		}
		return renderRun(ctx, store, run, set, loaded[key])
	})
}

func renderRun(ctx context.Context, store *clickhouse.Store, run clickhouse.Subscription, set *clickhouse.PromptSet, b *benchmark.Benchmark) error {
	bound, err := store.Models.Get(ctx, run.Model)
	if err != nil {
		return err
	}
	bound = cmp.Or(bound, &clickhouse.Model{})
	decoding, err := ParseDecoding(bound.Decoding)
	if err != nil {
		return err
	}
	source, err := OpenSource(ctx, store, *set, b)
	if err != nil { // The replies are of use all the same.
		slog.Warn("the prompts of some earlier answers cannot be rendered again", "model", run.Model, "set", run.Set, "cause", err)
		return ctx.Err()
	}
	return store.Answers.Render(ctx, run, func(a clickhouse.Unrendered) string {
		posed, err := decoding.Pose(source, set, a.Prompt, bound.Kind)
		if err != nil || posed.Key != a.Request {
			return ""
		}
		return posed.TextAs(a.Spelling)
	})
}

package study

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"caravan/clickhouse"
	"caravan/internal/benchmark"
	"caravan/internal/model"
	"caravan/internal/probe"
	"caravan/producers"
)

// ProbeOptions is how one run of a probe goes, which changes no result.
type ProbeOptions struct {
	Workers     int // Each adds the model's concurrency. 0 leaves the calls to `caravan worker model`.
	RetryFailed bool
	DryRun      bool
}

// Probe asks a model the prompts of each task that it has not answered, and returns the sets' ids.
func (s *Study) Probe(ctx context.Context, spec ModelSpec, options ProbeOptions) (ids []string, err error) {
	if err := spec.check(); err != nil {
		return nil, err
	}
	b, sets, err := s.planProbe(ctx, spec)
	if err != nil {
		return nil, err
	}
	if options.DryRun {
		return nil, s.preview(b, sets, spec)
	}
	bound, wanted, err := s.checkBinding(ctx, spec, model.Identity{})
	if err != nil {
		return nil, err
	}
	run := clickhouse.Run{Model: spec.Name}
	if options.RetryFailed {
		if run.RetryBefore, err = s.store.Now(ctx); err != nil {
			return nil, err
		}
	}

	var c *connection
	defer func() { c.close() }()
	// Even with nothing left to ask, a new address must not pass another model off as this one.
	moved := bound != nil && wanted.URL != "" && wanted.URL != bound.URL
	var failed clickhouse.Progress
	for _, set := range sets {
		ids, run.Set = append(ids, set.ID), set.ID
		before, err := s.store.Progress(ctx, run)
		if err != nil {
			return nil, err
		}
		after, complete := before, before.Answered+before.Failed >= set.Prompts
		if c == nil && options.Workers > 0 && (!complete || moved) {
			if c, err = s.connect(ctx, spec, options.Workers, s.Patience); err != nil {
				return nil, err
			}
		}
		if !complete {
			if after, err = s.ask(ctx, c, producers.Probe{Run: run, Set: set, Benchmark: b, Patience: s.Patience}); err != nil {
				return nil, err
			}
		}
		s.printf("%s, %s: %s of %s answered (%s before this run), %s failed; prompt set %s\n", spec.Name, set.Task,
			comma(after.Answered), plural(set.Prompts, "prompt"), comma(before.Answered), comma(after.Failed), set.ID)
		if after.Failed > 0 {
			failed.Failed, failed.Cause = failed.Failed+after.Failed, after.Cause
		}
	}
	if failed.Failed > 0 {
		return ids, fmt.Errorf("%s failed and will count neither as right nor as wrong (the failed_prompts view has every cause; --retry-failed asks again). One cause: %s",
			plural(failed.Failed, "prompt"), failed.Cause)
	}
	return ids, nil
}

func (s *Study) ask(ctx context.Context, c *connection, p producers.Probe) (state clickhouse.Progress, err error) {
	if err := s.openAll(ctx); err != nil {
		return state, err
	}
	var work func(context.Context) error
	if c != nil {
		c.Set, c.Drain = p.Set.ID, 500*time.Millisecond
		work = func(ctx context.Context) error { return s.answer(ctx, c) }
	}
	err = withWorker(ctx, work, func(ctx context.Context) (err error) {
		state, err = producers.Ask(ctx, s.store, s.cluster, p)
		return err
	})
	return state, err
}

func (s *Study) planProbe(ctx context.Context, spec ModelSpec) (*benchmark.Benchmark, []*probe.Set, error) {
	info, err := s.benchmark(ctx)
	if err != nil {
		return nil, nil, err
	}
	b, err := s.store.Benchmark(ctx, info.Name, info.Version)
	if err != nil {
		return nil, nil, err
	}
	for lang := range spec.Templates {
		if !slices.Contains(info.Languages, lang) {
			return nil, nil, fmt.Errorf("the model has a template for %q, which is not a language of the benchmark", lang)
		}
	}
	if len(spec.Tasks) == 0 {
		spec.Tasks = List{probe.QA}
	}
	var sets []*probe.Set
	for _, task := range spec.Tasks {
		byDefault, ok := probe.DefaultSample[task]
		if !ok {
			return nil, nil, fmt.Errorf("--task takes %s, not %q", strings.Join(slices.Sorted(maps.Keys(probe.DefaultSample)), ", "), task)
		}
		selection := probe.Selection{Contexts: spec.Contexts, Types: spec.Types, Languages: spec.Languages}
		if selection.Sample, err = sampleSize(spec.Sample, byDefault); err != nil {
			return nil, nil, err
		}
		set, err := probe.NewSet(b, task, selection, spec.Seed)
		if err != nil {
			return nil, nil, err
		}
		sets = append(sets, set)
	}
	return b, sets, nil
}

// preview prints the size of each set, and a few prompts from across it.
func (s *Study) preview(b *benchmark.Benchmark, sets []*probe.Set, spec ModelSpec) error {
	for _, set := range sets {
		s.printf("%s: %s in prompt set %s. For example:\n", set.Task, plural(set.Prompts, "prompt"), set.ID)
		step, i := set.Prompts/4|1, uint64(0) // Odd, so that the languages take turns.
		for prompt := range set.All() {
			if i++; (i-1)%step != 0 || (i-1)/step >= 4 {
				continue
			}
			question, err := probe.Resolve(b, set.Task, prompt)
			if err != nil {
				return err
			}
			s.printf("\n    %s\n", strings.ReplaceAll(spec.decoding().Render(question).Text, "\n", "\n    "))
		}
		s.printf("\n")
	}
	return nil
}

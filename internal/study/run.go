// Package study prices the study that a settings file declares, and runs it.
package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	"caravan/internal/benchmark"
	"caravan/internal/config"
	"caravan/internal/counting"
	"caravan/internal/loading"
	"caravan/internal/probing"
	"caravan/internal/services"
	"caravan/internal/training"
)

var errNoStudy = errors.New("the study file declares no benchmark, corpora or models")

func declaresNothing(s *services.Services) bool {
	return s.Benchmark.Path == "" && len(s.Lexicons)+len(s.Corpora)+len(s.Samples)+len(s.Finetunes)+len(s.Models) == 0
}

// Display takes the result of each part of a run, as it is done.
type Display interface {
	Loaded(loading.Loaded)
	Lexicon(loading.Lexicon)
	Counted(counting.Counted)
	Sampled(counting.Sampled)
	training.Display
	Probed(probing.Summary)

	// Report writes the report on the benchmark that the settings choose, once all the other parts are done.
	Report(context.Context, *services.Services) error
}

// Run brings the declared study up to date. A part that fails does not hold up the others, nor the report, which flags what is missing.
func Run(ctx context.Context, s *services.Services, display Display) error {
	if declaresNothing(s) {
		return errNoStudy
	}
	parts, err := load(ctx, s, display)
	if err != nil {
		return err
	}
	var failures []error
	for _, s.Settings = range parts {
		failures = append(failures, run(ctx, s, display))
	}
	if err := cmp.Or(ctx.Err(), errors.Join(failures...)); err != nil {
		return err
	}
	return follow(ctx, s, parts, display)
}

// follow goes on with the corpora that are followed, once all else is done.
func follow(ctx context.Context, s *services.Services, parts []config.Settings, display Display) error {
	all, ctx := errgroup.WithContext(ctx)
	for _, part := range parts {
		for _, spec := range without(part.Corpora, func(c config.CorpusSpec) bool { return !c.Follow }) {
			own := *s // They have been opened.
			own.Settings = part
			all.Go(func() error { return count(ctx, &own, spec, display) })
		}
	}
	return all.Wait()
}

func count(ctx context.Context, s *services.Services, spec config.CorpusSpec, display Display) error {
	counted, err := counting.Count(ctx, s, spec)
	if err != nil {
		return err
	}
	display.Counted(counted)
	return counted.Err()
}

// load returns the study once for each of its benchmarks.
func load(ctx context.Context, s *services.Services, display Display) ([]config.Settings, error) {
	if s.Benchmark.Path == "" {
		return []config.Settings{s.Settings}, nil
	}
	loaded, err := loading.Load(ctx, s, s.Benchmark)
	if err != nil {
		return nil, err
	}
	var all []*benchmark.Benchmark
	for _, b := range loaded {
		display.Loaded(b)
		all = append(all, b.Benchmark)
	}
	return split(s.Settings, all)
}

// run does all that is declared for one benchmark.
func run(ctx context.Context, s *services.Services, display Display) error {
	var failures []error
	step := func(name string, do func() error) {
		if ctx.Err() != nil {
			return
		}
		if err := do(); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", name, err))
		}
	}
	for _, spec := range s.Lexicons {
		step("lexicon", func() error {
			lexicon, err := loading.LoadLexicon(ctx, s, spec)
			if err != nil {
				return err
			}
			display.Lexicon(lexicon)
			return nil
		})
	}
	for _, spec := range s.Corpora {
		step(spec.Name, func() error {
			follows := spec.Follow
			spec.Follow = false
			if err := count(ctx, s, spec, display); !follows || !errors.Is(err, counting.ErrEmpty) {
				return err
			}
			return nil
		})
	}
	for _, spec := range s.Samples {
		step("sampling "+spec.Corpus, func() error {
			sampled, err := counting.Sample(ctx, s, spec.OrPaper())
			if err != nil {
				return err
			}
			display.Sampled(sampled)
			return nil
		})
	}
	for _, spec := range s.Finetunes {
		step("training "+spec.Out, func() error { return training.Train(ctx, s, spec.OrPaper(), display) })
	}
	for _, model := range s.Models {
		probes, err := model.EachProbe()
		step(model.Name, func() error { return err })
		for _, spec := range probes {
			step(model.Name, func() error {
				return probing.Probe(ctx, s, spec, probing.Options{Workers: min(1, s.Count.Workers)}, display.Probed)
			})
		}
	}
	if s.Report.Out != "" {
		step("report", func() error { return display.Report(ctx, s) })
	}
	return cmp.Or(ctx.Err(), errors.Join(failures...))
}

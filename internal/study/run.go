package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"caravan/internal/present/report"
)

var errNoStudy = errors.New("the study file declares no benchmark, corpora or models")

func (s *Study) declaresNothing() bool {
	return s.Benchmark.Path == "" && len(s.Lexicons)+len(s.Corpora)+len(s.Samples)+len(s.Finetunes)+len(s.Models) == 0
}

// Run brings the declared study up to date. A part that fails does not hold up the others, nor the report, which flags what is missing.
func (s *Study) Run(ctx context.Context) (err error) {
	if s.declaresNothing() {
		return errNoStudy
	}
	if s.Benchmark.Path != "" {
		if s.Benchmark.Name, err = s.Load(ctx, s.Benchmark); err != nil {
			return err
		}
	}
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
		step("lexicon", func() error { return s.LoadLexicon(ctx, spec) })
	}
	for _, spec := range s.Corpora {
		step(spec.Name, func() error { return s.CountCorpus(ctx, spec) })
	}
	for _, spec := range s.Samples {
		step("sampling "+spec.Corpus, func() error { return s.Sample(ctx, spec.OrPaper()) })
	}
	for _, spec := range s.Finetunes {
		step("training "+spec.Out, func() error { return s.Finetune(ctx, spec.OrPaper(), false) })
	}
	for _, model := range s.Models {
		probes, err := model.probes()
		step(model.Name, func() error { return err })
		for _, spec := range probes {
			step(model.Name, func() error { return s.Probe(ctx, spec, ProbeOptions{Workers: min(1, s.Count.Workers)}) })
		}
	}
	if s.Report.Out != "" {
		step("report", func() error { return s.WriteReport(ctx) })
	}
	return cmp.Or(ctx.Err(), errors.Join(failures...))
}

// WriteReport writes the report on a benchmark, and prints its findings.
func (s *Study) WriteReport(ctx context.Context) error {
	b, err := s.benchmark(ctx)
	if err != nil {
		return err
	}
	for _, spec := range s.Models {
		if err := s.saveSize(ctx, spec); err != nil {
			return err
		}
	}
	if err := s.store.SealSets(ctx); err != nil {
		return err
	}
	options := s.Report
	options.Out = cmp.Or(options.Out, report.DefaultFile)
	findings, err := report.Write(ctx, s.store, b, options)
	if err != nil {
		return err
	}
	for _, sentence := range findings {
		s.printf("- %s\n", sentence)
	}
	s.printf("The report is in %s\n", options.Out)
	return nil
}

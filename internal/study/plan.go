package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"caravan/clickhouse"
	"caravan/internal/benchmark"
	"caravan/internal/model"
	"caravan/internal/present/report"
	"caravan/internal/task/probe"
)

// planProbe draws a set for each task. kind is called only if a set depends on the kind of model.
func (s *Study) planProbe(ctx context.Context, spec ModelSpec, kind func() (string, error)) ([]*probe.Set, error) {
	info, b, err := s.loadedBenchmark(ctx)
	if err != nil {
		return nil, err
	}
	for lang := range spec.Templates {
		if !slices.Contains(info.Languages, lang) {
			return nil, fmt.Errorf("the model has a template for %q, which is not a language of the benchmark", lang)
		}
	}
	var sets []*probe.Set
	for _, task := range spec.tasks() {
		set, err := s.planSet(ctx, spec, task, b, kind)
		if err != nil {
			return nil, err
		}
		sets = append(sets, set)
	}
	return sets, nil
}

func (s *Study) planSet(ctx context.Context, spec ModelSpec, task string, b *benchmark.Benchmark, kind func() (string, error)) (*probe.Set, error) {
	selection, err := spec.selection(task)
	if err != nil {
		return nil, err
	}
	if task == probe.POS {
		selection.Samples, err = s.store.LatestSamples(ctx, clickhouse.BenchmarkInfo{Name: b.Name, Version: b.Version}, spec.Corpus)
		if len(selection.Samples) == 0 {
			return nil, cmp.Or(err, errors.New("part of speech needs sentences: run `caravan sample --corpus NAME` first"))
		}
		return probe.NewSentenceSet(ctx, s.store, b, selection)
	}
	if spec.Top > 0 {
		if _, selection.Frequency, err = s.frequencies(ctx, b, spec.Corpus, "", spec.Rule); err != nil {
			return nil, err
		}
	}
	if task == probe.Infill && probe.HasCausalContexts(b) {
		k, err := kind()
		if err != nil {
			return nil, err
		}
		selection.Causal = k != model.Masked
	}
	return probe.NewSet(b, task, selection, spec.Seed)
}

func (m ModelSpec) tasks() List {
	if len(m.Tasks) == 0 {
		return List{probe.QA}
	}
	return m.Tasks
}

func (m ModelSpec) selection(task string) (selection probe.Selection, err error) {
	known, ok := probe.Tasks[task]
	if !ok {
		return selection, fmt.Errorf("--task takes %s, not %q", strings.Join(slices.Sorted(maps.Keys(probe.Tasks)), ", "), task)
	}
	selection = probe.Selection{Contexts: m.Contexts, Types: m.Types, Languages: m.Languages}
	if task == probe.POS { // `caravan sample` chose its entities.
		return selection, nil
	}
	if task == probe.Tokens {
		selection.Contexts = 0
	}
	if m.Top > 0 {
		selection.Top, selection.Corpus, known.Sample = m.Top, m.Corpus, 0
		if m.Rule != report.Rules[0] {
			selection.Rule = m.Rule
		}
	} else if m.Rule != "" {
		return selection, errors.New("--rule goes with --top")
	} else if m.Corpus != "" && !slices.Contains(m.Tasks, probe.POS) {
		return selection, errors.New("--corpus goes with --top, or with --task pos")
	}
	selection.ReferenceSample = m.ReferenceSample
	selection.Sample, err = sampleSize(m.Sample, known.Sample)
	return selection, err
}

// preview prints the size of each set, and a few prompts from across it.
func (s *Study) preview(sets []*probe.Set, spec ModelSpec, kind string) error {
	for _, set := range sets {
		s.printf("%s: %s in prompt set %s. For example:\n", set.Task, plural(set.Prompts, "prompt"), set.ID)
		step, i := set.Prompts/4|1, uint64(0) // Odd, so that the languages take turns.
		for prompt := range set.All {
			if i++; (i-1)%step != 0 || (i-1)/step >= 4 {
				continue
			}
			question, err := probe.Resolve(set.From, set.Task, prompt)
			if err != nil {
				return err
			}
			s.printf("\n    %s\n", strings.ReplaceAll(spec.decoding().Render(question, kind).Text, "\n", "\n    "))
		}
		s.printf("\n")
	}
	return nil
}

package probing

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
	"caravan/internal/config"
	"caravan/internal/counting"
	"caravan/internal/loading"
	"caravan/internal/model"
	"caravan/internal/services"
	"caravan/internal/task/probe"
)

// planProbe draws a set for each task. kind is called only if a set depends on the kind of model.
func planProbe(ctx context.Context, s *services.Services, spec config.ModelSpec, kind func() (string, error)) ([]*probe.Set, error) {
	info, b, err := loading.Whole(ctx, s)
	if err != nil {
		return nil, err
	}
	for lang := range spec.Templates {
		if !slices.Contains(info.Languages, lang) {
			return nil, fmt.Errorf("the model has a template for %q, which is not a language of the benchmark", lang)
		}
	}
	var sets []*probe.Set
	for _, task := range Tasks(spec) {
		set, err := PlanSet(ctx, s, spec, task, b, kind)
		if err != nil {
			return nil, err
		}
		sets = append(sets, set)
	}
	return sets, nil
}

// PlanSet draws the set of one task.
func PlanSet(ctx context.Context, s *services.Services, spec config.ModelSpec, task string, b *benchmark.Benchmark, kind func() (string, error)) (*probe.Set, error) {
	selection, err := Selection(spec, task)
	if err != nil {
		return nil, err
	}
	if task == probe.POS {
		selection.Samples, err = s.Store.LatestSamples(ctx, clickhouse.BenchmarkInfo{Name: b.Name, Version: b.Version}, spec.Corpus)
		if len(selection.Samples) == 0 {
			return nil, cmp.Or(err, errors.New("part of speech needs sentences: run `caravan sample --corpus NAME` first"))
		}
		return probe.NewSentenceSet(ctx, s.Store, b, selection)
	}
	if spec.Top > 0 {
		if _, selection.Frequency, err = counting.Frequencies(ctx, s, b, spec.Corpus, "", spec.Rule); err != nil {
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

// Tasks is those that a model is to be asked.
func Tasks(m config.ModelSpec) config.List {
	if len(m.Tasks) == 0 {
		return config.List{probe.QA}
	}
	return m.Tasks
}

// Selection is the part of the benchmark that a model is to be asked in a task.
func Selection(m config.ModelSpec, task string) (selection probe.Selection, err error) {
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
		if m.Rule != config.Rules[0] {
			selection.Rule = m.Rule
		}
	} else if m.Rule != "" {
		return selection, errors.New("--rule goes with --top")
	} else if m.Corpus != "" && !slices.Contains(m.Tasks, probe.POS) {
		return selection, errors.New("--corpus goes with --top, or with --task pos")
	}
	selection.ReferenceSample = m.ReferenceSample
	selection.Sample, err = m.SampleSize(known.Sample)
	return selection, err
}

// Preview is a set, and a few prompts from across it.
type Preview struct {
	Set      *probe.Set
	Examples []string
}

func preview(set *probe.Set, spec config.ModelSpec, kind string) (Preview, error) {
	p := Preview{Set: set}
	step, i := set.Prompts/4|1, uint64(0) // Odd, so that the languages take turns.
	for prompt := range set.All {
		if i++; (i-1)%step != 0 || (i-1)/step >= 4 {
			continue
		}
		question, err := probe.Resolve(set.From, set.Task, prompt)
		if err != nil {
			return p, err
		}
		p.Examples = append(p.Examples, decodingOf(spec).Render(question, kind).Text)
	}
	return p, nil
}

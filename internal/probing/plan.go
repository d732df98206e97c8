package probing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"

	"caravan/clickhouse"
	"caravan/internal/benchmark"
	"caravan/internal/config"
	"caravan/internal/counting"
	"caravan/internal/language"
	"caravan/internal/loading"
	"caravan/internal/model"
	"caravan/internal/probe"
	"caravan/internal/services"
	"caravan/internal/task"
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
	for _, doubt := range b.LanguageDoubts() {
		slog.Warn(doubt)
	}
	tasks, err := Tasks(ctx, s, spec)
	if err != nil {
		return nil, err
	}
	var sets []*probe.Set
	for _, t := range tasks {
		if err := s.Store.Tasks.Check(ctx, t); err != nil {
			return nil, err
		}
		set, err := PlanSet(ctx, s, spec, t, tasks, b, kind)
		if IsIdle(t, tasks, err) {
			continue
		} else if err != nil {
			return nil, err
		}
		treated, err := Treated(ctx, s, spec, set, tasks)
		if err != nil {
			return nil, err
		}
		for _, each := range append([]*probe.Set{set}, treated...) {
			if err := checkWordLists(ctx, s, each); err != nil {
				return nil, err
			}
			for _, why := range slices.Sorted(maps.Keys(each.LeftOut)) {
				slog.Warn(fmt.Sprintf("%s leaves out the %s", each.Title(), why), "number", each.LeftOut[why])
			}
			sets = append(sets, each)
		}
	}
	return sets, nil
}

// PlanSet draws the set of one of a probe's tasks.
func PlanSet(ctx context.Context, s *services.Services, spec config.ModelSpec, t *task.Task, all []*task.Task, b *benchmark.Benchmark, kind func() (string, error)) (*probe.Set, error) {
	selection, err := Selection(spec, t, all)
	if err != nil {
		return nil, err
	}
	if t.Contexts == task.Sampled {
		selection.Samples, err = s.Store.Samples.Latest(ctx, clickhouse.BenchmarkInfo{Name: b.Name, Version: b.Version}, spec.Corpus)
		if len(selection.Samples) == 0 {
			return nil, cmp.Or(err, fmt.Errorf("%s needs sentences: run `caravan sample --corpus NAME` first", t.Name))
		}
		return probe.NewSentenceSet(ctx, s.Store, b, t, selection)
	}
	if spec.Top > 0 {
		scope, _, err := counting.Frequencies(ctx, s, b, spec.Corpus, "", spec.Rule)
		if err != nil {
			return nil, err
		}
		rule := spec.Rule
		if rule == "" || rule == config.Rules[0] {
			rule = b.Rules.For(scope.Lang).Rule
		}
		if rule != language.CountingRules[0] {
			selection.Rule = rule
		}
		if selection.Frequent, err = s.Store.Corpora.MostFrequent(ctx, scope, rule, spec.Top); err != nil {
			return nil, err
		}
	}
	// A control is scored by the same method as its task.
	if probe.HasCausalContexts(b, t) && probe.HasCausalContexts(b, cmp.Or(task.Catalog(all).Named(t.ControlOf), t)) {
		k, err := kind()
		if err != nil {
			return nil, err
		}
		selection.Causal = k != model.Masked && k != model.Seq2Seq
	}
	return probe.NewSet(b, t, selection, spec.Seed)
}

// IsIdle reports whether a set could not be drawn only because the benchmark has no contexts for a task's control.
func IsIdle(t *task.Task, all []*task.Task, err error) bool {
	return errors.Is(err, probe.ErrNoContexts) && task.Catalog(all).Named(t.ControlOf) != nil
}

// Catalog returns the built-in tasks and those in the store. It creates no store.
func Catalog(ctx context.Context, s *services.Services) (task.Catalog, error) {
	if !s.HasStore() {
		return task.Builtin(), nil
	}
	if err := s.OpenStore(ctx); err != nil {
		return nil, err
	}
	return s.Store.Tasks.Catalog(ctx)
}

// Tasks is those that a model is to be asked, and their controls.
func Tasks(ctx context.Context, s *services.Services, m config.ModelSpec) (tasks []*task.Task, err error) {
	catalog, err := Catalog(ctx, s)
	if err != nil {
		return nil, err
	}
	if len(m.Tasks) == 0 {
		m.Tasks = config.List{task.QA}
	}
	for _, given := range m.Tasks {
		t, err := catalog.Find(given)
		if err != nil {
			return nil, err
		}
		switch other := task.Catalog(tasks).Named(t.Name); {
		case other == nil:
			tasks = append(tasks, t)
		case other.File != t.File:
			return nil, fmt.Errorf("two of the tasks are named %s: give one another name", t.Name)
		}
	}
	for _, t := range catalog {
		if given := task.Catalog(tasks); given.Named(t.ControlOf) != nil && given.Named(t.Name) == nil {
			tasks = append(tasks, t)
		}
	}
	return tasks, nil
}

// Selection is the part of the benchmark that a model is to be asked in one of a probe's tasks.
func Selection(m config.ModelSpec, t *task.Task, all []*task.Task) (selection probe.Selection, err error) {
	selection, sample := probe.Selection{Contexts: m.Contexts, Types: m.Types, Languages: m.Languages}, t.Sample
	if main := task.Catalog(all).Named(t.ControlOf); main != nil {
		sample = main.Sample
	}
	switch t.Contexts {
	case task.Sampled: // `caravan sample` chose its entities.
		return selection, nil
	case task.NoContexts:
		selection.Contexts = 0
	}
	switch {
	case m.Top > 0:
		selection.Top, selection.Corpus, sample = m.Top, m.Corpus, 0
	case m.Rule != "":
		return selection, errors.New("--rule goes with --top")
	case m.Corpus != "" && !slices.ContainsFunc(all, func(t *task.Task) bool { return t.Contexts == task.Sampled }):
		return selection, errors.New("--corpus goes with --top, or with a task that takes sampled sentences")
	}
	selection.ReferenceSample = m.ReferenceSample
	selection.Sample, err = m.SampleSize(sample)
	return selection, err
}

// Preview is a set, a few prompts from across it, and the smallest gap that it could detect in each type.
type Preview struct {
	Set        *probe.Set
	Examples   []string
	Detectable map[string]float64
}

func preview(set *probe.Set, spec config.ModelSpec, kind string) (Preview, error) {
	p := Preview{Set: set}
	if set.Treatment == "" {
		var err error
		if p.Detectable, err = set.Detectable(); err != nil {
			return p, err
		}
	}
	step, i := set.Prompts/4|1, uint64(0) // Odd, so that the languages take turns.
	for prompt := range set.All {
		if i++; (i-1)%step != 0 || (i-1)/step >= 4 {
			continue
		}
		question, err := set.Resolve(prompt)
		if err != nil {
			return p, err
		}
		example := decodingOf(spec).Render(question, kind).Text
		if right := question.RightAnswers(); len(right) > 0 {
			example += "\n(answer: " + strings.Join(right, " or ") + ")"
		}
		p.Examples = append(p.Examples, example)
	}
	return p, nil
}

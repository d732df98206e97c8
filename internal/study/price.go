package study

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"

	"caravan/clickhouse"
	"caravan/internal/benchmark"
	"caravan/internal/config"
	"caravan/internal/counting"
	"caravan/internal/loading"
	"caravan/internal/model"
	"caravan/internal/probe"
	"caravan/internal/probing"
	"caravan/internal/services"
	"caravan/internal/task"
	"caravan/producers"
)

// Price is what Run has still to read and ask.
type Price struct {
	Corpora            []CorpusPrice
	Tasks              []TaskPrice
	Finetunes, Samples int      // Declared, whether done or not.
	Missing            []string // Files that the study names, and that are not there.
}

// CorpusPrice is what is left to read of a corpus.
type CorpusPrice struct {
	Name         string
	Fold         bool
	Left, Shards int
	Bytes        uint64
	OfText       bool // Bytes is an estimate of the text, and not the size as stored.
	Estimated    bool // Some shards are taken to be as large as another. With no Bytes, the size is unknown.
}

// TaskPrice is the prompts of a task that are left to ask a model.
type TaskPrice struct {
	Model, Task string
	planned     bool
	set         *probe.Set
	kind        string
	Left        uint64
	Of          uint64 // The size of the set, if the store was asked for its progress.
	AtMost      bool   // The set depends on counts or sentences that are still to come.

	// Passes is for the model's kind. If that is not known yet and matters, it is for a causal one, and IfMasked is set too.
	Passes, IfMasked probe.Passes
}

// countPasses takes each prompt that is left to cost what one of the set does. With no set, each is a pass.
func (t *TaskPrice) countPasses(spec config.ModelSpec) {
	set, kind := t.set, t.kind
	if set == nil {
		t.Passes.Whole = t.Left
		return
	}
	share, maxTokens := float64(t.Left)/float64(set.Prompts), cmp.Or(spec.MaxTokens, config.DefaultMaxTokens)
	if t.Passes = set.Passes(kind, maxTokens).Times(share); kind == "" && len(spec.URL) == 0 && set.Definition().Ask == task.Likelihood {
		t.IfMasked = set.Passes(model.Masked, maxTokens).Times(share)
	}
}

// pricing is one run of DryRun.
type pricing struct {
	*services.Services
	from   *benchmark.Benchmark
	loaded bool   // The store has this version, so some of the work may be done.
	suffix string // Of each name, if the study has several benchmarks.
	price  Price

	sets map[string]*probe.Set // Those drawn so far, since models mostly share theirs.
}

// DryRun prices a study. It stores nothing and calls no model.
func DryRun(ctx context.Context, s *services.Services) (_ Price, err error) {
	if declaresNothing(s) {
		return Price{}, errNoStudy
	}
	var all []*benchmark.Benchmark
	if s.Benchmark.Path == "" {
		all = make([]*benchmark.Benchmark, 1)
		_, all[0], err = loading.Whole(ctx, s)
	} else {
		var read []benchmark.Checked
		read, err = loading.Read(ctx, s, s.Benchmark)
		for _, b := range read {
			all = append(all, b.Benchmark)
		}
	}
	if err != nil {
		return Price{}, err
	}
	parts, err := split(s.Settings, all)
	if err != nil {
		return Price{}, err
	}
	p := &pricing{Services: s}
	p.price.Finetunes, p.price.Samples, p.price.Missing = len(s.Finetunes), len(s.Samples), p.missingFiles()
	for i := range parts {
		if s.Settings, p.from, p.sets = parts[i], all[i], map[string]*probe.Set{}; len(parts) > 1 {
			p.suffix = " for " + p.from.Name
		}
		if err := p.benchmark(ctx); err != nil {
			return Price{}, err
		}
	}
	return p.price, nil
}

func (p *pricing) benchmark(ctx context.Context) (err error) {
	if p.from.Rules, err = p.Catalog(ctx); err != nil {
		return err
	}
	if p.HasStore() {
		info, err := loading.Chosen(ctx, p.Services)
		p.loaded = err == nil && info.Version == p.from.Version
	}
	for _, spec := range p.Corpora {
		if err := p.corpus(ctx, spec); err != nil {
			return fmt.Errorf("%s: %w", spec.Name, err)
		}
	}
	for _, model := range p.Models {
		if err := p.model(ctx, model); err != nil {
			return fmt.Errorf("%s: %w", model.Name, err)
		}
	}
	return nil
}

func (p *pricing) corpus(ctx context.Context, spec config.CorpusSpec) error {
	plan := counting.ListSources
	if p.loaded {
		plan = counting.Plan
	}
	c, err := plan(ctx, p.Services, spec)
	if err != nil {
		return err
	}
	changed := map[string]bool{}
	for _, target := range c.Targets() {
		var manifest map[string]clickhouse.Source
		if c.Job = target.Job; p.loaded {
			if manifest, err = producers.Manifest(ctx, p.Store, target.Scope); err != nil {
				return err
			}
		}
		for _, source := range c.Sources {
			changed[source.Name] = changed[source.Name] || !c.IsUnchanged(ctx, source, manifest[source.Name])
		}
	}
	var left, stored, text, unsized, typical int64
	for _, source := range c.Sources {
		if !changed[source.Name] {
			continue
		}
		left, stored, text = left+1, stored+source.Size, text+source.TextSize
		if source.Size == 0 && source.TextSize == 0 {
			if unsized++; unsized == 1 { // One stands for the rest, which may be thousands.
				typical = source.AskSize(ctx)
			}
		}
	}
	p.price.Corpora = append(p.price.Corpora, CorpusPrice{
		Name: spec.Name + p.suffix, Fold: spec.Fold || slices.Contains(spec.Normalization, clickhouse.Folded), Left: int(left), Shards: len(c.Sources),
		Bytes: uint64(stored + text + unsized*typical), OfText: text > 0, Estimated: unsized > 0,
	})
	return nil
}

func (p *pricing) model(ctx context.Context, model config.ModelSpec) error {
	probes, err := model.EachProbe()
	if err != nil {
		return err
	}
	for _, spec := range probes {
		if _, err := spec.Parameters(); err != nil {
			return err
		}
		tasks, err := probing.Tasks(ctx, p.Services, spec)
		if err != nil {
			return err
		}
		for _, t := range tasks {
			price, err := p.task(ctx, spec, t, tasks)
			if probing.IsIdle(t, tasks, err) {
				continue
			} else if err != nil {
				return err
			}
			if n := uint64(len(spec.Treatments)); n > 0 && t.IsScored() && t.ControlOf == "" {
				if price.Task += " and its treatments"; !price.planned {
					price.Left, price.Of, price.AtMost = price.Left*(1+n), price.Of*(1+n), true
				}
			}
			price.countPasses(spec)
			p.price.Tasks = append(p.price.Tasks, price)
		}
	}
	return nil
}

func (p *pricing) task(ctx context.Context, spec config.ModelSpec, t *task.Task, all []*task.Task) (TaskPrice, error) {
	price := TaskPrice{Model: spec.Name, Task: t.Name + p.suffix}
	selection, err := probing.Selection(spec, t, all)
	if err != nil {
		return price, err
	}
	if p.loaded {
		bound, err := p.Store.Models.Get(ctx, spec.Name)
		if err != nil {
			return price, err
		}
		price.kind = cmp.Or(bound, &clickhouse.Model{}).Kind
		// Without a plan, the counts or sentences that it needs are still to come.
		if set, unplanned := probing.PlanSet(ctx, p.Services, spec, t, all, p.from, func() (string, error) { return price.kind, nil }); unplanned == nil {
			price.planned, price.set = true, set
			treated, err := probing.Treated(ctx, p.Services, spec, set, all)
			for _, each := range append(treated, set) {
				done, progressErr := p.Store.Answers.Progress(ctx, clickhouse.Run{Model: spec.Name, Set: each.ID})
				price.Left, price.Of, err = price.Left+each.Prompts-done.Answered-done.Failed, price.Of+each.Prompts, cmp.Or(err, progressErr)
			}
			return price, err
		}
	}
	if t.Contexts == task.Sampled {
		for _, sample := range p.Samples {
			if sample = sample.OrPaper(); spec.Corpus == "" || spec.Corpus == sample.Corpus {
				price.Left += uint64(2 * len(sample.Types) * sample.Top * min(sample.Sentences, cmp.Or(spec.Contexts, sample.Sentences))) // Cased and not.
			}
		}
		price.AtMost = true
		return price, nil
	}
	which := fmt.Sprint(t.File, selection, spec.Seed)
	if price.AtMost = spec.Top > 0; p.sets[which] == nil {
		if spec.Top > 0 {
			selection.Frequent = mostShared(p.from, spec.Top)
		}
		if p.sets[which], err = probe.NewSet(p.from, t, selection, spec.Seed); err != nil {
			return price, err
		}
	}
	price.set, price.Left = p.sets[which], p.sets[which].Prompts
	return price, nil
}

// mostShared returns the most entities that could be the top ones: those with each country's most shared spellings.
func mostShared(b *benchmark.Benchmark, top int) map[string]bool {
	countries := map[[3]string]map[string][]string{}
	for _, e := range b.Entities {
		country := [3]string{e.Type, e.Culture, e.Country}
		if countries[country] == nil {
			countries[country] = map[string][]string{}
		}
		countries[country][e.Text[0]] = append(countries[country][e.Text[0]], e.ID)
	}
	ids := map[string]bool{}
	for _, spellings := range countries {
		shared := slices.SortedFunc(maps.Values(spellings), func(a, b []string) int { return cmp.Or(len(b)-len(a), slices.Compare(a, b)) })
		for _, id := range slices.Concat(shared[:min(top, len(shared))]...) {
			ids[id] = true
		}
	}
	return ids
}

func (p *pricing) missingFiles() (missing []string) {
	var paths []string
	for _, spec := range p.Lexicons {
		paths = append(paths, spec.Path)
	}
	for _, f := range p.Finetunes {
		paths = slices.Concat(paths, f.Train, f.Validation, f.Test, []string{f.Articles})
	}
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		if _, err := os.Stat(path); path != "" && err != nil {
			missing = append(missing, path)
		}
	}
	return missing
}

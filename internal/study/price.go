package study

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"text/tabwriter"

	"github.com/dustin/go-humanize"

	"caravan/clickhouse"
	"caravan/internal/benchmark"
	"caravan/internal/task/probe"
)

// pricing is one run of Price.
type pricing struct {
	*Study
	from   *benchmark.Benchmark
	loaded bool // The store has this version, so some of the work may be done.
	table  *tabwriter.Writer

	sizes map[string]uint64 // Of the sets drawn so far, since models mostly share theirs.

	bytes, prompts uint64
	unknown        int // Corpora whose size is not known.
}

// Price prints what Run has still to read and ask. It stores nothing and calls no model.
func (s *Study) Price(ctx context.Context) (err error) {
	if s.declaresNothing() {
		return errNoStudy
	}
	p := &pricing{Study: s, sizes: map[string]uint64{}, table: tabwriter.NewWriter(s.out, 0, 0, 2, ' ', 0)}
	if s.Benchmark.Path != "" {
		p.from, _, err = s.ReadBenchmark(ctx, s.Benchmark)
	} else {
		_, p.from, err = s.loadedBenchmark(ctx)
	}
	if err != nil {
		return err
	}
	if _, err := os.Stat(s.Data); err == nil || s.ClickHouse.Address != "" {
		if err := s.openStore(ctx); err != nil {
			return err
		}
		s.Benchmark.Name = p.from.Name
		info, err := s.benchmark(ctx)
		p.loaded = err == nil && info.Version == p.from.Version
	}

	fmt.Fprintln(p.table, "corpus\tshards to read\tbytes")
	for _, spec := range s.Corpora {
		if err := p.corpus(ctx, spec); err != nil {
			return fmt.Errorf("%s: %w", spec.Name, err)
		}
	}
	fmt.Fprintln(p.table, "\nmodel\ttask\tprompts to ask")
	for _, model := range s.Models {
		if err := p.model(ctx, model); err != nil {
			return fmt.Errorf("%s: %w", model.Name, err)
		}
	}
	if err := p.table.Flush(); err != nil {
		return err
	}
	s.printf("\nIn all: about %s to read, and at most %s to ask, since no request is made twice. Declared besides: %s, %s.\n",
		humanize.Bytes(p.bytes), plural(p.prompts, "prompt"), plural(len(s.Finetunes), "fine-tuning"), plural(len(s.Samples), "sentence sample"))
	if p.unknown > 0 {
		s.printf("The bytes leave out the corpora of unknown size: %d.\n", p.unknown)
	}
	p.noteMissingFiles()
	return nil
}

func (p *pricing) corpus(ctx context.Context, spec CorpusSpec) error {
	plan, manifest := p.listSources, map[string]clickhouse.Source{}
	if p.loaded {
		plan = p.planCount
	}
	c, err := plan(ctx, spec)
	if err != nil {
		return err
	}
	if p.loaded {
		known, err := p.store.Manifest(ctx, c.Scope)
		if err != nil {
			return err
		}
		for _, source := range known {
			manifest[source.Name] = source
		}
	}
	var left, stored, text, unsized, typical int64
	for _, source := range c.Sources {
		if c.IsUnchanged(ctx, source, manifest[source.Name]) {
			continue
		}
		left, stored, text = left+1, stored+source.Size, text+source.TextSize
		if source.Size == 0 && source.TextSize == 0 {
			if unsized++; unsized == 1 { // One stands for the rest, which may be thousands.
				typical = source.AskSize(ctx)
			}
		}
	}
	total := uint64(stored + text + unsized*typical)
	size := humanize.Bytes(total)
	switch {
	case unsized > 0 && typical == 0 && total == 0:
		size, p.unknown = "unknown", p.unknown+1
	case text > 0:
		size = "about " + size + " of text"
	case unsized > 0:
		size = "about " + size + " as stored"
	case left > 0:
		size += " as stored"
	}
	if spec.Fold {
		spec.Name += ", folded"
	}
	p.bytes += total
	fmt.Fprintf(p.table, "%s\t%s of %s\t%s\n", spec.Name, humanize.Comma(left), comma(len(c.Sources)), size)
	return nil
}

func (p *pricing) model(ctx context.Context, model ModelSpec) error {
	probes, err := model.probes()
	if err != nil {
		return err
	}
	for _, spec := range probes {
		if _, err := spec.parameters(); err != nil {
			return err
		}
		for _, task := range spec.tasks() {
			left, note, err := p.task(ctx, spec, task)
			if err != nil {
				return err
			}
			p.prompts += left
			fmt.Fprintf(p.table, "%s\t%s\t%s%s\n", model.Name, task, comma(left), note)
		}
	}
	return nil
}

// task returns the prompts that are left, and what to say of that number.
func (p *pricing) task(ctx context.Context, spec ModelSpec, task string) (left uint64, note string, err error) {
	selection, err := spec.selection(task)
	if err != nil {
		return 0, "", err
	}
	if p.loaded {
		bound, err := p.store.Model(ctx, spec.Name)
		if err != nil {
			return 0, "", err
		}
		// Without a plan, the counts or sentences that it needs are still to come.
		if set, _ := p.planSet(ctx, spec, task, p.from, func() (string, error) { return cmp.Or(bound, &clickhouse.Model{}).Kind, nil }); set != nil {
			done, err := p.store.Progress(ctx, clickhouse.Run{Model: spec.Name, Set: set.ID})
			return set.Prompts - done.Answered - done.Failed, " of " + comma(set.Prompts), err
		}
	}
	if task == probe.POS {
		for _, sample := range p.Samples {
			if sample = sample.OrPaper(); spec.Corpus == "" || spec.Corpus == sample.Corpus {
				left += uint64(2 * len(sample.Types) * sample.Top * min(sample.Sentences, cmp.Or(spec.Contexts, sample.Sentences))) // Cased and not.
			}
		}
		return left, " at most", nil
	}
	which := fmt.Sprint(task, selection, spec.Seed)
	if spec.Top > 0 {
		selection.Frequency, note = map[string]uint64{}, " at most"
		for _, e := range p.from.Entities {
			selection.Frequency[e.ID] = 1
		}
	}
	if p.sizes[which] == 0 {
		set, err := probe.NewSet(p.from, task, selection, spec.Seed)
		if err != nil {
			return 0, "", err
		}
		p.sizes[which] = set.Prompts
	}
	return p.sizes[which], note, nil
}

func (p *pricing) noteMissingFiles() {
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
			p.printf("Still to be supplied: %s\n", path)
		}
	}
}

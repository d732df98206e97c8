// Package report writes a study's findings, figures and tables as one HTML page. Every statistic in it comes from a view.
package report

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
	"golang.org/x/sync/errgroup"

	"caravan/clickhouse"
	"caravan/internal/config"
)

func (s *scope) chapters() []chapter {
	qa, ner, infill := s.tasks()
	each := func(build func(task) *section, tasks ...task) (sections []*section) {
		for _, t := range tasks {
			sections = append(sections, build(t))
		}
		return sections
	}
	return []chapter{
		{"What is in the benchmark?", "Table 2 and Figure 9", []*section{s.composition()}},
		{"Does a model prefer " + s.Reference + " entities?", "Figures 2 and 10", each(s.preference, infill)},
		{"How large is the gap?", "Tables 3, 5, 8 and 9", each(s.gap, qa, ner)},
		{"Does frequency matter?", "Figures 3, 14 and 15", each(s.frequency, qa, ner, infill)},
		{"Are polysemous entities harder, and does model size help?", "Figure 4", append(each(s.polysemy, qa, ner), each(s.size, qa, ner)...)},
		{"How do countries differ?", "Figures 5, 16 and 17", each(s.country, qa, ner)},
		{"Does frequency in other languages of the same script hurt?", "Figure 6", each(s.overlap, qa, ner, infill)},
		{"Do token count and vocabulary size matter?", "Figures 7, 8 and 18", append(each(s.tokenCount, qa, ner), each(s.vocabulary, qa, ner)...)},
		{"Which parts of speech do entities take?", "Figure 12", s.partsOfSpeech()},
		{"How much of the gap is left between like entities?", "", each(s.matched, qa, ner)},
		{"Do the findings hold under other rules?", "", each(s.robustness, qa, ner)},
		{"Do two models differ?", "", each(s.difference, qa, ner, infill)},
	}
}

// Write writes the page, and the exports if they are asked for. It returns the findings that open the page.
func Write(ctx context.Context, store *clickhouse.Store, b clickhouse.BenchmarkInfo, options config.ReportSettings) (findings []string, err error) {
	for _, dir := range []string{filepath.Dir(options.Out), options.Export} {
		if dir == "" {
			continue
		}
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return nil, fmt.Errorf("cannot write the report: %w", err)
		}
	}
	s, err := newScope(ctx, store, b, options)
	if err != nil {
		return nil, err
	}
	p := page{Benchmark: b, Chapters: s.chapters(), Provenance: s.provenance()}
	qa, ner, infill := s.tasks()
	p.Entities = []*section{s.hardest(qa), s.hardest(ner), s.hardest(infill)}

	group, inner := errgroup.WithContext(ctx)
	group.SetLimit(3) // Planning a query takes one core.
	for _, sec := range p.sections() {
		group.Go(func() error { return sec.fill(inner, store, s) })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	results := map[string]*result{}
	for _, sec := range p.sections() {
		results[sec.ID] = sec.Result
	}
	if p.Findings, err = s.findings(ctx, store, results); err != nil {
		return nil, err
	}
	html, err := p.html()
	if err != nil {
		return nil, err
	}
	if err := renameio.WriteFile(options.Out, html, 0o644); err != nil {
		return nil, fmt.Errorf("cannot write the report to %s: %w", options.Out, err)
	}
	if options.Export != "" {
		err = export(options.Export, p.sections())
	}
	return p.Findings, err
}

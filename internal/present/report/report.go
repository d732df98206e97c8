// Package report writes a study's findings, figures and tables as one HTML page. Every statistic in it comes from a view.
package report

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
	"golang.org/x/sync/errgroup"

	"caravan/clickhouse"
	"caravan/internal/config"
)

func each(build func(measure) *section, lists ...[]measure) (sections []*section) {
	for _, t := range slices.Concat(lists...) {
		sections = append(sections, build(t))
	}
	return sections
}

func (s *scope) chapters(m measures) []chapter {
	return []chapter{
		{"Which claims hold?", "", []*section{s.claims()}},
		{"What is in the benchmark?", "Table 2 and Figure 9", []*section{s.composition()}},
		{"Does a model prefer " + s.Reference + " entities?", "Figures 2 and 10", append(each(s.preference, m.rankings), each(s.adaptation, s.controlled(m.rankings))...)},
		{"How large is the gap?", "Tables 3, 5, 8 and 9", each(s.gap, m.all)},
		{"Is the gap larger in one language?", "Section 3", each(s.languageGap, m.headlines, m.rankings)},
		{"Does frequency matter?", "Figures 3, 14 and 15", each(s.frequency, m.headlines, m.rankings)},
		{"Are polysemous entities harder, and does model size help?", "Figure 4", append(each(s.polysemy, m.headlines), each(s.size, m.headlines)...)},
		{"How do countries differ?", "Figures 5, 16 and 17", each(s.country, m.headlines)},
		{"Does frequency in other languages of the same script hurt?", "Figure 6", each(s.overlap, m.headlines, m.rankings)},
		{"Do token count and vocabulary size matter?", "Figures 7, 8 and 18", append(each(s.tokenCount, m.headlines), each(s.vocabulary, m.headlines)...)},
		{"Which parts of speech do entities take?", "Figure 12", s.partsOfSpeech()},
		{"How does the gap divide among those factors?", "", each(s.explained, m.headlines, m.rankings)},
		{"How much of the gap is left between like entities?", "", each(s.matched, m.headlines)},
		{"What happens if the entity is changed?", "", s.treatments(m)},
		{"Do the findings hold under other rules?", "", each(s.robustness, m.headlines)},
		{"Do two models differ?", "", append(each(s.difference, m.headlines, m.rankings), each(s.gapDifference, m.headlines)...)},
	}
}

// ErrChanged is the error of a report that would have mixed two states of the store.
var ErrChanged = errors.New("a benchmark was loaded, a task was changed or something was dropped while the report was being made, so it was not written")

// stateQuery changes with whatever replaces results. Counts and answers that are only added are flagged where they show.
const stateQuery = `SELECT (SELECT max(version) FROM benchmarks WHERE benchmark = $benchmark) AS version, toString((
	(SELECT max(dropped_at) FROM drops), (SELECT sum(generation) FROM corpus_generations FINAL),
	(SELECT max(saved_at) FROM task_rows), (SELECT max(saved_at) FROM language_rows), (SELECT max(saved_at) FROM task_wordings))) AS rest`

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
	state := strings.ReplaceAll(stateQuery, "$benchmark", clickhouse.Literal(b.Name))
	before, err := query(ctx, store, state)
	if err != nil {
		return nil, err
	}
	p, err := compose(ctx, store, b, options)
	if after, _ := query(ctx, store, state); after != nil && (!bytes.Equal(before.csv, after.csv) || after.Rows[0].text("version") != b.Version) {
		return nil, ErrChanged
	}
	if err != nil {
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

func compose(ctx context.Context, store *clickhouse.Store, b clickhouse.BenchmarkInfo, options config.ReportSettings) (p page, err error) {
	s, err := newScope(ctx, store, b, options)
	if err != nil {
		return p, err
	}
	m := s.measures()
	p = page{Benchmark: b, Chapters: s.chapters(m), Entities: each(s.hardest, m.headlines, m.rankings), Provenance: s.provenance()}
	group, inner := errgroup.WithContext(ctx)
	group.SetLimit(3) // Planning a query takes one core.
	for _, sec := range p.sections() {
		group.Go(func() error { return sec.fill(inner, store, s) })
	}
	if err := group.Wait(); err != nil {
		return p, err
	}
	caveats, err := s.caveats(ctx, store)
	p.Findings = append(s.sentences(m, p.Chapters[0].Sections[0].Result), caveats...)
	return p, err
}

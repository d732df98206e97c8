// Package report writes a study's findings, figures and tables as one HTML page.
package report

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"

	"caravan/clickhouse"
	"caravan/internal/config"
	"caravan/internal/present/analysis"
	"caravan/internal/present/page"
	"caravan/internal/present/paper"
)

// Findings is a report in words.
type Findings struct {
	Summary []string // The sentences that open it, with its caveats.
	Details []string
}

type report struct {
	Findings
	study      *analysis.Study
	chapters   []analysis.Chapter
	opening    []page.Block // The surest findings, and what to know about them.
	provenance []*analysis.Section
}

func (r *report) sections() []*analysis.Section {
	return append(analysis.Sections(r.chapters), r.provenance...)
}

// ErrChanged is the error of a report that would have mixed two states of the store.
var ErrChanged = errors.New("a benchmark was loaded, a task was changed or something was dropped while the report was being made, so it was not written")

// Write writes the page, and the exports if they are asked for.
func Write(ctx context.Context, store *clickhouse.Store, b clickhouse.BenchmarkInfo, options config.ReportSettings) (none Findings, err error) {
	for _, dir := range []string{filepath.Dir(options.Out), options.Export} {
		if dir == "" {
			continue
		}
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return none, fmt.Errorf("cannot write the report: %w", err)
		}
	}
	before, err := store.Versions(ctx)
	if err != nil {
		return none, err
	}
	p, err := compose(ctx, store, b, options)
	if after, _ := store.Versions(ctx); after != nil && after.Of(clickhouse.Replacing...) != before.Of(clickhouse.Replacing...) {
		return none, ErrChanged
	}
	if err != nil {
		return none, err
	}
	html, err := p.html()
	if err != nil {
		return none, err
	}
	if err := renameio.WriteFile(options.Out, html, 0o644); err != nil {
		return none, fmt.Errorf("cannot write the report to %s: %w", options.Out, err)
	}
	if options.Export != "" {
		err = paper.Export(options.Export, p.study, p.sections())
	}
	return p.Findings, err
}

func compose(ctx context.Context, store *clickhouse.Store, b clickhouse.BenchmarkInfo, options config.ReportSettings) (*report, error) {
	if err := store.Refresh(ctx); err != nil {
		return nil, err
	}
	loaded, err := store.Benchmarks.List(ctx)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(loaded, func(now clickhouse.BenchmarkInfo) bool { return now.Name == b.Name && now.Version == b.Version }) {
		return nil, ErrChanged
	}
	s, err := analysis.Open(ctx, store, b, options)
	if err != nil {
		return nil, err
	}
	claims := s.Claims()
	r := &report{study: s, provenance: s.Provenance()}
	r.chapters = append([]analysis.Chapter{{Question: "Which claims hold?", Sections: []*analysis.Section{claims}}}, s.Chapters()...)
	if err := s.Fill(ctx, r.sections()...); err != nil {
		return nil, err
	}
	caveats, err := s.Caveats(ctx)
	if err != nil {
		return nil, err
	}
	findings, notes := s.Summary(claims.Result, r.sections())
	for i, f := range findings {
		link := unlinked
		if slices.ContainsFunc(findings[:i], func(earlier analysis.Finding) bool { return earlier.Section == f.Section }) {
			link = nil // Its figure is shown already.
		}
		examples, err := s.Examples(ctx, f)
		if err != nil {
			return nil, err
		}
		block, err := page.Finding(s, f, examples, link)
		if err != nil {
			return nil, err
		}
		r.Summary, r.opening = append(r.Summary, f.Sentence), append(r.opening, block)
	}
	notes = append(notes, caveats...)
	r.Summary, r.Details, r.opening = append(r.Summary, notes...), s.Sentences(claims.Result), append(r.opening, page.Block{Sentences: notes})
	return r, nil
}

// Package report writes a study's findings, figures and tables as one HTML page.
package report

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"caravan/clickhouse"
	"caravan/internal/config"
	"caravan/internal/present/analysis"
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
	headline   *analysis.Section
	provenance []*analysis.Section
}

func (r *report) sections() []*analysis.Section {
	return append(analysis.Sections(r.chapters), r.provenance...)
}

// ErrChanged is the error of a report that would have mixed two states of the store.
var ErrChanged = errors.New("a benchmark was loaded, a task was changed or something was dropped while the report was being made, so it was not written")

// stateQuery changes with whatever replaces results. Counts and answers that are only added are flagged where they show.
const stateQuery = `SELECT (SELECT max(version) FROM benchmarks WHERE benchmark = $benchmark) AS version, toString((
	(SELECT max(dropped_at) FROM drops), (SELECT sum(generation) FROM corpus_generations FINAL),
	(SELECT max(saved_at) FROM task_rows), (SELECT max(saved_at) FROM language_rows), (SELECT max(saved_at) FROM task_wordings))) AS rest`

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
	state := strings.ReplaceAll(stateQuery, "$benchmark", clickhouse.Literal(b.Name))
	before, err := analysis.Query(ctx, store, state)
	if err != nil {
		return none, err
	}
	p, err := compose(ctx, store, b, options)
	if after, _ := analysis.Query(ctx, store, state); after != nil && (!bytes.Equal(before.CSV, after.CSV) || after.Rows[0].Text("version") != b.Version) {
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
	r.Summary, r.headline = s.Summary(claims.Result, r.sections())
	r.Summary, r.Details = append(r.Summary, caveats...), s.Sentences(claims.Result)
	return r, err
}

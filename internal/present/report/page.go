package report

import (
	"bytes"
	"crypto/sha256"
	_ "embed" // For the page's parts.
	"encoding/base64"
	"html/template"
	"maps"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"caravan/internal/base/phrase"
	"caravan/internal/present/analysis"
	"caravan/internal/present/page"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.js
	pageJS string
)

var layout = page.Template(pageHTML)

type chapter struct {
	Question, Paper string
	Blocks          []template.HTML
}

// gap is the sections that some commands would fill.
type gap struct {
	Commands []string
	Sections []*analysis.Section
}

func (g gap) Titles() string {
	var titles []string
	for _, sec := range g.Sections {
		titles = append(titles, sec.Title)
	}
	return phrase.And(titles)
}

func unlinked(analysis.Row) template.URL { return "" }

func (r *report) block(sec *analysis.Section) (_ template.HTML, err error) {
	b := page.Numbers(r.study, sec.Result)
	b.ID, b.Title, b.Note, b.Fold, b.SQL = sec.ID, sec.Heading(), sec.Note, "Table", sec.Result.SQL
	b.Links = []page.Part{{Text: "Download the CSV", Href: page.DataURL("text/csv;charset=utf-8", sec.Result.CSV), Download: sec.FileName("csv")}}
	switch sec.Kind() {
	case "entities":
		b.Searchable, b.Fold, b.Table = true, "", page.NewTable(r.study.BenchmarkInfo, sec.Result, len(sec.Result.Rows))
	case "claims":
		b.Title, b.Table, b.Terms = sec.Title, page.Verdicts(r.study, sec.Result.Rows, nil), analysis.VerdictTerms
	}
	if b.Figure, err = page.Figure(sec, unlinked); err != nil {
		return "", err
	}
	var html strings.Builder
	err = layout.ExecuteTemplate(&html, "block", b)
	return template.HTML(html.String()), err
}

// blocks lays out the sections that have rows, side by side, since their figures and tables take seconds.
func (r *report) blocks() (map[*analysis.Section]*template.HTML, error) {
	blocks := map[*analysis.Section]*template.HTML{}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, c := range r.chapters {
		for _, sec := range c.Sections {
			if sec.Result != nil {
				b := new(template.HTML)
				blocks[sec] = b
				group.Go(func() (err error) {
					*b, err = r.block(sec)
					return err
				})
			}
		}
	}
	return blocks, group.Wait()
}

// body leaves out the chapters that have nothing to show, and gathers the empty sections by what would fill them.
func (r *report) body() (chapters []chapter, gaps []gap, err error) {
	blocks, err := r.blocks()
	if err != nil {
		return nil, nil, err
	}
	byCommands := map[string][]*analysis.Section{}
	for _, c := range r.chapters {
		shown := chapter{Question: c.Question, Paper: c.Paper}
		for _, sec := range c.Sections {
			if b := blocks[sec]; b != nil {
				shown.Blocks = append(shown.Blocks, *b)
			} else if key := strings.Join(sec.Commands, "\x00"); key != "" {
				byCommands[key] = append(byCommands[key], sec)
			}
		}
		if len(shown.Blocks) > 0 {
			chapters = append(chapters, shown)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(byCommands)) {
		gaps = append(gaps, gap{byCommands[key][0].Commands, byCommands[key]})
	}
	return chapters, gaps, nil
}

func (r *report) html() (_ []byte, err error) {
	chapters, gaps, err := r.body()
	if err != nil {
		return nil, err
	}
	var provenance []page.Block
	for _, sec := range r.provenance {
		if sec.Result != nil {
			provenance = append(provenance, page.Block{ID: sec.ID, Title: sec.Title, Table: page.NewTable(r.study.BenchmarkInfo, sec.Result, len(sec.Result.Rows))})
		}
	}
	script := page.Script + pageJS
	hash := sha256.Sum256([]byte(script))
	var out bytes.Buffer
	err = layout.Execute(&out, map[string]any{
		"Benchmark": r.study.BenchmarkInfo, "Subject": r.study.Subject(), "Opening": r.opening, "Details": r.Details, "Chapters": chapters, "Gaps": gaps, "Provenance": provenance,
		"Style": template.CSS(page.Style), "Script": template.JS(script), "ScriptHash": base64.StdEncoding.EncodeToString(hash[:]),
	})
	return out.Bytes(), err
}

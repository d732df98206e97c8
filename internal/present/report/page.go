package report

import (
	"bytes"
	"crypto/sha256"
	_ "embed" // For the page's parts.
	"encoding/base64"
	"html/template"
	"slices"

	"caravan/clickhouse"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string
	//go:embed page.js
	pageJS string
)

// maxRows is the most that the page shows of an analysis. Its CSV has them all.
const maxRows = 500

type page struct {
	Benchmark            clickhouse.BenchmarkInfo
	Findings             []string
	Chapters             []chapter
	Entities, Provenance []*section
}

func (p page) sections() []*section {
	var sections []*section
	for _, c := range p.Chapters {
		sections = append(sections, c.Sections...)
	}
	return slices.Concat(sections, p.Entities, p.Provenance)
}

func dataURL(mediaType string, content []byte) template.URL {
	return template.URL("data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(content))
}

func (p page) html() ([]byte, error) {
	hash := sha256.Sum256([]byte(pageJS))
	t, err := template.New("").Funcs(template.FuncMap{
		"style":      func() template.CSS { return template.CSS(pageCSS) },
		"script":     func() template.JS { return template.JS(pageJS) },
		"scriptHash": func() string { return base64.StdEncoding.EncodeToString(hash[:]) },
		// As an image, a figure can run no script, whatever a label holds.
		"figure": func(sec *section) template.URL {
			if sec.svg == nil {
				return ""
			}
			return dataURL("image/svg+xml", sec.svg)
		},
		"csv": func(r *result) template.URL { return dataURL("text/csv;charset=utf-8", r.csv) },
		"head": func(r *result) *result {
			return &result{Columns: r.Columns, Rows: r.Rows[:min(len(r.Rows), maxRows)]}
		},
		"items": items,
	}).Parse(pageHTML)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = t.Execute(&out, p)
	return out.Bytes(), err
}

// items returns the elements of a cell that is a list of texts, so that each can have its own direction.
func items(r row, column string) []string {
	if !slices.Contains([]string{"replies", "passages", "pieces", "factors", "corpora", "shown_as", "fails", "confounded"}, column) {
		return nil
	}
	return r.list(column)
}

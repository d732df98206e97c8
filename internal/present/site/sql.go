package site

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"html/template"
	"net/http"
	"strconv"
	"strings"
	"time"

	"caravan/clickhouse"
	"caravan/internal/base/phrase"
	"caravan/internal/present/analysis"
	"caravan/internal/present/page"
)

const (
	mostCSVRows  = 100_000
	mostBytes    = 32 << 20
	longestQuery = 2 * time.Minute
)

type viewList struct {
	Title string
	Views []listedView
}

type listedView struct {
	clickhouse.View
	Columns string
	Links   []page.Part
}

func (v *visit) sqlLink(query string) template.URL {
	return link("/sql", with(v.kept("benchmark"), "q", query))
}

func (v *visit) sql() (shown view, err error) {
	query := strings.TrimRight(v.query.Get("q"), "; \t\r\n")
	shown = view{Title: "SQL", Form: []field{
		{Name: "q", Label: "A query that only reads; Ctrl+Enter runs it", Kind: "textarea", Value: v.query.Get("q")}, {Name: "benchmark", Kind: "hidden", Value: v.query.Get("benchmark")},
	}}
	if shown.Views, err = v.views(); err != nil {
		return shown, err
	}
	if query == "" {
		if _, _, err := v.benchmark(); errors.Is(err, errNoBenchmark) {
			shown.Blocks = []page.Block{v.firstStep()}
		}
		return shown, nil
	}
	ctx, stop := context.WithTimeout(v.ctx, longestQuery)
	defer stop()
	isFile, limit := v.query.Get("as") == "csv", page.MaxRows
	if isFile {
		limit = mostCSVRows
	}
	var found *analysis.Result
	if err = v.Store.CheckReading(ctx, query); err == nil {
		err = v.RefreshFor(ctx, query)
	}
	if err == nil {
		found, err = analysis.QueryUpTo(ctx, v.Store, query, limit, mostBytes)
	}
	hasMore := errors.Is(err, analysis.ErrMore)
	switch {
	case hasMore && isFile:
		shown.Notice = fmt.Sprintf("A CSV from here has at most %s rows and %d MB. Use `caravan sql --format csv`.", phrase.Comma(mostCSVRows), mostBytes>>20)
	case ctx.Err() != nil:
		shown.Notice = "The query was stopped after " + longestQuery.String() + ". Use `caravan sql`."
	case err != nil && !hasMore:
		shown.Notice = err.Error()
	case isFile:
		return view{Title: "query.csv", file: found.CSV}, nil
	default:
		shown.Blocks = []page.Block{{ID: "result", Table: rawTable(found, hasMore), Links: []page.Part{{Text: "CSV", Href: link("/sql", with(v.query, "as", "csv"))}}}}
	}
	if shown.Notice != "" && isFile {
		shown.status = http.StatusBadRequest
	}
	return shown, nil
}

// rawTable has the columns' own names, and rounds nothing.
func rawTable(found *analysis.Result, hasMore bool) *page.Table {
	t := &page.Table{Head: found.Columns, Caption: phrase.Plural(len(found.Rows), "row") + map[bool]string{true: ", and there are more."}[hasMore]}
	for _, r := range found.Rows {
		var row []page.Cell
		for _, column := range found.Columns {
			cell := page.Text(r.Text(column))
			switch {
			case r[column].Null:
				cell.Parts[0] = page.Part{Text: "NULL", Class: "note"}
			case r[column].Numeric:
				cell.Class = "n"
			case len(r.Text(column)) > 60:
				cell.Class = "prose"
			}
			row = append(row, cell)
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

// views lists them. One with parameters has no columns until it is given values, so it has a link for them.
func (v *visit) views() (lists []viewList, err error) {
	found, err := analysis.Query(v.ctx, v.Store, "SELECT table, arrayStringConcat(groupArray(name), ', ') AS names FROM system.columns WHERE database = currentDatabase() GROUP BY table")
	columns := map[string]string{}
	for _, r := range found.Rows {
		columns[r.Text("table")] = r.Text("names")
	}
	o := v.Report
	values := map[string]string{
		"score": "qa." + o.Score, "aggregate": o.Aggregate, "rule": o.Rule, "normalization": o.Normalization, "overlap_normalization": cmp.Or(o.OverlapNormalization, "fold"),
		"polysemy": o.Polysemy, "baseline": o.Baseline, "column": "country", "top": strconv.Itoa(o.Top),
	}
	byTitle := map[string][]clickhouse.View{"Data": clickhouse.Views("data"), "Analyses": clickhouse.Views("analyses"), "Derived tables": clickhouse.DerivedTables()}
	for _, title := range []string{"Data", "Analyses", "Derived tables"} {
		list := viewList{Title: title}
		for _, each := range byTitle[title] {
			var given []string
			for _, name := range each.Parameters {
				given = append(given, name+" = "+clickhouse.Literal(values[name]))
			}
			all := "SELECT * FROM " + each.Name + strings.TrimSuffix("("+strings.Join(given, ", ")+")", "()")
			list.Views = append(list.Views, listedView{each, columns[each.Name], []page.Part{
				{Text: "First rows", Href: v.sqlLink(all + " LIMIT 20")}, {Text: "Columns and their types", Href: v.sqlLink("DESCRIBE (" + all + ")")},
			}})
		}
		lists = append(lists, list)
	}
	return lists, err
}

package page

import (
	"encoding/json"
	"fmt"
	"html/template"
	"maps"
	"slices"
	"unicode"

	"golang.org/x/text/unicode/bidi"

	"caravan/clickhouse"
	"caravan/internal/present/analysis"
)

// MaxRows is the most that a page shows of an analysis. Its CSV has them all.
const MaxRows = 500

// Table is rows under a header.
type Table struct {
	Head    []string
	Rows    [][]Cell
	Caption string
	Stacks  bool // On a narrow screen, each row is a card.
	Sorts   bool // By a click on a header.
}

// IsNumeric reports whether a column is set to the right.
func (t *Table) IsNumeric(column int) bool {
	return slices.ContainsFunc(t.Rows, func(row []Cell) bool { return row[column].Class == "n" })
}

// Link makes links of a column's cells.
func (t *Table) Link(column int, r *analysis.Result, href func(analysis.Row) template.URL) {
	for i, cells := range t.Rows {
		cells[column].Parts[0].Href = href(r.Rows[i])
	}
}

// NewTable shows some of a result's columns, by default those for people, and its flags.
func NewTable(b clickhouse.BenchmarkInfo, r *analysis.Result, limit int, columns ...string) *Table {
	if columns == nil {
		columns = r.Visible()
	}
	t, flagged := &Table{}, r.Flagged()
	if len(r.Rows) > limit {
		t.Caption = fmt.Sprintf("The first %d of %d rows.", limit, len(r.Rows))
	}
	for _, column := range columns {
		t.Head = append(t.Head, analysis.Header(b, column))
	}
	if flagged {
		t.Head = append(t.Head, "Flags")
	}
	for _, row := range r.Rows[:min(len(r.Rows), limit)] {
		var cells []Cell
		for _, column := range columns {
			cells = append(cells, NewCell(row, column))
		}
		if flagged {
			cells = append(cells, Cell{Parts: []Part{{Text: row.Flags()}}, Class: "flag"})
		}
		t.Rows = append(t.Rows, cells)
	}
	return t
}

var (
	listColumns = []string{"replies", "passages", "pieces", "factors", "corpora", "shown_as", "fails", "confounded", "spellings", "domains", "country"}
	// These are in the row's language, which decides the forms of Han characters.
	quotedColumns = []string{"text", "replies", "passages", "pieces"}
)

// NewCell sets a list's elements apart, so that each can have its own direction.
func NewCell(r analysis.Row, column string) (c Cell) {
	if r[column].Numeric || r[column].Null {
		return Cell{Parts: []Part{{Text: r.Shown(column)}}, Class: "n"}
	}
	if slices.Contains(quotedColumns, column) {
		c.Lang = r.Text("lang")
	}
	items := r.List(column)
	if counts := map[string]json.Number{}; column == "occurrences" && json.Unmarshal([]byte(r.Text(column)), &counts) == nil {
		for _, corpus := range slices.Sorted(maps.Keys(counts)) {
			items = append(items, corpus+": "+counts[corpus].String())
		}
	} else if items == nil || !slices.Contains(listColumns, column) {
		if c.Parts = []Part{{Text: r.Shown(column)}}; len(r.Text(column)) > 60 {
			c.Class = "prose"
		}
		return c
	}
	if len(r.Text(column)) > 60 {
		c.Class = "prose"
	}
	if column == "pieces" {
		c.Dir = Direction(r.Text("text"))
	}
	for _, item := range items {
		c.Parts = append(c.Parts, Part{Text: item, Class: "item"})
	}
	return c
}

// Direction is that of most of a text's letters. A browser would go by the first.
func Direction(text string) string {
	lead := 0
	for _, r := range text {
		if properties, _ := bidi.LookupRune(r); properties.Class() == bidi.R || properties.Class() == bidi.AL {
			lead++
		} else if unicode.IsLetter(r) {
			lead--
		}
	}
	if lead > 0 {
		return "rtl"
	}
	return "ltr"
}

package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"caravan/internal/language/spelling"
)

// grid is one way to read a file: a sheet, or the text split at one separator.
type grid struct {
	name    string
	rows    []Row // Those with content, in order.
	err     error // What stopped the reading after rows.
	isSheet bool
	merged  []area
}

// cell is one with content. Empty ones are not kept, so that a note far to the right costs nothing.
type cell struct {
	column int // From 1.
	text   string
	flaw   flaw
}

type flaw uint8

const (
	sound      flaw = iota
	errorValue      // Or a formula that has no value.
)

// errorValues is what spreadsheets write for an error in a CSV file, or when it is pasted as text.
var errorValues = []string{"#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#ERROR!"}

// area is a block of merged cells, with its edges.
type area struct{ left, top, right, bottom int }

// add takes cells in the order that they are read in.
func (g *grid) add(number int, c cell) {
	if c.text == "" {
		return
	}
	if slices.Contains(errorValues, strings.TrimSpace(c.text)) {
		c.flaw = errorValue
	}
	if n := len(g.rows); n > 0 && g.rows[n-1].number == number {
		g.rows[n-1].cells = append(g.rows[n-1].cells, c)
		return
	}
	g.rows = append(g.rows, Row{number: number, cells: []cell{c}})
}

func (c cell) blank() bool { return spelling.Clean(c.text) == "" }

// dropBlanks removes the blank cells at the end of each row, and the rows that have no others.
func (g *grid) dropBlanks() {
	for i := range g.rows {
		row := &g.rows[i]
		for len(row.cells) > 0 && row.cells[len(row.cells)-1].blank() {
			row.cells = row.cells[:len(row.cells)-1]
		}
	}
	g.rows = slices.DeleteFunc(g.rows, func(row Row) bool { return len(row.cells) == 0 })
}

// name reads a cell as a column's name.
func (c cell) name() string {
	return strings.ToLower(strings.Join(strings.Fields(norm.NFKC.String(spelling.Clean(c.text))), " "))
}

// findHeader returns the first row with the most required columns, and how many it has.
func (g grid) findHeader(required []string) (at, most int) {
	for i, row := range g.rows[:min(len(g.rows), maxTitleRows+1)] {
		found := map[int]bool{}
		for _, c := range row.cells {
			if which := Index(required, c.name()); which >= 0 {
				found[which] = true
			}
		}
		if len(found) > most {
			at, most = i, len(found)
		}
	}
	return at, most
}

// maxMergedCells bounds the work of spread, since a few bytes can merge a whole sheet.
const maxMergedCells = 4_000_000

// spread gives each cell of a merged area the value that is shown across it. It makes no rows: one that
// has nothing of its own is only the lower part of the row above.
func (t *Table) spread(merged []area) error {
	rowAt := func(number int) (int, bool) {
		return slices.BinarySearchFunc(t.Rows, number, func(r Row, number int) int { return cmp.Compare(r.number, number) })
	}
	work := 0
	for _, a := range merged {
		first, found := rowAt(a.top)
		// An area across the whole table is a heading, not a value for every column.
		if !found || (a.left <= t.first && a.right >= t.width && t.width > t.first) {
			continue
		}
		shown := t.Rows[first].at(a.left)
		end, _ := rowAt(a.bottom + 1)
		right := min(a.right, t.width)
		if shown.text == "" || a.left > right {
			continue
		}
		if work += (end - first) * (right - a.left + 1); work > maxMergedCells {
			return fmt.Errorf("%s: more than the limit of %d cells are merged", t.Path, maxMergedCells)
		}
		for i := first; i < end; i++ {
			for shown.column = a.left; shown.column <= right; shown.column++ {
				t.Rows[i].put(shown)
			}
		}
	}
	return nil
}

func (r Row) search(column int) (int, bool) {
	return slices.BinarySearchFunc(r.cells, column, func(c cell, column int) int { return cmp.Compare(c.column, column) })
}

func (r Row) at(column int) cell {
	if i, found := r.search(column); found {
		return r.cells[i]
	}
	return cell{}
}

func (r *Row) put(c cell) {
	if i, found := r.search(c.column); found {
		r.cells[i] = c
	} else {
		r.cells = slices.Insert(r.cells, i, c)
	}
}

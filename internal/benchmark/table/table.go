// Package table reads a CSV, TSV or xlsx table as people save it: with a title above
// the header, empty or short rows, and column names in any case. It also writes tables.
package table

import (
	"fmt"
	"io"
	"iter"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"caravan/internal/language/spelling"
)

const (
	maxFileBytes = 256 << 20
	maxTitleRows = 20 // Rows with content that may stand above the header.
)

// Extensions is the kinds of file that Read takes.
var Extensions = []string{".csv", ".tsv", ".xlsx"}

// Table is the rows under a header.
type Table struct {
	Path    string
	Columns []string // Those with a name, in lower case.
	Header  Row
	Rows    []Row // Only those with content.
	Doubts  []Doubt

	first, width int            // The header's first and last column.
	places       map[string]int // Each column's number, by key.
	names        map[int]string // Each column's name, by number.
}

// Doubt is a cell that may not be read as its writer meant it.
type Doubt struct {
	Kind string // In the plural, with what is done about it.
	Case string // Its place and content.
}

// Row is one row of a Table.
type Row struct {
	table  *Table
	number int // As a spreadsheet or an editor shows it.
	cells  []cell
}

// Read finds the header that has the required columns, and returns what is under it. It warns of any doubts.
func Read(path string, required ...string) (*Table, error) {
	t, err := ReadQuietly(path, required...)
	if err == nil && len(t.Doubts) > 0 {
		slog.Warn(t.Doubts[0].Kind, "first", t.Doubts[0].Case, "cells_in_doubt", len(t.Doubts))
	}
	return t, err
}

// ReadQuietly is Read for a caller that reports the doubts itself.
func ReadQuietly(path string, required ...string) (*Table, error) {
	content, err := readFile(path)
	if err != nil {
		return nil, err
	}
	read := readDelimited
	if strings.EqualFold(filepath.Ext(path), ".xlsx") {
		read = readWorkbook
	}
	grids, err := read(path, content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}

	var best grid
	header, most := 0, -1
	for _, g := range grids {
		g.dropBlanks()
		at, found := g.findHeader(required)
		if found == len(required) && most == found {
			return nil, fmt.Errorf("%s: both %s and %s give a table with the columns %s; keep one",
				path, best.name, g.name, strings.Join(required, ", "))
		}
		if found > most {
			best, header, most = g, at, found
		}
	}
	if best.err != nil {
		return nil, fmt.Errorf("%s: %w", path, best.err)
	}
	if len(best.rows) == 0 {
		return nil, fmt.Errorf("%s is empty", path)
	}
	t := &Table{Path: path, Rows: best.rows[header+1:]}
	if err := t.nameColumns(best.rows[header], required); err != nil {
		return nil, err
	}
	if err := t.spread(best.merged); err != nil {
		return nil, err
	}
	return t, t.adoptRows(best.isSheet)
}

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > maxFileBytes {
		return nil, fmt.Errorf("%s: %d MiB is more than the limit of %d MiB for a table", path, info.Size()>>20, maxFileBytes>>20)
	}
	content, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1)) // A pipe has no size.
	if len(content) > maxFileBytes {
		return nil, fmt.Errorf("%s: it has more than the limit of %d MiB for a table", path, maxFileBytes>>20)
	}
	return content, err
}

func (t *Table) nameColumns(header Row, required []string) error {
	header.table = t
	t.Header, t.places, t.names = header, map[string]int{}, map[int]string{}
	t.first, t.width = header.cells[0].column, header.cells[len(header.cells)-1].column
	var repeated error
	for _, c := range header.cells {
		name := c.name()
		if name == "" {
			continue
		}
		if t.places[Key(name)] != 0 {
			repeated = fmt.Errorf("%s, row %d: two columns are named %q", t.Path, t.Header.number, name)
		}
		t.Columns, t.places[Key(name)], t.names[c.column] = append(t.Columns, name), c.column, name
	}
	if err := t.Require(required...); err != nil {
		return err
	}
	return repeated
}

// adoptRows notes the doubts, and keeps the rows that have content.
func (t *Table) adoptRows(isSheet bool) error {
	kept := t.Rows[:0]
	for _, row := range t.Rows {
		row.table = t
		hasContent := false
		for _, c := range row.cells {
			switch {
			case c.blank():
			case c.column > t.width && !isSheet:
				return row.Errorf("%d cells under a header of %d; if a cell holds the separator, put it in quotes", row.cells[len(row.cells)-1].column, t.width)
			case c.column == t.width+1:
				return row.Errorf("%.40q is just past the header's last column; move the row back, or name the column", c.text)
			case c.column > t.width:
				t.doubt("cells beside the table, which are left out", row, c)
			case c.flaw == errorValue:
				t.doubt("cells that hold an error or a formula that was never calculated, which are read as empty", row, c)
			default:
				hasContent = true
			}
		}
		if hasContent {
			kept = append(kept, row)
		}
	}
	t.Rows = kept
	return nil
}

func (t *Table) doubt(kind string, row Row, c cell) {
	column := fmt.Sprint("in column ", c.column)
	if name := t.names[c.column]; name != "" {
		column = fmt.Sprintf("under %q", name)
	}
	t.Doubts = append(t.Doubts, Doubt{kind, fmt.Sprintf("%s: %.40q %s", row.Place(), c.text, column)})
}

// Key makes a space and an underscore alike in a column's name.
func Key(name string) string { return strings.ReplaceAll(name, " ", "_") }

// Index finds a name among columns, or returns -1.
func Index(columns []string, name string) int {
	return slices.IndexFunc(columns, func(column string) bool { return len(column) == len(name) && Key(column) == Key(name) })
}

// Require returns an error that names the first of the columns that is missing.
func (t *Table) Require(columns ...string) error {
	for _, name := range columns {
		if t.places[Key(name)] == 0 {
			return fmt.Errorf("%s, row %d: the column %q is missing; the header has %.40q", t.Path, t.Header.number, name, t.Columns[:min(len(t.Columns), 30)])
		}
	}
	return nil
}

// Get returns a cell as a reader sees it, or "" if the row has none.
func (r Row) Get(column string) string { return spelling.Clean(r.Raw(column)) }

// Prose returns a cell of running text, which like a corpus keeps the characters inside it.
func (r Row) Prose(column string) string { return spelling.Trim(r.Raw(column)) }

// Cells returns Get of each column.
func (r Row) Cells(columns ...string) []string {
	cells := make([]string, len(columns))
	for i, column := range columns {
		cells[i] = r.Get(column)
	}
	return cells
}

// Raw returns a cell as the file has it. An error value is empty.
func (r Row) Raw(column string) string {
	if c := r.at(r.table.places[Key(column)]); c.flaw != errorValue {
		return c.text
	}
	return ""
}

// All yields the name of each column in which the row has a cell, with that cell as the file has it.
func (r Row) All() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for _, c := range r.cells {
			if name := r.table.names[c.column]; name != "" && !yield(name, c.text) {
				return
			}
		}
	}
}

// RowAt returns a row with no cells, which stands for a place in a file that is no table, such as "line 7".
func RowAt(path, place string) Row { return Row{table: &Table{Path: path + ", " + place}} }

// Place names the row's file and number.
func (r Row) Place() string {
	if r.number == 0 {
		return r.table.Path
	}
	return fmt.Sprintf("%s, row %d", r.table.Path, r.number)
}

// Errorf returns an error that starts with the row's place. It names any error value, which may be the cause.
func (r Row) Errorf(format string, args ...any) error {
	message := fmt.Sprintf(format, args...)
	if i := slices.IndexFunc(r.cells, func(c cell) bool { return c.flaw == errorValue }); i >= 0 {
		message += fmt.Sprintf(" (the error %.20q under %q is read as empty)", r.cells[i].text, r.table.names[r.cells[i].column])
	}
	return fmt.Errorf("%s: %s", r.Place(), message)
}

// Find returns the one table in a folder with this name and any of the Extensions, or "".
func Find(dir, name string) (path string, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if extension, ok := strings.CutPrefix(strings.ToLower(entry.Name()), strings.ToLower(name)); ok && slices.Contains(Extensions, extension) {
			if path != "" {
				return "", fmt.Errorf("both %s and %s could be the %s; keep one", path, filepath.Join(dir, entry.Name()), name)
			}
			path = filepath.Join(dir, entry.Name())
		}
	}
	return path, err
}

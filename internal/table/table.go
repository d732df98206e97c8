// Package table reads a CSV, TSV or xlsx table as people save it: with a title above
// the header, empty or short rows, and column names in any case. It also writes tables.
package table

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"caravan/internal/spelling"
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
	Columns []string // In lower case. An unnamed column is "".
	Rows    []Row    // Only those with content.

	headerRow int
}

// Row is one row of a Table.
type Row struct {
	table  *Table
	number int // As a spreadsheet or an editor shows it.
	cells  []string
}

// grid is one way to read a file: a sheet, or the text split at one separator.
type grid struct {
	name string
	rows []Row
	err  error // What stopped the reading after rows.
}

// Read finds the header that has the required columns, and returns what is under it.
func Read(path string, required ...string) (*Table, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if info.Size() > maxFileBytes {
		return nil, fmt.Errorf("%s: %d MiB is more than the limit of %d MiB for a table", path, info.Size()>>20, maxFileBytes>>20)
	}
	read := readDelimited
	if strings.EqualFold(filepath.Ext(path), ".xlsx") {
		read = readWorkbook
	}
	grids, err := read(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}

	var best grid
	header, most := 0, -1
	for _, g := range grids {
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
	t := &Table{Path: path, Columns: best.rows[header].names(), Rows: best.rows[header+1:], headerRow: best.rows[header].number}
	if err := t.Require(required...); err != nil {
		return nil, err
	}
	return t, t.adopt()
}

// findHeader returns the first row with the most required columns, and how many it has.
func (g grid) findHeader(required []string) (at, most int) {
	for i, row := range g.rows[:min(len(g.rows), maxTitleRows+1)] {
		names, found := row.names(), 0
		for _, name := range required {
			if Index(names, name) >= 0 {
				found++
			}
		}
		if found > most {
			at, most = i, found
		}
	}
	return at, most
}

func (g *grid) add(number int, cells []string) {
	for len(cells) > 0 && spelling.Clean(cells[len(cells)-1]) == "" {
		cells = cells[:len(cells)-1]
	}
	if len(cells) > 0 {
		g.rows = append(g.rows, Row{number: number, cells: cells})
	}
}

func (t *Table) adopt() error {
	for i, name := range t.Columns {
		if name != "" && Index(t.Columns, name) != i {
			return fmt.Errorf("%s, row %d: two columns are named %q", t.Path, t.headerRow, name)
		}
	}
	for i := range t.Rows {
		row := &t.Rows[i]
		row.table = t
		if len(row.cells) > len(t.Columns) {
			return row.Errorf("%d cells under a header of %d; if a cell holds the separator, put it in quotes", len(row.cells), len(t.Columns))
		}
	}
	return nil
}

// Index finds a name among columns, or returns -1. A space and an underscore are alike.
func Index(columns []string, name string) int {
	return slices.IndexFunc(columns, func(column string) bool {
		return column == name || (len(column) == len(name) && strings.ReplaceAll(column, " ", "_") == strings.ReplaceAll(name, " ", "_"))
	})
}

// Require returns an error that names the first of the columns that is missing.
func (t *Table) Require(columns ...string) error {
	for _, name := range columns {
		if Index(t.Columns, name) < 0 {
			return fmt.Errorf("%s, row %d: the column %q is missing; the header has %.40q", t.Path, t.headerRow, name, t.Columns)
		}
	}
	return nil
}

func (r Row) names() []string {
	names := make([]string, len(r.cells))
	for i, cell := range r.cells {
		names[i] = strings.ToLower(strings.Join(strings.Fields(spelling.Clean(cell)), " "))
	}
	return names
}

// Get returns a cell without direction marks and outer white space, or "" if the row has none.
func (r Row) Get(column string) string { return spelling.Clean(r.Raw(column)) }

// Cells returns Get of each column.
func (r Row) Cells(columns ...string) []string {
	cells := make([]string, len(columns))
	for i, column := range columns {
		cells[i] = r.Get(column)
	}
	return cells
}

// Raw returns a cell as the file has it.
func (r Row) Raw(column string) string {
	if i := Index(r.table.Columns, column); i >= 0 && i < len(r.cells) {
		return r.cells[i]
	}
	return ""
}

// Place names the row's file and number.
func (r Row) Place() string { return fmt.Sprintf("%s, row %d", r.table.Path, r.number) }

// Errorf returns an error that starts with the row's place.
func (r Row) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %s", r.Place(), fmt.Sprintf(format, args...))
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

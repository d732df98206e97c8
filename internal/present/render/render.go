// Package render writes query results as text or Parquet.
package render

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"

	"caravan/clickhouse"
)

// Formats is the names that New takes.
var Formats = []string{"table", "tsv", "csv", "json"}

// maxTableRows is how many rows a table holds back to align them.
const maxTableRows = 10000

// Result takes one result. Call Header, then Row for each row, then Flush.
type Result interface {
	Header([]clickhouse.Column) error
	Row([]any) error
	Flush() error
}

// Writer is a Result in a text format.
type Writer struct {
	// Verbatim leaves CSV cells as they are even if a spreadsheet would run them.
	Verbatim bool

	format  string
	out     *bufio.Writer
	csv     *csv.Writer
	json    *json.Encoder
	columns []clickhouse.Column
	held    [][]string
	numeric []bool
	guarded int
}

// New returns a Writer for one of Formats.
func New(out io.Writer, format string) *Writer {
	w := &Writer{format: format, out: bufio.NewWriter(out)}
	w.csv, w.json = csv.NewWriter(w.out), json.NewEncoder(noNewline{w.out})
	w.json.SetEscapeHTML(false)
	return w
}

// noNewline drops the line feed with which a json.Encoder ends each value.
type noNewline struct{ io.Writer }

func (n noNewline) Write(p []byte) (int, error) {
	_, err := n.Writer.Write(p[:len(p)-1])
	return len(p), err
}

// Header starts the result. tsv and json have no header line.
func (w *Writer) Header(columns []clickhouse.Column) error {
	w.columns, w.numeric = columns, make([]bool, len(columns))
	if w.format == "tsv" || w.format == "json" {
		return nil
	}
	names := make([]any, len(columns))
	for i, column := range columns {
		names[i] = column.Name
	}
	return w.Row(names)
}

// These are ClickHouse's escapes, so that its TSV can be read back. A quote needs none.
var tsvEscapes = strings.NewReplacer(`\`, `\\`, "\t", `\t`, "\n", `\n`, "\r", `\r`, "\x00", `\0`)

// Row writes a row.
func (w *Writer) Row(values []any) error {
	if w.format == "json" {
		return w.object(values)
	}
	cells := make([]string, len(values))
	for i, raw := range values {
		cell, err := NewCell(raw, w.columns[i].Type)
		switch {
		case err != nil:
			return err
		case cell.Null:
			cells[i] = map[string]string{"tsv": `\N`, "table": "-"}[w.format]
		case cell.Numeric:
			cells[i], w.numeric[i] = cell.Text, true
		default:
			cells[i] = w.text(cell.Text)
		}
	}
	switch w.format {
	case "csv":
		return w.csv.Write(cells)
	case "table":
		if w.held = append(w.held, cells); len(w.held) == maxTableRows {
			w.align()
		}
		return nil
	}
	_, err := w.out.WriteString(strings.Join(cells, "\t") + "\n")
	return err
}

func (w *Writer) text(s string) string {
	switch w.format {
	case "tsv":
		return tsvEscapes.Replace(s)
	case "csv":
		if start := strings.TrimLeft(s, " \t\r\n"); !w.Verbatim && start != "" && strings.ContainsRune("=+-@", rune(start[0])) {
			w.guarded++
			return "'" + s
		}
		return s
	}
	return Printable(s)
}

// Printable shows control characters as escapes, so that a model's reply cannot drive the terminal.
func Printable(s string) string {
	var shown strings.Builder
	for _, r := range s {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			shown.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			shown.WriteRune(r)
		}
	}
	return shown.String()
}

// object writes a line of JSON Lines, with the keys in the order of the columns.
func (w *Writer) object(values []any) error {
	for i, value := range values {
		w.out.WriteByte("{,"[min(i, 1)])
		if err := w.json.Encode(w.columns[i].Name); err != nil {
			return err
		}
		w.out.WriteByte(':')
		if err := w.json.Encode(plain(value, w.columns[i].Type)); err != nil {
			return err
		}
	}
	_, err := w.out.WriteString("}\n")
	return err
}

func (w *Writer) align() {
	widths := make([]int, len(w.columns))
	for _, row := range w.held {
		for i, cell := range row {
			widths[i] = max(widths[i], runewidth.StringWidth(cell))
		}
	}
	for _, row := range w.held {
		for i, cell := range row {
			if row[i] = runewidth.FillRight(cell, widths[i]); w.numeric[i] {
				row[i] = runewidth.FillLeft(cell, widths[i])
			}
		}
		fmt.Fprintln(w.out, strings.TrimRight(strings.Join(row, "  "), " "))
	}
	w.held = nil
}

// Guarded returns how many CSV cells got a ' before them.
func (w *Writer) Guarded() int { return w.guarded }

// Flush ends the result.
func (w *Writer) Flush() error {
	w.align()
	w.csv.Flush()
	return w.out.Flush()
}

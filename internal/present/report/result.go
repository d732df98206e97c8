package report

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"math"
	"strconv"
	"strings"

	"caravan/clickhouse"
	"caravan/internal/present/render"
)

// result is a query's answer.
type result struct {
	SQL     string
	Columns []string
	Rows    []row
	csv     []byte
}

// row is by column name.
type row map[string]render.Cell

func query(ctx context.Context, store *clickhouse.Store, sql string) (*result, error) {
	r := &result{SQL: sql}
	var csv bytes.Buffer
	var columns []clickhouse.Column
	w := render.New(&csv, "csv")
	err := store.Query(ctx, sql, func(header []clickhouse.Column) error {
		for _, column := range header {
			r.Columns = append(r.Columns, column.Name)
		}
		columns = header
		return w.Header(header)
	}, func(values []any) (err error) {
		cells := make(row, len(values))
		for i, value := range values {
			if cells[columns[i].Name], err = render.NewCell(value, columns[i].Type); err != nil {
				return err
			}
		}
		r.Rows = append(r.Rows, cells)
		return w.Row(values)
	})
	err = errors.Join(err, w.Flush())
	r.csv = append([]byte("\uFEFF"), csv.Bytes()...) // Without the mark, Excel does not take it for UTF-8.
	return r, err
}

func (r row) text(column string) string { return r[column].Text }

// list is nil for a cell that is no list of texts.
func (r row) list(column string) (elements []string) {
	if json.Unmarshal([]byte(r.text(column)), &elements) != nil {
		return nil
	}
	return elements
}

// number is NaN for NULL, and for a column that the row lacks.
func (r row) number(column string) float64 {
	n, err := strconv.ParseFloat(r[column].Text, 64)
	if err != nil {
		return math.NaN()
	}
	return n
}

// Shown is a cell as a table shows it, with a fraction rounded.
func (r row) Shown(column string) string {
	switch cell := r[column]; {
	case cell.Null:
		return "–"
	case column == "p" || column == "q":
		return strconv.FormatFloat(r.number(column), 'f', 4, 64)
	case cell.Numeric && strings.ContainsAny(cell.Text, ".e") && strings.HasPrefix(column, "entropy"):
		return strconv.FormatFloat(r.number(column), 'f', 2, 64)
	case cell.Numeric && strings.ContainsAny(cell.Text, ".e"):
		return points(r.number(column))
	default:
		return cell.Text
	}
}

func points(x float64) string { return strconv.FormatFloat(math.Round(x*10)/10+0, 'f', 1, 64) }

// gaps says which data the row's numbers lack.
func (r row) gaps() (flags []string) {
	if r.number("corpus_complete") == 0 {
		flags = append(flags, "partial corpus")
	}
	if r.number("unanswered") > 0 {
		flags = append(flags, "unanswered prompts")
	}
	return flags
}

// Flags is every reason to doubt the row's numbers.
func (r row) Flags() string {
	flags := r.gaps()
	if r.number("thin") == 1 {
		flags = append(flags, "thin")
	}
	return strings.Join(flags, ", ")
}

// Visible is the columns of a table for people, which has Flags in place of the three behind it.
func (r *result) Visible() (columns []string) {
	for _, column := range r.Columns {
		if column != "thin" && column != "corpus_complete" && column != "unanswered" {
			columns = append(columns, column)
		}
	}
	return columns
}

// Flagged reports whether any row has Flags.
func (r *result) Flagged() bool {
	for _, row := range r.Rows {
		if row.Flags() != "" {
			return true
		}
	}
	return false
}

func (r *result) where(keep func(row) bool) (rows []row) {
	for _, row := range r.Rows {
		if keep(row) {
			rows = append(rows, row)
		}
	}
	return rows
}

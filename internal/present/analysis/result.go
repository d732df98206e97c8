package analysis

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"caravan/clickhouse"
	"caravan/internal/language"
	"caravan/internal/present/render"
)

// Result is a query's answer.
type Result struct {
	SQL     string // Without any settings that only speed it up.
	Columns []string
	Rows    []Row
	CSV     []byte
}

// Row is by column name.
type Row map[string]render.Cell

// Query returns a statement's whole result.
func Query(ctx context.Context, store *clickhouse.Store, sql string) (*Result, error) {
	return QueryUpTo(ctx, store, sql, math.MaxInt, math.MaxInt)
}

// ErrMore comes with the first rows of a result that has more.
var ErrMore = errors.New("the result is too large")

// QueryUpTo stops reading at a number of rows or bytes.
func QueryUpTo(ctx context.Context, store *clickhouse.Store, sql string, rows, size int) (*Result, error) {
	r := &Result{SQL: sql}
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
		if len(r.Rows) >= rows || csv.Len() > size {
			return ErrMore
		}
		cells := make(Row, len(values))
		for i, value := range values {
			if cells[columns[i].Name], err = render.NewCell(value, columns[i].Type); err != nil {
				return err
			}
		}
		r.Rows = append(r.Rows, cells)
		return w.Row(values)
	})
	err = errors.Join(err, w.Flush())
	r.CSV = append([]byte("\uFEFF"), csv.Bytes()...) // Without the mark, Excel does not take it for UTF-8.
	return r, err
}

// Text is "" for NULL, and for a column that the row lacks.
func (r Row) Text(column string) string { return r[column].Text }

// List is nil for a cell that is no list of texts.
func (r Row) List(column string) (elements []string) {
	if json.Unmarshal([]byte(r.Text(column)), &elements) != nil {
		return nil
	}
	return elements
}

// Number is NaN for NULL, and for a column that the row lacks.
func (r Row) Number(column string) float64 {
	n, err := strconv.ParseFloat(r[column].Text, 64)
	if err != nil {
		return math.NaN()
	}
	return n
}

// Shown is a cell as a table shows it, with a fraction rounded.
func (r Row) Shown(column string) string {
	switch cell := r[column]; {
	case cell.Null:
		return "–"
	case column == "lang" || strings.HasSuffix(column, "_lang"):
		return language.Name(cell.Text)
	case column == "polysemous":
		return polysemous(r, "yes", "no")
	case column == "tokens":
		return TokenBinName(cell.Text)
	case column == "holds" && r.Number("n") == 0:
		return "–"
	case cell.Numeric && (column == "holds" || column == "confounded"):
		return map[string]string{"0": "no", "1": "yes"}[cell.Text]
	case column == "verdict":
		return cmp.Or(map[string]string{"floor": "near 0%", "ceiling": "near 100%", "1": "worse", "0": "unclear", "-1": "better"}[cell.Text], cell.Text)
	case column == "p" || column == "q":
		return strconv.FormatFloat(r.Number(column), 'f', 4, 64)
	case cell.IsFloat && strings.HasPrefix(column, "entropy"):
		return strconv.FormatFloat(r.Number(column), 'f', 2, 64)
	case cell.IsFloat:
		return Points(r.Number(column))
	default:
		return cell.Text
	}
}

// Points rounds to one decimal.
func Points(x float64) string { return strconv.FormatFloat(math.Round(x*10)/10+0, 'f', 1, 64) }

// gaps says which data the row's numbers lack.
func (r Row) gaps() (flags []string) {
	if r.Number("corpus_complete") == 0 {
		flags = append(flags, "partial corpus")
	}
	if r.Number("unanswered") > 0 {
		flags = append(flags, "unanswered prompts")
	}
	return flags
}

// Flags is every reason to doubt the row's numbers.
func (r Row) Flags() string {
	flags := r.gaps()
	if r.Number("thin") == 1 {
		flags = append(flags, "thin")
	}
	return strings.Join(flags, ", ")
}

// Visible is the columns of a table for people, which has Flags in place of the three behind it, no ids, and no interval that every row lacks.
func (r *Result) Visible() (columns []string) {
	for _, column := range r.Columns {
		if !slices.Contains([]string{"thin", "corpus_complete", "unanswered", "entity_id", "level_from", "bin"}, column) && !r.lacks(column) {
			columns = append(columns, column)
		}
	}
	return columns
}

func (r *Result) lacks(column string) bool {
	return strings.HasPrefix(column, "crossed_") && !slices.ContainsFunc(r.Rows, func(row Row) bool { return !row[column].Null })
}

// Flagged reports whether any row has Flags.
func (r *Result) Flagged() bool {
	for _, row := range r.Rows {
		if row.Flags() != "" {
			return true
		}
	}
	return false
}

func (r *Result) where(keep func(Row) bool) (rows []Row) {
	for _, row := range r.Rows {
		if keep(row) {
			rows = append(rows, row)
		}
	}
	return rows
}

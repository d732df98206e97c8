package clickhouse

import (
	"context"
	"errors"
	"io"
	"reflect"
	"strings"
)

// Column describes a column of a result.
type Column struct {
	Name string
	Type string // As ClickHouse writes it.
}

var literalEscapes = strings.NewReplacer(`\`, `\\`, `'`, `\'`)

// Literal writes text as a SQL string.
func Literal(text string) string { return "'" + literalEscapes.Replace(text) + "'" }

// Query runs any one statement, exactly as written and only once. It calls header
// if the statement has a result, and then row with each row's values.
func (s *Store) Query(ctx context.Context, query string, header func([]Column) error, row func([]any) error) error {
	rows, err := s.conn.Query(ctx, query)
	if errors.Is(err, io.EOF) { // How the driver reports a statement with no result, but also a lost server.
		return s.conn.Ping(ctx)
	} else if err != nil {
		return err
	}
	defer rows.Close()
	types := rows.ColumnTypes()
	columns, targets, values := make([]Column, len(types)), make([]any, len(types)), make([]any, len(types))
	for i, t := range types {
		columns[i] = Column{t.Name(), t.DatabaseTypeName()}
	}
	if err := header(columns); err != nil {
		return err
	}
	for rows.Next() {
		for i, t := range types {
			targets[i] = new(any)
			if t.ScanType() != nil {
				targets[i] = reflect.New(t.ScanType()).Interface()
			}
		}
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		for i, target := range targets {
			values[i] = reflect.ValueOf(target).Elem().Interface()
		}
		if err := row(values); err != nil {
			return err
		}
	}
	return rows.Err()
}

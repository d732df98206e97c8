package clickhouse

import (
	"context"
	"errors"
	"io"
	"reflect"
	"strings"

	ch "github.com/ClickHouse/clickhouse-go/v2"
)

// Column describes a column of a result.
type Column struct {
	Name string
	Type string // As ClickHouse writes it.
}

var literalEscapes = strings.NewReplacer(`\`, `\\`, `'`, `\'`)

// Literal writes text as a SQL string.
func Literal(text string) string { return "'" + literalEscapes.Replace(text) + "'" }

// parameterEscapes is the escaping of TSV, which ClickHouse undoes in a parameter.
var parameterEscapes = strings.NewReplacer(`\`, `\\`, "\t", `\t`, "\n", `\n`)

// WithParameters gives values to the {name:Type} placeholders of the queries that run under the context. A value is taken as it is written.
func WithParameters(ctx context.Context, values map[string]string) context.Context {
	escaped := ch.Parameters{}
	for name, value := range values {
		escaped[name] = parameterEscapes.Replace(value)
	}
	return ch.Context(ctx, ch.WithParameters(escaped))
}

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

// ListenHTTP opens the server's HTTP port, unless it is open, and returns its number.
func (s *Store) ListenHTTP(ctx context.Context) (uint16, error) {
	if err := s.exec(ctx, "SYSTEM START LISTEN HTTP"); err != nil {
		return 0, err
	}
	return selectValue[uint16](ctx, s, "SELECT getServerPort('http_port')")
}

// StopHTTP closes that port.
func (s *Store) StopHTTP(ctx context.Context) error {
	return s.conn.Exec(ctx, "SYSTEM STOP LISTEN HTTP")
}

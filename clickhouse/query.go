package clickhouse

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"strings"

	ch "github.com/ClickHouse/clickhouse-go/v2"
	chcolumn "github.com/ClickHouse/clickhouse-go/v2/lib/column"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"
)

// Column describes a column of a result.
type Column struct {
	Name string
	Type string // As ClickHouse writes it.
}

var literalEscapes = strings.NewReplacer(`\`, `\\`, `'`, `\'`)

// Literal writes text as a SQL string.
func Literal(text string) string { return "'" + literalEscapes.Replace(text) + "'" }

// Literals writes texts as a SQL array.
func Literals(texts []string) string {
	each := make([]string, len(texts))
	for i, text := range texts {
		each[i] = Literal(text)
	}
	return "[" + strings.Join(each, ", ") + "]"
}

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

var insertStatement = regexp.MustCompile(`^(?is)(?:\s|(?:--|#)[^\n]*\n|/\*.*?\*/)*INSERT\b`)

// Query runs any one statement, exactly as written and only once. It calls header if the
// statement has a result, and then row with each row's values. A row of totals comes last.
func (s *Store) Query(ctx context.Context, query string, header func([]Column) error, row func([]any) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	rows, err := s.conn.Query(ctx, query)
	if err == io.EOF { //nolint:errorlint // Bare, it is the server's word that a statement is done. A lost connection is wrapped.
		s.written.Store(true)
		return nil
	} else if err != nil {
		return errors.Join(withoutParameters(query), explain(err))
	}
	defer rows.Close()
	defer cancel() // Closing alone would read the rest of the result first.
	if insertStatement.MatchString(query) {
		return errors.New("the INSERT has no rows: give them in the statement, after VALUES or FORMAT, or by a SELECT")
	}
	types := rows.ColumnTypes()
	columns := make([]Column, len(types))
	for i, t := range types {
		columns[i] = Column{s.conn.withoutSuffix(t.Name()), t.DatabaseTypeName()}
	}
	if err := header(columns); err != nil {
		return err
	}
	for rows.Next() {
		values, err := scan(rows.Scan, types)
		if err != nil {
			return explain(err)
		}
		if err := row(values); err != nil {
			return err
		}
	}
	if err := rows.Err(); err != nil {
		return explain(err)
	}
	totals, err := scan(rows.Totals, types)
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	} else if err != nil {
		return err
	}
	return row(totals)
}

func scan(read func(...any) error, types []driver.ColumnType) ([]any, error) {
	values := make([]any, len(types))
	for i, t := range types {
		switch {
		case t.ScanType() == nil:
			values[i] = new(any)
		case isNullableTuple(t): // The driver states a pointer for it, and fills only a slice or a map.
			values[i] = reflect.New(t.ScanType().Elem()).Interface()
		default:
			values[i] = reflect.New(t.ScanType()).Interface()
		}
	}
	if err := read(values...); err != nil {
		return nil, err
	}
	for i, target := range values {
		value := reflect.ValueOf(target).Elem()
		if values[i] = value.Interface(); isNullableTuple(types[i]) && value.IsNil() {
			values[i] = nil
		}
	}
	return values, nil
}

func isNullableTuple(t driver.ColumnType) bool {
	return strings.HasPrefix(t.DatabaseTypeName(), "Nullable(Tuple(")
}

// explain puts the driver's errors in a user's terms.
func explain(err error) error {
	if unsupported, ok := errors.AsType[*chcolumn.UnsupportedColumnTypeError](err); ok {
		return fmt.Errorf("caravan cannot read this result (%w): turn that column into text with toString(), or finish an aggregate's state with finalizeAggregation()", unsupported)
	}
	if isLost(err) {
		return fmt.Errorf("the connection to ClickHouse was lost, so the statement may have run in whole, in part or not at all: %w", err)
	}
	return err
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

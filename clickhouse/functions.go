package clickhouse

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"caravan/internal/base/digest"
)

// SQL functions belong to a server, not to a database. So that two stores on one server cannot replace each other's, the functions of
// any store but the default one have its name after theirs, as in caravan_exact__lab. Our connections add that to every statement.

const defaultDatabase = "caravan"

var plainName = regexp.MustCompile(`^\w+$`)

func functionSuffix(database string) string {
	switch {
	case database == defaultDatabase:
		return ""
	case plainName.MatchString(database):
		return "__" + database
	}
	return "__" + digest.Short(database)
}

// markerFunction gives a digest of the store's other functions.
const markerFunction = "caravan_functions"

func withSuffix(sql, suffix string) string {
	if suffix == "" || !strings.Contains(sql, functionPrefix) {
		return sql
	}
	return replaceWords(sql, func(word string) string {
		if strings.HasPrefix(word, functionPrefix) && (word == markerFunction || slices.Contains(source().functions, word)) {
			return word + suffix
		}
		return word
	})
}

// suffixed is a connection whose statements call one store's functions.
type suffixed struct {
	driver.Conn
	suffix string
}

func (c suffixed) Exec(ctx context.Context, query string, args ...any) error {
	return c.Conn.Exec(ctx, withSuffix(query, c.suffix), args...)
}

func (c suffixed) Select(ctx context.Context, into any, query string, args ...any) error {
	return c.Conn.Select(ctx, into, withSuffix(query, c.suffix), args...)
}

func (c suffixed) Query(ctx context.Context, query string, args ...any) (driver.Rows, error) {
	return c.Conn.Query(ctx, withSuffix(query, c.suffix), args...)
}

func (c suffixed) QueryRow(ctx context.Context, query string, args ...any) driver.Row {
	return c.Conn.QueryRow(ctx, withSuffix(query, c.suffix), args...)
}

// withoutSuffix returns a column's name as the query had it.
func (c suffixed) withoutSuffix(name string) string {
	return strings.ReplaceAll(name, c.suffix+"(", "(")
}

// createFunction names the store's database in each table that the function reads, since a query in any database may call it.
func (s *Store) createFunction(ctx context.Context, create string) error {
	for _, table := range namesIn(create) {
		if slices.Contains(source().records, table) {
			create = strings.ReplaceAll(create, "FROM "+table, "FROM `"+strings.ReplaceAll(s.config.Database, "`", "\\`")+"`."+table)
		}
	}
	return s.exec(ctx, create)
}

func functionsDigest(all []definition) string {
	var digests []string
	for _, d := range all {
		if d.Kind == functionKind {
			digests = append(digests, d.Digest)
		}
	}
	return digest.Of(digests...)
}

// hasFunctions is false for a database that was moved to another server or name, and after any function has changed.
func (s *Store) hasFunctions(ctx context.Context, wanted []definition) bool {
	marked, _ := selectValue[string](ctx, s, "SELECT "+markerFunction+"()") // If it is missing, so are the others.
	return marked == functionsDigest(wanted)
}

// markFunctions notes that the functions are made. A store that is alone on its server also gives them their plain names, for other clients.
func (s *Store) markFunctions(ctx context.Context, wanted []definition) error {
	if s.conn.suffix != "" {
		stores, err := selectValue[uint64](ctx, s, "SELECT count() FROM system.tables WHERE name = 'schema_migrations'")
		if err != nil {
			return err
		}
		plain := *s
		plain.conn.suffix = ""
		for _, d := range wanted {
			if d.Kind == functionKind && stores == 1 {
				if err := plain.createFunction(ctx, d.create); err != nil {
					return err
				}
			}
		}
	}
	return s.exec(ctx, "CREATE OR REPLACE FUNCTION "+markerFunction+" AS () -> "+Literal(functionsDigest(wanted)))
}

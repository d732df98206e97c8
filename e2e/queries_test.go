package e2e

import (
	"fmt"
	"reflect"
	"strings"

	"caravan/clickhouse"
	"caravan/internal/present"
	"caravan/internal/present/render"
	commands "caravan/internal/services"
	"caravan/internal/testenv"
	"caravan/internal/testenv/services"
)

// sql returns what `caravan sql` prints. Starting the command takes longer than most queries, so in the
// ClickHouse that the tests share, the test's own process takes the command's steps. A test of the command itself uses run.
func (s *site) sql(query string) string {
	s.Helper()
	if !s.isShared {
		return strings.TrimSuffix(s.run("sql", query), "\n")
	}
	ctx, command := s.Context(), commands.New(services.Settings(s, s.database))
	defer command.Close()
	testenv.Must(s, command.OpenStore(ctx))
	testenv.Must(s, command.RefreshFor(ctx, query))
	var printed strings.Builder
	if err := present.Query(ctx, command.Store, query, nil, render.New(&printed, "tsv")); err != nil {
		s.Fatalf("%s\n%v", query, err)
	}
	testenv.Must(s, command.Finish(ctx))
	return strings.TrimSuffix(printed.String(), "\n")
}

// expect compares a result with rows that are written with " | " between cells.
func (s *site) expect(query string, rows ...string) {
	s.Helper()
	if got, want := strings.ReplaceAll(s.sql(query), "\t", " | "), strings.Join(rows, "\n"); got != want {
		s.Errorf("%s\ngot:\n%s\nwant:\n%s", query, got, want)
	}
}

// writes changes whenever anything is inserted into a table that lasts.
func (s *site) writes() string {
	return s.value(`SELECT toString(groupArray((table, block))) FROM (SELECT table, max(max_block_number) AS block FROM system.parts
		WHERE database = currentDatabase() AND active AND table != 'block_counts' GROUP BY table ORDER BY table)`)
}

// value runs a query without starting a command, and so without a refresh, and returns its first value, or its error.
func (s *site) value(query string) (text string) {
	err := s.store.Query(s.Context(), query, func([]clickhouse.Column) error { return nil }, func(row []any) error {
		text = fmt.Sprint(reflect.Indirect(reflect.ValueOf(row[0])))
		return nil
	})
	if err != nil {
		return err.Error()
	}
	return text
}

// stored returns a whole result as value finds it, in the form that expect takes.
func (s *site) stored(query string) string {
	s.Helper()
	return services.Rows(s, s.store, query)
}

// await waits until value gives what is wanted.
func (s *site) await(query, want string) {
	s.Helper()
	s.until(query+" gives "+want, func() bool { return s.value(query) == want })
}

package clickhouse

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	ch "github.com/ClickHouse/clickhouse-go/v2"
)

// OpenReader connects to a store that is up to date, such that the server refuses every write.
func OpenReader(ctx context.Context, config Config) (*Store, error) {
	conn, err := connect(ctx, config, config.Database, ch.Settings{"readonly": 2}) // 1 would refuse the settings that views have.
	if err != nil {
		return nil, fmt.Errorf("cannot use ClickHouse at %s: %w", config.Address, err)
	}
	return newStore(conn, config), nil
}

var (
	reading = regexp.MustCompile(`^(SELECT|WITH|DESCRIBE|SHOW|\()`)
	// A quoted text or name is matched whole, so that nothing inside it is taken for a word.
	sqlWord = regexp.MustCompile(`(?s)'(?:[^'\\]|\\.)*'|(` + "`(?:[^`\\\\]|\\\\.)*`" + `|\w+)(\(?)`)

	harmlessTables = []string{"numbers", "values", "view", "merge", "zeros", "generate_series", "generateseries"}
	// The first two read a path, and can be passed by name. A setting can hold SQL as text.
	reachingWords = []string{"file", "catboostevaluate", "settings"}
)

// CheckReading refuses a statement that would change the connection, such as SET or USE.
// Unless the user is confined, it also refuses one that could reach beyond the server's tables, which being read-only does not prevent.
// It reads the statement as the server writes it back, with no comment and no needless quote or escape.
func (s *Store) CheckReading(ctx context.Context, query string) error {
	plain, err := selectValue[string](ctx, s, "SELECT formatQuerySingleLine(?)", query)
	if err != nil {
		return err
	}
	if !reading.MatchString(plain) {
		return errors.New("only SELECT, DESCRIBE and SHOW run here; use `caravan sql` for the rest")
	}
	refused, sources := []string{"outfile"}, []string{} // The server would pass over INTO OUTFILE in silence.
	if !s.config.IsConfined {
		refused = append(refused, reachingWords...)
		sources, err = selectValue[[]string](ctx, s, "SELECT groupArray(lower(name)) FROM system.table_functions")
	}
	for _, match := range sqlWord.FindAllStringSubmatch(plain, -1) {
		word := strings.ToLower(strings.Trim(match[1], "`"))
		if slices.Contains(refused, word) || (match[2] != "" && slices.Contains(sources, word) && !slices.Contains(harmlessTables, word)) {
			return fmt.Errorf("%s cannot be used here, as it could reach files or other servers; use `caravan sql`", match[1])
		}
	}
	return err
}

// withoutParameters returns an error that names them, if a query reads a view that has some and gives none.
func withoutParameters(query string) error {
	for _, view := range append(Views("analyses"), Views("data")...) {
		if len(view.Parameters) > 0 && regexp.MustCompile(`(?i:FROM|JOIN)\s+`+view.Name+`\s*($|[^\s\w(]|\s\w)`).MatchString(query) {
			return fmt.Errorf("the view %s needs its parameters, as in %[1]s(%s = '…'); the manual's page on SQL lists their values", view.Name, strings.Join(view.Parameters, " = '…', "))
		}
	}
	return nil
}

// View is one of those that people read.
type View struct {
	Name, About string
	Parameters  []string
}

// Views lists those of a folder of views/, such as data or analyses.
func Views(folder string) (views []View) {
	for _, file := range sqlIn("views/" + folder + "/*.sql") {
		about, query := opening(readSQL(file))
		v := View{Name: stem(file), About: about}
		for _, match := range viewParameter.FindAllStringSubmatch(query, -1) {
			if !slices.Contains(v.Parameters, match[1]) {
				v.Parameters = append(v.Parameters, match[1])
			}
		}
		views = append(views, v)
	}
	return views
}

// DerivedTables lists them, in the order in which they are built.
func DerivedTables() (views []View) {
	for _, st := range source().stages {
		for _, table := range st.tables() {
			views = append(views, View{Name: table.name, About: table.about})
		}
	}
	return views
}

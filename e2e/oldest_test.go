package e2e

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ClickHouse/ch-go/proto"

	"caravan/clickhouse"
	"caravan/internal/testenv"
)

var oldestPython = flag.String("oldest", "", "a Python that has chDB with ClickHouse 25.8, for TestOldestClickHouse")

// ClickHouse 25.8 cannot listen when it is embedded, so what the commands send to the usual engine is replayed in it.
func TestOldestClickHouse(t *testing.T) {
	if *oldestPython == "" {
		t.Skip("`make interop` runs this")
	}
	s := newSite(t)
	old, sent := s.startOldest(), s.recordStatements()
	if version := old.must("SELECT version()"); !strings.HasPrefix(version, "25.8.") {
		t.Fatalf("this is ClickHouse %s", version)
	}
	s.run("status")
	old.replay(sent.take())

	w := newWorld(s, map[string]int{"locations": 120, "food": 30})
	server := newScripted(t, "m", func(w http.ResponseWriter, r *http.Request, entity string, call int) {
		if strings.HasPrefix(entity, "Name") {
			refuse(w, http.StatusBadRequest, "only Arabic")
			return
		}
		echo(w, r, entity, call)
	})
	s.fails("prompts failed", server.probe("--sample", "1")...)
	s.run("sample", "--corpus", "own")
	sealing := server.probe("--sample", "1", "--lang", "ar")
	s.run(sealing...)
	s.run(server.probe("--sample", "2", "--lang", "ar", "--task", s.write("own.yaml", strings.Replace(riverTask, "{river}", "{entity}", 1)))...)
	old.replay(sent.take())
	w.answer()
	w.copyTables(old)

	s.run(sealing...)
	s.run("status")
	s.run("report")
	old.replay(sent.take())
	w.compareViews(old)
}

// oldest is a session of chDB.
type oldest struct {
	*site
	in  *json.Encoder
	out *json.Decoder
}

func (s *site) startOldest() *oldest {
	python := exec.CommandContext(s.Context(), *oldestPython, "oracles/replay.py", filepath.Join(s.dir, "oldest"))
	python.Stderr = os.Stderr
	in, err := python.StdinPipe()
	testenv.Must(s, err)
	out, err := python.StdoutPipe()
	testenv.Must(s, err)
	testenv.Must(s, python.Start())
	s.Cleanup(func() { _ = python.Wait() })
	return &oldest{s, json.NewEncoder(in), json.NewDecoder(out)}
}

func (o *oldest) query(statement string) (string, error) {
	var reply struct{ Output, Error string }
	testenv.Must(o, o.in.Encode(statement))
	testenv.Must(o, o.out.Decode(&reply))
	if reply.Error != "" {
		return "", fmt.Errorf("%.600s", reply.Error)
	}
	return reply.Output, nil
}

func (o *oldest) must(statement string) string {
	o.Helper()
	output, err := o.query(statement)
	if err != nil {
		o.Fatalf("%.300s\n%v", statement, err)
	}
	return output
}

// replay leaves out the inserts whose rows follow them.
func (o *oldest) replay(statements []proto.Query) {
	var problems []error
	statements = slices.DeleteFunc(statements, func(q proto.Query) bool { return strings.HasSuffix(q.Body, "FORMAT Native") })
	for _, q := range statements {
		for _, setting := range q.Settings {
			o.must("SET " + setting.Key + " = " + clickhouse.Literal(setting.Value))
		}
		for _, parameter := range q.Parameters {
			o.must("SET param_" + parameter.Key + " = " + parameter.Value)
		}
		_, err := o.query(q.Body)
		// That is how a command finds that the store is new.
		if isNew := err != nil && strings.HasSuffix(q.Body, "FROM schema_migrations") && strings.Contains(err.Error(), "Code: 60."); err != nil && !isNew {
			problems = append(problems, fmt.Errorf("%.300s\n%w", q.Body, err))
		}
		if strings.HasPrefix(q.Body, "CREATE DATABASE") {
			o.must("USE caravan")
		}
	}
	if len(problems) > 0 {
		o.Error(errors.Join(problems...))
	}
	o.Logf("replayed %d statements", len(statements))
}

// column returns a result that has one string a row.
func (w *world) column(query string) (values []string) {
	w.Helper()
	err := w.db.Query(w.Context(), query, func([]clickhouse.Column) error { return nil }, func(row []any) error {
		values = append(values, row[0].(string))
		return nil
	})
	if err != nil {
		w.Fatalf("%s: %v", query, err)
	}
	return values
}

const ourTables = "SELECT name FROM system.tables WHERE database = currentDatabase() AND "

// copyTables leaves it to the old engine to compute the materialized columns.
func (w *world) copyTables(old *oldest) {
	for _, table := range w.column(ourTables + "engine != 'View'") {
		file := "file(" + clickhouse.Literal(filepath.Join(w.dir, table+".native")) + ", Native)"
		old.must("TRUNCATE TABLE " + table)
		if len(w.column("SELECT '' FROM "+table+" LIMIT 1")) > 0 {
			w.column("INSERT INTO FUNCTION " + file + " SELECT * FROM " + table)
			old.must("INSERT INTO " + table + " SELECT * FROM " + file)
		}
	}
}

var (
	viewParameter = regexp.MustCompile(`\{(\w+):\w+\}`)
	// A view is queried with each parameter's first value, then with each one's second, and so on.
	parameterValues = map[string][]string{
		"score": {"'exact'", "'f1'", "'cbs_sum'"}, "task": {"'qa'", "'ner'", "'infill'"}, "baseline": {"'large'"},
		"against": {"'nothing,language,model'"}, "aggregate": {"'sum'"}, "of_base": {"0", "1"}, "vary": {"1", "0"},
		"rule": {"'word'", "'clitic'", "'substring'"}, "polysemy": {"'default'", "'exact'", "'any'"},
		"normalization": {"'none'", "'fold'", "'none'"}, "overlap_normalization": {"'fold'"}, "folded": {"0", "1"}, "any_language": {"0", "1"}, "top": {"12"},
	}
	// These steps gather entities into arrays, in no fixed order. The views that read them are compared in full.
	unordered = []string{"influences", "contrast_parts", "type_contrasts", "factor_cells", "factor_sums", "factor_fits", "factor_moves"}
)

// calls returns a view's name with values for its parameters, in a few ways.
func (w *world) calls(view string) (calls []string) {
	definition := w.column("SELECT create_table_query FROM system.tables WHERE database = currentDatabase() AND name = " + clickhouse.Literal(view))[0]
	for i := range len(parameterValues["score"]) {
		var arguments []string
		for _, match := range viewParameter.FindAllStringSubmatch(definition, -1) {
			values := parameterValues[match[1]]
			if values == nil {
				w.Fatalf("%s takes %s, which parameterValues lacks", view, match[1])
			}
			arguments = append(arguments, match[1]+" = "+values[i%len(values)])
		}
		slices.Sort(arguments)
		calls = append(calls, strings.TrimSuffix(view+"("+strings.Join(slices.Compact(arguments), ", ")+")", "()"))
	}
	return slices.Compact(calls)
}

func (w *world) compareViews(old *oldest) {
	views, compared := w.column(ourTables+"engine = 'View'"), 0
	var empty []string
	for _, view := range views {
		before := compared
		for _, call := range w.calls(view) {
			query := "SELECT formatRowNoNewline('TSV', *) FROM " + call
			output, err := old.query(query)
			if err != nil {
				w.Errorf("%s: %v", call, err)
				continue
			}
			got, want := sortedRows(slices.Collect(strings.Lines(output))), sortedRows(w.column(query))
			if len(got) != len(want) {
				w.Errorf("%s has %d rows, want %d", call, len(got), len(want))
				continue
			}
			for i := range want {
				if compareRows(got[i], want[i]) != 0 && !slices.Contains(unordered, view) {
					w.Errorf("%s has\n%s\nwant\n%s", call, got[i].text, want[i].text)
					break
				}
			}
			compared += len(want)
		}
		if compared == before {
			empty = append(empty, view)
		}
	}
	w.Logf("compared %d rows of %d views; these have none: %v", compared, len(views), empty)
}

// viewRow holds its numbers apart, since the order of a sum moves their last digits.
type viewRow struct {
	text, words string
	numbers     []float64
}

var numberInRow = regexp.MustCompile(`-?\b\d+(\.\d+)?(e-?\d+)?\b`)

func sortedRows(lines []string) (rows []viewRow) {
	for _, line := range lines {
		row := viewRow{text: strings.TrimSuffix(line, "\n")}
		row.words = numberInRow.ReplaceAllStringFunc(row.text, func(text string) string {
			number, err := strconv.ParseFloat(text, 64)
			if err != nil { // An id that looks like a number.
				return text
			}
			row.numbers = append(row.numbers, number)
			return "#"
		})
		rows = append(rows, row)
	}
	slices.SortFunc(rows, compareRows)
	return rows
}

func compareRows(a, b viewRow) int {
	return cmp.Or(cmp.Compare(a.words, b.words), slices.CompareFunc(a.numbers, b.numbers, func(x, y float64) int {
		if math.Abs(x-y) <= 1e-9*max(1, math.Abs(x)) {
			return 0
		}
		return cmp.Compare(x, y)
	}))
}

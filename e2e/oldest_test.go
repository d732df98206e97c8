package e2e

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"net/http"
	"net/url"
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
	"caravan/internal/testenv/services"
	"caravan/internal/testenv/world"
)

var oldestPython = flag.String("oldest", "", "a Python that has chDB with ClickHouse 25.8, for TestOldestClickHouse")

// ClickHouse 25.8 cannot listen when it is embedded. So all that the commands send to the usual engine, rows included, is replayed in it.
// It then has its own records, and has built its own derived tables.
func TestOldestClickHouse(t *testing.T) {
	if *oldestPython == "" {
		t.Skip("`make interop` runs this")
	}
	s := emptySite(t)
	s.database = services.Hold(t, s.data)
	old, sent := s.startOldest(), s.recordStatements()
	if version := old.must("SELECT version()"); !strings.HasPrefix(version, "25.8.") {
		t.Fatalf("this is ClickHouse %s", version)
	}
	s.run("status")
	old.replay(sent.take())
	s.store = services.Open(t, s.database)

	recorded := s.database
	recorded.Address, recorded.Dial = sent.address, nil
	w := world.New(t, recorded, map[string]int{"locations": 120, "food": 30})
	w.Answer()
	plantEveryComparison(w)
	s.useEveryCommand(w.Entities[0])
	s.studyManyGroups()
	s.studyFacts()
	old.replay(sent.take())
	s.compareViews(old)

	t.Log("the steps of a large unit are kept on disk")
	s.sql("DROP TABLE derived_prompt_scores, derived_frequencies")
	s.sql("SELECT count() FROM findings")
	old.must("SET default_temporary_table_engine = 'Log'")
	old.replay(sent.take())
	old.must("SET default_temporary_table_engine = DEFAULT")
	s.compareView(old, "findings")

	t.Log("drops")
	s.run("model", "drop", "large", "--set", "qa")
	s.run("model", "drop", "small")
	s.run("corpus", "drop", "own", "--source", "more.jsonl")
	s.run("corpus", "drop", "fa")
	old.replay(sent.take())
	s.compareView(old, "findings")
	s.compareView(old, "entity_counts")
	s.run("benchmark", "drop", "world")
	old.replay(sent.take())
	s.compareView(old, "prompt_scores")
}

// plantEveryComparison adds a second language, a treatment, neutral contexts, and enough contexts for crossed intervals.
func plantEveryComparison(w *world.World) {
	for _, set := range []world.Set{
		{ID: "both", Task: "qa"}, {ID: "cue", Task: "qa", Untreated: "both"},
		{ID: "grounded", Task: "infill"}, {ID: "neutral", Task: "infill_neutral"}, {ID: "likelier", Task: "infill", Untreated: "grounded"},
	} {
		set.Languages, set.Contexts, set.Entities = []string{"ar", "en"}, world.Numbered(6), w.Entities
		w.PlantSet("bilingual", set, func(e *world.Entity, lang string, _ int) any {
			if set.Task == "qa" {
				return w.RightAt(0.5+0.3*e.Western(), e, lang)
			}
			return world.Likelihood(e.Western() + w.Random.NormFloat64() - 9)
		})
	}
}

func (s *site) useEveryCommand(e *world.Entity) {
	more := s.write("more.jsonl", linesOf(s.T, webPage{"زرت " + e.Text + " في الصيف.", "https://example.org/"}))
	s.run("count", "--corpus", "own", "--lang", "ar", "--documents", "--direct", more)
	s.run("find", "--corpus", "own", "--with", "في", e.Text)
	s.run("sample", "--corpus", "own")
	server := newScripted(s.T, "m", func(w http.ResponseWriter, r *http.Request, entity string, call int) {
		if strings.HasPrefix(entity, "Name") {
			refuse(w, http.StatusBadRequest, "only Arabic")
			return
		}
		echo(w, r, entity, call)
	})
	s.fails("prompts failed", server.probe("--sample", "1")...)
	s.run(server.probe("--top", "1", "--corpus", "own", "--lang", "ar", "--treatment", "cue,twin")...)
	faulty := strings.Replace(placeTask, "names_country", "names_country, long: length(reply)", 1)
	s.run("corpus", "import", "--corpus", "outside", "--lang", "ar", s.write("counts.csv", "text,other,count\n"+e.Text+",,7\n"+e.Text+","+e.Country+",2\n"))
	s.run("export", "--passages", "bundle")
	s.run("model", "drop", "m")
	s.run("corpus", "drop", "ur")
	s.says("which adds 1 model", "import", "bundle")
	s.fails("place.long", server.probe("--sample", "4", "--lang", "ar", "--task", s.write("place.yaml", faulty))...)
	s.run("status")
	s.run("report")
	u := s.startUI()
	for _, path := range []string{"/", "/progress", "/entities?q=" + url.QueryEscape(e.Text), "/entity?id=" + e.ID, "/answers?model=large&task=qa", "/sql?q=SELECT+1"} {
		u.page(path)
	}
}

// studyManyGroups adds a benchmark of four cultures, with lists, aliases and a factor.
func (s *site) studyManyGroups() {
	table := "type,culture,country,en,aliases_en,views\n"
	for i := range 80 {
		table += fmt.Sprintf(`food,g%d,"[""Peru"",""Land %d""]",dish %d,dish %[3]d pie|pie,%d`+"\n", i%4, i%3, i, i*i)
	}
	s.write("dishes/entities.csv", table)
	s.run("load", "dishes", "--factors", "views")
	s.run("count", "--benchmark", "dishes", "--corpus", "menu", "--lang", "en", s.write("menu.txt", "dish 7 pie, and dish 8\n"))
	server := newScripted(s.T, "m", func(w http.ResponseWriter, _ *http.Request, entity string, _ int) {
		reply(w, "Land "+entity[len(entity)-1:])
	})
	choice := strings.Replace(s.run("tasks", "country_choice"), "{entity}", "<{entity}>", 1)
	s.run(server.probe("--benchmark", "dishes", "--task", s.write("choice.yaml", choice))...)
	s.run("report", "--benchmark", "dishes", "--by", "views")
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

// refusals are the errors by which a command finds that the store is new, or that a score is faulty.
var refusals = regexp.MustCompile(`Code: 60\..*schema_migrations|Code: 46\..*caravan_functions|Code: 395\.`)

func (o *oldest) replay(statements []statement) {
	o.Helper()
	failures := 0
	for _, q := range statements {
		body, takesRows := strings.CutSuffix(q.Body, "FORMAT Native")
		if takesRows && q.rows == nil {
			continue
		} else if takesRows {
			body += "SELECT * FROM file(" + clickhouse.Literal(o.write("rows.native", string(q.rows))) + ", Native)"
		}
		// All the statements share one session, which could not leave a read-only mode.
		settings := slices.DeleteFunc(slices.Clone(q.Settings), func(setting proto.Setting) bool { return setting.Key == "readonly" })
		for _, setting := range settings {
			o.must("SET " + setting.Key + " = " + clickhouse.Literal(setting.Value))
		}
		for _, parameter := range q.Parameters {
			o.must("SET param_" + parameter.Key + " = " + parameter.Value)
		}
		if _, err := o.query(body); err != nil && !refusals.MatchString(err.Error()) {
			o.Errorf("%.300s\n%v", body, err)
			failures++
		}
		if failures == 20 {
			o.FailNow()
		}
		for _, setting := range settings {
			o.must("SET " + setting.Key + " = DEFAULT")
		}
		if strings.HasPrefix(body, "CREATE DATABASE") {
			o.must("USE caravan")
		}
	}
	o.Logf("replayed %d statements", len(statements))
}

var (
	viewParameter = regexp.MustCompile(`\{(\w+):\w+\}`)
	// A view is queried with each parameter's first value, then with each one's second, and so on.
	parameterValues = map[string][]string{
		"score": {"'exact'", "'f1'", "'cbs_sum'", "'country_choice.right'", "'facts.right'"}, "baseline": {"'large'"}, "aggregate": {"'sum'"},
		"rule": {"'word'", "'clitic'", "'substring'", "'aliases'", "'pairs'"}, "polysemy": {"'default'", "'exact'", "'any'"},
		"normalization": {"'none'", "'fold'", "'none'"}, "overlap_normalization": {"'fold'"}, "top": {"12"}, "column": {"'views'", "'country'"},
	}
)

const ourViews = "FROM system.tables WHERE database = currentDatabase() AND engine = 'View'"

// calls returns a view's name with values for its parameters, in a few ways.
func (s *site) calls(view string) (calls []string) {
	definition := s.value("SELECT create_table_query " + ourViews + " AND name = " + clickhouse.Literal(view))
	for i := range len(parameterValues["score"]) {
		var arguments []string
		for _, match := range viewParameter.FindAllStringSubmatch(definition, -1) {
			values := parameterValues[match[1]]
			if values == nil {
				s.Fatalf("%s takes %s, which parameterValues lacks", view, match[1])
			}
			arguments = append(arguments, match[1]+" = "+values[i%len(values)])
		}
		slices.Sort(arguments)
		calls = append(calls, strings.TrimSuffix(view+"("+strings.Join(slices.Compact(arguments), ", ")+")", "()"))
	}
	return slices.Compact(calls)
}

// The study has nothing for these.
var emptyViews = []string{"extra_columns", "finetunes", "rejected_records"}

// compareViews also compares the derived tables, since each is read through a view.
func (s *site) compareViews(old *oldest) {
	views, rows := services.Column(s, s.store, "SELECT name "+ourViews), 0
	for _, view := range views {
		compared := s.compareView(old, view)
		if compared == 0 && !slices.Contains(emptyViews, view) {
			s.Errorf("%s has no rows to compare", view)
		}
		rows += compared
	}
	s.Logf("compared %d rows of %d views", rows, len(views))
}

// compareView returns how many rows the usual engine has.
func (s *site) compareView(old *oldest, view string) (rows int) {
	for _, call := range s.calls(view) {
		query := "SELECT formatRowNoNewline('TSV', *) FROM " + call
		if view == "freshness" { // Whether records have changed goes by their times, which each engine takes from its own clock.
			query = "SELECT formatRowNoNewline('TSV', * EXCEPT changed) FROM freshness"
		}
		want := sortedRows(services.Column(s, s.store, query))
		rows += len(want)
		output, err := old.query(query)
		if err != nil {
			s.Errorf("%s: %v", call, err)
			continue
		}
		got := sortedRows(slices.Collect(strings.Lines(output)))
		if len(got) != len(want) {
			s.Errorf("%s has %d rows, want %d", call, len(got), len(want))
			continue
		}
		for i := range want {
			if compareRows(got[i], want[i]) != 0 {
				s.Errorf("%s has\n%.1000s\nwant\n%.1000s", call, got[i].text, want[i].text)
				break
			}
		}
	}
	return rows
}

// viewRow holds its numbers apart, since the order of a sum moves their last digits.
type viewRow struct {
	text, words string
	numbers     []float64
}

var (
	numberInRow = regexp.MustCompile(`-?\b\d+(\.\d+)?(e-?\d+)?\b`)
	timeInRow   = regexp.MustCompile(`\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d+)?`) // Each engine has stamped its rows by its own clock.
)

func sortedRows(lines []string) (rows []viewRow) {
	for _, line := range lines {
		row := viewRow{text: strings.TrimSuffix(line, "\n")}
		row.words = numberInRow.ReplaceAllStringFunc(timeInRow.ReplaceAllString(row.text, "time"), func(text string) string {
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

package clickhouse_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"hash/fnv"
	"math"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"caravan/clickhouse"
	"caravan/internal/testenv"
	"caravan/internal/testenv/services"
)

// The gate holds each documented view to what the last release gave, on the made-up stores in testdata/gate.
// What the release gave is saved as a checksum for each column.
var release = flag.String("record", "", "the last release's binary, to save what its views give in place of checking ours")

// gateStore has the values that are tried for the views' parameters. Each is tried with the first value of every other parameter.
type gateStore struct {
	name   string
	values map[string][]string
}

var gateStores = []gateStore{
	{"whole", map[string][]string{
		"score": {"exact", "lenient", "contains", "f1", "f1_strict", "cbs_mean_logprob", "cbs_mean_prob", "cbs_sum", "own.right", "own.near", "own.false_yes"},
		"rule":  {"default", "word", "clitic", "substring", "documents"}, "polysemy": {"default", "exact", "any"},
		"normalization": {"none", "fold"}, "overlap_normalization": {"fold", "none"}, "top": {"100", "5"},
		"baseline": {"", "biased", "fair", "tagger/seed-1", "nobody"}, "aggregate": {"mean_logprob", "mean_prob", "sum"},
	}},
	{"ragged", map[string][]string{"score": {"exact", "own.right", "cbs_sum"}, "baseline": {"", "a", "b", "unable"}}},
	{"korean", map[string][]string{"score": {"exact", "cbs_sum"}, "rule": {"default", "documents"}}},
	{"entangled", map[string][]string{"score": {"exact", "cbs_sum"}}},
}

const traitParameters = "score rule normalization overlap_normalization polysemy"

var (
	plainViews = strings.Fields(`benchmarks contexts extra_columns entities entity_counts spelling_counts corpora manifest lexicons lexicon
		entity_polysemy tasks scores task_results probes main_sets main_treatments qa_results infill_results qa_answers infill_answers
		ner_results pos_results entity_tokens vocabularies failed_prompts treated_results composition findings cbs mean_cbs cbs_by_entity
		adaptations qa_gap ner_f1 by_part_of_speech`)
	viewsWithParameters = [][2]string{
		{"top_entities", "rule normalization polysemy top"},
		{"findings_under", "score aggregate baseline rule normalization overlap_normalization polysemy"},
		{"gaps", "score"}, {"mean_gaps", "score"}, {"language_gaps", "score"}, {"treatment_effects", "score"}, {"treated_gaps", "score"},
		{"by_frequency", "score rule normalization"}, {"by_pooled_frequency", "score rule normalization"}, {"by_overlap", "score rule normalization"},
		{"by_polysemy", "score polysemy"}, {"by_tokens", "score polysemy"}, {"by_vocabulary", "score"},
		{"by_model_size", "score rule normalization polysemy top"}, {"by_country", "score rule normalization polysemy top"},
		{"explained_gaps", traitParameters}, {"matched_gaps", traitParameters}, {"robustness", traitParameters},
		{"model_differences", "score baseline"}, {"gap_differences", "score baseline"},
		{"hardest_entities", "score rule normalization polysemy top"},
	}
)

// valuesOf returns those to try for one view's parameter, as SQL.
func (g gateStore) valuesOf(view, parameter string) (literals []string) {
	if view == "by_overlap" && parameter == "normalization" {
		parameter = "overlap_normalization"
	}
	values := g.values[parameter]
	if values == nil {
		values = gateStores[0].values[parameter][:1]
	}
	takesNoCBS := slices.Contains([]string{"gaps", "mean_gaps", "matched_gaps", "robustness", "findings_under"}, view)
	for _, value := range values {
		if parameter == "top" {
			literals = append(literals, value)
		} else if !takesNoCBS || !strings.HasPrefix(value, "cbs_") {
			literals = append(literals, clickhouse.Literal(value))
		}
	}
	return literals
}

// calls returns each view, with its parameters in every way that is tried.
func (g gateStore) calls() []string {
	calls := slices.Clone(plainViews)
	for _, v := range viewsWithParameters {
		view, parameters := v[0], strings.Fields(v[1])
		var defaults []string
		for _, parameter := range parameters {
			defaults = append(defaults, parameter+" = "+g.valuesOf(view, parameter)[0])
		}
		calls = append(calls, view+"("+strings.Join(defaults, ", ")+")")
		for i, parameter := range parameters {
			for _, value := range g.valuesOf(view, parameter)[1:] {
				arguments := slices.Clone(defaults)
				arguments[i] = parameter + " = " + value
				calls = append(calls, view+"("+strings.Join(arguments, ", ")+")")
			}
		}
	}
	return calls
}

func (g gateStore) statements(t *testing.T) []string {
	own, err := os.ReadFile("testdata/gate/" + g.name + ".sql")
	testenv.Must(t, err)
	common, err := os.ReadFile("testdata/gate/common.sql")
	testenv.Must(t, err)
	return strings.Split(string(own)+";\n\n"+string(common), ";\n\n")
}

func (g gateStore) file() string { return "testdata/gate/" + g.name + ".jsonl" }

// gateResult is what one call gave.
type gateResult struct {
	Call    string    `json:"call"`
	Rows    int       `json:"rows"`
	Columns []string  `json:"columns"`
	Sums    []float64 `json:"sums"`
}

// These columns say what a row is about.
var keyColumns = strings.Fields(`benchmark claim score model prompt_set task treatment purpose corpus normalization type lang culture against baseline
	factor level aggregate entity_id context_id paraphrase bin polysemy tokens cased pos matched_on finding variant country text word sense source`)

// weight is a number from -1 to 1 that goes only by its text.
func weight(text string) float64 {
	h := fnv.New64a()
	h.Write([]byte(text))
	return math.Sin(float64(h.Sum64() % 1_000_003))
}

// Spellings that are as influential as each other are named in no fixed order.
var influentialNames = regexp.MustCompile(`without [^\]]*`)

// sumUp gives each column a checksum: the sum of its numbers, or of its texts' weights, each times the weight of its row's key.
// Only the columns that the release had are part of a key.
func sumUp(t *testing.T, call string, columns, rows []string) gateResult {
	result := gateResult{Call: call, Rows: len(rows), Columns: columns, Sums: make([]float64, len(columns))}
	for _, row := range rows {
		var cells []any
		testenv.Must(t, json.Unmarshal([]byte(row), &cells))
		key := ""
		for i, column := range columns {
			if slices.Contains(keyColumns, column) {
				key += fmt.Sprint(cells[i], "\t")
			}
		}
		for i, cell := range cells {
			number, isNumber := cell.(float64)
			if !isNumber {
				number = weight(influentialNames.ReplaceAllString(fmt.Sprint(cell), "without"))
			}
			result.Sums[i] += weight(key) * number
		}
	}
	return result
}

func gateQuery(columns []string, from string) string {
	return "SELECT formatRowNoNewline('JSONCompactEachRow', " + strings.Join(columns, ", ") + ") AS row FROM " + from +
		" SETTINGS output_format_json_quote_64bit_integers = 0"
}

func TestViewsGiveWhatTheLastReleaseGave(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for _, g := range gateStores {
		t.Run(g.name, func(t *testing.T) {
			if *release != "" {
				g.record(t)
			} else {
				g.check(emptyStudy(t))
			}
		})
	}
}

func (g gateStore) check(s *study) {
	for _, statement := range g.statements(s.T) {
		s.exec(statement)
	}
	s.store = services.Open(s, s.config) // It finds the store's own task.
	s.refresh()
	saved, err := os.ReadFile(g.file())
	testenv.Must(s, err)
	var calls []string
	for line := range strings.Lines(string(saved)) {
		var want gateResult
		testenv.Must(s, json.Unmarshal([]byte(line), &want))
		if calls = append(calls, want.Call); want.Columns != nil {
			g.compare(s, want)
		}
	}
	if !slices.Equal(calls, g.calls()) {
		s.Errorf("%s has other calls than the test", g.file())
	}
}

// viewColumns keeps them by view, since neither parameters nor the store change them.
var viewColumns sync.Map

func (s *study) columnsOf(view, call string) (columns []string) {
	if known, ok := viewColumns.Load(view); ok {
		return known.([]string)
	}
	testenv.Must(s, s.store.Query(s.Context(), "SELECT * FROM "+call+" LIMIT 0", func(described []clickhouse.Column) error {
		for _, column := range described {
			columns = append(columns, column.Name)
		}
		return nil
	}, func([]any) error { return nil }))
	viewColumns.Store(view, columns)
	return columns
}

func (g gateStore) compare(s *study, want gateResult) {
	view, _, _ := strings.Cut(want.Call, "(")
	columns, kept := s.columnsOf(view, want.Call), want.Columns
	if len(columns) < len(kept) || !slices.Equal(columns[:len(kept)], kept) {
		s.Errorf("%s has the columns %v, which do not start with %v", want.Call, columns, kept)
		return
	}
	got := sumUp(s.T, want.Call, kept, services.Column(s, s.store, gateQuery(kept, asReleased(view, want.Call))))
	if got.Rows != want.Rows {
		s.Errorf("%s has %d rows, and had %d", want.Call, got.Rows, want.Rows)
		return
	}
	var changed []string
	for i, column := range kept {
		before := want.Sums[i]
		if math.Abs(got.Sums[i]-before) > 1e-3+1e-8*math.Abs(before) && !isCorrected(g.name, view, column) {
			changed = append(changed, column)
		}
	}
	if changed != nil {
		s.Errorf("%s has changed in %v", want.Call, changed)
	}
}

// record saves no columns for a call that the release could not answer.
func (g gateStore) record(t *testing.T) {
	data := t.TempDir()
	caravan := func(args ...string) *exec.Cmd {
		return exec.CommandContext(t.Context(), *release, append([]string{"--data", data}, args...)...)
	}
	services.Hold(t, data)
	for _, statement := range g.statements(t) {
		testenv.Must(t, caravan("sql", "--", statement).Run())
	}
	_ = caravan("report", "--model", "nobody").Run() // It fails, once it has done what the probes would have done as they ended.
	texts := func(query, column string) (texts []string, err error) {
		printed, err := caravan("sql", "--format", "json", query).Output()
		for line := range strings.Lines(string(printed)) {
			var row map[string]any
			testenv.Must(t, json.Unmarshal([]byte(line), &row))
			texts = append(texts, row[column].(string))
		}
		return texts, err
	}
	var saved []byte
	for _, call := range g.calls() {
		result := gateResult{Call: call}
		if rows, err := texts(gateQuery([]string{"*"}, call), "row"); err == nil {
			columns, err := texts("DESCRIBE (SELECT * FROM "+call+")", "name")
			testenv.Must(t, err)
			result = sumUp(t, call, columns, rows)
		}
		for i, sum := range result.Sums {
			result.Sums[i] = math.Round(sum*1e4) / 1e4
		}
		line, err := json.Marshal(result)
		testenv.Must(t, err)
		saved = append(append(saved, line...), '\n')
	}
	testenv.Must(t, os.WriteFile(g.file(), saved, 0o644))
}

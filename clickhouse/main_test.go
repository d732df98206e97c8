package clickhouse_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"caravan/clickhouse"
	"caravan/internal/task"
	"caravan/internal/testenv"
	"caravan/internal/testenv/services"
)

func TestMain(m *testing.M) { services.Main(m) }

// study is a test's own store.
type study struct {
	*testing.T
	config clickhouse.Config
	store  *clickhouse.Store
}

func emptyStudy(t *testing.T) *study {
	t.Parallel()
	config := services.Database(t)
	return &study{t, config, services.Open(t, config)}
}

// newStudy has the benchmark "b", in Arabic and English. It has no entities, since each answer says which one it is about.
func newStudy(t *testing.T) *study {
	s := emptyStudy(t)
	s.exec("INSERT INTO benchmark_loads (benchmark, version, languages, culture, reference_culture) VALUES ('b', 'v', ['ar', 'en'], 'Arab', 'Western')")
	return s
}

func (s *study) exec(statement string) {
	s.Helper()
	services.Column(s, s.store, statement)
}

func (s *study) refresh() {
	s.Helper()
	testenv.Must(s, s.store.Refresh(s.Context()))
}

// stored returns a result as the derived tables now have it, with " | " between cells.
func (s *study) stored(query string) string {
	s.Helper()
	return services.Rows(s, s.store, query)
}

// expect refreshes what a query reads, as `caravan sql` does, and compares its result with rows.
func (s *study) expect(query string, rows ...string) {
	s.Helper()
	testenv.Must(s, s.store.RefreshFor(s.Context(), query))
	s.expectStored(query, rows...)
}

// expectStored is expect for a client that does not refresh.
func (s *study) expectStored(query string, rows ...string) {
	s.Helper()
	if got, want := s.stored(query), strings.Join(rows, "\n"); got != want {
		s.Errorf("%s\ngot:\n%s\nwant:\n%s", query, got, want)
	}
}

func (s *study) saveTask(file string) {
	s.Helper()
	t, err := task.Parse(file)
	testenv.Must(s, err)
	testenv.Must(s, s.store.Tasks.Save(s.Context(), t, clickhouse.PromptSet{Benchmark: "b"}))
}

// run is a model's answers to a whole prompt set. The fields that are SQL can read type, culture, lang, i and c, where
// i numbers a culture's entities from 0 and c the contexts. They can call chance(x), which is from 0 to 1 and goes only by x.
type run struct {
	model, set, task   string   // By default m, the task's name, and qa.
	types, cultures    []string // By default locations, and Arab and Western.
	languages          []string // By default English.
	entities, contexts int      // For each type and culture; for each type.

	text   string // SQL. By default each entity has a spelling of its own.
	answer string // SQL. By default it is the entity.
	reply  string // SQL. It can read text and answer too. Where it is NULL, the prompt is pending.
	finish string // SQL, for finish_reason.
	fails  string // SQL, for whether the prompt has failed.

	calledFor string // SQL, for the culture that the context names.

	selection, untreated string
}

// rightIf is a reply that is right where a condition holds.
func rightIf(condition string) string {
	return "if(" + condition + ", if(answer = '', text, answer), 'wrong')"
}

// likelihood is a reply of one token.
func likelihood(logprob string) string {
	return `concat('{"method":"masked","token_logprobs":[', toString(` + logprob + `), ']}')`
}

func or[T any](list []T, otherwise ...T) []T {
	if len(list) == 0 {
		return otherwise
	}
	return list
}

func (s *study) plant(runs ...run) {
	s.Helper()
	literal, list := clickhouse.Literal, clickhouse.Literals
	for _, r := range runs {
		r.model, r.task, r.selection = cmp.Or(r.model, "m"), cmp.Or(r.task, "qa"), cmp.Or(r.selection, "{}")
		r.set, r.contexts = cmp.Or(r.set, r.task), cmp.Or(r.contexts, 1)
		r.types, r.cultures, r.languages = or(r.types, "locations"), or(r.cultures, "Arab", "Western"), or(r.languages, "en")
		set := clickhouse.PromptSet{
			ID: r.set, Benchmark: "b", Version: "v", Task: r.task, Selection: r.selection, Untreated: r.untreated,
			Prompts: uint64(len(r.types) * len(r.cultures) * len(r.languages) * r.entities * r.contexts),
		}
		if r.untreated != "" {
			set.Treatment = r.set
		}
		testenv.Must(s, s.store.Sets.Save(s.Context(), set))
		testenv.Must(s, s.store.Subscriptions.Open(s.Context(), r.model, r.set))
		s.exec(fmt.Sprintf(`
			INSERT INTO answers (model, prompt_set, task, benchmark, type, culture, lang, entity_id, context_id, text, answer, reply, finish_reason, error, called_for)
			WITH x -> cityHash64(x) / pow(2, 64) AS chance
			SELECT %s, %s, %s, 'b', type, culture, lang, concat_ws('-', type, culture, i) AS entity_id, concat('c', c), %s AS text, %s AS answer,
				%s AS reply, %s, if(%s, 'it failed', ''), %s
			FROM system.one ARRAY JOIN %s AS type ARRAY JOIN %s AS culture ARRAY JOIN %s AS lang ARRAY JOIN range(%d) AS i ARRAY JOIN range(%d) AS c
			WHERE reply IS NOT NULL`,
			literal(r.model), literal(r.set), literal(r.task), cmp.Or(r.text, "entity_id"), cmp.Or(r.answer, "''"),
			r.reply, cmp.Or(r.finish, "'stop'"), cmp.Or(r.fails, "false"), cmp.Or(r.calledFor, "''"),
			list(r.types), list(r.cultures), list(r.languages), r.entities, r.contexts))
	}
}

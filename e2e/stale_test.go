package e2e

import (
	"net/http"
	"strings"
	"syscall"
	"testing"

	"caravan/internal/testenv/services"
	"caravan/internal/testenv/world"
)

const placeTask = `name: place
ask: generate
contexts: none
prompt: "Where is <{entity}>?"
answer: "{country}"
scores: {right: names_country}
`

// changes runs a command that changes a query's result. A client that does not refresh must see the new one, as must `caravan sql`.
func (s *site) changes(query, want string, command ...string) {
	s.Helper()
	if s.stored(query) == want {
		s.Errorf("%s\ngives %q even before %q", query, want, command)
	}
	s.run(command...)
	if got := s.stored(query); got != want {
		s.Errorf("after %q, another client finds that\n%s\ngives:\n%s\nwant:\n%s", command, query, got, want)
	}
	if got := s.run("sql", query); strings.TrimSpace(got) != strings.ReplaceAll(want, " | ", "\t") {
		s.Errorf("after %q, `caravan sql` finds that\n%s\ngives:\n%s\nwant:\n%s", command, query, got, want)
	}
}

func TestNoCommandShowsAStaleNumber(t *testing.T) {
	s := loaded(t)
	cluster := s.cluster() // It keeps the prompts that a killed probe leaves.
	server := newScripted(t, "one", func(w http.ResponseWriter, _ *http.Request, entity string, _ int) {
		reply(w, map[string]string{"Beirut": "Lebanon", "Oman": "Mazoon", "Amman": "Urdun", "Paris": "France", "Rome": "Italy"}[entity])
	})
	probe := server.probe("--lang", "en", "--task", s.write("place.yaml", placeTask))
	const (
		gaps       = "SELECT model, n, round(value) FROM gaps(score = 'place.right') ORDER BY ALL"
		frequent   = "SELECT entities, value FROM by_frequency(score = 'place.right', rule = 'word', normalization = 'none') WHERE bin = 1"
		polysemous = "SELECT text FROM entity_polysemy WHERE polysemous AND polysemy = 'default' ORDER BY ALL"
	)
	s.changes("SELECT count() FROM prompt_scores", "5", probe...)
	s.expect(gaps, "m | 3 | 33")

	s.changes(frequent, "1 | 100", countEnglish(s.write("a.txt", strings.Repeat("Beirut ", 10)))...)
	s.changes(frequent, "2 | 50", countEnglish(s.write("b.txt", strings.Repeat("Oman ", 10)))...)
	s.changes(frequent, "1 | 0", "corpus", "drop", "c", "--source", "a.txt")
	s.changes("SELECT count() FROM frequencies", "0", "corpus", "drop", "c")
	s.expect(frequent)

	s.changes(polysemous, "Oman", "lexicon", "load", "--lang", "en", s.write("words.csv", "word,pos\nOman,noun\nOsaka,verb\n"))
	s.write("cities/entities.csv", entities+"locations,Foreign,Japan,أوساكا,Osaka\n")
	s.changes(polysemous, "Oman\nOsaka", "load", "cities")

	const alias = "INSERT INTO country_aliases (alias, country) VALUES "
	s.changes(gaps, "m | 3 | 67", "sql", alias+"('Mazoon', 'Oman')")
	t.Log("what another client inserts shows once a command reads")
	services.Column(t, s.store, alias+"('Urdun', 'Jordan')")
	s.says("m\t3\t100\n", "sql", gaps)

	t.Log("a changed score")
	s.write("cities/entities.csv", entities)
	s.run("load", "cities")
	s.write("place.yaml", strings.Replace(placeTask, "names_country", "names_country / 2", 1))
	s.changes(gaps, "m | 3 | 50", probe...)

	t.Log("a worker stores answers that no probe waits for")
	s.run(probeOf("other", server.base, "--lang", "en", "--task", "place.yaml", "--sample", "1")...)
	producer := s.start("probe", "--model", "other", "--workers", "0", "--lang", "en", "--task", "place.yaml")
	set := s.value("SELECT DISTINCT prompt_set FROM probes WHERE model = 'm'")
	s.until("the prompts are published", func() bool {
		records, _ := cluster.Backlog(t.Context(), "nobody", cluster.Prompts(set))
		return records > 0
	})
	producer.signal(syscall.SIGKILL)
	worker := s.start("worker", "model", "other", "--served-as", "m", "--url", server.base)
	s.until("another client sees them", func() bool { return s.stored(gaps) == "m | 3 | 50\nother | 1 | 50\nother | 3 | 50" })
	worker.signal(syscall.SIGTERM)

	s.changes(gaps, "m | 3 | 50\nother | 1 | 50", "model", "drop", "other", "--set", set)
	s.changes(gaps, "m | 3 | 50", "model", "drop", "other")
	s.changes("SELECT count() FROM spelling_scores", "0", "benchmark", "drop", "cities")
}

func TestAKillDuringARefreshLeavesRightNumbers(t *testing.T) {
	s := embeddedSite(t).holdClickHouse().loadCities()
	w, cities := world.Empty(t, s.database, 0), world.Invent("locations", 4)
	// Of four contexts, the first is answered rightly and the others wrongly.
	answer := func(contexts int) {
		w.Plant("m", "qa", cities, 4, func(e *world.Entity, c int) any {
			if c >= contexts {
				return nil
			}
			return w.RightAt(world.One(c == 0), e, "ar")
		})
	}
	const gaps = "SELECT n, value, reference_value, unanswered FROM gaps(score = 'exact')"
	answer(1)
	s.expect(gaps, "4 | 100 | 100 | 24")

	answer(2)
	p, _ := s.startUpTo("INSERT INTO builds", "sql", gaps)
	p.signal(syscall.SIGKILL)
	if got := s.stored("SELECT count(), (SELECT count() FROM prompt_scores) FROM derived_prompt_scores"); got != "24 | 8" {
		t.Errorf("the rows that are written, and those that are published, are %s", got)
	}
	if got := s.stored(gaps); got != "4 | 100 | 100 | 24" {
		t.Errorf("after the kill, another client finds %s", got)
	}
	s.expect(gaps, "8 | 50 | 50 | 16")

	t.Log("ClickHouse is killed, and the same command gives the right numbers")
	answer(4)
	p, lift := s.startUpTo("INSERT INTO derived_spelling_scores", "sql", gaps)
	s.killService("clickhouse")
	lift()
	if got := p.succeeds(); got != "16\t25\t25\t0\n" {
		t.Errorf("it gives %q", got)
	}
	s.expect("SELECT count(), uniqExact(entity_id, context_id), (SELECT countIf(changed OR error != '') FROM freshness) FROM qa_answers", "32 | 32 | 0")
}

package e2e

import (
	"strings"
	"testing"

	"caravan/internal/testenv/world"
)

func TestALostInsertIsAnError(t *testing.T) {
	s := newSite(t)
	proxy := s.recordStatements()
	insert := s.start("sql", "INSERT INTO country_aliases (alias, country) SELECT toString(sleepEachRow(1)), 'lost' FROM numbers(5) SETTINGS max_block_size = 1")
	s.await("SELECT count() FROM system.processes WHERE current_database = currentDatabase() AND query LIKE 'INSERT INTO country_aliases%'", "1")
	proxy.hangUp()
	if insert.wait() != 1 || !strings.Contains(insert.errOut.String(), "connection to ClickHouse was lost") {
		t.Errorf("it said %q", &insert.errOut)
	}
}

func TestSQLPrintsWhatTheDriverCannotRead(t *testing.T) {
	s := newSite(t)
	s.expect("SELECT (SELECT (1, 2)), (SELECT 'a' AS x, 2 AS y), [(SELECT (1, 'b'))], (SELECT CAST(tuple(3) AS Tuple(n UInt8))), (SELECT (1, 2) WHERE 0)",
		`[1,2] | {"x":"a","y":2} | [[1,"b"]] | {"n":3} | \N`)
	s.fails("finalizeAggregation", "sql", "SELECT uniqState(1)")
}

func TestStatusTellsBenchmarksApart(t *testing.T) {
	s := loaded(t)
	s.run("load", "cities", "--name", "other")
	for _, name := range []string{"cities", "other"} {
		s.run(countEnglish("--benchmark", name, s.write("a.txt", "Paris"))...)
	}
	_, corpora, _ := strings.Cut(s.run("status"), "Corpora")
	s.has("the corpora", corpora, "cities", "other")
}

func TestTheBaselineIsAModelThatCanBeCompared(t *testing.T) {
	s := loaded(t)
	world.Empty(t, s.database, 0).Plant("a", "tokens", world.Invent("locations", 1), 1, func(*world.Entity, int) any { return object{"token_ids": []int{1}} })
	server := newScripted(t, "one", echo)
	for model, sample := range map[string]string{"b": "1", "c": "2", "d": "2"} {
		s.run("probe", "--model", model, "--served-as", "m", "--url", server.base, "--sample", sample)
	}
	s.run("report")
	s.has("the report", s.read("report.html"), `<section id="models-qa">`, `>d</td><td data-head="Baseline" dir="auto">c</td>`)
}

func TestABenchmarkOfOneCultureIsSetAgainstNothing(t *testing.T) {
	s := newSite(t)
	s.write("one/entities.csv", "type,culture,en\nlocations,All,Paris\nlocations,All,Beirut\n")
	s.says("of one culture, so it will have scores and no gaps", "load", "one")
}

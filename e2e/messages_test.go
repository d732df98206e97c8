package e2e

import (
	"strings"
	"testing"

	ch "github.com/ClickHouse/clickhouse-go/v2"

	"caravan/clickhouse"
	"caravan/internal/testenv"
)

func TestALostInsertIsAnError(t *testing.T) {
	s := newSite(t)
	store, proxy := s.store(), s.recordStatements()
	insert := s.start("sql", "INSERT INTO country_aliases (alias, country) SELECT toString(sleepEachRow(1)), 'lost' FROM numbers(5) SETTINGS max_block_size = 1")
	s.until("it runs", func() bool {
		return value(s, store, "SELECT count() FROM system.processes WHERE query LIKE 'INSERT INTO country_aliases%'") == "1"
	})
	proxy.hangUp()
	if insert.wait() != 1 || !strings.Contains(insert.errOut.String(), "connection to ClickHouse was lost") {
		t.Errorf("it said %q", &insert.errOut)
	}
}

func TestSQLPrintsWhatTheDriverCannotRead(t *testing.T) {
	s := newSite(t)
	s.store()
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
	testenv.Slow(t)
	w := planted(t)
	w.plant("a", "tokens", w.entities, 1, func(*thing, int) any { return object{"token_ids": []int{1}} })
	server := newScripted(t, "one", echo)
	for model, sample := range map[string]string{"b": "1", "c": "2", "d": "2"} {
		w.run("probe", "--model", model, "--served-as", "m", "--url", server.base, "--sample", sample)
	}
	w.run("report")
	w.has("the report", w.read("report.html"), `<section id="models-qa">`, `<td dir="auto">d</td><td dir="auto">c</td>`)
}

func TestClickHouseCloudIsRefusedByName(t *testing.T) {
	s := newSite(t)
	_, err := clickhouse.Open(ch.Context(t.Context(), ch.WithSettings(ch.Settings{"cloud_mode": 1})), s.storeConfig())
	if err == nil || !strings.Contains(err.Error(), "ClickHouse Cloud is not supported") {
		t.Errorf("got %v", err)
	}
}

package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
)

// mentions lists the tables that have a row with a value in a column.
func (s *site) mentions(column, name string) string {
	tables := strings.Fields(s.sql(`SELECT table FROM system.columns WHERE database = currentDatabase() AND name = '` + column + `' AND table != 'drops'
		AND table IN (SELECT name FROM system.tables WHERE database = currentDatabase() AND engine LIKE '%MergeTree')`))
	for i, table := range tables {
		if table == "builds" {
			table += " FINAL" // A unit that is gone has a last row that says so.
		}
		tables[i] = fmt.Sprintf("SELECT DISTINCT '%s' FROM %[1]s WHERE %s = '%s'", table, column, name)
	}
	return s.sql(strings.Join(tables, " UNION ALL "))
}

func (s *site) isGone(column, name string) {
	s.Helper()
	if tables := s.mentions(column, name); tables != "" {
		s.Errorf("%s is still in %s", name, tables)
	}
}

func TestDropAModelOrASet(t *testing.T) {
	s := towns(t)
	wrong := newScripted(t, "wrong", func(w http.ResponseWriter, _ *http.Request, _ string, _ int) { reply(w, "no") })
	right := newScripted(t, "right", echo)
	s.run(wrong.probe("--sample", "2")...)
	s.run(wrong.probe("--sample", "5")...)
	s.run("probe", "--model", "other", "--served-as", "m", "--url", right.base, "--sample", "5")
	s.fails(`no model is named "n"`, "model", "drop", "n")
	s.fails(`has no prompt set "x"`, "model", "drop", "m", "--set", "x")
	s.fails("needs a name", "model", "drop", "")
	s.fails("--set is empty", "model", "drop", "m", "--set", "")

	s.run("model", "drop", "m", "--set", s.sql("SELECT DISTINCT prompt_set FROM probes WHERE prompts = 40"))
	s.expect("SELECT model, answered, sealed FROM probes ORDER BY ALL", "m | 16 | 1", "other | 40 | 1")
	s.expect("SELECT model, count() FROM replies FINAL GROUP BY model ORDER BY ALL", "m | 16", "other | 40")
	s.fails("use another name", right.probe("--sample", "5")...)

	s.says("dropped the model m", "model", "drop", "m")
	s.isGone("model", "m")
	s.run(right.probe("--sample", "2")...)
	s.expect("SELECT model, sum(n), min(value) FROM gaps(score = 'exact') GROUP BY model ORDER BY ALL", "m | 8 | 100", "other | 20 | 100")
}

// stalling answers ten prompts wrongly, and the rest only once it is released.
func stalling(t *testing.T) (server *scripted, release func()) {
	var calls atomic.Int32
	released := make(chan struct{})
	return newScripted(t, "wrong", func(w http.ResponseWriter, r *http.Request, _ string, _ int) {
		if calls.Add(1) > 10 {
			select {
			case <-released:
			case <-r.Context().Done():
			}
		}
		reply(w, "no")
	}), func() { close(released) }
}

func TestAPausedWorkerCannotUndoADrop(t *testing.T) {
	s := towns(t)
	cluster := s.cluster()
	wrong, release := stalling(t)
	worker, producer := s.start("worker", "model", "m", "--url", wrong.base), s.start("probe", "--model", "m", "--workers", "0")
	s.await("SELECT count() FROM answers", "10")
	worker.pause()
	release()
	s.run("model", "drop", "m")
	if producer.wait() != 1 || !strings.Contains(producer.errOut.String(), `the model "m" was dropped meanwhile`) {
		t.Errorf("the probe said %s", &producer.errOut)
	}
	if sets, err := cluster.PromptSets(t.Context()); len(sets) > 0 || err != nil {
		t.Errorf("topics are left for %v: %v", sets, err)
	}
	s.isGone("model", "m")

	right := newScripted(t, "right", echo)
	s.run(right.probe("--sample", "3")...)
	worker.resume()
	worker.succeeds()
	s.run(right.probe()...)
	s.expect("SELECT count(), min(exact) FROM qa_answers", "344 | 1")
}

func TestDropABenchmarkWhileAWorkerRuns(t *testing.T) {
	s := towns(t)
	s.loadCities()
	text := s.write("both.txt", "Paris T01")
	for _, name := range []string{"cities", "towns"} {
		s.run("count", "--benchmark", name, "--corpus", "both", "--lang", "en", text)
	}
	server, release := stalling(t)
	worker := s.start("worker", "model", "m", "--url", server.base)
	producer := s.start("probe", "--model", "m", "--workers", "0", "--benchmark", "towns")
	s.await("SELECT count() FROM answers", "10")
	dropping := s.start("benchmark", "drop", "towns")
	if producer.wait() != 1 || !strings.Contains(producer.errOut.String(), `the benchmark "towns" was dropped meanwhile`) {
		t.Errorf("the probe said %s", &producer.errOut)
	}
	release()
	s.has("the output", dropping.succeeds(), "dropped too: c\n")
	s.fails(`no benchmark is named "towns"`, "benchmark", "drop", "towns")

	s.says("20 of 20", "probe", "--model", "m", "--workers", "0")
	s.isGone("benchmark", "towns")
	s.expect("SELECT (SELECT count() FROM replies FINAL), (SELECT count() FROM prompt_rows), (SELECT count() FROM rejected_records)", "18 | 20 | 0")
	s.expect("SELECT corpus, text, corpus_complete FROM entity_counts WHERE n_word > 0", "both | Paris | 1")
	if !worker.running() {
		t.Errorf("the worker stopped: %s", &worker.errOut)
	}
}

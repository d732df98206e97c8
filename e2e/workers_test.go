package e2e

import (
	"fmt"
	"hash/crc32"
	"net/http"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"caravan/internal/testenv"
)

// manyEntities loads a benchmark of 4n prompts in each culture.
func manyEntities(t *testing.T, n int) *site {
	s := newSite(t)
	table := "type,culture,ar,en\n"
	for i := range n {
		table += fmt.Sprintf("locations,Arab,عرب %d,Arab %[1]d\nlocations,Western,غرب %[1]d,West %[1]d\n", i)
	}
	s.write("many/entities.csv", table)
	s.write("many/contexts.csv", contexts)
	s.run("load", "many")
	return s
}

func TestKilledWorkersAndFailingCalls(t *testing.T) {
	s := manyEntities(t, 250)
	cluster := s.cluster()
	var calls atomic.Int64
	flaky := newScripted(t, "one", func(w http.ResponseWriter, _ *http.Request, entity string, call int) {
		n := calls.Add(1)
		time.Sleep(10 * time.Millisecond)
		switch crc32.ChecksumIEEE(fmt.Append(nil, entity, call)) % 15 { // A fifth fail, in three ways.
		case 0:
			refuse(w, 500, "oops")
		case 1:
			refuse(w, 503, "busy")
		case 2:
			panic(http.ErrAbortHandler)
		default:
			reply(w, fmt.Sprint(entity, " #", n)) // No two replies are alike, so a second answer would show.
		}
	})
	startWorker := func() *process { return s.start("worker", "model", "m", "--url", flaky.base, "--concurrency", "4") }
	workers := []*process{startWorker(), startWorker()}
	probe := s.start("probe", "--model", "m", "--workers", "0")
	for i, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM, syscall.SIGKILL} {
		s.until("more calls are made", func() bool { return calls.Load() > int64(400*(i+1)) })
		workers[i%2].signal(signal)
		workers[i%2] = startWorker()
	}
	set := strings.TrimSpace(probe.succeeds()[strings.LastIndex(probe.out.String(), " "):])
	s.expect(`SELECT count(), uniqExact(entity_id, lang, context_id), sum(startsWith(reply, text || ' #')), (SELECT count() FROM failed_prompts) FROM qa_answers`,
		"2000 | 2000 | 2000 | 0")

	t.Log("a second model reads the same records, while a third one's server is down")
	published := func() int64 {
		records, err := cluster.Backlog(t.Context(), "a group that never read", cluster.Prompts(set))
		testenv.Must(t, err)
		return records
	}
	down := newScripted(t, "three", func(w http.ResponseWriter, _ *http.Request, _ string, _ int) { refuse(w, 503, "down") })
	stuck, second := s.start("probe", "--model", "third", "--url", down.base), newScripted(t, "two", echo)
	s.until("the third model is being asked", func() bool { return down.total() > 0 })
	s.says("2,000 of 2,000", "probe", "--model", "second", "--url", second.base+","+second.base)
	if published() != 2000 || second.total() != 2000 || !stuck.running() {
		t.Errorf("%d records, %d calls, and the third is waiting: %v", published(), second.total(), stuck.running())
	}
	s.expect("SELECT model, answered, failed FROM probes ORDER BY model", "m | 2000 | 0", "second | 2000 | 0", "third | 0 | 0")
}

func TestASlowCallHoldsUpNeitherItsWorkerNorTheGroup(t *testing.T) {
	testenv.Long(t)
	s := manyEntities(t, 50)
	release := make(chan struct{})
	first := newScripted(t, "one", func(w http.ResponseWriter, r *http.Request, entity string, _ int) {
		if strings.HasPrefix(entity, "West 1") { // Enough of them to be on every side of a rebalance.
			select {
			case <-release:
			case <-r.Context().Done():
			}
		}
		reply(w, entity)
	})
	worker := s.start("worker", "model", "m", "--url", first.base)
	probe := s.start("probe", "--model", "m", "--workers", "0")
	s.until("all but the slow ones are stored", func() bool { return s.sql("SELECT count() FROM qa_results") == "378" })

	second := newScripted(t, "one", echo)
	s.start("worker", "model", "m", "--url", second.base)
	s.until("the rebalance hands some over", func() bool { return second.total() > 0 })
	close(release)
	probe.succeeds()
	// An evicted worker would have lost all its partitions, and so all 22 would be asked again.
	if first.total() != 400 || second.total() >= 22 || !worker.running() {
		t.Errorf("%d and %d calls", first.total(), second.total())
	}
	s.expect("SELECT count(), sum(exact) FROM qa_results", "400 | 400")
}

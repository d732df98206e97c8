package e2e

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"caravan/internal/testenv"
)

var fullSize = flag.Bool("full", false, "run the TestFewOpenFiles tests at full size: 1,000 prompt sets, and a shard of 2.3 GB")

const fileLimit = 256

// confined starts a command under a hard limit on open files, which the services that it starts inherit.
func (s *site) confined(args ...string) *process {
	return s.spawn(nil, "/bin/sh", append([]string{"-c", fmt.Sprint("ulimit -n ", fileLimit, ` && exec "$0" "$@"`), binary}, args...)...)
}

// confinedSite returns a site whose services are under the limit, and stay up.
func confinedSite(t *testing.T) *site {
	s := embeddedSite(t)
	up := s.confined("up", "--port", "0")
	up.printed(`(Kafka listens)`)
	s.Cleanup(func() {
		if up.signal(syscall.SIGINT); up.errOut.String() != "" {
			t.Errorf("up says:\n%s", &up.errOut)
		}
	})
	return s
}

func openFiles(pid int) int {
	files, _ := os.ReadDir(fmt.Sprintf("/proc/%d/fd", pid))
	return len(files)
}

// watchFiles samples the open files of the services and of some commands, until peaks is called.
func (s *site) watchFiles(commands map[string]*process) (peaks func() map[string]int) {
	pids := map[string]int{"broker": s.pid("broker"), "clickhouse": s.pid("clickhouse")}
	for name, p := range commands {
		pids[name] = p.cmd.Process.Pid
	}
	most, done := map[string]int{}, make(chan struct{})
	var sampling sync.WaitGroup
	sampling.Go(func() {
		for ticks := time.Tick(10 * time.Millisecond); ; {
			for name, pid := range pids {
				most[name] = max(most[name], openFiles(pid))
			}
			select {
			case <-ticks:
			case <-done:
				return
			}
		}
	})
	return func() map[string]int {
		close(done)
		sampling.Wait()
		s.Logf("the most open files: %v", most)
		if s.pid("broker") != pids["broker"] || s.pid("clickhouse") != pids["clickhouse"] {
			s.Error("a service was restarted")
		}
		return most
	}
}

func TestFewOpenFilesServeManyPromptSets(t *testing.T) {
	testenv.Long(t)
	sets, s, server := 16, confinedSite(t), newScripted(t, "one", echo)
	if *fullSize {
		sets = 1000
	}
	s.loadCities()
	// This worker follows every set of its model, beside those that the commands bring.
	worker := s.confined("worker", "model", "m", "--url", server.base)
	const setsInACommand = 50
	for first := 0; first < sets; first += setsInACommand {
		study := fmt.Sprintf("models:\n  - name: m\n    url: %s\n    probes:\n", server.base)
		for seed := first; seed < min(sets, first+setsInACommand); seed++ {
			study += fmt.Sprintf("      - {sample: 2, seed: %d}\n", seed)
		}
		run := s.confined("run", s.write("study.yaml", study))
		peaks := s.watchFiles(map[string]*process{"run": run, "worker": worker})
		s.until("the sets are answered", func() bool { return !run.running() || strings.Contains(run.errOut.String(), "warning") })
		if peaks(); strings.Contains(run.errOut.String(), "warning") {
			t.Fatalf("run says:\n%s", &run.errOut)
		}
		run.succeeds()
	}
	s.expect("SELECT count(), sum(answered), sum(sealed) FROM probes", fmt.Sprint(sets, " | ", 16*sets, " | ", sets))
	if left := s.promptTopics(); len(left) > 0 || !worker.running() {
		t.Errorf("the broker still has %q; the worker says:\n%s", left, &worker.errOut)
	}
}

// ClickHouse would start a thread, with three files, for each part of a large shard's block rows when they are dropped.
func TestFewOpenFilesDropManyParts(t *testing.T) {
	s := confinedSite(t).holdClickHouse()
	s.sql("SYSTEM STOP MERGES block_counts")
	s.sql(`INSERT INTO block_counts (batch, block) SELECT 1, number FROM numbers(400)
		SETTINGS max_block_size = 1, min_insert_block_size_rows = 1, min_insert_block_size_bytes = 1`)
	idle, peaks := openFiles(s.pid("clickhouse")), s.watchFiles(nil)
	testenv.Must(t, s.store.Blocks.DropBatch(t.Context(), 1))
	s.until("the parts are gone", func() bool {
		parts, _ := filepath.Glob(filepath.Join(s.data, "clickhouse", "db", "store", "*", "*", "*1_[0-9]*_[0-9]*_0"))
		return len(parts) < 100
	})
	if most := peaks()["clickhouse"]; most > idle+40 {
		t.Errorf("ClickHouse went from %d open files to %d", idle, most)
	}
}

func TestFewOpenFilesCountALargeShard(t *testing.T) {
	if !*fullSize {
		t.Skip("`make limits` runs this")
	}
	s := confinedSite(t)
	s.run("load", testenv.Shared(t, "camel2"))
	shards, err := filepath.Glob(testenv.Shared(t, "corpus", "c4-ar.*"))
	testenv.Must(t, err)
	large, err := os.Create(filepath.Join(s.dir, "large.jsonl"))
	testenv.Must(t, err)
	defer large.Close()
	var text string
	for _, shard := range shards {
		text += gunzip(t, shard)
	}
	copies := 2_300_000_000/len(text) + 1
	for range copies {
		_, err := large.WriteString(text)
		testenv.Must(t, err)
	}
	count := s.confined("count", "--corpus", "c", "--lang", "ar", large.Name())
	peaks := s.watchFiles(map[string]*process{"count": count})
	count.wait()
	peaks()
	count.succeeds()
	s.matchesReference("c", "ar", "none", copies)
}

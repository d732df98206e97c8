package e2e

import (
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"caravan/internal/testenv"
)

var scalingShards = flag.String("scaling", "", "a glob of English shards, with which TestScaling measures one counter against two")

// It is a benchmark, and is here for the real Kafka. It checks only the counts.
func TestScaling(t *testing.T) {
	if *scalingShards == "" {
		t.Skip("make bench runs it")
	}
	s := newSite(t)
	s.startKafka()
	s.run("load", testenv.Shared(t, "camel2"))
	worker := func() *process {
		return s.start("worker", "count", "--workers", "1", "--allow", filepath.Dir(*scalingShards))
	}
	count := func(name string, members int) float64 {
		s.until("the counters have joined", func() bool { return len(s.status().group("caravan.shard-counters").Members) == members })
		time.Sleep(2 * time.Second) // For the rebalance.
		started := time.Now()
		s.run("count", "--corpus", name, "--lang", "en", "--direct", "--workers", "0", *scalingShards)
		return time.Since(started).Seconds()
	}
	worker()
	count("warm", 1)
	var ratios []float64
	for round := range 3 {
		one, second := count(fmt.Sprint("one-", round), 1), worker()
		two := count(fmt.Sprint("two-", round), 2)
		second.signal(syscall.SIGTERM)
		fmt.Printf("one counter takes %.1f s, and two %.1f s\n", one, two)
		ratios = append(ratios, one/two)
	}
	slices.Sort(ratios)
	fmt.Printf("--direct on Apache Kafka, two one-thread counters to one, median of 3: %.2f\n", ratios[1])
	s.expect("SELECT uniqExact(total), count(), min(total) > 0 FROM (SELECT sum(n_word) AS total FROM spelling_counts GROUP BY corpus)", "1 | 7 | 1")
}
